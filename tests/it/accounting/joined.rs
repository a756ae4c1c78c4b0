//! Seeded property tests over exports that were joined, reordered, re-spaced and damaged.

use crate::properties::config;
use lookout::formats::import::{self, Choices, ImportError};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use regex::{Captures, Regex};
use std::sync::LazyLock;

static LINE_ENDING: LazyLock<Regex> = LazyLock::new(|| Regex::new("\r{0,2}\n|\r").unwrap());
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new("TITLE|WORD").unwrap());
static UNIQUE_WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("(title|word)[0-9]+x").unwrap());

/// One export: what stands above its records, and one record. `TITLE` and `WORD` become unique words.
#[derive(Clone, Copy, Debug)]
struct Export {
    top: &'static str,
    record: &'static str,
    bottom: &'static str,
}

const fn export(top: &'static str, record: &'static str) -> Export {
    Export {
        top,
        record,
        bottom: "",
    }
}

const EXPORTS: &[Export] = &[
    export(
        "",
        "TY  - JOUR\nTI  - TITLE\nAU  - WORD, A\nAB  - WORD\nWORD\nPY  - 2020\nER  - \n\n",
    ),
    export("", "TY - JOUR\nAU - WORD\nT1 - TITLE\nCY - WORD\nER -\n"),
    export(
        "",
        "TY\t- JOUR\nTI\u{a0}\u{a0}– TITLE\nN1   -   WORD\nER  - \nLink to the record: WORD\n",
    ),
    export("", "TY  - BOOK\nTI  - TITLE\nKW  - WORD\n"),
    export(
        "",
        "PMID- 99\nOWN - NLM\nTI  - TITLE\nAB  - WORD\n      WORD\nFAU - WORD, A\n\n",
    ),
    export("", "PMID- 99\nDP  - 2020\nTI  - TITLE\nMH  - WORD\n"),
    export(
        "",
        "OWN - ERIC\nTI  - TITLE\nAU  - WORD\nISSN - ISSN-0000-0019\nOT  - WORD\n",
    ),
    Export {
        top: "FN Web of Science\nVR 1.0\n",
        record: "PT J\nAU WORD\n   WORD\nTI TITLE\nER\n\n",
        bottom: "EF\n",
    },
    export("title,abstract\n", "TITLE,WORD\n"),
    export("Abstract,Year,Title\n", "\"WORD, and\nWORD\",2020,TITLE\n"),
    export(
        "\"Authors\";\"Title\";\"Level\"\n",
        "\"WORD\";\"TITLE\";\"Abstract\"\n",
    ),
    export(
        "Title\tJournal\tRemark\tYear\n",
        "TITLE\t\"WORD\tWORD 12\"\t2020\n",
    ),
    export("", "{\"title\": \"TITLE\", \"abstract\": \"WORD\"}\n"),
    Export {
        top: "<rss><channel>\n",
        record: "<item><title>TITLE</title></item>\n",
        bottom: "</channel></rss>\n",
    },
];

/// An export as one person saved it.
fn saved() -> impl Strategy<Value = String> {
    let marks = select(&["", "\u{feff}", "\n", "\n \n"][..]);
    let endings = select(&["\n", "\r\n", "\r"][..]);
    (select(EXPORTS), 1..4usize, marks, endings).prop_map(|(export, count, mark, ending)| {
        let text = [
            mark,
            export.top,
            &export.record.repeat(count),
            export.bottom,
        ]
        .concat();
        text.replace('\n', ending)
    })
}

/// Numbers each `TITLE` and `WORD`.
fn with_unique_words(text: &str) -> String {
    let mut count = 0;

    let numbered = PLACEHOLDER.replace_all(text, |found: &Captures<'_>| {
        count += 1;
        format!("{}{count}x", found[0].to_lowercase())
    });
    numbered.into_owned()
}

fn lines(text: &str) -> Vec<String> {
    LINE_ENDING.split(text).map(str::to_owned).collect()
}

