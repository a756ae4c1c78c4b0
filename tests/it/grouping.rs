//! Which news records the rules put in one event. All headlines are fictional.

use crate::support::{Sandbox, column};

const HEADER: &str = "title,outlet,date,type,abstract\n";
const CLEARANCE: &str = "\
Regulator clears Optiva's RetiScan eye test for Alzheimer's,Saltby Post,2026-03-02,news,
Optiva wins clearance for RetiScan Alzheimer's eye test,Wire Digest,2026-03-02,news,
RetiScan eye test for Alzheimer's cleared by regulator,Fen Times,2026-03-03,news,
Harbour dues to rise in April,Saltby Post,2026-03-02,news,
Ostrelle starts trial of NephroStrip kidney test,Fen Times,2026-01-12,news,
";
const LATECOMER: &str =
    "Optiva's RetiScan eye test for Alzheimer's gets clearance,Coast Daily,2026-03-03,news,\n";

/// Pairs of headlines that read alike, and are two events.
const LOOKALIKES: &[[&str; 2]] = &[
    [
        "Regulator approves Optiva's Zorvex for adults with chronic migraine",
        "Optiva wins approval from regulator for Kelmira in adults with chronic migraine",
    ],
    [
        "Ostrelle raises $40 million to develop home blood test for kidney disease",
        "Home blood test for kidney disease: Marlowe raises $40 million",
    ],
    [
        "Brindle Announces Positive Topline Results From Phase 3 Trial in Severe Asthma",
        "Quillon Reports Positive Results of Its Phase 3 Severe Asthma Trial",
    ],
    [
        "New oral vaccine shows lasting protection against cholera in large field trial",
        "Large field trial shows lasting protection against typhoid from new oral vaccine",
    ],
    [
        "Measles outbreak closes primary schools across Saltby as cases climb",
        "Primary schools close in Fenwick as measles outbreak cases climb",
    ],
    [
        "Weekly influenza surveillance bulletin for the coastal region: week 12",
        "Coastal region influenza surveillance: weekly bulletin for week 13 with hospital data",
    ],
    [
        "Hospital waiting times and ambulance performance statistics: January",
        "Hospital waiting times and ambulance performance statistics: February",
    ],
    [
        "El ayuntamiento de la ciudad abre un parque para los vecinos del puerto",
        "El ayuntamiento de la ciudad sube el precio del agua para los hoteles",
    ],
];

fn add(sandbox: &Sandbox, name: &str, rows: &str) {
    sandbox.write(name, format!("{HEADER}{rows}"));
    sandbox.ok(&format!("import PROJECT {name}"));
}

fn by_words(rows: &str) -> Sandbox {
    Sandbox::with_project(&format!("{HEADER}{rows}"))
}

fn with_model(rows: &str) -> Sandbox {
    let sandbox = Sandbox::new().with_model();
    add(&sandbox, "in.csv", rows);
    sandbox
}

/// For each kept record, the position of the first record of its event.
fn events(sandbox: &Sandbox) -> Vec<usize> {
    sandbox.ok("events PROJECT");
    let rows = sandbox.exported("");
    let events = column(&rows, "event");
    let mut firsts = Vec::new();
    for (row, event) in events.iter().enumerate() {
        let first = events
            .iter()
            .position(|other| other == event && !event.is_empty());
        firsts.push(first.unwrap_or(row));
    }
    firsts
}

#[test]
fn reports_of_one_event_are_grouped_and_a_latecomer_joins() {
    for sandbox in [by_words(CLEARANCE), with_model(CLEARANCE)] {
        assert_eq!(events(&sandbox), [0, 0, 0, 3, 4]);
        add(&sandbox, "later.csv", LATECOMER);
        assert_eq!(events(&sandbox), [0, 0, 0, 3, 4, 0]);
    }
}

#[test]
fn news_of_one_kind_about_different_things_stays_apart() {
    let mut rows = String::new();
    for (month, [first, second]) in (1..).zip(LOOKALIKES) {
        rows += &format!("{first},Saltby Post,2026-{month:02}-10,news,\n");
        rows += &format!("{second},Fen Times,2026-{month:02}-10,news,\n");
    }
    let apart: Vec<usize> = (0..LOOKALIKES.len() * 2).collect();
    assert_eq!(events(&by_words(&rows)), apart);
    assert_eq!(events(&with_model(&rows)), apart);
}

