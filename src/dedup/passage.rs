//! Abstracts and other short texts, compared by their wording.

use super::agreement::Agreement;
use super::overlap::shared_count;
use super::plain::plain;
use super::spelling::terms;
use crate::domain::text::{digest, first_chars};
use std::sync::OnceLock;

const MAX_CHARS: usize = 2_500;
/// A label such as "Letter to the editor" is no other abstract.
const WORDS_TO_DIFFER: usize = 5;
/// Different works can be summed up in the same sentence.
const WORDS_TO_AGREE: usize = 25;
const NUMBERS_TO_DIFFER: usize = 3;
/// Shares of the pairs of neighbouring words that two passages have in common.
const DIFFER_BELOW: f32 = 0.5;
const AGREE_FROM: f32 = 0.85;
/// Two passages with no more than this share of their numbers in common report other results.
const OTHER_NUMBERS_UP_TO: f32 = 0.5;
const OPENING_CHARS: usize = 60;

pub struct Passage {
    text: String,
    /// Most records are never compared with another, so this waits until one is.
    wording: OnceLock<Wording>,
}

/// Sorted digests, each once.
struct Wording {
    words: Vec<i64>,
    pairs: Vec<i64>,
    numbers: Vec<i64>,
}

fn sorted(mut digests: Vec<i64>) -> Vec<i64> {
    digests.sort_unstable();
    digests.dedup();
    digests
}

/// The share of the shorter list that stands in the other.
fn share(a: &[i64], b: &[i64]) -> f32 {
    shared_count(a, b) as f32 / a.len().min(b.len()) as f32
}

impl Wording {
    fn new(text: &str) -> Self {
        let text = plain(text);
        let mut terms = terms(&text);
        if terms.len() < WORDS_TO_AGREE && terms.contains(&"abstract") {
            // "This article has no abstract", in whatever words.
            terms.clear();
        }
        let words: Vec<i64> = terms.iter().map(|term| digest(term)).collect();
        let pairs = words
            .windows(2)
            .map(|pair| pair[0].rotate_left(11) ^ pair[1])
            .collect();
        let numbers = terms
            .iter()
            .flat_map(|term| term.split(|character: char| !character.is_ascii_digit()));
        let numbers = numbers
            .filter(|number| !number.is_empty())
            .map(digest)
            .collect();
        Self {
            words: sorted(words),
            pairs: sorted(pairs),
            numbers: sorted(numbers),
        }
    }
}

impl Passage {
    pub fn new(text: &str) -> Self {
        Self {
            text: first_chars(text, MAX_CHARS).to_owned(),
            wording: OnceLock::new(),
        }
    }

    fn wording(&self) -> &Wording {
        self.wording.get_or_init(|| Wording::new(&self.text))
    }

    pub fn opening(&self) -> &str {
        first_chars(&self.text, OPENING_CHARS)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.wording().words.binary_search(&digest(word)).is_ok()
    }

    /// A text that was cut short, or given headings or a copyright line, still agrees with the whole.
    pub fn compare(&self, other: &Self) -> Agreement {
        if self.text.is_empty() || other.text.is_empty() {
            return Agreement::Silent;
        }
        let mine = self.wording();
        let theirs = other.wording();
        let length = mine.pairs.len().min(theirs.pairs.len()) + 1;
        if length < WORDS_TO_DIFFER {
            return Agreement::Silent;
        }
        let shared = if self.text == other.text {
            1.0
        } else {
            share(&mine.pairs, &theirs.pairs)
        };
        // Two reports of one group can follow one template, and differ only in their results.
        let has_other_numbers = mine.numbers.len().min(theirs.numbers.len()) >= NUMBERS_TO_DIFFER
            && share(&mine.numbers, &theirs.numbers) <= OTHER_NUMBERS_UP_TO;
        if shared < DIFFER_BELOW || has_other_numbers {
            Agreement::Differs
        } else if shared >= AGREE_FROM && length >= WORDS_TO_AGREE {
            Agreement::Agrees
        } else {
            Agreement::Silent
        }
    }

    pub fn is_in_another_language(&self, other: &Self) -> bool {
        let language = |text| {
            whatlang::detect(text)
                .filter(whatlang::Info::is_reliable)
                .map(|info| info.lang())
        };
        Agreement::of(&language(&self.text), &language(&other.text)).differs()
    }
}
