//! The log of what screeners did. An action is undone, and redone, as a whole.

use super::sessions::Counter;
use super::values::{Json, Time};
use super::{Project, Result};
use crate::domain::decision::history::{Step, Work};
use crate::domain::decision::{Origin, RankedBy};
use crate::domain::ids::{RecordId, SearchId};
use rusqlite::{Row, params};
use strum::IntoStaticStr;

/// Who acts, and how.
#[derive(Clone, Debug)]
pub struct Action<'a> {
    pub reviewer: &'a str,
    pub origin: Origin,
    /// What had ordered the queue, if anything.
    pub ranked_by: Option<&'a RankedBy>,
    /// The newest record that the queue had ranked.
    pub newest_record: RecordId,
    pub on_headlines: bool,
    pub import: Option<SearchId>,
}

impl<'a> Action<'a> {
    /// An action that did not come from the queue.
    pub fn new(reviewer: &'a str, origin: Origin) -> Self {
        Self {
            reviewer,
            origin,
            ranked_by: None,
            newest_record: RecordId(0),
            on_headlines: false,
            import: None,
        }
    }
}

#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Work,
    Undo,
    Redo,
    /// Blinding was switched; the action's stamp says which way.
    Blinding,
}

impl Project {
    /// Starts an action, for work to be stored under. Call it inside a transaction.
    pub fn begin_action(&self, action: &Action<'_>) -> Result<i64> {
        self.log(Kind::Work, action, None)
    }

    fn log(&self, kind: Kind, action: &Action<'_>, target: Option<i64>) -> Result<i64> {
        let sql = "INSERT INTO actions
                   (kind, reviewer, origin, at, blind, ranked_by, newest_record, on_headlines, import, target)
                   VALUES (?, ?, ?, unixepoch(), ?, ?, ?, ?, ?, ?)";
        self.insert(
            sql,
            params![
                <&str>::from(kind),
                self.register_screener(action.reviewer)?,
                action.origin,
                self.settings()?.blind,
                action.ranked_by.map(Json),
                action.newest_record,
                action.on_headlines,
                action.import,
                target
            ],
        )
    }

    /// Switches blinding for everyone, as a step that the history shows.
    pub fn set_blind(&self, reviewer: &str, blind: bool) -> Result<()> {
        self.write(|| {
            let mut settings = self.settings()?;
            if settings.blind == blind {
                return Ok(());
            }
            settings.blind = blind;
            self.save_settings(&settings)?;
            self.log(Kind::Blinding, &Action::new(reviewer, Origin::Picked), None)?;
            if blind {
                // These were learnt from everyone's decisions.
                self.run("DELETE FROM rankings", [])?;
                self.run("UPDATE places SET record = NULL, focus_tag = NULL", [])?;
            }
            Ok(())
        })
    }

    /// The actions by which blinding was switched, oldest first.
    pub fn blinding_switches(&self) -> Result<Vec<i64>> {
        self.column(
            "SELECT id FROM actions WHERE kind = 'blinding' ORDER BY id",
            [],
        )
    }

    /// A screener's last action that still stands. Imports are taken back as a whole instead.
    pub fn action_to_undo(&self, reviewer: &str) -> Result<Option<i64>> {
        // An action is left empty when its records go with their import.
        let sql = "SELECT id FROM actions a
                   WHERE reviewer = ? AND kind = 'work' AND import IS NULL AND undone_at IS NULL
                   AND (EXISTS (SELECT 1 FROM decisions WHERE action = a.id)
                     OR EXISTS (SELECT 1 FROM notes WHERE action = a.id)
                     OR EXISTS (SELECT 1 FROM tags WHERE action = a.id)
                     OR EXISTS (SELECT 1 FROM duplicate_events WHERE action = a.id)
                     OR EXISTS (SELECT 1 FROM supplied_texts WHERE action = a.id))
                   ORDER BY id DESC LIMIT 1";
        Ok(self.optional::<(_,)>(sql, [reviewer])?.map(|row| row.0))
    }

    /// The action that a screener undid last, unless they have done something new since.
    pub fn action_to_redo(&self, reviewer: &str) -> Result<Option<i64>> {
        let sql = "SELECT undone.id FROM actions undo JOIN actions undone ON undone.id = undo.target
                   WHERE undo.reviewer = ?1 AND undo.kind = 'undo'
                   AND undone.undone_at IS NOT NULL AND undone.import IS NULL
                   AND undo.id > (SELECT id FROM actions WHERE reviewer = ?1 AND kind = 'work' ORDER BY id DESC)
                   ORDER BY undo.id DESC LIMIT 1";
        Ok(self.optional::<(_,)>(sql, [reviewer])?.map(|row| row.0))
    }

