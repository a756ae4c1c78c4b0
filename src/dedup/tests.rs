use super::*;
use crate::domain::record::{Details, FullText, TextStatus};
use jiff::Timestamp;

fn rule(a: &Document, b: &Document) -> Option<Rule> {
    let a = Fingerprint::new(a);
    let b = Fingerprint::new(b);
    let found = a.compare(&[&b])[0];
    assert!(
        found.is_none() || a.keys().iter().any(|key| b.keys().contains(key)),
        "the pair would never be compared"
    );
    found
}

fn paper(
    title: &str,
    author: &str,
    journal: &str,
    [year, volume, issue, pages, doi]: [&str; 5],
) -> Document {
    let details = Details {
        authors: vec![author.into()],
        volume: volume.into(),
        issue: issue.into(),
        pages: pages.into(),
        ..Details::default()
    };
    Record {
        kind: Kind::Paper,
        title: title.into(),
        outlet: journal.into(),
        date: year.parse().ok(),
        doi: doi.into(),
        details,
        ..Record::default()
    }
    .into()
}

fn news(title: &str, outlet: &str, hour: i64, body: &str) -> Document {
    let published = Timestamp::from_second(1_800_000_000 + 3_600 * hour).unwrap();
    let date = Some(
        published
            .to_zoned_datetime(jiff::tz::TimeZone::UTC)
            .date()
            .into(),
    );
    let details = Details {
        published: Some(published),
        ..Details::default()
    };
    let record = Record {
        kind: Kind::News,
        title: title.into(),
        outlet: outlet.into(),
        date,
        details,
        ..Record::default()
    };
    Document {
        record,
        text: FullText {
            status: TextStatus::Full,
            body: body.into(),
            ..FullText::default()
        },
    }
}

fn prose(stem: &str, words: usize) -> String {
    (0..words).map(|at| format!("{stem}{at} ")).collect()
}

const TITLE: &str = "Cooling caps after anaerobic exercise in older adults";

#[test]
fn databases_spell_one_paper_differently() {
    let full = paper(
        TITLE,
        "Tarrow, Ives",
        "American Journal of Sport",
        ["2020", "12", "3", "127-139", ""],
    );
    let short = paper(
        "[Cooling caps after anerobic exercise in older adults]. [French]",
        "Tarrow I.",
        "Am J Sport",
        ["2020", "12 (3)", "", "127-39", ""],
    );
    assert_eq!(rule(&full, &short), Some(Rule::SameCitation));
}

#[test]
fn a_meeting_abstract_and_its_later_paper_are_only_doubtful() {
    let meeting = paper(
        TITLE,
        "Tarrow, I.",
        "Stroke Meetings",
        ["2019", "50", "", "A14", ""],
    );
    let later = paper(
        TITLE,
        "Tarrow, I.",
        "Am J Sport",
        ["2020", "12", "3", "127-139", ""],
    );
    assert_eq!(rule(&meeting, &later), Some(Rule::OtherPlace));
}

#[test]
fn a_short_title_with_the_same_doi_and_nothing_else_is_doubtful() {
    let bare = || {
        paper(
            "A fictional patch",
            "",
            "",
            ["", "", "", "", "10.5555/patch"],
        )
    };
    assert_eq!(rule(&bare(), &bare()), Some(Rule::SimilarCitation));
}

#[test]
fn neither_a_doi_nor_a_title_is_proof_alone() {
    let place = ["2023", "12", "", "S14", "10.5555/suppl"];
    let other = paper(
        "Cooling caps after aerobic training in young children",
        "Tarrow, I.",
        "Meetings",
        place,
    );
    assert!(
        !rule(&paper(TITLE, "Tarrow, I.", "Meetings", place), &other).is_some_and(Rule::is_certain)
    );
    let editorial = |issue| {
        paper(
            "Editorial",
            "Hesk, U.",
            "Care",
            ["2020", "4", issue, "1-2", ""],
        )
    };
    assert!(!rule(&editorial("1"), &editorial("2")).is_some_and(Rule::is_certain));
}

