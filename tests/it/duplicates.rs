//! Copies are linked, different things stay apart, and newer versions are seen.

use crate::support::{PROJECT, Row, Sandbox, column, fault_case};
use lookout::app::project::versions;
use lookout::domain::fields::Field;
use lookout::domain::ids::RecordId;
use lookout::store::Project;

const HEADER: &str = "title,abstract,authors,journal,year,volume,issue,pages,doi,pmid";
const TITLE: &str = "Home monitoring of heart failure in males over 65";
const ABSTRACT: &str = "We followed older patients who weighed themselves each morning, and compared their admissions \
                        with those of neighbours who saw a nurse every month at the clinic in town.";
const OTHER_ABSTRACT: &str =
    "Costs fell by a third once pharmacists took over the titration of diuretics by telephone.";

/// A paper's row, with some cells changed.
fn paper(changes: &[(&str, &str)]) -> String {
    let usual = [
        TITLE,
        "",
        "Hesk, U.",
        "Fen Cardiology",
        "2024",
        "27",
        "3",
        "112",
        "",
        "",
    ];
    let mut cells = Vec::new();
    for (name, mut value) in HEADER.split(',').zip(usual) {
        for &(changed_name, changed_value) in changes {
            if changed_name == name {
                value = changed_value;
            }
        }
        cells.push(format!("\"{value}\""));
    }
    cells.join(",") + "\n"
}

fn project(header: &str, rows: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    import(&sandbox, "in.csv", &format!("{header}\n{}", rows.concat()));
    sandbox
}

fn import(sandbox: &Sandbox, name: &str, content: &str) {
    sandbox.write(name, content);
    sandbox.ok(&format!("import PROJECT {name}"));
}

fn links(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .exported("--duplicates")
        .iter()
        .map(|row| row["duplicate_of"].clone())
        .collect()
}

fn first(sandbox: &Sandbox) -> Row {
    sandbox.exported("").remove(0)
}

#[track_caller]
fn assert_doubtful(header: &str, rows: [String; 2], why: &str) {
    let sandbox = project(header, &rows);
    assert_eq!(links(&sandbox), ["", ""], "{rows:?}");
    sandbox.ok("duplicates PROJECT").says(why);
}

#[test]
fn evidence_of_a_difference_leaves_a_pair_doubtful() {
    let differing = |field: &str, a: &str, b: &str| [paper(&[(field, a)]), paper(&[(field, b)])];
    assert_doubtful(
        HEADER,
        differing("title", TITLE, &TITLE.replace("males", "females")),
        "titles differ",
    );
    let study = |town| {
        paper(&[
            ("title", &format!("{TITLE} in {town}")),
            ("pages", "101-110"),
        ])
    };
    assert_doubtful(
        HEADER,
        [study("Fenwick"), study("Upper Tarn")],
        "titles differ",
    );
    assert_doubtful(
        HEADER,
        differing("abstract", ABSTRACT, OTHER_ABSTRACT),
        "texts differ",
    );
    assert_doubtful(
        HEADER,
        differing("pmid", "99000001", "99000002"),
        "identifiers differ",
    );
    assert_doubtful(
        HEADER,
        differing("doi", "10.5555/r.pub2", "10.5555/r.pub3"),
        "identifiers differ",
    );
    assert_doubtful(HEADER, differing("year", "2023", "2024"), "dates differ");
    assert_doubtful(
        HEADER,
        differing("pages", "101-110", "111-120"),
        "pages differ",
    );
    let column = |issue| paper(&[("issue", issue), ("pages", "5")]);
    assert_doubtful(HEADER, [column("3"), column("4")], "issue or pages differ");
}

#[test]
fn a_notice_is_no_copy_of_its_paper() {
    for notice in [
        "Erratum: {}",
        "Correction to: {}",
        "{} [Corrigendum]",
        "Comment on '{}'",
        "{}: reply",
    ] {
        assert_doubtful(
            HEADER,
            [
                paper(&[]),
                paper(&[("title", &notice.replace("{}", TITLE))]),
            ],
            "a notice",
        );
    }
}

