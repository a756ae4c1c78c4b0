//! How a review's own includes, and records from elsewhere, compare with it. That gives a cosine its meaning.

use super::profile::{PROPERTIES, Property};
use super::space::{Centroid, Cosines};
use crate::learn::Spread;
use crate::learn::tuning::routing::{CLOSENESS_WEIGHTS, MAX_SCALED_COSINE, MIN_COSINE_GAP};
use strum::IntoEnumIterator;

/// What relevance is judged from: each property's likelihood, then each one's scaled cosine, and
/// then the closeness. NaN is a missing value.
pub type Predictors = [f64; PREDICTORS];
pub const PREDICTORS: usize = 2 * PROPERTIES + 1;
pub const CLOSENESS: usize = PREDICTORS - 1;

/// A property is in a record's favour if it puts it nearer to the includes than to the outsiders.
const MIN_IN_FAVOUR: f32 = 0.5;
/// Cosines that differ by less than this differ only by rounding.
const ROUNDING_MARGIN: f32 = 1e-6;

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
    Spread::of(values.iter().copied()).mean as f32
}

impl Calibration {
    pub fn new(
        centroid: Centroid,
        includes: Vec<Cosines>,
        outsiders: Vec<Cosines>,
        properties: &[Property],
    ) -> Self {
        let mut samples: [Vec<f32>; PROPERTIES] = Default::default();
        let mut scales = [None; PROPERTIES];
        for &property in properties {
            let index = property as usize;
            let own = present(&includes, index);
            let others = present(&outsiders, index);
            if !own.is_empty() {
                scales[index] = Some(Scale {
                    outsiders: mean(&others),
                    includes: mean(&own),
                });
            }
            samples[index] = [own, others].concat();
            samples[index].sort_by(f32::total_cmp);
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
        let gap = (scale.includes - scale.outsiders).max(MIN_COSINE_GAP);
        Some((cosines[property]? - scale.outsiders) / gap)
    }

    /// The weighted mean of the scaled cosines: about 0 for an outsider, and 1 for an include.
    pub fn closeness(&self, cosines: &Cosines) -> f32 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for (property, weight) in CLOSENESS_WEIGHTS.into_iter().enumerate() {
            if let Some(value) = self.scaled(cosines, property) {
                sum += value.min(MAX_SCALED_COSINE) * weight;
                total_weight += weight;
            }
        }
        if total_weight > 0.0 {
            sum / total_weight
        } else {
            0.0
        }
    }

    pub fn predictors(&self, cosines: &Cosines) -> Predictors {
        let mut predictors = [f64::NAN; PREDICTORS];
        for (property, sample) in self.samples.iter().enumerate() {
            if let Some(cosine) = cosines[property]
                && let Some(scaled) = self.scaled(cosines, property)
            {
                let lower = sample.partition_point(|&other| other < cosine - ROUNDING_MARGIN);
                predictors[property] = f64::from(lower as f32 / sample.len() as f32);
                predictors[PROPERTIES + property] = f64::from(scaled);
            }
        }
        predictors[CLOSENESS] = f64::from(self.closeness(cosines));
        predictors
    }

    pub fn properties_in_favour(&self, cosines: &Cosines) -> Vec<Property> {
        let is_in_favour = |&property: &Property| {
            self.scaled(cosines, property as usize)
                .is_some_and(|scaled| scaled >= MIN_IN_FAVOUR)
        };
        Property::iter().filter(is_in_favour).collect()
    }
}
