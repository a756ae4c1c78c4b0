//! Update triage, after Lerner et al. (2019): which new records need reading, at a chosen sensitivity.

use super::cycle::Learner;
use super::features::Features;
use super::{Label, mean_and_sd};
use crate::domain::settings::Ranker;
use rayon::prelude::*;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, Normal, StudentsT};
use std::sync::Arc;

pub const DEFAULT_SENSITIVITY: f64 = 0.98;
/// With fewer of either kind, a threshold would rest on too little.
pub const MIN_EXAMPLES: usize = 15;
const FOLDS: usize = 10;
/// Above this share of the excludes, it no longer matters how far above.
const TOP_PLACE: f64 = 0.997;

// The next four were chosen on the later includes of 11 reviews, each cut at several years, and on six undated
// sets, for sensitivities from 50 to 99.5%. docs/benchmarks.md has the sets and the check that leaves each out.

/// How much lower later includes are placed than held-back ones, on average.
const DRIFT: f64 = 0.2;
/// The spread of later includes' places, where the ranker cannot tell includes from excludes.
const WIDEST_SPREAD: f64 = 2.5;
/// How fast that spread narrows as the includes' mean place rises: a well-defined topic has fewer strays.
const NARROWING: f64 = 0.65;
/// Odd includes are commoner than a normal curve allows: as in Student's t with these degrees of freedom.
const TAIL_FREEDOM: f64 = 12.0;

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
        for (at, &label) in labels.iter().enumerate() {
            if at % FOLDS == number {
                held_back.push(label);
            } else {
                training.push(label);
            }
        }
        let scores = learner.scores(&training);
        let scores_of = |include: bool| {
            held_back
                .iter()
                .filter(|label| label.include == include)
                .map(|label| scores[label.row])
                .collect()
        };
        Self {
            held_back_includes: scores_of(true),
            held_back_excludes: scores_of(false),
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
    let (includes, excludes): (Vec<Label>, Vec<Label>) =
        labels.iter().partition(|label| label.include);
    if includes.len().min(excludes.len()) < MIN_EXAMPLES {
        return None;
    }
    // Includes last, so that the ranker fits all the labels at once.
    let labels = [excludes, includes].concat();
    let folds: Vec<Fold> = (0..FOLDS)
        .into_par_iter()
        .map(|number| {
            Fold::new(
                number,
                Learner::new(features.clone(), ranker, 0),
                &labels,
                candidates,
            )
        })
        .collect();
    let scale = Scale::new(
        folds
            .iter()
            .flat_map(|fold| &fold.held_back_excludes)
            .copied()
            .collect(),
    );
    let include_places: Vec<f64> = folds
        .iter()
        .flat_map(|fold| &fold.held_back_includes)
        .map(|&score| scale.place(score))
        .collect();
    let threshold = threshold(&include_places, sensitivity);

    let mut spared = Vec::new();
    for (at, &row) in candidates.iter().enumerate() {
        let score = folds.iter().map(|fold| fold.candidates[at]).sum::<f32>() / FOLDS as f32;
        if scale.place(score) < threshold {
            spared.push(row);
        }
    }
    let excludes_below = scale
        .excludes
        .iter()
        .filter(|&&score| scale.place(score) < threshold)
        .count();
    Some(Triage {
        spared,
        sensitivity: expected_sensitivity(&include_places, threshold, sensitivity),
        specificity: Share::of(excludes_below, scale.excludes.len()),
    })
}

/// Turns a score into its place among the excludes, on a normal scale. Includes' raw scores are skewed, and
/// differ from project to project; their places are near normal and can be compared.
struct Scale {
    excludes: Vec<f32>,
}

impl Scale {
    fn new(mut excludes: Vec<f32>) -> Self {
        excludes.sort_by(f32::total_cmp);
        Self { excludes }
    }

    fn place(&self, score: f32) -> f64 {
        let below = self.excludes.partition_point(|&other| other < score) as f64;
        let share = (below + 0.5) / (self.excludes.len() as f64 + 1.0);
        Normal::standard().inverse_cdf(share.min(TOP_PLACE))
    }
}

/// The place that a later include exceeds with this chance. Held-back includes seldom show how far later ones
/// stray, so the usual spread is assumed, and what they show can only lower the threshold.
fn threshold(include_places: &[f64], chance: f64) -> f64 {
    let count = include_places.len() as f64;
    let (mean, own_spread) = mean_and_sd(include_places.iter().copied());
    let spread = own_spread.max(WIDEST_SPREAD * (-NARROWING * mean).exp());
    let quantile =
        StudentsT::new(0.0, 1.0, TAIL_FREEDOM).map_or(f64::INFINITY, |t| t.inverse_cdf(chance));
    // The root allows for the mean itself being less sure with few includes.
    let predicted = mean - DRIFT - quantile * spread * (1.0 + 1.0 / count).sqrt();

    // One held-back miss too many can be chance. More show that this project has unusually many strays.
    let most_misses = ((1.0 - chance) * count) as usize + 1;
    let mut sorted = include_places.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
        .get(most_misses)
        .map_or(predicted, |&place| predicted.min(place))
}

/// Held-back includes flatter a threshold that allows for drift, so they can only lower what is expected.
/// The interval is as wide as their number leaves it.
fn expected_sensitivity(include_places: &[f64], threshold: f64, target: f64) -> Share {
    let count = include_places.len() as f64;
    let kept = include_places
        .iter()
        .filter(|&&place| place >= threshold)
        .count() as f64;
    let expected = kept.min(target * count);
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
        assert_eq!((Share::of(0, 5).low, Share::of(5, 5).high), (0.0, 1.0));
    }

    #[test]
    fn fewer_or_more_scattered_includes_lower_the_threshold() {
        let usual = threshold(&[1.8, 2.2].repeat(50), 0.98);
        assert!(threshold(&[1.8, 2.2].repeat(8), 0.98) < usual);
        assert!(threshold(&[0.8, 3.2].repeat(50), 0.98) < usual);
    }

    #[test]
    fn a_group_of_unusual_includes_is_kept() {
        let places = [vec![2.5; 190], vec![-0.5; 10]].concat();
        assert!(threshold(&places, 0.98) <= -0.5 && threshold(&places, 0.9) > 0.0);
    }

    #[test]
    fn held_back_misses_lower_the_expectation() {
        let places = [vec![2.0; 18], vec![-1.0; 2]].concat();
        assert_eq!(expected_sensitivity(&places, 0.0, 0.98), Share::of(18, 20));
    }
}
