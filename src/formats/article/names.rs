//! What an element is called in a page's markup.

use crate::domain::text::pattern;
use dom_query::NodeRef;
use regex::Regex;

/// A pattern for [`ElementNames::has_part`], which finds any of these in one pass.
pub(super) fn any_of(parts: &[&str]) -> Regex {
    let escaped: Vec<String> = parts.iter().map(|part| regex::escape(part)).collect();
    pattern(&escaped.join("|"))
}

/// An element's classes and id, in lower case. Sites in every language write them mostly in English.
pub(super) struct ElementNames(String);

impl ElementNames {
    pub fn of(node: &NodeRef<'_>) -> Self {
        let mut names = String::new();
        if let Some(element) = node.element_ref() {
            for attribute in &element.attrs {
                if matches!(&*attribute.name.local, "class" | "id") {
                    names.reserve(attribute.value.len() + 1);
                    names.push_str(&attribute.value);
                    names.push(' ');
                }
            }
        }
        names.make_ascii_lowercase();
        Self(names)
    }

    /// Whether one of these is a whole class or the whole id.
    pub fn has_name(&self, names: &[&str]) -> bool {
        self.0
            .split_ascii_whitespace()
            .any(|name| names.contains(&name))
    }

    /// Whether one of these is a word in a name, as `share` is in `top-share_bar`.
    pub fn has_word(&self, words: &[&str]) -> bool {
        self.0
            .split(|character: char| !character.is_ascii_alphabetic())
            .any(|word| words.contains(&word))
    }

    pub fn has_part(&self, parts: &Regex) -> bool {
        parts.is_match(&self.0)
    }
}
