//! A record: one news article, paper, trial, patent or funding call.

use super::date::PartialDate;
use super::fields::{Field, Shape};
use super::text::{clean_line, clean_text, first_chars};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// As in the AIDOC paper.
const EMBEDDED_CHARS: usize = 2_000;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, Serialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    News,
    Paper,
    Trial,
    Patent,
    Funding,
    #[default]
    Other,
}

impl Kind {
    pub fn label(self) -> &'static str {
        match self {
            Self::News => "News",
            Self::Paper => "Paper",
            Self::Trial => "Trial",
            Self::Patent => "Patent",
            Self::Funding => "Funding",
            Self::Other => "Item",
        }
    }
}

/// What a source says about a record. An empty string is an absent value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub kind: Kind,
    pub title: String,
    /// The abstract, or whatever describes the record.
    pub summary: String,
    /// The news outlet or the journal.
    pub outlet: String,
    pub date: Option<PartialDate>,
    /// The publisher's address.
    pub url: String,
    /// Google's address for the article.
    pub link: String,
    pub doi: String,
    pub details: Details,
}

/// The fields that have no column of their own in a project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub authors: Vec<String>,
    pub keywords: Vec<String>,
    pub volume: String,
    pub issue: String,
    pub pages: String,
    /// The moment of publication, where a feed gave one.
    pub published: Option<Timestamp>,
    /// OpenAlex ids: of this work, of its authors, and of the works that it cites.
    pub work_id: String,
    pub author_ids: Vec<String>,
    pub references: Vec<String>,
    /// Identifiers, a trial's phase and the like. [`Record::set`] writes them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub facts: BTreeMap<Field, String>,
    /// Other columns or tags of an imported file, carried through to export.
    pub extra: Vec<(String, String)>,
}

impl Record {
    /// The record with every field safe to show. Each reader ends with this.
    pub fn cleaned(mut self) -> Self {
        for &field in Field::ALL {
            let definition = field.definition();
            if !definition.is_fact && definition.shape != Shape::List {
                let written = self.get(field).into_owned();
                self.set(field, &written);
            }
        }
        let details = &mut self.details;
        for list in [
            &mut details.authors,
            &mut details.keywords,
            &mut details.author_ids,
            &mut details.references,
        ] {
            *list = list
                .iter()
                .map(|item| clean_line(item))
                .filter(|item| !item.is_empty())
                .collect();
        }
        for (name, value) in &mut details.extra {
            *name = clean_line(name);
            *value = clean_text(value);
        }
        details.extra.retain(|(_, value)| !value.is_empty());
        self.note_retraction();
        self
    }

    /// Files an address as Google's link or as the publisher's.
    pub fn set_address(&mut self, address: String) {
        match google_article_id(&address) {
            Some(_) => {
                self.link = address
                    .rsplit("continue=")
                    .next()
                    .unwrap_or_default()
                    .to_owned()
            }
            None if address.is_empty() => {}
            None => self.url = address,
        }
    }

    /// Whether there is a page to fetch. A paper's address leads to a publisher's platform, not to news.
    pub fn has_page(&self) -> bool {
        self.kind == Kind::News && !(self.url.is_empty() && self.link.is_empty())
    }

    pub fn year(&self) -> Option<i16> {
        self.date.map(|date| date.year)
    }

    /// What to call the record; a bare link has no title until its page is read.
    pub fn heading(&self) -> &str {
        [&self.title, &self.url, &self.link, &self.doi]
            .into_iter()
            .find(|text| !text.is_empty())
            .map_or("(no title)", String::as_str)
    }
}

/// The article id in any of the forms that a Google News link has had.
pub fn google_article_id(link: &str) -> Option<&str> {
    let (before, after) = link
        .split_once("/articles/")
        .or_else(|| link.split_once("/read/"))?;
    let id = after.split(['?', '&', '#']).next()?;
    let is_googles = before.contains("://news.google.") || before.ends_with("/rss");
    let is_id = !id.is_empty()
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_=".contains(&byte));
    (is_googles && is_id).then_some(id)
}

/// Google's token for one article id, with which it will tell the publisher's address.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub issued: i64,
    pub value: String,
}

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
        let (text, summary) = (&self.text.body, &self.record.summary);
        if text.len() >= summary.len() {
            text
        } else {
            summary
        }
    }

    /// What a model embeds: the title and the opening. Empty where there is nothing to go on.
    pub fn embedding_input(&self) -> String {
        let parts = [self.record.title.trim_end_matches('.'), self.body()];
        let whole = parts
            .iter()
            .filter(|part| !part.is_empty())
            .map(|part| first_chars(part, EMBEDDED_CHARS));
        first_chars(&whole.collect::<Vec<_>>().join(". "), EMBEDDED_CHARS).to_owned()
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
