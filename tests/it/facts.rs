//! Identifiers, facts, text and dates.

use crate::support::{Sandbox, column};
use lookout::domain::fields::{Field, Retraction};
use lookout::domain::record::Record;
use lookout::formats::{dates, markup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A project made of these sample files.
fn project(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in files {
        let path = format!(
            "{}/tests/fixtures/fault-cases/{name}",
            env!("CARGO_MANIFEST_DIR")
        );
        sandbox.write(name, std::fs::read(path).unwrap());
        sandbox.ok(&format!("import PROJECT {name}"));
    }
    sandbox.ok("settings PROJECT --model none");
    sandbox
}

fn ris(sandbox: &Sandbox) -> String {
    sandbox.ok("export PROJECT out.ris --force");
    sandbox.read("out.ris")
}

#[track_caller]
fn assert_lines(ris: &str, wanted: &[&str]) {
    for line in wanted {
        assert!(ris.lines().any(|own| own == *line), "no {line} in\n{ris}");
    }
}

#[test]
fn a_trial_has_its_facts_as_columns_and_is_no_journal_article() {
    let sandbox = project(&["trial_terminated.csv"]);
    let row = &sandbox.exported("")[0];
    let facts = [
        "registry_number",
        "status",
        "organisation",
        "enrolment",
        "countries",
        "NCT Number",
    ];
    assert_eq!(
        facts.map(|name| &row[name]),
        [
            "NCT09900003",
            "Terminated",
            "Optiva Health",
            "903",
            "Canada",
            "NCT09900003"
        ]
    );
    let ris = ris(&sandbox);
    assert_lines(
        &ris,
        &[
            "TY  - RPRT",
            "M2  - Registry number: NCT09900003",
            "M2  - Status: Terminated",
        ],
    );
    assert!(!ris.contains("N1  - "), "{ris}");
}

#[test]
fn numbers_are_found_however_they_are_typed() {
    let sandbox = project(&["trial_recruiting.csv", "pubmed.nbib", "espacenet.xlsx"]);
    for (typed, key) in [
        ("NCT09900003", "1"),
        ("nct 09900003", "1"),
        ("NCT-0990-0003", "1"),
        ("recruiting canada", "1"),
        ("99000001", "2"),
        ("PMID: 99000001", "2"),
        ("https://doi.org/10.5555/jfh.2021.101", "2"),
        ("EP9900001B1", "3"),
        ("EP 9900777 A1", "4"),
        ("EP9900777", "4"),
    ] {
        assert_eq!(
            column(&sandbox.exported(&format!("--search '{typed}'")), "key"),
            [key],
            "{typed}"
        );
    }
}

#[test]
fn ris_has_patents_retractions_and_the_tags_that_came_in() {
    let ris = ris(&project(&[
        "espacenet.xlsx",
        "pubmed_retracted.nbib",
        "books_and_theses.ris",
    ]));
    assert_lines(
        &ris,
        &["TY  - PAT", "SN  - EP9900777A1", "AU  - PELLAM, RUDI"],
    );
    assert!(ris.contains("PB  - OSTRELLE LTD"), "{ris}");
    assert_lines(&ris, &["KW  - retracted:yes", "M2  - PMID: 99000001"]);
    assert_lines(
        &ris,
        &[
            "TY  - CHAP",
            "A2  - Editor, Edith",
            "CY  - Leeds",
            "ET  - 2",
            "M3  - PhD thesis",
        ],
    );
    assert_lines(
        &ris,
        &[
            "AU  - World Health Organization,",
            "L1  - file:///home/me/pdfs/appraisal.pdf",
        ],
    );
}

#[test]
fn every_field_and_note_reads_back_from_each_export() {
    let sandbox = project(&[
        "trial_terminated.csv",
        "espacenet.xlsx",
        "pubmed_retracted.nbib",
        "books_and_theses.ris",
    ]);
    sandbox.write(
        "more.csv",
        "title,authors\nThe &lt;b&gt; tag,Marlow AB; Peter van der Quist\n",
    );
    sandbox.ok("import PROJECT more.csv");
    sandbox.ok("annotate PROJECT 1 --note '<paywall> ask <i>library</i>'");
    sandbox.ok("decide PROJECT include 2");
    let fields = |sandbox: &Sandbox| {
        let names = Field::ALL
            .iter()
            .map(|field| field.column())
            .chain(["type", "notes", "decision"]);
        let mut rows = Vec::new();
        for row in sandbox.exported("") {
            let cells = names
                .clone()
                .filter_map(|name| Some((name, row.get(name)?.replace('\n', " "))));
            rows.push(cells.collect::<Vec<_>>());
        }
        rows.sort();
        rows
    };
    let wanted = fields(&sandbox);
    for name in ["again.csv", "again.xlsx", "again.jsonl", "again.ris"] {
        sandbox.ok(&format!("export PROJECT {name}"));
        let other = Sandbox::new();
        other.ok(&format!(
            "import PROJECT '{}'",
            sandbox.path(name).display()
        ));
        assert_eq!(fields(&other), wanted, "{name}");
    }
}

#[test]
fn markup_placeholders_and_foreign_dates_are_read_on_import() {
    let sandbox = Sandbox::new();
    sandbox.project_of("title,abstract,date\n<i>E. coli</i> &amp; us,N/A,3 octobre 2025\nIf p<0.05 and n>20,One<br>two,2025年3月5日\n");
    let rows = sandbox.exported("");
    assert_eq!(
        column(&rows, "title"),
        ["E. coli & us", "If p<0.05 and n>20"]
    );
    assert_eq!(column(&rows, "abstract"), ["", "One\ntwo"]);
    assert_eq!(column(&rows, "date"), ["2025-10-03", "2025-03-05"]);
}

#[test]
fn identifiers_phases_and_statuses_have_one_spelling() {
    for (field, written, wanted) in [
        (Field::RegistryNumber, "nct 09900003", "NCT09900003"),
        (
            Field::RegistryNumber,
            "https://registry.example/ISRCTN99000001",
            "ISRCTN99000001",
        ),
        (
            Field::RegistryNumber,
            "EUCTR2025-000001-99-GB",
            "2025-000001-99",
        ),
        (
            Field::RegistryNumber,
            "CTRI/2025/01/000001",
            "CTRI/2025/01/000001",
        ),
        (Field::PatentNumber, "US 2025/0000001 A1", "US20250000001A1"),
        (
            Field::PatentNumber,
            "EP9900001A1 EP9900001B1\nUS 9,900,001 B2",
            "EP9900001A1; EP9900001B1; US9900001B2",
        ),
        (Field::Pmid, "99000001.0", "99000001"),
        (Field::Pmid, "0", ""),
        (Field::Pmcid, "pmc9900001", "PMC9900001"),
        (Field::Phase, "PHASE2|PHASE3", "Phase 2/3"),
        (Field::Phase, "Phase IIb", "Phase 2b"),
        (Field::Phase, "EARLY_PHASE1", "Early phase 1"),
        (
            Field::Phase,
            "Human pharmacology (Phase I): no Therapeutic exploratory (Phase II): yes",
            "Phase 2",
        ),
        (Field::Phase, "Post-market", "Post-market"),
        (
            Field::Status,
            "ACTIVE_NOT_RECRUITING",
            "Active, not recruiting",
        ),
        (
            Field::Countries,
            "Fen Clinic, Saltby, Korea, Republic of|A, B, Canada|C, D, Canada",
            "Korea, Republic of; Canada",
        ),
    ] {
        let mut record = Record::default();
        record.set(field, written);
        assert_eq!(record.get(field), wanted);
    }
}

#[test]
fn a_retracted_paper_is_told_from_its_notice_and_from_papers_on_retraction() {
    for (title, wanted) in [
        ("RETRACTED: A trial", Some(Retraction::Retracted)),
        ("RETRACTED ARTICLE: A trial", Some(Retraction::Retracted)),
        (
            "A trial (Retracted article. See vol. 3, pg. 7, 2022)",
            Some(Retraction::Retracted),
        ),
        ("A trial [Retraction]", Some(Retraction::Notice)),
        ("Retraction Note: A trial", Some(Retraction::Notice)),
        ("Retraction of the eyelid after surgery", None),
        ("Retracted papers in oncology", None),
        ("Clot retraction: a review", None),
    ] {
        assert_eq!(
            Record {
                title: title.into(),
                ..Record::default()
            }
            .retraction(),
            wanted,
            "{title}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Otherwise a value would change each time that an export was read back.
    #[test]
    fn a_spelling_is_final(value in "(NCT|EP|Phase|PMC|II|A1|[0-9]{1,8}|[ ,;|_/.-]|, |of|é|NA|A_B|doi:|10\\.){0,7}") {
        for field in Field::facts() {
            let mut record = Record::default();
            record.set(field, &value);
            let once = record.get(field).into_owned();
            record.set(field, &once);
            prop_assert_eq!(record.get(field), once, "{:?}", field);
        }
    }

    #[test]
    fn escaped_text_comes_back_whole(text in "(<|>|&|;|#|/|b|br|amp|lt|146| |é){0,12}") {
        prop_assert_eq!(markup::to_text(&format!("<i>{}</i>", html_escape::encode_text(&text))), text);
    }

    #[test]
    fn a_date_is_right_or_said_to_be_cut(
        year in 1950..2050i16,
        month in 1..=12i8,
        day in 1..=31i8,
        form in prop::sample::select(vec![
            "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%e %B %Y", "%d-%b-%y", "%a %b %e 07:05:00 %Y",
            "%Y年%-m月%-d日", "%Y %b %e", "%Y%m%d", "%A, %B %e, %Y at 9:05 PM",
        ]),
    ) {
        let Ok(date) = jiff::civil::Date::new(year, month, day) else { return Ok(()) };
        let text = jiff::fmt::strtime::format(form, date).unwrap();
        let wanted = if dates::parse_whole(&text, None).is_none() { year.to_string() } else { date.to_string() };
        prop_assert_eq!(dates::parse(&text).map(|read| read.to_string()), Some(wanted), "{}", text);
    }
}
