//! Copies are linked, and different things stay apart.

mod newer_versions;

use crate::support::{PROJECT, Sandbox, fault_case};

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
