//! TF-IDF rows. The inverse document frequency is kept by column, so a row needs only its counts.

use super::terms::{Block, Counted, MAX_COUNT, Terms};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Repeats count for less and less, as in BM25 with k1 = 1.2.
pub const FREQUENCY: [f32; MAX_COUNT as usize + 1] = {
    let (mut table, mut count) = ([0.0; MAX_COUNT as usize + 1], 0);
    while count < table.len() {
        table[count] = count as f32 * 2.2 / (count as f32 + 1.2);
        count += 1;
    }
    table
};

/// How much of a text's length, as a power, survives scaling.
const LENGTH_KEPT: f32 = 0.15;

/// One block of one record.
#[derive(Default)]
pub struct Part {
    entries: Box<[Counted]>,
    /// Brings the part to about unit length.
    scale: f32,
    /// The squared length in terms that no other record has. They need no column, but help to fit this one.
    pub private: f32,
}

impl Part {
    /// Each column with its scaled frequency.
    pub fn values(&self) -> impl Iterator<Item = (usize, f32)> {
        self.entries.iter().map(|entry| {
            (
                entry.term() as usize,
                FREQUENCY[entry.count() as usize] * self.scale,
            )
        })
    }

    pub fn dot(&self, weights: &[f32]) -> f32 {
        let product =
            |entry: &Counted| FREQUENCY[entry.count() as usize] * weights[entry.term() as usize];
        // Four sums, so that the additions need not wait for each other.
        let (fours, rest) = self.entries.as_chunks::<4>();
        let sums = fours.iter().fold([0.0; 4], |sums, four| {
            std::array::from_fn(|at| sums[at] + product(&four[at]))
        });
        (sums.iter().sum::<f32>() + rest.iter().map(product).sum::<f32>()) * self.scale
    }

    pub fn add_to(&self, weights: &mut [f32], gains: &[f32], step: f32) {
        self.values()
            .for_each(|(column, value)| weights[column] += step * value * gains[column]);
    }

    pub fn squared_length(&self, gains: &[f32]) -> f32 {
        self.values()
            .map(|(column, value)| value * value * gains[column])
            .sum()
    }
}

#[derive(Default)]
pub struct Sparse {
    pub rows: Vec<[Part; 3]>,
    /// The squared inverse document frequency of each column.
    pub gains: Vec<f32>,
    /// The share of records that have each column's term.
    pub shares: Vec<f32>,
    columns: FxHashMap<u32, u32>,
}

impl Sparse {
    pub fn new(records: &[&Terms]) -> Self {
        let mut all: Vec<u32> = records
            .iter()
            .flat_map(|terms| Block::ALL.map(|block| terms.block(block)))
            .flatten()
            .map(|entry| entry.term())
            .collect();
        all.par_sort_unstable();
        let mut shared: Vec<_> = all
            .chunk_by(|a, b| a == b)
            .filter(|run| run.len() > 1)
            .map(|run| (run.len(), run[0]))
            .collect();
        drop(all);
        // Common terms first, so that the weights most often read stay in the processor's cache.
        shared.par_sort_unstable_by(|a, b| b.cmp(a));
        let total = records.len() as f32;

        let gain = |count: usize| (((total + 1.0) / (count as f32 + 1.0)).ln() + 1.0).powi(2);
        let mut sparse = Self {
            rows: Vec::new(),
            gains: shared.iter().map(|&(count, _)| gain(count)).collect(),
            shares: shared
                .iter()
                .map(|&(count, _)| count as f32 / total)
                .collect(),
            columns: shared
                .iter()
                .zip(0..)
                .map(|(&(_, term), column)| (term, column))
                .collect(),
        };
        sparse.rows = records
            .par_iter()
            .map(|terms| Block::ALL.map(|block| sparse.part(terms.block(block), gain(1))))
            .collect();
        sparse.soften_lengths();
        sparse
    }

    fn part(&self, terms: &[Counted], private_gain: f32) -> Part {
        let (mut entries, mut private) = (Vec::with_capacity(terms.len()), 0.0);
        for term in terms {
            match self.column(term.term()) {
                Some(column) => entries.push(Counted::new(column as u32, term.count())),
                None => private += FREQUENCY[term.count() as usize].powi(2) * private_gain,
            }
        }
        let part = Part {
            entries: entries.into(),
            scale: 1.0,
            private,
        };
        let squared = (part.squared_length(&self.gains) + private).max(f32::MIN_POSITIVE);
        Part {
            scale: squared.sqrt().recip(),
            private: private / squared,
            ..part
        }
    }

    /// At full unit length, a bare title's few words would each weigh too much against an article's.
    fn soften_lengths(&mut self) {
        let words = self
            .rows
            .iter_mut()
            .map(|row| &mut row[Block::Words as usize]);
        let parts: Vec<_> = words.filter(|part| !part.entries.is_empty()).collect();
        let usual = (parts
            .iter()
            .map(|part| f64::from(part.scale.ln()))
            .sum::<f64>()
            / parts.len() as f64)
            .exp() as f32;
        for part in parts {
            let factor = (usual / part.scale).powf(LENGTH_KEPT);
            (part.scale, part.private) = (part.scale * factor, part.private * factor * factor);
        }
    }

    pub fn column(&self, term: u32) -> Option<usize> {
        self.columns.get(&term).map(|&column| column as usize)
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
