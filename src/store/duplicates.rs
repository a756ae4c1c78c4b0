//! Matches between records, as the rules found them, and the groups that they make.

use super::counters::Counter;
use super::pair_verdicts::read_pair;
use super::query::SqlRow;
use super::{Project, Result};
use crate::domain::groups::{Effect, Groups, Pair, Rule};
use crate::domain::ids::RecordId;
use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;
use strum::IntoEnumIterator;

/// A record is compared with at most this many of those that share one key, or that it is linked to.
pub(super) const MAX_COMPARED: usize = 40;

// The limit is written into the SQL, because SQLite plans a statement anew whenever its limit is bound.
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
    pub fn matches(&self) -> Result<Vec<(Pair, Rule)>> {
        self.rows("SELECT older, newer, rule FROM matches", [], read_match)
    }

    /// The matches that this record is part of.
    fn matches_of(&self, record: RecordId) -> Result<Vec<(Pair, Rule)>> {
        let sql = "SELECT older, newer, rule FROM matches WHERE older = ?1
                   UNION ALL SELECT older, newer, rule FROM matches WHERE newer = ?1";
        self.rows(sql, [record], read_match)
    }

    pub(super) fn copies_by_rule(&self, record: RecordId) -> Result<Vec<RecordId>> {
        let mut copies = Vec::new();
        for (Pair(older, newer), rule) in self.matches_of(record)? {
            if rule.is_certain() {
                copies.push(if older == record { newer } else { older });
            }
        }
        Ok(copies)
    }

    /// The records that the rules now pair with this one.
    pub fn matched_with(&self, record: RecordId) -> Result<Vec<RecordId>> {
        self.column(
            "SELECT newer FROM matches WHERE older = ?1
             UNION ALL SELECT older FROM matches WHERE newer = ?1",
            [record],
        )
    }

    /// Some of the records that the rules take for copies of this one.
    pub fn linked_with(&self, record: RecordId) -> Result<Vec<RecordId>> {
        self.column(&LINKED_WITH, [record])
    }

    pub fn rule_of(&self, Pair(older, newer): Pair) -> Result<Option<Rule>> {
        let sql = "SELECT rule FROM matches WHERE older = ? AND newer = ?";
        self.optional_value(sql, [older, newer])
    }

    /// With no `rule`, the pair is no longer a match.
    pub fn set_match(&self, Pair(older, newer): Pair, rule: Option<Rule>) -> Result<()> {
        let upsert = "INSERT INTO matches VALUES (?1, ?2, ?3)
                      ON CONFLICT DO UPDATE SET rule = ?3 WHERE rule != ?3";
        let changed = match rule {
            Some(rule) => self.run_counting(upsert, params![older, newer, rule])?,
            None => self.run_counting(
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
                &self.linked_by_hand()?,
                &self.separated_by_hand()?,
            ))
        })
    }

    /// Like [`Self::groups`] for these records and the papers that they retract, without reading the rest.
    pub fn groups_around(&self, records: &[RecordId]) -> Result<Groups> {
        self.read(|| {
            let linked = self.linked_by_hand()?;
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
            Ok(Groups::of_matches(
                &matches,
                &linked,
                &self.separated_by_hand()?,
            ))
        })
    }
}

fn read_match(row: &SqlRow<'_>) -> rusqlite::Result<(Pair, Rule)> {
    Ok((read_pair(row)?, row.get("rule")?))
}
