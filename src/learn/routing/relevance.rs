//! A record's relevance to a review, and the threshold from which it is recommended.

use super::calibration::{CLOSENESS, Calibration, PREDICTORS, Predictors};
use super::profile::Property;
use crate::learn::tuning::routing::{
    BINS, CLOSENESS_SLOPE, FOLDS, LEARNING_RATE, NEUTRAL_CLOSENESS, TAIL_LENGTH, TREE_DEPTH, TREES,
    TREES_WEIGHT, USUAL_SPREAD, USUAL_SPREAD_WEIGHT, USUAL_SPREAD_WITHOUT_MEANING,
};
use forust_ml::constraints::Constraint;
use forust_ml::errors::ForustError;
use forust_ml::{GradientBooster, Matrix};

pub struct Relevance {
    trees: Option<GradientBooster>,
    pub threshold: f32,
}

#[derive(Clone, Copy)]
pub struct Example {
    predictors: Predictors,
    is_include: bool,
}

impl Example {
    pub fn all_of(review: &Calibration) -> Vec<Self> {
        let includes = review.includes.iter().map(|cosines| Self {
            predictors: review.predictors(cosines),
            is_include: true,
        });
        let outsiders = review.outsiders.iter().map(|cosines| Self {
            predictors: review.predictors(cosines),
            is_include: false,
        });
        includes.chain(outsiders).collect()
    }
}

impl Relevance {
    /// Fits the trees, and sets the threshold from includes that they were not fitted on.
    pub fn learnt(examples: &[Example], recall: f64) -> Result<Self, ForustError> {
        let mut held_back = Vec::new();
        for fold in 0..FOLDS {
            let mut training = Vec::new();
            let mut includes = Vec::new();
            for (index, example) in examples.iter().enumerate() {
                let is_held_back = index % FOLDS == fold;
                if !is_held_back {
                    training.push(*example);
                } else if example.is_include {
                    includes.push(example.predictors);
                }
            }
            held_back.extend(predict(&fit(&training)?, &includes));
        }
        Ok(Self {
            trees: Some(fit(examples)?),
            threshold: threshold_keeping(held_back, recall),
        })
    }

    /// For a small collection. There the lowest few includes are too few to set a threshold by, and one odd
    /// include would let nearly everything through, so the threshold comes from the spread of them all.
    pub fn by_closeness(reviews: &[Calibration], recall: f64) -> Self {
        let has_meaning = reviews
            .iter()
            .all(|review| review.goes_by(Property::Meaning));
        let usual_spread = if has_meaning {
            USUAL_SPREAD
        } else {
            USUAL_SPREAD_WITHOUT_MEANING
        };
        let mut squares = USUAL_SPREAD_WEIGHT * usual_spread.powi(2);
        let mut weight = USUAL_SPREAD_WEIGHT;
        for review in reviews {
            for include in &review.includes {
                squares += (f64::from(review.closeness(include)) - 1.0).powi(2);
            }
            // Scaling the mean to 1 took one degree of freedom.
            weight += review.includes.len() as f64 - 1.0;
        }
        let spread = (squares / weight).sqrt();
        let lowest_closeness = 1.0 - spread * TAIL_LENGTH * (0.5 / (1.0 - recall)).ln();
        Self {
            trees: None,
            threshold: score(0.0, lowest_closeness),
        }
    }

    /// From 0 to 1.
    pub fn scores(&self, records: &[Predictors]) -> Vec<f32> {
        match &self.trees {
            Some(trees) => predict(trees, records),
            None => records
                .iter()
                .map(|record| score(0.0, record[CLOSENESS]))
                .collect(),
        }
    }
}

/// The score that this share of new includes reach, going by those of held-back ones.
fn threshold_keeping(mut held_back: Vec<f32>, recall: f64) -> f32 {
    held_back.sort_by(f32::total_cmp);
    // A new include falls below the k-th lowest of n with a chance of k / (n + 1).
    let rank = (1.0 - recall) * (held_back.len() + 1) as f64;
    if rank >= 1.0 {
        held_back[rank as usize - 1]
    } else {
        let lowest = held_back.first().copied().unwrap_or_default();
        lowest * rank as f32
    }
}

fn score(trees_log_odds: f64, closeness: f64) -> f32 {
    let log_odds =
        TREES_WEIGHT * trees_log_odds + CLOSENESS_SLOPE * (closeness - NEUTRAL_CLOSENESS);
    (1.0 / (1.0 + (-log_odds).exp())) as f32
}

/// The layout of a [`Matrix`].
fn by_column(records: &[Predictors]) -> Vec<f64> {
    let mut values = Vec::with_capacity(PREDICTORS * records.len());
    for column in 0..PREDICTORS {
        values.extend(records.iter().map(|record| record[column]));
    }
    values
}

fn fit(examples: &[Example]) -> Result<GradientBooster, ForustError> {
    // Being closer can never count against a record.
    let rising = (0..PREDICTORS)
        .map(|column| (column, Constraint::Positive))
        .collect();
    let mut trees = GradientBooster::default()
        .set_iterations(TREES)
        .set_learning_rate(LEARNING_RATE)
        .set_max_depth(TREE_DEPTH)
        .set_nbins(BINS)
        .set_monotone_constraints(Some(rising))
        .set_parallel(false);
    let records: Vec<Predictors> = examples.iter().map(|example| example.predictors).collect();
    let answers: Vec<f64> = examples
        .iter()
        .map(|example| f64::from(example.is_include))
        .collect();
    let values = by_column(&records);
    let matrix = Matrix::new(&values, records.len(), PREDICTORS);
    trees.fit_unweighted(&matrix, &answers, None)?;
    Ok(trees)
}

fn predict(trees: &GradientBooster, records: &[Predictors]) -> Vec<f32> {
    let values = by_column(records);
    let matrix = Matrix::new(&values, records.len(), PREDICTORS);
    let in_parallel = false;
    let mut scores = Vec::with_capacity(records.len());
    for (log_odds, record) in trees.predict(&matrix, in_parallel).into_iter().zip(records) {
        scores.push(score(log_odds, record[CLOSENESS]));
    }
    scores
}
