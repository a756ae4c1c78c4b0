//! Where each screener left off.

use super::counters::Counter;
use super::{Project, Result};
use crate::domain::ids::RecordId;
use rusqlite::params;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bookmark {
    /// The record that the screener's queue opens at.
    pub record: Option<RecordId>,
    /// The tag that this screener's queue is ranked towards.
    pub focus_tag: Option<String>,
}

impl Project {
    pub fn bookmark(&self, reviewer: &str) -> Result<Bookmark> {
        let sql = "SELECT record, focus_tag FROM places WHERE reviewer = ?";
        let bookmark = self.optional_row(sql, [reviewer], |row| {
            Ok(Bookmark {
                record: row.get("record")?,
                focus_tag: row.get("focus_tag")?,
            })
        })?;
        Ok(bookmark.unwrap_or_default())
    }

    pub fn set_bookmark(&self, reviewer: &str, bookmark: &Bookmark) -> Result<()> {
        self.write(|| {
            let before = self.bookmark(reviewer)?;
            if before.focus_tag != bookmark.focus_tag {
                self.bump(Counter::Settings)?;
            }
            if before != *bookmark {
                let sql = "REPLACE INTO places VALUES (?, ?, ?)";
                self.run(sql, params![reviewer, bookmark.record, bookmark.focus_tag])?;
            }
            Ok(())
        })
    }
}
