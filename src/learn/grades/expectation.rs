//! What the criteria, and the grades of the other records, lead one to expect of a record's grade.

use super::Graded;
use crate::learn::Spread;
use crate::learn::dense::add_scaled;
use crate::learn::features::Features;
use crate::learn::tuning::grades::CRITERIA_IN_EXPECTATION;

/// Scores that deviate less than this differ only by rounding.
const MIN_SD: f64 = 1e-4;

pub struct Expectation {
    /// For each row, in standard deviations of the graded events.
    pub scores: Vec<f32>,
    /// Between those scores and the grades that were given.
    pub correlation: f32,
}

/// A row's grade as a standard score.
struct Example {
    row: usize,
    score: f32,
}

impl Expectation {
    /// `spread` is that of the grades, which must differ.
    pub(super) fn new(features: &Features, graded: &[Graded], spread: Spread) -> Self {
        let mut examples = Vec::with_capacity(graded.len());
        for &Graded { row, grade } in graded {
            let score = (grade - spread.mean as f32) / spread.sd as f32;
            examples.push(Example { row, score });
        }
        let standard = |scores: &[f32]| standardised_on(&examples, scores);

        let mut by_others = standard(&by_words(features, &examples));
        let by_meaning = standard(&by_meaning(features, &examples));
        add_scaled(&mut by_others, &by_meaning, 1.0);
        let mut scores = standard(&by_others);
        if let Some(prior) = &features.criteria_prior {
            add_scaled(&mut scores, &standard(prior), CRITERIA_IN_EXPECTATION);
        }
        let scores = standard(&scores);

        let products = examples
            .iter()
            .map(|example| example.score * scores[example.row]);
        Self {
            correlation: Spread::of(products).mean as f32,
            scores,
        }
    }
}

/// For each row, the sum of the other rows' grades, each times the cosine of their words.
fn by_words(features: &Features, examples: &[Example]) -> Vec<f32> {
    let sparse = &features.sparse;
    let mut weights = vec![0.0; sparse.gains.len()];
    for &Example { row, score } in examples {
        sparse.words(row).add_to(&mut weights, &sparse.gains, score);
    }
    let mut sums: Vec<_> = (0..features.rows())
        .map(|row| sparse.words(row).dot(&weights))
        .collect();
    for &Example { row, score } in examples {
        sums[row] -= score * sparse.words(row).squared_length(&sparse.gains);
    }
    sums
}

/// The same, by the cosine of their embeddings.
fn by_meaning(features: &Features, examples: &[Example]) -> Vec<f32> {
    let dense = &features.dense;
    let mut direction = dense.zero();
    for &Example { row, score } in examples {
        dense.add_to(&mut direction, row, score);
    }
    let mut sums: Vec<_> = (0..features.rows())
        .map(|row| dense.dot(row, &direction))
        .collect();
    for &Example { row, score } in examples {
        if dense.has(row) {
            sums[row] -= score;
        }
    }
    sums
}

/// Rescales every row, so that the examples have mean 0 and deviation 1.
fn standardised_on(examples: &[Example], scores: &[f32]) -> Vec<f32> {
    let Spread { mean, sd } = Spread::of(examples.iter().map(|example| scores[example.row]));
    if sd < MIN_SD {
        return vec![0.0; scores.len()];
    }
    let standard_score = |&score: &f32| (score - mean as f32) / sd as f32;
    scores.iter().map(standard_score).collect()
}
