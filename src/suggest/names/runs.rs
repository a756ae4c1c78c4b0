//! The runs of words that may be names.

use super::lists::{COMPANY_WORDS, INSTITUTION_WORDS, LEGAL_FORMS, NAMING_WORDS, NOT_NAMES};
use crate::suggest::text::{Sentence, Word, is_among};
use crate::suggest::vocabulary::{Vocabulary, has_ending, is_drug_name, is_everyday};
use std::ops::Range;

const LONGEST_RUN: usize = 7;
const LONGEST_WORD: usize = 40;
/// A dateline, such as "LEEDS, 2 March (Wire) -", ends within this many bytes and sentences.
const DATELINE_BYTES: usize = 110;
const DATELINE_SENTENCES: usize = 3;
const DATELINE_ENDS: [&str; 4] = ["--", " - ", " – ", " — "];
const SMALL_WORDS: &str =
    "a an the and or of in on at to for by with from as is its it this that new how why";
/// Where only its place gives it a capital, a word that ends so is probably no name.
const DOUBTFUL_ENDINGS: &str = "ed al ize ise ly emia psia ent";
const TRADE_MARKS: [&str; 6] = ["®", "™", "Ⓡ", "(R)", "(TM)", "(tm)"];

/// How this record, and the project, write their words.
pub struct Spelling<'a> {
    pub own: Vocabulary,
    pub project: &'a Vocabulary,
}

/// "RetiScan", "OPT-101" and "THIO", but not "Blood-Based".
pub fn has_coined_shape(text: &str) -> bool {
    let has_inner_capital = |part: &str| part.chars().skip(1).any(char::is_uppercase);
    text.starts_with(char::is_alphabetic)
        && (text.split('-').any(has_inner_capital)
            || (text.contains(char::is_numeric) && text.contains(char::is_uppercase)))
}

impl Spelling<'_> {
    pub fn is_ordinary(&self, word: &Word<'_>) -> bool {
        if is_drug_name(&word.lower) {
            return false;
        }
        // "FDA-approved" and "AI-Powered" describe something else.
        if let Some((_, last)) = word.lower.rsplit_once('-')
            && last.len() > 2
            && !word.text.ends_with(char::is_uppercase)
            && self.project.is_ordinary(last)
        {
            return true;
        }
        // So do "Finger-prick" and "Over-60s".
        if let Some((first, rest)) = word.text.split_once('-')
            && !has_coined_shape(first)
            && rest.ends_with(char::is_lowercase)
            && !rest.contains(char::is_uppercase)
            && (is_everyday(&first.to_lowercase()) || word.needs_capital)
        {
            return true;
        }
        let is_in_capitals = !word
            .text
            .contains(|letter: char| letter.is_lowercase() || letter.is_numeric());
        if has_coined_shape(word.text) && !(is_in_capitals && word.needs_capital) {
            return false;
        }
        self.project.is_ordinary(&word.lower) || self.own.writes_in_lower_case(&word.lower)
    }

    fn may_be_name(&self, word: &Word<'_>, previous: Option<&Word<'_>>) -> bool {
        let lower = word.lower.as_str();
        if word.text.len() > LONGEST_WORD
            || word.text.chars().count() < 2
            || !word.text.starts_with(char::is_alphabetic)
            || is_among(lower, SMALL_WORDS)
            || is_among(lower, NOT_NAMES)
        {
            return false;
        }
        if word.is_lower_case() {
            let is_introduced =
                previous.is_some_and(|previous| is_among(&previous.lower, NAMING_WORDS));
            return is_drug_name(lower)
                || (is_introduced && !is_everyday(lower) && !lower.contains('-'));
        }
        if is_marked(word) {
            return true;
        }
        if !self.is_ordinary(word) {
            let is_in_doubt = word.needs_capital
                && !has_coined_shape(word.text)
                && !self.own.writes_as_name(lower);
            return !(is_in_doubt && has_ending(lower, DOUBTFUL_ENDINGS))
                || self.project.writes_as_name(lower);
        }
        !lower.contains('-') && (!word.needs_capital || self.own.writes_as_name(lower))
    }
}

pub fn is_marked(word: &Word<'_>) -> bool {
    TRADE_MARKS
        .iter()
        .any(|mark| word.rest.trim_start().starts_with(mark))
}

pub fn is_organisation_word(word: &Word<'_>) -> bool {
    [LEGAL_FORMS, COMPANY_WORDS, INSTITUTION_WORDS]
        .iter()
        .any(|list| is_among(&word.lower, list))
}

pub struct Run<'a> {
    pub sentence: &'a Sentence<'a>,
    /// Among the sentence's words.
    pub places: Range<usize>,
}

