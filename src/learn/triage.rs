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
/// A few includes seldom show how far the odd ones stray, so their spread is drawn towards the usual
/// one, which weighs as much as this many includes.
const USUAL_SD: f64 = 0.7;
const USUAL_SD_WEIGHT: f64 = 30.0;

/// A share with its 95% Clopper-Pearson interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub fn of(part: usize, whole: usize) -> Self {
        let (hits, misses) = (part as f64, (whole - part) as f64);
        let quantile = |a, b, p, edge| Beta::new(a, b).map_or(edge, |beta| beta.inverse_cdf(p));
        Self {
            value: hits / whole.max(1) as f64,
            low: quantile(hits, misses + 1.0, 0.025, 0.0),
            high: quantile(hits + 1.0, misses, 0.975, 1.0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Triage {
    /// The candidates under the threshold.
    pub spared: Vec<usize>,
    /// How the threshold does on screened records, each scored by a model that had not seen it.
    pub sensitivity: Share,
    pub specificity: Share,
}

/// `None` with too few includes or excludes to support a threshold.
pub fn triage(
    features: &Arc<Features>,
    ranker: Ranker,
    labels: &[Label],
    candidates: &[usize],
    sensitivity: f64,
) -> Option<Triage> {
    let (includes, excludes): (Vec<Label>, Vec<Label>) = labels.iter().partition(|label| label.include);
    if includes.len().min(excludes.len()) < MIN_EXAMPLES {
        return None;
    }
    // Includes last, so that the ranker fits all the labels at once.
    let labels = [excludes, includes].concat();
    let fold_scores = |fold: usize| {
        let training: Vec<_> =
            labels.iter().enumerate().filter(|(at, _)| at % FOLDS != fold).map(|(_, &label)| label).collect();
        let scores = Learner::new(features.clone(), ranker, 0).scores(&training).to_vec();
        let held_back =
            labels.iter().skip(fold).step_by(FOLDS).map(|label| (label.include, scores[label.row]));
        (held_back.collect::<Vec<_>>(), candidates.iter().map(|&row| scores[row]).collect::<Vec<_>>())
    };
    let folds: Vec<_> = (0..FOLDS).into_par_iter().map(fold_scores).collect();
    let held_back = |include| {
        folds.iter().flat_map(|fold| &fold.0).filter(move |pair| pair.0 == include).map(|pair| pair.1)
    };
    let scale = Scale::new(held_back(false).collect());
    let placed: Vec<f64> = held_back(true).map(|score| scale.place(score)).collect();
    let threshold = lower_tolerance(&placed, sensitivity);
    let is_spared = |&at: &usize| {
        scale.place(folds.iter().map(|fold| fold.1[at]).sum::<f32>() / FOLDS as f32) < threshold
    };
    Some(Triage {
        spared: (0..candidates.len()).filter(is_spared).map(|at| candidates[at]).collect(),
        sensitivity: Share::of(placed.iter().filter(|&&place| place >= threshold).count(), placed.len()),
        specificity: Share::of(
            scale.0.iter().filter(|&&score| scale.place(score) < threshold).count(),
            scale.0.len(),
        ),
    })
}

/// The excludes' scores in order. Includes' raw scores are skewed; their places among these are near normal.
struct Scale(Vec<f32>);

impl Scale {
    fn new(mut scores: Vec<f32>) -> Self {
        scores.sort_by(f32::total_cmp);
        Self(scores)
    }

    fn place(&self, score: f32) -> f64 {
        let (below, all) = (self.0.partition_point(|&other| other < score) as f64, self.0.len() as f64);

        Normal::standard().inverse_cdf(((below + 0.5) / (all + 1.0)).min(TOP_PLACE))
    }
}

/// The value that one more draw from the same normal population exceeds with this chance.
fn lower_tolerance(values: &[f64], chance: f64) -> f64 {
    let (count, (mean, sd)) = (values.len() as f64, mean_and_sd(values.iter().copied()));
    let quantile = StudentsT::new(0.0, 1.0, count - 1.0).map_or(f64::INFINITY, |t| t.inverse_cdf(chance));
    let variance = (count * sd * sd + USUAL_SD_WEIGHT * USUAL_SD * USUAL_SD) / (count + USUAL_SD_WEIGHT);
    mean - quantile * (variance * (count + 1.0) / (count - 1.0)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clopper_pearson_matches_the_published_interval() {
        let share = Share::of(121, 124);
        assert!((share.low - 0.931).abs() < 1e-3 && (share.high - 0.995).abs() < 1e-3, "{share:?}");
        assert_eq!((Share::of(0, 5).low, Share::of(5, 5).high), (0.0, 1.0));
    }
}
