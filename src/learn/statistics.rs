//! Means, deviations and standard scores.

/// Values that deviate less than this differ only by rounding.
const MIN_SD: f64 = 1e-6;

/// The mean and the standard deviation of a population. Both are 0 for an empty one.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f64,
    pub sd: f64,
}

impl Spread {
    pub fn of(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let mut count = 0.0_f64;
        let mut sum = 0.0;
        let mut squares = 0.0;
        for value in values {
            let value: f64 = value.into();
            count += 1.0;
            sum += value;
            squares += value * value;
        }
        let count = count.max(1.0);
        let mean = sum / count;
        let variance = squares / count - mean * mean;
        Self {
            mean,
            sd: variance.max(0.0).sqrt(),
        }
    }
}

/// Rescales to mean 0 and deviation 1. Absent values become 0, so that they count neither way.
pub fn standardised(values: &[Option<f32>]) -> Vec<f32> {
    let Spread { mean, sd } = Spread::of(values.iter().flatten().copied());
    let standard_score = |value: &Option<f32>| match *value {
        Some(value) if sd > MIN_SD => ((f64::from(value) - mean) / sd) as f32,
        _ => 0.0,
    };
    values.iter().map(standard_score).collect()
}

/// Absent values become the mean, so that they neither sink nor rise.
pub fn filled_with_mean(values: &[Option<f32>]) -> Vec<f32> {
    let mean = Spread::of(values.iter().flatten().copied()).mean as f32;
    values.iter().map(|value| value.unwrap_or(mean)).collect()
}
