//! Offering new records to many reviews at once, after ContReviews (Tenti et al.): a profile for each
//! review, a likelihood for each property, and one relevance model for the whole collection.

mod calibration;
mod collection;
mod profile;
mod relevance;
mod space;

pub use super::tuning::routing::MAX_INCLUDES;
pub use profile::{Profile, Properties, Property};

use super::order::ordered;
use super::tuning::routing::BLOCK;
use collection::Collection;
use forust_ml::errors::ForustError;
use relevance::Relevance;
use space::Index;

/// With one include there is nothing to hold back.
pub const MIN_INCLUDES: usize = 2;

/// A record of the batch that is recommended to a review.
pub struct Offer {
    pub row: usize,
    pub score: f32,
    /// Those that were in its favour.
    pub properties: Vec<Property>,
}

pub struct Routed {
    /// For every record of the batch.
    pub scores: Vec<f32>,
    pub offers: Vec<Offer>,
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
        let batch = collection.index(batch);
        Ok(Self {
            collection,
            batch,
            relevance,
        })
    }

    /// The trees are slow, so they score the closest records first, until a block brings no offer.
    pub fn route(&self, review: usize) -> Routed {
        let calibration = self.collection.calibration(review);
        let cosines = self.batch.cosines(&calibration.centroid);
        let closeness: Vec<f32> = cosines
            .iter()
            .map(|record| calibration.closeness(record))
            .collect();
        let closest_first = ordered(&closeness, 0..cosines.len());

        let mut offers = Vec::new();
        let mut scores = vec![0.0; cosines.len()];
        let mut scored_count = 0;
        let mut lowest_score = f32::INFINITY;
        for block in closest_first.chunks(BLOCK) {
            let offered_before = offers.len();
            let predictors: Vec<_> = block
                .iter()
                .map(|&row| calibration.predictors(&cosines[row]))
                .collect();
            for (&row, score) in block.iter().zip(self.relevance.scores(&predictors)) {
                scores[row] = score;
                lowest_score = lowest_score.min(score);
                if score >= self.relevance.threshold {
                    let properties = calibration.properties_in_favour(&cosines[row]);
                    offers.push(Offer {
                        row,
                        score,
                        properties,
                    });
                }
            }
            scored_count += block.len();
            if offers.len() == offered_before {
                break;
            }
        }
        // The rest go below the scored ones, in the order of their closeness.
        for &row in &closest_first[scored_count..] {
            scores[row] = lowest_score / (2.0 + (-closeness[row]).exp());
        }
        Routed { scores, offers }
    }
}
