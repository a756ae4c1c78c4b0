//! What a list of records is narrowed by.

use super::contains;
use crate::domain::date::PartialDate;
use crate::domain::decision::Standing;
use crate::domain::record::TextStatus;
use crate::store::Listing;
use std::fmt;

/// Every part that is set must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Any of these.
    pub decisions: Vec<Standing>,
    /// All of these.
    pub tags: Vec<String>,
    pub query: String,
    pub outlet: String,
    pub from: Option<PartialDate>,
    pub to: Option<PartialDate>,
    pub text_status: Option<TextStatus>,
    /// Words to find in the records, their notes or their tags.
    pub words: String,
    /// Only what was added since the last round, or else since the last update began.
    pub new: bool,
    /// One row for the reports of an event that pass and stand alike.
    pub by_event: bool,
}

impl Filter {
    pub(super) fn needs_listings(&self) -> bool {
        !self.outlet.is_empty()
            || self.from.is_some()
            || self.to.is_some()
            || self.text_status.is_some()
    }

    pub(super) fn admits(&self, listing: &Listing) -> bool {
        let is_late_enough = |from: PartialDate| {
            listing
                .date
                .is_some_and(|date| date.last_day() >= from.first_day())
        };
        let is_early_enough = |to: PartialDate| {
            listing
                .date
                .is_some_and(|date| date.first_day() <= to.last_day())
        };
        contains(&listing.outlet, &self.outlet.to_lowercase())
            && self
                .text_status
                .is_none_or(|status| listing.status == Some(status))
            && self.from.is_none_or(is_late_enough)
            && self.to.is_none_or(is_early_enough)
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if !self.decisions.is_empty() {
            let names: Vec<_> = self.decisions.iter().map(ToString::to_string).collect();
            parts.push(names.join("/"));
        }

        if self.new {
            parts.push("new".to_owned());
        }
        let tags = self.tags.join(" and ");
        let texts = [
            ("search", &self.words),
            ("tag", &tags),
            ("query", &self.query),
            ("outlet", &self.outlet),
        ];
        for (name, text) in texts {
            if !text.is_empty() {
                parts.push(format!("{name}: {text}"));
            }
        }
        if let Some(from) = self.from {
            parts.push(format!("from {from}"));
        }
        if let Some(to) = self.to {
            parts.push(format!("to {to}"));
        }
        if let Some(status) = self.text_status {
            parts.push(format!("text: {}", status.label()));
        }
        if self.by_event {
            parts.push("by event".to_owned());
        }
        f.write_str(&parts.join(", "))
    }
}
