//! What people said about duplicates. It outranks the rules.

use super::sessions::Counter;
use super::{Project, Result};
use crate::domain::groups::Pair;
use rusqlite::params;

impl Project {
    /// Records a person's word that two records are one, or are not.
    pub fn rule_on(&self, Pair(older, newer): Pair, linked: bool, actor: &str) -> Result<()> {
        let sql =
            "INSERT INTO duplicate_events (older, newer, linked, actor, at) VALUES (?, ?, ?, ?, unixepoch())";
        self.run(sql, params![older, newer, linked, actor])?;
        self.bump(Counter::Links).map(drop)
    }

    /// The pairs whose last ruling is `linked`.
    pub fn ruled(&self, linked: bool) -> Result<Vec<Pair>> {
        let sql = "SELECT older, newer FROM (SELECT older, newer, linked, max(id) FROM duplicate_events GROUP BY older, newer)
                   WHERE linked = ?";
        self.mapped(sql, [linked], |row| Ok(Pair(row.get(0)?, row.get(1)?)))
    }
}
