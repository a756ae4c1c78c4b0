//! Offering new records to many reviews at once, after ContReviews (Tenti et al.): a profile for each
//! review, a likelihood for each property, and one relevance model for the whole collection.

mod profile;
mod space;

pub use profile::{MAX_INCLUDES, Profile, Properties, Property};

use super::mean_and_sd;
use forust_ml::constraints::Constraint;
use forust_ml::{GradientBooster, Matrix};
use profile::PROPERTIES;
use rayon::prelude::*;
use space::{Centroid, Cosines, Index, Space};
use strum::IntoEnumIterator;

/// With one include there is nothing to hold back.
pub const MIN_INCLUDES: usize = 2;
const OTHERS_FOR_EACH_INCLUDE: usize = 10;
const MAX_OUTSIDERS: usize = 2_000;
const MIN_OUTSIDERS: usize = 100;
const MAX_SPACE_SAMPLE: usize = 30_000;
const MAX_TRAINING_REVIEWS: usize = 200;
const FOLDS: usize = 4;
/// The model scores a review's records in blocks, closest first, until a block brings nothing.
const BLOCK: usize = 128;

/// For each property its likelihood, and its cosine on a scale from outsiders (0) to includes (1); then the mean of those.
type Row = [f64; 2 * PROPERTIES + 1];
const CLOSENESS: usize = 2 * PROPERTIES;
/// Most includes share no author or reference with the others, so lacking one says little.
const CLOSENESS_WEIGHTS: [f32; PROPERTIES] = [0.5, 1.0, 0.05, 0.1, 3.0];

pub struct Offer {
    pub row: usize,
    pub score: f32,
    pub properties: Vec<Property>,
}

pub struct Routed {
    pub scores: Vec<f32>,
    pub offers: Vec<Offer>,
}

pub struct Router<'a> {
    profiles: &'a [Profile],
    space: Space,
    /// Records from elsewhere, and the review that each came from.
    outsiders: Index,
    owners: Vec<Option<usize>>,
    batch: Index,
    /// The properties in use.
    uses: [bool; PROPERTIES],
    model: GradientBooster,
    threshold: f32,
}

/// At most `most` items, evenly spread.
fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let (all, mut taken) = (items.len(), 0);
    let is_due = |(at, _): &(usize, T)| (at * most >= taken * all).then(|| taken += 1).is_some();
    items.into_iter().enumerate().filter(is_due).map(|(_, item)| item).collect()
}

/// How one review's own includes, and outsiders, compare with it.
struct Yardstick {
    centroid: Centroid,
    includes: Vec<Cosines>,
    outsiders: Vec<Cosines>,
    /// For each property: the sample's cosines in order, and the means of outsiders and of includes.
    samples: [Vec<f32>; PROPERTIES],
    means: [Option<(f32, f32)>; PROPERTIES],
}

impl Yardstick {
    fn scaled(&self, cosines: &Cosines) -> [Option<f32>; PROPERTIES] {
        std::array::from_fn(|at| {
            cosines[at]
                .zip(self.means[at])
                .map(|(cosine, (low, high))| (cosine - low) / (high - low).max(0.02))
        })
    }

    fn closeness(&self, cosines: &Cosines) -> f32 {
        let present = self
            .scaled(cosines)
            .into_iter()
            .zip(CLOSENESS_WEIGHTS)
            .filter_map(|(value, weight)| Some((value?.min(1.5), weight)));
        let (sum, total) =
            present.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
        sum / f32::max(total, 0.01)
    }

    fn row(&self, cosines: &Cosines) -> Row {
        let scaled = self.scaled(cosines);
        let likelihood = |at: usize| {
            let lower = self.samples[at]
                .partition_point(|&other| Some(other) < cosines[at].map(|cosine| cosine - 1e-6));
            scaled[at].map(|_| lower as f32 / self.samples[at].len() as f32)
        };
        let value = |at| match at {
            0..PROPERTIES => likelihood(at),
            CLOSENESS => Some(self.closeness(cosines)),
            _ => scaled[at - PROPERTIES],
        };
        std::array::from_fn(|at| value(at).map_or(f64::NAN, f64::from))
    }
}

