use crate::support::{PROJECT, Row, Sandbox, column};

fn case(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        name,
        std::fs::read(format!(
            "{}/tests/fixtures/import-cases/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap(),
    );
    sandbox
}

fn imported_case(name: &str) -> (Vec<Row>, String) {
    let sandbox = case(name);
    sandbox.ok(&format!("import PROJECT {name}"));
    sandbox.ok("export PROJECT out.ris");
    (sandbox.exported(""), sandbox.read("out.ris"))
}

fn imported(content: impl AsRef<[u8]>, options: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    sandbox.write("in.dat", content);
    sandbox.ok(&format!("import PROJECT in.dat {options}"));
    sandbox.exported("--duplicates")
}

#[test]
fn faults_reported_against_other_tools() {
    let (rows, _) = imported_case("01_text_between_records.ris");
    assert_eq!(
        (column(&rows, "year"), column(&rows, "abstract")),
        (
            vec!["2022", "2023"],
            vec!["A pilot in two clinics.", "No harm was seen."]
        )
    );
    let (rows, _) = imported_case("02_line_starts_with_er.ris");
    assert!(
        rows.len() == 1
            && rows[0]["abstract"].ends_with("rose most.")
            && rows[0]["keywords"] == "liver; ERK pathway; ER stress"
    );
    assert!(
        imported_case("05_a1_authors.ris")
            .1
            .contains("AU  - Pellam, Rudi\r\nAU  - Oske, Tamsin J.\r\nPY")
    );
    assert_eq!(
        column(&imported_case("07_missing_fields.ris").0, "year"),
        ["2020", "", ""]
    );
    let (_, ris) = imported_case("08_two_abstracts.ris");
    assert!(
        ris.contains("AB  - Damp rooms raised admissions. Les logements")
            && ris.matches("AB  - ").count() == 1
    );
    assert_eq!(imported_case("10_shared_doi.csv").0.len(), 2);
    case("03_not_really_ris.ris")
        .run("import PROJECT 03_not_really_ris.ris")
        .exits(1)
        .says("EndNote's tagged format")
        .says("RIS");
    case("04_stray_quotes.csv")
        .run("import PROJECT 04_stray_quotes.csv")
        .exits(1)
        .says("04_stray_quotes.csv: line 3");
}

#[test]
fn a_stray_quote_is_caught_even_where_a_later_one_would_close_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.csv",
        "title,abstract\nOne,\"never closed\nTwo,\"quoted, properly\"\nThree,plain\n",
    );
    sandbox.run("import PROJECT in.csv").exits(1).says("line 2");
    assert_eq!(
        imported("title\tabstract\n\"Open quote\tone\nTwo\ttwo\n", "").len(),
        2,
        "databases write TSV with no quoting"
    );
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "title,abstract,date,included\nCafé trial,\"One, two\",2025-03-19,1\nSecond,Naïve résumé,2025-04-02,0\n";
    let semicolons = "Title;Abstract;Date;Included\r\nCafé trial;One, two;19/03/2025;Yes\r\nSecond;Naïve résumé;02/04/2025;no\r\n";
    let tabs = " TITLE \tabstract\tdate\tincluded\nCafé trial\tOne, two\tMarch 19, 2025\tTRUE\nSecond\tNaïve résumé\t2-Apr-25\tFALSE";
    let variants = [
        encoding_rs::WINDOWS_1252.encode(semicolons).0.into_owned(),
        format!("\u{feff}{tabs}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!(
            "\u{feff}My search,,,\n,,,\n{}\n,,,\n",
            clean.replace("\nSecond", "\n\nSecond")
        )
        .into_bytes(),
        format!("{clean}Total,,,2\n").into_bytes(),
        format!("```csv\n{clean}```\n").into_bytes(),
        format!("sep=;\r{}", semicolons.replace('\n', "")).into_bytes(),
    ];
    let expected = imported(clean, "");
    assert_eq!(column(&expected, "decision"), ["include", "exclude"]);
    for variant in &variants {
        assert_eq!(imported(variant, ""), expected);
    }
}

#[test]
fn ris_survives_a_word_processor_and_a_missing_label_is_no_decision() {
    let ris = "TY  - JOUR\nTI  - One\nAB\u{a0}\u{a0}-\u{a0}Text\nPY  – 2020\nER  - \n";
    assert_eq!(
        ["title", "abstract", "year"].map(|name| imported(ris, "")[0][name].clone()),
        ["One", "Text", "2020"]
    );
    assert_eq!(
        column(
            &imported("title,included\nOne,1.0\nTwo,NaN\n", ""),
            "decision"
        ),
        ["include", ""]
    );
}