impl<'a> Run<'a> {
    pub fn words(&self) -> &'a [Word<'a>] {
        &self.sentence.words[self.places.clone()]
    }

    pub fn first(&self) -> &'a Word<'a> {
        &self.sentence.words[self.places.start]
    }

    pub fn last(&self) -> &'a Word<'a> {
        &self.sentence.words[self.places.end - 1]
    }

    pub fn text(&self) -> &'a str {
        &self.sentence.text[self.first().start..self.last().end()]
    }

    /// The word this many places before it, in lower case, or an empty text.
    pub fn before(&self, distance: usize) -> &'a str {
        match self.places.start.checked_sub(distance) {
            Some(place) => &self.sentence.words[place].lower,
            None => "",
        }
    }

    pub fn after(&self, distance: usize) -> &'a str {
        let word = self.sentence.words.get(self.places.end + distance - 1);
        word.map_or("", |word| &word.lower)
    }

    /// The next word, unless punctuation comes first.
    pub fn next(&self) -> &'a str {
        let rest = self.last().rest.trim_start_matches(['®', '™']);
        if rest.starts_with(' ') {
            self.after(1)
        } else {
            ""
        }
    }

    /// Whether it has several words, of which the last is listed.
    pub fn ends_among(&self, list: &str) -> bool {
        self.places.len() > 1 && is_among(&self.last().lower, list)
    }

    pub fn has_word_among(&self, list: &str) -> bool {
        self.words().iter().any(|word| is_among(&word.lower, list))
    }
}

/// The byte at which the sentence's own words begin.
fn after_dateline(sentence: &Sentence<'_>) -> usize {
    // One word and a dash before a headline name its column.
    if sentence.place == 0
        && let Some(second) = sentence.words.get(1)
        && DATELINE_ENDS.contains(&second.before)
    {
        return second.start;
    }
    if !(1..=DATELINE_SENTENCES).contains(&sentence.place) {
        return 0;
    }
    let ends = DATELINE_ENDS
        .iter()
        .flat_map(|end| sentence.text.match_indices(end));
    let is_dateline = |&at: &usize| at < DATELINE_BYTES && sentence.text[..at].contains([')', '/']);
    ends.map(|(at, _)| at)
        .filter(is_dateline)
        .min()
        .unwrap_or(0)
}

/// How many words from `next` on carry the run on: none, one, or more for "University of the North".
fn continuation(words: &[Word<'_>], next: usize, spelling: &Spelling<'_>) -> usize {
    let last = &words[next - 1];
    let Some(word) = words.get(next) else {
        return 0;
    };
    if last.is_lower_case()
        || is_among(&last.lower, LEGAL_FORMS) && !is_among(&word.lower, LEGAL_FORMS)
    {
        return 0;
    }
    if word.before == " & " {
        return usize::from(word.has_capital());
    }
    let is_after_mark = ["® ", "™ "].contains(&word.before);
    if word.before != " " && !(is_after_mark && has_coined_shape(word.text)) {
        return 0;
    }
    if is_after_mark {
        return 1;
    }
    if word.lower == "of" && is_among(&last.lower, INSTITUTION_WORDS) {
        let links = 1 + usize::from(words.get(next + 1).is_some_and(|word| word.lower == "the"));
        let has_name = words.get(next + links).is_some_and(Word::has_capital);
        return if has_name { links + 1 } else { 0 };
    }
    if word.is_lower_case() {
        return 0;
    }
    if is_organisation_word(word) {
        return 1;
    }
    // In "Optiva Health RetiScan" and in Title Case, the next name starts without a break.
    let is_after_company =
        is_among(&last.lower, COMPANY_WORDS) && (word.needs_capital || has_coined_shape(word.text));
    let is_loose = (word.needs_capital && spelling.is_ordinary(word))
        || (last.needs_capital && has_coined_shape(word.text));
    usize::from(!is_after_company && !is_loose && spelling.may_be_name(word, None))
}

pub fn runs<'a>(sentence: &'a Sentence<'a>, spelling: &Spelling<'_>) -> Vec<Run<'a>> {
    let words = &sentence.words;
    let from = after_dateline(sentence);
    let mut runs = Vec::new();
    let mut start = 0;
    while let Some(word) = words.get(start) {
        let mut end = start + 1;
        let is_ticker = word.before.starts_with(':') && word.rest.starts_with([')', ',', ';']);
        if word.start >= from && !is_ticker && spelling.may_be_name(word, words[..start].last()) {
            while let more @ 1.. = continuation(words, end, spelling) {
                end += more;
            }
            if end - start <= LONGEST_RUN {
                runs.push(Run {
                    sentence,
                    places: start..end,
                });
            }
        }
        start = end;
    }
    runs
}
