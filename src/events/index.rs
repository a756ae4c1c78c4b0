//! Which reports have each word, by which to find those that are worth comparing.

use super::tuning::{
    CANDIDATE_HALVING_DAYS, CANDIDATES, DAYS_OF_ONE_WEEK, NEIGHBOURS_IN_TIME, RECURRENCE_SAMPLE,
    WORDS_LOOKED_UP,
};
use super::words::{Form, Term, Word};
use super::{Pair, Profile};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::OnceLock;

/// How many reports one thread takes at a time.
const REPORTS_PER_TASK: usize = 1_000;

/// How the reports use one word.
#[derive(Default)]
pub(super) struct Usage {
    /// The reports that have it, as rising places in `Collection::by_date`.
    places: Vec<u32>,
    pub in_lower_case: u32,
    pub as_name: u32,
}

/// The words of one part of every report.
struct Index {
    part: fn(&Profile) -> &[Word],
    usages: FxHashMap<Term, Usage>,
}

impl Index {
    fn new(profiles: &[&Profile], by_date: &[usize], part: fn(&Profile) -> &[Word]) -> Self {
        let mut usages: FxHashMap<Term, Usage> = FxHashMap::default();
        for (place, &report) in by_date.iter().enumerate() {
            for word in part(profiles[report]) {
                let usage = usages.entry(word.term).or_default();
                usage.places.push(place as u32);
                usage.in_lower_case += u32::from(word.form == Form::LowerCase);
                usage.as_name += u32::from(word.form == Form::Name);
            }
        }
        Self { part, usages }
    }

    /// The places of each of the report's rarest words that another report has too.
    fn rarest(&self, profile: &Profile) -> Vec<&[u32]> {
        let words = (self.part)(profile).iter();
        let mut lists: Vec<&[u32]> = words.map(|word| &*self.usages[&word.term].places).collect();
        lists.retain(|places| places.len() > 1);
        lists.sort_by_key(|places| places.len());
        lists.truncate(WORDS_LOOKED_UP);
        lists
    }
}

pub(super) struct Collection<'a> {
    pub profiles: &'a [&'a Profile],
    /// The reports, undated ones first.
    by_date: Vec<usize>,
    /// Each report's place in `by_date`.
    places: Vec<u32>,
    /// The first day of the report at each place.
    days: Vec<Option<i32>>,
    headlines: Index,
    openings: Index,
    /// Each report's likeness to other weeks, once it has been asked for.
    likenesses: Vec<OnceLock<f32>>,
}

/// A report that shares words with the one that is looked up.
struct Neighbour {
    place: usize,
    closeness: f32,
}

