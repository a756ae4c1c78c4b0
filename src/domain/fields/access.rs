//! Reading, writing and merging a record field by field.

use super::{Field, Merge, Shape, is_placeholder};
use crate::domain::record::Record;
use crate::domain::text::{clean_line, clean_text};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

const BETWEEN_ITEMS: &str = "; ";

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
            Field::Date => self
                .date
                .map(|date| date.to_string())
                .unwrap_or_default()
                .into(),
            Field::Authors => joined(&details.authors).into(),
            Field::Keywords => joined(&details.keywords).into(),
            Field::AuthorIds => joined(&details.author_ids).into(),
            Field::References => joined(&details.references).into(),
            fact => details.facts.get(&fact).map_or("", String::as_str).into(),
        }
    }

    /// The items of a list, or the one value of another field.
    pub fn items(&self, field: Field) -> Vec<String> {
        let value = self.get(field);
        if value.is_empty() {
            Vec::new()
        } else if field.definition().shape == Shape::List {
            value.split(BETWEEN_ITEMS).map(str::to_owned).collect()
        } else {
            vec![value.into_owned()]
        }
    }

    /// Replaces the field's value, cleaned and in its usual spelling. Semicolons, bars or line breaks part a list.
    pub fn set(&mut self, field: Field, value: &str) {
        let value = match field.definition().shape {
            Shape::Paragraphs => clean_text(value),
            Shape::List => spelt_list(field, value),
            Shape::Line | Shape::Date | Shape::Address => field.spelt(value),
        };
        self.store(field, value);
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

    fn store(&mut self, field: Field, value: String) {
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
            Field::Authors => details.authors = parted(&value),
            Field::Keywords => details.keywords = parted(&value),
            Field::AuthorIds => details.author_ids = parted(&value),
            Field::References => details.references = parted(&value),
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
        for &field in Field::ALL
            .iter()
            .filter(|field| field.definition().is_identifier)
        {
            identifiers.extend(self.items(field).into_iter().map(|item| (field, item)));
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

fn joined(items: &[String]) -> String {
    items
        .iter()
        .map(|item| item.replace(';', ","))
        .collect::<Vec<_>>()
        .join(BETWEEN_ITEMS)
}

fn parted(list: &str) -> Vec<String> {
    list.split(BETWEEN_ITEMS)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Field {
    /// A value, or one item of a list, cleaned and in its usual spelling.
    pub fn spelt(self, value: &str) -> String {
        let definition = self.definition();
        let value = clean_line(value);
        if definition.is_fact && is_placeholder(&value) {
            String::new()
        } else {
            (definition.spelling)(&value)
        }
    }
}

fn spelt_list(field: Field, list: &str) -> String {
    let mut seen = FxHashSet::default();
    let mut items = Vec::new();
    for written in list.split([';', '|', '\n']) {
        // A spelling may find several items in one.
        for item in parted(&field.spelt(written)) {
            // Two authors may share a name.
            if !field.definition().is_fact || seen.insert(item.to_lowercase()) {
                items.push(item);
            }
        }
    }
    items.join(BETWEEN_ITEMS)
}