#[test]
fn a_third_record_does_not_join_two_that_differ() {
    let rows = [
        paper(&[("abstract", ABSTRACT)]),
        paper(&[("abstract", OTHER_ABSTRACT)]),
        paper(&[]),
    ];
    for order in [[0, 1, 2], [2, 0, 1], [0, 2, 1]] {
        let sandbox = Sandbox::new();
        for at in order {
            import(
                &sandbox,
                &format!("{at}.csv"),
                &format!("{HEADER}\n{}", rows[at]),
            );
        }
        let mut abstracts: Vec<_> = sandbox
            .exported("")
            .into_iter()
            .map(|row| row["abstract"].clone())
            .collect();
        abstracts.sort();
        assert_eq!(abstracts, [OTHER_ABSTRACT, ABSTRACT]);
    }
}

#[test]
fn items_at_one_address_stay_apart_even_beside_the_bare_link() {
    let sandbox = Sandbox::new();
    import(
        &sandbox,
        "items.csv",
        &fault_case("one_address_many_stories.csv"),
    );
    import(
        &sandbox,
        "link.txt",
        "https://news.example/newsletter/issue-12\n",
    );
    assert_eq!(links(&sandbox), ["", "", "", "", "", "", "1"]);
}

#[test]
fn one_mistyped_page_is_outvoted() {
    for (right, wrong) in [("101-110", "100-110"), ("101-10", "201-10"), ("101", "191")] {
        let sandbox = project(
            HEADER,
            &[paper(&[("pages", right)]), paper(&[("pages", wrong)])],
        );
        assert_eq!(links(&sandbox), ["", "1"], "{wrong}");
    }
}

#[test]
fn an_identifier_links_but_a_mention_of_one_does_not() {
    let translated = paper(&[
        ("title", "Herzschwäche daheim"),
        ("pages", ""),
        ("pmid", "99000001"),
    ]);
    assert_eq!(
        links(&project(
            HEADER,
            &[paper(&[("pmid", "99000001")]), translated]
        )),
        ["", "1"]
    );

    let sandbox = Sandbox::new();
    import(&sandbox, "trial.csv", &fault_case("trial_recruiting.csv"));
    import(
        &sandbox,
        "who.csv",
        "TrialID,Public title\nNCT09900003,An eye test for dementia\n",
    );
    import(
        &sandbox,
        "papers.csv",
        "title,journal,authors,NCT Number\nResults of RetiScan,Fen Eye,Hesk U,NCT09900003\n",
    );
    assert_eq!(links(&sandbox), ["", "1", ""]);
}

#[test]
fn an_accession_number_holds_within_its_database() {
    let entry = |database, number| {
        format!("TY  - JOUR\nTI  - Editorial\nDB  - {database}\nAN  - {number}\nER  - \n")
    };
    let sandbox = Sandbox::new();
    let again = entry("Fenbase", "880001").replace("ER  -", "PY  - 2024\nER  -");
    import(
        &sandbox,
        "in.ris",
        &[
            entry("Fenbase", "880001"),
            entry("Tarnline", "880001"),
            again,
        ]
        .concat(),
    );
    assert_eq!(links(&sandbox), ["", "", "1"]);
}

fn trial(status: &str, updated: &str) -> String {
    format!(
        "NCT Number,Study Title,Study Status,Last Update Posted\nNCT09900003,RetiScan,{status},{updated}\n"
    )
}

#[test]
fn the_newest_facts_stand_and_the_old_are_kept() {
    let sandbox = Sandbox::new();
    import(&sandbox, "first.csv", &trial("RECRUITING", "2026-02-01"));
    import(&sandbox, "last.csv", &trial("TERMINATED", "2026-09-01"));
    import(&sandbox, "between.csv", &trial("SUSPENDED", "2026-05-01"));
    let row = first(&sandbox);
    assert_eq!(
        [&row["status"], &row["Study Status"]],
        ["Terminated", "TERMINATED"]
    );

    let project = Project::open(&sandbox.path(PROJECT)).unwrap();
    let kept = RecordId(1);
    let changes = versions::changes_of(&project, &project.groups().unwrap(), kept).unwrap();
    assert_eq!(
        changes.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["Status: Recruiting → Terminated"]
    );
}

#[test]
fn an_older_export_does_not_lift_a_retraction() {
    let sandbox = Sandbox::new();
    import(&sandbox, "first.ris", &fault_case("paper.ris"));
    import(
        &sandbox,
        "retracted.ris",
        &fault_case("paper_retracted.ris"),
    );
    import(&sandbox, "old.nbib", &fault_case("pubmed.nbib"));
    assert_eq!(column(&sandbox.exported(""), "retraction"), ["Retracted"]);
}

