//! Records as unit vectors, one for each property, and a review as the mean of its includes'.

use super::profile::{MEANING, PROPERTIES, Properties, TERM_PROPERTIES};
use crate::learn::dense::{self, add_scaled, dot, normalise};
use crate::learn::terms::Counted;
use rustc_hash::FxHashMap;

/// If the other includes add up to less than this, they lack the property.
const MIN_SQUARED_LENGTH: f32 = 0.01;

/// A cosine for each property; `None` where the record or the review lacks it.
pub type Cosines = [Option<f32>; PROPERTIES];

/// For each property that is made of terms, a value for each term.
type ByTerm<T> = [FxHashMap<u32, T>; TERM_PROPERTIES];

#[derive(Clone, Copy)]
struct Coordinate {
    term: u32,
    value: f32,
}

pub struct Point {
    terms: [Vec<Coordinate>; TERM_PROPERTIES],
    vector: Vec<f32>,
}

/// What the whole collection says is usual: how common each term is, and the centre of the embeddings.
pub struct Space {
    records_with_term: ByTerm<u32>,
    records: f32,
    centre: Vec<f32>,
}

fn unit_vector(record: &Properties) -> Vec<f32> {
    let mut vector: Vec<f32> = record.vector.iter().copied().map(f32::from).collect();
    normalise(&mut vector);
    vector
}

impl Space {
    pub fn new(sample: &[&Properties]) -> Self {
        let mut records_with_term = ByTerm::default();
        let mut vectors = Vec::new();
        for record in sample {
            for (counts, terms) in records_with_term.iter_mut().zip(&record.terms) {
                for term in terms {
                    *counts.entry(term.term()).or_default() += 1;
                }
            }
            if !record.vector.is_empty() {
                vectors.push(unit_vector(record));
            }
        }
        Self {
            records_with_term,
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
        let mut vector = unit_vector(record);
        add_scaled(&mut vector, &self.centre, -1.0);
        normalise(&mut vector);
        Point {
            terms: std::array::from_fn(|property| self.tf_idf(property, &record.terms[property])),
            vector,
        }
    }

    /// At unit length.
    fn tf_idf(&self, property: usize, terms: &[Counted]) -> Vec<Coordinate> {
        let counts = &self.records_with_term[property];
        let mut coordinates = Vec::with_capacity(terms.len());
        let mut squared_length = 0.0_f32;
        for counted in terms {
            let term = counted.term();
            let records_with_term = counts.get(&term).copied().unwrap_or(0);
            let rarity = ((self.records + 2.0) / (records_with_term + 1) as f32).ln();
            let value = counted.frequency() * rarity;
            squared_length += value * value;
            coordinates.push(Coordinate { term, value });
        }
        let length = squared_length.sqrt();
        for coordinate in &mut coordinates {
            coordinate.value /= length;
        }
        coordinates
    }
}

/// The sum of a review's includes, which points the same way as their mean.
pub struct Centroid {
    terms: ByTerm<f32>,
    vector: Vec<f32>,
    squared_lengths: [f32; PROPERTIES],
}

impl Centroid {
    pub fn new(includes: &[Point]) -> Self {
        let mut terms: ByTerm<f32> = Default::default();
        let mut vector = Vec::new();
        for point in includes {
            for (sums, coordinates) in terms.iter_mut().zip(&point.terms) {
                for coordinate in coordinates {
                    *sums.entry(coordinate.term).or_default() += coordinate.value;
                }
            }
            vector.resize(vector.len().max(point.vector.len()), 0.0);
            add_scaled(&mut vector, &point.vector, 1.0);
        }
        let mut squared_lengths = [0.0; PROPERTIES];
        for (property, sums) in terms.iter().enumerate() {
            squared_lengths[property] = sums.values().map(|value| value * value).sum();
        }
        squared_lengths[MEANING] = dot(&vector, &vector);
        Self {
            terms,
            vector,
            squared_lengths,
        }
    }

    /// An include's cosines to the others. Left in its own review's mean, it would look too close.
    pub fn cosines_without(&self, include: &Point) -> Cosines {
        let mut cosines = Cosines::default();
        for (property, coordinates) in include.terms.iter().enumerate() {
            if coordinates.is_empty() {
                continue;
            }
            let sums = &self.terms[property];
            let product = coordinates
                .iter()
                .map(|own| own.value * sums[&own.term])
                .sum();
            // No term has a negative weight, so only rounding can take this cosine below 0.
            cosines[property] = self
                .cosine_to_rest(property, product)
                .map(|cosine| cosine.max(0.0));
        }
        if !include.vector.is_empty() {
            let product = dot(&include.vector, &self.vector);
            cosines[MEANING] = self
                .cosine_to_rest(MEANING, product)
                .map(|cosine| cosine.max(-1.0));
        }
        cosines
    }

    /// From a unit vector's product with a sum that holds it, its cosine to the rest of that sum.
    fn cosine_to_rest(&self, property: usize, product: f32) -> Option<f32> {
        let rest_squared = self.squared_lengths[property] - 2.0 * product + 1.0;
        (rest_squared > MIN_SQUARED_LENGTH).then(|| (product - 1.0) / rest_squared.sqrt())
    }

    /// One over the length; `None` where no include has the property.
    fn scale(&self, property: usize) -> Option<f32> {
        let squared_length = self.squared_lengths[property];
        (squared_length > 0.0).then(|| squared_length.sqrt().recip())
    }
}

/// A term's value in one record.
struct Posting {
    row: u32,
    value: f32,
}

/// Many records, indexed by term so that a review meets only those that share one with it.
#[derive(Default)]
pub struct Index {
    postings: ByTerm<Vec<Posting>>,
    has_terms: Vec<[bool; TERM_PROPERTIES]>,
    vectors: Vec<Vec<f32>>,
}

impl Index {
    pub fn new(points: Vec<Point>) -> Self {
        let mut index = Self::default();
        for (row, point) in (0..).zip(points) {
            for (postings, coordinates) in index.postings.iter_mut().zip(&point.terms) {
                for &Coordinate { term, value } in coordinates {
                    postings
                        .entry(term)
                        .or_default()
                        .push(Posting { row, value });
                }
            }
            index
                .has_terms
                .push(point.terms.each_ref().map(|terms| !terms.is_empty()));
            index.vectors.push(point.vector);
        }
        index
    }

    /// Each record's cosines to a review.
    pub fn cosines(&self, review: &Centroid) -> Vec<Cosines> {
        let products: [_; TERM_PROPERTIES] =
            std::array::from_fn(|property| self.term_products(review, property));
        let scales: [_; PROPERTIES] = std::array::from_fn(|property| review.scale(property));
        let cosines_of = |row: usize| {
            let mut cosines = Cosines::default();
            for (property, products) in products.iter().enumerate() {
                if self.has_terms[row][property] {
                    cosines[property] = scales[property].map(|scale| products[row] * scale);
                }
            }
            let vector = &self.vectors[row];
            if !vector.is_empty() {
                cosines[MEANING] = scales[MEANING].map(|scale| dot(vector, &review.vector) * scale);
            }
            cosines
        };
        (0..self.vectors.len()).map(cosines_of).collect()
    }

    fn term_products(&self, review: &Centroid, property: usize) -> Vec<f32> {
        let mut products = vec![0.0; self.vectors.len()];
        for (term, &weight) in &review.terms[property] {
            let Some(postings) = self.postings[property].get(term) else {
                continue;
            };
            for posting in postings {
                products[posting.row as usize] += weight * posting.value;
            }
        }
        products
    }
}
