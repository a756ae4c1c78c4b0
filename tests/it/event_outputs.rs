//! What grouping by event means for fetching, votes, lists, exports and the report.

use crate::support::{Sandbox, column};

/// The headlines share no words, so that only the join groups them.
const NEWS: &str = "headline,outlet,date,event
Striker signs for Lowmarsh,Fen Post,2026-03-02,transfer
Club lands its forward,Wire Digest,2026-03-13,transfer
Record fee agreed at last,Saltby Times,2026-03-24,transfer
Harbour dues to rise,Fen Post,2026-03-05,
";

/// Records 1 to 3 report one event, and 4 another.
fn joined(sandbox: Sandbox) -> Sandbox {
    sandbox.ok("events PROJECT --join 1 2 3");
    sandbox
}

#[test]
fn a_table_names_each_event_and_importing_it_again_changes_nothing() {
    let sandbox = joined(Sandbox::with_project(NEWS));
    sandbox.ok("decide PROJECT exclude 2 --event");
    let rows = sandbox.exported("");
    assert_eq!(column(&rows, "event"), ["1", "1", "1", "4"]);
    assert_eq!(column(&rows, "decided_with_event"), ["1", "", "1", ""]);
    assert_eq!(rows[0]["original event"], "transfer");

    sandbox.ok("import PROJECT out.csv");
    assert_eq!(sandbox.exported(""), rows);
    sandbox.all_ok(&[
        "import other.lookout out.csv",
        "export other.lookout other.csv",
    ]);
    let header = |name| sandbox.read(name).lines().next().unwrap().to_owned();
    assert_eq!(header("other.csv"), header("out.csv"));
}
