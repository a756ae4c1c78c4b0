//! Screening replayed through the learning cycle, which sees a label only once its record has come up.

use super::cycle::{Learner, better_first, ordered};
use super::features::Features;
use super::metrics::{Gain, Measures};
use super::stopping::Sample;
use super::{Label, triage};
use crate::domain::settings::{Ranker, StopRule};
use serde::Serialize;
use std::sync::Arc;

pub struct Replay<'a> {
    pub features: Arc<Features>,
    pub labels: &'a [bool],
    pub ranker: Ranker,
    pub rule: StopRule,
    pub on_headlines: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub seed: u64,
    pub prior: Vec<usize>,
    /// Every row that was not known, as shown.
    pub order: Vec<usize>,
    /// How many had been shown when stopping was first advised, and when ranking was first called no better than chance.
    pub stop: Option<usize>,
    pub warned_at: Option<usize>,
    pub recall_at_stop: f64,
    pub measures: Option<Measures>,
    #[serde(skip)]
    pub gain: Gain,
}

impl Run {
    pub fn named_measures(&self) -> Vec<(&'static str, &'static str, f64)> {
        let screened = self
            .stop
            .map_or(1.0, |stop| stop as f64 / self.order.len().max(1) as f64);
        let stopping = [
            ("screened_at_stop", "Screened at advised stop", screened),
            (
                "recall_at_stop",
                "Recall at advised stop",
                self.recall_at_stop,
            ),
        ];
        self.measures
            .iter()
            .flat_map(Measures::named)
            .chain(stopping)
            .collect()
    }
}

impl Replay<'_> {
    fn start(&self, known: &[usize]) -> (Vec<Label>, Vec<usize>) {
        let mut is_known = vec![false; self.labels.len()];
        known.iter().for_each(|&row| is_known[row] = true);
        (
            known
                .iter()
                .map(|&row| Label {
                    row,
                    include: self.labels[row],
                })
                .collect(),
            (0..is_known.len()).filter(|&row| !is_known[row]).collect(),
        )
    }

    /// `counted` includes were in hand before the first record was shown.
    fn run(
        &self,
        seed: u64,
        prior: Vec<usize>,
        order: Vec<usize>,
        stop: Option<usize>,
        counted: usize,
    ) -> Run {
        let gain = Gain::new(order.iter().map(|&row| self.labels[row]));
        let missed = gain.found_at.len() - gain.found_within(stop.unwrap_or(gain.total));
        let recall_at_stop = 1.0 - missed as f64 / (counted + gain.found_at.len()).max(1) as f64;
        Run {
            seed,
            prior,
            order,
            stop,
            warned_at: None,
            recall_at_stop,
            measures: gain.measures(),
            gain,
        }
    }

    /// Retrains after every label, until the last include has come up and stopping has been advised.
    pub fn screen(&self, known: Vec<usize>, seed: u64) -> Run {
        let (mut labels, mut unread) = self.start(&known);
        let (at_start, in_all) = (
            labels.iter().filter(|label| label.include).count(),
            self.labels.iter().filter(|&&include| include).count(),
        );
        let on_headlines_until = if self.on_headlines { usize::MAX } else { 0 };
        let mut sample = Sample {
            found: at_start,
            unread: unread.len(),
            on_headlines_until,
            ..Sample::default()
        };
        let mut learner = Learner::new(self.features.clone(), self.ranker, seed);
        let (mut order, mut stop, mut warned_at) = (Vec::new(), None, None);
        loop {
            let scores = learner.scores(&labels);
            let best =
                (0..unread.len()).min_by(|&a, &b| better_first(scores, unread[a], unread[b]));
            let Some(best) = best.filter(|_| stop.is_none() || sample.found < in_all) else {
                order.extend(ordered(scores, unread.into_iter()));
                return Run {
                    warned_at,
                    ..self.run(seed, known, order, stop, at_start)
                };
            };
            let row = unread.swap_remove(best);
            order.push(row);
            labels.push(Label {
                row,
                include: self.labels[row],
            });
            sample.add_draw(self.labels[row]);
            stop = stop.or_else(|| sample.can_stop(self.rule).then_some(order.len()));
            warned_at = warned_at.or_else(|| {
                (stop.is_none() && sample.no_better_than_chance()).then_some(order.len())
            });
        }
    }

    /// Ranks the unknown rows once, and says how many of them need reading.
    pub fn update(&self, known: Vec<usize>, seed: u64, sensitivity: f64) -> Run {
        let (labels, new) = self.start(&known);
        let mut order = ordered(
            Learner::new(self.features.clone(), self.ranker, seed).scores(&labels),
            new.iter().copied(),
        );
        let spared = triage::triage(&self.features, self.ranker, &labels, &new, sensitivity)
            .map(|triage| triage.spared);
        order.sort_by_key(|row| {
            spared
                .as_ref()
                .is_some_and(|spared| spared.binary_search(row).is_ok())
        });
        self.run(
            seed,
            known,
            order,
            spared.map(|spared| new.len() - spared.len()),
            0,
        )
    }
}
