//! Columns and tags that travel with a record uninterpreted, and the facts among them.

use super::{Details, Kind, Record};
use crate::domain::fields::{Field, Shape, plain_name};

impl Details {
    pub fn carried(&self, column: &str) -> Option<&str> {
        self.extra
            .iter()
            .find(|(name, _)| name == column)
            .map(|(_, value)| value.as_str())
    }
}

impl Record {
    /// Fills the facts that the record lacks from its carried columns, which all stay.
    pub fn fill_facts_from_extra(&mut self) {
        let extra = std::mem::take(&mut self.details.extra);
        let names: Vec<String> = extra.iter().map(|(name, _)| plain_name(name)).collect();
        for field in Field::facts() {
            for wanted in field.names() {
                if let Some(at) = names.iter().position(|name| name == wanted) {
                    self.fill_fact(field, &extra[at].1);
                }
            }
        }
        for (name, value) in &extra {
            if let Some(field) = tagged_fact(name, self.kind) {
                self.fill_fact(field, value);
            }
        }
        self.details.extra = extra;
        self.note_retraction();
    }

    fn fill_fact(&mut self, field: Field, value: &str) {
        if self.details.facts.contains_key(&field) {
            return;
        }
        let definition = field.definition();
        if definition.is_identifier && definition.shape != Shape::List {
            // A repeated tag has a value on each line.
            self.set(field, value.lines().next().unwrap_or_default());
        } else {
            self.set(field, value);
        }
    }
}

/// The fact in a carried column such as `medline_PMC`.
fn tagged_fact(column: &str, kind: Kind) -> Option<Field> {
    match column.split_once('_')? {
        ("ris", tag) => Field::fact_in_ris(tag, kind),
        ("medline", tag) => Field::fact_in_medline(tag),
        ("wos", tag) => Field::fact_in_wos(tag),
        _ => None,
    }
}
