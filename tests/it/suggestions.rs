//! What is suggested from records. All the text is fictional.

use crate::support::{Sandbox, assert_contains_none};
use lookout::domain::record::{Document, Record};
use lookout::suggest::vocabulary::Vocabulary;
use lookout::suggest::{names, stage};
use proptest::prelude::*;
use serde_json::{Value, json};

const TRIALS: &str = "NCT Number,Study Title,Study Status,Conditions,Interventions,Sponsor,Phases,Locations
NCT09900003,A Study of Velomast in Migraine,RECRUITING,Migraine,DRUG: Placebo|DRUG: Oldamol|DRUG: Velomast,Ostrelle,PHASE2|PHASE3,Canada
";

/// Each row is a date, a headline and a text.
fn news(rows: &[[&str; 3]]) -> Sandbox {
    let mut table = "date,title,fulltext,type\n".to_owned();
    for [date, title, text] in rows {
        table += &format!("{date},\"{title}\",\"{text}\",news\n");
    }
    let sandbox = Sandbox::new();
    sandbox.project_of(&table);
    sandbox
}

fn headlines(titles: &[&str]) -> Sandbox {
    let rows: Vec<_> = titles
        .iter()
        .map(|title| ["2026-03-02", title, ""])
        .collect();
    news(&rows)
}

fn suggested(sandbox: &Sandbox, key: usize) -> Value {
    sandbox.json(&format!("technology suggest PROJECT {key}"))["records"][0].take()
}

/// One value of each record's suggestions.
fn of_each(sandbox: &Sandbox, pointer: &str) -> Value {
    let found = sandbox.json("technology suggest PROJECT");
    let records = found["records"].as_array().unwrap().iter();
    records
        .map(|record| record.pointer(pointer).cloned())
        .collect()
}

#[test]
fn an_article_gives_a_name_a_developer_and_a_stage_and_nothing_is_filled_in() {
    let sandbox = news(&[[
        "2026-03-02",
        "Eye test for dementia gets the green light",
        "SALTBY (Fen Wire) - The regulator has cleared a scan called Lumora, made by Optiva Health Ltd. \
         Dr Ann Pell of Saltby Hospital said that Lumora did well in the BEACON trial.",
    ]]);
    let found = suggested(&sandbox, 1);
    assert_eq!(found["names"], json!(["Lumora"]));
    assert_eq!(found["developers"][0], "Optiva Health");
    assert_eq!(found["stage"], "approved");
    sandbox.ok("technology add PROJECT Lumora 1");
    assert_contains_none(
        &sandbox.ok("technology show PROJECT Lumora").stdout,
        &["approved", "Optiva"],
    );
    sandbox
        .ok("technology suggest PROJECT")
        .says("suggests: approved, developer Optiva Health");
    sandbox
        .run("technology suggest PROJECT 9")
        .exits(1)
        .says("there is no record 9");
}

#[test]
fn headlines_alone_give_names_in_a_small_project() {
    let sandbox = headlines(&[
        "Regulator clears Optiva's RetiScan eye test for Alzheimer's",
        "Ostrelle Launches Nephrolix Test For Kidney Disease",
        "Tarnwick Therapeutics starts phase 3 trial of belotuzumab",
        "Harbour dues to rise",
    ]);
    assert_eq!(
        of_each(&sandbox, "/names"),
        json!([["RetiScan"], ["Nephrolix"], ["belotuzumab"], []])
    );
    assert_eq!(
        of_each(&sandbox, "/developers"),
        json!([["Optiva"], ["Ostrelle"], ["Tarnwick Therapeutics"], []])
    );
    assert_eq!(
        of_each(&sandbox, "/stage"),
        json!(["approved", "on-market", "late-trial", null])
    );
}

#[test]
fn a_paragraph_that_most_records_have_gives_no_names() {
    let text = "See www.optiva.example for more.\nThis was sent out by Fenwire Ltd.";
    let titles = [
        "Optiva unveils RetiScan",
        "Harbour dues rise",
        "Quarry shuts",
        "Bakery expands",
        "Viaduct reopens",
    ];
    let sandbox = news(&titles.map(|title| ["2026-03-02", title, text]));
    assert_eq!(suggested(&sandbox, 1)["developers"], json!(["Optiva"]));
}

