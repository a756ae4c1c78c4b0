//! How likely two reports are to be about one event. Above zero, they are.

use super::index::Collection;
use super::tuning::{
    DAYS_OF_ONE_WEEK, EACH_DAY_PAST_A_WEEK, HEADLINE_WITHOUT_A_DAY, HEADLINES, HEADLINES_BY_WORDS,
    LEAST_DAYS_BETWEEN_TEXTS, ONE_DETAIL_APART, SAME_OUTLET, SYNONYM_COSINE, TEXTS, TEXTS_BY_WORDS,
    USUAL_LIKENESS,
};
use super::words::{Term, Word};
use super::{Pair, Profile};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Headlines with fewer words in common are not one sentence with a detail changed.
const LEAST_WORDS_OF_A_PATTERN: usize = 3;
const MOST_WORDS_OF_A_DETAIL: usize = 2;
/// Sums that are kept apart let the processor work on several numbers at once.
const LANES: usize = 16;

/// A report's vectors from the default model, to which the weights are fitted. They are of length one.
pub struct Vectors {
    /// Of the headline with the text, if there is one.
    pub whole: Option<Arc<[f32]>>,
    /// Of the headline alone, where it was embedded before the text came.
    pub headline: Option<Arc<[f32]>>,
}

impl Vectors {
    fn for_texts(&self) -> Option<&[f32]> {
        self.whole.as_deref()
    }

    fn for_headlines(&self) -> Option<&[f32]> {
        self.headline.as_deref().or(self.whole.as_deref())
    }
}

pub(super) struct Scorer<'a> {
    pub collection: &'a Collection<'a>,
    pub vectors: &'a FxHashMap<usize, Vectors>,
}

impl Scorer<'_> {
    pub fn profile(&self, report: usize) -> &Profile {
        self.collection.profiles[report]
    }

    pub fn is_by_texts(&self, pair: Pair) -> bool {
        self.profile(pair.a).has_text() && self.profile(pair.b).has_text()
    }

    pub fn score(&self, pair: Pair) -> f32 {
        self.score_above(pair, f32::NEG_INFINITY)
    }

    /// Exact if it is above `floor`. That spares most pairs the costly look at other weeks.
    pub fn score_above(&self, pair: Pair, floor: f32) -> f32 {
        let a = self.profile(pair.a);
        let b = self.profile(pair.b);
        let mut has_synonym = false;
        let mut score = if self.is_by_texts(pair) {
            self.score_texts(pair, self.cosine(pair, Vectors::for_texts), floor)
        } else {
            let cosine = self.cosine(pair, Vectors::for_headlines);
            has_synonym = cosine.is_some_and(|cosine| cosine >= SYNONYM_COSINE);
            self.score_headlines(pair, cosine, floor)
        };
        if a.outlet.is_some() && a.outlet == b.outlet {
            score += SAME_OUTLET;
        }
        if score > ONE_DETAIL_APART
            && (is_numbered_apart(a, b) || (!has_synonym && differs_in_a_detail(a, b)))
        {
            return ONE_DETAIL_APART;
        }
        score
    }

    fn cosine(&self, pair: Pair, vector: fn(&Vectors) -> Option<&[f32]>) -> Option<f32> {
        if !self.profile(pair.a).is_english || !self.profile(pair.b).is_english {
            return None;
        }
        let a = vector(self.vectors.get(&pair.a)?)?;
        let b = vector(self.vectors.get(&pair.b)?)?;
        Some(dot(a, b))
    }

    fn score_headlines(&self, pair: Pair, cosine: Option<f32>, floor: f32) -> f32 {
        let a = self.profile(pair.a);
        let b = self.profile(pair.b);
        let weights = if cosine.is_some() {
            HEADLINES
        } else {
            HEADLINES_BY_WORDS
        };
        let terms = a.headline.iter().map(|word| word.term);
        let shared: Vec<Term> = terms.filter(|&term| b.headline_has(term)).collect();
        let mut score = weights.base
            + weights.meaning * cosine.unwrap_or(0.0)
            + weights.shared * (shared.len() as f32).ln_1p()
            + weights.days * (a.days_from(b) as f32).ln_1p();
        if !a.has_exact_date() || !b.has_exact_date() {
            score += HEADLINE_WITHOUT_A_DAY;
        }
        if score <= floor {
            return score;
        }
        score + weights.recurrence * self.collection.recurrence(pair, &shared).ln_1p()
    }

    fn score_texts(&self, pair: Pair, cosine: Option<f32>, floor: f32) -> f32 {
        let a = self.profile(pair.a);
        let b = self.profile(pair.b);
        let weights = if cosine.is_some() {
            TEXTS
        } else {
            TEXTS_BY_WORDS
        };
        let days = a.days_from(b).max(LEAST_DAYS_BETWEEN_TEXTS);
        let score = weights.base
            + weights.meaning * cosine.unwrap_or(0.0)
            + weights.words * a.likeness_of_openings(b)
            + weights.names * a.likeness_of_names(b)
            + weights.days * (days as f32).ln_1p()
            + EACH_DAY_PAST_A_WEEK * (days - DAYS_OF_ONE_WEEK).max(0) as f32;
        if score <= floor {
            return score;
        }
        let likeness = f32::midpoint(
            self.collection.likeness_to_other_weeks(pair.a),
            self.collection.likeness_to_other_weeks(pair.b),
        );
        score + weights.recurrence * (likeness - USUAL_LIKENESS).max(0.0)
    }
}

/// As "week 12" and "week 13" are.
fn is_numbered_apart(a: &Profile, b: &Profile) -> bool {
    a.numberings.iter().any(|own| {
        let mut alike = b
            .numberings
            .iter()
            .filter(|other| other.label == own.label)
            .peekable();
        alike.peek().is_some() && !alike.any(|other| a.numberings.contains(other))
    })
}

/// Whether the headlines say the same of different things: of another drug, disease, place or month.
fn differs_in_a_detail(a: &Profile, b: &Profile) -> bool {
    let unmentioned = |own: &Profile, other: &Profile| {
        own.headline
            .iter()
            .filter(|word| !other.mentions(word.term))
            .count()
    };
    if unmentioned(a, b) == 0 || unmentioned(b, a) == 0 {
        return false;
    }
    let shared = a
        .headline
        .iter()
        .filter(|word| b.headline_has(word.term))
        .count();
    let longer = a.headline.len().max(b.headline.len());
    // Two other words in different places are more often a rewording.
    let is_in_one_place = alike_at_the_ends(&a.headline, &b.headline) == shared;
    let differing = longer - shared;
    shared >= LEAST_WORDS_OF_A_PATTERN
        && (differing == 1 || (differing <= MOST_WORDS_OF_A_DETAIL && is_in_one_place))
}

/// How many words two headlines have in common before they first differ, and after they last do.
fn alike_at_the_ends(a: &[Word], b: &[Word]) -> usize {
    let is_same = |(a, b): &(&Word, &Word)| a.term == b.term;
    let at_start = a.iter().zip(b).take_while(is_same).count();
    let at_end = a
        .iter()
        .rev()
        .zip(b.iter().rev())
        .take_while(is_same)
        .count();
    at_start + at_end
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    sums.iter().sum::<f32>() + rest
}
