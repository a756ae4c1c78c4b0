//! Records that are tied because one cites the other's registry number or DOI.

use crate::app::project::review::Review;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::text::{folded, shortened};
use crate::suggest::citations::{cited_numbers, number_key, own_numbers};
use anyhow::Result;
use serde::Serialize;

/// Of the records that hold one number. A famous trial is cited by very many.
const MOST_READ: usize = 40;
const MOST_SHOWN: usize = 3;
const TITLE_CHARS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TiedRecord {
    pub key: RecordId,
    pub title: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Ties {
    pub cites: Vec<TiedRecord>,
    pub cited_by: Vec<TiedRecord>,
}

impl Ties {
    pub fn new(review: &Review, kept: RecordId, document: &Document) -> Result<Self> {
        Ok(Self {
            cites: with_titles(review, cited(review, kept, document)?)?,
            cited_by: with_titles(review, citing(review, kept, document)?)?,
        })
    }

    pub fn lines(&self) -> [(&'static str, String); 2] {
        [
            ("Cites", line(&self.cites)),
            ("Cited by", line(&self.cited_by)),
        ]
    }
}

fn with_titles(review: &Review, keys: Vec<RecordId>) -> Result<Vec<TiedRecord>> {
    let mut records = Vec::new();
    for key in keys {
        let title = review.document(key)?.record.heading().to_owned();
        records.push(TiedRecord { key, title });
    }
    Ok(records)
}

fn line(records: &[TiedRecord]) -> String {
    let mut parts = Vec::new();
    for record in records.iter().take(MOST_SHOWN) {
        parts.push(format!(
            "record {}, {}",
            record.key,
            shortened(&record.title, TITLE_CHARS)
        ));
    }
    if records.len() > MOST_SHOWN {
        parts.push("and others".to_owned());
    }
    parts.join("; ")
}

/// The other kept records whose words hold this phrase, lowest key first.
fn holding(review: &Review, kept: RecordId, phrase: &str) -> Result<Vec<RecordId>> {
    let mut records = Vec::new();
    for record in review.project.matching(&format!("\"{phrase}\""))? {
        let other = review.groups.kept(record);
        if other != kept && review.is_kept(other) {
            records.push(other);
        }
    }
    records.sort_unstable();
    records.dedup();
    Ok(records)
}

/// The records that this one cites.
pub(super) fn cited(review: &Review, kept: RecordId, document: &Document) -> Result<Vec<RecordId>> {
    let mut found = Vec::new();
    for key in cited_numbers(document) {
        for other in holding(review, kept, &key)? {
            let numbers = own_numbers(&review.document(other)?.record);
            if numbers.iter().any(|number| number_key(number) == key) {
                found.push(other);
                break;
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// The records that cite this one.
fn citing(review: &Review, kept: RecordId, document: &Document) -> Result<Vec<RecordId>> {
    let mut found = Vec::new();
    for number in own_numbers(&document.record) {
        let key = number_key(&number);
        let mut others = holding(review, kept, &folded(&number))?;
        // News may write "NCT 01234567".
        if let Some(digits) = key.find(|letter: char| letter.is_ascii_digit())
            && digits > 0
        {
            let spaced = format!("{} {}", &key[..digits], &key[digits..]);
            others.extend(holding(review, kept, &spaced)?);
        }
        for other in others.into_iter().take(MOST_READ) {
            if cited_numbers(&review.document(other)?).contains(&key) {
                found.push(other);
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}
