//! L2 logistic regression by stochastic gradient descent, on words or on embeddings.

use super::dense::{Dense, Direction};
use super::sparse::Sparse;
use super::tuning::published::{BIAS_RATE, EPOCHS};
use super::{Label, includes};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

/// Rows that a linear model can be fitted on.
pub trait Rows {
    type Weights;

    fn zero_weights(&self) -> Self::Weights;
    fn product(&self, row: usize, weights: &Self::Weights) -> f32;
    fn add_row(&self, weights: &mut Self::Weights, row: usize, step: f32);
}

impl Rows for Sparse {
    type Weights = Vec<f32>;

    fn zero_weights(&self) -> Vec<f32> {
        vec![0.0; self.gains.len()]
    }

    fn product(&self, row: usize, weights: &Vec<f32>) -> f32 {
        self.words(row).dot(weights)
    }

    fn add_row(&self, weights: &mut Vec<f32>, row: usize, step: f32) {
        self.words(row).add_to(weights, &self.gains, step);
    }
}

impl Rows for Dense {
    type Weights = Direction;

    fn zero_weights(&self) -> Direction {
        self.zero()
    }

    fn product(&self, row: usize, weights: &Direction) -> f32 {
        self.dot(row, weights)
    }

    fn add_row(&self, weights: &mut Direction, row: usize, step: f32) {
        self.add_to(weights, row, step);
    }
}

/// What weighs the same.
#[derive(Clone, Copy)]
pub enum EqualWeight {
    EachRecord,
    EachClass,
}

pub struct Logistic<'a, R: Rows> {
    rows: &'a R,
    /// The true weights are these times `shrink`, so that the penalty costs one multiplication a step.
    weights: R::Weights,
    shrink: f32,
    bias: f32,
}

impl<'a, R: Rows> Logistic<'a, R> {
    /// `None` without both an include and an exclude.
    pub fn fit(
        rows: &'a R,
        mut sample: Vec<Label>,
        equal: EqualWeight,
        penalty: f32,
        rng: &mut StdRng,
    ) -> Option<Self> {
        let include_count = includes(&sample).count();
        let exclude_count = sample.len() - include_count;
        if include_count == 0 || exclude_count == 0 {
            return None;
        }
        let weight_in_class_of = |count: usize| match equal {
            EqualWeight::EachRecord => 1.0,
            EqualWeight::EachClass => sample.len() as f32 / 2.0 / count as f32,
        };
        let include_weight = weight_in_class_of(include_count);
        let exclude_weight = weight_in_class_of(exclude_count);
        let first_rate = 1.0 / exclude_weight.max(include_weight);

        let mut model = Self {
            rows,
            weights: rows.zero_weights(),
            shrink: 1.0,
            bias: 0.0,
        };
        let mut steps_taken = 0.0;
        for _ in 0..EPOCHS {
            sample.shuffle(rng);
            for label in &sample {
                let rate = first_rate / (1.0 + first_rate * penalty * steps_taken);
                let error = f32::from(label.include) - model.probability(label.row);
                let weight = if label.include {
                    include_weight
                } else {
                    exclude_weight
                };
                let step = rate * error * weight;
                model.shrink *= 1.0 - rate * penalty;
                rows.add_row(&mut model.weights, label.row, step / model.shrink);
                model.bias += BIAS_RATE * step;
                steps_taken += 1.0;
            }
        }
        Some(model)
    }

    /// The probability that a row is an include.
    pub fn probability(&self, row: usize) -> f32 {
        let log_odds = self.shrink * self.rows.product(row, &self.weights) + self.bias;
        1.0 / (1.0 + (-log_odds).exp())
    }
}
