//! The names that are offered for a record.

use crate::app::technologies::suggestions::{SuggestedValue, Suggestions};
use crate::domain::technology::name_key;
use crate::present::table::fit;
use rustc_hash::FxHashSet;

const MOST_CHOICES: usize = 6;

pub struct Choice {
    pub name: String,
    pub is_new: bool,
    /// What the record says of it. Nothing is filled in from these unless the screener accepts them.
    pub values: Vec<SuggestedValue>,
}

impl Choice {
    pub fn about(&self, width: usize) -> String {
        let mut parts = vec![if self.is_new { "new" } else { "known" }.to_owned()];
        parts.extend(self.values.iter().map(|value| value.text.clone()));
        fit(&parts.join(" · "), width)
    }
}

/// The known technologies that the record names, then new names from its text. Typing searches all that are known.
pub fn offered(suggestions: &Suggestions, typed: &str, known_names: &[String]) -> Vec<Choice> {
    let new = |name: &str| Choice {
        name: name.to_owned(),
        is_new: true,
        values: suggestions.values.clone(),
    };
    let mut choices = Vec::new();
    for mention in &suggestions.known {
        choices.push(Choice {
            name: mention.name.clone(),
            is_new: false,
            values: mention.would_change.clone(),
        });
    }
    let wanted = name_key(typed);
    if !wanted.is_empty() {
        for name in known_names {
            if name_key(name).contains(&wanted) {
                choices.push(Choice {
                    name: name.clone(),
                    is_new: false,
                    values: Vec::new(),
                });
            }
        }
    }
    choices.extend(suggestions.names.iter().map(|name| new(name)));
    choices.retain(|choice| name_key(&choice.name).contains(&wanted));
    let mut seen = FxHashSet::default();
    choices.retain(|choice| seen.insert(name_key(&choice.name)));
    // The name that was typed in full comes first, and then those that it begins.
    choices.sort_by_cached_key(|choice| {
        let key = name_key(&choice.name);
        (key != wanted, !key.starts_with(&wanted))
    });
    if !wanted.is_empty() && !seen.contains(&wanted) {
        let beginning = choices
            .iter()
            .filter(|choice| name_key(&choice.name).starts_with(&wanted));
        choices.insert(beginning.count().min(MOST_CHOICES - 1), new(typed));
    }
    choices.truncate(MOST_CHOICES);
    choices
}
