//! A work's authors, compared past initials, order and slips.

use crate::dedup::agreement::Agreement;
use crate::dedup::overlap::shared_count;
use crate::domain::text::{digest, first_chars, words};

const MAX_LIST_CHARS: usize = 1_000;
const MAX_NAME_CHARS: usize = 100;
/// A word in capitals that is no longer than this is a person's initials.
const MAX_INITIALS: usize = 3;
/// Shorter names that differ in one letter are different names.
const SHORTEST_MISSPELT: usize = 5;
const NAME_FILLER: &[&str] = &[
    "and",
    "et",
    "al",
    "anonymous",
    "unknown",
    "null",
    "jr",
    "de",
    "van",
];

pub struct Authors {
    pub(super) first: String,
    /// Some exports write `?` for each letter with an unusual accent.
    lost_letters: usize,
    /// The letters with which the parts of the first author's name begin, as bits.
    initials: u32,
    /// Sorted digests of the longer words in the names.
    names: Vec<i64>,
}

impl Authors {
    pub(super) fn new(authors: &[String]) -> Self {
        let all =
            deunicode::deunicode(first_chars(&authors.join(" "), MAX_LIST_CHARS)).replace('?', "");
        let is_initials = |word: &str| {
            word.len() == 1
                || (word.len() <= MAX_INITIALS
                    && word.bytes().all(|byte| byte.is_ascii_uppercase()))
        };
        let mut names: Vec<_> = words(&all)
            .filter(|word| !is_initials(word))
            .map(str::to_ascii_lowercase)
            .collect();
        names.retain(|name| !NAME_FILLER.contains(&name.as_str()));
        let first = deunicode::deunicode(first_chars(
            authors.first().map_or("", String::as_str),
            MAX_NAME_CHARS,
        ));
        let lost_letters = first
            .split([',', ' '])
            .next()
            .map_or(0, |name| name.matches('?').count());
        let mut initials = 0;
        for letter in words(&first)
            .filter_map(|word| word.bytes().next())
            .filter(u8::is_ascii_alphabetic)
        {
            initials |= 1 << (letter.to_ascii_lowercase() - b'a');
        }
        let mut digests: Vec<_> = names.iter().map(|name| digest(name)).collect();
        digests.sort_unstable();
        digests.dedup();
        Self {
            first: names.into_iter().next().unwrap_or_default(),
            lost_letters,
            initials,
            names: digests,
        }
    }

    pub fn compare(&self, other: &Self) -> Agreement {
        let fewest = self.names.len().min(other.names.len());
        if fewest == 0 {
            return Agreement::Silent;
        }
        let is_misspelt = self.first.len().min(other.first.len()) >= SHORTEST_MISSPELT
            && strsim::osa_distance(&self.first, &other.first)
                <= 1 + self.lost_letters + other.lost_letters;
        let share_most = shared_count(&self.names, &other.names) * 2 > fewest;
        Agreement::from(self.first == other.first || is_misspelt || share_most)
    }

    /// "Wang, Y" and "Wang, L".
    pub fn may_be_namesakes(&self, other: &Self) -> bool {
        let shared = self.initials & other.initials;
        shared != self.initials && shared != other.initials
    }
}
