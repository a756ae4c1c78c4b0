//! Which news reports are about one event. No I/O and no clock.
//!
//! Each report is reduced to a [`Profile`]. Reports that share rare words near in time are candidates, each such pair
//! gets a score, and groups are joined while their pairs score above zero on average.

mod index;
mod linkage;
mod names;
mod profile;
mod score;
mod tuning;
mod words;

pub use profile::Profile;
pub use score::Vectors;
pub use tuning::RULES_VERSION;

use index::Collection;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Two reports, by their positions in the list of profiles, the earlier first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Pair {
    a: usize,
    b: usize,
}

impl Pair {
    fn new(a: usize, b: usize) -> Self {
        Self {
            a: a.min(b),
            b: a.max(b),
        }
    }
}

/// One round of grouping, in two steps, so that the caller loads only the vectors that it needs.
/// Reports are known by their positions in the list of profiles.
pub struct Regrouping<'a> {
    collection: Collection<'a>,
    /// The events that stand, without the changed reports.
    events: Vec<Vec<usize>>,
    candidates: Vec<Pair>,
}

impl<'a> Regrouping<'a> {
    /// The `changed` reports leave their `events` and are placed anew. The others stay together, unless most
    /// reports have changed: then so has what is known about names and common words, and all are placed anew.
    pub fn new(
        profiles: &'a [&'a Profile],
        mut events: Vec<Vec<usize>>,
        changed: &[usize],
    ) -> Self {
        let collection = Collection::new(profiles);
        let mut placed: FxHashSet<usize> = changed.iter().copied().collect();
        if changed.len() * 2 > profiles.len() {
            placed.extend(0..profiles.len());
        }
        for event in &mut events {
            event.retain(|report| !placed.contains(report));
        }
        let mut placed = Vec::from_iter(placed);
        placed.sort_unstable();
        let mut candidates = collection.candidates(&placed);
        candidates.par_sort_unstable();
        candidates.dedup();
        Self {
            collection,
            events,
            candidates,
        }
    }

    /// The reports that may be compared.
    pub fn compared(&self) -> Vec<usize> {
        let mut reports = FxHashSet::default();
        for pair in &self.candidates {
            reports.extend([pair.a, pair.b]);
        }
        for event in &self.events {
            if event.iter().any(|report| reports.contains(report)) {
                reports.extend(event);
            }
        }
        let mut reports = Vec::from_iter(reports);
        reports.sort_unstable();
        reports
    }

    /// Every event that has several reports. A report without vectors is judged by its words.
    pub fn finish(self, vectors: &FxHashMap<usize, Vectors>) -> Vec<Vec<usize>> {
        let scorer = score::Scorer {
            collection: &self.collection,
            vectors,
        };
        linkage::link(&scorer, self.events, &self.candidates)
    }
}