/// A word on such a line names a column.
fn is_header(text: &str, number: usize) -> bool {
    let mut headers = EXPORTS
        .iter()
        .map(|export| export.top.trim())
        .filter(|top| top.contains("itle"));
    headers.any(|header| lines(text)[number - 1].contains(header))
}

/// Each unique word with its line.
fn words(text: &str) -> Vec<(usize, String)> {
    let mut words = Vec::new();
    for (number, line) in (1..).zip(lines(text)) {
        words.extend(
            UNIQUE_WORD
                .find_iter(&line)
                .map(|found| (number, found.as_str().to_owned())),
        );
    }
    words
}

fn unaccounted(text: &str, reading: &import::Reading) -> Vec<(usize, String)> {
    let read = format!("{:?}", reading.entries).to_lowercase();
    let is_skipped = |line| {
        reading
            .skipped
            .iter()
            .any(|skip| (skip.first_line..=skip.last_line).contains(&line))
    };
    let mut missing = words(text);
    missing.retain(|(line, word)| {
        !read.contains(word) && !is_skipped(*line) && !is_header(text, *line)
    });
    missing
}

#[derive(Clone, Debug)]
enum Damage {
    Remove,
    MoveTo(Index),
    Prefix(&'static str),
    Append(&'static str),
    JoinToNext,
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        Just(Damage::Remove),
        any::<Index>().prop_map(Damage::MoveTo),
        select(&["\"", " ", "\n", "WORD\n", "\u{feff}"][..]).prop_map(Damage::Prefix),
        select(&["\"", " ", ",WORD", "\tWORD"][..]).prop_map(Damage::Append),
        Just(Damage::JoinToNext),
    ]
}

fn damaged(text: &str, damages: Vec<(Index, Damage)>) -> String {
    let mut lines: Vec<String> = text.split(['\n', '\r']).map(str::to_owned).collect();
    for (place, damage) in damages {
        lines.push(String::new());
        let at = place.index(lines.len() - 1);
        match damage {
            Damage::Remove => drop(lines.remove(at)),
            Damage::MoveTo(other) => {
                let line = lines.remove(at);
                lines.insert(other.index(lines.len()), line);
            }
            Damage::Prefix(text) => lines[at].insert_str(0, text),
            Damage::Append(text) => lines[at].push_str(text),
            Damage::JoinToNext => {
                let next = lines.remove(at + 1);
                lines[at].push_str(&next);
            }
        }
    }
    lines.join("\n")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4 * config().cases, ..config() })]

    #[test]
    fn exports_joined_in_any_order_give_all_their_records(files in prop::collection::vec(saved(), 1..5)) {
        let text = with_unique_words(&files.concat());
        let reading = import::read(text.as_bytes(), &Choices::default()).unwrap();
        let titles: Vec<_> = reading.entries.iter().map(|entry| entry.document.record.title.clone()).collect();
        let written: Vec<_> = words(&text).into_iter().map(|(_, word)| word).filter(|word| word.starts_with("title")).collect();
        prop_assert_eq!(titles, written, "{:?}", text);
        prop_assert_eq!(unaccounted(&text, &reading), [], "{:?}", text);
    }

    #[test]
    fn no_line_of_a_damaged_file_goes_missing_in_silence(
        files in prop::collection::vec(saved(), 1..4),
        damages in prop::collection::vec((any::<Index>(), damage()), 1..4),
    ) {
        // A feed has elements that are rightly passed over, so there damage can hide any word.
        let files: String = files.into_iter().filter(|file| !file.contains("<rss>")).collect();
        let text = with_unique_words(&damaged(&files, damages));
        match import::read(text.as_bytes(), &Choices::default()) {
            Ok(reading) => prop_assert_eq!(unaccounted(&text, &reading), [], "{:?}", text),
            Err(ImportError::Empty | ImportError::NoTitle(_)) => {}
            Err(error) => prop_assert!(error.to_string().starts_with("line "), "{}: {:?}", error, text),
        }
    }
}