#[test]
fn a_file_imported_again_for_its_labels_or_with_a_new_column_adds_no_record() {
    let sandbox = Sandbox::new();
    sandbox.project_of("title,call,Verdict\nPilot,A1,fund\nPilot,A2,pass\n");
    sandbox.write(
        "in.csv",
        "title,call,Verdict\nPilot,A2,pass\nPilot,A1,fund\n",
    );
    sandbox
        .ok("import PROJECT in.csv --label-column Verdict --include-value fund")
        .says("2 already there");
    sandbox.write(
        "in.csv",
        "title,call,Verdict,cost\nPilot,A1,fund,9\nPilot,A3,fund,9\n",
    );
    sandbox.ok("import PROJECT in.csv").says("1 already there");
    let rows = sandbox.exported("--duplicates");
    assert_eq!(
        [column(&rows, "call"), column(&rows, "decision")],
        [["A1", "A2", "A3"], ["include", "exclude", ""]]
    );
    assert_eq!(column(&rows, "cost"), ["9", "", "9"]);
}

#[test]
fn taking_an_import_back_keeps_a_record_whose_text_was_supplied() {
    let sandbox = Sandbox::new();
    sandbox.project_of("title\nOne\nTwo\n");
    sandbox.write("text.txt", "Typed out from the newspaper.");
    sandbox.ok("annotate PROJECT 2 --text text.txt");
    sandbox.ok("import PROJECT --undo 1");
    assert_eq!(
        column(&sandbox.exported(""), "fulltext"),
        ["Typed out from the newspaper."]
    );
}

#[test]
fn a_sign_an_initial_or_a_reference_in_the_address_keeps_records_apart() {
    let row = |title: &str, author: &str| format!("{title},\"{author}\",2020,Fen Journal,5,1,S3\n");
    let study = |who: &str| {
        row(
            &format!("Survival after resection in {who} patients with colon cancer"),
            "Hesk, U.",
        )
    };
    let rows = [
        study("&lt;65"),
        study("≥65"),
        study("HER2+"),
        study("HER2−"),
        row("Letter", "Wang, Y"),
        row("Letter", "Wang, L"),
        study("HER2(+)"),
    ];
    let rows = imported(
        format!(
            "title,authors,year,journal,volume,issue,pages\n{}",
            rows.concat()
        ),
        "",
    );
    assert_eq!(column(&rows, "duplicate_of"), ["", "", "", "", "", "", "3"]);
    let rows = imported(
        "https://fen.example/projects?ref=EP1\nhttps://fen.example/projects?ref=EP2\n",
        "",
    );
    assert_eq!(column(&rows, "duplicate_of"), ["", ""]);
}

#[test]
fn asreviews_labels_and_a_second_title_are_read_and_a_table_on_its_side_is_refused() {
    let rows = imported(
        "Public title,Scientific title,included,asreview_label\nCaps,Cooling caps,,1\n,Warm socks,,0\n",
        "",
    );
    assert_eq!(
        [column(&rows, "title"), column(&rows, "decision")],
        [["Caps", "Warm socks"], ["include", "exclude"]]
    );
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "TITLE,One\nAUTHOR NAMES,Hesk U.\nABSTRACT,Text\n");
    sandbox
        .run("import PROJECT in.csv")
        .exits(1)
        .says("fields by column");
}

#[test]
fn an_ambiguous_date_is_named_and_not_guessed() {
    let sandbox = Sandbox::new();
    let table = "title,date\nOne,03/04/2025\n";
    sandbox.write("in.csv", table);
    sandbox
        .ok("import PROJECT in.csv")
        .says("line 2")
        .says("--date-order");
    assert_eq!(
        [
            &sandbox.exported("")[0]["date"],
            &imported(table, "--date-order mdy")[0]["date"]
        ],
        ["2025", "2025-03-04"]
    );
}

