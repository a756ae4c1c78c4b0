//! Ranking and the statistics around it. No I/O and no clock: the same labels always give the same order.

pub mod cycle;
mod dense;
pub mod explain;
pub mod features;
mod hybrid;
pub mod metrics;
mod published;
pub mod replay;
pub mod routing;
mod sparse;
pub mod stopping;
mod svm;
pub mod terms;
pub mod triage;

pub use dense::principal_plane;

/// A decision that can be learnt from. Rows number the records from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub row: usize,
    pub include: bool,
}

/// The mean and the standard deviation of a population.
pub fn mean_and_sd(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (count, sum, squares) = values.fold((0.0, 0.0, 0.0), |(n, sum, squares), x| {
        (n + 1.0, sum + x, squares + x * x)
    });
    let mean = sum / f64::max(count, 1.0);
    (
        mean,
        (squares / f64::max(count, 1.0) - mean * mean)
            .max(0.0)
            .sqrt(),
    )
}

/// Rescales to mean 0 and deviation 1. Absent values become 0, so that they count neither way.
fn standardised(values: &[Option<f32>]) -> Vec<f32> {
    let (mean, sd) = mean_and_sd(values.iter().flatten().map(|&value| f64::from(value)));
    let scale = |value: f32| {
        if sd > 1e-6 {
            ((f64::from(value) - mean) / sd) as f32
        } else {
            0.0
        }
    };
    values
        .iter()
        .map(|value| value.map_or(0.0, scale))
        .collect()
}
