//! Searches, imports, and the hits that they brought.

use super::sessions::Counter;
use super::values::Time;
use super::{Project, Result};
use crate::domain::date::{PartialDate, Window};
use crate::domain::decision::Origin;
use crate::domain::ids::{RecordId, RunId, SearchId};
use crate::domain::record::FullText;
use crate::domain::search::{Outcome, Search, SearchEntry, Source};
use crate::domain::text::clean_line;
use rusqlite::params;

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

impl Project {
    pub fn next_run(&self) -> Result<RunId> {
        Ok(self.value::<(_,)>("SELECT coalesce(max(run), 0) + 1 FROM searches", [])?.0)
    }

    /// Written before the query is sent, so that an interrupted run shows what it left out.
    pub fn plan_search(&self, run: RunId, search: &Search) -> Result<SearchId> {
        let Search { query, target, window, max } = search;
        let (from, to) = (PartialDate::from(window.from), PartialDate::from(window.to));
        let sql = "INSERT INTO searches (run, source, query, edition, first_day, last_day, max, searched_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, unixepoch())";
        self.insert(sql, params![run, target.source(), query, target.edition(), from, to, *max as i64])
            .map(SearchId)
    }

    pub fn plan_import(&self, run: RunId, source: Source, name: &str) -> Result<SearchId> {
        let sql = "INSERT INTO searches (run, source, query, edition, max, searched_at) VALUES (?, ?, ?, '', 0, unixepoch())";
        self.insert(sql, params![run, source, name]).map(SearchId)
    }

    pub fn finish_search(&self, id: SearchId, result: &SearchResult) -> Result<()> {
        let SearchResult { sent, results, retrieved, new_unique, outcome, note, cursor } = result;
        let [results, retrieved, new_unique] = [results, retrieved, new_unique].map(|&count| count as i64);
        let sql =
            "UPDATE searches SET (sent, results, retrieved, new_unique, outcome, note, cursor, searched_at)
                   = (?, ?, ?, ?, ?, ?, ?, unixepoch()) WHERE id = ?";
        self.run(sql, params![sent, results, retrieved, new_unique, outcome, note, cursor, id])?;
        self.bump(Counter::Hits).map(drop)
    }

    /// Drops the entry of an import that has left nothing in the project.
    pub fn forget_import(&self, id: SearchId) -> Result<()> {
        self.run("DELETE FROM searches WHERE id = ?", [id]).map(drop)
    }

    pub fn cursor_of(&self, id: SearchId) -> Result<Option<String>> {
        Ok(self.value::<(_,)>("SELECT cursor FROM searches WHERE id = ?", [id])?.0)
    }

    pub fn searches(&self) -> Result<Vec<SearchEntry>> {
        let sql =
            "SELECT id, run, source, query, sent, edition, first_day, last_day, max, searched_at, results,
                   retrieved, new_unique, outcome, note FROM searches ORDER BY id";
        self.mapped(sql, [], |row| {
            let day =
                |at| row.get::<_, Option<PartialDate>>(at).map(|date| date.and_then(PartialDate::exact));
            let count = |at| row.get::<_, i64>(at).map(|count| count as usize);
            Ok(SearchEntry {
                id: row.get(0)?,
                run: row.get(1)?,
                source: row.get(2)?,
                query: row.get(3)?,
                sent: row.get(4)?,
                edition: row.get(5)?,
                window: day(6)?.zip(day(7)?).map(|(from, to)| Window { from, to }),
                max: count(8)?,
                searched_at: row.get::<_, Time>(9)?.0,
                results: count(10)?,
                retrieved: count(11)?,
                new_unique: count(12)?,
                outcome: row.get(13)?,
                note: row.get(14)?,
            })
        })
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
            "SELECT search, record, query, position FROM hits WHERE record BETWEEN ? AND ?",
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

    /// The oldest record that the latest run was the first to bring.
    pub fn first_record_of_last_run(&self) -> Result<Option<RecordId>> {
        let sql = "SELECT record FROM hits JOIN searches ON id = search GROUP BY record
                   HAVING min(run) = (SELECT max(run) FROM searches) ORDER BY record LIMIT 1";
        Ok(self.optional::<(_,)>(sql, [])?.map(|row| row.0))
    }

    /// The records that only this import brought, and that no person has worked on since.
    pub fn untouched_records_of(&self, import: SearchId) -> Result<Vec<RecordId>> {
        let sql = "SELECT record FROM hits WHERE search = ?1
                   EXCEPT SELECT record FROM hits WHERE search != ?1
                   EXCEPT SELECT record FROM decisions JOIN actions ON id = action
                          WHERE import IS NOT ?1 AND verdict IS NOT NULL AND origin != ?3
                   EXCEPT SELECT record FROM notes WHERE import IS NOT ?1
                   EXCEPT SELECT record FROM tags WHERE import IS NOT ?1
                   EXCEPT SELECT record FROM texts WHERE has_body AND instr(detail, ?2) = 1";
        self.column(sql, params![import, FullText::SUPPLIED_BY, Origin::Automation])
    }

    /// Stops crediting an import with records that came from elsewhere too. Returns how many it still has.
    pub fn drop_shared_hits(&self, import: SearchId) -> Result<usize> {
        self.run(
            "DELETE FROM hits WHERE search = ?1 AND record IN (SELECT record FROM hits WHERE search != ?1)",
            [import],
        )?;
        let left: Vec<RecordId> =
            self.column("SELECT DISTINCT record FROM hits WHERE search = ?", [import])?;
        Ok(left.len())
    }

    pub fn recommend(&self, record: RecordId, score: f32, properties: &str) -> Result<()> {
        self.run("INSERT OR IGNORE INTO recommendations VALUES (?, ?, ?)", params![record, score, properties])
            .map(drop)
    }

    /// The score with which routing sent a record here, and the properties that spoke for it.
    pub fn recommendation(&self, record: RecordId) -> Result<Option<(f32, String)>> {
        self.optional("SELECT score, properties FROM recommendations WHERE record = ?", [record])
    }
}
