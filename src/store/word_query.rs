//! From what a screener types to a query for SQLite's full-text index (FTS5).

use crate::domain::fields::Field;
use crate::domain::text::{first_chars, words};
use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

static UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}]").expect("valid"));
/// A quoted phrase or a word, with any minus sign before it.
static TERM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"-?"[^"]*"?|[^\s"]+"#).expect("valid"));

/// What is pasted in with an identifier, and is not part of it.
static ID_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:\b(?:pmid|pmcid|doi):? ?|https?://(?:dx\.)?doi\.org/)([0-9]{2}|PMC)")
        .expect("valid")
});
/// Letters and digits in an identifier. Below this, "1.5" would find "15".
const ID_LENGTHS: std::ops::RangeInclusive<usize> = 6..=80;
const MAX_TYPED_CHARS: usize = 500;

/// Chinese and Japanese have no spaces, so each character is a word and a word is a phrase.
pub(super) fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        UNSPACED.replace_all(text, " $0 ")
    }
}

/// The text without punctuation or spaces, if it may be an identifier.
pub(super) fn run_together(text: &str) -> Option<String> {
    let joined: String = words(text).collect();
    let may_be_id = ID_LENGTHS.contains(&joined.len())
        && joined.contains(|character: char| character.is_ascii_digit());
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
pub(super) struct WordQuery {
    pub wanted: String,
    pub unwanted: String,
}

impl WordQuery {
    pub fn new(typed: &str) -> Self {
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
