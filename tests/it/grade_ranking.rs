//! How an LLM's grades move the queue.

use crate::support::{PROJECT, Sandbox, labelled, numbers, table};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::Value;

const ROWS: usize = 200;
const PLAIN: &str = "simulate in.csv --model none";
const GRADED: &str = "simulate in.csv --model none --grade-column grade";

/// Half of the relevant topic, which words cannot tell from the other half.
fn is_include(row: usize) -> bool {
    row % 10 == 5
}

fn good_grade(row: usize) -> usize {
    match row % 10 {
        5 => 9,
        0 => 6,
        _ => row % 2,
    }
}

fn graded_by(mut judge: impl FnMut(usize) -> String) -> Sandbox {
    let mut text = String::new();
    for (index, line) in labelled(ROWS).lines().enumerate() {
        let (record, _label) = line.rsplit_once(',').unwrap();
        text += &match index.checked_sub(1) {
            Some(row) => format!("{record},{},{}\n", u8::from(is_include(row)), judge(row)),
            None => format!("{record},label,grade\n"),
        };
    }
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", text);
    sandbox
}

fn run(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.json(command)["runs"][0].clone()
}

fn order(sandbox: &Sandbox, command: &str) -> Vec<usize> {
    numbers(&run(sandbox, command)["order"])
}

fn loss(sandbox: &Sandbox, command: &str) -> f64 {
    sandbox.json(command)["mean"]["loss"].as_f64().unwrap()
}

#[test]
fn a_good_judge_leads_from_the_first_record() {
    let sandbox = graded_by(|row| good_grade(row).to_string());
    assert!(!is_include(order(&sandbox, PLAIN)[0]));
    let shown = order(&sandbox, GRADED);
    assert!(shown[..ROWS / 10].iter().all(|&row| is_include(row)));
}

#[test]
fn random_grades_cost_next_to_nothing() {
    let mut random = StdRng::seed_from_u64(1);
    let sandbox = graded_by(|_| random.random_range(0..=9).to_string());
    assert!(loss(&sandbox, GRADED) < loss(&sandbox, PLAIN) + 0.02);
}

#[test]
fn the_decisions_overrule_a_judge_that_is_steadily_wrong() {
    let sandbox = graded_by(|row| if row % 5 == 1 { "9" } else { "0" }.into());
    let shown = order(&sandbox, &format!("{GRADED} --prior 5,2"));
    let last_include = shown.iter().rposition(|&row| is_include(row)).unwrap();
    let favoured = shown[..last_include].iter().filter(|&row| row % 5 == 1);
    assert!(favoured.count() < ROWS / 10);
}

#[test]
fn a_record_with_no_grade_keeps_its_place_among_those_like_it() {
    let sandbox = graded_by(|row| match row {
        0..150 => good_grade(row).to_string(),
        _ => String::new(),
    });
    let shown = order(&sandbox, GRADED);
    assert!(shown[..10].iter().all(|&row| row < 150));
    assert!(shown[..ROWS / 5].iter().all(|row| row.is_multiple_of(5)));
}

#[test]
fn grades_that_tell_no_records_apart_change_nothing() {
    for grade in ["", "7"] {
        let sandbox = graded_by(|_| grade.into());
        assert_eq!(order(&sandbox, GRADED), order(&sandbox, PLAIN));
    }
}

#[test]
fn triage_and_the_published_rankers_read_a_grade_as_a_vote() {
    let sandbox = Sandbox::new();
    let cells = |row: usize, _| {
        let year = if row < 160 { 2020 } else { 2021 };
        let grade = good_grade(row);
        let label = u8::from(is_include(row));
        format!("{year},{label},{grade},{}", u8::from(grade >= 5))
    };
    sandbox.write("in.csv", table(ROWS, "year,label,grade,vote", cells));
    let both = |options: &str| {
        let voted = format!("{PLAIN} --vote-column vote {options}");
        [format!("{GRADED} {options}"), voted].map(|command| run(&sandbox, &command))
    };
    let [graded, voted] = both("--ranker aidoc-ensemble");
    assert_eq!(graded["order"], voted["order"]);
    let [graded, voted] = both("--update-after 2020");
    assert_eq!(graded["stop"], voted["stop"]);
}

#[test]
fn a_bad_grade_is_named_with_its_line() {
    for bad in ["10", "-1", "high", "NaN"] {
        let sandbox = graded_by(|row| if row == 3 { bad } else { "4.5" }.into());
        sandbox
            .run(GRADED)
            .exits(1)
            .says("line 5")
            .says("a number from 0 to 9");
    }
}

#[test]
fn a_project_takes_no_column_of_grades() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&labelled(10));
    sandbox
        .run(&format!("simulate {PROJECT} --grade-column grade"))
        .exits(1)
        .says("its own grades");
}