impl<'a> Router<'a> {
    /// Each profile has at least [`MIN_INCLUDES`]. `recall` is the share of held-back includes that the threshold keeps.
    pub fn new(
        profiles: &'a [Profile],
        batch: &[Properties],
        properties: &[Property],
        recall: f64,
    ) -> Result<Self, forust_ml::errors::ForustError> {
        let includes = || {
            profiles.iter().enumerate().flat_map(|(owner, profile)| {
                profile.includes.iter().map(move |include| (Some(owner), include))
            })
        };
        let space = Space::new(&spread(
            includes().map(|(_, include)| include).chain(batch).collect(),
            MAX_SPACE_SAMPLE,
        ));
        let mut outsiders = spread(includes().collect(), MAX_OUTSIDERS);
        // A lone review has no others to be told from, so the batch stands in for them.
        if outsiders.len() < MIN_OUTSIDERS + MAX_INCLUDES || profiles.len() < FOLDS {
            outsiders.extend(spread(batch.iter().map(|record| (None, record)).collect(), MAX_OUTSIDERS / 4));
        }
        let mut router = Self {
            profiles,
            outsiders: Index::new(outsiders.par_iter().map(|(_, record)| space.point(record)).collect()),
            owners: outsiders.iter().map(|&(owner, _)| owner).collect(),
            batch: Index::new(batch.par_iter().map(|record| space.point(record)).collect()),
            space,
            uses: std::array::from_fn(|at| {
                properties.is_empty() || properties.iter().any(|&property| property as usize == at)
            }),
            model: GradientBooster::default(),
            threshold: 0.0,
        };
        router.train(recall)?;
        Ok(router)
    }

    fn yardstick(&self, review: usize) -> Yardstick {
        let points: Vec<_> =
            self.profiles[review].includes.iter().map(|include| self.space.point(include)).collect();
        let centroid = Centroid::new(&points);
        let includes: Vec<_> = points.iter().map(|point| centroid.cosines_without(point)).collect();
        let others = self
            .outsiders
            .cosines(&centroid)
            .into_iter()
            .zip(&self.owners)
            .filter(|(_, owner)| **owner != Some(review));
        let wanted = (OTHERS_FOR_EACH_INCLUDE * includes.len()).max(MIN_OUTSIDERS);
        let outsiders = spread(others.map(|(cosines, _)| cosines).collect(), wanted);
        let present =
            |list: &[Cosines], at: usize| list.iter().filter_map(|cosines| cosines[at]).collect::<Vec<_>>();
        let mean = |values: Vec<f32>| mean_and_sd(values.into_iter().map(f64::from)).0 as f32;
        let means = std::array::from_fn(|at| {
            let own = Some(present(&includes, at)).filter(|own| self.uses[at] && !own.is_empty())?;
            Some((mean(present(&outsiders, at)), mean(own)))
        });
        let samples = std::array::from_fn(|at| {
            let mut sample = [present(&includes, at), present(&outsiders, at)].concat();
            sample.sort_by(f32::total_cmp);
            sample
        });
        Yardstick { centroid, includes, outsiders, samples, means }
    }

