//! Warnings about particular lines of a file.

use super::listed;
use std::collections::BTreeMap;

pub(super) const UNREAD_DECISION: &str =
    "a note or keyword gives a decision in words that Lookout does not know; it was not read";
pub(super) const DECISIONS_DIFFER: &str =
    "notes and keywords give different decisions, so none was read";

/// Warnings that can apply to many lines, so that each is given once.
#[derive(Clone, Debug, Default)]
pub(super) struct LineWarnings(BTreeMap<String, Vec<usize>>);

impl LineWarnings {
    pub fn note(&mut self, line: usize, what: impl Into<String>) {
        self.0.entry(what.into()).or_default().push(line);
    }

    pub fn extend(&mut self, other: Self) {
        for (what, lines) in other.0 {
            self.0.entry(what).or_default().extend(lines);
        }
    }

    /// Where no decisions are wanted, those that could not be read do not matter.
    pub fn forget_decisions(&mut self) {
        self.0.remove(UNREAD_DECISION);
        self.0.remove(DECISIONS_DIFFER);
    }

    pub fn warnings(self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (what, mut lines) in self.0 {
            lines.dedup();
            let unit = if lines.len() == 1 { "line" } else { "lines" };
            warnings.push(format!(
                "{unit} {}: {what}",
                listed(lines.iter().map(usize::to_string))
            ));
        }
        warnings
    }
}
