//! Searches, imports, and the hits that they brought.

use super::sessions::Counter;
use super::values::Time;
use super::{Project, Result};
use crate::domain::date::{PartialDate, Window};
use crate::domain::ids::{RecordId, RunId, SearchId};
use crate::domain::search::{Outcome, Search, SearchEntry, Source};
use crate::domain::text::clean_line;
use rusqlite::{Row, params};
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

#[derive(Clone, Debug)]
pub struct SearchResult {
    pub sent: String,
    pub results: usize,
    pub retrieved: usize,
    pub new_unique: usize,
    pub outcome: Outcome,
    pub note: String,
    pub cursor: Option<String>,
}

impl SearchResult {
    pub fn new(outcome: Outcome, note: &str) -> Self {
        Self {
            sent: String::new(),
            results: 0,
            retrieved: 0,
            new_unique: 0,
            outcome,
            note: clean_line(note),
            cursor: None,
        }
    }
}

fn search_entry(row: &Row<'_>) -> rusqlite::Result<SearchEntry> {
    let day = |name| {
        row.get::<_, Option<PartialDate>>(name)
            .map(|date| date.and_then(PartialDate::exact))
    };
    let count = |name| row.get::<_, i64>(name).map(|count| count as usize);
    Ok(SearchEntry {
        id: row.get("id")?,
        run: row.get("run")?,
        source: row.get("source")?,
        query: row.get("query")?,
        sent: row.get("sent")?,
        edition: row.get("edition")?,
        window: day("first_day")?
            .zip(day("last_day")?)
            .map(|(from, to)| Window { from, to }),
        max: count("max")?,
        searched_at: row.get::<_, Time>("searched_at")?.0,
        results: count("results")?,
        retrieved: count("retrieved")?,
        new_unique: count("new_unique")?,
        outcome: row.get("outcome")?,
        note: row.get("note")?,
    })
}

impl Project {
    pub fn next_run(&self) -> Result<RunId> {
        Ok(self
            .value::<(_,)>("SELECT coalesce(max(run), 0) + 1 FROM searches", [])?
            .0)
    }

    /// Written before the query is sent, so that an interrupted run shows what it left out.
    pub fn plan_search(&self, run: RunId, search: &Search) -> Result<SearchId> {
        let Search {
            query,
            target,
            window,
            max,
        } = search;
        let (from, to) = (PartialDate::from(window.from), PartialDate::from(window.to));
        let sql = "INSERT INTO searches (run, source, query, edition, first_day, last_day, max, searched_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, unixepoch())";
        self.insert(
            sql,
            params![
                run,
                target.source(),
                query,
                target.edition(),
                from,
                to,
                *max as i64
            ],
        )
        .map(SearchId)
    }

    pub fn plan_import(&self, run: RunId, source: Source, name: &str) -> Result<SearchId> {
        let sql = "INSERT INTO searches (run, source, query, edition, max, searched_at) VALUES (?, ?, ?, '', 0, unixepoch())";
        self.insert(sql, params![run, source, name]).map(SearchId)
    }

    pub fn finish_search(&self, id: SearchId, result: &SearchResult) -> Result<()> {
        let SearchResult {
            sent,
            results,
            retrieved,
            new_unique,
            outcome,
            note,
            cursor,
        } = result;
        let [results, retrieved, new_unique] =
            [results, retrieved, new_unique].map(|&count| count as i64);
        let sql =
            "UPDATE searches SET (sent, results, retrieved, new_unique, outcome, note, cursor, searched_at)
                   = (?, ?, ?, ?, ?, ?, ?, unixepoch()) WHERE id = ?";
        self.run(
            sql,
            params![
                sent, results, retrieved, new_unique, outcome, note, cursor, id
            ],
        )?;
        self.bump(Counter::Hits).map(drop)
    }

    pub fn set_new_unique(&self, id: SearchId, count: usize) -> Result<()> {
        self.write(|| {
            self.run(
                "UPDATE searches SET new_unique = ? WHERE id = ?",
                params![count as i64, id],
            )?;
            self.bump(Counter::Hits)?;
            Ok(())
        })
    }

    /// Leaves an import that brought no record of its own out of the search record.
    pub fn mark_as_no_source(&self, id: SearchId) -> Result<()> {
        self.run("UPDATE searches SET is_source = 0 WHERE id = ?", [id])?;
        Ok(())
    }

    /// Drops the entry of an import that has left nothing in the project.
    pub fn forget_import(&self, id: SearchId) -> Result<()> {
        self.run("DELETE FROM searches WHERE id = ?", [id])
            .map(drop)
    }

    pub fn cursor_of(&self, id: SearchId) -> Result<Option<String>> {
        Ok(self
            .value::<(_,)>("SELECT cursor FROM searches WHERE id = ?", [id])?
            .0)
    }

    /// The searches and imports that identified records, oldest first.
    pub fn searches(&self) -> Result<Vec<SearchEntry>> {
        self.mapped(
            "SELECT * FROM searches WHERE is_source ORDER BY id",
            [],
            search_entry,
        )
    }

    /// The same, with the imports that brought only work on known records.
    pub fn history(&self) -> Result<Vec<SearchEntry>> {
        self.mapped("SELECT * FROM searches ORDER BY id", [], search_entry)
    }

    pub fn add_hit(&self, hit: &Hit) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO hits VALUES (?, ?, ?, ?)",
            params![hit.search, hit.record, hit.query, hit.position],
        )
        .map(drop)
    }

    /// Every hit; only those of one record, if given.
    pub fn hits(&self, only: Option<RecordId>) -> Result<Vec<Hit>> {
        let range = only.map_or([0, i64::MAX], |record| [record.0; 2]);
        self.mapped(
            "SELECT search, record, hits.query, position FROM hits CROSS JOIN searches ON id = search
             WHERE record BETWEEN ? AND ? AND is_source",
            range,
            |row| {
                Ok(Hit {
                    search: row.get(0)?,
                    record: row.get(1)?,
                    query: row.get(2)?,
                    position: row.get(3)?,
                })
            },
        )
    }

    /// For each record, the search or import that identified it first.
    pub fn first_sources(&self) -> Result<FxHashMap<RecordId, SearchId>> {
        let sql = "SELECT record, min(search) FROM hits CROSS JOIN searches ON id = search WHERE is_source GROUP BY record";
        self.mapped(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The oldest record that the latest run was the first to bring.
    pub fn first_record_of_last_run(&self) -> Result<Option<RecordId>> {
        let sql = "SELECT record FROM hits JOIN searches ON id = search WHERE is_source GROUP BY record
                   HAVING min(run) = (SELECT max(run) FROM searches WHERE is_source) ORDER BY record LIMIT 1";
        Ok(self.optional::<(_,)>(sql, [])?.map(|row| row.0))
    }

    pub fn recommend(&self, record: RecordId, score: f32, properties: &str) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO recommendations VALUES (?, ?, ?)",
            params![record, score, properties],
        )
        .map(drop)
    }

    /// The score with which routing sent a record here, and the properties that spoke for it.
    pub fn recommendation(&self, record: RecordId) -> Result<Option<(f32, String)>> {
        self.optional(
            "SELECT score, properties FROM recommendations WHERE record = ?",
            [record],
        )
    }
}
