//! The one ranking loop, for live screening and for simulation alike.

use super::features::Features;
use super::grades::Grades;
use super::hybrid::{Hybrid, fitted_count};
use super::{Label, published};
use crate::domain::settings::Ranker;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::sync::Arc;

/// The scores depend only on the features, the labels in their order, the ranker and the seed.
/// What is kept between calls only saves time.
pub struct Learner {
    features: Arc<Features>,
    ranker: Ranker,
    seed: u64,
    /// What the default ranker makes of the grades before any decision.
    grades: Option<Grades>,
    /// The default ranker's model, and the labels that it has learnt.
    hybrid: Option<Hybrid>,
    learnt: Vec<Label>,
    /// The latest scores of any other ranker.
    scores: Vec<f32>,
}

impl Learner {
    pub fn new(features: Arc<Features>, ranker: Ranker, seed: u64) -> Self {
        let grades = match ranker {
            Ranker::Hybrid => Grades::new(&features),
            _ => None,
        };
        Self {
            grades,
            features,
            ranker,
            seed,
            hybrid: None,
            learnt: Vec::new(),
            scores: Vec::new(),
        }
    }

    pub fn features(&self) -> &Arc<Features> {
        &self.features
    }

    /// A score for every row, given the labels in the order in which they were made.
    pub fn scores(&mut self, labels: &[Label]) -> &[f32] {
        let features = &*self.features;
        // Each ranking draws afresh, but the same labels always draw the same.
        let rng = || StdRng::seed_from_u64(self.seed.rotate_left(32) ^ labels.len() as u64);
        self.scores = match self.ranker {
            Ranker::Hybrid => return self.hybrid_scores(labels),
            Ranker::Scanar => features.search_prior.clone(),
            Ranker::Aidoc => published::aidoc(features, labels, &mut rng()),
            Ranker::AidocEnsemble => published::aidoc_ensemble(features, labels, &mut rng()),
            Ranker::Lerner => published::lerner(features, labels, &mut rng()),
            Ranker::Random => {
                let numbers = StdRng::seed_from_u64(self.seed).random_iter();
                numbers.take(features.rows()).collect()
            }
        };
        &self.scores
    }

    fn hybrid_scores(&mut self, labels: &[Label]) -> &[f32] {
        let fitted = fitted_count(labels);
        let can_update = fitted <= self.learnt.len() && labels.starts_with(&self.learnt);
        if !can_update {
            self.hybrid = None;
        }
        let learnt_count = match self.hybrid {
            Some(_) => self.learnt.len(),
            None => fitted,
        };
        let hybrid = self.hybrid.get_or_insert_with(|| {
            Hybrid::fit(&self.features, self.grades.as_ref(), &labels[..fitted])
        });
        hybrid.add_excludes(&self.features, &labels[learnt_count..]);
        labels.clone_into(&mut self.learnt);
        hybrid.scores()
    }

    /// What each term adds to a score, where the ranker goes by terms.
    pub(super) fn term_weights(&self) -> Option<&[f32]> {
        self.hybrid.as_ref().map(Hybrid::term_weights)
    }
}
