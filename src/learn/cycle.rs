//! The one ranking loop, for live screening and for simulation alike.

use super::features::Features;
use super::hybrid::{Hybrid, fitted_count};
use super::{Label, published};
use crate::domain::settings::Ranker;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::cmp::Ordering;
use std::sync::Arc;

/// AIDOC's ensemble uses its word classifier for every fifth ranking.
const ENSEMBLE_TURN: usize = 5;

/// The scores depend only on the features, the labels in their order, the ranker and the seed.
/// What is kept between calls only saves time.
pub struct Learner {
    features: Arc<Features>,
    ranker: Ranker,
    seed: u64,
    labels: Vec<Label>,
    hybrid: Option<Hybrid>,
    scores: Vec<f32>,
}

/// Higher scores first, and of equals the earlier row.
pub fn better_first(scores: &[f32], a: usize, b: usize) -> Ordering {
    scores[b]
        .partial_cmp(&scores[a])
        .unwrap_or(Ordering::Equal)
        .then(a.cmp(&b))
}

/// `rows`, best first.
pub fn ordered(scores: &[f32], rows: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_unstable_by(|&a, &b| better_first(scores, a, b));
    rows
}

impl Learner {
    pub fn new(features: Arc<Features>, ranker: Ranker, seed: u64) -> Self {
        Self {
            features,
            ranker,
            seed,
            labels: Vec::new(),
            hybrid: None,
            scores: Vec::new(),
        }
    }

    pub fn features(&self) -> &Arc<Features> {
        &self.features
    }

    /// A score for every row, given the labels in the order in which they were made.
    pub fn scores(&mut self, labels: &[Label]) -> &[f32] {
        let features = &*self.features;
        if self.ranker != Ranker::Hybrid {
            self.scores = self.published(labels);
            return &self.scores;
        }
        let fitted = fitted_count(labels);
        if fitted > self.labels.len() || !labels.starts_with(&self.labels) {
            self.hybrid = None;
        }
        let learnt = if self.hybrid.is_some() {
            self.labels.len()
        } else {
            fitted
        };
        let hybrid = self
            .hybrid
            .get_or_insert_with(|| Hybrid::fit(features, &labels[..fitted]));
        hybrid.add_excludes(features, &labels[learnt..]);
        labels.clone_into(&mut self.labels);
        &hybrid.scores
    }

    fn published(&self, labels: &[Label]) -> Vec<f32> {
        let features = &*self.features;
        let rng = &mut StdRng::seed_from_u64(self.seed.rotate_left(32) ^ labels.len() as u64);
        let is_words_turn =
            self.ranker == Ranker::AidocEnsemble && labels.len().is_multiple_of(ENSEMBLE_TURN);
        let scores = match self.ranker {
            Ranker::Aidoc | Ranker::AidocEnsemble => {
                let by_words = is_words_turn
                    .then(|| published::word_classifier(features, labels, rng))
                    .flatten();
                // Scaled down so that, as in the paper, a vote outweighs it.
                let unlearnt = || {
                    features
                        .search_prior
                        .iter()
                        .map(|prior| prior / 100.0)
                        .collect()
                };
                let mut scores = by_words
                    .or_else(|| published::aidoc(features, labels, rng))
                    .unwrap_or_else(unlearnt);
                published::add_votes(&mut scores, features);
                Some(scores)
            }
            Ranker::Lerner => published::lerner(features, labels, rng)
                .or_else(|| published::aidoc(features, labels, rng)),
            Ranker::Random => Some(
                StdRng::seed_from_u64(self.seed)
                    .random_iter()
                    .take(features.rows())
                    .collect(),
            ),
            Ranker::Scanar | Ranker::Hybrid => None,
        };
        scores.unwrap_or_else(|| features.search_prior.clone())
    }

    /// What each term adds to a score, where the ranker goes by terms.
    pub(super) fn term_weights(&self) -> Option<&[f32]> {
        self.hybrid.as_ref().map(|hybrid| hybrid.svm.term_weights())
    }
}