    /// Fits the one model, and sets its threshold from includes that it was not fitted on.
    fn train(&mut self, recall: f64) -> Result<(), forust_ml::errors::ForustError> {
        let examples_of = |review: usize| {
            let yardstick = self.yardstick(review);
            let rows = |list: &[Cosines], is_include| {
                list.iter().map(|cosines| (yardstick.row(cosines), is_include)).collect::<Vec<_>>()
            };
            [rows(&yardstick.includes, true), rows(&yardstick.outsiders, false)].concat()
        };
        let reviews = spread((0..self.profiles.len()).collect(), MAX_TRAINING_REVIEWS);
        let examples: Vec<(Row, bool)> = reviews.into_par_iter().flat_map_iter(examples_of).collect();
        let mut held_back = Vec::new();
        for fold in 0..FOLDS {
            let is_held = |at: usize| at % FOLDS == fold;
            let model = fit(&examples
                .iter()
                .enumerate()
                .filter(|(at, _)| !is_held(*at))
                .map(|(_, example)| *example)
                .collect::<Vec<_>>())?;
            let rows: Vec<_> = examples
                .iter()
                .enumerate()
                .filter(|(at, example)| is_held(*at) && example.1)
                .map(|(_, example)| example.0)
                .collect();
            held_back.extend(predict(&model, &rows));
        }
        held_back.sort_by(f32::total_cmp);
        self.model = fit(&examples)?;
        // A new include falls below the k-th lowest of n with a chance of k / (n + 1).
        let place = (1.0 - recall) * (held_back.len() + 1) as f64;
        let lowest = held_back.first().copied().unwrap_or_default();
        self.threshold = (place as usize).checked_sub(1).map_or(lowest * place as f32, |at| held_back[at]);
        Ok(())
    }

    pub fn route(&self, review: usize) -> Routed {
        let yardstick = self.yardstick(review);
        let cosines = self.batch.cosines(&yardstick.centroid);
        let closeness: Vec<f32> = cosines.iter().map(|cosines| yardstick.closeness(cosines)).collect();
        let (mut offers, mut scores) = (Vec::new(), vec![0.0; cosines.len()]);
        let (mut floor, mut is_finding) = (f32::INFINITY, true);
        for block in super::cycle::ordered(&closeness, 0..cosines.len()).chunks(BLOCK) {
            if !is_finding {
                // Below the scored ones, in the order of their closeness.
                block.iter().for_each(|&row| scores[row] = floor / (2.0 + (-closeness[row]).exp()));
                continue;
            }
            let (rows, before): (Vec<_>, _) =
                (block.iter().map(|&row| yardstick.row(&cosines[row])).collect(), offers.len());
            for ((&row, values), score) in block.iter().zip(&rows).zip(predict(&self.model, &rows)) {
                (scores[row], floor) = (score, floor.min(score));
                let speaks = |property: &Property| values[PROPERTIES + *property as usize] >= 0.5;
                offers.extend((score >= self.threshold).then(|| Offer {
                    row,
                    score,
                    properties: Property::iter().filter(speaks).collect(),
                }));
            }
            is_finding = offers.len() > before;
        }
        Routed { scores, offers }
    }
}

fn by_column(rows: impl Iterator<Item = Row> + Clone) -> Vec<f64> {
    (0..=CLOSENESS).flat_map(|column| rows.clone().map(move |row| row[column])).collect()
}

fn fit(examples: &[(Row, bool)]) -> Result<GradientBooster, forust_ml::errors::ForustError> {
    // Being closer can never speak against a record.
    let rising = (0..=CLOSENESS).map(|column| (column, Constraint::Positive)).collect();
    let mut model = GradientBooster::default().set_iterations(60).set_learning_rate(0.15).set_max_depth(3);
    model = model.set_nbins(64).set_monotone_constraints(Some(rising)).set_parallel(false);
    let values = by_column(examples.iter().map(|example| example.0));
    let answers: Vec<f64> = examples.iter().map(|example| f64::from(example.1)).collect();
    model.fit_unweighted(&Matrix::new(&values, examples.len(), CLOSENESS + 1), &answers, None)?;
    Ok(model)
}

/// The trees' steps would tie many records, so closeness adds a slope.
fn predict(model: &GradientBooster, rows: &[Row]) -> Vec<f32> {
    let values = by_column(rows.iter().copied());
    let log_odds = model.predict(&Matrix::new(&values, rows.len(), CLOSENESS + 1), false);
    let relevance =
        |(odds, row): (f64, &Row)| 1.0 / (1.0 + (-(0.5 * odds + 4.0 * (row[CLOSENESS] - 0.6))).exp());
    log_odds.into_iter().zip(rows).map(|pair| relevance(pair) as f32).collect()
}
