//! Update triage, after Lerner et al. (2019): which new records need reading, at a chosen sensitivity.

use super::cycle::Learner;
use super::features::Features;
use super::tuning::triage::{
    DRIFT, FOLDS, MAX_SHARE_BELOW, NARROWING, TAIL_FREEDOM, WIDEST_SPREAD,
};
use super::{Label, Spread, excludes, includes};
use crate::domain::settings::Ranker;
use rayon::prelude::*;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, Normal, StudentsT};
use std::sync::Arc;

pub use super::tuning::triage::{DEFAULT_SENSITIVITY, MIN_EXAMPLES};

/// A share with its 95% Clopper-Pearson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub fn of(part: usize, whole: usize) -> Self {
        Self::from_counts(part as f64, (whole - part) as f64)
    }

    fn from_counts(hits: f64, misses: f64) -> Self {
        // With no hits, or no misses, there is no distribution and the interval reaches the edge.
        let low = Beta::new(hits, misses + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025));
        let high = Beta::new(hits + 1.0, misses).map_or(1.0, |beta| beta.inverse_cdf(0.975));
        Self {
            value: hits / (hits + misses).max(1.0),
            low,
            high,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Triage {
    /// The candidates under the threshold.
    pub spared: Vec<usize>,
    /// What to expect among the candidates.
    pub sensitivity: Share,
    pub specificity: Share,
}

/// The scores of a model that has not seen one part of the screened records.
struct Fold {
    held_back_includes: Vec<f32>,
    held_back_excludes: Vec<f32>,
    candidates: Vec<f32>,
}

impl Fold {
    fn new(number: usize, mut learner: Learner, labels: &[Label], candidates: &[usize]) -> Self {
        let mut training = Vec::new();
        let mut held_back = Vec::new();
        for (index, &label) in labels.iter().enumerate() {
            if index % FOLDS == number {
                held_back.push(label);
            } else {
                training.push(label);
            }
        }
        let scores = learner.scores(&training);
        Self {
            held_back_includes: includes(&held_back)
                .map(|label| scores[label.row])
                .collect(),
            held_back_excludes: excludes(&held_back)
                .map(|label| scores[label.row])
                .collect(),
            candidates: candidates.iter().map(|&row| scores[row]).collect(),
        }
    }
}

/// `None` with too few includes or excludes to support a threshold.
pub fn triage(
    features: &Arc<Features>,
    ranker: Ranker,
    labels: &[Label],
    candidates: &[usize],
    sensitivity: f64,
) -> Option<Triage> {
    if includes(labels).count().min(excludes(labels).count()) < MIN_EXAMPLES {
        return None;
    }
    // Includes last, so that the ranker fits all the labels at once.
    let labels: Vec<Label> = excludes(labels).chain(includes(labels)).collect();
    // Graded includes would set a threshold that a record with no grade yet could not reach.
    let features = Arc::new(features.without_grades());
    let fold = |number| {
        let learner = Learner::new(features.clone(), ranker, 0);
        Fold::new(number, learner, &labels, candidates)
    };
    let folds: Vec<Fold> = (0..FOLDS).into_par_iter().map(fold).collect();

    let scale = Scale::new(&folds);
    let mut include_scores = Vec::new();
    for fold in &folds {
        for &score in &fold.held_back_includes {
            include_scores.push(scale.normal_score(score));
        }
    }
    let threshold = threshold(&include_scores, sensitivity);
    let is_spared = |score: f32| scale.normal_score(score) < threshold;

    let mut spared = Vec::new();
    for (index, &row) in candidates.iter().enumerate() {
        let sum: f32 = folds.iter().map(|fold| fold.candidates[index]).sum();
        if is_spared(sum / FOLDS as f32) {
            spared.push(row);
        }
    }
    let excludes_spared = scale
        .excludes
        .iter()
        .filter(|&&score| is_spared(score))
        .count();
    Some(Triage {
        spared,
        sensitivity: expected_sensitivity(&include_scores, threshold, sensitivity),
        specificity: Share::of(excludes_spared, scale.excludes.len()),
    })
}

/// Turns a score into a normal score: its rank among the held-back excludes, on a normal scale.
/// Includes' raw scores are skewed, and differ from project to project; their normal scores are
/// near normal and can be compared.
struct Scale {
    /// In rising order.
    excludes: Vec<f32>,
}

impl Scale {
    fn new(folds: &[Fold]) -> Self {
        let mut excludes = Vec::new();
        for fold in folds {
            excludes.extend_from_slice(&fold.held_back_excludes);
        }
        excludes.sort_by(f32::total_cmp);
        Self { excludes }
    }

    fn normal_score(&self, score: f32) -> f64 {
        let below = self.excludes.partition_point(|&other| other < score) as f64;
        let share = (below + 0.5) / (self.excludes.len() as f64 + 1.0);
        Normal::standard().inverse_cdf(share.min(MAX_SHARE_BELOW))
    }
}

/// The normal score that a later include exceeds with this chance. Held-back includes seldom show
/// how much later ones vary, so the usual spread is assumed, and theirs can only lower the threshold.
fn threshold(include_scores: &[f64], chance: f64) -> f64 {
    let count = include_scores.len() as f64;
    let held_back = Spread::of(include_scores.iter().copied());
    let usual_sd = WIDEST_SPREAD * (-NARROWING * held_back.mean).exp();
    let sd = held_back.sd.max(usual_sd);
    let quantile = StudentsT::new(0.0, 1.0, TAIL_FREEDOM)
        .map_or(f64::INFINITY, |curve| curve.inverse_cdf(chance));
    // The root allows for the mean itself being less sure with few includes.
    let predicted = held_back.mean - DRIFT - quantile * sd * (1.0 + 1.0 / count).sqrt();

    // One held-back miss too many can be chance. More show that this project has many unusual includes.
    let most_misses = ((1.0 - chance) * count) as usize + 1;
    let mut sorted = include_scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    match sorted.get(most_misses) {
        Some(&lowest_to_keep) => predicted.min(lowest_to_keep),
        None => predicted,
    }
}

/// Held-back includes flatter a threshold that allows for drift, so they can only lower what is expected.
/// The interval is as wide as their number leaves it.
fn expected_sensitivity(include_scores: &[f64], threshold: f64, asked_for: f64) -> Share {
    let count = include_scores.len() as f64;
    let kept = include_scores
        .iter()
        .filter(|&&score| score >= threshold)
        .count() as f64;
    let expected = kept.min(asked_for * count);
    Share::from_counts(expected, count - expected)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clopper_pearson_matches_the_published_interval() {
        let share = Share::of(121, 124);
        assert!(
            (share.low - 0.931).abs() < 1e-3 && (share.high - 0.995).abs() < 1e-3,
            "{share:?}"
        );
        assert_eq!(Share::of(0, 5).low, 0.0);
        assert_eq!(Share::of(5, 5).high, 1.0);
    }

    #[test]
    fn fewer_or_more_scattered_includes_lower_the_threshold() {
        let usual = threshold(&[1.8, 2.2].repeat(50), 0.98);
        assert!(threshold(&[1.8, 2.2].repeat(8), 0.98) < usual);
        assert!(threshold(&[0.8, 3.2].repeat(50), 0.98) < usual);
    }

    #[test]
    fn a_group_of_unusual_includes_is_kept() {
        let scores = [vec![2.5; 190], vec![-0.5; 10]].concat();
        assert!(threshold(&scores, 0.98) <= -0.5 && threshold(&scores, 0.9) > 0.0);
    }

    #[test]
    fn held_back_misses_lower_the_expectation() {
        let scores = [vec![2.0; 18], vec![-1.0; 2]].concat();
        assert_eq!(expected_sensitivity(&scores, 0.0, 0.98), Share::of(18, 20));
    }
}
