//! Offering new records to many reviews at once, after ContReviews (Tenti et al.): a profile for each
//! review, a likelihood for each property, and one relevance model for the whole collection.

mod calibration;
mod profile;
mod relevance;
mod space;

pub use profile::{MAX_INCLUDES, Profile, Properties, Property};

use super::cycle::ordered;
use calibration::Calibration;
use forust_ml::errors::ForustError;
use rayon::prelude::*;
use relevance::{Example, Relevance};
use space::{Centroid, Index, Space};
use strum::IntoEnumIterator;

/// With one include there is nothing to hold back.
pub const MIN_INCLUDES: usize = 2;
const OTHERS_FOR_EACH_INCLUDE: usize = 10;
const MAX_OUTSIDERS: usize = 2_000;
const MAX_OUTSIDERS_FROM_BATCH: usize = 500;
const MIN_OUTSIDERS: usize = 100;
const MAX_SPACE_SAMPLE: usize = 30_000;
const MAX_TRAINING_REVIEWS: usize = 200;
/// In draws from the 16 reviews of docs/benchmarks.md, the trees' threshold was steady among eight reviews, but
/// among six or fewer it sometimes let through eight wrong records for each right one.
const MIN_REVIEWS_FOR_TREES: usize = 8;
/// In those reviews, records on other topics reach about this share of the includes' cosine. A batch that
/// comes closer is on the review's own topic, and is no measure of what lies outside it.
const MAX_OUTSIDER_LIKENESS: f32 = 0.25;
/// A review's records are scored in blocks, closest first, until a block brings nothing.
const BLOCK: usize = 128;

pub struct Offer {
    pub row: usize,
    pub score: f32,
    pub properties: Vec<Property>,
}

pub struct Routed {
    pub scores: Vec<f32>,
    pub offers: Vec<Offer>,
}

/// At most `most` items, evenly spread.
fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let all = items.len();
    let mut taken = Vec::new();
    for (at, item) in items.into_iter().enumerate() {
        if at * most >= taken.len() * all {
            taken.push(item);
        }
    }
    taken
}

/// A record to compare reviews with. It is an outsider to all but the review that included it.
struct Outsider<'a> {
    record: &'a Properties,
    owner: Option<usize>,
}

struct Collection<'a> {
    profiles: &'a [Profile],
    space: Space,
    outsiders: Index,
    owners: Vec<Option<usize>>,
    uses: Vec<Property>,
    /// Too small to fit trees on, or to supply its own outsiders.
    is_small: bool,
}

impl<'a> Collection<'a> {
    fn new(profiles: &'a [Profile], batch: &[Properties], properties: &[Property]) -> Self {
        let mut includes = Vec::new();
        for (review, profile) in profiles.iter().enumerate() {
            includes.extend(profile.includes.iter().map(|record| Outsider {
                record,
                owner: Some(review),
            }));
        }
        let is_small =
            profiles.len() < MIN_REVIEWS_FOR_TREES || includes.len() < MIN_OUTSIDERS + MAX_INCLUDES;
        let everything = includes
            .iter()
            .map(|include| include.record)
            .chain(batch)
            .collect();
        let mut space = Space::new(&spread(everything, MAX_SPACE_SAMPLE));
        if profiles.len() == 1 {
            space = space.uncentred();
        }
        let mut outsiders = spread(includes, MAX_OUTSIDERS);
        if is_small {
            let from_batch = batch
                .iter()
                .map(|record| Outsider {
                    record,
                    owner: None,
                })
                .collect();
            outsiders.extend(spread(from_batch, MAX_OUTSIDERS_FROM_BATCH));
        }
        Self {
            profiles,
            outsiders: Index::new(
                outsiders
                    .par_iter()
                    .map(|outsider| space.point(outsider.record))
                    .collect(),
            ),
            owners: outsiders.iter().map(|outsider| outsider.owner).collect(),
            space,
            uses: if properties.is_empty() {
                Property::iter().collect()
            } else {
                properties.to_vec()
            },
            is_small,
        }
    }

    fn calibration(&self, review: usize) -> Calibration {
        let points: Vec<_> = self.profiles[review]
            .includes
            .iter()
            .map(|include| self.space.point(include))
            .collect();
        let centroid = Centroid::new(&points);
        let includes: Vec<_> = points
            .iter()
            .map(|point| centroid.cosines_without(point))
            .collect();
        let mut outsiders = Vec::new();
        for (cosines, &owner) in self
            .outsiders
            .cosines(&centroid)
            .into_iter()
            .zip(&self.owners)
        {
            if owner != Some(review) {
                outsiders.push(cosines);
            }
        }
        let wanted = (OTHERS_FOR_EACH_INCLUDE * includes.len()).max(MIN_OUTSIDERS);
        let mut calibration =
            Calibration::new(centroid, includes, spread(outsiders, wanted), &self.uses);
        if self.is_small {
            calibration.limit_outsiders(MAX_OUTSIDER_LIKENESS);
        }
        calibration
    }

    fn relevance(&self, recall: f64) -> Result<Relevance, ForustError> {
        let reviews = spread((0..self.profiles.len()).collect(), MAX_TRAINING_REVIEWS);
        let calibrations = reviews
            .into_par_iter()
            .map(|review| self.calibration(review));
        if self.is_small {
            return Ok(Relevance::by_closeness(
                &calibrations.collect::<Vec<_>>(),
                recall,
            ));
        }
        let examples: Vec<_> = calibrations
            .flat_map_iter(|review| Example::all_of(&review))
            .collect();
        Relevance::learnt(&examples, recall)
    }
}

pub struct Router<'a> {
    collection: Collection<'a>,
    batch: Index,
    relevance: Relevance,
}

impl<'a> Router<'a> {
    /// Each profile has at least [`MIN_INCLUDES`]. `recall` is the share of new includes to recommend.
    pub fn new(
        profiles: &'a [Profile],
        batch: &[Properties],
        properties: &[Property],
        recall: f64,
    ) -> Result<Self, ForustError> {
        let collection = Collection::new(profiles, batch, properties);
        let relevance = collection.relevance(recall)?;
        let batch = Index::new(
            batch
                .par_iter()
                .map(|record| collection.space.point(record))
                .collect(),
        );
        Ok(Self {
            collection,
            batch,
            relevance,
        })
    }

    pub fn route(&self, review: usize) -> Routed {
        let calibration = self.collection.calibration(review);
        let cosines = self.batch.cosines(&calibration.centroid);
        let closeness: Vec<f32> = cosines
            .iter()
            .map(|cosines| calibration.closeness(cosines))
            .collect();
        let order = ordered(&closeness, 0..cosines.len());
        let mut blocks = order.chunks(BLOCK);
        let mut offers = Vec::new();
        let mut scores = vec![0.0; cosines.len()];
        let mut lowest_score = f32::INFINITY;
        for block in blocks.by_ref() {
            let offered_before = offers.len();
            let values: Vec<_> = block
                .iter()
                .map(|&row| calibration.row(&cosines[row]))
                .collect();
            for (&row, score) in block.iter().zip(self.relevance.scores(&values)) {
                scores[row] = score;
                lowest_score = lowest_score.min(score);
                if score >= self.relevance.threshold {
                    offers.push(Offer {
                        row,
                        score,
                        properties: calibration.properties_in_favour(&cosines[row]),
                    });
                }
            }
            if offers.len() == offered_before {
                break;
            }
        }
        // The rest go below the scored ones, in the order of their closeness.
        for &row in blocks.flatten() {
            scores[row] = lowest_score / (2.0 + (-closeness[row]).exp());
        }
        Routed { scores, offers }
    }
}
