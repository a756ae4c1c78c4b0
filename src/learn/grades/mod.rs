//! How far an LLM's grades move the default ranker's order.
//!
//! Before any decision, they are trusted as far as they are coherent: as far as similar records, and
//! those like the criteria, get similar grades. The decisions then correct that trust.

mod expectation;
mod trust;

use super::features::Features;
use super::tuning::grades::{CHANCE_COHERENCE, TRUST_POWER, WEIGHT};
use super::{Label, Spread};
use crate::domain::vote::HIGHEST_GRADE;
use expectation::Expectation;
use trust::Outcome;

/// Grades that deviate less than this tell no records apart.
const MIN_SD: f64 = 1e-3;
/// Where nothing else tells the records apart, the grades still must.
const MIN_SD_OF_SCORES: f32 = 0.3;

/// The one row that stands for a graded event.
struct Graded {
    row: usize,
    grade: f32,
}

pub struct Grades {
    /// How far each row's grade is above the mean. A row with none has the grade that it is likely
    /// to get, so that it keeps its place among the records like it.
    above_mean: Vec<f32>,
    /// From 0 for grades that might be random, to 1.
    coherence: f32,
}

impl Grades {
    /// `None` where no two events have different grades.
    pub fn new(features: &Features) -> Option<Self> {
        let graded = graded_events(features);
        let spread = Spread::of(graded.iter().map(|event| event.grade));
        if spread.sd < MIN_SD {
            return None;
        }
        let mean = spread.mean as f32;
        let expectation = Expectation::new(features, &graded, spread);
        let by_chance = CHANCE_COHERENCE / (graded.len() as f32).sqrt();
        let coherence = (expectation.correlation - by_chance).max(0.0);

        let mut above_mean = Vec::with_capacity(features.rows());
        for (grade, score) in features.grades.iter().zip(expectation.scores) {
            let likely = mean + coherence * spread.sd as f32 * score;
            above_mean.push(grade.unwrap_or(likely.clamp(0.0, HIGHEST_GRADE as f32)) - mean);
        }
        Some(Self {
            above_mean,
            coherence,
        })
    }

    /// What the grades add to each row's score, given the deviation of the scores without them.
    pub fn offsets(&self, features: &Features, labels: &[Label], sd_of_scores: f32) -> Vec<f32> {
        let mut outcomes = Vec::new();
        for &Label { row, include } in labels {
            if let Some(grade) = features.grades[row] {
                outcomes.push(Outcome { grade, include });
            }
        }
        let trust = trust::learn(self.coherence, &outcomes);
        let weight = WEIGHT * trust.powi(TRUST_POWER) * sd_of_scores.max(MIN_SD_OF_SCORES);
        self.above_mean.iter().map(|grade| weight * grade).collect()
    }
}

/// An event's reports share one grade, which would make any judge look coherent.
fn graded_events(features: &Features) -> Vec<Graded> {
    let mut graded = Vec::new();
    for event in features.events.all(features.rows()) {
        for row in features.events.reports(event) {
            if let Some(grade) = features.grades[row] {
                graded.push(Graded { row, grade });
                break;
            }
        }
    }
    graded
}
