//! Screening replayed through the learning cycle, which sees a label only once its record has come up.

use super::cycle::Learner;
use super::features::Features;
use super::metrics::{Gain, Measure, Measures};
use super::order::{better_first, ordered};
use super::stopping::Sample;
use super::triage::triage;
use super::{Label, includes, unlabelled_rows};
use crate::domain::settings::{Ranker, StopRule};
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
    /// Every row that was not known, as shown.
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
        let mut unread = unlabelled_rows(&labels, self.labels.len());
        let known_includes = includes(&labels).count();
        let all_includes = self.labels.iter().filter(|&&include| include).count();
        let mut sample = Sample {
            found: known_includes,
            unread: unread.len(),
            on_headlines_until: if self.on_headlines { usize::MAX } else { 0 },
            ..Sample::default()
        };
        let mut learner = Learner::new(self.features.clone(), self.ranker, seed);
        let mut shown = Shown::default();

        while shown.stop.is_none() || sample.found < all_includes {
            let Some(row) = take_best(&mut unread, learner.scores(&labels)) else {
                break;
            };
            let include = self.labels[row];
            shown.order.push(row);
            labels.push(Label { row, include });
            sample.add_draw(include);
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
            let rest = ordered(learner.scores(&labels), unread.into_iter());
            shown.order.extend(rest);
        }
        self.measured(shown, seed, known, known_includes)
    }

    /// Ranks the unknown rows once, and says how many of them need reading.
    pub fn update(&self, known: Vec<usize>, seed: u64, sensitivity: f64) -> Run {
        let labels = self.labels_of(&known);
        let new_rows = unlabelled_rows(&labels, self.labels.len());
        let mut learner = Learner::new(self.features.clone(), self.ranker, seed);
        let mut shown = Shown {
            order: ordered(learner.scores(&labels), new_rows.iter().copied()),
            ..Shown::default()
        };
        if let Some(advice) = triage(&self.features, self.ranker, &labels, &new_rows, sensitivity) {
            // The spared rows go last, and each part keeps its order.
            shown
                .order
                .sort_by_key(|row| advice.spared.binary_search(row).is_ok());
            shown.stop = Some(new_rows.len() - advice.spared.len());
        }
        // An update's recall is of its new includes alone.
        self.measured(shown, seed, known, 0)
    }

    fn labels_of(&self, rows: &[usize]) -> Vec<Label> {
        rows.iter()
            .map(|&row| Label {
                row,
                include: self.labels[row],
            })
            .collect()
    }

    /// `known_includes` count towards recall, though they were never shown.
    fn measured(&self, shown: Shown, seed: u64, prior: Vec<usize>, known_includes: usize) -> Run {
        let gain = Gain::new(shown.order.iter().map(|&row| self.labels[row]));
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

fn take_best(rows: &mut Vec<usize>, scores: &[f32]) -> Option<usize> {
    let best = (0..rows.len()).min_by(|&a, &b| better_first(scores, rows[a], rows[b]))?;
    Some(rows.swap_remove(best))
}
