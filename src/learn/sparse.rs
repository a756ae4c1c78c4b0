//! TF-IDF rows. The inverse document frequency is kept by column, so a row needs only its counts.

use super::terms::{Block, Counted, Terms};
use super::tuning::terms::LENGTH_KEPT;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A dot product keeps this many sums, so that its additions need not wait for each other.
const LANES: usize = 4;

/// One block of one record.
#[derive(Default)]
pub struct Part {
    /// These hold a column in place of the term's number.
    entries: Box<[Counted]>,
    /// Brings the part to about unit length.
    scale: f32,
    /// The squared length in terms that no other record has. They need no column, but help to fit this one.
    pub unique: f32,
}

impl Part {
    /// Each column with its scaled frequency.
    pub fn values(&self) -> impl Iterator<Item = (usize, f32)> {
        self.entries
            .iter()
            .map(|entry| (entry.term() as usize, entry.frequency() * self.scale))
    }

    pub fn dot(&self, weights: &[f32]) -> f32 {
        let product = |entry: &Counted| entry.frequency() * weights[entry.term() as usize];
        let (chunks, rest) = self.entries.as_chunks::<LANES>();
        let mut sums = [0.0; LANES];
        for chunk in chunks {
            for lane in 0..LANES {
                sums[lane] += product(&chunk[lane]);
            }
        }
        let rest_sum: f32 = rest.iter().map(product).sum();
        (sums.iter().sum::<f32>() + rest_sum) * self.scale
    }

    pub fn add_to(&self, weights: &mut [f32], gains: &[f32], step: f32) {
        for (column, value) in self.values() {
            weights[column] += step * value * gains[column];
        }
    }

    pub fn squared_length(&self, gains: &[f32]) -> f32 {
        self.values()
            .map(|(column, value)| value * value * gains[column])
            .sum()
    }
}

#[derive(Default)]
pub struct Sparse {
    pub rows: Vec<[Part; Block::ALL.len()]>,
    /// The squared inverse document frequency of each column.
    pub gains: Vec<f32>,
    /// The share of records that have each column's term.
    pub shares: Vec<f32>,
    /// The column of each term that has one.
    columns: FxHashMap<u32, u32>,
}

/// A term that several records have. It sorts by their number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedTerm {
    records: usize,
    term: u32,
}

/// The commonest first, so that the weights most often read stay in the processor's cache.
fn shared_terms(records: &[&Terms]) -> Vec<SharedTerm> {
    let mut all = Vec::new();
    for terms in records {
        for block in Block::ALL {
            all.extend(terms.block(block).iter().map(|entry| entry.term()));
        }
    }
    all.par_sort_unstable();
    let mut shared = Vec::new();
    for run in all.chunk_by(|a, b| a == b) {
        if run.len() > 1 {
            shared.push(SharedTerm {
                records: run.len(),
                term: run[0],
            });
        }
    }
    shared.par_sort_unstable_by(|a, b| b.cmp(a));
    shared
}

/// The square of the smoothed inverse document frequency.
fn gain(records_with_term: usize, all_records: usize) -> f32 {
    let ratio = (all_records as f32 + 1.0) / (records_with_term as f32 + 1.0);
    (ratio.ln() + 1.0).powi(2)
}

impl Sparse {
    pub fn new(records: &[&Terms]) -> Self {
        let shared_terms = shared_terms(records);
        let mut sparse = Self::default();
        sparse.columns.reserve(shared_terms.len());
        for (column, shared) in shared_terms.into_iter().enumerate() {
            sparse.gains.push(gain(shared.records, records.len()));
            sparse
                .shares
                .push(shared.records as f32 / records.len() as f32);
            sparse.columns.insert(shared.term, column as u32);
        }
        let unique_gain = gain(1, records.len());
        sparse.rows = records
            .par_iter()
            .map(|terms| Block::ALL.map(|block| sparse.unit_part(terms.block(block), unique_gain)))
            .collect();
        sparse.soften_lengths();
        sparse
    }

    fn unit_part(&self, terms: &[Counted], unique_gain: f32) -> Part {
        let mut entries = Vec::with_capacity(terms.len());
        let mut unique = 0.0;
        for term in terms {
            match self.column(term.term()) {
                Some(column) => entries.push(Counted::new(column as u32, term.count())),
                None => unique += term.frequency().powi(2) * unique_gain,
            }
        }
        let mut part = Part {
            entries: entries.into(),
            scale: 1.0,
            unique,
        };
        let squared_length = (part.squared_length(&self.gains) + unique).max(f32::MIN_POSITIVE);
        part.scale = squared_length.sqrt().recip();
        part.unique /= squared_length;
        part
    }

    /// At full unit length, a bare title's few words would each weigh too much against an article's.
    fn soften_lengths(&mut self) {
        let words = self
            .rows
            .iter_mut()
            .map(|row| &mut row[Block::Words as usize]);
        let parts: Vec<_> = words.filter(|part| !part.entries.is_empty()).collect();
        let log_sum: f64 = parts.iter().map(|part| f64::from(part.scale.ln())).sum();
        let usual_scale = (log_sum / parts.len() as f64).exp() as f32;
        for part in parts {
            let factor = (usual_scale / part.scale).powf(LENGTH_KEPT);
            part.scale *= factor;
            part.unique = part.unique * factor * factor;
        }
    }

    pub fn column(&self, term: u32) -> Option<usize> {
        self.columns.get(&term).map(|&column| column as usize)
    }

    /// The columns of all a row's terms.
    pub fn columns_of(&self, row: usize) -> impl Iterator<Item = usize> {
        let entries = self.rows[row].iter().flat_map(|part| &part.entries);
        entries.map(|entry| entry.term() as usize)
    }

    pub fn words(&self, row: usize) -> &Part {
        &self.rows[row][Block::Words as usize]
    }

    /// The cosine of every row's words to those of one.
    pub fn similarities(&self, row: usize) -> impl Iterator<Item = f32> {
        let mut weights = vec![0.0; self.gains.len()];
        self.words(row).add_to(&mut weights, &self.gains, 1.0);
        (0..self.rows.len()).map(move |other| self.words(other).dot(&weights))
    }
}
