//! Which rows report one event.

use super::Label;
use super::order::better_first;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// An event is known by its first row. By default, every row is an event of its own.
#[derive(Clone, Debug, Default)]
pub struct RowEvents {
    /// For each row, the first and the next row of its event. Both are empty if every row is alone.
    first: Vec<usize>,
    next: Vec<Option<usize>>,
}

impl RowEvents {
    /// From the name of each row's event. A row with none is alone.
    pub fn new<Name: Eq + Hash>(names: impl IntoIterator<Item = Option<Name>>) -> Self {
        let mut events = Self::default();
        let mut last_rows = FxHashMap::default();
        for (row, name) in names.into_iter().enumerate() {
            events.first.push(row);
            events.next.push(None);
            if let Some(name) = name
                && let Some(previous) = last_rows.insert(name, row)
            {
                events.first[row] = events.first[previous];
                events.next[previous] = Some(row);
            }
        }
        if events.next.iter().all(Option::is_none) {
            return Self::default();
        }
        events
    }

    pub fn event_of(&self, row: usize) -> usize {
        self.first.get(row).copied().unwrap_or(row)
    }

    /// The events among `row_count` rows.
    pub fn all(&self, row_count: usize) -> impl Iterator<Item = usize> {
        (0..row_count).filter(|&row| self.event_of(row) == row)
    }

    /// The rows of a row's event, itself among them.
    pub fn reports(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.event_of(row)), |&report| {
            self.next.get(report).copied().flatten()
        })
    }

    /// The events, among `row_count` rows, of which no report has a label.
    pub(super) fn unlabelled(&self, labels: &[Label], row_count: usize) -> Vec<usize> {
        let mut is_labelled = vec![false; row_count];
        for label in labels {
            is_labelled[self.event_of(label.row)] = true;
        }
        self.all(row_count)
            .filter(|&event| !is_labelled[event])
            .collect()
    }

    /// The report at which an event comes up.
    pub(super) fn best_report(&self, event: usize, scores: &[f32]) -> usize {
        // This is asked for every row, and most projects have no repeats.
        if self.first.is_empty() {
            return event;
        }
        self.reports(event)
            .min_by(|&a, &b| better_first(scores, a, b))
            .unwrap_or(event)
    }

    /// How many reports each row's event has.
    pub(super) fn sizes(&self, row_count: usize) -> Vec<usize> {
        let mut counts = vec![0; row_count];
        for row in 0..row_count {
            counts[self.event_of(row)] += 1;
        }
        (0..row_count)
            .map(|row| counts[self.event_of(row)])
            .collect()
    }
}
