//! What has been read, in the order of reading.

use super::Review;
use crate::domain::decision::{Decision, Standing};
use crate::domain::ids::RecordId;
use rustc_hash::FxHashSet;

/// A kept record that a person has decided.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    pub record: RecordId,
    /// The key of the event that it is in now, whichever it was in at the time.
    pub event: RecordId,
    pub standing: Standing,
    /// The decision that took it out of the queue.
    pub first: &'a Decision,
}

impl Review {
    /// Within one action, a card's own record comes before the reports that were decided with it.
    pub fn readings(&self) -> Vec<Reading<'_>> {
        let mut readings = Vec::new();
        for (record, standing, first) in self.ledger.read_in_order() {
            readings.push(Reading {
                record,
                event: self.events.key(record),
                standing,
                first,
            });
        }
        readings.sort_by_key(|reading| (reading.first.action, reading.first.with_event));
        readings
    }

    /// What there is to learn from: each event's first report to be read, and the first to be decided otherwise.
    pub fn readings_without_repeats(&self) -> Vec<Reading<'_>> {
        let mut readings = self.readings();
        if self.events.repeats() > 0 {
            let mut seen = FxHashSet::default();
            readings.retain(|reading| seen.insert((reading.event, reading.standing.label())));
        }
        readings
    }

    /// One included report of each event that has any, lowest key first.
    pub fn includes_without_repeats(&self) -> Vec<RecordId> {
        let mut includes = Vec::new();
        for reading in self.readings_without_repeats() {
            if reading.standing == Standing::Include && self.is_kept(reading.record) {
                includes.push(reading.record);
            }
        }
        includes.sort_unstable();
        includes
    }
}
