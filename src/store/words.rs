//! Full-text search.

use super::{Project, Result};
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
static TERM: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"-?"[^"]*"?|[^\s"]+"#).expect("valid"));

/// Chinese and Japanese have no spaces, so each character is a word and a word is a phrase.
fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { UNSPACED.replace_all(text, " $0 ") }
}

/// FTS5 queries for what must be there and what must not. Only letters and digits of `typed` reach them.
fn queries(typed: &str) -> (String, String) {
    let (mut wanted, mut unwanted): (Vec<Vec<String>>, Vec<String>) = Default::default();
    let mut previous = "";
    for term in TERM.find_iter(first_chars(typed, 500)).map(|found| found.as_str()) {
        let (before, inside) =
            (std::mem::replace(&mut previous, term), words(&spaced(term)).collect::<Vec<_>>().join(" "));
        let phrase = format!("\"{inside}\"{}", if term.contains('"') { "" } else { "*" });
        match wanted.last_mut() {
            _ if inside.is_empty() || ["AND", "OR", "NOT"].contains(&term) => {}
            _ if term.starts_with('-') || before == "NOT" => unwanted.push(phrase.replace('*', "")),
            Some(choices) if before == "OR" => choices.push(phrase),
            _ => wanted.push(vec![phrase]),
        }
    }
    let wanted: Vec<_> = wanted.iter().map(|choices| format!("({})", choices.join(" OR "))).collect();
    (wanted.join(" AND "), unwanted.join(" OR "))
}

impl Project {
    pub fn index_words(&self, id: RecordId, document: &Document) -> Result<()> {
        let (record, details) = (&document.record, &document.record.details);
        let parts = [&record.title, &record.outlet, &record.doi, &record.summary, &document.text.body];
        let parts = parts.into_iter().chain(&details.authors).chain(&details.keywords).map(String::as_str);
        let text = parts.collect::<Vec<_>>().join("\n");
        self.run("REPLACE INTO record_words (rowid, text) VALUES (?, ?)", params![id, spaced(&text)])
            .map(drop)
    }

    /// The records that hold each word as the start of a word, and each "quoted phrase"; `OR` and `-word` work too.
    pub fn matching(&self, typed: &str) -> Result<FxHashSet<RecordId>> {
        let (wanted, unwanted) = queries(typed);
        let holding = |query: &str| -> Result<FxHashSet<RecordId>> {
            self.column("SELECT rowid FROM record_words WHERE record_words MATCH ?", [query])
        };
        match (wanted.is_empty(), unwanted.is_empty()) {
            (true, true) => Ok(FxHashSet::default()),
            (false, true) => holding(&wanted),
            (false, false) => holding(&format!("({wanted}) NOT ({unwanted})")),
            (true, false) => {
                Ok(&self.record_ids()?.into_iter().collect::<FxHashSet<_>>() - &holding(&unwanted)?)
            }
        }
    }
}
