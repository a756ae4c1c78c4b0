//! Taking an import back removes what it alone brought.

use super::{FOUR_PAPERS, cell, exported_column, flow, import, take_back};
use crate::support::{Sandbox, column};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use std::collections::BTreeSet;

#[test]
fn what_two_imports_brought_goes_with_the_second_to_be_taken_back() {
    for first_goes_first in [true, false] {
        let sandbox = Sandbox::with_project(FOUR_PAPERS);
        let first = import(
            &sandbox,
            "first.csv",
            "title,decision,reason,notes,tags,site,cost\nBlood test,exclude,animals,seen,a; b,Leeds,9\nSkin patch,include,,,,,\n",
        );
        let second = import(
            &sandbox,
            "second.csv",
            "title,decision,notes,tags,site\nBlood test,exclude,seen,b,Leeds\n",
        );
        let state = || {
            let names = ["decision", "reason", "notes", "tags", "site", "cost"];
            names.map(|name| exported_column(&sandbox, name)[4..].join("|"))
        };
        if first_goes_first {
            take_back(&sandbox, &first);
            assert_eq!(state(), ["exclude", "", "seen", "b", "Leeds", ""]);
            let searches = sandbox.exported("--searches");
            assert_eq!(column(&searches, "query"), ["in.csv", "second.csv"]);
            assert_eq!(column(&searches, "new_unique"), ["4", "1"]);
            take_back(&sandbox, &second);
        } else {
            take_back(&sandbox, &second);
            assert_eq!(
                state(),
                [
                    "exclude|include",
                    "animals|",
                    "seen|",
                    "a; b|",
                    "Leeds|",
                    "9|"
                ]
            );
            take_back(&sandbox, &first);
        }
        assert_eq!(sandbox.counts(), [0, 0, 0, 4]);
        assert_eq!(
            sandbox.json("queries PROJECT --runs")["searches"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
}

/// Some of six records, each with some of the work that any file has on it.
fn random_file(rng: &mut StdRng) -> String {
    let mut table = String::from("title,decision,reason,notes,tags,site\n");
    let titles = [
        "Blood test",
        "Skin patch",
        "Saliva kit",
        "Ear scan",
        "Ferry times",
        "Bus lanes",
    ];
    for (number, title) in titles.iter().enumerate() {
        if number > 0 && rng.random_bool(0.3) {
            continue;
        }
        let decision = ["", "exclude", "exclude"][rng.random_range(0..3)];
        let mut some = |value: &'static str| if rng.random_bool(0.5) { value } else { "" };
        let reason = if decision.is_empty() {
            ""
        } else {
            some("animals")
        };
        let remarks = format!(
            "\"{}\n{}\",{};{}",
            some("small"),
            some("old"),
            some("a"),
            some("b")
        );
        table.push_str(&format!(
            "{title},{decision},{reason},{remarks},{}\n",
            some("Leeds")
        ));
    }
    table
}

/// What the project holds, whatever the order in which it came.
fn contents(sandbox: &Sandbox) -> BTreeSet<(String, &'static str, String)> {
    sandbox.ok("settings PROJECT --model none");
    let mut contents = BTreeSet::new();
    for row in sandbox.exported("--duplicates") {
        for name in [
            "title",
            "duplicate_of",
            "decision",
            "reason",
            "notes",
            "tags",
            "site",
        ] {
            for value in cell(&row, name).split(['\n', ';']) {
                if !value.is_empty() {
                    contents.insert((row["title"].clone(), name, value.trim().to_owned()));
                }
            }
        }
    }
    contents
}

#[test]
fn taking_imports_back_in_any_order_leaves_what_the_others_would_have_brought() {
    for seed in 0..8 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let sandbox = Sandbox::new();
        let mut imports = Vec::new();
        for number in 0..4 {
            let file = random_file(rng);
            imports.push((import(&sandbox, &format!("{number}.csv"), &file), file));
        }
        imports.shuffle(rng);
        for (summary, _) in imports.split_off(rng.random_range(1..4)) {
            take_back(&sandbox, &summary);
        }
        let fresh = Sandbox::new();
        for (summary, file) in &imports {
            import(&fresh, summary["file"].as_str().unwrap(), file);
        }
        assert_eq!(contents(&sandbox), contents(&fresh), "seed {seed}");
        let flow = flow(&sandbox);
        assert_eq!(flow["by_source"]["file"], flow["identified"], "seed {seed}");
    }
}

#[test]
fn taking_an_import_back_leaves_what_screeners_did_since() {
    let sandbox = Sandbox::new();
    let table = "title,decision:bo,decision:cy\nBlood test,include,exclude\nSkin patch,,\nSaliva kit,,\nEar scan,,\nEye scan,,\n";
    sandbox.project_of(table);
    import(
        &sandbox,
        "again.csv",
        "title,decision:bo,decision:cy\nBlood test,include,exclude\n",
    );
    sandbox.ok("decide PROJECT include 1 --resolve");
    sandbox.ok("duplicates PROJECT --link 2 3");
    sandbox.ok("annotate PROJECT 4 --tag later");
    sandbox
        .ok("import PROJECT --undo 1")
        .says("1 record removed; 4 kept");
    assert_eq!(
        exported_column(&sandbox, "decision"),
        ["include", "", "", ""]
    );
    assert_eq!(exported_column(&sandbox, "decision:cy")[0], "exclude");
    assert_eq!(exported_column(&sandbox, "duplicate_of"), ["", "", "2", ""]);
}

#[test]
fn an_imported_link_goes_with_the_last_import_that_has_it() {
    let source = Sandbox::with_project(FOUR_PAPERS);
    source.ok("duplicates PROJECT --link 1 2");
    source.exported("--duplicates");
    let sandbox = Sandbox::with_project("title\nFerry times\nHarbour dues\nBus lanes\nBin days\n");
    let first = import(&sandbox, "first.csv", &source.read("out.csv"));
    let second = import(&sandbox, "second.csv", &source.read("out.csv"));
    sandbox.ok("annotate PROJECT 5 --tag mine");
    take_back(&sandbox, &first);
    assert_eq!(sandbox.json("status PROJECT")["duplicates"], 1);
    take_back(&sandbox, &second);
    assert_eq!(exported_column(&sandbox, "duplicate_of"), [""; 5]);
}