impl<'a> Collection<'a> {
    pub fn new(profiles: &'a [&'a Profile]) -> Self {
        let first_day = |report: usize| profiles[report].days.map(|days| days.first);
        let mut by_date: Vec<usize> = (0..profiles.len()).collect();
        by_date.sort_by_cached_key(|&report| first_day(report));
        let mut places = vec![0; profiles.len()];
        for (place, &report) in by_date.iter().enumerate() {
            places[report] = place as u32;
        }
        let (headlines, openings) = rayon::join(
            || Index::new(profiles, &by_date, |profile| &profile.headline),
            || Index::new(profiles, &by_date, |profile| &profile.opening),
        );
        Self {
            profiles,
            days: by_date.iter().map(|&report| first_day(report)).collect(),
            by_date,
            places,
            headlines,
            openings,
            likenesses: vec![OnceLock::new(); profiles.len()],
        }
    }

    /// For a word of some report's headline.
    pub fn usage_in_headlines(&self, term: Term) -> &Usage {
        &self.headlines.usages[&term]
    }

    /// Pairs each of the reports with those that share the most rare words with it, near in time.
    pub fn candidates(&self, reports: &[usize]) -> Vec<Pair> {
        let of_task = |reports: &[usize]| {
            let mut weights = vec![0.0; self.profiles.len()];
            let mut pairs = Vec::new();
            for &report in reports {
                for index in [&self.headlines, &self.openings] {
                    for neighbour in self.neighbours(report, index, &mut weights) {
                        pairs.push(Pair::new(report, self.by_date[neighbour.place]));
                    }
                }
            }
            pairs
        };
        reports
            .par_chunks(REPORTS_PER_TASK)
            .flat_map_iter(of_task)
            .collect()
    }

    /// `weights` is room for a sum at each place. It is all zero before and after.
    fn neighbours(&self, report: usize, index: &Index, weights: &mut [f32]) -> Vec<Neighbour> {
        let own = self.places[report];
        let mut met = Vec::new();
        for places in index.rarest(self.profiles[report]) {
            let rarity = (self.profiles.len() as f32 / places.len() as f32).ln_1p();
            let at = places.partition_point(|&place| place < own);
            let before = &places[at.saturating_sub(NEIGHBOURS_IN_TIME)..at];
            let after = places[at + 1..].iter().take(NEIGHBOURS_IN_TIME);
            for &place in before.iter().chain(after) {
                let place = place as usize;
                if weights[place] == 0.0 {
                    met.push(place);
                }
                weights[place] += rarity;
            }
        }
        let mut neighbours = Vec::with_capacity(met.len());
        for place in met {
            let mut closeness = std::mem::take(&mut weights[place]);
            if let (Some(a), Some(b)) = (self.days[own as usize], self.days[place]) {
                closeness /= 1.0 + (a - b).abs() as f32 / CANDIDATE_HALVING_DAYS;
            }
            neighbours.push(Neighbour { place, closeness });
        }
        if neighbours.len() > CANDIDATES {
            neighbours
                .select_nth_unstable_by(CANDIDATES, |a, b| b.closeness.total_cmp(&a.closeness));
            neighbours.truncate(CANDIDATES);
        }
        neighbours
    }

    /// About how many headlines of other weeks have all the words that the pair's share.
    /// Words that recur so name a topic, not an event.
    pub fn recurrence(&self, pair: Pair, shared: &[Term]) -> f32 {
        let lists = shared
            .iter()
            .map(|&term| &self.usage_in_headlines(term).places);
        let Some(rarest) = lists.min_by_key(|places| places.len()) else {
            return 0.0;
        };
        let step = rarest.len().div_ceil(RECURRENCE_SAMPLE);
        let mut count = 0;
        for &place in rarest.iter().step_by(step) {
            let report = self.by_date[place as usize];
            let other = self.profiles[report];
            if report != pair.a
                && report != pair.b
                && shared.iter().all(|&term| other.headline_has(term))
                && !is_of_one_week(other, self.profiles[pair.a])
                && !is_of_one_week(other, self.profiles[pair.b])
            {
                count += step;
            }
        }
        count as f32
    }

    /// How alike the report's opening is to those of other weeks: its second highest likeness, since one may be a
    /// late report of the same event. It is high for texts that follow a formula, or that go over a running topic.
    pub fn likeness_to_other_weeks(&self, report: usize) -> f32 {
        *self.likenesses[report].get_or_init(|| {
            let profile = self.profiles[report];
            let mut likenesses = Vec::new();
            for other in self.alike_in_other_weeks(report) {
                likenesses.push(profile.likeness_of_openings(self.profiles[other]));
            }
            likenesses.sort_by(|a, b| b.total_cmp(a));
            likenesses.get(1).copied().unwrap_or(0.0)
        })
    }

    /// The dated reports of other weeks whose openings have the most of this one's rare words.
    fn alike_in_other_weeks(&self, report: usize) -> Vec<usize> {
        let Some(day) = self.days[self.places[report] as usize] else {
            return Vec::new();
        };
        let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
        for places in self.openings.rarest(self.profiles[report]) {
            let first_from =
                |day: i32| places.partition_point(|&place| self.days[place as usize] < Some(day));
            let earlier = &places[first_from(i32::MIN)..first_from(day - DAYS_OF_ONE_WEEK)];
            let later = &places[first_from(day + DAYS_OF_ONE_WEEK + 1)..];
            let before = earlier.iter().rev().take(NEIGHBOURS_IN_TIME);
            for &place in before.chain(later.iter().take(NEIGHBOURS_IN_TIME)) {
                *counts.entry(place).or_default() += 1;
            }
        }
        let mut met = Vec::from_iter(counts);
        if met.len() > CANDIDATES {
            met.select_nth_unstable_by_key(CANDIDATES, |&(place, count)| (Reverse(count), place));
            met.truncate(CANDIDATES);
        }
        met.iter()
            .map(|&(place, _)| self.by_date[place as usize])
            .collect()
    }
}

fn is_of_one_week(a: &Profile, b: &Profile) -> bool {
    a.has_exact_date() && b.has_exact_date() && a.days_from(b) <= DAYS_OF_ONE_WEEK
}
