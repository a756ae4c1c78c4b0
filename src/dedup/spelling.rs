//! Which words two titles do not share, once spelling and spacing are allowed for.

const FILLER: &[&str] = &["an", "the", "and", "of"];
/// With more words than this exchanged, a title has been reworded or translated.
const EXCHANGED_WORDS: usize = 3;
const LONGEST_COMPOUND: usize = 5;
/// The fewest letters in a word that may be spelt another way, have a slip in it, or be garbled.
const SHORTEST_RESPELT: usize = 4;
const SHORTEST_MISTYPED: usize = 5;
const SHORTEST_GARBLED: usize = 8;
/// How many of a word's first letters stay when one letter is exchanged, and when it is garbled.
const START_KEPT_IN_EXCHANGE: usize = 3;
const START_KEPT_IN_GARBLING: usize = 5;
/// Ways to write the same thing.
const SYNONYMS: &[&[&str]] = &[
    &["1", "i", "one"],
    &["2", "ii", "two"],
    &["3", "iii", "three"],
    &["4", "iv", "four"],
    &["5", "v", "five"],
    &["vs", "v", "versus"],
];

pub struct Unshared<'a> {
    /// The words that only the first text has.
    pub first: Vec<&'a str>,
    pub second: Vec<&'a str>,
    pub words_in_first: usize,
    /// Words that resemble one in the other text, but less than a slip would.
    pub garbled: usize,
    /// Whether the shared words stand in another order.
    pub is_reordered: bool,
    /// Whether both have words of their own after "in", where a title names its population or place.
    has_other_setting: bool,
}

impl Unshared<'_> {
    /// Whether a few words stand in place of others: one for one, or as another number, letter or setting.
    pub fn is_exchange(&self) -> bool {
        let has_label = |words: &[&str]| {
            words.iter().any(|word| {
                word.len() == 1
                    || word.contains(|character: char| character.is_ascii_digit())
                    || is_numeral(word)
            })
        };
        let is_few = self.first.len().max(self.second.len()) <= EXCHANGED_WORDS;
        let has_other_label = has_label(&self.first) && has_label(&self.second);
        is_few
            && (self.first.len() == self.second.len() || has_other_label || self.has_other_setting)
    }
}

fn is_numeral(word: &str) -> bool {
    SYNONYMS
        .iter()
        .any(|names| names[0].len() == 1 && names.contains(&word))
}

/// The words of an ASCII text. A decimal point stays in its number, since 1.5 mg is not 15 mg.
pub fn terms(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut terms = Vec::new();
    let mut start = 0;
    for at in 0..=bytes.len() {
        let is_inside = match bytes.get(at) {
            Some(b'.') => at > 0 && is_digit(at - 1) && is_digit(at + 1),
            Some(byte) => byte.is_ascii_alphanumeric(),
            None => false,
        };
        if !is_inside {
            if at > start {
                terms.push(&text[start..at]);
            }
            start = at + 1;
        }
    }
    terms
}

/// A text's words, each until it has been found in the other text.
type Remaining<'a> = Vec<Option<&'a str>>;

pub fn unshared<'a>(first: &'a str, second: &'a str) -> Unshared<'a> {
    let first = terms(first);
    let second = terms(second);
    let mut mine: Remaining = first.iter().copied().map(Some).collect();
    let mut theirs: Remaining = second.iter().copied().map(Some).collect();
    strike_pairs(&mut mine, &mut theirs, |a, b| a == b);
    let is_reordered = shared_in_order(&first, &second) != shared_in_order(&second, &first);
    strike_compounds(&mut mine, &mut theirs, &second);
    strike_compounds(&mut theirs, &mut mine, &first);
    strike_pairs(&mut mine, &mut theirs, is_respelling);
    let garbled = strike_pairs(&mut mine, &mut theirs, is_garbled);
    let has_other_setting = has_own_setting(&first, &mine) && has_own_setting(&second, &theirs);
    let mut unshared = Unshared {
        has_other_setting,
        first: mine
            .into_iter()
            .flatten()
            .filter(|word| !FILLER.contains(word))
            .collect(),
        second: theirs
            .into_iter()
            .flatten()
            .filter(|word| !FILLER.contains(word))
            .collect(),
        words_in_first: first.len(),
        garbled,
        is_reordered,
    };
    // "A" is an article, unless it stands against the "B" of "hepatitis B".
    let has_label = unshared
        .first
        .iter()
        .chain(&unshared.second)
        .any(|word| word.len() <= 2 && *word != "a");
    if !has_label {
        unshared.first.retain(|word| *word != "a");
        unshared.second.retain(|word| *word != "a");
    }
    unshared
}

