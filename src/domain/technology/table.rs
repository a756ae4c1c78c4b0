//! The technologies as the log leaves them.

use super::{Edit, LoggedEdit};
use crate::domain::groups::Groups;
use crate::domain::ids::{RecordId, TechnologyId};
use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What is left of a name when letter case, spaces and punctuation are ignored. "Pro+" is not "Pro".
pub fn name_key(name: &str) -> String {
    let kept = name
        .chars()
        .filter(|&letter| letter.is_alphanumeric() || letter == '+');
    kept.flat_map(char::to_lowercase).collect()
}

/// What someone said that a field holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub text: String,
    /// The kept record that says so.
    pub source: Option<RecordId>,
    pub author: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub author: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Technology {
    pub id: TechnologyId,
    pub name: String,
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
    fn new(first: &LoggedEdit) -> Self {
        Self {
            id: first.technology,
            name: first.first_name.clone(),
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

    fn add_other_name(&mut self, name: String) {
        if !self.names().any(|known| name_key(known) == name_key(&name)) {
            self.other_names.push(name);
        }
    }

    fn remove_other_name(&mut self, name: &str) {
        self.other_names
            .retain(|other| name_key(other) != name_key(name));
    }

    /// Its own values stand. The other's fill the gaps, and otherwise become earlier values.
    fn absorb(&mut self, other: Self) {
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

#[derive(Clone, Debug, Default)]
pub struct Technologies {
    by_id: BTreeMap<TechnologyId, Technology>,
    merged_into: FxHashMap<TechnologyId, TechnologyId>,
    removed: FxHashMap<TechnologyId, Technology>,
    by_name: FxHashMap<String, TechnologyId>,
    by_record: FxHashMap<RecordId, Vec<TechnologyId>>,
}

impl Technologies {
    /// From the edits that were not undone, oldest first.
    pub fn new(log: impl IntoIterator<Item = LoggedEdit>, groups: &Groups) -> Self {
        let mut table = Self::default();
        for logged in log {
            table.apply(logged, groups);
        }
        for technology in table.by_id.values() {
            table
                .by_name
                .entry(name_key(&technology.name))
                .or_insert(technology.id);
            for &record in technology.records.keys() {
                table
                    .by_record
                    .entry(record)
                    .or_default()
                    .push(technology.id);
            }
        }
        // A name outranks another technology's other name.
        for technology in table.by_id.values() {
            for name in &technology.other_names {
                table.by_name.entry(name_key(name)).or_insert(technology.id);
            }
        }
        table
    }

    /// Takes out the technology that `id` now stands for. Later work on a removed one brings it back.
    fn take(&mut self, id: TechnologyId) -> Option<Technology> {
        let id = self.present_id(id);
        self.by_id.remove(&id).or_else(|| self.removed.remove(&id))
    }

    fn apply(&mut self, logged: LoggedEdit, groups: &Groups) {
        let mut technology = self
            .take(logged.technology)
            .unwrap_or_else(|| Technology::new(&logged));
        let LoggedEdit { author, at, .. } = logged;
        match logged.edit {
            Edit::Name { name } => {
                technology.remove_other_name(&name);
                technology.name = name;
            }
            Edit::AddOtherName { name } => technology.add_other_name(name),
            Edit::RemoveOtherName { name } => technology.remove_other_name(&name),
            Edit::Set {
                field,
                text,
                source,
            } => {
                let source = source.map(|record| groups.kept(record));
                let history = technology.values.entry(field).or_default();
                history.push(Value {
                    text,
                    source,
                    author,
                    at,
                });
            }
            Edit::Attach { record } => {
                technology
                    .records
                    .entry(groups.kept(record))
                    .or_insert(Attachment { author, at });
            }
            Edit::Detach { record } => {
                technology.records.remove(&groups.kept(record));
            }
            Edit::MergeInto { into } => {
                if let Some(mut target) = self.take(into) {
                    self.merged_into.insert(technology.id, target.id);
                    target.absorb(technology);
                    technology = target;
                }
            }
            Edit::Remove => {
                self.removed.insert(technology.id, technology);
                return;
            }
        }
        self.by_id.insert(technology.id, technology);
    }

    /// The technology that this one has been merged into, or else itself.
    pub fn present_id(&self, mut id: TechnologyId) -> TechnologyId {
        while let Some(&into) = self.merged_into.get(&id) {
            id = into;
        }
        id
    }

    /// Follows merges. `None` for one that was removed.
    pub fn get(&self, id: TechnologyId) -> Option<&Technology> {
        self.by_id.get(&self.present_id(id))
    }

    /// By any of its names, however that is capitalised or punctuated.
    pub fn named(&self, name: &str) -> Option<&Technology> {
        self.by_id.get(self.by_name.get(&name_key(name))?)
    }

    /// Those that a kept record is attached to.
    pub fn of_record(&self, kept: RecordId) -> impl Iterator<Item = &Technology> {
        let ids = self.by_record.get(&kept).into_iter().flatten();
        ids.filter_map(|id| self.by_id.get(id))
    }

    /// Oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Technology> {
        self.by_id.values()
    }
}