#[test]
fn medline_and_web_of_science_are_told_from_their_content() {
    let medline = "PMID- 1\nTI  - A title that\n      wraps.\nDP  - 2019 Mar\nLID - 10.5555/a [doi]\nFAU - Hesk, Una\nAU  - Hesk U\n\nPMID- 2\nTI  - Second\n";
    let wos = "FN Clarivate\nVR 1.0\nPT J\nAU Hesk, Una\nTI A title that\n   wraps.\nDI 10.5555/a\nPD MAR\nPY 2019\nER\n\nPT J\nTI Second\nER\nEF\n";
    for rows in [imported(medline, ""), imported(wos, "")] {
        assert_eq!(
            ["title", "authors", "date", "doi"].map(|name| &*rows[0][name]),
            ["A title that wraps.", "Hesk, Una", "2019-03", "10.5555/a"]
        );
        assert_eq!(rows.len(), 2);
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (content, name) in [
        ("@article{a,\n title={x}}", "BibTeX"),
        ("%PDF-1.7", "a PDF"),
        ("<xml><records>", "EndNote XML"),
        ("[\n{\"title\": 1}]", "JSON"),
        ("", "no records"),
    ] {
        sandbox.write("in.ris", content);
        sandbox.run("import PROJECT in.ris").exits(1).says(name);
    }
}

#[test]
fn a_registry_without_abstracts_is_described_by_its_columns() {
    let rows = imported(
        "TrialID,Public title,Condition,Intervention,SearchTarget size\nX1,Cooling caps,Stroke,A cap,40\n",
        "",
    );
    assert_eq!(
        ["abstract", "type", "SearchTarget size"].map(|name| &*rows[0][name]),
        ["Condition: Stroke\nIntervention: A cap", "trial", "40"]
    );
}

#[test]
fn any_columns_can_be_chosen() {
    let table = "Name,Aim,Plan,Verdict\nOne,a,b,fund\nTwo,c,d,pass\nThree,e,f,\n";
    let rows = imported(
        table,
        "--title-column name --text-column Aim --text-column Plan --label-column Verdict --include-value fund",
    );
    assert_eq!(
        (column(&rows, "included"), &*rows[0]["abstract"]),
        (vec!["1", "0", ""], "Aim: a\nPlan: b")
    );
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", table);
    sandbox
        .run("import PROJECT in.csv")
        .exits(1)
        .says("--title-column")
        .says("Name, Aim, Plan, Verdict");
    sandbox
        .run("import PROJECT in.csv --title-column Name --label-column Verdict")
        .exits(1)
        .says("line 2")
        .says("--include-value");
}

#[test]
fn labels_come_from_asreview_and_rayyan_and_disagreement_stays_visible() {
    let record = |title, note| format!("TY  - JOUR\nTI  - {title}\nN1  - {note}\nER  - \n");
    let rayyan = r#"Odd. | RAYYAN-INCLUSION: {"Bo"=>"Included", "Cy"=>"Excluded"} | RAYYAN-LABELS: a,b | RAYYAN-EXCLUSION-REASONS: animal"#;
    let rows = imported(
        [
            record("One", "<p>ASReview_relevant</p>"),
            record("Two", "Seen. ASReview_irrelevant"),
            record("Three", rayyan),
        ]
        .concat(),
        "",
    );
    assert_eq!(
        (column(&rows, "decision"), column(&rows, "notes")),
        (
            vec!["include", "exclude", "conflict"],
            vec!["", "Seen.", "Odd."]
        )
    );
    assert_eq!(
        ["tags", "reason", "decision:Bo"].map(|name| &*rows[2][name]),
        ["a; b", "animal", "include"]
    );
}

#[test]
fn scanars_own_table_keeps_its_ranking() {
    let header = ",title,description,media,decision,resolved_link,link,date,fulltext,min_page,appearances,queries";
    let row = "0,Patch - Fen Post,Patch - Fen Post,Fen Post, ,https://fen.example/a,https://news.google.com/rss/articles/CBMix,2026-07-14 03:33:16+00:00,Not retrieved,3,2,\"['a, b', \"\"c's\"\"]\"";
    let rows = imported(format!("{header}\n{row}\n"), "");
    assert_eq!(
        ["title", "min_page", "queries", "text_status", "date"].map(|name| &*rows[0][name]),
        ["Patch", "3", "a, b\nc's", "not-tried", "2026-07-14"]
    );
}

#[test]
fn an_import_is_all_or_nothing_changes_nothing_twice_and_can_be_taken_back() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "good.csv",
        "title,included,notes\nOne,1,a note\nTwo,,\nThree,,\n",
    );
    sandbox.write("bad.csv", "title\n\"open\n");
    sandbox.run("import PROJECT good.csv bad.csv").exits(1);
    assert!(!sandbox.path(PROJECT).exists());
    sandbox.ok("import PROJECT good.csv");
    sandbox.ok("decide PROJECT exclude 2");
    let before = (sandbox.exported(""), sandbox.exported("--searches"));
    sandbox
        .ok("import PROJECT good.csv")
        .says("Nothing changed");
    assert_eq!(
        (sandbox.exported(""), sandbox.exported("--searches")),
        before
    );
    sandbox.write("later.csv", "title,included\nTwo,1\n");
    sandbox
        .ok("import PROJECT later.csv")
        .says("those decisions were kept");
    sandbox
        .ok("import PROJECT --undo 1")
        .says("2 records removed; 1 kept");
    assert_eq!(sandbox.counts(), [0, 1, 0, 0]);
}

#[test]
fn a_separation_outlasts_later_imports_and_a_round_trip() {
    let sandbox = Sandbox::new();
    let table = |source| {
        format!(
            "title,authors,year,journal,volume,pages,from\nCooling caps after a first stroke in adults,\"Hesk, U.\",2020,Care,4,10-19,{source}\n"
        )
    };
    sandbox.project_of(&(table("a") + table("b").lines().last().unwrap()));
    sandbox.ok("decide PROJECT include 2");
    sandbox.ok("duplicates PROJECT --separate 1 2");
    sandbox.write("third.csv", table("c"));
    sandbox.ok("import PROJECT third.csv");
    let rows = sandbox.exported("--duplicates");
    assert_eq!(
        (column(&rows, "duplicate_of"), column(&rows, "decision")),
        (vec!["", "", "1"], vec!["", "include", ""])
    );
    assert!(
        !sandbox.exported("")[0].contains_key("duplicate_of"),
        "ASReview refuses that column"
    );
    sandbox.exported("--duplicates");
    assert_eq!(
        imported(sandbox.read("out.csv"), "")
            .iter()
            .filter(|row| row["duplicate_of"].is_empty())
            .count(),
        2
    );
    sandbox.ok("duplicates PROJECT --link 1 2");
    assert_eq!(sandbox.counts(), [1, 0, 0, 0]);
}
