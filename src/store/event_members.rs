//! Which records the rules put in one event.

use super::counters::Counter;
use super::{Project, Result};
use crate::domain::events::EventMember;
use crate::domain::ids::RecordId;
use rusqlite::params;

impl Project {
    pub fn event_members(&self) -> Result<Vec<EventMember>> {
        self.rows("SELECT record, label FROM event_members", [], |row| {
            Ok(EventMember {
                record: row.get("record")?,
                label: row.get("label")?,
            })
        })
    }

    /// Passes over records that have gone meanwhile.
    pub fn save_event_members(&self, members: &[EventMember], alone: &[RecordId]) -> Result<()> {
        self.write(|| {
            for member in members {
                let sql = "REPLACE INTO event_members SELECT id, ? FROM records WHERE id = ?";
                self.run(sql, params![member.label, member.record])?;
            }
            for record in alone {
                self.run("DELETE FROM event_members WHERE record = ?", [record])?;
            }
            self.bump(Counter::Events)
        })
    }
}
