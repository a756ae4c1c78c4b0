//! How much of two articles is the same, word for word.

use crate::domain::text::words;
use xxhash_rust::xxh3::xxh3_64;

const RUN: usize = 5;
const MIN_WORDS: usize = 60;
const MAX_WORDS: usize = 5_000;
const LEAD_RUNS: usize = 60;
const KEYS: usize = 6;
/// The least that a copy shares of the shorter text, of the longer text and of an opening.
const COPY_OF_SHORTER: f32 = 0.85;
const COPY_OF_LONGER: f32 = 0.5;
const COPY_OF_LEAD: f32 = 0.75;
const IDENTICAL_FROM: f32 = 0.99;
const SLIGHT_BELOW: f32 = 0.5;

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
        self.of_shorter >= COPY_OF_SHORTER
            && self.of_longer >= COPY_OF_LONGER
            && self.of_lead >= COPY_OF_LEAD
    }

    pub fn is_identical(self) -> bool {
        self.of_longer >= IDENTICAL_FROM
    }

    pub fn is_slight(self) -> bool {
        self.of_shorter < SLIGHT_BELOW
    }
}

fn digest_of_run(words: &[u64]) -> u32 {
    let mut digest = 0u64;
    for word in words {
        digest = digest.rotate_left(11) ^ word;
    }
    (digest >> u32::BITS) as u32
}

impl Shingles {
    pub fn new(text: &str) -> Option<Self> {
        let hashes: Vec<u64> = words(&text.to_lowercase())
            .take(MAX_WORDS)
            .map(|word| xxh3_64(word.as_bytes()))
            .collect();
        if hashes.len() < MIN_WORDS {
            return None;
        }
        let mut sorted: Vec<u32> = hashes.windows(RUN).map(digest_of_run).collect();
        let lead = sorted.iter().take(LEAD_RUNS).copied().collect();
        sorted.sort_unstable();
        sorted.dedup();
        Some(Self { sorted, lead })
    }

    /// The smallest digests: texts that overlap much almost surely share one of them. A firm's
    /// boilerplate can crowd them all, so one comes from the opening.
    pub fn keys(&self) -> impl Iterator<Item = i64> {
        let smallest = self.sorted.iter().take(KEYS).chain(self.lead.iter().min());
        smallest.map(|&digest| i64::from(digest))
    }

    pub fn overlap(&self, other: &Self) -> Overlap {
        let shared = shared_count(&self.sorted, &other.sorted) as f32;
        let mine = self.sorted.len() as f32;
        let theirs = other.sorted.len() as f32;
        Overlap {
            of_shorter: shared / mine.min(theirs),
            of_longer: shared / mine.max(theirs),
            of_lead: self
                .share_of_lead_in(other)
                .max(other.share_of_lead_in(self)),
        }
    }

    fn share_of_lead_in(&self, other: &Self) -> f32 {
        let is_shared = |run: &&u32| other.sorted.binary_search(run).is_ok();
        self.lead.iter().filter(is_shared).count() as f32 / self.lead.len() as f32
    }
}

/// How many items two sorted lists share.
pub fn shared_count<T: Ord>(a: &[T], b: &[T]) -> usize {
    let mut in_a = 0;
    let mut in_b = 0;
    let mut shared = 0;
    // Sums in place of branches, which a processor could not predict here.
    while let Some(x) = a.get(in_a)
        && let Some(y) = b.get(in_b)
    {
        shared += usize::from(x == y);
        in_a += usize::from(x <= y);
        in_b += usize::from(y <= x);
    }
    shared
}