fn has_own_setting(words: &[&str], own: &Remaining) -> bool {
    let is_own = |at: usize| own.get(at).is_some_and(Option::is_some);
    words
        .iter()
        .enumerate()
        .any(|(at, word)| ["in", "among"].contains(word) && is_own(at + 1))
}

/// The words that stand once in each text, in the order of the first.
fn shared_in_order<'a>(words: &[&'a str], others: &[&str]) -> Vec<&'a str> {
    let is_once_in =
        |list: &[&str], word: &str| list.iter().filter(|other| **other == word).count() == 1;
    let is_shared = |word: &&str| is_once_in(words, word) && is_once_in(others, word);
    words
        .iter()
        .copied()
        .filter(|word| *word != "a" && !FILLER.contains(word))
        .filter(is_shared)
        .collect()
}

/// Strikes out the words that match one to one, and counts them.
fn strike_pairs(
    mine: &mut Remaining,
    theirs: &mut Remaining,
    matches: fn(&str, &str) -> bool,
) -> usize {
    let mut count = 0;
    for slot in mine {
        let Some(word) = *slot else { continue };
        if let Some(other) = theirs
            .iter_mut()
            .find(|other| other.is_some_and(|other| matches(word, other)))
        {
            *slot = None;
            *other = None;
            count += 1;
        }
    }
    count
}

/// Strikes out "healthcare" where the other text has "health care".
fn strike_compounds(mine: &mut Remaining, theirs: &mut Remaining, their_words: &[&str]) {
    for slot in mine {
        let Some(word) = *slot else { continue };
        let compound = word.replace('.', "");
        let spells_it = |run: &[&str]| {
            compound.starts_with(run[0]) && run.concat().replace('.', "") == compound
        };
        for length in 2..=LONGEST_COMPOUND {
            let Some(start) = their_words.windows(length).position(spells_it) else {
                continue;
            };
            for part in &their_words[start..start + length] {
                if let Some(other) = theirs.iter_mut().find(|other| **other == Some(part)) {
                    *other = None;
                }
            }
            *slot = None;
            break;
        }
    }
}

fn is_word(text: &str, letters: usize) -> bool {
    text.len() >= letters && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// "Anerobic" for "anaerobic". Words differ in meaning at their start: "atypical", "macro", "Zambia", "Ireland".
fn is_respelling(a: &str, b: &str) -> bool {
    if SYNONYMS
        .iter()
        .any(|names| names.contains(&a) && names.contains(&b))
    {
        return true;
    }
    if !is_word(a, SHORTEST_RESPELT)
        || !is_word(b, SHORTEST_RESPELT)
        || a.len().abs_diff(b.len()) > 2
    {
        return false;
    }
    let american = |word: &str| word.replace("ae", "e").replace("oe", "e");
    if american(a) == american(b) || a.trim_end_matches('s') == b.trim_end_matches('s') {
        return true;
    }
    let exchanges_a_letter = a.len() == b.len() && strsim::levenshtein(a, b) == 1;
    let fixed = if exchanges_a_letter {
        START_KEPT_IN_EXCHANGE
    } else {
        1
    };
    a.len().min(b.len()) >= SHORTEST_MISTYPED
        && a[..fixed] == b[..fixed]
        && strsim::osa_distance(a, b) <= 1
}

/// "Effusing" for "effusions", but not "hypotension" for "hypertension".
fn is_garbled(a: &str, b: &str) -> bool {
    is_word(a, SHORTEST_GARBLED)
        && is_word(b, SHORTEST_GARBLED)
        && a[..START_KEPT_IN_GARBLING] == b[..START_KEPT_IN_GARBLING]
        && strsim::osa_distance(a, b) <= 2
}
