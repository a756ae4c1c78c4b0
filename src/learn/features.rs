//! All that is known about a set of records, in the form that the rankers read.

pub use super::dense::Vector;

use super::dense::Dense;
use super::sparse::Sparse;
use super::standardised;
use super::terms::Terms;
use crate::domain::search::SearchRank;
use std::sync::Arc;

/// Criteria seldom use the records' own words, so their meaning counts for most.
const WORDS_IN_CRITERIA_PRIOR: f32 = 0.15;

/// The words of a set of records, and of its criteria. This is the costly part to build.
#[derive(Clone, Default)]
pub struct Vocabulary {
    sparse: Arc<Sparse>,
    /// The likeness of each row to the criteria, if there are any.
    criteria_likeness: Option<Arc<[f32]>>,
}

impl Vocabulary {
    pub fn new(records: &[&Terms], criteria: &str) -> Self {
        let (terms, last) = (Terms::of_text(criteria), records.len());
        let sparse = Sparse::new(&[records, &[&terms]].concat());
        // The root keeps a headline that is all criteria words from towering over the rest.
        let likeness = || {
            sparse
                .similarities(last)
                .take(last)
                .map(|cosine| Some(cosine.sqrt()))
                .collect::<Vec<_>>()
        };
        let criteria_likeness =
            (!criteria.trim().is_empty()).then(|| standardised(&likeness()).into());
        Self {
            sparse: Arc::new(sparse),
            criteria_likeness,
        }
    }
}

/// What is known of one record besides its words.
#[derive(Clone, Default)]
pub struct Evidence {
    pub vector: Option<Vector>,
    pub vote: Option<bool>,
    pub search_rank: Option<SearchRank>,
}

/// The criteria are one more row, after the records'.
#[derive(Default)]
pub struct Features {
    pub(super) sparse: Arc<Sparse>,
    pub(super) dense: Dense,
    pub(super) votes: Vec<Option<bool>>,
    /// SCANAR's order as standard scores.
    pub(super) search_prior: Vec<f32>,
    /// Likeness to the criteria as standard scores.
    pub(super) criteria_prior: Option<Vec<f32>>,
}

impl Features {
    pub fn new(
        vocabulary: &Vocabulary,
        records: Vec<Evidence>,
        criteria_vector: Option<Vector>,
    ) -> Self {
        let dense = Dense::new(
            records
                .iter()
                .map(|record| record.vector.clone())
                .chain([criteria_vector.clone()])
                .collect(),
        );
        let criteria_prior = vocabulary.criteria_likeness.as_ref().map(|by_words| {
            let cosines = criteria_vector
                .iter()
                .flat_map(|target| dense.similarities(target))
                .take(records.len());
            let by_meaning = standardised(&cosines.collect::<Vec<_>>());

            let blend =
                |(row, &words): (usize, &f32)| match by_meaning.get(row).filter(|_| dense.has(row))
                {
                    Some(meaning) => {
                        WORDS_IN_CRITERIA_PRIOR * words + (1.0 - WORDS_IN_CRITERIA_PRIOR) * meaning
                    }
                    None => words,
                };
            by_words.iter().enumerate().map(blend).collect()
        });
        Self {
            sparse: vocabulary.sparse.clone(),
            votes: records.iter().map(|record| record.vote).collect(),
            search_prior: search_prior(&records),
            criteria_prior,
            dense,
        }
    }

    pub fn rows(&self) -> usize {
        self.votes.len()
    }
}

/// Records that SCANAR cannot tell apart share the middle of their places. Imported ones count neither way.
fn search_prior(records: &[Evidence]) -> Vec<f32> {
    let mut sorted: Vec<_> = records
        .iter()
        .filter_map(|record| record.search_rank)
        .collect();
    sorted.sort_unstable();
    let place = |rank| {
        sorted.partition_point(|&other| other < rank)
            + sorted.partition_point(|&other| other <= rank)
    };
    standardised(
        &records
            .iter()
            .map(|record| record.search_rank.map(|rank| -(place(rank) as f32)))
            .collect::<Vec<_>>(),
    )
}