#[test]
fn a_notice_flags_its_paper_until_it_is_taken_back() {
    let by_doi = "TY  - JOUR\nTI  - Retraction notice\nAB  - This retracts the article DOI: 10.5555/jfh.2021.101.\nER  - \n";
    for notice in [&fault_case("paper_retraction_notice.ris"), by_doi] {
        let sandbox = Sandbox::new();
        import(&sandbox, "paper.ris", &fault_case("paper.ris"));
        import(&sandbox, "notice.ris", notice);
        assert_eq!(
            column(&sandbox.exported(""), "retraction"),
            ["Retracted", "Retraction notice"]
        );
        sandbox.ok("import PROJECT --undo 2");
        assert!(
            first(&sandbox)
                .get("retraction")
                .is_none_or(String::is_empty)
        );
    }
}

fn stale_keys(sandbox: &Sandbox) -> i64 {
    let sql = "SELECT count(*) FROM match_keys WHERE record NOT IN (SELECT id FROM records)";
    sandbox
        .database()
        .query_row(sql, [], |row| row.get(0))
        .unwrap()
}

/// Copies of one paper that an import tells apart.
fn copies(numbers: std::ops::Range<usize>) -> String {
    let rows: String = numbers
        .map(|number| format!("{},{number}\n", paper(&[]).trim_end()))
        .collect();
    format!("{HEADER},shelf\n{rows}")
}

#[test]
fn copies_stay_linked_when_an_import_is_taken_back() {
    let sandbox = Sandbox::new();
    import(&sandbox, "many.csv", &copies(0..50));
    import(
        &sandbox,
        "two.csv",
        &copies(50..52).replace("Hesk, U.", "Hesk, Una"),
    );
    sandbox.ok("import PROJECT --undo 1");
    assert_eq!(links(&sandbox), ["", "51"]);
    assert_eq!(stale_keys(&sandbox), 0);
}

#[test]
fn a_crowded_key_hides_no_copy() {
    let bulletin = |number: usize, pages| {
        paper(&[
            ("issue", &number.to_string()),
            ("pages", pages),
            ("volume", ""),
        ])
        .replace("Hesk", "Agency")
    };
    let mut rows: Vec<_> = (1..=52).map(|number| bulletin(number, "")).collect();
    rows.push(bulletin(50, "1-4"));
    let links = links(&project(HEADER, &rows));
    assert_eq!(
        links
            .iter()
            .filter(|kept| !kept.is_empty())
            .collect::<Vec<_>>(),
        ["50"]
    );
}

#[test]
fn a_record_updated_in_place_keeps_its_old_facts_and_outranks_earlier_copies() {
    let sandbox = Sandbox::new();
    import(&sandbox, "first.csv", &trial("RECRUITING", ""));
    import(
        &sandbox,
        "copy.csv",
        &trial("RECRUITING", "").replace("RetiScan", "The RetiScan study"),
    );
    let project = Project::open(&sandbox.path(PROJECT)).unwrap();
    let before = project.stamp().unwrap().records;
    let id = RecordId(1);
    let mut newer = project.document(id).unwrap().unwrap();
    newer.record.set(Field::Status, "Completed");
    newer.record.details.extra.clear();
    assert!(versions::update(&project, id, newer).unwrap());

    let groups = project.groups_around(&[id]).unwrap();
    let changes = versions::changes_brought(&project, &groups, &[id], before).unwrap();
    assert_eq!(
        changes.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["Status: Recruiting → Completed"]
    );
    let row = first(&sandbox);
    assert_eq!(
        [&row["status"], &row["Study Status"]],
        ["Completed", "Completed"]
    );
}

#[test]
fn an_old_project_keeps_its_links_and_matches_new_records_by_identifier() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, include_bytes!("../fixtures/format-1.lookout"));
    // A link that today's rules would not make, a trial, and a key that outlived its record.
    let older_work = r#"
        UPDATE records SET title = 'Another headline' WHERE id = 2;
        UPDATE records SET kind = 'trial', details = '{"extra":[["NCT Number","NCT09900003"]]}' WHERE id = 6;
        INSERT INTO match_keys VALUES (1, 99)"#;
    sandbox.database().execute_batch(older_work).unwrap();
    import(&sandbox, "trial.csv", &trial("TERMINATED", ""));
    assert_eq!(links(&sandbox), ["", "1", "", "", "", "", "6"]);
    assert_eq!(stale_keys(&sandbox), 0);
}
