//! The part of a project that the advice on stopping concerns: what came since the last round was closed.

use crate::app::project::review::{Period, Review};
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::round::Round;
use crate::domain::text::counted;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// The events with a report that came in the open round. Until a round is closed, that is all of them.
pub(super) struct OpenRound {
    period: Period,
    /// For each older event that has one, its first report in this round.
    first_new_reports: FxHashMap<RecordId, RecordId>,
}

impl OpenRound {
    pub fn new(review: &Review) -> Self {
        let period = review.open_round();
        let mut first_new_reports = FxHashMap::default();
        for reports in review.events.with_several_reports() {
            if reports.iter().all(|&report| period.has(report)) {
                continue;
            }
            if let Some(first) = reports
                .iter()
                .copied()
                .filter(|&report| period.has(report))
                .min()
            {
                first_new_reports.insert(review.events.key(first), first);
            }
        }
        Self {
            period,
            first_new_reports,
        }
    }

    /// The record with which an event entered this round, if it has.
    pub fn arrival(&self, event: RecordId) -> Option<RecordId> {
        if self.period.has(event) {
            Some(event)
        } else {
            self.first_new_reports.get(&event).copied()
        }
    }

    pub fn has_reading(&self, event: RecordId, action: i64) -> bool {
        action > self.period.start.last_action && self.arrival(event).is_some()
    }
}

/// How far the open round has come, once an earlier one is closed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RoundProgress {
    /// The name of the round before.
    pub after: String,
    pub records: usize,
    pub included: usize,
    pub unscreened: usize,
    pub cards_left: usize,
    pub latecomer_cards: usize,
    /// Unscreened records of earlier rounds. They stay in the queue, and the advice says nothing of them.
    pub left_unread: usize,
}

impl RoundProgress {
    pub(super) fn new(review: &Review, last: &Round, read_events: &FxHashSet<RecordId>) -> Self {
        let period = Period::after(last);
        let mut progress = Self {
            after: last.name.clone(),
            ..Self::default()
        };
        let mut cards = FxHashSet::default();
        for &record in &review.records {
            let standing = review.standing(record);
            if !period.has(record) {
                progress.left_unread += usize::from(standing == Standing::Unscreened);
                continue;
            }
            progress.records += 1;
            progress.included += usize::from(standing == Standing::Include);
            if standing == Standing::Unscreened {
                progress.unscreened += 1;
                cards.insert(review.events.key(record));
            }
        }
        progress.cards_left = cards.len();
        progress.latecomer_cards = cards.intersection(read_events).count();
        progress
    }

    /// What the advice covers and what it does not. Each sentence starts with a space.
    pub(super) fn scope(&self) -> String {
        let mut text = String::new();
        if self.unscreened > 0 {
            let records = counted(self.records, "record");
            text += &format!(" That is for the {records} added since \"{}\".", self.after);
        }
        if self.left_unread > 0 {
            let records = counted(self.left_unread, "record");
            text += &format!(
                " Not counted, and still in the queue: {records} left unread in earlier rounds."
            );
        }
        text
    }
}
