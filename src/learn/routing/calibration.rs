//! How a review's own includes, and records from elsewhere, compare with it. That gives a cosine its meaning.

use super::profile::{PROPERTIES, Property};
use super::space::{Centroid, Cosines};
use crate::learn::mean_and_sd;
use strum::IntoEnumIterator;

/// For each property its likelihood, then for each its scaled cosine, then the closeness. NaN is a missing value.
pub type Row = [f64; 2 * PROPERTIES + 1];
pub const CLOSENESS: usize = 2 * PROPERTIES;

/// In the order of [`Property`], chosen on the 16 reviews of docs/benchmarks.md. Most includes share no author or
/// reference with the others, so lacking one says little.
const CLOSENESS_WEIGHTS: [f32; PROPERTIES] = [0.5, 1.0, 0.05, 0.1, 3.0];
/// So that no one property outweighs the rest.
const MAX_SCALED: f32 = 1.5;
const MIN_GAP: f32 = 0.02;
/// A property speaks for a record that is nearer to the includes than to the outsiders.
const SPEAKS_FROM: f32 = 0.5;

/// One property's mean cosines, which are 0 and 1 on its scale.
#[derive(Clone, Copy)]
struct Scale {
    outsiders: f32,
    includes: f32,
}

pub struct Calibration {
    pub centroid: Centroid,
    pub includes: Vec<Cosines>,
    pub outsiders: Vec<Cosines>,
    /// For each property, the cosines of includes and outsiders together, in order.
    samples: [Vec<f32>; PROPERTIES],
    scales: [Option<Scale>; PROPERTIES],
}

fn present(records: &[Cosines], property: usize) -> Vec<f32> {
    records
        .iter()
        .filter_map(|cosines| cosines[property])
        .collect()
}

fn mean(values: &[f32]) -> f32 {
    let (mean, _) = mean_and_sd(values.iter().copied().map(f64::from));
    mean as f32
}

impl Calibration {
    pub fn new(
        centroid: Centroid,
        includes: Vec<Cosines>,
        outsiders: Vec<Cosines>,
        uses: &[Property],
    ) -> Self {
        let mut samples: [Vec<f32>; PROPERTIES] = Default::default();
        let mut scales = [None; PROPERTIES];
        for &property in uses {
            let at = property as usize;
            let own = present(&includes, at);
            let others = present(&outsiders, at);
            if !own.is_empty() {
                scales[at] = Some(Scale {
                    outsiders: mean(&others),
                    includes: mean(&own),
                });
            }
            samples[at] = [own, others].concat();
            samples[at].sort_by(f32::total_cmp);
        }
        Self {
            centroid,
            includes,
            outsiders,
            samples,
            scales,
        }
    }

    /// Keeps each scale's zero from rising above this share of the includes' mean cosine.
    pub fn limit_outsiders(&mut self, share: f32) {
        for scale in self.scales.iter_mut().flatten() {
            scale.outsiders = scale.outsiders.min(share * scale.includes);
        }
    }

    pub fn goes_by(&self, property: Property) -> bool {
        self.scales[property as usize].is_some()
    }

    fn scaled(&self, cosines: &Cosines, property: usize) -> Option<f32> {
        let scale = self.scales[property]?;
        Some(
            (cosines[property]? - scale.outsiders)
                / (scale.includes - scale.outsiders).max(MIN_GAP),
        )
    }

    /// The weighted mean of the scaled cosines: about 0 for an outsider, and 1 for an include.
    pub fn closeness(&self, cosines: &Cosines) -> f32 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for (property, weight) in CLOSENESS_WEIGHTS.into_iter().enumerate() {
            if let Some(value) = self.scaled(cosines, property) {
                sum += value.min(MAX_SCALED) * weight;
                total_weight += weight;
            }
        }
        if total_weight > 0.0 {
            sum / total_weight
        } else {
            0.0
        }
    }

    pub fn row(&self, cosines: &Cosines) -> Row {
        let mut row = [f64::NAN; CLOSENESS + 1];
        for (property, sample) in self.samples.iter().enumerate() {
            if let Some(cosine) = cosines[property]
                && let Some(scaled) = self.scaled(cosines, property)
            {
                let lower = sample.partition_point(|&other| other < cosine - 1e-6);
                row[property] = f64::from(lower as f32 / sample.len() as f32);
                row[PROPERTIES + property] = f64::from(scaled);
            }
        }
        row[CLOSENESS] = f64::from(self.closeness(cosines));
        row
    }

    pub fn properties_in_favour(&self, cosines: &Cosines) -> Vec<Property> {
        let speaks =
            |property: &Property| self.scaled(cosines, *property as usize) >= Some(SPEAKS_FROM);
        Property::iter().filter(speaks).collect()
    }
}
