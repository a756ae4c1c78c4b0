//! What each import brought, and what it shares with others.

use super::values::Json;
use super::{Project, Result};
use crate::domain::fields::Field;
use crate::domain::ids::{RecordId, SearchId};
use crate::domain::search::Source;
use rusqlite::params;
use serde::{Deserialize, Serialize};

/// Something that a row can add to a record that is there already.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Field(Field),
    /// A carried column, by its name.
    Column(String),
    Text,
}

#[derive(Clone, Debug)]
pub struct BroughtPart {
    pub record: RecordId,
    pub part: Part,
    /// Tells whether the value has been replaced since.
    pub value_digest: i64,
}

/// A decision of one import that another file gives too.
#[derive(Clone, Copy, Debug)]
pub struct SharedDecision {
    pub action: i64,
    pub record: RecordId,
    pub with_reason: bool,
}

/// A record that a file brought while the project had format 1.
#[derive(Clone, Debug)]
pub struct OldRow {
    pub import: SearchId,
    pub record: RecordId,
    pub title: String,
}

impl Project {
    /// Whether an earlier import of a file with this name still stands.
    pub fn was_imported_before(&self, import: SearchId, file: &str) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM searches
                   WHERE id < ? AND source = ? AND query = ? AND NOT taken_back)";
        self.value(sql, params![import, Source::File, file])
    }

    /// The records whose key at their source starts like this, oldest first.
    pub fn records_with_key_start(&self, start: &str) -> Result<Vec<RecordId>> {
        let sql =
            "SELECT id FROM records WHERE source_key > ?1 AND source_key < ?1 || '~' ORDER BY id";
        self.column(sql, [start])
    }

    pub fn format_1_rows(&self) -> Result<Vec<OldRow>> {
        let sql = "SELECT search, record, title FROM hits JOIN records ON records.id = record
                   WHERE search IN (SELECT id FROM searches WHERE format = 1 AND source = ?)
                   GROUP BY record, search";
        // This spares most projects a walk through all their hits.
        let has_any = "SELECT EXISTS (SELECT 1 FROM searches WHERE format = 1 AND source = ?)";
        if !self.value::<bool>(has_any, [Source::File])? {
            return Ok(Vec::new());
        }
        self.rows(sql, [Source::File], |row| {
            Ok(OldRow {
                import: row.get("search")?,
                record: row.get("record")?,
                title: row.get("title")?,
            })
        })
    }

    pub fn share_decision(&self, import: SearchId, shared: SharedDecision) -> Result<()> {
        let sql = "INSERT INTO shared_decisions VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET with_reason = with_reason OR excluded.with_reason";
        self.run(
            sql,
            params![shared.action, shared.record, import, shared.with_reason],
        )
    }

    /// Whether it is known which imports brought this part of a record.
    pub fn is_part_credited(&self, record: RecordId, part: &Part) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM brought_parts WHERE record = ? AND part = ?)";
        self.value(sql, params![record, Json(part)])
    }

    pub fn credit_part(&self, import: SearchId, brought: &BroughtPart) -> Result<()> {
        let sql = "REPLACE INTO brought_parts VALUES (?, ?, ?, ?)";
        self.run(
            sql,
            params![
                brought.record,
                Json(&brought.part),
                import,
                brought.value_digest
            ],
        )
    }

    /// Credits the part to whatever brought the record before this import.
    pub fn credit_part_to_earlier(&self, import: SearchId, brought: &BroughtPart) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO brought_parts
                   SELECT record, ?, search, ? FROM hits WHERE record = ? AND search < ?";
        self.run(
            sql,
            params![
                Json(&brought.part),
                brought.value_digest,
                brought.record,
                import
            ],
        )
    }
}
