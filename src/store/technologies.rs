//! The log of technologies.

use super::counters::Counter;
use super::values::Json;
use super::{Project, Result};
use crate::domain::ids::TechnologyId;
use crate::domain::technology::{Edit, LoggedEdit};
use rusqlite::params;
use rustc_hash::FxHashMap;

impl Project {
    /// It shows only once it has an edit.
    pub fn add_technology(&self, name: &str) -> Result<TechnologyId> {
        let sql = "INSERT INTO technologies (first_name) VALUES (?)";
        Ok(TechnologyId(self.insert(sql, [name])?))
    }

    pub fn add_technology_edit(
        &self,
        action: i64,
        technology: TechnologyId,
        edit: &Edit,
    ) -> Result<()> {
        let sql =
            "INSERT INTO technology_edits (action, technology, record, edit) VALUES (?, ?, ?, ?)";
        self.run(sql, params![action, technology, edit.record(), Json(edit)])?;
        self.bump(Counter::Technologies)
    }

    /// A random number for each technology that there has been, which no other project shares.
    pub fn technology_tokens(&self) -> Result<FxHashMap<TechnologyId, i64>> {
        self.rows("SELECT id, token FROM technologies", [], |row| {
            Ok((row.get("id")?, row.get("token")?))
        })
    }

    /// Those that were not undone, oldest first: everyone's, or those of the screener `only`.
    pub fn technology_edits(&self, only: Option<&str>) -> Result<Vec<LoggedEdit>> {
        let sql =
            "SELECT technology, first_name, edit, action, reviewer, at FROM technology_edits e
                   JOIN actions a ON a.id = action JOIN technologies t ON t.id = technology
                   WHERE undone_at IS NULL AND reviewer = coalesce(?, reviewer) ORDER BY e.id";
        self.rows(sql, [only], |row| {
            Ok(LoggedEdit {
                technology: row.get("technology")?,
                first_name: row.get("first_name")?,
                edit: row.json("edit")?,
                action: row.get("action")?,
                author: row.get("reviewer")?,
                at: row.time("at")?,
            })
        })
    }
}
