//! Matches between records, as the rules found them.

use super::sessions::Counter;
use super::{Project, Result};
use crate::domain::groups::{Groups, Pair, Rule};
use crate::domain::ids::RecordId;
use rusqlite::params;

impl Project {
    /// The last revision of the records that has been de-duplicated and indexed.
    pub fn settled(&self) -> Result<i64> {
        self.counter(Counter::Settled)
    }

    pub fn set_settled(&self, revision: i64) -> Result<()> {
        self.run("REPLACE INTO counters VALUES (?, ?)", params![<&str>::from(Counter::Settled), revision])
            .map(drop)
    }

    pub fn add_match_key(&self, key: i64, record: RecordId) -> Result<()> {
        self.run("INSERT OR IGNORE INTO match_keys VALUES (?, ?)", params![key, record]).map(drop)
    }

    /// At most `limit` of the records that have this key, oldest first.
    pub fn with_match_key(&self, key: i64, limit: usize) -> Result<Vec<RecordId>> {
        self.column(
            "SELECT record FROM match_keys WHERE key = ? ORDER BY record LIMIT ?",
            [key, limit as i64],
        )
    }

    pub fn matches(&self) -> Result<Vec<(Pair, Rule)>> {
        self.mapped("SELECT older, newer, rule FROM matches", [], |row| {
            Ok((Pair(row.get(0)?, row.get(1)?), row.get(2)?))
        })
    }

    /// The records that the rules now pair with this one.
    pub fn matched_with(&self, record: RecordId) -> Result<Vec<RecordId>> {
        self.column(
            "SELECT newer FROM matches WHERE older = ?1 UNION ALL SELECT older FROM matches WHERE newer = ?1",
            [record],
        )
    }

    pub fn set_match(&self, Pair(older, newer): Pair, rule: Option<Rule>) -> Result<()> {
        let upsert =
            "INSERT INTO matches VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET rule = ?3 WHERE rule != ?3";
        let changed = match rule {
            Some(rule) => self.run(upsert, params![older, newer, rule])?,
            None => self.run("DELETE FROM matches WHERE older = ? AND newer = ?", [older, newer])?,
        };
        if changed > 0 {
            self.bump(Counter::Links)?;
        }
        Ok(())
    }

    pub fn groups(&self) -> Result<Groups> {
        self.read(|| {
            let certain =
                self.matches()?.into_iter().filter(|(_, rule)| rule.is_certain()).map(|(pair, _)| pair);
            Ok(Groups::new(self.ruled(true)?.into_iter().chain(certain), &self.ruled(false)?))
        })
    }
}