#[test]
fn what_is_hoped_for_or_refused_is_not_an_approval() {
    let sandbox = headlines(&[
        "RetiScan could win FDA approval next year",
        "Pump is not approved for children",
        "FDA approves phase 2 trial of a heart patch",
        "Optiva seeks FDA clearance",
        "Ostrelle halts development of its strip",
        "Bowel kit hits the shelves",
        "Nurses cheer at the end of the programme",
        "Home kidney test approved",
        "Board approves merger",
    ]);
    assert_eq!(
        of_each(&sandbox, "/stage"),
        json!([
            null,
            null,
            "early-trial",
            "under-review",
            "discontinued",
            "on-market",
            null,
            "approved",
            null
        ])
    );
}

#[test]
fn known_names_are_found_as_whole_words_and_not_as_everyday_ones() {
    let sandbox = headlines(&[
        "Doctors try the Pulse pump at home",
        "How to take your pulse",
        "Pulse Rates Rise During Winter",
        "Hopes for OPT101 in asthma",
        "Doubts about OPT-1012 in gout",
        "Queues for belotuzumab grow",
        "Ministers met nurses",
    ]);
    for name in ["Pulse", "OPT-101", "Belotuzumab", "MET"] {
        sandbox.ok(&format!("technology add PROJECT {name}"));
    }
    assert_eq!(
        of_each(&sandbox, "/known/0/name"),
        json!(["Pulse", null, null, "OPT-101", null, "Belotuzumab", null])
    );
}

#[test]
fn a_card_offers_the_stage_that_is_said_of_each_technology_and_never_an_earlier_one() {
    let sandbox = news(&[
        ["2026-02-01", "Pivotal trial of RetiScan begins", ""],
        [
            "2026-03-02",
            "Regulator clears RetiScan, while NephroStrip waits",
            "",
        ],
        ["2025-01-05", "Pilot study of RetiScan opens", ""],
        ["2025-06-05", "Optiva halts development of RetiScan", ""],
    ]);
    sandbox.all_ok(&[
        "technology add PROJECT RetiScan",
        "technology add PROJECT NephroStrip",
        "technology set PROJECT RetiScan developer Optiva",
        "technology set PROJECT RetiScan stage late-trial --source 1",
    ]);
    sandbox
        .ok("show PROJECT 2")
        .says("RetiScan (late-trial), suggests: approved");
    assert_eq!(
        suggested(&sandbox, 2)["known"][1]["would_change"],
        json!([])
    );
    assert_eq!(
        of_each(&sandbox, "/known/0/would_change/0/text"),
        json!([null, "approved", null, null])
    );
}

#[test]
fn a_trial_gives_its_fields_and_news_that_cites_it_is_tied_to_it() {
    let sandbox = news(&[
        [
            "2026-03-02",
            "Headache study fills up",
            "It is registered as NCT 09900003.",
        ],
        ["2026-03-03", "Harbour dues to rise", "See NCT09900004."],
    ]);
    sandbox.write("trials.csv", TRIALS);
    sandbox.ok("import PROJECT trials.csv");
    let trial = suggested(&sandbox, 3);
    assert_eq!(trial["names"], json!(["Velomast", "Oldamol"]));
    let values = trial["values"].as_array().unwrap().iter();
    let texts: Vec<_> = values.map(|value| &value["text"]).collect();
    assert_eq!(
        texts,
        ["Ostrelle", "Canada", "drug", "Migraine", "late-trial"]
    );

    sandbox.all_ok(&[
        "technology add PROJECT Velomast 3",
        "technology add PROJECT Oldamol",
    ]);
    assert_eq!(of_each(&sandbox, "/cited"), json!([[3], [], []]));
    sandbox
        .ok("show PROJECT 1")
        .says("record 3, A Study of")
        .says("Technology");
    sandbox
        .ok("show PROJECT 3")
        .says("record 1, Headache study");
    let comparator = suggested(&sandbox, 3)["known"][1].to_string();
    assert!(comparator.contains("Oldamol"));
    assert_contains_none(&comparator, &["Ostrelle", "late-trial"]);
}

