//! A journal's name, compared past its abbreviations.

use super::numbers::first_number;
use crate::dedup::agreement::Agreement;
use crate::domain::text::{first_chars, words};

const MAX_NAME_CHARS: usize = 200;
const JOURNAL_FILLER: &[&str] = &[
    "the",
    "of",
    "and",
    "in",
    "on",
    "for",
    "de",
    "fur",
    "proceedings",
    "annual",
];
const MEETINGS: &[&str] = &["conference", "congress", "symposium", "workshop"];

/// The telling words of a journal's name.
pub struct Journal(Vec<String>);

fn abbreviates(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    short.chars().next() == long.chars().next()
        && short
            .chars()
            .all(|letter| rest.any(|other| other == letter))
}

impl Journal {
    pub(super) fn new(name: &str) -> Self {
        let name = deunicode::deunicode(first_chars(name, MAX_NAME_CHARS)).to_ascii_lowercase();
        let is_telling =
            |word: &&str| !JOURNAL_FILLER.contains(word) && first_number(word).is_none();
        Self(words(&name).filter(is_telling).map(str::to_owned).collect())
    }

    pub fn is_meeting(&self) -> bool {
        self.0.iter().any(|word| MEETINGS.contains(&word.as_str()))
    }

    /// "Am J Cardiol" and "AJC" agree with "American Journal of Cardiology".
    pub fn compare(&self, other: &Self) -> Agreement {
        if self.0.len() <= other.0.len() {
            Self::compare_words(&self.0, &other.0)
        } else {
            Self::compare_words(&other.0, &self.0)
        }
    }

    fn compare_words(short: &[String], long: &[String]) -> Agreement {
        if short.is_empty() {
            return Agreement::Silent;
        }
        let mut rest = long.iter();
        let is_abbreviated = short
            .iter()
            .all(|word| rest.any(|other| abbreviates(word, other) || abbreviates(other, word)));
        let is_acronym = |word: &str, name: &[String]| {
            word.len() > 2
                && word
                    .chars()
                    .eq(name.iter().filter_map(|word| word.chars().next()))
        };
        Agreement::from(
            is_abbreviated
                || is_acronym(&short[0], long)
                || is_acronym(&long[0], short)
                || short.concat() == long.concat(),
        )
    }
}
