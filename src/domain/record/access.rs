//! Reading, writing and merging a record field by field.

use super::Record;
use crate::domain::fields::{Field, Merge, Shape, join_items, split_items};
use std::borrow::Cow;

impl Record {
    /// The field's value, with semicolons between the items of a list. Empty if it has none.
    pub fn get(&self, field: Field) -> Cow<'_, str> {
        let details = &self.details;
        match field {
            Field::Title => Cow::from(&self.title),
            Field::Abstract => Cow::from(&self.summary),
            Field::Outlet => Cow::from(&self.outlet),
            Field::Url => Cow::from(&self.url),
            Field::Link => Cow::from(&self.link),
            Field::Doi => Cow::from(&self.doi),
            Field::Volume => Cow::from(&details.volume),
            Field::Issue => Cow::from(&details.issue),
            Field::Pages => Cow::from(&details.pages),
            Field::WorkId => Cow::from(&details.work_id),
            Field::Date => match self.date {
                Some(date) => date.to_string().into(),
                None => "".into(),
            },
            Field::Authors => join_items(&details.authors).into(),
            Field::Keywords => join_items(&details.keywords).into(),
            Field::AuthorIds => join_items(&details.author_ids).into(),
            Field::References => join_items(&details.references).into(),
            fact => details.facts.get(&fact).map_or("", String::as_str).into(),
        }
    }

    /// The items of a list, or the one value of another field.
    pub fn items(&self, field: Field) -> Vec<String> {
        let value = self.get(field);
        if value.is_empty() {
            Vec::new()
        } else if field.definition().shape == Shape::List {
            split_items(&value)
        } else {
            vec![value.into_owned()]
        }
    }

    /// Replaces the field's value, cleaned and in its usual spelling. Semicolons, bars or line breaks part a list.
    pub fn set(&mut self, field: Field, value: &str) {
        self.store(field, field.normalised(value));
    }

    /// Adds to a list, or gives another field a value if it has none.
    pub fn add(&mut self, field: Field, value: &str) {
        let known = self.get(field);
        if known.is_empty() {
            self.set(field, value);
        } else if field.definition().shape == Shape::List {
            self.set(field, &format!("{known}\n{value}"));
        }
    }

    /// Reads a line such as `PMID: 123`, as RIS files carry facts that have no tag. False if it names no fact.
    pub fn add_labelled(&mut self, line: &str) -> bool {
        let Some((label, value)) = line.split_once(": ") else {
            return false;
        };
        let Some(field) = Field::facts().find(|field| field.label() == label.trim()) else {
            return false;
        };
        self.add(field, value);
        true
    }

    pub(super) fn store(&mut self, field: Field, value: String) {
        let details = &mut self.details;
        match field {
            Field::Title => self.title = value,
            Field::Abstract => self.summary = value,
            Field::Outlet => self.outlet = value,
            Field::Url => self.url = value,
            Field::Link => self.link = value,
            Field::Doi => self.doi = value,
            Field::Volume => details.volume = value,
            Field::Issue => details.issue = value,
            Field::Pages => details.pages = value,
            Field::WorkId => details.work_id = value,
            Field::Date => self.date = value.parse().ok(),
            Field::Authors => details.authors = split_items(&value),
            Field::Keywords => details.keywords = split_items(&value),
            Field::AuthorIds => details.author_ids = split_items(&value),
            Field::References => details.references = split_items(&value),
            fact if value.is_empty() => {
                details.facts.remove(&fact);
            }
            fact => {
                details.facts.insert(fact, value);
            }
        }
    }

    /// Takes from `other` what this record lacks.
    pub fn fill_from(&mut self, other: &Self) {
        for &field in Field::ALL {
            let theirs = other.get(field);
            if theirs.is_empty() {
                continue;
            }
            match field.definition().merge {
                Merge::FillGap | Merge::Newest if self.get(field).is_empty() => {
                    self.store(field, theirs.into_owned());
                }
                Merge::Union => self.add(field, &theirs),
                Merge::FillGap | Merge::Newest | Merge::Never => {}
            }
        }
    }

    /// The numbers by which the record is known. A patent may have several.
    pub fn identifiers(&self) -> Vec<(Field, String)> {
        let mut identifiers = Vec::new();
        for &field in Field::ALL {
            if field.definition().is_identifier {
                for item in self.items(field) {
                    identifiers.push((field, item));
                }
            }
        }
        identifiers
    }

    /// The label and value of each fact that the record has, the most telling first.
    pub fn fact_lines(&self) -> Vec<(&'static str, String)> {
        self.details
            .facts
            .iter()
            .map(|(field, value)| (field.label(), value.clone()))
            .collect()
    }
}
