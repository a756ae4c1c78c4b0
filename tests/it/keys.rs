//! Keys that come too soon, too often or too late, on a pseudo-terminal.

use crate::support::news::{Item, News, item};
use crate::support::pty::{READING_TIME, Tui};
use crate::support::{Sandbox, column, unlabelled};
use std::time::Duration;

fn screening(count: usize) -> (Sandbox, Tui) {
    let sandbox = Sandbox::new();
    sandbox.project_of(&unlabelled(count));
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ");
    (sandbox, tui)
}

/// As a keyboard does it: one press, a pause, and then quick repeats.
fn hold(tui: &Tui, key: &str) {
    tui.settles().send(key);
    std::thread::sleep(2 * READING_TIME);
    for _ in 0..30 {
        tui.send(key);
        std::thread::sleep(Duration::from_millis(20));
    }
    tui.settles();
}

#[test]
fn a_link_found_by_the_scraper_shows_on_the_card_and_a_verdict_makes_a_conflict() {
    let same_page = Item {
        page: 0,
        ..item(1, "health")
    };
    let sandbox = News::start([item(0, "health"), same_page]).searched();
    sandbox.ok("settings PROJECT --full-text off");
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ").press("i", "record 2 ");
    sandbox.ok("settings PROJECT --full-text on");
    tui.sees("Record 2 was just linked to record 1")
        .sees("ann: include");
    tui.press("e", "now a conflict");
    assert_eq!(column(&sandbox.exported(""), "decision"), ["conflict"]);
}

#[test]
fn a_verdict_never_replaces_one_made_meanwhile_in_another_window() {
    let (sandbox, tui) = screening(3);
    sandbox.ok("decide PROJECT include 1");
    tui.press("e", "not saved");
    assert_eq!(sandbox.counts(), [1, 0, 0, 2]);
}

#[test]
fn undo_on_a_doubtful_pair_makes_it_doubtful_again() {
    let sandbox = Sandbox::new();
    let row = |year, journal| {
        format!("Cooling caps after a first stroke in adults,\"Hesk, U.\",{year},{journal}\n")
    };
    sandbox.project_of(&format!(
        "title,authors,year,journal\n{}{}",
        row(2019, "Meetings"),
        row(2021, "Care")
    ));
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("=", "Record 2")
        .press("s", "separate, saved")
        .press("u", "Undone: separating");
    assert_eq!(
        sandbox.json("duplicates PROJECT")["pairs"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(sandbox.counts(), [0, 0, 0, 2]);
}

#[test]
fn undo_takes_back_a_tag_or_a_skip_before_an_earlier_verdict_and_redo_brings_it_back() {
    let (sandbox, tui) = screening(5);
    tui.press("i", "Included, saved")
        .press("t", "╭ Tags")
        .press("device\r", "Tags saved");
    let record = tui.record().unwrap();
    tui.press("s", "Skipped")
        .press("u", &format!("Undone: skip for record {record}"));
    tui.press("u", "Undone: the tag \"device\"");
    assert_eq!(
        (sandbox.counts(), tui.record()),
        ([1, 0, 0, 4], Some(record))
    );
    tui.press("\x12", "Redone: the tag").sees("Tags: device");
}

#[test]
fn a_held_undo_takes_back_one_decision() {
    let (sandbox, tui) = screening(10);
    for included in 1..=4 {
        tui.press("i", &format!("{included} in"));
    }
    hold(&tui, "u");
    assert_eq!(sandbox.counts(), [3, 0, 0, 7]);
}

#[test]
fn a_held_key_with_no_meaning_undoes_nothing() {
    let (sandbox, tui) = screening(5);
    tui.press("i", "Included, saved");
    hold(&tui, "5");
    assert_eq!(sandbox.counts(), [1, 0, 0, 4]);
}

#[test]
fn an_ignored_verdict_stays_announced_until_the_record_is_decided() {
    let (sandbox, tui) = screening(3);
    tui.press("inworth a look\r", "Note saved")
        .sees("Ignored: include");
    tui.press("l", "Records by rank")
        .press("q", "record 1 ")
        .sees("Ignored: include");
    assert_eq!(sandbox.counts(), [0, 0, 0, 3]);
    tui.press("i", "Included, saved").press("u", "Undone");
    assert!(!tui.settles().screen().contains("Ignored"));
}

#[test]
fn a_write_that_can_never_succeed_is_reported_once_and_screening_goes_on() {
    let (sandbox, tui) = screening(1);
    sandbox.write("more.csv", "title\nFictional harbour dues\n");
    sandbox.ok("import PROJECT more.csv");
    tui.press("n", "╭ Note").send("ask the library");
    sandbox.ok("import PROJECT --undo 1");
    tui.press("\r", "the note \"ask the library\" was not saved")
        .sees("harbour dues");
    tui.press("i", "Included, saved");
}
