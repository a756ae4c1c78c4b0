//! Decisions, as lines of the log.

use super::sessions::Counter;
use super::values::{Json, Time};
use super::{Action, Project, Result};
use crate::domain::decision::{Decision, RankedBy, Verdict};
use crate::domain::ids::RecordId;
use rusqlite::params;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub record: RecordId,
    pub verdict: Option<Verdict>,
    pub reason: String,
}

impl Project {
    /// Stores decisions as one new action.
    pub fn append(&self, action: &Action<'_>, changes: &[Change]) -> Result<()> {
        self.write(|| self.add_decisions(self.begin_action(action)?, changes))
    }

    pub fn add_decisions(&self, action: i64, changes: &[Change]) -> Result<()> {
        for change in changes {
            let sql = "INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?)";
            self.run(
                sql,
                params![action, change.record, change.verdict, change.reason],
            )?;
        }
        self.bump(Counter::Actions)?;
        Ok(())
    }

    /// Every decision of the actions from `first` on, undone ones too, oldest first.
    pub fn decisions_from(&self, first: i64) -> Result<Vec<Decision>> {
        let sql = "SELECT id, record, reviewer, verdict, reason, origin, at, newest_record, on_headlines,
                   undone_at, blind, import FROM actions JOIN decisions ON action = id WHERE id >= ? ORDER BY id";
        self.mapped(sql, [first], |row| {
            Ok(Decision {
                action: row.get(0)?,
                record: row.get(1)?,
                reviewer: row.get(2)?,
                verdict: row.get(3)?,
                reason: row.get(4)?,
                origin: row.get(5)?,
                at: row.get::<_, Time>(6)?.0,
                newest_record: row.get(7)?,
                on_headlines: row.get(8)?,
                undone: row.get::<_, Option<Time>>(9)?.map(|time| time.0),
                blind: row.get(10)?,
                import: row.get(11)?,
            })
        })
    }

    /// What had ordered the queue at each action for which that is known.
    pub fn rankings_used(&self) -> Result<FxHashMap<i64, RankedBy>> {
        self.mapped(
            "SELECT id, ranked_by FROM actions WHERE ranked_by IS NOT NULL",
            [],
            |row| Ok((row.get("id")?, row.get::<_, Json<RankedBy>>("ranked_by")?.0)),
        )
    }
}
