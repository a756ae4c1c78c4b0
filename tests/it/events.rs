//! Screening by event. The events here are joined by hand, so that the tests do not lean on the grouping rules.

use crate::support::{Sandbox, assert_contains_none, column};

const WORDS: [&str; 14] = [
    "harbour", "orchard", "lantern", "quarry", "meadow", "viaduct", "bakery", "glacier", "library",
    "furnace", "paddock", "estuary", "granary", "turbine",
];

/// The first `reports` of `count` fictional records are one event.
fn project(count: usize, reports: usize) -> Sandbox {
    let mut table = "title,outlet,date,type\n".to_owned();
    for (number, word) in WORDS[..count].iter().enumerate() {
        let year = 2000 + number;
        table += &format!("Fictional {word},Outlet {number},{year}-03-02,news\n");
    }
    let sandbox = Sandbox::new();
    sandbox.project_of(&table);
    let keys: Vec<_> = (1..=reports).map(|key| key.to_string()).collect();
    sandbox.ok(&format!("events PROJECT --join {}", keys.join(" ")));
    sandbox
}

fn event_of(sandbox: &Sandbox, key: usize) -> Vec<u64> {
    let listed = sandbox.json(&format!("events PROJECT --of {key}"));
    let reports = listed["reports"].as_array().unwrap();
    reports
        .iter()
        .map(|row| row["key"].as_u64().unwrap())
        .collect()
}

#[test]
fn one_verdict_decides_the_unscreened_reports_and_one_undo_takes_it_back() {
    let sandbox = project(5, 4);
    sandbox.ok("decide PROJECT include 4");
    let decided = sandbox.json("decide PROJECT exclude 2 --event");
    assert_eq!(decided["saved"], serde_json::json!([2, 1, 3]));
    assert_eq!(sandbox.counts(), [1, 3, 0, 1]);
    assert_eq!(
        sandbox
            .ok("history PROJECT")
            .stdout
            .matches("with its event")
            .count(),
        2
    );
    sandbox.ok("undo PROJECT");
    assert_eq!(sandbox.counts(), [1, 0, 0, 4]);
}

#[test]
fn joins_and_splits_change_no_decision_and_can_be_undone() {
    let sandbox = project(5, 3);
    sandbox.ok("decide PROJECT exclude 1 --event");
    sandbox.ok("events PROJECT --join 4 2");
    sandbox.ok("events PROJECT --split 1");
    assert_eq!(event_of(&sandbox, 2), [2, 3, 4]);
    assert_eq!(sandbox.counts(), [0, 3, 0, 2]);
    sandbox.ok("undo PROJECT");
    sandbox.ok("undo PROJECT");
    assert_eq!(event_of(&sandbox, 2), [1, 2, 3]);
    sandbox.ok("redo PROJECT");
    assert_eq!(event_of(&sandbox, 2), [1, 2, 3, 4]);
}

#[test]
fn switched_off_each_report_is_alone_and_nothing_is_forgotten() {
    let sandbox = project(4, 3);
    sandbox.ok("settings PROJECT --events off");
    sandbox.ok("decide PROJECT exclude 1 --event");
    assert_eq!(sandbox.counts(), [0, 1, 0, 3]);
    sandbox.ok("settings PROJECT --events on");
    assert_eq!(event_of(&sandbox, 1), [1, 2, 3]);
}

#[test]
fn a_card_shows_the_report_with_text_and_one_key_decides_all_that_it_shows() {
    let sandbox = project(4, 3);
    sandbox.write("text.txt", "The whole fictional article.");
    sandbox.ok("annotate PROJECT 2 --text text.txt");
    let tui = sandbox.tui("PROJECT");
    tui.sees("Event · 3 reports · record 2 ")
        .sees("Fictional harbour")
        .sees("Outlet 2  2002-03-02")
        .sees("include all 3")
        .press("i", "Included 3 reports, saved")
        .sees("record 4 ");
    assert_eq!(sandbox.counts(), [3, 0, 0, 1]);
    tui.press("u", "Event · 3 reports · record 2 ");
    assert_eq!(sandbox.counts(), [0, 0, 0, 4]);
}

#[test]
fn headlines_that_were_not_in_sight_are_not_decided() {
    let sandbox = project(14, 14);
    let tui = sandbox.tui("PROJECT");
    tui.sees("Event · 14 reports").sees("> more");
    let screen = tui.settles().screen();
    let in_sight: Vec<_> = WORDS
        .iter()
        .filter(|word| screen.contains(**word))
        .collect();
    assert!(in_sight.len() < WORDS.len());
    tui.press("e", "More on an event that was excluded");
    let excluded = sandbox.exported("--only exclude");
    let titles = column(&excluded, "title");
    assert_eq!(titles.len(), in_sight.len());
    assert!(in_sight.iter().all(|word| titles.concat().contains(**word)));

    tui.press("u", "Undone")
        .press(">", "exclude all 14")
        .press("e", "Nothing is left");
    assert_eq!(sandbox.counts(), [0, 14, 0, 0]);
}

#[test]
fn a_report_that_joins_an_open_card_waits_for_its_own_key() {
    let sandbox = project(4, 2);
    let tui = sandbox.tui("PROJECT");
    tui.sees("Event · 2 reports");
    sandbox.all_ok(&["events PROJECT --join 1 4", "decide PROJECT exclude 3"]);
    tui.sees("1 out")
        .press("i", "More on an event that was included")
        .sees("record 4 ");
    assert_eq!(sandbox.counts(), [2, 1, 0, 1]);
}

#[test]
fn a_verdict_leaves_alone_a_report_that_a_colleague_decided_meanwhile() {
    let sandbox = project(3, 3);
    let tui = sandbox.tui("PROJECT");
    tui.sees("exclude all 3");
    sandbox.ok("decide PROJECT include 3 --reviewer bo");
    tui.press("e", "does not cover record 3");
    assert_eq!(sandbox.counts(), [1, 2, 0, 0]);
}

#[test]
fn the_list_of_reports_decides_one_alone_or_takes_it_out() {
    let sandbox = project(4, 4);
    let tui = sandbox.tui("PROJECT");
    tui.sees("Event · 4 reports")
        .press("\r", "1 of 4")
        .press("G", "4 of 4")
        .press("s", "Record 4 is now an event of its own")
        .sees("of 3")
        .press("G", "3 of 3")
        .press("i", "Included, saved")
        .press("q", "exclude both")
        .press("e", "record 4 ");
    assert_eq!(sandbox.counts(), [1, 2, 0, 1]);
}

#[test]
fn two_screeners_never_get_the_same_event_and_blind_ones_learn_nothing_from_it() {
    let sandbox = project(3, 3);
    let ann = sandbox.tui("PROJECT");
    ann.sees("Event · 3 reports");
    assert!(sandbox.json("show PROJECT --reviewer bo")["record"].is_null());
    ann.quit();

    sandbox.ok("settings PROJECT --blind on");
    sandbox.ok("decide PROJECT include 1");
    assert_contains_none(
        &sandbox.ok("show PROJECT --reviewer bo").stdout,
        &["include"],
    );
}

#[test]
fn only_news_is_joined() {
    let sandbox = project(2, 2);
    sandbox.write(
        "paper.csv",
        "title,type\nA fictional paper on tides,article\n",
    );
    sandbox.ok("import PROJECT paper.csv");
    sandbox
        .run("events PROJECT --join 1 3")
        .exits(1)
        .says("record 3 is not news");
}
