//! Text into the words that carry meaning, each with how it was written.

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

/// Longer words are cut here, which joins the forms of a word in most languages.
const STEM_LETTERS: usize = 6;
const LEAST_STEM_BYTES: usize = 3;
const ENDINGS: [&str; 5] = ["ing", "ed", "es", "s", "e"];
/// A headline with this many words in lower case is written as a sentence, so its capitals mark names.
const LOWER_CASE_WORDS_OF_A_SENTENCE: usize = 2;

const ENGLISH_FILLERS: &str = "a about after against all also amid an and are as at be been before but by can could \
    did do does for from had has have he her here his how i if in into is it its just may more most new not now of \
    off on or our out over said say says she should so than that the their them there these they this to up us was \
    we were what when where which who why will with would you your";
/// Spanish, Portuguese, French, Italian, German and Dutch.
const OTHER_FILLERS: &str = "el la los las un una unos del de en con por para que se su sus al es como más sobre \
    entre tras este esta os um uma da dos das na nos nas em com ao pelo pela não mais le les une des du et au aux \
    pour dans sur avec est qui pas ce il lo gli di della delle dei nel nella che non der dem ein eine einen und \
    für mit von zu zum zur im auf ist bei nach aus sich nicht wird het een van voor op naar niet bij";

static ENGLISH: LazyLock<FxHashSet<&str>> = LazyLock::new(|| ENGLISH_FILLERS.split(' ').collect());
static OTHER: LazyLock<FxHashSet<&str>> = LazyLock::new(|| OTHER_FILLERS.split(' ').collect());

thread_local! {
    /// A number, initials with stops, or a word. Threads that shared one pattern would wait for each other.
    static TOKEN: Regex =
        Regex::new(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|(?:[A-Z]\.){2,}|\p{L}[\p{L}\p{M}0-9]*")
            .expect("the pattern is valid");
}

/// The digest of a word's stem.
pub(super) type Term = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Form {
    LowerCase,
    Number,
    /// With a capital that says little, as in a headline where every word has one.
    Capitalised,
    /// With a capital, as the first word, which is where headlines put who did something.
    Leading,
    /// With a capital within a sentence or within the word, or as a possessive.
    Name,
    /// With a capital in a headline, and not so in the text under it.
    Unconfirmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Word {
    #[serde(with = "postcard::fixint::le")]
    pub term: Term,
    pub form: Form,
}

/// A number and the word before it, as in "week 12" or "phase 3".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Numbering {
    pub label: Term,
    pub number: Term,
}

#[derive(Default)]
pub(super) struct Wording {
    /// In the order of the text.
    pub words: Vec<Word>,
    pub numberings: Vec<Numbering>,
    /// Rises with signs of English, and falls with signs of another language.
    pub english_signs: i32,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        TOKEN.with(|pattern| Self::read(text, pattern))
    }

    fn read(text: &str, pattern: &Regex) -> Self {
        let mut wording = Self::default();
        let is_all_capitals = !text.chars().any(char::is_lowercase);
        let mut label = None;
        for token in pattern.find_iter(text) {
            let written = token.as_str();
            if written.starts_with(|letter: char| letter.is_ascii_digit()) {
                wording.add_number(written, label.take());
                continue;
            }
            let mut lower = written.to_lowercase();
            lower.retain(|letter| letter != '.');
            let has_inner_capital =
                !is_all_capitals && written.chars().skip(1).any(char::is_uppercase);
            // "US" and "WHO" are no fillers.
            if !has_inner_capital && wording.note_filler(&lower) {
                label = None;
                continue;
            }
            let rest = &text[token.end()..];
            let form = if !written.chars().any(char::is_uppercase) {
                Form::LowerCase
            } else if has_inner_capital || rest.starts_with("'s") || rest.starts_with("’s") {
                Form::Name
            } else if wording.words.is_empty() {
                Form::Leading
            } else {
                Form::Capitalised
            };
            if !lower.chars().any(|letter| letter.is_ascii()) {
                wording.english_signs -= 1;
            }
            // Products and codes often differ only at the end.
            let is_code = lower.contains(|letter: char| letter.is_ascii_digit());
            let is_coined = has_inner_capital && written.chars().any(char::is_lowercase);
            let term = term(if is_code || is_coined {
                &lower
            } else {
                stem(&lower)
            });
            wording.words.push(Word { term, form });
            label = Some(term);
        }
        wording.mark_names_of_a_sentence();
        wording
    }

    fn add_number(&mut self, written: &str, label: Option<Term>) {
        let number = term(&written.replace(',', ""));
        self.words.push(Word {
            term: number,
            form: Form::Number,
        });
        if let Some(label) = label {
            self.numberings.push(Numbering { label, number });
        }
    }

    /// Says whether the word is a filler, and notes of which language.
    fn note_filler(&mut self, lower: &str) -> bool {
        if lower.len() == 1 {
            return true;
        }
        if ENGLISH.contains(lower) {
            self.english_signs += 1;
            return true;
        }
        if OTHER.contains(lower) {
            self.english_signs -= 1;
            return true;
        }
        false
    }

    fn mark_names_of_a_sentence(&mut self) {
        let lower_case = self
            .words
            .iter()
            .filter(|word| word.form == Form::LowerCase);
        if lower_case.count() < LOWER_CASE_WORDS_OF_A_SENTENCE {
            return;
        }
        for word in &mut self.words {
            if word.form == Form::Capitalised {
                word.form = Form::Name;
            }
        }
    }
}

pub(super) fn term(stem: &str) -> Term {
    xxh3_64(stem.as_bytes()) as Term
}

fn stem(lower: &str) -> &str {
    let mut stem = lower;
    for ending in ENDINGS {
        if let Some(rest) = lower.strip_suffix(ending)
            && rest.len() >= LEAST_STEM_BYTES
        {
            stem = rest;
            break;
        }
    }
    crate::domain::text::first_chars(stem, STEM_LETTERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<Term> {
        Wording::of(text)
            .words
            .iter()
            .map(|word| word.term)
            .collect()
    }

    #[test]
    fn spellings_of_one_word_or_number_are_one_term() {
        assert_eq!(
            terms("U.S. approves 1,200 tests"),
            terms("US approved the 1200 test")
        );
        assert_ne!(terms("NephroStrip"), terms("NephroScan"));
        assert_ne!(terms("OPT1204"), terms("OPT1205"));
    }

    #[test]
    fn other_languages_are_told_from_english() {
        assert!(Wording::of("Optiva wins clearance").english_signs >= 0);
        assert!(Wording::of("Optiva logra la aprobación de su prueba").english_signs < 0);
        assert!(Wording::of("Optiva получила разрешение").english_signs < 0);
    }
}
