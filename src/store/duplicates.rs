//! Matches between records, as the rules found them, and the keys that say which records to compare.

use super::sessions::Counter;
use super::values::Json;
use super::{Project, Result};
use crate::domain::groups::{Effect, Groups, Pair, Rule};
use crate::domain::ids::RecordId;
use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;
use strum::IntoEnumIterator;

/// A record is compared with at most this many of those that share one key, or that it is linked to.
const MAX_COMPARED: usize = 40;

// The limits are written into these, because SQLite plans a statement anew whenever its limit is bound.
static WITH_KEY: LazyLock<String> = LazyLock::new(|| {
    format!("SELECT record FROM match_keys WHERE key = ? ORDER BY record LIMIT {MAX_COMPARED}")
});
static LINKED_WITH: LazyLock<String> = LazyLock::new(|| {
    let linking = Rule::iter().filter(|rule| rule.effect() == Effect::Links);
    let rules = linking
        .map(|rule| format!("'{rule}'"))
        .collect::<Vec<_>>()
        .join(", ");
    format!(
        "SELECT older FROM matches WHERE newer = ?1 AND rule IN ({rules})
         UNION ALL SELECT newer FROM matches WHERE older = ?1 AND rule IN ({rules}) LIMIT {MAX_COMPARED}"
    )
});

impl Project {
    /// The last revision of the records that has been de-duplicated and indexed.
    pub fn settled(&self) -> Result<i64> {
        self.counter(Counter::Settled)
    }

    pub fn set_settled(&self, revision: i64) -> Result<()> {
        self.run(
            "REPLACE INTO counters VALUES (?, ?)",
            params![<&str>::from(Counter::Settled), revision],
        )?;
        Ok(())
    }

    /// The records whose keys and words a migration wants made again.
    pub fn awaiting_reindexing(&self) -> Result<Vec<RecordId>> {
        self.column("SELECT record FROM reindexing ORDER BY record", [])
    }

    /// Takes the record off that list, and says whether it was still on it.
    pub fn claim_reindexing(&self, record: RecordId) -> Result<bool> {
        Ok(self.run("DELETE FROM reindexing WHERE record = ?", [record])? > 0)
    }

    /// Gives each record these keys in place of those that it had.
    pub fn set_match_keys(&self, keys: &[(RecordId, Vec<i64>)]) -> Result<()> {
        let mut rows = Vec::new();
        for (record, keys) in keys {
            self.run("DELETE FROM record_keys WHERE record = ?", [record])?;
            self.run(
                "INSERT INTO record_keys VALUES (?, ?)",
                params![record, Json(keys)],
            )?;
            rows.extend(keys.iter().map(|&key| (key, *record)));
        }
        // In the table's own order, which touches each of its pages once.
        rows.sort_unstable();
        for (key, record) in rows {
            self.run(
                "INSERT OR IGNORE INTO match_keys VALUES (?, ?)",
                params![key, record],
            )?;
        }
        Ok(())
    }

    /// The oldest of the records that have this key.
    pub fn with_match_key(&self, key: i64) -> Result<Vec<RecordId>> {
        self.column(&WITH_KEY, [key])
    }

    pub fn matches(&self) -> Result<Vec<(Pair, Rule)>> {
        self.mapped("SELECT older, newer, rule FROM matches", [], read_match)
    }

    /// The matches that this record is part of.
    fn matches_of(&self, record: RecordId) -> Result<Vec<(Pair, Rule)>> {
        let sql = "SELECT older, newer, rule FROM matches WHERE older = ?1
                   UNION ALL SELECT older, newer, rule FROM matches WHERE newer = ?1";
        self.mapped(sql, [record], read_match)
    }

    pub(super) fn copies_by_rule(&self, record: RecordId) -> Result<Vec<RecordId>> {
        let certain = self
            .matches_of(record)?
            .into_iter()
            .filter(|(_, rule)| rule.is_certain());
        Ok(certain
            .map(|(Pair(older, newer), _)| if older == record { newer } else { older })
            .collect())
    }

    /// The records that the rules now pair with this one.
    pub fn matched_with(&self, record: RecordId) -> Result<Vec<RecordId>> {
        self.column(
            "SELECT newer FROM matches WHERE older = ?1 UNION ALL SELECT older FROM matches WHERE newer = ?1",
            [record],
        )
    }

    /// Some of the records that the rules take for copies of this one.
    pub fn linked_with(&self, record: RecordId) -> Result<Vec<RecordId>> {
        self.column(&LINKED_WITH, [record])
    }

    pub fn rule_of(&self, Pair(older, newer): Pair) -> Result<Option<Rule>> {
        let sql = "SELECT rule FROM matches WHERE older = ? AND newer = ?";
        Ok(self
            .optional::<(Rule,)>(sql, [older, newer])?
            .map(|row| row.0))
    }

    pub fn set_match(&self, Pair(older, newer): Pair, rule: Option<Rule>) -> Result<()> {
        let upsert = "INSERT INTO matches VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET rule = ?3 WHERE rule != ?3";
        let changed = match rule {
            Some(rule) => self.run(upsert, params![older, newer, rule])?,
            None => self.run(
                "DELETE FROM matches WHERE older = ? AND newer = ?",
                [older, newer],
            )?,
        };
        if changed > 0 {
            self.bump(Counter::Links)?;
        }
        Ok(())
    }

    pub fn groups(&self) -> Result<Groups> {
        self.read(|| {
            Ok(Groups::of_matches(
                &self.matches()?,
                &self.ruled(true)?,
                &self.ruled(false)?,
            ))
        })
    }

    /// Like [`Self::groups`] for these records and the papers that they retract, without reading the rest.
    pub fn groups_around(&self, records: &[RecordId]) -> Result<Groups> {
        self.read(|| {
            let linked = self.ruled(true)?;
            let mut by_hand: FxHashMap<RecordId, Vec<RecordId>> = FxHashMap::default();
            for &Pair(a, b) in &linked {
                by_hand.entry(a).or_default().push(b);
                by_hand.entry(b).or_default().push(a);
            }
            let mut matches = Vec::new();
            let mut visited = FxHashSet::default();
            let mut waiting = records.to_vec();
            while let Some(record) = waiting.pop() {
                if !visited.insert(record) {
                    continue;
                }
                waiting.extend(by_hand.remove(&record).unwrap_or_default());
                for (pair, rule) in self.matches_of(record)? {
                    if rule.is_certain() || rule == Rule::Retraction {
                        waiting.extend([pair.0, pair.1]);
                    }
                    if pair.0 == record {
                        matches.push((pair, rule));
                    }
                }
            }
            Ok(Groups::of_matches(&matches, &linked, &self.ruled(false)?))
        })
    }
}

fn read_match(row: &rusqlite::Row<'_>) -> rusqlite::Result<(Pair, Rule)> {
    Ok((Pair(row.get(0)?, row.get(1)?), row.get(2)?))
}
