//! Keeping the records that one session is about to show out of the others' queues.

use super::{Project, Result, process};
use crate::domain::ids::RecordId;
use rusqlite::params;
use rustc_hash::FxHashSet;

struct Claim {
    record: RecordId,
    process: String,
}

impl Project {
    /// The records that other running sessions have on or near their screens; only one screener's, if given.
    pub fn claimed_by_others(&self, only: Option<&str>) -> Result<FxHashSet<RecordId>> {
        let sql =
            "SELECT record, process FROM claims WHERE process != ? AND coalesce(reviewer = ?, 1)";
        let mut claims: Vec<Claim> = self.rows(sql, params![process::own_name(), only], |row| {
            Ok(Claim {
                record: row.get("record")?,
                process: row.get("process")?,
            })
        })?;
        claims.retain(|claim| process::is_alive(&claim.process));
        Ok(claims.iter().map(|claim| claim.record).collect())
    }

    /// Replaces this session's claims.
    pub fn claim(&self, reviewer: &str, records: &[RecordId]) -> Result<()> {
        let process = process::own_name();
        self.run("DELETE FROM claims WHERE process = ?", [&process])?;
        for record in records {
            self.run(
                "REPLACE INTO claims VALUES (?, ?, ?)",
                params![record, reviewer, process],
            )?;
        }
        Ok(())
    }
}
