//! Triage and routing keep their promises.

use crate::support::{Fictional, Sandbox, fictional, numbers, table};
use std::ops::Range;

/// The fictional records with these numbers on one topic, as lines of a table, all included.
fn lines_on(topic: usize, numbers: Range<usize>) -> String {
    let mut lines = String::new();
    for number in numbers {
        let Fictional { title, text } = fictional(topic, 1_000 * topic + number);
        lines += &format!("{title},{text},1\n");
    }
    lines
}

fn write_records(sandbox: &Sandbox, name: &str, lines: &str) {
    sandbox.write(name, format!("title,abstract,included\n{lines}"));
}

fn make_review(sandbox: &Sandbox, name: &str, lines: &str) {
    write_records(sandbox, "known.csv", lines);
    sandbox.ok(&format!("import {name} known.csv"));
}

/// Four new records on each of the five topics, in that order.
fn write_mixed_batch(sandbox: &Sandbox) {
    let lines: String = (0..5).map(|topic| lines_on(topic, 100..104)).collect();
    write_records(sandbox, "new.csv", &lines);
}

/// The rows of new.csv that are recommended to the first of the projects.
fn recommended(sandbox: &Sandbox, projects: &[&str], options: &str) -> Vec<usize> {
    let names = projects.join(" ");
    let answer = sandbox.json(&format!("route new.csv {names} --dry-run {options}"));
    let mut rows = numbers(&answer["recommended"][projects[0]]);
    rows.sort_unstable();
    rows
}

#[test]
fn triage_expects_no_more_than_was_asked_for_and_spares_less_for_more() {
    let sandbox = Sandbox::new();
    let label = |number, relevant| {
        if number < 100 {
            u8::from(relevant).to_string()
        } else {
            String::new()
        }
    };
    sandbox.project_of(&table(200, "included", label));
    sandbox
        .ok("triage PROJECT")
        .says("Expected sensitivity   98% (");
    let mut spared = Vec::new();
    for asked in [0.9, 0.98, 0.999] {
        let answer = sandbox.json(&format!("triage PROJECT --sensitivity {asked}"));
        let threshold = &answer["threshold"];
        let expected = threshold["sensitivity"]["value"].as_f64().unwrap();
        assert!((expected - asked).abs() < 1e-9, "{threshold}");
        assert!(
            threshold["sensitivity"]["low"].as_f64() < Some(0.85),
            "20 includes prove little: {threshold}"
        );
        spared.push(numbers(&threshold["could_set_aside"]).len());
    }
    assert!(
        spared[0] >= spared[1] && spared[1] > spared[2],
        "{spared:?}"
    );
}

#[test]
fn triage_sets_nothing_aside_where_the_decisions_follow_no_topic() {
    let sandbox = Sandbox::new();
    let label = |number: usize, _| match number {
        0..150 => u8::from(number.is_multiple_of(7)).to_string(),
        _ => String::new(),
    };
    sandbox.project_of(&table(250, "included", label));
    sandbox
        .ok("triage PROJECT")
        .says("100 of 100 unscreened records need reading");
}

#[test]
fn one_odd_include_does_not_open_a_small_collection_to_everything() {
    let sandbox = Sandbox::new().with_model();
    make_review(&sandbox, "a.lookout", &lines_on(0, 0..12));
    make_review(
        &sandbox,
        "b.lookout",
        &(lines_on(1, 0..12) + &lines_on(4, 0..1)),
    );
    make_review(&sandbox, "c.lookout", &lines_on(2, 0..12));
    make_review(&sandbox, "d.lookout", &lines_on(3, 0..12));
    write_mixed_batch(&sandbox);
    let projects = ["a.lookout", "b.lookout", "c.lookout", "d.lookout"];
    for count in [1, 2, 4] {
        assert_eq!(
            recommended(&sandbox, &projects[..count], ""),
            [0, 1, 2, 3],
            "among {count}"
        );
    }
}

#[test]
fn a_lone_review_gets_a_batch_on_its_topic_and_none_on_another() {
    let sandbox = Sandbox::new().with_model();
    make_review(&sandbox, "a.lookout", &lines_on(0, 0..6));
    for size in [1, 10] {
        write_records(&sandbox, "new.csv", &lines_on(0, 100..100 + size));
        assert_eq!(recommended(&sandbox, &["a.lookout"], "").len(), size);
        write_records(&sandbox, "new.csv", &lines_on(2, 100..100 + size));
        assert_eq!(recommended(&sandbox, &["a.lookout"], "").len(), 0);
    }
}

#[test]
fn a_large_collection_learns_which_records_are_whose() {
    let sandbox = Sandbox::new().with_model();
    let mut projects = Vec::new();
    for review in 0..8 {
        let name = format!("{review}.lookout");
        let first = 200 + 25 * review;
        make_review(&sandbox, &name, &lines_on(review % 4, first..first + 25));
        projects.push(name);
    }
    write_mixed_batch(&sandbox);
    let projects: Vec<&str> = projects.iter().map(String::as_str).collect();
    assert_eq!(recommended(&sandbox, &projects, ""), [0, 1, 2, 3]);
}

#[test]
fn routing_to_a_blind_project_goes_by_ones_own_includes() {
    let sandbox = Sandbox::new().with_model();
    write_records(
        &sandbox,
        "known.csv",
        &(lines_on(0, 0..4) + &lines_on(1, 0..4)),
    );
    sandbox.ok("import a.lookout known.csv --no-labels");
    sandbox.ok("settings a.lookout --blind on");
    sandbox.ok("decide a.lookout include 1 2 3 4 --reviewer Ann");
    sandbox.ok("decide a.lookout include 5 6 7 8 --reviewer Bob");
    make_review(&sandbox, "b.lookout", &lines_on(2, 0..8));
    write_mixed_batch(&sandbox);
    let rows_for = |screener: &str| {
        recommended(
            &sandbox,
            &["a.lookout", "b.lookout"],
            &format!("--reviewer {screener}"),
        )
    };
    assert_eq!(rows_for("Ann"), [0, 1, 2, 3]);
    assert_eq!(rows_for("Bob"), [4, 5, 6, 7]);
    sandbox
        .run("route new.csv a.lookout --reviewer Cy")
        .exits(1)
        .says("fewer than 2 includes");
}
