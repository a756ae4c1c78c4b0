//! A project file of format 2 opens whole. Never edit the fixture: a later format adds its own.

use crate::support::{PROJECT, Sandbox, column};

fn format_2() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, include_bytes!("../fixtures/format-2.lookout"));
    sandbox
}

#[test]
fn its_decisions_remarks_and_events_are_there() {
    let rows = format_2().exported("");
    assert_eq!(
        column(&rows, "decision"),
        ["include", "include", "exclude", ""]
    );
    assert_eq!(column(&rows, "event"), ["1", "1", "3", "4"]);
    assert_eq!(rows[0]["notes"], "A fictional note.");
    assert_eq!(rows[0]["tags"], "device");
    assert_eq!(rows[2]["reason"], "Off topic");
}

#[test]
fn its_technologies_and_its_closed_round_are_there() {
    let sandbox = format_2();
    sandbox
        .ok("technology show PROJECT NephroStrip")
        .says("Setting: home")
        .says("earlier: early-trial (record 1; ann");
    assert_eq!(
        sandbox.json("changes PROJECT")["changed"][0]["to"],
        "approved"
    );
    sandbox.ok("round PROJECT --show March").says("2 included");
    sandbox.ok("report PROJECT march.html --round March");
    assert!(sandbox.read("march.html").contains("early trial"));
}
