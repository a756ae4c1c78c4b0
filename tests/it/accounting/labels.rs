//! No decision is guessed, and no note is changed.

use super::{cells, import, records, refused};
use crate::support::column;
use lookout::domain::decision::Standing;
use lookout::formats::import::{Choices, read};

#[track_caller]
fn decisions(content: &str, options: &str, said: &[&str]) -> String {
    column(&records(content, options, said), "decision").join("|")
}

#[test]
fn a_doubtful_label_is_no_decision() {
    let table = "title,decision\nOne,yes\nTwo,no?\n";
    refused(table, "line 3: \"no?\"");
    assert_eq!(
        decisions(table, "--include-value yes", &["left unscreened"]),
        "include|"
    );
    assert_eq!(
        decisions(
            "title,decision\nOne,fund\nTwo,yes\n",
            "--include-value fund",
            &["left unscreened"]
        ),
        "include|"
    );
    assert_eq!(
        decisions(
            "title,decision:Bo\nOne,yes\nTwo,no?\n",
            "",
            &["line 3: the column \"decision:Bo\""]
        ),
        "include|"
    );
    assert_eq!(
        decisions(
            "title,decision:Bo,decision:bo\nOne,yes,no\n",
            "",
            &["neither was read"]
        ),
        ""
    );
    assert_eq!(
        decisions(
            "title,Bo\nOne,exclude\n",
            "",
            &["\"Bo\" looks like decisions"]
        ),
        ""
    );
}

#[test]
fn a_minus_excludes_only_beside_a_plus() {
    assert_eq!(
        decisions("title,decision\nOne,+\nTwo,-\n", "", &[]),
        "include|exclude"
    );
    assert_eq!(
        decisions(
            "title,decision\nOne,yes\nTwo,-\n",
            "",
            &["\"-\" in the column"]
        ),
        "include|"
    );
}

#[test]
fn of_two_columns_that_disagree_the_edited_one_is_read() {
    let table = "title,decision,included,Decision: McKay\nOne,maybe,0,exclude\nTwo,maybe,1,maybe\nThree,conflict,1,\n";
    let entries = read(table.as_bytes(), &Choices::default()).unwrap().entries;
    let standings: Vec<Standing> = entries.iter().map(|entry| entry.standing).collect();
    assert_eq!(
        standings,
        [Standing::Maybe, Standing::Include, Standing::Include]
    );
    assert_eq!(
        entries[0].screeners,
        [("McKay".to_owned(), Standing::Exclude)]
    );
    refused(
        "title,decision,included\nOne,maybe,0\n",
        "line 2: \"decision\" says maybe but \"included\" says exclude",
    );
    let ris = "TY  - JOUR\nTI  - One\nKW  - decision:include\nN1  - ASReview_irrelevant\nER  - \n";
    assert_eq!(
        decisions(
            ris,
            "",
            &["line 1: notes and keywords give different decisions"]
        ),
        ""
    );
}

#[test]
fn no_labels_holds_for_every_format() {
    let ris = "TY  - JOUR\nTI  - One\nKW  - decision:include\nN1  - ASReview_relevant\nER  - \n";
    let table = "title,decision,notes\nTwo,exclude,RAYYAN-INCLUSION: {\"Bo\"=>\"Excluded\"}\n";
    assert_eq!(decisions(&[ris, table].concat(), "--no-labels", &[]), "|");
}

#[test]
fn a_trimmed_export_keeps_its_key_and_its_work() {
    let sheet = "key,title,decision,reason,notes,tags\n4.0,One,exclude,animal,<b> is bold,a; b\n";
    let entry = read(sheet.as_bytes(), &Choices::default())
        .unwrap()
        .entries
        .remove(0);
    assert_eq!(entry.identity.map(|identity| identity.key), Some(4));
    assert_eq!(
        [
            entry.reason,
            entry.remarks.notes.concat(),
            entry.remarks.tags.concat()
        ],
        ["animal", "<b> is bold", "ab"]
    );
}

#[test]
fn markup_becomes_text_once_and_notes_stay_as_written() {
    let note = "<p>ask</p> <paywall> &amp; Lookout record 5 |";
    let table = format!(
        "title,authors,abstract,notes\n<i>Tags</i> such as &lt;b&gt;,M&uuml;ller A; Ash B,NA,{note}\n"
    );
    let (sandbox, _) = import(table, "");
    for name in ["out.ris", "out.csv", "out.xlsx"] {
        sandbox.ok(&format!("export PROJECT {name}"));
        let rows = records(std::fs::read(sandbox.path(name)).unwrap(), "", &[]);
        let wanted = format!("Tags such as <b>|Müller A; Ash B||{note}");
        assert_eq!(
            cells(&rows[0], ["title", "authors", "abstract", "notes"]),
            wanted,
            "{name}"
        );
    }
    let zotero = "TY  - JOUR\nTI  - One\nN1  - <div data-schema-version=\"8\"><p>Ask &lt;them&gt;</p></div>\nER  - \n";
    assert_eq!(records(zotero, "", &[])[0]["notes"], "Ask <them>");
}
