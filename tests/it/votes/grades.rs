//! Grades beside decisions, and grading while people screen.

use super::{asking, grades, record_text, says, sensible};
use crate::support::server::{Server, hang};
use crate::support::{eventually, unlabelled};
use serde_json::json;
use std::sync::{Arc, Mutex};

#[test]
fn a_trial_shows_the_grades_and_the_worst_disagreements() {
    let server = Server::start(sensible);
    let sandbox = asking(&server, &unlabelled(5));
    sandbox.all_ok(&[
        "decide PROJECT include 1",
        "decide PROJECT exclude 2",
        "decide PROJECT exclude 3",
    ]);
    sandbox
        .ok("vote PROJECT --screened")
        .says("graded lowest:\nRecord 1 (no, grade 1 of 9)")
        .says("graded highest:\nRecord 3 (yes, grade 8 of 9)")
        .says("“Fictional 2”");
    assert_eq!(
        sandbox.json("vote PROJECT --screened")["comparison"]["excludes_by_grade"],
        json!([0, 1, 0, 0, 0, 0, 0, 0, 1, 0])
    );
}

#[test]
fn second_look_lists_a_blind_screeners_own_excludes_and_decides_nothing() {
    let server = Server::start(sensible);
    let sandbox = asking(&server, &unlabelled(10));
    sandbox.all_ok(&[
        "settings PROJECT --blind on",
        "decide PROJECT exclude 2",
        "decide PROJECT exclude 3",
        "decide PROJECT exclude 8 --reviewer zed",
        "vote PROJECT --screened --reviewer zed",
    ]);
    sandbox
        .ok("second-look PROJECT")
        .says("No exclude has a grade");
    sandbox.all_ok(&["vote PROJECT --screened", "decide PROJECT exclude 4"]);
    let found = sandbox.json("second-look PROJECT");
    let records = found["records"].as_array().unwrap();
    let keys: Vec<_> = records.iter().map(|row| &row["key"]).collect();
    assert_eq!(keys, [3, 2]);
    assert_eq!(found["ungraded"], 1);
    assert_eq!(sandbox.counts(), [0, 3, 0, 7]);

    let tui = sandbox.tui("PROJECT");
    tui.sees("record ")
        .press(":second look", "graded highest")
        .press("\r", "“Fictional 2”")
        .sees("2 of 3 excludes")
        .settles()
        .press("i", "1 of 2 excludes");
}

#[test]
fn grading_follows_the_queue_and_keeps_to_its_budget() {
    let gate = Arc::new(Mutex::new(()));
    let servers_gate = gate.clone();
    let server = Server::start(move |_| {
        drop(servers_gate.lock());
        says("5")
    });
    let sandbox = asking(&server, &unlabelled(50));
    sandbox.ok("settings PROJECT --relevant Anything");
    let closed = gate.lock().unwrap();
    std::thread::scope(|threads| {
        threads.spawn(|| {
            sandbox
                .ok("vote PROJECT --budget 10 --parallel 1")
                .says("leaves 40 for later")
        });
        eventually(|| !server.requests("/").is_empty(), || "a request".into());
        sandbox.all_ok(&["decide PROJECT include 48", "decide PROJECT exclude 49"]);
        drop(closed);
    });
    let requests = server.requests("/");
    assert_eq!(requests.len(), 10);
    for request in &requests[5..] {
        let text = record_text(request);
        assert!(text.contains("striker") || text.contains("goal"), "{text}");
    }
    assert_eq!(
        grades(&sandbox)
            .iter()
            .filter(|grade| *grade == "5")
            .count(),
        10
    );
}

#[test]
fn grading_shows_in_the_header_and_can_be_stopped() {
    let server = Server::start(|_| hang());
    let sandbox = asking(&server, &unlabelled(9));
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("W\t\t\t\t\t\x1b[C\x1b[C\t\x7f\x7f\r", "5 requests");
    assert!(server.requests("/").is_empty());
    tui.press("\r", "Voting")
        .press(":stop the run", "Stop the running jobs")
        .press("\r", "Stopped");
    assert!(!tui.settles().screen().contains("Voting "));
}