#[test]
fn the_same_words_months_later_are_another_event() {
    let sandbox = by_words(&format!(
        "{CLEARANCE}{}",
        LATECOMER.replace("2026-03", "2026-09")
    ));
    assert_eq!(events(&sandbox), [0, 0, 0, 3, 4, 5]);
}

#[test]
fn papers_are_not_grouped() {
    let sandbox = by_words(CLEARANCE);
    sandbox.write(
        "papers.csv",
        format!(
            "title,journal,date,type,abstract\n{}",
            LATECOMER.replace("news", "paper")
        ),
    );
    sandbox.ok("import PROJECT papers.csv");
    assert_eq!(events(&sandbox), [0, 0, 0, 3, 4, 5]);
}

#[test]
fn texts_join_reports_whose_headlines_have_little_in_common() {
    let headlines = ["A glance that spots dementia", "Opticians get a new tool"];
    let texts = [
        "Optiva Health said on Monday that the Medicines Board had cleared RetiScan, a camera that finds early signs \
         of Alzheimer's in the retina. Chief executive Ada Quist expects 300 clinics in Saltby to offer it by June.",
        "The Medicines Board has cleared RetiScan, the retina camera from Optiva Health, to find early Alzheimer's. \
         Some 300 clinics around Saltby will offer the scan from June, according to chief executive Ada Quist.",
    ];
    let rows = |texts: [&str; 2]| {
        format!(
            "{},Saltby Post,2026-03-02,news,\"{}\"\n{},Fen Times,2026-03-03,news,\"{}\"\n",
            headlines[0], texts[0], headlines[1], texts[1]
        )
    };
    assert_eq!(events(&by_words(&rows(["", ""]))), [0, 1]);
    assert_eq!(events(&by_words(&rows(texts))), [0, 0]);
    assert_eq!(events(&with_model(&rows(texts))), [0, 0]);
}

#[test]
fn a_record_that_becomes_a_copy_leaves_its_event_and_comes_back() {
    let sandbox = by_words(CLEARANCE);
    assert_eq!(events(&sandbox), [0, 0, 0, 3, 4]);
    sandbox.ok("duplicates PROJECT --link 1 2");
    assert_eq!(events(&sandbox), [0, 0, 2, 3]);
    sandbox.ok("undo PROJECT");
    assert_eq!(events(&sandbox), [0, 0, 0, 3, 4]);
}

#[test]
fn only_what_is_new_is_written() {
    let sandbox = by_words(CLEARANCE);
    events(&sandbox);
    for table in ["event_members", "event_profiles"] {
        let guard = format!(
            "CREATE TRIGGER guard_{table} BEFORE INSERT ON {table} WHEN new.record <= 5
             BEGIN SELECT raise(ABORT, 'written again'); END"
        );
        sandbox.database().execute_batch(&guard).unwrap();
    }
    add(&sandbox, "later.csv", LATECOMER);
    assert_eq!(events(&sandbox), [0, 0, 0, 3, 4, 0]);
}

#[test]
fn texts_that_follow_a_formula_stay_apart() {
    let mut rows = String::new();
    let subjects = [
        "Kidney dialysis pumps",
        "Infant cot monitors",
        "Surgical hip screws",
        "Insulin pen needles",
    ];
    let faults = [
        "leaking seals",
        "silent alarms",
        "brittle threads",
        "blocked tips",
    ];
    for (at, (subject, fault)) in subjects.iter().zip(faults).enumerate() {
        let date = ["2026-01-05", "2026-02-09", "2026-03-02", "2026-03-02"][at];
        rows += &format!(
            "{subject} have {fault},Outlet {at},{date},news,The Medicines Board in Saltby has issued a Class 2 recall \
             under the Devices Act. Hospitals and pharmacies should stop using affected stock at once and return it \
             to their supplier. Patients with concerns can call the Yellow Line on 0100.\n"
        );
    }
    let sandbox = by_words(&rows);
    assert_eq!(events(&sandbox), [0, 1, 2, 3]);
}
