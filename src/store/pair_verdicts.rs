//! What people said about duplicates. It outranks the matches that Lookout finds.

use super::counters::Counter;
use super::query::SqlRow;
use super::{By, Project, Result};
use crate::domain::groups::Pair;
use crate::domain::ids::SearchId;
use rusqlite::params;

/// A person's word that two records are one, or are not.
#[derive(Clone, Copy, Debug)]
pub struct PairVerdict {
    pub pair: Pair,
    pub linked: bool,
}

/// The last verdict on each pair. SQLite takes the other columns from the row that has the maximum.
const SELECT_LAST_VERDICTS: &str = "SELECT older, newer, linked, d.import AS brought_by, max(d.id)
    FROM duplicate_events d LEFT JOIN actions a ON a.id = action
    WHERE undone_at IS NULL GROUP BY older, newer";

pub(super) fn read_pair(row: &SqlRow<'_>) -> rusqlite::Result<Pair> {
    Ok(Pair(row.get("older")?, row.get("newer")?))
}

impl Project {
    pub fn add_pair_verdict(&self, verdict: PairVerdict, reviewer: &str, by: By) -> Result<()> {
        let sql = "INSERT INTO duplicate_events (older, newer, linked, actor, at, action, import)
                   VALUES (?, ?, ?, ?, unixepoch(), ?, ?)";
        let Pair(older, newer) = verdict.pair;
        let actor = self.register_screener(reviewer)?;
        self.run(
            sql,
            params![
                older,
                newer,
                verdict.linked,
                actor,
                by.action(),
                by.import()
            ],
        )?;
        self.bump(Counter::Links)
    }

    pub fn linked_by_hand(&self) -> Result<Vec<Pair>> {
        let sql = format!("{SELECT_LAST_VERDICTS} HAVING linked");
        self.rows(&sql, [], read_pair)
    }

    pub fn separated_by_hand(&self) -> Result<Vec<Pair>> {
        let sql = format!("{SELECT_LAST_VERDICTS} HAVING NOT linked");
        self.rows(&sql, [], read_pair)
    }

    /// The verdicts that came from an import, and are still the last on their pair.
    pub fn imported_pair_verdicts(&self) -> Result<Vec<PairVerdict>> {
        let sql = format!("{SELECT_LAST_VERDICTS} HAVING brought_by IS NOT NULL");
        self.rows(&sql, [], |row| {
            Ok(PairVerdict {
                pair: read_pair(row)?,
                linked: row.get("linked")?,
            })
        })
    }

    pub fn remove_pair_verdicts_of(&self, import: SearchId) -> Result<()> {
        if self.run_counting("DELETE FROM duplicate_events WHERE import = ?", [import])? > 0 {
            self.bump(Counter::Links)?;
        }
        Ok(())
    }
}
