//! Records and their texts.

use super::sessions::Counter;
use super::values::{Json, Time};
use super::{Project, Result};
use crate::domain::date::PartialDate;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, FullText, Kind, Record, Signature, TextStatus};
use jiff::Timestamp;
use rusqlite::{Row, params};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a list shows of a record.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub kind: Kind,
    pub title: String,
    pub outlet: String,
    pub date: Option<PartialDate>,
    /// `None` where there is no page to fetch.
    pub status: Option<TextStatus>,
}

const LISTINGS: &str =
    "SELECT id, kind, title, outlet, date, status, has_page FROM records INDEXED BY records_listing
    LEFT JOIN texts INDEXED BY texts_listing ON record = id";

fn listing(row: &Row<'_>) -> rusqlite::Result<Listing> {
    let untried = if row.get(6)? {
        Some(TextStatus::NotTried)
    } else {
        None
    };
    let status = row.get::<_, Option<_>>(5)?.or(untried);
    Ok(Listing {
        kind: row.get(1)?,
        title: row.get(2)?,
        outlet: row.get(3)?,
        date: row.get(4)?,
        status,
    })
}

const DOCUMENTS: &str =
    "SELECT id, revision, kind, title, outlet, date, url, link, doi, abstract, details,
    status, detail, canonical_url, body FROM records LEFT JOIN texts ON record = id";

fn document(row: &Row<'_>) -> rusqlite::Result<Document> {
    let record = Record {
        kind: row.get(2)?,
        title: row.get(3)?,
        outlet: row.get(4)?,
        date: row.get(5)?,
        url: row.get(6)?,
        link: row.get(7)?,
        doi: row.get(8)?,
        summary: row.get(9)?,
        details: row.get::<_, Json<_>>(10)?.0,
    };
    let text = match row.get(11)? {
        Some(status) => FullText {
            status,
            detail: row.get(12)?,
            canonical_url: row.get(13)?,
            body: row.get(14)?,
        },
        None => FullText::default(),
    };
    Ok(Document { record, text })
}

impl Project {
    pub fn record_with_key(&self, key: &str) -> Result<Option<RecordId>> {
        Ok(self
            .optional::<(_,)>("SELECT id FROM records WHERE source_key = ?", [key])?
            .map(|row| row.0))
    }

