//! A record together with its full text.

use super::Record;
use crate::domain::text::{clean_line, first_chars};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// As in the AIDOC paper.
const EMBEDDED_CHARS: usize = 2_000;

/// How the attempt to get an article's text ended.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Display,
    EnumString,
    EnumIter,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
pub enum TextStatus {
    Full,
    Partial,
    Blocked,
    NeedsJavascript,
    NotAnArticle,
    Failed,
    #[default]
    NotTried,
}

impl TextStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Full => "full text",
            Self::Partial => "partial",
            Self::Blocked => "blocked",
            Self::NeedsJavascript => "needs JavaScript",
            Self::NotAnArticle => "not an article",
            Self::Failed => "failed",
            Self::NotTried => "not yet tried",
        }
    }
}

/// An article's text, or why there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FullText {
    pub status: TextStatus,
    pub body: String,
    /// The cause of a status other than full.
    pub detail: String,
    /// The address that the page gives as its own.
    pub canonical_url: String,
}

impl FullText {
    /// How the detail of a text that a screener supplied begins.
    pub const SUPPLIED_BY: &str = "pasted in by";

    pub fn missing(status: TextStatus, detail: impl ToString) -> Self {
        Self {
            status,
            detail: clean_line(&detail.to_string()),
            ..Self::default()
        }
    }
}

/// A record with its text: all that can be read and learnt from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub record: Record,
    pub text: FullText,
}

impl Document {
    pub fn without_text(status: TextStatus, why: impl ToString) -> Self {
        Self {
            text: FullText::missing(status, why),
            ..Self::default()
        }
    }

    /// The fuller of the article's text and the abstract.
    pub fn body(&self) -> &str {
        let text = &self.text.body;
        let summary = &self.record.summary;
        if text.len() >= summary.len() {
            text
        } else {
            summary
        }
    }

    /// What a model embeds: the title and the opening. Empty where there is nothing to go on.
    pub fn embedding_input(&self) -> String {
        let mut input = self.record.title.trim_end_matches('.').to_owned();
        let opening = first_chars(self.body(), EMBEDDED_CHARS);
        if !input.is_empty() && !opening.is_empty() {
            input.push_str(". ");
        }
        input.push_str(opening);
        first_chars(&input, EMBEDDED_CHARS).to_owned()
    }

    /// Takes from a copy what this record lacks.
    pub fn fill_from(&mut self, copy: Self) {
        self.record.fill_from(&copy.record);
        let better = copy.text.status == TextStatus::Full && self.text.status != TextStatus::Full;
        if !copy.text.body.is_empty() && (better || self.text.body.is_empty()) {
            self.text = copy.text;
        }
    }

    pub fn awaits_text(&self) -> bool {
        self.record.has_page() && self.text.status == TextStatus::NotTried
    }
}

impl From<Record> for Document {
    fn from(record: Record) -> Self {
        Self {
            record,
            text: FullText::default(),
        }
    }
}
