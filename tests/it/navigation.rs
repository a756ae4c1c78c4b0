//! Finding one's way: tabs, the palette, tags, links, and what each screen remembers.

use crate::support::news::{News, item};
use crate::support::{Sandbox, column, eventually, unlabelled};

fn project(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.project_of(&unlabelled(count));
    sandbox
}

#[test]
fn tab_goes_round_the_job_and_arrows_go_along_a_tab() {
    let sandbox = project(3);
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("\t", "Records by rank")
        .press("\x1b[C", "Events with several reports")
        .press("\x1b[Z", "record 1 ")
        .press("\x1b[Z", "Searches and imports")
        .press("q", "record 1 ");
    assert_eq!(sandbox.counts(), [0, 0, 0, 3]);
}

#[test]
fn the_palette_finds_a_command_by_its_words_and_typing_in_it_decides_nothing() {
    let sandbox = project(3);
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press(":", "╭ Commands")
        .press("criteria\r", "Terms against");
    assert_eq!(sandbox.counts(), [0, 0, 0, 3]);
}

#[test]
fn tags_are_counted_merged_and_parted_again() {
    let sandbox = project(3);
    sandbox.ok("annotate PROJECT 1 --tag device --tag home");
    sandbox.ok("annotate PROJECT 2 --tag devices");
    let both = sandbox.json("list PROJECT --tag device --tag home");
    assert_eq!(both["records"].as_array().unwrap().len(), 1);

    sandbox.ok("tags PROJECT --rename devices device");
    let tags = || column(&sandbox.exported(""), "tags").join("|");
    assert_eq!(tags(), "device; home|device|");
    sandbox.ok("undo PROJECT");
    assert_eq!(tags(), "device; home|devices|");

    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("#", "devices")
        .press("r", "Rename \"device\"")
        .press("\x15kit\r", "kit");
    tui.quit();
    assert_eq!(tags(), "home; kit|devices|");
}

#[test]
fn an_address_is_a_link() {
    let sandbox = Sandbox::new();
    sandbox.project_of("title,url\nFictional ear clip,https://fen.example/a\n");
    let tui = sandbox.tui("PROJECT");
    tui.sees("fen.example");
    assert!(tui.bytes().contains("\x1b]8;;https://fen.example/a\x1b\\"));
}

#[test]
fn a_failure_in_the_background_is_shown_and_logged() {
    let sandbox = Sandbox::new();
    let tui = sandbox.tui("demo");
    tui.sees("Words alone rank");
    let log = sandbox.folder().join("config/lookout.log");
    eventually(
        || std::fs::read_to_string(&log).is_ok_and(|text| text.contains("model")),
        || "a line in the log".into(),
    );
}

#[test]
fn more_queries_start_from_the_dates_of_the_scan() {
    let sandbox = News::start([item(0, "health")]).searched();
    let searches = sandbox.exported("--searches");
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("a", "Query file")
        .sees(&searches[0]["from"]);
}

#[test]
fn the_searches_screen_shows_an_import_made_meanwhile() {
    let sandbox = project(3);
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ").press("H", "Searches and imports");
    sandbox.write("later.csv", "title\nFictional harbour dues\n");
    sandbox.ok("import PROJECT later.csv");
    tui.sees("later.csv");
}

#[test]
fn resolving_a_conflict_shows_the_other_screeners_reason() {
    let sandbox = project(3);
    sandbox.ok("decide PROJECT exclude 2 --reason 'Off topic' --reviewer bo");
    sandbox.ok("decide PROJECT include 2");
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("K", "kappa")
        .press("\r", "record 2 ")
        .sees("bo: exclude (Off topic)");
}
