mod whole;

use crate::support::Sandbox;
use crate::support::news::article;
use serde_json::Value;

/// A one-page PDF with a line of text.
pub fn pdf(text: &str) -> Vec<u8> {
    let content = format!("BT /F 12 Tf 72 700 Td ({text}) Tj ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".into(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>"
            .into(),
        format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
    ];
    let mut file = "%PDF-1.4\n".to_owned();
    let mut index = "xref\n0 6\n0000000000 65535 f \n".to_owned();
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF",
        file.len()
    )
    .into_bytes()
}

fn extracted(page: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", page);
    sandbox.json("extract page.html")["pages"][0].take()
}

#[test]
fn walls_and_notices_are_never_the_article() {
    let links: String = (0..40)
        .map(|at| format!("<h2>A fictional headline about matter number {at}</h2>"))
        .collect();
    let cases = [
        ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>".to_owned(), "blocked"),
        ("<main><p>We and our partners use cookies to store and access personal data for personalised advertising.</p><p>Choose Accept all to give consent, or Reject all. You can change this in the privacy settings at any time, on any of our sites.</p></main>".into(), "blocked"),
        ("<script src=a.js></script><noscript>You need to enable JavaScript.</noscript><div id=root></div>".into(), "needs-javascript"),
        (format!("<main>{links}</main>"), "not-an-article"),
    ];
    for (page, status) in cases {
        let found = extracted(&page);
        assert_eq!(
            (found["status"].as_str(), found["text"].as_str()),
            (Some(status), Some("")),
            "{page}"
        );
    }
}

#[test]
fn a_declared_body_serves_only_where_the_page_is_free() {
    let page = |free: bool| {
        let body = "The whole fictional story goes on and on, sentence after sentence. ".repeat(30);
        format!(
            r#"<script type="application/ld+json">{{"@graph":[{{"@type":"NewsArticle","isAccessibleForFree":{free},"articleBody":"{body}"}}]}}</script><p>A teaser.</p>"#
        )
    };
    let open = extracted(page(true));
    let locked = extracted(page(false));
    assert!(open["status"] == "full" && open["text"].as_str().unwrap().contains("on and on"));
    assert!(
        locked["status"] == "partial" && !locked["text"].as_str().unwrap().contains("on and on")
    );
}

#[test]
fn metadata_and_the_pages_own_charset_are_read_and_furniture_is_left_out() {
    let head = "<head><meta charset=windows-1251><link rel=canonical href=https://fen.example/a><meta property=article:published_time content=2026-03-09T10:00:00Z>";
    let page = article(1).replace("<head>", head).replace("<article>", "<article><figure><figcaption>A caption</figcaption></figure><p>Новости дня, &#27;[2J and more words to make it a sentence.</p>");
    let found = extracted(encoding_rs::WINDOWS_1251.encode(&page).0);
    let text = found["text"].as_str().unwrap();
    assert!(
        text.starts_with("Новости дня, and") && !text.contains("caption") && !text.contains("Home"),
        "{text}"
    );
    assert_eq!(
        [
            &found["date"],
            &found["canonical_url"],
            &found["authors"][0]
        ],
        ["2026-03-09", "https://fen.example/a", "Pell Ashgrove"]
    );
}

#[test]
fn a_pdf_is_read() {
    assert_eq!(extracted(pdf("Cooling caps"))["text"], "Cooling caps");
}

#[test]
fn a_supplied_file_is_read_according_to_its_kind_or_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&crate::support::unlabelled(1));
    let utf16: Vec<u8> = "\u{feff}Cooling caps"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let readable = [
        (pdf("Cooling caps"), "Cooling caps"),
        (article(1).into_bytes(), "Part 0 of article 1"),
        (b"<5 mg> is not markup".to_vec(), "<5 mg> is not markup"),
        (utf16, "Cooling caps"),
    ];
    for (bytes, start) in readable {
        sandbox.write("file", bytes);
        sandbox.ok("annotate PROJECT 1 --text file");
        assert!(
            sandbox.exported("")[0]["fulltext"].starts_with(start),
            "{start}"
        );
    }
    let refused: [(&[u8], &str); 4] = [
        (b"PK\x03\x04word/document.xml", "Word"),
        (b"\x89PNG\r\n", "PNG image"),
        (b"RIFF\0\0\0\0WEBP", "not a text file"),
        (b"%PDF-1.4 cut short", "PDF"),
    ];
    for (bytes, kind) in refused {
        sandbox.write("file", bytes);
        sandbox
            .run("annotate PROJECT 1 --text file")
            .exits(1)
            .says(kind);
    }
    assert_eq!(sandbox.exported("")[0]["fulltext"], "Cooling caps");
}
