//! Notes, tags and supplied texts.

use super::sessions::Counter;
use super::values::Json;
use super::{Project, Result};
use crate::domain::ids::{RecordId, SearchId};
use crate::domain::record::{FullText, TextStatus};
use rusqlite::params;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What a line of work belongs to, and goes with.
#[derive(Clone, Copy, Debug)]
pub enum By {
    Action(i64),
    Import(SearchId),
}

impl By {
    pub(super) fn action(self) -> Option<i64> {
        match self {
            Self::Action(action) => Some(action),
            Self::Import(_) => None,
        }
    }

    pub(super) fn import(self) -> Option<SearchId> {
        match self {
            Self::Import(import) => Some(import),
            Self::Action(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    pub record: RecordId,
    pub reviewer: String,
    pub text: String,
}

impl Note {
    fn add_new_lines(&mut self, text: &str) {
        let new: Vec<&str> = text
            .lines()
            .filter(|line| !self.text.lines().any(|old| old == *line))
            .collect();
        for line in new {
            if !self.text.is_empty() {
                self.text.push('\n');
            }
            self.text.push_str(line);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub record: RecordId,
    pub reviewer: String,
    pub name: String,
}

/// A text that waits for undo or redo to bring it back.
#[derive(Serialize, Deserialize)]
struct OtherText {
    status: TextStatus,
    body: String,
    detail: String,
    canonical_url: String,
}

impl Project {
    /// A screener's own note takes the place of their earlier one. An imported note is added to it.
    pub fn add_note(&self, note: &Note, by: By) -> Result<()> {
        let sql = "INSERT INTO notes (record, reviewer, text, at, import, action) VALUES (?, ?, ?, unixepoch(), ?, ?)";
        let reviewer = self.register_screener(&note.reviewer)?;
        self.run(
            sql,
            params![note.record, reviewer, note.text, by.import(), by.action()],
        )?;
        self.bump(Counter::Remarks)?;
        Ok(())
    }

    /// Each screener's note on each record, as it now stands; only those of `only`, if given.
    pub fn notes(&self, only: Option<&str>) -> Result<Vec<Note>> {
        let sql = "SELECT record, n.reviewer, text, n.import IS NOT NULL FROM notes n LEFT JOIN actions a ON a.id = action
                   WHERE coalesce(n.reviewer = ?, 1) AND undone_at IS NULL ORDER BY n.id";
        let mut notes: Vec<Note> = Vec::new();
        let mut places: FxHashMap<(RecordId, String), usize> = FxHashMap::default();
        for (record, reviewer, text, is_imported) in
            self.rows::<(RecordId, String, String, bool)>(sql, [only])?
        {
            let place = *places
                .entry((record, reviewer.clone()))
                .or_insert(notes.len());
            match notes.get_mut(place) {
                Some(note) if is_imported => note.add_new_lines(&text),
                Some(note) => note.text = text,
                None => notes.push(Note {
                    record,
                    reviewer,
                    text,
                }),
            }
        }
        notes.retain(|note| !note.text.is_empty());
        Ok(notes)
    }

    pub fn add_tag(&self, tag: &Tag, by: By) -> Result<()> {
        self.log_tag(tag, true, by)
    }

    pub fn remove_tag(&self, tag: &Tag, by: By) -> Result<()> {
        self.log_tag(tag, false, by)
    }

    fn log_tag(&self, tag: &Tag, added: bool, by: By) -> Result<()> {
        let sql = "INSERT INTO tags (record, reviewer, tag, added, import, action) VALUES (?, ?, ?, ?, ?, ?)";
        let reviewer = self.register_screener(&tag.reviewer)?;
        self.run(
            sql,
            params![
                tag.record,
                reviewer,
                tag.name,
                added,
                by.import(),
                by.action()
            ],
        )?;
        self.bump(Counter::Remarks)?;
        Ok(())
    }

    /// The tags that now stand; only those of `only`, if given.
    pub fn tags(&self, only: Option<&str>) -> Result<Vec<Tag>> {
        let sql = "SELECT record, t.reviewer AS who, tag, added, max(t.id) AS last
                   FROM tags t LEFT JOIN actions a ON a.id = action
                   WHERE coalesce(t.reviewer = ?, 1) AND undone_at IS NULL
                   GROUP BY record, t.reviewer, tag HAVING added ORDER BY last";
        self.mapped(sql, [only], |row| {
            Ok(Tag {
                record: row.get("record")?,
                reviewer: row.get("who")?,
                name: row.get("tag")?,
            })
        })
    }

    pub fn remove_remarks_of(&self, import: SearchId) -> Result<()> {
        self.run("DELETE FROM notes WHERE import = ?", [import])?;
        self.run("DELETE FROM tags WHERE import = ?", [import])?;
        self.bump(Counter::Remarks)?;
        Ok(())
    }

    /// Gives a record a text that a screener supplied, and keeps the one that it had for undo.
    pub fn supply_text(&self, record: RecordId, text: FullText, action: i64) -> Result<()> {
        let other = self.replace_text(record, text)?;
        self.run(
            "INSERT INTO supplied_texts VALUES (?, ?, ?)",
            params![record, action, Json(other)],
        )?;
        Ok(())
    }

    pub(super) fn swap_supplied_texts(&self, action: i64) -> Result<()> {
        let sql = "SELECT record, other FROM supplied_texts WHERE action = ?";
        for (record, Json(other)) in self.rows::<(RecordId, Json<OtherText>)>(sql, [action])? {
            let OtherText {
                status,
                body,
                detail,
                canonical_url,
            } = other;
            let other = self.replace_text(
                record,
                FullText {
                    status,
                    body,
                    detail,
                    canonical_url,
                },
            )?;
            let sql = "UPDATE supplied_texts SET other = ? WHERE record = ? AND action = ?";
            self.run(sql, params![Json(other), record, action])?;
        }
        Ok(())
    }

    fn replace_text(&self, record: RecordId, mut text: FullText) -> Result<OtherText> {
        self.change_record(record, |document| {
            std::mem::swap(&mut document.text, &mut text)
        })?;
        let FullText {
            status,
            body,
            detail,
            canonical_url,
        } = text;
        Ok(OtherText {
            status,
            body,
            detail,
            canonical_url,
        })
    }
}
