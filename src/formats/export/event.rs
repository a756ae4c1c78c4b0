//! What an export says of a record's event. An import leaves it out, since each project groups its own news.

use super::cell::Cell;

pub const EVENT_COLUMN: &str = "event";
pub const EVENT_COLUMNS: [&str; 2] = [EVENT_COLUMN, "decided_with_event"];

#[derive(Clone, Debug, Default)]
pub struct ExportedEvent {
    /// The lowest key in the event, and so the kept record's own where it is alone.
    pub key: i64,
    /// The record was decided from its headline, along with another report.
    pub is_decided_with_event: bool,
}

impl ExportedEvent {
    /// The cells under [`EVENT_COLUMNS`].
    pub(super) fn cells(&self) -> [Cell<'static>; EVENT_COLUMNS.len()] {
        let decided_with_event = self.is_decided_with_event.then_some(1_i64);
        [self.key.into(), decided_with_event.into()]
    }
}

/// Whether an export writes a column of exactly this name about events.
pub fn is_event_column(name: &str) -> bool {
    EVENT_COLUMNS.contains(&name)
}
