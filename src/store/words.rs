//! Full-text search.

use super::{Project, Result};
use crate::domain::fields::Field;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::text::{first_chars, words};
use regex::Regex;
use rusqlite::params;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::LazyLock;

static UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}]").expect("valid"));
static TERM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"-?"[^"]*"?|[^\s"]+"#).expect("valid"));

/// What is pasted in with an identifier, and is not part of it.
static ID_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:\b(?:pmid|pmcid|doi):? ?|https?://(?:dx\.)?doi\.org/)([0-9]{2}|PMC)")
        .expect("valid")
});
/// Where the digits of `EP9900001A1` begin and end.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]{3,}").expect("valid"));

/// Letters and digits in an identifier. Below this, "1.5" would find "15".
const ID_LENGTHS: std::ops::RangeInclusive<usize> = 6..=80;
const MAX_TYPED_CHARS: usize = 500;

/// Chinese and Japanese have no spaces, so each character is a word and a word is a phrase.
fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        UNSPACED.replace_all(text, " $0 ")
    }
}

/// The text without punctuation or spaces, if it may be an identifier.
fn run_together(text: &str) -> Option<String> {
    let joined: String = words(text).collect();
    let may_be_id =
        ID_LENGTHS.contains(&joined.len()) && joined.contains(|c: char| c.is_ascii_digit());
    if may_be_id { Some(joined) } else { None }
}

/// The FTS5 phrases, any of which satisfies one typed term. Only letters and digits reach them.
fn phrases(term: &str) -> Vec<String> {
    let mut spellings = vec![words(&spaced(term)).collect::<Vec<_>>().join(" ")];
    spellings.extend(run_together(
        &Field::RegistryNumber.spelt(term.trim_matches(['-', '"'])),
    ));
    spellings.dedup();
    spellings.retain(|spelling| !spelling.is_empty());
    spellings
        .iter()
        .map(|spelling| format!("\"{spelling}\""))
        .collect()
}

/// FTS5 queries for what must be there and what must not.
struct Query {
    wanted: String,
    unwanted: String,
}

impl Query {
    fn new(typed: &str) -> Self {
        let typed = ID_LABEL.replace_all(first_chars(typed, MAX_TYPED_CHARS), "$1");
        let mut wanted: Vec<Vec<String>> = Vec::new();
        let mut unwanted = Vec::new();
        let mut previous = "";
        for term in TERM.find_iter(&typed).map(|found| found.as_str()) {
            let before = std::mem::replace(&mut previous, term);
            let exact = phrases(term);
            if exact.is_empty() || ["AND", "OR", "NOT"].contains(&term) {
                continue;
            }
            if term.starts_with('-') || before == "NOT" {
                unwanted.extend(exact);
                continue;
            }
            let ending = if term.contains('"') { "" } else { "*" };
            let choices = exact.iter().map(|phrase| format!("{phrase}{ending}"));
            match wanted.last_mut() {
                Some(earlier) if before == "OR" => earlier.extend(choices),
                _ => wanted.push(choices.collect()),
            }
        }
        let wanted: Vec<_> = wanted
            .iter()
            .map(|choices| format!("({})", choices.join(" OR ")))
            .collect();
        Self {
            wanted: wanted.join(" AND "),
            unwanted: unwanted.join(" OR "),
        }
    }
}

/// All that a record is found by. A number is there as written, run together and taken apart.
fn searched_text(document: &Document) -> String {
    let mut lines = Vec::new();
    for &field in Field::ALL
        .iter()
        .filter(|field| field.definition().is_searched)
    {
        let definition = field.definition();
        for item in document.record.items(field) {
            if (definition.is_fact || definition.is_identifier)
                && let Some(joined) = run_together(&item)
            {
                lines.push(NUMBER.replace_all(&item, " $0 ").into_owned());
                lines.push(joined);
            }
            lines.push(item);
        }
    }
    lines.push(document.text.body.clone());
    lines.join("\n")
}

impl Project {
    pub fn index_words(&self, id: RecordId, document: &Document) -> Result<()> {
        let text = searched_text(document);
        self.run(
            "REPLACE INTO record_words (rowid, text) VALUES (?, ?)",
            params![id, spaced(&text)],
        )?;
        Ok(())
    }

    /// The records that hold each word as the start of a word, and each "quoted phrase"; `OR` and `-word` work too.
    pub fn matching(&self, typed: &str) -> Result<FxHashSet<RecordId>> {
        let Query { wanted, unwanted } = Query::new(typed);
        let holding = |query: &str| -> Result<FxHashSet<RecordId>> {
            self.column(
                "SELECT rowid FROM record_words WHERE record_words MATCH ?",
                [query],
            )
        };
        match (wanted.is_empty(), unwanted.is_empty()) {
            (true, true) => Ok(FxHashSet::default()),
            (false, true) => holding(&wanted),
            (false, false) => holding(&format!("({wanted}) NOT ({unwanted})")),
            (true, false) => Ok(
                &self.record_ids()?.into_iter().collect::<FxHashSet<_>>() - &holding(&unwanted)?
            ),
        }
    }
}
