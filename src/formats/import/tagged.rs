//! What RIS, MEDLINE and Web of Science files share: records as lists of tagged values.

use super::values::{TextFormat, carry};
use crate::domain::fields::{Field, Shape};
use crate::domain::record::Record;
use crate::formats::dates;

pub(super) const NO_END: &str = "a record has no ER line to end it; check that it is whole";
const TITLE_TAGS: [&str; 2] = ["TI", "T1"];

struct TaggedValue {
    tag: String,
    /// A value that ran over several lines keeps its line breaks.
    value: String,
    line: usize,
    /// A blank line stands above it.
    after_gap: bool,
}

/// One record's fields in file order.
#[derive(Default)]
pub(super) struct TaggedValues(Vec<TaggedValue>);

impl TaggedValues {
    pub fn push(&mut self, tag: &str, value: &str, line: usize, after_gap: bool) {
        self.0.push(TaggedValue {
            tag: tag.to_owned(),
            value: value.trim().to_owned(),
            line,
            after_gap,
        });
    }

    pub fn continue_last(&mut self, line: &str) {
        if let Some(last) = self.0.last_mut() {
            last.value.push('\n');
            last.value.push_str(line.trim());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first_line(&self) -> Option<usize> {
        self.0.first().map(|field| field.line)
    }

    pub fn last_tag(&self) -> Option<&str> {
        self.0.last().map(|field| field.tag.as_str())
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|field| field.tag.as_str())
    }

    pub fn has(&self, tag: &str) -> bool {
        self.tags().any(|known| known == tag)
    }

    pub fn values<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |field| field.tag == tag)
            .map(|field| field.value.trim())
    }

    /// If the last field is a second title, the marks between two records are missing. Returns the second,
    /// which begins at one of `first_tags`, at a blank line, or with the tag that the first began with.
    pub fn split_at_second_title(&mut self, first_tags: &[&str]) -> Option<Self> {
        let (last, earlier) = self.0.split_last()?;
        if !TITLE_TAGS.contains(&last.tag.as_str()) || last.value.is_empty() {
            return None;
        }
        let title = earlier
            .iter()
            .rposition(|field| field.tag == last.tag && !field.value.is_empty())?;
        let is_translation = title + 1 == earlier.len() && !last.after_gap;
        if self.has("TY") && (is_translation || earlier[title].value == last.value) {
            return None;
        }
        let between = || title + 1..self.0.len();
        let opening = self.tags().find(|tag| !first_tags.contains(tag));
        let start = between()
            .find(|&at| first_tags.contains(&self.0[at].tag.as_str()))
            .or_else(|| between().rfind(|&at| self.0[at].after_gap))
            .or_else(|| between().find(|&at| Some(self.0[at].tag.as_str()) == opening))
            .unwrap_or(earlier.len());
        Some(Self(self.0.split_off(start)))
    }

    /// Removes and returns the values of these tags that `wanted` accepts.
    pub fn take_if(&mut self, tags: &[&str], mut wanted: impl FnMut(&str) -> bool) -> Vec<String> {
        let taken = self.0.extract_if(.., |field| {
            tags.contains(&field.tag.as_str()) && wanted(&field.value)
        });
        taken
            .map(|field| field.value)
            .filter(|value| !value.trim().is_empty())
            .collect()
    }

    /// Removes and returns every value of these tags.
    pub fn take_all(&mut self, tags: &[&str]) -> Vec<String> {
        self.take_if(tags, |_| true)
    }

    /// Removes and returns the first value of the first of these tags that has one.
    pub fn take_first(&mut self, tags: &[&str]) -> String {
        let position = |tag| {
            self.0
                .iter()
                .position(|field| field.tag == tag && !field.value.trim().is_empty())
        };
        match tags.iter().copied().find_map(position) {
            Some(at) => self.0.remove(at).value,
            None => String::new(),
        }
    }

    /// Like [`Self::take_all`], for fields that hold one item on each line.
    pub fn take_lines(&mut self, tags: &[&str]) -> Vec<String> {
        self.take_all(tags)
            .iter()
            .flat_map(|value| value.lines())
            .map(str::to_owned)
            .collect()
    }

    /// Takes the names under the first of `forms` that the record has, and those under `groups`. The other
    /// forms only repeat them, unless their number differs, and then they stay to be carried.
    pub fn take_authors(&mut self, forms: &[&str], groups: &[&str]) -> Vec<String> {
        let fullest = forms
            .iter()
            .copied()
            .find(|tag| self.has(tag))
            .unwrap_or_default();
        let count = self.values(fullest).count();
        let authors = self.take_all(&[groups, &[fullest]].concat());
        for form in forms {
            if self.values(form).count() == count {
                self.take_all(&[form]);
            }
        }
        authors
    }

    /// Joins the lines of each value, for a format that only wraps them.
    pub fn unwrap_lines(&mut self) {
        for field in &mut self.0 {
            field.value = field.value.replace('\n', " ");
        }
    }

    /// Makes each line of these tags' values a value of its own.
    pub fn split_lines(&mut self, tags: &[&str]) {
        if !self.tags().any(|tag| tags.contains(&tag)) {
            return;
        }
        for field in std::mem::take(&mut self.0) {
            if tags.contains(&field.tag.as_str()) {
                for value in field.value.lines() {
                    self.push(&field.tag, value, field.line, false);
                }
            } else {
                self.0.push(field);
            }
        }
    }

    /// Sets the record's one-line fields that are still empty, from the tags that the field table gives.
    pub fn take_simple_fields(
        &mut self,
        record: &mut Record,
        tags_of: fn(Field) -> &'static [&'static str],
    ) {
        for &field in Field::ALL {
            let definition = field.definition();
            let is_line = matches!(definition.shape, Shape::Line | Shape::Address);
            if is_line && !definition.is_fact && record.get(field).is_empty() {
                record.set(field, &self.take_first(tags_of(field)));
            }
        }
    }

    /// Takes the facts from what is left, and carries the rest as columns named `prefix` and the tag.
    /// A value that no fact could hold is carried too.
    pub fn finish(
        self,
        record: &mut Record,
        prefix: &str,
        text: TextFormat,
        fact_in: impl Fn(&str) -> Option<Field>,
    ) {
        for TaggedValue { tag, value, .. } in self.0 {
            let value = text.to_text(&value);
            if value.trim().is_empty()
                || fact_in(&tag).is_some_and(|fact| add_fact(record, fact, &value))
            {
                continue;
            }
            carry(record, &format!("{prefix}{tag}"), &value);
        }
    }
}

/// Says whether the fact now holds the value.
fn add_fact(record: &mut Record, fact: Field, value: &str) -> bool {
    let shape = fact.definition().shape;
    if shape != Shape::List && !record.get(fact).is_empty() {
        return false;
    }
    if shape == Shape::Date
        && let Some(date) = dates::parse_whole(value, None)
    {
        record.add(fact, &date.to_string());
    } else {
        record.add(fact, value);
    }
    !record.get(fact).is_empty()
}
