//! Trust in the grades: how much the log odds of an include rise with each point.
//!
//! It is the slope of a logistic regression of the decisions on their grades, with normal priors. High
//! grades are read first, which would flatter a count of the includes' grades, but not this slope.

use crate::domain::vote::HIGHEST_GRADE;
use crate::learn::tuning::grades::{FIRST_TRUST, MIDDLE_LOG_ODDS, MIDDLE_LOG_ODDS_SD, TRUST_SD};

const MIDDLE_GRADE: f32 = HIGHEST_GRADE as f32 / 2.0;
/// Newton's method converges if no step changes any grade's log odds by more than this.
const MAX_STEP: f64 = 1.0;
const MIN_STEP: f64 = 1e-3;
const MAX_STEPS: usize = 50;

/// A decision on a graded record.
pub struct Outcome {
    pub grade: f32,
    pub include: bool,
}

/// The log odds of an include, by grade.
#[derive(Clone, Copy)]
struct Line {
    at_middle: f64,
    slope: f64,
}

/// Never negative: a judge that is mostly wrong is ignored.
pub fn learn(coherence: f32, outcomes: &[Outcome]) -> f32 {
    let prior = Line {
        at_middle: f64::from(MIDDLE_LOG_ODDS),
        slope: f64::from(FIRST_TRUST * coherence),
    };
    let mut line = prior;
    for _ in 0..MAX_STEPS {
        let step = newton_step(line, prior, outcomes);
        let size = step.at_middle.abs() + step.slope.abs() * f64::from(MIDDLE_GRADE);
        if size < MIN_STEP {
            break;
        }
        let share = (MAX_STEP / size).min(1.0);
        line.at_middle += share * step.at_middle;
        line.slope += share * step.slope;
    }
    line.slope.max(0.0) as f32
}

fn newton_step(line: Line, prior: Line, outcomes: &[Outcome]) -> Line {
    let mut middle_curvature = f64::from(MIDDLE_LOG_ODDS_SD).powi(-2);
    let mut slope_curvature = f64::from(TRUST_SD).powi(-2);
    let mut joint_curvature = 0.0;
    let mut middle_gradient = (prior.at_middle - line.at_middle) * middle_curvature;
    let mut slope_gradient = (prior.slope - line.slope) * slope_curvature;
    for outcome in outcomes {
        let points = f64::from(outcome.grade - MIDDLE_GRADE);
        let chance = 1.0 / (1.0 + (-line.at_middle - line.slope * points).exp());
        let error = f64::from(outcome.include) - chance;
        let variance = chance * (1.0 - chance);
        middle_gradient += error;
        slope_gradient += error * points;
        middle_curvature += variance;
        joint_curvature += variance * points;
        slope_curvature += variance * points * points;
    }
    let determinant = middle_curvature * slope_curvature - joint_curvature * joint_curvature;
    Line {
        at_middle: (slope_curvature * middle_gradient - joint_curvature * slope_gradient)
            / determinant,
        slope: (middle_curvature * slope_gradient - joint_curvature * middle_gradient)
            / determinant,
    }
}
