//! Records as unit vectors, one for each property, and a review as the mean of its includes'.

use super::profile::{PROPERTIES, Properties, TERM_PROPERTIES};
use crate::learn::dense::{self, add_scaled, dot, normalise};
use crate::learn::sparse::FREQUENCY;
use crate::learn::terms::Counted;
use rustc_hash::FxHashMap;

/// A cosine for each property; `None` where the record or the review lacks it.
pub type Cosines = [Option<f32>; PROPERTIES];

#[derive(Default)]
pub struct Point {
    terms: [Vec<(u32, f32)>; TERM_PROPERTIES],
    vector: Vec<f32>,
}

/// What the whole collection says is usual: how common each term is, and the centre of the embeddings.
pub struct Space {
    frequencies: [FxHashMap<u32, u32>; TERM_PROPERTIES],
    records: f32,
    centre: Vec<f32>,
}

fn unit_vector(record: &Properties) -> Vec<f32> {
    let mut vector: Vec<f32> = record
        .vector
        .iter()
        .map(|&value| f32::from(value))
        .collect();
    normalise(&mut vector);
    vector
}

impl Space {
    pub fn new(sample: &[&Properties]) -> Self {
        let mut frequencies: [FxHashMap<u32, u32>; TERM_PROPERTIES] = Default::default();
        for record in sample {
            for (counts, terms) in frequencies.iter_mut().zip(&record.terms) {
                terms
                    .iter()
                    .for_each(|term| *counts.entry(term.term()).or_default() += 1);
            }
        }
        let vectors: Vec<_> = sample
            .iter()
            .map(|record| unit_vector(record))
            .filter(|vector| !vector.is_empty())
            .collect();
        Self {
            frequencies,
            records: sample.len() as f32,
            centre: dense::mean(vectors.iter().map(Vec::as_slice)),
        }
    }

    /// For a collection on one topic. What its records share is that topic, which must not drop out.
    pub fn uncentred(self) -> Self {
        Self {
            centre: Vec::new(),
            ..self
        }
    }

    pub fn point(&self, record: &Properties) -> Point {
        let weighted = |property: usize| {
            let rarity = |term| {
                ((self.records + 2.0)
                    / (self.frequencies[property].get(&term).copied().unwrap_or(0) + 1) as f32)
                    .ln()
            };
            let weigh = |term: &Counted| {
                (
                    term.term(),
                    FREQUENCY[term.count() as usize] * rarity(term.term()),
                )
            };
            let terms: Vec<_> = record.terms[property].iter().map(weigh).collect();
            let length = terms
                .iter()
                .map(|(_, value)| value * value)
                .sum::<f32>()
                .sqrt();
            terms
                .into_iter()
                .map(|(term, value)| (term, value / length))
                .collect()
        };
        let mut vector = unit_vector(record);
        add_scaled(&mut vector, &self.centre, -1.0);
        normalise(&mut vector);
        Point {
            terms: std::array::from_fn(weighted),
            vector,
        }
    }
}

/// The sum of a review's includes, which points the same way as their mean.
pub struct Centroid {
    terms: [FxHashMap<u32, f32>; TERM_PROPERTIES],
    vector: Vec<f32>,
    squared: [f32; PROPERTIES],
}

impl Centroid {
    pub fn new(includes: &[Point]) -> Self {
        let mut terms: [FxHashMap<u32, f32>; TERM_PROPERTIES] = Default::default();
        let mut vector = Vec::new();
        for point in includes {
            for (sums, own) in terms.iter_mut().zip(&point.terms) {
                own.iter()
                    .for_each(|&(term, value)| *sums.entry(term).or_default() += value);
            }
            vector.resize(vector.len().max(point.vector.len()), 0.0);
            add_scaled(&mut vector, &point.vector, 1.0);
        }
        let squared = std::array::from_fn(|at| {
            terms.get(at).map_or_else(
                || dot(&vector, &vector),
                |sums| sums.values().map(|value| value * value).sum(),
            )
        });
        Self {
            terms,
            vector,
            squared,
        }
    }

    /// An include's cosines to the others. Left in its own review's mean, it would look too close.
    pub fn cosines_without(&self, include: &Point) -> Cosines {
        std::array::from_fn(|at| {
            let product = match include.terms.get(at) {
                Some(terms) if !terms.is_empty() => terms
                    .iter()
                    .map(|(term, value)| value * self.terms[at][term])
                    .sum(),
                None if !include.vector.is_empty() => dot(&include.vector, &self.vector),
                _ => return None,
            };
            let rest = self.squared[at] - 2.0 * product + 1.0;
            (rest > 0.01).then(|| {
                ((product - 1.0) / rest.sqrt()).max(if at < TERM_PROPERTIES { 0.0 } else { -1.0 })
            })
        })
    }
}

/// Many records, indexed by term so that a review meets only those that share one with it.
pub struct Index {
    postings: [FxHashMap<u32, Vec<(u32, f32)>>; TERM_PROPERTIES],
    has: Vec<[bool; TERM_PROPERTIES]>,
    vectors: Vec<Vec<f32>>,
}

impl Index {
    pub fn new(points: Vec<Point>) -> Self {
        let mut postings: [FxHashMap<u32, Vec<(u32, f32)>>; TERM_PROPERTIES] = Default::default();
        for (point, row) in points.iter().zip(0..) {
            for (lists, terms) in postings.iter_mut().zip(&point.terms) {
                terms
                    .iter()
                    .for_each(|&(term, value)| lists.entry(term).or_default().push((row, value)));
            }
        }
        let has = points
            .iter()
            .map(|point| point.terms.each_ref().map(|terms| !terms.is_empty()))
            .collect();
        Self {
            postings,
            has,
            vectors: points.into_iter().map(|point| point.vector).collect(),
        }
    }

    pub fn cosines(&self, review: &Centroid) -> Vec<Cosines> {
        let products = |at: usize| {
            let mut sums = vec![0.0; self.has.len()];
            for (weight, list) in review.terms[at]
                .iter()
                .filter_map(|(term, weight)| Some((weight, self.postings[at].get(term)?)))
            {
                list.iter()
                    .for_each(|&(row, value)| sums[row as usize] += weight * value);
            }
            sums
        };
        let products: [Vec<f32>; TERM_PROPERTIES] = std::array::from_fn(products);
        let scales = review
            .squared
            .map(|squared| (squared > 0.0).then(|| squared.sqrt().recip()));
        let cosine = |row: usize, at: usize| {
            let product = match products.get(at) {
                Some(sums) => self.has[row][at].then(|| sums[row]),
                None => {
                    (!self.vectors[row].is_empty()).then(|| dot(&self.vectors[row], &review.vector))
                }
            };
            Some(product? * scales[at]?)
        };
        (0..self.has.len())
            .map(|row| std::array::from_fn(|at| cosine(row, at)))
            .collect()
    }
}
