//! Which search, import or routing brought each record.

use super::{Project, Result};
use crate::domain::ids::{RecordId, SearchId};
use rusqlite::params;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Hit {
    pub search: SearchId,
    pub record: RecordId,
    /// Empty unless an imported row named the query that once found it.
    pub query: String,
    /// From 0.
    pub position: Option<u32>,
}

/// Why routing sent a record to this project.
pub struct Recommendation {
    pub score: f32,
    /// The properties that spoke for it.
    pub properties: String,
}

impl Project {
    pub fn add_hit(&self, hit: &Hit) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO hits VALUES (?, ?, ?, ?)",
            params![hit.search, hit.record, hit.query, hit.position],
        )
    }

    /// Every hit; only those of one record, if given.
    pub fn hits(&self, only: Option<RecordId>) -> Result<Vec<Hit>> {
        // CROSS JOIN makes SQLite go through the hits first.
        let sql = "SELECT search, record, hits.query AS query, position
                   FROM hits CROSS JOIN searches ON id = search
                   WHERE record BETWEEN ? AND ? AND is_source";
        let lowest = only.unwrap_or(RecordId(0));
        let highest = only.unwrap_or(RecordId(i64::MAX));
        self.rows(sql, [lowest, highest], |row| {
            Ok(Hit {
                search: row.get("search")?,
                record: row.get("record")?,
                query: row.get("query")?,
                position: row.get("position")?,
            })
        })
    }

    pub fn records_of(&self, search: SearchId) -> Result<Vec<RecordId>> {
        self.column(
            "SELECT DISTINCT record FROM hits WHERE search = ?",
            [search],
        )
    }

    /// For each record, the search or import that identified it first.
    pub fn first_sources(&self) -> Result<FxHashMap<RecordId, SearchId>> {
        let sql =
            "SELECT record, min(search) AS earliest FROM hits CROSS JOIN searches ON id = search
                   WHERE is_source GROUP BY record";
        self.rows(sql, [], |row| {
            Ok((row.get("record")?, row.get("earliest")?))
        })
    }

    /// The oldest record that the latest run was the first to bring.
    pub fn first_record_of_last_run(&self) -> Result<Option<RecordId>> {
        let sql =
            "SELECT record FROM hits JOIN searches ON id = search WHERE is_source GROUP BY record
                   HAVING min(run) = (SELECT max(run) FROM searches WHERE is_source)
                   ORDER BY record LIMIT 1";
        self.optional_value(sql, [])
    }

    pub fn recommend(&self, record: RecordId, score: f32, properties: &str) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO recommendations VALUES (?, ?, ?)",
            params![record, score, properties],
        )
    }

    pub fn recommendation_of(&self, record: RecordId) -> Result<Option<Recommendation>> {
        let sql = "SELECT score, properties FROM recommendations WHERE record = ?";
        self.optional_row(sql, [record], |row| {
            Ok(Recommendation {
                score: row.get("score")?,
                properties: row.get("properties")?,
            })
        })
    }
}
