//! A line of text with emphasis and links.

use crate::domain::text::printable;
use serde::{Deserialize, Serialize};
use std::fmt;
use url::Url;

/// Word takes a longer link for damage to the file.
const LONGEST_LINK: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Emphasis {
    Plain,
    Strong,
    Quiet,
    Warning,
}

/// Writers read it through its methods, which is what keeps outside text harmless.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    text: String,
    pub emphasis: Emphasis,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    address: String,
}

impl Span {
    pub fn text(&self) -> String {
        printable(&self.text)
    }

    /// Only a web address becomes a link.
    pub fn link(&self) -> Option<String> {
        let url = Url::parse(&self.address).ok()?;
        if !matches!(url.scheme(), "http" | "https") {
            return None;
        }
        // Browsers let these stand in an address, but a URI may not hold them.
        let mut link = String::new();
        for character in url.as_str().chars() {
            if "\"<>\\^`{|} ".contains(character) {
                link += &format!("%{:02X}", u32::from(character));
            } else {
                link.push(character);
            }
        }
        (link.len() <= LONGEST_LINK).then_some(link)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text(Vec<Span>);

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with(mut self, emphasis: Emphasis, text: impl Into<String>) -> Self {
        self.0.push(Span {
            text: text.into(),
            emphasis,
            address: String::new(),
        });
        self
    }

    pub fn plain(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Plain, text)
    }

    pub fn strong(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Strong, text)
    }

    pub fn quiet(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Quiet, text)
    }

    pub fn warning(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Warning, text)
    }

    /// Makes a link of the last part that was added.
    pub fn linked_to(mut self, address: &str) -> Self {
        if let Some(last) = self.0.last_mut() {
            address.clone_into(&mut last.address);
        }
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.0.iter().filter(|span| !span.text.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.spans().next().is_none()
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|span| span.text.len()).sum()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new().plain(text)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new().plain(text)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for span in self.spans() {
            f.write_str(&span.text())?;
        }
        Ok(())
    }
}
