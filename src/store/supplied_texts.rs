//! Texts that a screener supplied, and the texts that undoing this would bring back.

use super::values::Json;
use super::{Project, Result};
use crate::domain::ids::RecordId;
use crate::domain::record::{FullText, TextStatus};
use rusqlite::params;
use serde::{Deserialize, Serialize};

/// A text that waits for undo or redo to bring it back.
#[derive(Serialize, Deserialize)]
struct OtherText {
    status: TextStatus,
    body: String,
    detail: String,
    canonical_url: String,
}

impl From<FullText> for OtherText {
    fn from(text: FullText) -> Self {
        Self {
            status: text.status,
            body: text.body,
            detail: text.detail,
            canonical_url: text.canonical_url,
        }
    }
}

impl From<OtherText> for FullText {
    fn from(text: OtherText) -> Self {
        Self {
            status: text.status,
            body: text.body,
            detail: text.detail,
            canonical_url: text.canonical_url,
        }
    }
}

impl Project {
    /// Gives a record a text that a screener supplied, and keeps the one that it had for undo.
    pub fn supply_text(&self, record: RecordId, text: FullText, action: i64) -> Result<()> {
        let other = self.replace_text(record, text)?;
        self.run(
            "INSERT INTO supplied_texts VALUES (?, ?, ?)",
            params![record, action, Json(other)],
        )
    }

    /// Undoes or redoes the action's texts: each record's text changes places with the one that waits.
    pub(super) fn swap_supplied_texts(&self, action: i64) -> Result<()> {
        let sql = "SELECT record, other FROM supplied_texts WHERE action = ?";
        let waiting: Vec<(RecordId, OtherText)> = self.rows(sql, [action], |row| {
            Ok((row.get("record")?, row.json("other")?))
        })?;
        for (record, text) in waiting {
            let other = self.replace_text(record, text.into())?;
            let sql = "UPDATE supplied_texts SET other = ? WHERE record = ? AND action = ?";
            self.run(sql, params![Json(other), record, action])?;
        }
        Ok(())
    }

    /// Returns the text that the record had.
    fn replace_text(&self, record: RecordId, mut text: FullText) -> Result<OtherText> {
        self.change_record(record, |document| {
            std::mem::swap(&mut document.text, &mut text)
        })?;
        Ok(text.into())
    }
}
