//! People's joins and splits of events.

use super::counters::Counter;
use super::{Project, Result};
use crate::domain::events::EventEdit;
use rusqlite::params;

impl Project {
    /// Those that were not undone, oldest first.
    pub fn event_edits(&self) -> Result<Vec<EventEdit>> {
        let sql = "SELECT record, other FROM event_edits e JOIN actions a ON a.id = action
                   WHERE undone_at IS NULL ORDER BY e.id";
        self.rows(sql, [], |row| {
            let record = row.get("record")?;
            Ok(match row.get("other")? {
                Some(other) => EventEdit::Join(record, other),
                None => EventEdit::Split(record),
            })
        })
    }

    pub fn add_event_edit(&self, action: i64, edit: EventEdit) -> Result<()> {
        let sql = "INSERT INTO event_edits (action, record, other) VALUES (?, ?, ?)";
        match edit {
            EventEdit::Join(record, other) => self.run(sql, params![action, record, other])?,
            EventEdit::Split(record) => self.run(sql, params![action, record, None::<i64>])?,
        }
        self.bump(Counter::Events)
    }
}
