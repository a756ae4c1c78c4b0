//! How a field's value is cleaned, and how a list is written as one value.

use super::{Field, Shape, is_placeholder};
use crate::domain::text::{clean_line, clean_text};
use rustc_hash::FxHashSet;

const BETWEEN_ITEMS: &str = "; ";

/// A semicolon inside an item becomes a comma, so that the list can be split again.
pub fn join_items(items: &[String]) -> String {
    let mut list = String::new();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            list.push_str(BETWEEN_ITEMS);
        }
        list.push_str(&item.replace(';', ","));
    }
    list
}

pub(in crate::domain) fn split_items(list: &str) -> Vec<String> {
    list.split(BETWEEN_ITEMS)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Field {
    /// A whole value as a record stores it.
    pub(in crate::domain) fn normalised(self, value: &str) -> String {
        match self.definition().shape {
            Shape::Paragraphs => clean_text(value),
            Shape::List => self.spelt_list(value),
            Shape::Line | Shape::Date | Shape::Address => self.spelt(value),
        }
    }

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

    fn spelt_list(self, list: &str) -> String {
        let mut seen = FxHashSet::default();
        let mut items = Vec::new();
        for written in list.split([';', '|', '\n']) {
            // A spelling may find several items in one.
            for item in split_items(&self.spelt(written)) {
                // Only facts lose their repeats: two authors may share a name.
                if !self.definition().is_fact || seen.insert(item.to_lowercase()) {
                    items.push(item);
                }
            }
        }
        items.join(BETWEEN_ITEMS)
    }
}
