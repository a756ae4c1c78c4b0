//! Exports, the report and the manual page.

use crate::support::news::{News, item};
use crate::support::{Sandbox, assert_contains_none, column, labelled};

#[test]
fn a_news_record_as_reference_managers_want_it() {
    let news = News::start([item(5, "health")]);
    let sandbox = news.searched();
    sandbox.all_ok(&[
        "scrape PROJECT --delay 0",
        "decide PROJECT include 1",
        "annotate PROJECT 1 --tag device --note 'ASReview_irrelevant, or so'",
        "export PROJECT out.ris",
    ]);
    let ris = sandbox.read("out.ris");
    assert!(ris.starts_with("TY  - NEWS\r\n"));
    assert!(ris.ends_with("ER  - \r\n\r\n"));
    assert!(!ris.contains("ASReview_irrelevant"));
    let wanted = [
        "T2  - Fen Post",
        "PY  - 2026",
        "DA  - 2026/03/06/",
        "AU  - Ashgrove, Pell",
        "KW  - decision:include",
        "KW  - tag:device",
        "N1  - ASReview_relevant",
    ];
    for line in wanted {
        assert!(ris.lines().any(|own| own == line), "{line} in {ris}");
    }
    assert!(
        ris.lines()
            .all(|line| line.is_empty() || line[2..].starts_with("  - "))
    );
    assert!(ris.contains("/story/5"));
}

#[test]
fn cells_neither_run_nor_overflow_in_a_spreadsheet() {
    let sandbox = Sandbox::new();
    let authors: String = (0..1_000)
        .map(|at| format!("AU  - Collaboratorsurname{at:04}, 😀 Givenname\n"))
        .collect();
    sandbox.write(
        "in.ris",
        format!("TY  - JOUR\nTI  - =HYPERLINK(1)\n{authors}ER  - \n"),
    );
    sandbox.ok("import PROJECT in.ris");
    sandbox
        .ok("export PROJECT first.csv")
        .says("Cut 1 long value");
    let row = &sandbox.exported("")[0];
    assert_eq!(row["title"], "'=HYPERLINK(1)");
    assert!(row["authors"].encode_utf16().count() <= 30_000);
    assert!(row["authors"].ends_with("[cut]"));
    assert!(sandbox.read("out.csv").starts_with("\u{feff}key,"));
    sandbox.ok("export PROJECT out.ris");
    assert_eq!(sandbox.read("out.ris").matches("AU  - ").count(), 1_000);
}

#[test]
fn nothing_is_overwritten_unasked_and_a_project_never() {
    let sandbox = Sandbox::with_project(&labelled(5));
    sandbox.write("out.ris", "precious");
    sandbox
        .run("export PROJECT out.ris")
        .exits(1)
        .says("--force");
    assert_eq!(sandbox.read("out.ris"), "precious");
    sandbox.ok("backup PROJECT copy.lookout");
    std::fs::rename(sandbox.path("copy.lookout"), sandbox.path("copy.csv")).unwrap();
    sandbox
        .run("export PROJECT copy.csv --force")
        .exits(1)
        .says("is a Lookout project");
    sandbox
        .run("backup PROJECT PROJECT --force")
        .exits(1)
        .says("the project itself");
    sandbox
        .run("export PROJECT out.docx")
        .exits(1)
        .says(".ris, .csv");
    assert_eq!(column(&sandbox.exported("--only include"), "key"), ["1"]);
}

#[test]
fn the_reports_numbers_add_up_and_outside_text_stays_text() {
    let sandbox = News::start(
        (0..8).map(|number| item(number, if number < 2 { "health,more" } else { "health" })),
    )
    .searched();
    sandbox.ok("search PROJECT --query more --from 2026-03-01 --to 2026-03-31 --delay 0");
    sandbox.write(
        "in.csv",
        "title,url,included\n&lt;script&gt;alert(1)&lt;/script&gt;,javascript:alert(1),1\n",
    );
    sandbox.all_ok(&[
        "import PROJECT in.csv",
        "decide PROJECT include 1",
        "decide PROJECT exclude 2 --reason '<b>old'",
        "decide PROJECT maybe 3",
    ]);
    let flow = &sandbox.json("report PROJECT report.html")["flow"];
    assert_eq!(flow["identified"], 9);
    assert_eq!(flow["duplicates_removed"], 0);
    assert_eq!(flow["counts"]["unscreened"], 5);
    assert_eq!(flow["counts"]["excluded"], 1);
    assert_eq!(flow["counts"]["included"], 2);
    let page = sandbox.read("report.html");
    assert!(page.contains("&lt;script&gt;alert(1)"));
    assert!(page.contains("Never screened"));
    assert!(page.contains("after:2026-03-01"));
    assert_contains_none(&page, &["<script", "<b>old", "href=\"javascript", "src="]);
}

#[test]
fn completions_and_the_manual_page_know_every_command() {
    let sandbox = Sandbox::new();
    sandbox.ok("completions bash").says("--include-value");
    sandbox.ok("man").says(".TH lookout").says("LOOKOUT ROUTE");
}
