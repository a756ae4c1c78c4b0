//! Which news records report one event.
//!
//! Unlike copies, the reports of an event stay records of their own, each with its decision.

use super::groups::Groups;
use super::ids::RecordId;
use rustc_hash::FxHashMap;

/// A record that the rules put with others. Records with one `label` report one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventMember {
    pub record: RecordId,
    pub label: i64,
}

/// What a person said about events. It outranks the rules from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventEdit {
    /// The events of the two records are one.
    Join(RecordId, RecordId),
    /// The record does not belong to the event that it is in.
    Split(RecordId),
}

/// Each event is known by its key, the lowest of its kept records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events {
    /// Only for records that share their event.
    keys: FxHashMap<RecordId, RecordId>,
    reports: FxHashMap<RecordId, Vec<RecordId>>,
}

/// Sets of records, while edits are applied to them.
#[derive(Default)]
struct Sets {
    sets: Vec<Vec<RecordId>>,
    set_of: FxHashMap<RecordId, usize>,
}

impl Sets {
    fn add(&mut self, records: Vec<RecordId>) {
        for &record in &records {
            self.set_of.insert(record, self.sets.len());
        }
        self.sets.push(records);
    }

    /// Takes out the whole set that holds `record`.
    fn take(&mut self, record: RecordId) -> Vec<RecordId> {
        match self.set_of.get(&record) {
            Some(&set) => std::mem::take(&mut self.sets[set]),
            None => vec![record],
        }
    }

    fn join(&mut self, a: RecordId, b: RecordId) {
        let mut records = self.take(a);
        if !records.contains(&b) {
            records.extend(self.take(b));
        }
        self.add(records);
    }

    fn split(&mut self, record: RecordId) {
        if let Some(set) = self.set_of.remove(&record) {
            self.sets[set].retain(|&other| other != record);
        }
    }
}

impl Events {
    /// Lays people's edits, oldest first, over what the rules found.
    pub fn new(members: &[EventMember], edits: &[EventEdit], groups: &Groups) -> Self {
        let mut by_label: FxHashMap<i64, Vec<RecordId>> = FxHashMap::default();
        for member in members {
            if groups.is_kept(member.record) {
                by_label
                    .entry(member.label)
                    .or_default()
                    .push(member.record);
            }
        }
        let mut sets = Sets::default();
        for records in by_label.into_values() {
            sets.add(records);
        }
        for edit in edits {
            match *edit {
                EventEdit::Join(a, b) => sets.join(groups.kept(a), groups.kept(b)),
                EventEdit::Split(record) => sets.split(groups.kept(record)),
            }
        }
        Self::of_sets(sets.sets)
    }

    /// Each set of records is one event.
    pub fn of_sets(sets: impl IntoIterator<Item = Vec<RecordId>>) -> Self {
        let mut events = Self::default();
        for mut records in sets {
            if records.len() > 1 {
                records.sort_unstable();
                for &record in &records {
                    events.keys.insert(record, records[0]);
                }
                events.reports.insert(records[0], records);
            }
        }
        events
    }

    /// The key of a kept record's event: its own, if it is alone.
    pub fn key(&self, kept: RecordId) -> RecordId {
        self.keys.get(&kept).copied().unwrap_or(kept)
    }

    /// The reports of a kept record's event, itself among them, lowest key first.
    pub fn reports(&self, kept: RecordId) -> impl Iterator<Item = RecordId> + '_ {
        let key = self.key(kept);
        let later = self.reports.get(&key).map_or(&[][..], |all| &all[1..]);
        std::iter::once(key).chain(later.iter().copied())
    }

    /// The reports of a kept record's event, other than itself.
    pub fn others(&self, kept: RecordId) -> impl Iterator<Item = RecordId> + '_ {
        self.reports(kept).filter(move |&other| other != kept)
    }

    pub fn size(&self, kept: RecordId) -> usize {
        self.reports.get(&self.key(kept)).map_or(1, Vec::len)
    }

    /// The reports of each event that has several, in no particular order of events.
    pub fn with_several_reports(&self) -> impl Iterator<Item = &[RecordId]> {
        self.reports.values().map(Vec::as_slice)
    }

    /// How many records repeat the news of an earlier one.
    pub fn repeats(&self) -> usize {
        self.keys.len() - self.reports.len()
    }
}

#[cfg(test)]
mod tests {
    use super::EventEdit::{Join, Split};
    use super::*;
    use crate::domain::groups::Pair;

    /// The rules put 1, 2 and 3 together, and 4 with 5.
    fn keys(edits: &[EventEdit], groups: &Groups) -> [i64; 6] {
        let members = [(1, 7), (2, 7), (3, 7), (4, 8), (5, 8)].map(|(record, label)| EventMember {
            record: RecordId(record),
            label,
        });
        let events = Events::new(&members, edits, groups);
        [1, 2, 3, 4, 5, 6].map(|record| events.key(groups.kept(RecordId(record))).0)
    }

    #[test]
    fn later_edits_outrank_earlier_ones_and_the_rules() {
        let [one, three, five, six] = [1, 3, 5, 6].map(RecordId);
        let none = Groups::default();
        assert_eq!(keys(&[], &none), [1, 1, 1, 4, 4, 6]);
        assert_eq!(keys(&[Split(one)], &none), [1, 2, 2, 4, 4, 6]);
        assert_eq!(
            keys(&[Join(three, five), Join(one, five)], &none),
            [1, 1, 1, 1, 1, 6]
        );
        assert_eq!(
            keys(&[Join(three, five), Split(three)], &none),
            [1, 1, 3, 1, 1, 6]
        );
        assert_eq!(
            keys(&[Split(three), Join(six, three)], &none),
            [1, 1, 3, 4, 4, 3]
        );
    }

    #[test]
    fn an_edit_of_a_copy_holds_for_its_kept_record() {
        let groups = Groups::new([Pair::new(RecordId(2), RecordId(6))], &[]);
        assert_eq!(keys(&[Split(RecordId(6))], &groups), [1, 2, 1, 4, 4, 2]);
    }
}
