//! Average linkage: the likeliest two groups are joined, for as long as any score above zero.

use super::Pair;
use super::names::{self, Naming};
use super::score::Scorer;
use super::tuning::{GROUP_SAMPLE, MOST_SUPPORTING_PAIRS, POSSIBLE_NAMES_DIFFER, TOLERATED_FALL};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;

/// Scores are queued as whole numbers, in steps of one over this.
const SCORE_STEPS: f32 = 10_000.0;

/// Two reports whose groups scored above zero. The greatest is the likeliest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Join {
    steps: i32,
    pair: Pair,
}

impl Join {
    fn new(pair: Pair, score: f32) -> Self {
        Self {
            steps: (score * SCORE_STEPS) as i32,
            pair,
        }
    }

    fn score(&self) -> f32 {
        self.steps as f32 / SCORE_STEPS
    }
}

/// A group is known by one of its reports.
struct Linkage<'a> {
    scorer: &'a Scorer<'a>,
    group_of: Vec<usize>,
    /// Empty for a report by which no group is known.
    members: Vec<Vec<usize>>,
    /// The pairs that have been scored so far.
    scores: FxHashMap<Pair, f32>,
}

/// Grows `events` along the `candidates`, and returns every group of several reports.
pub(super) fn link(
    scorer: &Scorer,
    events: Vec<Vec<usize>>,
    candidates: &[Pair],
) -> Vec<Vec<usize>> {
    let count = scorer.collection.profiles.len();
    let mut linkage = Linkage {
        scorer,
        group_of: (0..count).collect(),
        members: (0..count).map(|report| vec![report]).collect(),
        scores: promising(scorer, candidates),
    };
    for event in events {
        for &report in &event {
            linkage.join(Pair::new(event[0], report));
        }
    }
    let mut links: Vec<Pair> = linkage.scores.keys().copied().collect();
    // A group that has grown may take in a report that its parts could not.
    let mut has_joined = true;
    while has_joined {
        links = linkage.between_groups(&links);
        has_joined = linkage.join_along(&links);
    }
    let mut groups = linkage.members;
    groups.retain(|group| group.len() > 1);
    groups
}

/// The scores of the candidates that would be above zero with the most support.
fn promising(scorer: &Scorer, candidates: &[Pair]) -> FxHashMap<Pair, f32> {
    let floor = -support(MOST_SUPPORTING_PAIRS);
    candidates
        .par_iter()
        .map(|&pair| (pair, scorer.score_above(pair, floor)))
        .filter(|&(_, score)| score > floor)
        .collect()
}

fn support(pairs: usize) -> f32 {
    (pairs.min(MOST_SUPPORTING_PAIRS) as f32).ln()
}

impl Linkage<'_> {
    fn groups_of(&self, pair: Pair) -> Pair {
        Pair::new(self.group_of[pair.a], self.group_of[pair.b])
    }

    /// The pairs of different groups that the links connect, each once.
    fn between_groups(&self, links: &[Pair]) -> Vec<Pair> {
        let mut pairs: Vec<Pair> = links.iter().map(|&link| self.groups_of(link)).collect();
        pairs.retain(|pair| pair.a != pair.b);
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Says whether any groups were joined.
    fn join_along(&mut self, links: &[Pair]) -> bool {
        let mut queue = BinaryHeap::new();
        for &link in links {
            if let Some(score) = self.score_to_join(link) {
                queue.push(Join::new(link, score));
            }
        }
        let mut has_joined = false;
        while let Some(queued) = queue.pop() {
            // Either group may have grown since it was queued.
            let Some(score) = self.score_to_join(queued.pair) else {
                continue;
            };
            if score < queued.score() - TOLERATED_FALL {
                queue.push(Join::new(queued.pair, score));
            } else {
                self.join(queued.pair);
                has_joined = true;
            }
        }
        has_joined
    }

    /// The score of the two reports' groups, if they are two and belong together.
    fn score_to_join(&mut self, link: Pair) -> Option<f32> {
        let groups = self.groups_of(link);
        if groups.a == groups.b {
            return None;
        }
        let first = self.sample(groups.a);
        let second = self.sample(groups.b);
        let mut score = self.average(&first, &second);
        if score <= 0.0 {
            return None;
        }
        match names::difference(self.scorer.collection, &first, &second) {
            Naming::Sure => return None,
            Naming::Possible => score += POSSIBLE_NAMES_DIFFER,
            Naming::None => {}
        }
        (score > 0.0).then_some(score)
    }

    fn average(&mut self, first: &[usize], second: &[usize]) -> f32 {
        let pairs = first.len() * second.len();
        let mut sum = 0.0;
        for &a in first {
            for &b in second {
                let pair = Pair::new(a, b);
                sum += *self
                    .scores
                    .entry(pair)
                    .or_insert_with(|| self.scorer.score(pair));
                if !self.scorer.is_by_texts(pair) {
                    sum += support(pairs);
                }
            }
        }
        sum / pairs as f32
    }

    /// Reports from all parts of the group.
    fn sample(&self, group: usize) -> Vec<usize> {
        let members = &self.members[group];
        let step = members.len().div_ceil(GROUP_SAMPLE);
        members.iter().copied().step_by(step).collect()
    }

    fn join(&mut self, link: Pair) {
        let groups = self.groups_of(link);
        if groups.a == groups.b {
            return;
        }
        let mut larger = groups.a;
        let mut smaller = groups.b;
        if self.members[larger].len() < self.members[smaller].len() {
            std::mem::swap(&mut larger, &mut smaller);
        }
        for report in std::mem::take(&mut self.members[smaller]) {
            self.group_of[report] = larger;
            self.members[larger].push(report);
        }
    }
}
