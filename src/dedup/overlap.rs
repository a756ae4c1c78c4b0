//! How much of two articles is the same, word for word.

use crate::domain::text::words;
use xxhash_rust::xxh3::xxh3_64;

const RUN: usize = 5;
const MIN_WORDS: usize = 60;
const MAX_WORDS: usize = 5_000;
const LEAD_RUNS: usize = 60;
const KEYS: usize = 6;

/// Digests of every run of five words.
pub struct Shingles {
    sorted: Vec<u32>,
    lead: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Overlap {
    /// The shares of the shorter and of the longer text that stand in the other.
    of_shorter: f32,
    of_longer: f32,
    /// The better share of one text's opening that stands in the other.
    of_lead: f32,
}

impl Overlap {
    /// Releases from one firm share their boilerplate but not their opening, and a round-up
    /// that quotes an article is mostly other things.
    pub fn is_copy(self) -> bool {
        self.of_shorter >= 0.85 && self.of_longer >= 0.5 && self.of_lead >= 0.75
    }

    pub fn is_identical(self) -> bool {
        self.of_longer >= 0.99
    }

    pub fn is_slight(self) -> bool {
        self.of_shorter < 0.5
    }
}

impl Shingles {
    pub fn new(text: &str) -> Option<Self> {
        let hashes: Vec<u64> = words(&text.to_lowercase())
            .take(MAX_WORDS)
            .map(|word| xxh3_64(word.as_bytes()))
            .collect();
        let digest = |run: &[u64]| {
            (run.iter()
                .fold(0u64, |sum, word| sum.rotate_left(11) ^ word)
                >> 32) as u32
        };
        let mut sorted: Vec<u32> = hashes.windows(RUN).map(digest).collect();
        let lead = sorted.iter().take(LEAD_RUNS).copied().collect();
        sorted.sort_unstable();
        sorted.dedup();
        (hashes.len() >= MIN_WORDS).then_some(Self { sorted, lead })
    }

    /// The smallest digests: texts that overlap much almost surely share one of them. A firm's
    /// boilerplate can crowd them all, so one comes from the opening.
    pub fn keys(&self) -> impl Iterator<Item = i64> {
        let smallest = self.sorted.iter().take(KEYS).chain(self.lead.iter().min());
        smallest.map(|&digest| i64::from(digest))
    }

    pub fn overlap(&self, other: &Self) -> Overlap {
        let shared = shared_count(&self.sorted, &other.sorted) as f32;
        let lead = |a: &Self, b: &Self| {
            a.lead
                .iter()
                .filter(|run| b.sorted.binary_search(run).is_ok())
                .count() as f32
                / a.lead.len() as f32
        };
        let (mine, theirs) = (self.sorted.len() as f32, other.sorted.len() as f32);
        Overlap {
            of_shorter: shared / mine.min(theirs),
            of_longer: shared / mine.max(theirs),
            of_lead: lead(self, other).max(lead(other, self)),
        }
    }
}

/// How many items two sorted lists share.
pub fn shared_count<T: Ord>(a: &[T], b: &[T]) -> usize {
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        shared += usize::from(x == y);
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    shared
}
