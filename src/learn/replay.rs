//! Screening replayed through the learning cycle, which sees a label only once its record has come up.
//!
//! An event is one card. It comes up at its best report, each of its reports gets its true label, and it is an
//! include if any of them is.

use super::cycle::Learner;
use super::features::Features;
use super::metrics::{Gain, Measure, Measures};
use super::order::{better_first, ordered};
use super::stopping::Sample;
use super::triage::triage;
use super::{Label, includes};
use crate::domain::settings::{Ranker, StopRule};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::sync::Arc;

pub struct Replay<'a> {
    pub features: Arc<Features>,
    /// Whether each row is an include.
    pub labels: &'a [bool],
    pub ranker: Ranker,
    pub stop_rule: StopRule,
    /// Whether most records have no text.
    pub on_headlines: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub seed: u64,
    /// The rows known at the start.
    pub prior: Vec<usize>,
    /// The row that was read of each event that was not known, as shown.
    pub order: Vec<usize>,
    /// How many had been shown when stopping was first advised.
    pub stop: Option<usize>,
    /// How many had been shown when ranking was first called no better than chance.
    pub warned_at: Option<usize>,
    pub recall_at_stop: f64,
    pub measures: Option<Measures>,
    #[serde(skip)]
    pub gain: Gain,
}

impl Run {
    /// The measures of the order, and then those of the advice to stop.
    pub fn all_measures(&self) -> Vec<Measure> {
        let screened = match self.stop {
            Some(stop) => stop as f64 / self.order.len().max(1) as f64,
            None => 1.0,
        };
        let mut all = Vec::new();
        if let Some(measures) = &self.measures {
            all.extend(measures.listed());
        }
        all.push(Measure::new(
            "screened_at_stop",
            "Screened at advised stop",
            screened,
        ));
        all.push(Measure::new(
            "recall_at_stop",
            "Recall at advised stop",
            self.recall_at_stop,
        ));
        all
    }
}

/// What a screener was shown. The fields are those of [`Run`].
#[derive(Default)]
struct Shown {
    order: Vec<usize>,
    stop: Option<usize>,
    warned_at: Option<usize>,
}

impl Replay<'_> {
    /// Retrains after every label, until the last include has come up and stopping has been advised.
    pub fn screen(&self, known: Vec<usize>, seed: u64) -> Run {
        let mut labels = self.labels_of(&known);
        let events = &self.features.events;
        let mut unread = events.unlabelled(&labels, self.labels.len());
        let known_includes = includes(&labels).count();
        let all_includes = self.included_events();
        let mut sample = Sample {
            found: known_includes,
            unread: unread.len(),
            on_headlines_until: if self.on_headlines { usize::MAX } else { 0 },
            ..Sample::default()
        };
        let mut learner = Learner::new(self.features.clone(), self.ranker, seed);
        let mut shown = Shown::default();

        while shown.stop.is_none() || sample.found < all_includes {
            let Some(row) = self.take_best(&mut unread, learner.scores(&labels)) else {
                break;
            };
            shown.order.push(row);
            labels.extend(self.labels_of_card(row));
            sample.add_draw(self.is_included(row));
            if shown.stop.is_some() {
                continue;
            }
            if sample.can_stop(self.stop_rule) {
                shown.stop = Some(shown.order.len());
            } else if shown.warned_at.is_none() && sample.no_better_than_chance() {
                shown.warned_at = Some(shown.order.len());
            }
        }
        if !unread.is_empty() {
            let rest = self.cards_in_order(&unread, learner.scores(&labels));
            shown.order.extend(rest);
        }
        self.measured(shown, seed, known, known_includes)
    }

    /// Ranks the unknown events once, and says how many of them need reading.
    pub fn update(&self, known: Vec<usize>, seed: u64, sensitivity: f64) -> Run {
        let labels = self.labels_of(&known);
        let events = &self.features.events;
        let new_events = events.unlabelled(&labels, self.labels.len());
        let mut new_rows: Vec<_> = new_events
            .iter()
            .flat_map(|&event| events.reports(event))
            .collect();
        new_rows.sort_unstable();
        let mut learner = Learner::new(self.features.clone(), self.ranker, seed);
        let mut shown = Shown {
            order: self.cards_in_order(&new_events, learner.scores(&labels)),
            ..Shown::default()
        };
        if let Some(advice) = triage(&self.features, self.ranker, &labels, &new_rows, sensitivity) {
            let is_spared = |&row: &usize| {
                let mut reports = events.reports(row);
                reports.all(|report| advice.spared.binary_search(&report).is_ok())
            };
            // The spared events go last, and each part keeps its order.
            shown.order.sort_by_cached_key(is_spared);
            shown.stop = Some(shown.order.partition_point(|row| !is_spared(row)));
        }
        // An update's recall is of its new includes alone.
        self.measured(shown, seed, known, 0)
    }

    pub fn included_events(&self) -> usize {
        let events = self.features.events.all(self.labels.len());
        events.filter(|&event| self.is_included(event)).count()
    }

    /// Whether any report of this row's event is an include.
    fn is_included(&self, row: usize) -> bool {
        let mut reports = self.features.events.reports(row);
        reports.any(|report| self.labels[report])
    }

    /// The label of the row that was read, and of the first other report that differs.
    fn labels_of_card(&self, read: usize) -> impl Iterator<Item = Label> {
        let mut reports = self.features.events.reports(read);
        let differing = reports.find(|&report| self.labels[report] != self.labels[read]);
        std::iter::once(read).chain(differing).map(|row| Label {
            row,
            include: self.labels[row],
        })
    }

    /// A known row makes its whole event known.
    fn labels_of(&self, rows: &[usize]) -> Vec<Label> {
        let mut seen = FxHashSet::default();
        let mut labels = Vec::new();
        for &row in rows {
            if seen.insert(self.features.events.event_of(row)) {
                labels.extend(self.labels_of_card(row));
            }
        }
        labels
    }

    /// The best report of each of these events, best first.
    fn cards_in_order(&self, unread: &[usize], scores: &[f32]) -> Vec<usize> {
        let events = &self.features.events;
        ordered(
            scores,
            unread
                .iter()
                .map(|&event| events.best_report(event, scores)),
        )
    }

    /// Takes out the event that comes up next, and returns the report to read.
    fn take_best(&self, unread: &mut Vec<usize>, scores: &[f32]) -> Option<usize> {
        let events = &self.features.events;
        let (index, row) = unread
            .iter()
            .map(|&event| events.best_report(event, scores))
            .enumerate()
            .min_by(|&(_, a), &(_, b)| better_first(scores, a, b))?;
        unread.swap_remove(index);
        Some(row)
    }

    /// `known_includes` count towards recall, though they were never shown.
    fn measured(&self, shown: Shown, seed: u64, prior: Vec<usize>, known_includes: usize) -> Run {
        let gain = Gain::new(shown.order.iter().map(|&row| self.is_included(row)));
        let missed = gain.found_at.len() - gain.found_within(shown.stop.unwrap_or(gain.total));
        let all_includes = known_includes + gain.found_at.len();
        Run {
            seed,
            prior,
            order: shown.order,
            stop: shown.stop,
            warned_at: shown.warned_at,
            recall_at_stop: 1.0 - missed as f64 / all_includes.max(1) as f64,
            measures: gain.measures(),
            gain,
        }
    }
}
