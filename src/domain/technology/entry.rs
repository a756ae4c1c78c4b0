//! One technology, with every value that it has had.

use super::draft::Drafted;
use super::edit::LoggedEdit;
use super::names::name_key;
use super::scheme::THEME;
use crate::domain::groups::Groups;
use crate::domain::ids::{RecordId, TechnologyId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What someone said that a field holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub text: String,
    /// The kept record that says so.
    pub source: Option<RecordId>,
    pub author: String,
    pub at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drafted: Option<Drafted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The copies that were attached. Each stays evidence if it is unlinked.
    pub copies: Vec<RecordId>,
    pub author: String,
    pub at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drafted: Option<Drafted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Technology {
    pub id: TechnologyId,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drafted_name: Option<Drafted>,
    pub other_names: Vec<String>,
    /// By field id, every value that it has had. The last stands.
    pub values: BTreeMap<String, Vec<Value>>,
    /// Its evidence, by kept record.
    pub records: BTreeMap<RecordId, Attachment>,
    /// The action that made it, or the earliest of those merged into it.
    pub first_action: i64,
    pub added: Timestamp,
}

impl Technology {
    pub(super) fn new(first: &LoggedEdit) -> Self {
        Self {
            id: first.technology,
            name: first.first_name.clone(),
            drafted_name: None,
            other_names: Vec::new(),
            values: BTreeMap::new(),
            records: BTreeMap::new(),
            first_action: first.action,
            added: first.at,
        }
    }

    /// Its name, then its other names.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.other_names)
    }

    /// Oldest first.
    pub fn history(&self, field: &str) -> &[Value] {
        self.values.get(field).map_or(&[], Vec::as_slice)
    }

    /// Empty where the field has no value.
    pub fn text(&self, field: &str) -> &str {
        self.history(field).last().map_or("", |value| &value.text)
    }

    /// The records that were given for the present value, since it last changed.
    pub fn sources(&self, field: &str) -> Vec<RecordId> {
        let text = self.text(field);
        let present = self
            .history(field)
            .iter()
            .rev()
            .take_while(|value| value.text == text);
        let mut sources: Vec<_> = present.filter_map(|value| value.source).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The draft that the present value came from. Giving it another source does not hide that.
    pub fn drafted(&self, field: &str) -> Option<&Drafted> {
        let text = self.text(field);
        let newest_first = self.history(field).iter().rev();
        newest_first
            .take_while(|value| value.text == text)
            .find_map(|value| value.drafted.as_ref())
    }

    pub(super) fn add_other_name(&mut self, name: String) {
        if !self.names().any(|known| name_key(known) == name_key(&name)) {
            self.other_names.push(name);
        }
    }

    pub(super) fn remove_other_name(&mut self, name: &str) {
        self.other_names
            .retain(|other| name_key(other) != name_key(name));
    }

    /// The log names copies as they were given. Afterwards each stands under its kept record.
    pub(super) fn follow_links(&mut self, groups: &Groups) {
        for (record, attachment) in std::mem::take(&mut self.records) {
            match self.records.get_mut(&groups.kept(record)) {
                Some(first) => first.copies.push(record),
                None => {
                    self.records.insert(groups.kept(record), attachment);
                }
            }
        }
        for value in self.values.values_mut().flatten() {
            value.source = value.source.map(|record| groups.kept(record));
        }
    }

    /// Copies the other's theme, and the values whose source is now this one's evidence, as they were stated.
    pub(super) fn take_values_of(&mut self, other: &Self, groups: &Groups) {
        let own: Vec<_> = self
            .records
            .keys()
            .map(|&record| groups.kept(record))
            .collect();
        for (field, history) in &other.values {
            let mut has_taken_the_last = false;
            for value in history {
                let is_own = value
                    .source
                    .is_some_and(|source| own.contains(&groups.kept(source)));
                // A value that was cleared stays cleared.
                has_taken_the_last =
                    field == THEME || is_own || (has_taken_the_last && value.text.is_empty());
                if has_taken_the_last {
                    self.values
                        .entry(field.clone())
                        .or_default()
                        .push(value.clone());
                }
            }
        }
    }

    /// Its own values stand. The other's fill the gaps, and otherwise become earlier values.
    pub(super) fn absorb(&mut self, other: Self) {
        self.add_other_name(other.name);
        for name in other.other_names {
            self.add_other_name(name);
        }
        for (field, theirs) in other.values {
            let is_gap = self.text(&field).is_empty();
            let own = self.values.entry(field).or_default();
            let place = if is_gap { own.len() } else { 0 };
            own.splice(place..place, theirs);
        }
        for (record, attachment) in other.records {
            self.records.entry(record).or_insert(attachment);
        }
        self.first_action = self.first_action.min(other.first_action);
        self.added = self.added.min(other.added);
    }
}
