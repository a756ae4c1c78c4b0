//! Screening from the command line, alone and in pairs.

use crate::support::news::{News, WINDOW, item};
use crate::support::{Sandbox, assert_contains_none, column, unlabelled};
use serde_json::Value;

fn keys(sandbox: &Sandbox, options: &str) -> Vec<u64> {
    let key = |row: &Value| row["key"].as_u64().unwrap();
    sandbox.json(&format!("list PROJECT {options}"))["records"]
        .as_array()
        .unwrap()
        .iter()
        .map(key)
        .collect()
}

#[test]
fn undo_is_unlimited_and_the_history_keeps_every_change() {
    let sandbox = Sandbox::with_project(&unlabelled(6));
    sandbox.all_ok(&[
        "decide PROJECT include 1",
        "decide PROJECT exclude 1 --reason old",
        "decide PROJECT maybe 2 3 4",
    ]);
    for expected in [[0, 1, 0, 5], [1, 0, 0, 5], [0, 0, 0, 6]] {
        sandbox.ok("undo PROJECT");
        assert_eq!(sandbox.counts(), expected);
    }
    sandbox.run("undo PROJECT").exits(1);
    assert_eq!(
        sandbox.json("history PROJECT")["history"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    sandbox
        .ok("history PROJECT --search old")
        .says("ann  undone: exclude, old");
    sandbox
        .run("decide PROJECT include 1 99")
        .exits(1)
        .says("no record 99");
    assert_eq!(sandbox.counts(), [0, 0, 0, 6]);
}

#[test]
fn lists_filter_search_and_find_more_like_one() {
    let sandbox = Sandbox::with_project(&unlabelled(20));
    sandbox.ok("annotate PROJECT 3 --tag 'sport; cup' --note 'ask the zebra'");
    assert_eq!(
        [
            keys(&sandbox, "--tag CUP"),
            keys(&sandbox, "--search zebra")
        ],
        [[3], [3]]
    );
    assert_eq!(keys(&sandbox, "--search '\"fictional 7\" strik (*'"), [8]);
    assert!(keys(&sandbox, "--to 2025").is_empty());
    assert_eq!(keys(&sandbox, "--from 2026-06").len(), 20);
    assert!(
        keys(&sandbox, "--like 2 --limit 3")
            .iter()
            .all(|key| key % 5 == 2)
    );
    sandbox.ok("rank PROJECT --tag sport");
    assert!(keys(&sandbox, "--limit 4").iter().all(|key| key % 5 == 3));
}

#[test]
fn search_takes_or_and_not_and_finds_words_in_unspaced_scripts() {
    let sandbox = Sandbox::with_project(
        "title\nHepatitis B in men\nHepatitis C in women\n家庭用検査キット\n",
    );
    let found = |words| {
        let mut found = keys(&sandbox, &format!("--search '{words}'"));
        found.sort_unstable();
        found
    };
    assert_eq!(found("men OR women"), [1, 2]);
    assert_eq!(found("hepat -B"), [2]);
    assert_eq!(found("hepatitis AND NOT men"), [2]);
    assert_eq!(found("-hepatitis"), [3]);
    assert_eq!(found("検査"), [3]);
    assert!(found("査検").is_empty());
}

#[test]
fn a_bulk_decision_stays_the_screeners_own_and_overrides_nobody() {
    let sandbox = Sandbox::with_project(&unlabelled(5));
    sandbox.ok("decide PROJECT include 1 --reviewer bo");
    sandbox.ok("decide PROJECT exclude 1 2 --reason 1");
    sandbox.ok("decide PROJECT exclude 2 --reviewer bo");
    let rows = &sandbox.exported("")[..2];
    assert_eq!(
        ["decision", "decision:ann", "decision:bo"].map(|name| column(rows, name)),
        [
            ["conflict", "exclude"],
            ["exclude", "exclude"],
            ["include", "exclude"]
        ]
    );
    assert_eq!(rows[1]["reason"], "Off topic");
    sandbox
        .run("decide PROJECT include 2 --resolve")
        .exits(1)
        .says("no conflict");
    assert!(
        sandbox
            .run("decide PROJECT include 3 --reason 1 --json")
            .exits(2)
            .json()["error"]
            .is_string()
    );
    assert!(sandbox.run("decide PROJECT --json").exits(2).json()["error"].is_string());
}

#[test]
fn copies_in_conflict_read_back_so_and_separating_one_pair_keeps_other_links() {
    let sandbox = Sandbox::with_project(&unlabelled(4));
    sandbox.all_ok(&[
        "decide PROJECT include 1",
        "decide PROJECT exclude 2",
        "duplicates PROJECT --link 1 2",
        "export PROJECT all.ris --duplicates",
        "import copy all.ris",
    ]);
    sandbox
        .ok("conflicts copy")
        .says("ann: include, ann: exclude");
    sandbox.ok("duplicates PROJECT --link 2 3");
    sandbox.ok("duplicates PROJECT --separate 1 2");
    assert_eq!(
        column(&sandbox.exported("--duplicates"), "duplicate_of"),
        ["", "", "2", ""]
    );
}

#[test]
fn a_backup_never_takes_over_its_projects_name() {
    let sandbox = Sandbox::with_project(&unlabelled(2));
    sandbox
        .run("backup PROJECT scan")
        .exits(1)
        .says("the project itself");
    sandbox.ok("backup PROJECT copy").says("copy.lookout");
}

#[test]
fn blind_screeners_see_nothing_of_each_other_until_they_conflict() {
    let sandbox = Sandbox::with_project(&unlabelled(20));
    sandbox.ok("settings PROJECT --blind on");
    let before = keys(&sandbox, "");
    for line in [
        "decide PROJECT include 6 11",
        "decide PROJECT exclude 2 3",
        "annotate PROJECT 6 --note secret --tag hidden",
    ] {
        sandbox.ok(&format!("{line} --reviewer bo"));
    }
    assert_eq!(keys(&sandbox, ""), before);
    assert_eq!(sandbox.counts(), [0, 0, 0, 20]);
    let seen = ["show PROJECT 6", "history PROJECT", "conflicts PROJECT"]
        .map(|line| sandbox.ok(line).stdout)
        .concat();
    assert_contains_none(&seen, &["secret", "hidden", "bo:", "include"]);
    sandbox.ok("decide PROJECT include 6");
    sandbox.ok("decide PROJECT exclude 2 3 11");
    sandbox
        .ok("conflicts PROJECT")
        .says("bo: include, ann: exclude")
        .says("agreed on 3 of 4; Cohen's kappa 0.50");
    assert!(
        sandbox.exported("--only conflict").is_empty(),
        "a blind export goes by one's own decisions"
    );
    sandbox.ok("decide PROJECT include 11 --resolve");
    sandbox.ok("show PROJECT 11").says("agreed: include");
    sandbox
        .ok("export PROJECT all.ris")
        .says("only your own work");
    sandbox.ok("settings PROJECT --blind off");
    let row = &sandbox.exported("")[10];
    assert_eq!(
        ["decision", "decision:ann", "decision:bo"].map(|name| &*row[name]),
        ["include", "exclude", "include"]
    );
}

#[test]
fn each_querys_yield_and_the_terms_that_none_has() {
    let sandbox = News::start((0..20).map(|number| {
        item(
            number,
            if number == 0 {
                "health,sensor"
            } else {
                "health"
            },
        )
    }))
    .searched();
    sandbox.all_ok(&[
        &format!("search PROJECT --query sensor {WINDOW}"),
        "scrape PROJECT --delay 0",
        "decide PROJECT include 1 6 11",
    ]);
    let found = sandbox.json("queries PROJECT");
    assert_eq!(
        ["hits", "includes", "includes_only_this"].map(|name| found["queries"][0][name].clone()),
        [20, 3, 2]
    );
    let terms = found["suggested_terms"].to_string();
    assert!(terms.contains("glucose"), "{terms}");
    assert!(!terms.contains("sensor"), "{terms}");
}
