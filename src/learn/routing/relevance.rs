//! A record's relevance to a review, and the threshold from which it is recommended.
//!
//! The constants were chosen on the 16 reviews of docs/benchmarks.md.

use super::calibration::{CLOSENESS, Calibration, Row};
use super::profile::Property;
use forust_ml::constraints::Constraint;
use forust_ml::errors::ForustError;
use forust_ml::{GradientBooster, Matrix};

const FOLDS: usize = 4;
const TREES: usize = 60;
const TREE_DEPTH: usize = 3;
const LEARNING_RATE: f32 = 0.15;
const BINS: u16 = 64;
/// The trees' steps would tie many records, so closeness adds a slope to their log odds.
const TREES_WEIGHT: f64 = 0.5;
const CLOSENESS_SLOPE: f64 = 4.0;
const EVEN_CLOSENESS: f64 = 0.6;

/// The standard deviation of held-back includes' closeness: near these in collections of every size.
const USUAL_SPREAD: f64 = 0.2;
const USUAL_SPREAD_WITHOUT_MEANING: f64 = 0.3;
/// A collection's own spread is drawn towards the usual one, which weighs as much as this many includes.
const USUAL_SPREAD_WEIGHT: f64 = 50.0;
/// Held-back includes thin out exponentially below their mean, by a factor of e in this many standard
/// deviations. That fits their quantiles from 0.5% to 20%.
const TAIL_LENGTH: f64 = 0.8;

pub struct Relevance {
    trees: Option<GradientBooster>,
    pub threshold: f32,
}

#[derive(Clone, Copy)]
pub struct Example {
    row: Row,
    is_include: bool,
}

impl Example {
    pub fn all_of(review: &Calibration) -> Vec<Self> {
        let includes = review.includes.iter().map(|cosines| Self {
            row: review.row(cosines),
            is_include: true,
        });
        let outsiders = review.outsiders.iter().map(|cosines| Self {
            row: review.row(cosines),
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
            for (at, example) in examples.iter().enumerate() {
                if at % FOLDS != fold {
                    training.push(*example);
                } else if example.is_include {
                    includes.push(example.row);
                }
            }
            held_back.extend(predict(&fit(&training)?, &includes));
        }
        held_back.sort_by(f32::total_cmp);
        // A new include falls below the k-th lowest of n with a chance of k / (n + 1).
        let place = (1.0 - recall) * (held_back.len() + 1) as f64;
        let threshold = if place >= 1.0 {
            held_back[place as usize - 1]
        } else {
            held_back.first().copied().unwrap_or_default() * place as f32
        };
        Ok(Self {
            trees: Some(fit(examples)?),
            threshold,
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
            // One is spent on the mean, which is 1 by the scale's making.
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
    pub fn scores(&self, rows: &[Row]) -> Vec<f32> {
        match &self.trees {
            Some(trees) => predict(trees, rows),
            None => rows.iter().map(|row| score(0.0, row[CLOSENESS])).collect(),
        }
    }
}

fn score(trees_log_odds: f64, closeness: f64) -> f32 {
    let log_odds = TREES_WEIGHT * trees_log_odds + CLOSENESS_SLOPE * (closeness - EVEN_CLOSENESS);
    (1.0 / (1.0 + (-log_odds).exp())) as f32
}

fn by_column(rows: &[Row]) -> Vec<f64> {
    (0..=CLOSENESS)
        .flat_map(|column| rows.iter().map(move |row| row[column]))
        .collect()
}

fn fit(examples: &[Example]) -> Result<GradientBooster, ForustError> {
    // Being closer can never speak against a record.
    let rising = (0..=CLOSENESS)
        .map(|column| (column, Constraint::Positive))
        .collect();
    let mut trees = GradientBooster::default()
        .set_iterations(TREES)
        .set_learning_rate(LEARNING_RATE)
        .set_max_depth(TREE_DEPTH)
        .set_nbins(BINS)
        .set_monotone_constraints(Some(rising))
        .set_parallel(false);
    let rows: Vec<Row> = examples.iter().map(|example| example.row).collect();
    let answers: Vec<f64> = examples
        .iter()
        .map(|example| f64::from(example.is_include))
        .collect();
    trees.fit_unweighted(
        &Matrix::new(&by_column(&rows), rows.len(), CLOSENESS + 1),
        &answers,
        None,
    )?;
    Ok(trees)
}

fn predict(trees: &GradientBooster, rows: &[Row]) -> Vec<f32> {
    let log_odds = trees.predict(
        &Matrix::new(&by_column(rows), rows.len(), CLOSENESS + 1),
        false,
    );
    log_odds
        .into_iter()
        .zip(rows)
        .map(|(odds, row)| score(odds, row[CLOSENESS]))
        .collect()
}
