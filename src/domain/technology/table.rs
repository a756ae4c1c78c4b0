//! The technologies as the log leaves them.

use super::edit::{Edit, LoggedEdit};
use super::entry::{Attachment, Technology, Value};
use super::names::name_key;
use crate::domain::groups::Groups;
use crate::domain::ids::{RecordId, TechnologyId};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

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
        for technology in table.by_id.values_mut() {
            technology.follow_links(groups);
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
                technology.drafted_name = None;
            }
            Edit::AddOtherName { name } => technology.add_other_name(name),
            Edit::RemoveOtherName { name } => technology.remove_other_name(&name),
            Edit::Set {
                field,
                text,
                source,
                drafted,
            } => {
                let history = technology.values.entry(field).or_default();
                history.push(Value {
                    text,
                    source,
                    author,
                    at,
                    drafted,
                });
            }
            Edit::Attach { record } => {
                let attachment = Attachment {
                    copies: vec![record],
                    author,
                    at,
                    drafted: None,
                };
                technology.records.entry(record).or_insert(attachment);
            }
            Edit::MarkDrafted { record, drafted } => {
                if logged.action == technology.first_action {
                    technology
                        .drafted_name
                        .get_or_insert_with(|| drafted.clone());
                }
                if let Some(attachment) = technology.records.get_mut(&record) {
                    attachment.drafted = Some(drafted);
                }
            }
            Edit::Detach { record } => {
                technology.records.remove(&record);
            }
            Edit::SplitFrom { from } => {
                if let Some(other) = self.get(from) {
                    technology.take_values_of(other, groups);
                }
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

    /// Those that have the name of an older one, each with that one.
    pub fn namesakes(&self) -> Vec<(TechnologyId, TechnologyId)> {
        let mut pairs = Vec::new();
        for technology in self.all() {
            if let Some(first) = self.named(&technology.name)
                && first.id != technology.id
            {
                pairs.push((technology.id, first.id));
            }
        }
        pairs
    }

    /// Oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Technology> {
        self.by_id.values()
    }
}
