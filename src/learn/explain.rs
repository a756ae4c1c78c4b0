//! Why a record came up.

use super::cycle::Learner;
use super::terms::{each_term, texts};
use super::{Label, dense};
use crate::domain::record::Document;
use rustc_hash::FxHashMap;

const TERMS_SHOWN: usize = 8;
const NEAREST_SHOWN: usize = 3;
/// A term in more of the records than this says little to a reader, whatever it adds to a score.
const COMMON: f32 = 0.5;

const FILLER: &str = "the and for with that this from was were are has have had not but its their they than then \
    been will would which who said says also into after about more can our all out one two there when \
    his her him she you your them these those such some several any each other both what where while how why \
    could should may might did does being over under between against during before through very just only \
    himself herself itself themselves monday tuesday wednesday thursday friday saturday sunday";

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The terms that raised the score most, and those that lowered it most.
    pub terms_for: Vec<String>,
    pub terms_against: Vec<String>,
    /// The rows of the most similar includes.
    pub nearest: Vec<usize>,
}

pub fn explain(
    learner: &Learner,
    labels: &[Label],
    row: usize,
    document: &Document,
) -> Explanation {
    let features = learner.features();
    let mut weighted = Vec::new();
    if let Some(weights) = learner.term_weights() {
        let mut values: FxHashMap<_, _> = features.sparse.words(row).values().collect();
        for (text, _) in texts(document) {
            each_term(&text, |term, before, word| {
                let Some(column) = features
                    .sparse
                    .column(term)
                    .filter(|&c| features.sparse.shares[c] < COMMON)
                else {
                    return;
                };

                weighted.extend(
                    values
                        .remove(&column)
                        .map(|value| (value * weights[column], wording(before, word))),
                );
            });
        }
    }
    weighted.sort_by(|a, b| b.0.total_cmp(&a.0));
    let includes = labels
        .iter()
        .filter(|label| label.include && label.row != row)
        .map(|label| label.row);
    Explanation {
        terms_for: strongest(weighted.iter().take_while(|term| term.0 > 0.0), TERMS_SHOWN),
        terms_against: strongest(
            weighted.iter().rev().take_while(|term| term.0 < 0.0),
            TERMS_SHOWN,
        ),
        nearest: most_like(learner, row, includes)
            .into_iter()
            .take(NEAREST_SHOWN)
            .collect(),
    }
}

/// The first `most` terms, leaving out any that only repeats a word already shown.
fn strongest<'a>(terms: impl Iterator<Item = &'a (f32, String)>, most: usize) -> Vec<String> {
    let mut shown: Vec<String> = Vec::new();
    for (_, term) in terms.take(20 * most) {
        let is_new = |word: &str| {
            !shown
                .iter()
                .any(|earlier| earlier.split(' ').any(|other| other == word))
        };
        let says_something = |word: &str| {
            word.len() > 2
                && !FILLER.split(' ').any(|filler| filler == word)
                && word.contains(char::is_alphabetic)
        };
        if shown.len() < most
            && term
                .split(' ')
                .all(|word| says_something(word) && is_new(word))
        {
            shown.push(term.clone());
        }
    }
    shown
}

/// The terms that most mark `includes` out from `others`, among those that `is_wanted` lets through.
pub fn telling_terms(
    includes: &[Document],
    others: &[Document],
    is_wanted: impl Fn(&str) -> bool,
    most: usize,
) -> Vec<String> {
    let mut seen: FxHashMap<u32, (String, [usize; 2], usize)> = FxHashMap::default();
    for (index, document) in includes.iter().chain(others).enumerate() {
        let is_include = index < includes.len();
        for (text, _) in texts(document) {
            each_term(&text, |term, before, word| {
                if is_include {
                    seen.entry(term)
                        .or_insert_with(|| (wording(before, word), [0; 2], usize::MAX));
                }
                if let Some((_, counts, last)) =
                    seen.get_mut(&term).filter(|(.., last)| *last != index)
                {
                    (counts[usize::from(is_include)], *last) =
                        (counts[usize::from(is_include)] + 1, index);
                }
            });
        }
    }
    let rate =
        |count: usize, of: &[Document]| ((count as f32 + 0.5) / (of.len() as f32 + 1.0)).sqrt();
    let mut weighted: Vec<_> = (seen
        .into_values()
        .filter(|(term, [_, inside], _)| *inside > 1 && is_wanted(term)))
    .map(|(term, [outside, inside], _)| (rate(inside, includes) - rate(outside, others), term))
    .collect();
    weighted.sort_by(|a, b| {
        b.0.total_cmp(&a.0)
            .then(b.1.len().cmp(&a.1.len()))
            .then(a.1.cmp(&b.1))
    });
    strongest(weighted.iter().take_while(|term| term.0 > 0.1), most)
}

fn wording(before: Option<&str>, word: &str) -> String {
    before.map_or(word.to_owned(), |before| format!("{before} {word}"))
}

/// `others`, the most like `row` first, by words and by meaning.
pub fn most_like(learner: &Learner, row: usize, others: impl Iterator<Item = usize>) -> Vec<usize> {
    let features = learner.features();
    let mut scores: Vec<f32> = features.sparse.similarities(row).collect();
    let mut direction = features.dense.zero();
    features.dense.add_to(&mut direction, row, 0.3);
    let by_meaning: Vec<f32> = (0..features.rows())
        .map(|other| features.dense.dot(other, &direction))
        .collect();
    dense::add_scaled(&mut scores, &by_meaning, 1.0);
    super::cycle::ordered(&scores, others)
}
