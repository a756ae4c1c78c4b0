//! What people said about duplicates. It outranks the rules.

use super::sessions::Counter;
use super::{By, Project, Result};
use crate::domain::groups::Pair;
use crate::domain::ids::SearchId;
use rusqlite::params;

impl Project {
    /// Records a person's word that two records are one, or are not.
    pub fn rule_on(
        &self,
        Pair(older, newer): Pair,
        linked: bool,
        actor: &str,
        by: By,
    ) -> Result<()> {
        let sql = "INSERT INTO duplicate_events (older, newer, linked, actor, at, action, import)
                   VALUES (?, ?, ?, ?, unixepoch(), ?, ?)";
        let actor = self.register_screener(actor)?;
        self.run(
            sql,
            params![older, newer, linked, actor, by.action(), by.import()],
        )?;
        self.bump(Counter::Links)?;
        Ok(())
    }

    /// The pairs whose last ruling is `linked`.
    pub fn ruled(&self, linked: bool) -> Result<Vec<Pair>> {
        let sql = "SELECT older, newer, linked, max(d.id) FROM duplicate_events d LEFT JOIN actions a ON a.id = action
                   WHERE undone_at IS NULL GROUP BY older, newer HAVING linked = ?";
        self.mapped(sql, [linked], |row| {
            Ok(Pair(row.get("older")?, row.get("newer")?))
        })
    }

    pub fn remove_rulings_of(&self, import: SearchId) -> Result<()> {
        if self.run("DELETE FROM duplicate_events WHERE import = ?", [import])? > 0 {
            self.bump(Counter::Links)?;
        }
        Ok(())
    }
}
