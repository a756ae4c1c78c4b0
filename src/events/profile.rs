//! All that grouping needs to know of one report, small enough to be stored.

use super::tuning::{DAYS_IF_UNKNOWN, LEAST_WORDS_OF_A_TEXT, OPENING_CHARS, OPENING_WORDS};
use super::words::{Form, Numbering, Term, Word, Wording, term};
use crate::domain::date::PartialDate;
use crate::domain::record::{Document, Kind};
use crate::domain::text::{first_chars, folded};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

const SECONDS_IN_A_DAY: i64 = 86_400;

/// The days, counted from year 0, within which a report appeared.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Days {
    pub first: i32,
    last: i32,
}

impl Days {
    fn of(date: PartialDate) -> Option<Self> {
        let start = Date::new(date.year, date.month.unwrap_or(1), date.day.unwrap_or(1)).ok()?;
        let first = (start.duration_since(Date::ZERO).as_secs() / SECONDS_IN_A_DAY) as i32;
        let length = match (date.month, date.day) {
            (Some(_), Some(_)) => 1,
            (Some(_), None) => i32::from(start.days_in_month()),
            (None, _) => i32::from(start.days_in_year()),
        };
        Some(Self {
            first,
            last: first + length - 1,
        })
    }
}

/// The default has no words, and so joins no event.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// Each word once, in the headline's order.
    pub(super) headline: Vec<Word>,
    /// The first words of the headline and the text, by term. Empty without a text.
    pub(super) opening: Vec<Word>,
    pub(super) numberings: Vec<Numbering>,
    pub(super) outlet: Option<Term>,
    pub(super) days: Option<Days>,
    /// To the model, any two texts in another language look alike.
    pub(super) is_english: bool,
}

impl Profile {
    pub fn new(document: &Document) -> Self {
        let record = &document.record;
        if record.kind != Kind::News {
            return Self::default();
        }
        let title = Wording::of(first_chars(&record.title, OPENING_CHARS));
        let text = Wording::of(first_chars(document.body(), OPENING_CHARS));
        let outlet = folded(&record.outlet);
        let mut profile = Self {
            headline: first_distinct(&title.words),
            opening: opening(&title.words, &text.words),
            numberings: title.numberings,
            outlet: (!outlet.is_empty()).then(|| term(&outlet)),
            days: record.date.and_then(Days::of),
            is_english: title.english_signs + text.english_signs >= 0,
        };
        if profile.has_text() {
            profile.doubt_names_absent_from(&text.words);
        }
        profile
    }

    fn doubt_names_absent_from(&mut self, text: &[Word]) {
        for word in &mut self.headline {
            let has_capital = matches!(word.form, Form::Capitalised | Form::Leading | Form::Name);
            let confirms = |other: &Word| other.term == word.term && other.form != Form::LowerCase;
            if has_capital && !text.iter().any(confirms) {
                word.form = Form::Unconfirmed;
            }
        }
    }

    pub(super) fn has_text(&self) -> bool {
        self.opening.len() >= LEAST_WORDS_OF_A_TEXT
    }

    pub(super) fn headline_has(&self, term: Term) -> bool {
        self.headline.iter().any(|word| word.term == term)
    }

    fn opening_word(&self, term: Term) -> Option<Word> {
        let at = self
            .opening
            .binary_search_by_key(&term, |word| word.term)
            .ok()?;
        Some(self.opening[at])
    }

    pub(super) fn mentions(&self, term: Term) -> bool {
        self.headline_has(term) || self.opening_word(term).is_some()
    }

    /// From 0, with no word in common, to 1.
    pub(super) fn likeness_of_openings(&self, other: &Self) -> f32 {
        let shared = self
            .opening
            .iter()
            .filter(|word| other.opening_word(word.term).is_some());
        likeness(shared.count(), self.opening.len(), other.opening.len())
    }

    /// Of the names and numbers in the openings. Each counts one more, so that a single shared name is not a full match.
    pub(super) fn likeness_of_names(&self, other: &Self) -> f32 {
        let shared = self
            .names()
            .filter(|&name| other.opening_word(name.term) == Some(name));
        likeness(
            shared.count(),
            self.names().count() + 1,
            other.names().count() + 1,
        )
    }

    fn names(&self) -> impl Iterator<Item = Word> {
        let words = self.opening.iter().copied();
        words.filter(|word| word.form != Form::LowerCase)
    }

    pub(super) fn has_exact_date(&self) -> bool {
        self.days.is_some_and(|days| days.first == days.last)
    }

    pub(super) fn days_from(&self, other: &Self) -> i32 {
        let (Some(a), Some(b)) = (self.days, other.days) else {
            return DAYS_IF_UNKNOWN;
        };
        let between = (a.first - b.last).max(b.first - a.last);
        if self.has_exact_date() && other.has_exact_date() {
            between
        } else {
            between.max(DAYS_IF_UNKNOWN)
        }
    }
}

fn first_distinct(words: &[Word]) -> Vec<Word> {
    let mut distinct: Vec<Word> = Vec::new();
    for &word in words {
        let is_new = distinct.iter().all(|known| known.term != word.term);
        if is_new && distinct.len() < OPENING_WORDS {
            distinct.push(word);
        }
    }
    distinct
}

/// The form of each word is a name, a number, or else lower case. Only the text's capitals show names.
fn opening(title: &[Word], text: &[Word]) -> Vec<Word> {
    if text.is_empty() {
        return Vec::new();
    }
    let all = [title, text].concat();
    let mut opening = first_distinct(&all);
    opening.sort_unstable_by_key(|word| word.term);
    for word in &mut opening {
        if word.form != Form::Number {
            let is_in_text = text.iter().any(|other| other.term == word.term);
            let in_lower_case = Word {
                form: Form::LowerCase,
                ..*word
            };
            let is_name = is_in_text && !all.contains(&in_lower_case);
            word.form = if is_name { Form::Name } else { Form::LowerCase };
        }
    }
    opening
}

/// The root of the cosine of two sets of these sizes.
fn likeness(shared: usize, a: usize, b: usize) -> f32 {
    (shared as f32 / ((a * b).max(1) as f32).sqrt()).sqrt()
}
