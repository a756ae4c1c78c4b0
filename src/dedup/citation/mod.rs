//! Who published a work, when and where, read past the ways in which databases write it.

mod authors;
mod journal;
mod numbers;
mod pages;

use super::plain::comparable_doi;
use super::title::Title;
use crate::domain::date::PartialDate;
use crate::domain::record::Record;
use authors::Authors;
use journal::Journal;
use numbers::{first_number, is_mangled};
use pages::Pages;

/// How many letters of a title's start and of its end go into keys. A distinctive title has more than either.
const KEY_START_LETTERS: usize = 20;
const KEY_END_LETTERS: usize = 25;

pub struct Citation {
    pub doi: Option<String>,
    pub authors: Authors,
    pub date: Option<PartialDate>,
    pub journal: Journal,
    pub volume: Option<u32>,
    pub issue: Option<u32>,
    pub pages: Pages,
}

impl Citation {
    pub fn new(record: &Record) -> Self {
        let details = &record.details;
        // What is left of "61 (Suppl. 1)" in some exports, and a year, are not the volume.
        let is_fragment = details.volume.contains(')') && !details.volume.contains('(');
        let year = record.year().and_then(|year| u32::try_from(year).ok());
        let volume = first_number(&details.volume);
        // In "16 (1)" the volume holds the issue, and the field for the issue may hold anything.
        let issue = details
            .volume
            .split_once('(')
            .and_then(|(_, issue)| first_number(issue));
        Self {
            doi: comparable_doi(&record.doi),
            authors: Authors::new(&details.authors),
            date: record.date,
            journal: Journal::new(&record.outlet),
            volume: if is_fragment || volume == year {
                None
            } else {
                volume
            },
            issue: if is_mangled(&details.issue) {
                issue
            } else {
                issue.or(first_number(&details.issue))
            },
            pages: Pages::new(&details.pages),
        }
    }

    pub fn year(&self) -> Option<i16> {
        self.date.map(|date| date.year)
    }

    /// Several keys, so that a slip in one field cannot keep two copies apart.
    pub fn keys(&self, title: &Title) -> Vec<String> {
        let author = &self.authors.first;
        let year = self.year();
        let text = &title.letters;
        let start = &text[..text.len().min(KEY_START_LETTERS)];
        let mut keys = Vec::new();
        if let Some(issue) = self.issue {
            keys.push(format!("issue {year:?} {issue} {author} {start}"));
        }
        if let Some(page) = self.pages.first {
            keys.push(format!("page {author} {page} {year:?}"));
            if let Some(volume) = self.volume {
                keys.push(format!("place {volume} {page} {start}"));
            }
        }
        if !title.is_empty() {
            keys.push(format!("start {start} {author} {year:?}"));
        }
        if title.is_distinctive() {
            keys.push(format!(
                "end {} {year:?}",
                &text[text.len() - KEY_END_LETTERS..]
            ));
        }
        keys
    }
}