    pub fn actions_of_import(&self, import: SearchId) -> Result<Vec<i64>> {
        self.column(
            "SELECT id FROM actions WHERE import = ? AND undone_at IS NULL",
            [import],
        )
    }

    pub fn undo(&self, action: i64, reviewer: &str) -> Result<()> {
        self.run(
            "UPDATE actions SET undone_at = unixepoch() WHERE id = ?",
            [action],
        )?;
        self.reverse(Kind::Undo, action, reviewer)
    }

    pub fn redo(&self, action: i64, reviewer: &str) -> Result<()> {
        self.run("UPDATE actions SET undone_at = NULL WHERE id = ?", [action])?;
        self.reverse(Kind::Redo, action, reviewer)
    }

    fn reverse(&self, kind: Kind, action: i64, reviewer: &str) -> Result<()> {
        self.log(kind, &Action::new(reviewer, Origin::Picked), Some(action))?;
        self.swap_supplied_texts(action)?;
        let sql = "SELECT EXISTS (SELECT 1 FROM notes WHERE action = ?1) OR EXISTS (SELECT 1 FROM tags WHERE action = ?1),
                          EXISTS (SELECT 1 FROM duplicate_events WHERE action = ?1)";
        let (has_remarks, has_rulings) = self.value(sql, [action])?;
        if has_remarks {
            self.bump(Counter::Remarks)?;
        }
        if has_rulings {
            self.bump(Counter::Links)?;
        }
        self.bump(Counter::Undos)?;
        Ok(())
    }

    /// What these actions did, undone ones too, oldest first.
    pub fn steps(&self, actions: std::ops::RangeInclusive<i64>) -> Result<Vec<Step>> {
        type ReadWork = fn(&Row<'_>) -> rusqlite::Result<Work>;
        let parts: [(&str, ReadWork); 6] = [
            (
                "older AS record, newer, linked, max(duplicate_events.id) FROM actions a JOIN duplicate_events ON action = a.id WHERE {} GROUP BY a.id",
                |row| {
                    Ok(Work::Duplicates {
                        other: row.get("newer")?,
                        linked: row.get("linked")?,
                    })
                },
            ),
            (
                "record, verdict, reason, origin FROM actions a JOIN decisions ON action = a.id WHERE {}",
                |row| {
                    Ok(Work::Decision {
                        verdict: row.get("verdict")?,
                        reason: row.get("reason")?,
                        origin: row.get("origin")?,
                    })
                },
            ),
            (
                "record, text FROM actions a JOIN notes ON action = a.id WHERE {}",
                |row| {
                    Ok(Work::Note {
                        text: row.get("text")?,
                    })
                },
            ),
            (
                "record, tag, added FROM actions a JOIN tags ON action = a.id WHERE {}",
                |row| {
                    Ok(Work::Tag {
                        tag: row.get("tag")?,
                        added: row.get("added")?,
                    })
                },
            ),
            (
                "record FROM actions a JOIN supplied_texts ON action = a.id WHERE {}",
                |_| Ok(Work::Text),
            ),
            (
                "NULL AS record, blind FROM actions a WHERE kind = 'blinding' AND {}",
                |row| {
                    Ok(Work::Blinding {
                        blind: row.get("blind")?,
                    })
                },
            ),
        ];
        let mut steps: Vec<Step> = Vec::new();
        for (rest, read_work) in parts {
            let sql = format!(
                "SELECT a.id AS action_id, a.reviewer AS who, a.at AS done_at, undone_at, {}",
                rest.replace("{}", "a.id BETWEEN ? AND ?")
            );
            let mut found = self.mapped(&sql, [actions.start(), actions.end()], |row| {
                Ok(Step {
                    action: row.get("action_id")?,
                    record: row.get("record")?,
                    reviewer: row.get("who")?,
                    at: row.get::<_, Time>("done_at")?.0,
                    undone: row.get::<_, Option<Time>>("undone_at")?.map(|time| time.0),
                    work: read_work(row)?,
                })
            })?;
            steps.append(&mut found);
        }
        steps.sort_by_key(|step| step.action);
        Ok(steps)
    }
}