#[test]
fn two_trials_with_one_title_stay_apart() {
    let trial = |number| {
        let mut trial = paper(
            TITLE,
            "Tarrow, I.",
            "Fen Hospital",
            ["2020", "", "", "", ""],
        );
        (trial.record.kind, trial.record.url) =
            (Kind::Trial, format!("https://registry.example/{number}"));
        trial
    };
    assert_eq!(
        [rule(&trial(1), &trial(2)), rule(&trial(1), &trial(1))],
        [Some(Rule::SimilarCitation), Some(Rule::SameAddress)]
    );
}

#[test]
fn one_headline_and_outlet_within_a_day_is_one_article_until_the_texts_differ() {
    let first = news("Patch opens", "Fen Post", 0, "");
    let again = news("Patch opens", "Fen Post", 20, "");
    assert_eq!(rule(&first, &again), Some(Rule::SameHeadline));
    assert_eq!(rule(&first, &news("Patch opens", "Fen Post", 24, "")), None);
    assert_eq!(
        rule(
            &news("Patch opens", "Fen Post", 0, &prose("a", 90)),
            &news("Patch opens", "Fen Post", 1, &prose("b", 90))
        ),
        Some(Rule::OtherText)
    );
}

#[test]
fn a_daily_column_does_not_chain_into_one_article() {
    let [monday, tuesday, wednesday] =
        [0, 23, 46].map(|hour| Fingerprint::new(&news("Morning briefing", "Fen Post", hour, "")));
    assert_eq!(wednesday.compare(&[&monday, &tuesday]), [None, None]);
}

#[test]
fn a_wire_report_is_one_article_under_any_headline_but_shared_boilerplate_is_not() {
    let report = prose("s", 300);
    let boilerplate = prose("about", 900);
    let copy = news(
        "Another headline",
        "Tarn Times",
        30,
        &format!("By the wire. {report} {}", prose("ad", 40)),
    );
    assert_eq!(
        rule(&news("A headline", "Fen Post", 0, &report), &copy),
        Some(Rule::SameText)
    );
    let release = |stem, outlet| {
        news(
            stem,
            outlet,
            0,
            &format!("{} {boilerplate}", prose(stem, 100)),
        )
    };
    assert_eq!(
        rule(
            &release("approval", "Fen Post"),
            &release("recall", "Tarn Times")
        ),
        Some(Rule::SimilarText)
    );
}

fn likeness(a: &str, b: &str) -> title::Likeness {
    let title = |text: &str| {
        Title::of_citation(&Record {
            title: text.into(),
            ..Record::default()
        })
    };
    title(&format!("Outcomes of home care for {a}"))
        .likeness(&title(&format!("Outcomes of home care for {b}")))
}

#[test]
fn a_word_or_a_number_tells_titles_apart() {
    let pairs = [
        ("males", "females"),
        ("hepatitis A", "hepatitis B"),
        ("stroke: part I", "stroke: part II"),
        ("stroke [Part 1]", "stroke [Part 2]"),
        ("1.5 mg", "15 mg"),
        ("5mg", "50mg"),
        ("adults in Niger", "adults in Nigeria"),
        ("adults in Gambia", "adults in Zambia"),
        ("adults in Iceland", "adults in Ireland"),
        ("adults in Boston", "adults in New York"),
        ("typical pneumonia", "atypical pneumonia"),
        ("hypotension", "hypertension"),
        ("small cell cancer", "non-small cell cancer"),
        ("pain after sleep loss", "sleep loss after pain"),
    ];
    for (a, b) in pairs {
        assert!(likeness(a, b).differs(), "{a}, {b}");
    }
}

#[test]
fn spelling_and_spacing_do_not() {
    let pairs = [
        ("paediatric tumours", "pediatric tumors"),
        ("type II diabetes", "type 2 diabetes"),
        ("5mg in health care", "5 mg in healthcare"),
        ("the oesophagus", "esophagus"),
        ("stroke [Erratum appears in Care 2021;4:7]", "stroke"),
    ];
    for (a, b) in pairs {
        assert!(likeness(a, b).is_equal(), "{a}, {b}");
    }
}

#[test]
fn one_template_filled_in_for_two_towns_is_two_articles() {
    let article = |town: &str, outlet| {
        news(
            &format!("Flu cases rise in {town}"),
            outlet,
            0,
            &format!("{} {town}", prose("s", 200)),
        )
    };
    assert_eq!(
        rule(
            &article("Fenwick", "Fen Post"),
            &article("Tarnby", "Tarn Times")
        ),
        Some(Rule::OtherTitle)
    );
}
