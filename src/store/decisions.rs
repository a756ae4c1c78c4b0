//! The log of decisions. It only grows.

use super::sessions::Counter;
use super::values::Time;
use super::{Project, Result};
use crate::domain::decision::{Decision, Origin, Verdict};
use crate::domain::ids::{RecordId, SearchId};
use rusqlite::params;

/// Who decides, and how.
#[derive(Clone, Debug)]
pub struct Action<'a> {
    pub reviewer: &'a str,
    pub origin: Origin,
    /// The ranker and model that ordered the queue.
    pub ranker: &'a str,
    /// The newest record that the queue had ranked.
    pub newest_record: RecordId,
    pub on_headlines: bool,
    pub import: Option<SearchId>,
}

impl<'a> Action<'a> {
    /// An action that did not come from the queue.
    pub fn new(reviewer: &'a str, origin: Origin) -> Self {
        Self { reviewer, origin, ranker: "", newest_record: RecordId(0), on_headlines: false, import: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub record: RecordId,
    pub verdict: Option<Verdict>,
    pub reason: String,
}

impl Project {
    pub fn append(&self, action: &Action<'_>, changes: &[Change]) -> Result<()> {
        let Action { reviewer, origin, ranker, newest_record, on_headlines, import } = action;
        self.write(|| {
            let sql =
                "INSERT INTO actions (reviewer, origin, at, ranker, newest_record, on_headlines, import)
                       VALUES (?, ?, unixepoch(), ?, ?, ?, ?)";
            let id =
                self.insert(sql, params![reviewer, origin, ranker, newest_record, on_headlines, import])?;
            for Change { record, verdict, reason } in changes {
                self.run(
                    "INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?)",
                    params![id, record, verdict, reason],
                )?;
            }
            self.bump(Counter::Actions).map(drop)
        })
    }

    /// A screener's last action that still stands. Imports are taken back as a whole instead.
    pub fn last_action(&self, reviewer: &str) -> Result<Option<i64>> {
        let sql = "SELECT id FROM actions a WHERE reviewer = ? AND undoes IS NULL AND import IS NULL
                   AND NOT EXISTS (SELECT 1 FROM actions WHERE undoes = a.id) ORDER BY id DESC LIMIT 1";
        Ok(self.optional::<(_,)>(sql, [reviewer])?.map(|row| row.0))
    }

    pub fn actions_of_import(&self, import: SearchId) -> Result<Vec<i64>> {
        self.column("SELECT id FROM actions a WHERE import = ? AND NOT EXISTS (SELECT 1 FROM actions WHERE undoes = a.id)", [import])
    }

    pub fn undo(&self, action: i64, reviewer: &str) -> Result<()> {
        let sql = "INSERT INTO actions (reviewer, origin, at, ranker, newest_record, on_headlines, undoes)
                   SELECT ?, origin, unixepoch(), '', 0, 0, id FROM actions WHERE id = ?";
        self.run(sql, params![reviewer, action])?;
        self.bump(Counter::Undos).map(drop)
    }

    /// Every decision of the actions from `first` on, undone ones too, oldest first.
    pub fn decisions_from(&self, first: i64) -> Result<Vec<Decision>> {
        let sql = "SELECT a.id, record, a.reviewer, verdict, reason, a.origin, a.at, a.newest_record, a.on_headlines, u.at
                   FROM actions a JOIN decisions ON action = a.id LEFT JOIN actions u ON u.undoes = a.id
                   WHERE a.id >= ? ORDER BY a.id";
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
            })
        })
    }

    /// The rankers and models under which records were drawn from the queue.
    pub fn rankers_used(&self) -> Result<Vec<String>> {
        self.column(
            "SELECT ranker FROM actions WHERE origin = ? AND ranker != '' GROUP BY ranker ORDER BY min(id)",
            [Origin::Queue],
        )
    }
}
