//! Notes and tags.

use super::sessions::Counter;
use super::{Project, Result};
use crate::domain::ids::{RecordId, SearchId};
use rusqlite::params;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Note {
    pub record: RecordId,
    pub reviewer: String,
    pub text: String,
}

impl Project {
    pub fn set_note(&self, note: &Note, import: Option<SearchId>) -> Result<()> {
        let sql = "INSERT INTO notes (record, reviewer, text, at, import) VALUES (?, ?, ?, unixepoch(), ?)";
        self.run(sql, params![note.record, note.reviewer, note.text, import])?;
        self.bump(Counter::Remarks).map(drop)
    }

    /// Each screener's last note on each record; only those of `only`, if given.
    pub fn notes(&self, only: Option<&str>) -> Result<Vec<Note>> {
        let sql = "SELECT record, reviewer, text, max(id) AS last FROM notes WHERE coalesce(reviewer = ?, 1)
                   GROUP BY record, reviewer HAVING text != '' ORDER BY last";
        self.mapped(sql, [only], |row| {
            Ok(Note { record: row.get(0)?, reviewer: row.get(1)?, text: row.get(2)? })
        })
    }

    pub fn add_tag(
        &self,
        record: RecordId,
        reviewer: &str,
        tag: &str,
        import: Option<SearchId>,
    ) -> Result<()> {
        self.run("INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?)", params![record, reviewer, tag, import])?;
        self.bump(Counter::Remarks).map(drop)
    }

    pub fn remove_tag(&self, record: RecordId, only: Option<&str>, tag: &str) -> Result<()> {
        self.run(
            "DELETE FROM tags WHERE record = ? AND coalesce(reviewer = ?, 1) AND tag = ?",
            params![record, only, tag],
        )?;
        self.bump(Counter::Remarks).map(drop)
    }

    pub fn tags(&self, only: Option<&str>) -> Result<Vec<(RecordId, String)>> {
        self.rows("SELECT record, tag FROM tags WHERE coalesce(reviewer = ?, 1) ORDER BY rowid", [only])
    }

    pub fn remove_remarks_of(&self, import: SearchId) -> Result<()> {
        self.run("DELETE FROM notes WHERE import = ?", [import])?;
        self.run("DELETE FROM tags WHERE import = ?", [import])?;
        self.bump(Counter::Remarks).map(drop)
    }
}
