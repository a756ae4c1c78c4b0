//! Why a record came up.

use super::cycle::Learner;
use super::order::ordered;
use super::terms::visit_document;
use super::tuning::hybrid::MEANING_IN_LIKENESS;
use super::{Label, includes};
use crate::domain::record::Document;
use rustc_hash::FxHashMap;

const TERMS_SHOWN: usize = 8;
const NEAREST_SHOWN: usize = 3;
/// Terms further down than this many for each one wanted are too weak to show.
const CANDIDATES_FOR_EACH_TERM: usize = 20;
/// A term in this share of the records says little to a reader, whatever it adds to a score.
const COMMON_SHARE: f32 = 0.5;
/// By how much the root of a term's rate in the includes must exceed that in other records.
const MIN_TELLING_WEIGHT: f32 = 0.1;
const MIN_WORD_BYTES: usize = 3;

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

struct WeightedTerm {
    wording: String,
    weight: f32,
}

pub fn explain(
    learner: &Learner,
    labels: &[Label],
    row: usize,
    document: &Document,
) -> Explanation {
    let mut terms = contributions(learner, row, document);
    terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let raising = terms.iter().take_while(|term| term.weight > 0.0);
    let lowering = terms.iter().rev().take_while(|term| term.weight < 0.0);

    let other_includes = includes(labels)
        .map(|label| label.row)
        .filter(|&other| other != row);
    let mut nearest = most_like(learner, row, other_includes);
    nearest.truncate(NEAREST_SHOWN);
    Explanation {
        terms_for: worth_showing(raising, TERMS_SHOWN),
        terms_against: worth_showing(lowering, TERMS_SHOWN),
        nearest,
    }
}

/// What each of a record's less common terms adds to its score.
fn contributions(learner: &Learner, row: usize, document: &Document) -> Vec<WeightedTerm> {
    let Some(weights) = learner.term_weights() else {
        return Vec::new();
    };
    let sparse = &learner.features().sparse;
    let mut not_yet_seen: FxHashMap<usize, f32> = sparse.words(row).values().collect();
    let mut terms = Vec::new();
    // The features hold only numbers, so the wording has to come from the text.
    visit_document(document, |phrase| {
        if let Some(column) = sparse.column(phrase.term)
            && sparse.shares[column] < COMMON_SHARE
            && let Some(value) = not_yet_seen.remove(&column)
        {
            terms.push(WeightedTerm {
                wording: phrase.wording(),
                weight: value * weights[column],
            });
        }
    });
    terms
}

/// The first `most` terms that say something, and repeat no word that is already shown.
fn worth_showing<'a>(terms: impl Iterator<Item = &'a WeightedTerm>, most: usize) -> Vec<String> {
    let mut shown = Vec::new();
    let mut words_shown: Vec<&str> = Vec::new();
    for term in terms.take(CANDIDATES_FOR_EACH_TERM * most) {
        if shown.len() == most {
            break;
        }
        let words: Vec<&str> = term.wording.split(' ').collect();
        if words
            .iter()
            .all(|word| says_something(word) && !words_shown.contains(word))
        {
            shown.push(term.wording.clone());
            words_shown.extend(words);
        }
    }
    shown
}

fn says_something(word: &str) -> bool {
    word.len() >= MIN_WORD_BYTES
        && word.contains(char::is_alphabetic)
        && !FILLER.split(' ').any(|filler| filler == word)
}

/// Counts the documents that have a term, however often each has it.
#[derive(Default)]
struct DocumentCount {
    count: usize,
    last_counted: Option<usize>,
}

impl DocumentCount {
    fn add(&mut self, document: usize) {
        if self.last_counted != Some(document) {
            self.count += 1;
            self.last_counted = Some(document);
        }
    }

    /// The root of the smoothed share of all documents.
    fn root_rate(&self, all: usize) -> f32 {
        ((self.count as f32 + 0.5) / (all as f32 + 1.0)).sqrt()
    }
}

struct TermUse {
    wording: String,
    includes: DocumentCount,
    others: DocumentCount,
}

/// How widely each term of the includes is used.
fn term_uses(includes: &[Document], others: &[Document]) -> impl Iterator<Item = TermUse> {
    let mut uses: FxHashMap<u32, TermUse> = FxHashMap::default();
    for (index, document) in includes.iter().enumerate() {
        visit_document(document, |phrase| {
            let term = uses.entry(phrase.term).or_insert_with(|| TermUse {
                wording: phrase.wording(),
                includes: DocumentCount::default(),
                others: DocumentCount::default(),
            });
            term.includes.add(index);
        });
    }
    for (index, document) in others.iter().enumerate() {
        visit_document(document, |phrase| {
            if let Some(term) = uses.get_mut(&phrase.term) {
                term.others.add(index);
            }
        });
    }
    uses.into_values()
}

/// The terms that most mark `includes` out from `others`, among those that `is_wanted` lets through.
pub fn telling_terms(
    includes: &[Document],
    others: &[Document],
    is_wanted: impl Fn(&str) -> bool,
    most: usize,
) -> Vec<String> {
    let mut terms = Vec::new();
    for term in term_uses(includes, others) {
        let weight = term.includes.root_rate(includes.len()) - term.others.root_rate(others.len());
        if term.includes.count > 1 && weight > MIN_TELLING_WEIGHT && is_wanted(&term.wording) {
            terms.push(WeightedTerm {
                wording: term.wording,
                weight,
            });
        }
    }
    // Of equals the longer comes first, since a pair of words says more than either.
    terms.sort_by(|a, b| {
        let by_weight = b.weight.total_cmp(&a.weight);
        let by_length = b.wording.len().cmp(&a.wording.len());
        by_weight.then(by_length).then(a.wording.cmp(&b.wording))
    });
    worth_showing(terms.iter(), most)
}

/// `others`, the most like `row` first, by words and by meaning.
pub fn most_like(learner: &Learner, row: usize, others: impl Iterator<Item = usize>) -> Vec<usize> {
    let features = learner.features();
    let mut scores: Vec<f32> = features
        .sparse
        .similarities(row)
        .take(features.rows())
        .collect();
    let mut direction = features.dense.zero();
    features
        .dense
        .add_to(&mut direction, row, MEANING_IN_LIKENESS);
    for (other, score) in scores.iter_mut().enumerate() {
        *score += features.dense.dot(other, &direction);
    }
    ordered(&scores, others)
}