    /// `key` says what the record is at its source, so that finding it again adds nothing.
    pub fn add_record(&self, key: &str, document: &Document) -> Result<RecordId> {
        let sql = "INSERT INTO records (revision, kind, title, outlet, date, url, link, doi, has_abstract, has_page,
                   abstract, details, source_key, added) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, unixepoch())";
        let id = RecordId(self.write_record(sql, &document.record, &key)?);
        if document.text != FullText::default() {
            self.write_text(id, &document.text)?;
        }
        Ok(id)
    }

    /// Changes a record as it stands now, whatever happened to it since it was last read.
    pub fn change_record(&self, id: RecordId, change: impl FnOnce(&mut Document)) -> Result<bool> {
        self.write(|| {
            let Some(before) = self.document(id)? else { return Ok(false) };
            let mut document = before.clone();
            change(&mut document);
            if document == before {
                return Ok(false);
            }
            let sql = "UPDATE records SET (revision, kind, title, outlet, date, url, link, doi, has_abstract, has_page,
                       abstract, details) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?";
            self.write_record(sql, &document.record, &id)?;
            if document.text != before.text {
                self.write_text(id, &document.text)?;
            }
            Ok(true)
        })
    }

    fn write_record(&self, sql: &str, record: &Record, last: &dyn rusqlite::ToSql) -> Result<i64> {
        let Record {
            kind,
            title,
            outlet,
            date,
            url,
            link,
            doi,
            summary,
            details,
        } = record;
        let (revision, has_abstract, has_page) = (
            self.bump(Counter::Records)?,
            !summary.is_empty(),
            record.has_page(),
        );
        self.insert(
            sql,
            params![
                revision,
                kind,
                title,
                outlet,
                date,
                url,
                link,
                doi,
                has_abstract,
                has_page,
                summary,
                Json(details),
                last
            ],
        )
    }

    fn write_text(&self, id: RecordId, text: &FullText) -> Result<()> {
        let FullText {
            status,
            detail,
            canonical_url,
            body,
        } = text;
        self.run(
            "REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?)",
            params![id, status, !body.is_empty(), detail, canonical_url, body],
        )?;
        self.forget_signature(id)
    }

    /// Removes a record. Its copies may have been linked only through it, so they are to be matched again.
    pub fn delete_record(&self, id: RecordId) -> Result<()> {
        let settled = self.settled()?;
        for other in self.copies_by_rule(id)? {
            if self
                .arrival(other)?
                .is_some_and(|arrival| arrival.revision <= settled)
            {
                let revision = self.bump(Counter::Records)?;
                self.run(
                    "UPDATE records SET revision = ? WHERE id = ?",
                    params![revision, other],
                )?;
            }
        }
        self.run("DELETE FROM records WHERE id = ?", [id])?;
        self.run("DELETE FROM record_words WHERE rowid = ?", [id])?;
        self.bump(Counter::Links).map(drop)
    }

    pub fn document(&self, id: RecordId) -> Result<Option<Document>> {
        Ok(self
            .mapped::<_, Vec<_>>(&format!("{DOCUMENTS} WHERE id = ?"), [id], document)?
            .pop())
    }

    /// The records added or changed after `revision`, each with its own revision, oldest change first.
    pub fn changed_since(&self, revision: i64) -> Result<Vec<(RecordId, i64)>> {
        self.rows(
            "SELECT id, revision FROM records WHERE revision > ? ORDER BY revision",
            [revision],
        )
    }

    pub fn newest_record(&self) -> Result<RecordId> {
        Ok(self
            .value::<(_,)>("SELECT coalesce(max(id), 0) FROM records", [])?
            .0)
    }

    pub fn record_ids(&self) -> Result<Vec<RecordId>> {
        self.column(
            "SELECT id FROM records INDEXED BY records_listing ORDER BY id",
            [],
        )
    }

    pub fn added_times(&self) -> Result<FxHashMap<RecordId, Timestamp>> {
        self.mapped("SELECT id, added FROM records", [], |row| {
            Ok((row.get(0)?, row.get::<_, Time>(1)?.0))
        })
    }

    /// The listings of the records added or changed after `revision`.
    pub fn listings_since(&self, revision: i64) -> Result<Vec<(RecordId, Listing)>> {
        self.mapped(
            &format!("{LISTINGS} WHERE revision > ?"),
            [revision],
            |row| Ok((row.get(0)?, listing(row)?)),
        )
    }

    pub fn listing(&self, id: RecordId) -> Result<Listing> {
        let mut found: Vec<_> = self.mapped(&format!("{LISTINGS} WHERE id = ?"), [id], listing)?;
        Ok(found.pop().unwrap_or_default())
    }

    /// The records that have an abstract or an article's text.
    pub fn with_text(&self) -> Result<FxHashSet<RecordId>> {
        let sql = "SELECT id FROM records INDEXED BY records_listing WHERE has_abstract
                   UNION ALL SELECT record FROM texts WHERE has_body";
        self.column(sql, [])
    }

    /// The records that have a page, and whose attempts to fetch it stand at `status`.
    pub fn pages_with_status(&self, status: TextStatus) -> Result<FxHashSet<RecordId>> {
        let sql = "SELECT id FROM records INDEXED BY records_listing LEFT JOIN texts INDEXED BY texts_listing ON record = id
                   WHERE has_page AND coalesce(status, ?1) = ?2";
        self.column(sql, [TextStatus::NotTried, status])
    }

    pub fn signatures(&self) -> Result<FxHashMap<RecordId, Signature>> {
        let read = |row: &Row<'_>| {
            Ok((
                row.get(0)?,
                Signature {
                    issued: row.get(1)?,
                    value: row.get(2)?,
                },
            ))
        };
        self.mapped("SELECT record, issued, value FROM signatures", [], read)
    }

    pub fn save_signature(&self, id: RecordId, signature: &Signature) -> Result<()> {
        let sql = "REPLACE INTO signatures SELECT id, ?, ? FROM records WHERE id = ?";
        self.run(sql, params![signature.issued, signature.value, id])
            .map(drop)
    }

    pub fn forget_signature(&self, id: RecordId) -> Result<()> {
        self.run("DELETE FROM signatures WHERE record = ?", [id])
            .map(drop)
    }

    /// A few of the records whose key at their source starts like this.
    pub fn keys_starting_with(&self, start: &str) -> Result<Vec<(RecordId, String)>> {
        let sql = "SELECT id, source_key FROM records WHERE source_key > ?1 AND source_key < ?1 || '~' LIMIT 40";
        self.rows(sql, [start])
    }
}
