//! Titles, compared past the ways in which databases spell them.

use super::overlap::shared_count;
use crate::domain::text::{first_chars, words};
use regex::Regex;
use std::sync::LazyLock;

/// Shorter titles ("Editorial", "Reply to Smith") are shared by different works.
const DISTINCTIVE_LETTERS: usize = 30;
/// Words that make another publication of an otherwise equal title.
const DISTINGUISHING: &[&str] = &[
    "erratum",
    "corrigendum",
    "correction",
    "retraction",
    "reply",
    "response",
    "comment",
    "commentary",
    "re",
    "protocol",
    "part",
    "i",
    "ii",
    "iii",
    "iv",
    "not",
    "no",
    "non",
    "update",
    "addendum",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    /// Most of the words agree.
    Related,
    /// One is the other with a subtitle or a few words more.
    Close,
    /// The same but for slips of spelling.
    Spelling,
    Same,
}

pub struct Title {
    /// Lower-case ASCII letters and digits.
    pub letters: String,
    words: Vec<Box<str>>,
    /// In order, the marks that tell "HER2+" from "HER2-" and "<65" from ">65".
    signs: String,
}

fn signs(text: &str) -> String {
    static SIGN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[<>+]|[a-z0-9(](-)(?:[ )/,.:]|$)").expect("a valid pattern"));
    SIGN.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(0))?.as_str())).collect()
}

fn plain(text: &str) -> String {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"</?[a-zA-Z]{1,9}>").expect("a valid pattern"));
    let text = html_escape::decode_html_entities(first_chars(text, 600));
    let text = TAG
        .replace_all(&text, "")
        .replace('α', "alpha")
        .replace('β', "beta")
        .replace('γ', "gamma")
        .replace('κ', "kappa");
    deunicode::deunicode(&text.replace(['®', '™', '©'], "")).to_ascii_lowercase()
}

pub fn letters(text: &str) -> String {
    words(&plain(text)).collect()
}

/// Databases append notes in brackets: a language, "[Review]", a count of references, an erratum.
fn without_notes(title: &str) -> &str {
    let inner = title.trim_start_matches(['"', '[']);
    let end = inner.match_indices(['[', ']']).map(|(at, _)| at).find(|&at| {
        let (before, after) = inner.split_at(at);
        let closes_translation =
            after.starts_with(']') && title.trim_start_matches('"').starts_with('[') && !before.contains('[');
        let opens_note = after.starts_with('[')
            && before.ends_with([' ', '.'])
            && after.trim_end_matches(['.', '"', ' ']).ends_with(']');
        at >= 15
            && (closes_translation
                || (opens_note
                    && after
                        .split_once(']')
                        .is_some_and(|(_, rest)| !rest.trim_start().starts_with(char::is_alphanumeric))))
    });
    &inner[..end.unwrap_or(inner.len())]
}

impl Title {
    pub fn new(title: &str, is_citation: bool) -> Self {
        let text = plain(if is_citation { without_notes(title) } else { title });
        let mut words: Vec<Box<str>> = words(&text).map(Into::into).collect();
        let letters = words.concat();
        words.sort_unstable();
        Self { letters, words, signs: signs(&text) }
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn is_distinctive(&self) -> bool {
        self.letters.len() >= DISTINCTIVE_LETTERS
    }

    /// Longer than any heading that a journal repeats from issue to issue.
    pub fn is_long(&self) -> bool {
        self.letters.len() >= 2 * DISTINCTIVE_LETTERS
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        let (short, long) =
            if self.letters.len() <= other.letters.len() { (self, other) } else { (other, self) };
        if short.is_empty() {
            return Likeness::Different;
        } else if self.signs.len() == other.signs.len() && self.signs != other.signs {
            // Databases drop signs or spell them out, but do not swap one for another.
            return if short.letters == long.letters { Likeness::Related } else { Likeness::Different };
        } else if short.letters == long.letters {
            return Likeness::Same;
        }
        let shared = shared_count(&short.words, &long.words);
        if shared * 10 < short.words.len().min(long.words.len()) * 6 {
            return Likeness::Different;
        }
        let only_in = |a: &'_ Self, b: &Self| {
            a.words.iter().filter(|word| b.words.binary_search(word).is_err()).cloned().collect::<Vec<_>>()
        };
        let (mine, theirs) = (only_in(short, long), only_in(long, short));
        // Where the titles only break their words differently, the other one has these letters too.
        let unexplained = |words: &[Box<str>], near: &[Box<str>], letters: &str| {
            let is_slip = |word: &str| {
                near.iter().any(|other| is_misspelling(word, other))
                    || (word.len() > 3 && letters.contains(word))
            };
            words
                .iter()
                .filter(|word| !is_slip(word) && !["a", "an", "the", "and", "of"].contains(&&***word))
                .count()
        };
        let (lost, gained) =
            (unexplained(&mine, &theirs, &long.letters), unexplained(&theirs, &mine, &short.letters));
        if mine.iter().chain(&theirs).any(|word| DISTINGUISHING.contains(&&**word)) {
            Likeness::Related
        } else if lost + gained == 0 && short.letters.len() * 10 >= long.letters.len() * 9 {
            Likeness::Spelling
        } else if lost == 0 && short.letters.len() >= 20 {
            Likeness::Close
        } else {
            Likeness::Related
        }
    }
}

/// "Anerobic" for "anaerobic", but not "hypotension" for "hypertension" or "IL6" for "IL8".
fn is_misspelling(a: &str, b: &str) -> bool {
    let is_word = |word: &str| word.len() >= 5 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_word(a) && is_word(b) && a.len().abs_diff(b.len()) <= 1 && strsim::osa_distance(a, b) <= 1
}