#[test]
fn nothing_is_suggested_on_the_word_of_a_retracted_paper() {
    let sandbox = Sandbox::with_project(
        "title,retraction,type\nPhase 3 trial of RetiScan,retracted,paper\nPivotal study of RetiScan in gout,,paper\n",
    );
    sandbox.ok("technology add PROJECT RetiScan");
    assert_eq!(
        of_each(&sandbox, "/known/0/would_change/0/text"),
        json!([null, "late-trial"])
    );
}

#[test]
fn a_doi_ties_news_to_a_paper() {
    let sandbox = news(&[[
        "2026-03-02",
        "Eye test works",
        "The paper is out (https://doi.org/10.5555/Fict.2026-14).",
    ]]);
    sandbox.write("papers.csv", "title,doi,type\nRetinal signs of dementia,10.5555/fict.2026-14,paper\nGout,10.5555/fict.2026-1,paper\n");
    sandbox.ok("import PROJECT papers.csv");
    assert_eq!(of_each(&sandbox, "/cited"), json!([[2], [], []]));
    sandbox
        .ok("show PROJECT 2")
        .says("record 1, Eye test works");
}

#[test]
fn only_the_projects_own_fields_are_offered() {
    let sandbox = headlines(&["Regulator clears Optiva's RetiScan eye test"]);
    sandbox.ok("technology fields PROJECT --remove stage");
    let values = json!([{"field": "developer", "label": "Developer", "text": "Optiva"}]);
    assert_eq!(suggested(&sandbox, 1)["values"], values);
}

#[test]
fn names_that_look_like_one_are_paired() {
    let sandbox = headlines(&["Harbour dues to rise"]);
    for name in [
        "RetiScan",
        "RetiScan-2",
        "NephroStrip",
        "NefroStrip",
        "NephroStripe",
        "OPT-1011",
        "OPT-1012",
    ] {
        sandbox.ok(&format!("technology add PROJECT {name}"));
    }
    sandbox.ok("technology add PROJECT 'RetiScan system'");
    assert_eq!(
        sandbox.ok("technology suggest PROJECT --alike").stdout,
        "RetiScan and RetiScan system: their names differ only by a general word\n\
         NephroStrip and NephroStripe: their names differ by one letter\n"
    );
}

#[test]
fn themes_are_made_from_shared_words_and_then_follow_those_in_use() {
    let sandbox = headlines(&[
        "Blood test finds gout early",
        "Cheap blood test for sepsis",
        "Surgical robot mends a knee",
        "Hospital buys a surgical robot",
        "Harbour dues to rise",
    ]);
    for (place, name) in ["Alba", "Brio", "Cato", "Dune", "Elan"].iter().enumerate() {
        sandbox.ok(&format!("technology add PROJECT {name} {}", place + 1));
    }
    let themes = || {
        let found = sandbox.json("technology suggest PROJECT --themes");
        let items = found["themes"].as_array().unwrap().iter();
        items
            .map(|item| json!([item["name"], item["theme"]]))
            .collect::<Value>()
    };
    assert_eq!(
        themes(),
        json!([
            ["Alba", "Blood test"],
            ["Brio", "Blood test"],
            ["Cato", "Surgical robot"],
            ["Dune", "Surgical robot"]
        ])
    );
    sandbox.all_ok(&[
        "technology set PROJECT Alba theme Assays",
        "technology set PROJECT Cato theme Robots",
    ]);
    assert_eq!(themes(), json!([["Brio", "Assays"], ["Dune", "Robots"]]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_the_text_a_suggested_name_stands_in_it(
        title in "(Optiva|RetiScan|İß|Ⓡ|®|’s|called|University|of|the|Inc|phase 3|[ .,:&()+‑-]| |\\PC){0,40}"
    ) {
        let summary = title.clone();
        let document = Document::from(Record { title, summary, ..Record::default() });
        let vocabulary = Vocabulary::default();
        let sentences = vocabulary.sentences(&document);
        let found = names::find(&sentences, &vocabulary);
        for name in found.technologies.iter().chain(&found.developers) {
            let title = document.record.title.replace(['®', '™'], "");
            prop_assert!(!name.is_empty() && title.contains(name));
        }
        stage::of_text(&sentences);
    }
}
