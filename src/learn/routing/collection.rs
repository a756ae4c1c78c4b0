//! The reviews that records are routed among. Each one's includes show the others what lies outside them.

use super::calibration::Calibration;
use super::profile::{Profile, Properties, Property};
use super::relevance::{Example, Relevance};
use super::space::{Centroid, Index, Space};
use crate::learn::tuning::routing::{
    MAX_INCLUDES, MAX_OUTSIDER_LIKENESS, MAX_OUTSIDERS, MAX_OUTSIDERS_FROM_BATCH, MAX_SPACE_SAMPLE,
    MAX_TRAINING_REVIEWS, MIN_OUTSIDERS, MIN_REVIEWS_FOR_TREES, OUTSIDERS_FOR_EACH_INCLUDE,
};
use forust_ml::errors::ForustError;
use rayon::prelude::*;
use strum::IntoEnumIterator;

/// A record to compare reviews with. It is an outsider to all but the review that included it.
struct Outsider<'a> {
    record: &'a Properties,
    included_by: Option<usize>,
}

pub struct Collection<'a> {
    profiles: &'a [Profile],
    space: Space,
    outsiders: Index,
    /// For each outsider, the review that it is no outsider to.
    included_by: Vec<Option<usize>>,
    properties: Vec<Property>,
    /// Too small to fit trees on, or to supply its own outsiders.
    is_small: bool,
}

impl<'a> Collection<'a> {
    /// With no `properties`, it goes by them all.
    pub fn new(profiles: &'a [Profile], batch: &[Properties], properties: &[Property]) -> Self {
        let mut includes = Vec::new();
        for (review, profile) in profiles.iter().enumerate() {
            for record in &profile.includes {
                includes.push(Outsider {
                    record,
                    included_by: Some(review),
                });
            }
        }
        let is_small =
            profiles.len() < MIN_REVIEWS_FOR_TREES || includes.len() < MIN_OUTSIDERS + MAX_INCLUDES;

        let everything = includes
            .iter()
            .map(|include| include.record)
            .chain(batch)
            .collect();
        let mut space = Space::new(&even_sample(everything, MAX_SPACE_SAMPLE));
        if profiles.len() == 1 {
            space = space.uncentred();
        }

        let mut outsiders = even_sample(includes, MAX_OUTSIDERS);
        if is_small {
            for record in even_sample(batch.iter().collect(), MAX_OUTSIDERS_FROM_BATCH) {
                outsiders.push(Outsider {
                    record,
                    included_by: None,
                });
            }
        }
        let points = outsiders
            .par_iter()
            .map(|outsider| space.point(outsider.record));
        Self {
            profiles,
            outsiders: Index::new(points.collect()),
            included_by: outsiders
                .iter()
                .map(|outsider| outsider.included_by)
                .collect(),
            space,
            properties: if properties.is_empty() {
                Property::iter().collect()
            } else {
                properties.to_vec()
            },
            is_small,
        }
    }

    /// Makes records ready to be compared with the reviews.
    pub fn index(&self, records: &[Properties]) -> Index {
        let points = records.par_iter().map(|record| self.space.point(record));
        Index::new(points.collect())
    }

    pub fn calibration(&self, review: usize) -> Calibration {
        let records = &self.profiles[review].includes;
        let points: Vec<_> = records
            .iter()
            .map(|record| self.space.point(record))
            .collect();
        let centroid = Centroid::new(&points);
        let includes: Vec<_> = points
            .iter()
            .map(|point| centroid.cosines_without(point))
            .collect();

        let mut outsiders = Vec::new();
        for (row, cosines) in self.outsiders.cosines(&centroid).into_iter().enumerate() {
            if self.included_by[row] != Some(review) {
                outsiders.push(cosines);
            }
        }
        let wanted = (OUTSIDERS_FOR_EACH_INCLUDE * includes.len()).max(MIN_OUTSIDERS);
        let outsiders = even_sample(outsiders, wanted);

        let mut calibration = Calibration::new(centroid, includes, outsiders, &self.properties);
        if self.is_small {
            calibration.limit_outsiders(MAX_OUTSIDER_LIKENESS);
        }
        calibration
    }

    pub fn relevance(&self, recall: f64) -> Result<Relevance, ForustError> {
        let reviews = even_sample((0..self.profiles.len()).collect(), MAX_TRAINING_REVIEWS);
        let calibrations = reviews
            .into_par_iter()
            .map(|review| self.calibration(review));
        if self.is_small {
            let calibrations: Vec<_> = calibrations.collect();
            return Ok(Relevance::by_closeness(&calibrations, recall));
        }
        let examples: Vec<_> = calibrations
            .flat_map_iter(|review| Example::all_of(&review))
            .collect();
        Relevance::learnt(&examples, recall)
    }
}

/// At most `most` items, at even steps.
fn even_sample<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    let mut taken = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        if index * most >= taken.len() * count {
            taken.push(item);
        }
    }
    taken
}
