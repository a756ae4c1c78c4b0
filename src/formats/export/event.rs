//! What an export says of a record's event. An import leaves it out, since each project groups its own news.

use super::cell::Cell;
use crate::domain::ids::RecordId;
use crate::domain::vote::EventVote;

pub const EVENT_COLUMN: &str = "event";
pub(super) const EVENT_COLUMNS: [&str; 2] = [EVENT_COLUMN, "decided_with_event"];
/// Only in a table with one row for each event.
pub(super) const BY_EVENT_COLUMNS: [&str; 2] = ["event_reports", "event_keys"];
pub(super) const EVENT_VOTE_COLUMN: &str = "llm_event_vote_model_labelled";

#[derive(Clone, Debug, Default)]
pub struct ExportedEvent {
    /// The lowest key in the event, and so the kept record's own where it is alone.
    pub key: i64,
    pub has_other_reports: bool,
    /// The record was decided from its headline, along with another report.
    pub is_decided_with_event: bool,
    /// In an export by event, the records that the row stands for.
    pub report_keys: Vec<RecordId>,
    /// Only where the record has no vote of its own.
    pub vote: Option<EventVote>,
}

impl ExportedEvent {
    pub(super) fn cells(&self) -> [Cell<'static>; EVENT_COLUMNS.len()] {
        let decided_with_event = self.is_decided_with_event.then_some(1_i64);
        [self.key.into(), decided_with_event.into()]
    }

    pub(super) fn by_event_cells(&self) -> [Cell<'static>; BY_EVENT_COLUMNS.len()] {
        [self.report_keys.len().into(), self.listed_keys().into()]
    }

    /// The same for RIS, as parts of the note on where the record came from.
    pub(super) fn provenance(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if self.has_other_reports {
            parts.push(format!("Event: {}", self.key));
        }
        if self.report_keys.len() > 1 {
            let count = self.report_keys.len();
            parts.push(format!("Reports: {count} (records {})", self.listed_keys()));
        }
        if self.is_decided_with_event {
            parts.push("Decided with its event".to_owned());
        }
        if let Some(vote) = self.vote {
            parts.push(format!("LLM vote: {vote} (model-labelled)"));
        }
        parts
    }

    fn listed_keys(&self) -> String {
        let keys: Vec<_> = self.report_keys.iter().map(ToString::to_string).collect();
        keys.join("; ")
    }
}

/// Whether an export writes a column of exactly this name about events.
pub fn is_event_column(name: &str) -> bool {
    EVENT_COLUMNS.contains(&name) || BY_EVENT_COLUMNS.contains(&name) || name == EVENT_VOTE_COLUMN
}
