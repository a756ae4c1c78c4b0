//! Records entering a project, from whatever source.

use super::job::Job;
use super::settle::settle;
use crate::domain::ids::{RecordId, SearchId};
use crate::domain::record::{Document, Kind, Record, google_article_id};
use crate::net::link_id::address_inside;
use crate::store::{Hit, Project, SearchResult};
use anyhow::Result;
use rustc_hash::FxHashSet;

/// What a record is at its source. Meeting the same key again adds nothing.
pub fn source_key(record: &Record) -> String {
    match google_article_id(&record.link) {
        Some(id) => format!("google:{id}"),
        None => content_key(record),
    }
}

pub fn content_key(record: &Record) -> String {
    let Record { title, summary, outlet, url, link, doi, details, .. } = record;
    let date = record.date.map(|date| date.to_string()).unwrap_or_default();
    let fields =
        [title, summary, outlet, &date, url, link, doi, &details.volume, &details.issue, &details.pages];
    let extra = details.extra.iter().flat_map(|(name, value)| [name, value]);
    format!("content:{:032x}/{:016x}", hash(fields.into_iter().chain(&details.authors)), hash(extra) as u64)
}

fn hash<'a>(parts: impl Iterator<Item = &'a String>) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for part in parts {
        hasher.update(part.as_bytes());
        hasher.update(&[0]);
    }
    hasher.digest128()
}

/// Where a row was imported before with more or fewer carried columns, swaps its key for the one that it has.
pub fn recognise<'a>(
    project: &Project,
    keys: &mut [String],
    records: impl Iterator<Item = &'a Record>,
) -> Result<()> {
    let mut taken: FxHashSet<String> = keys.iter().cloned().collect();
    for (key, record) in keys.iter_mut().zip(records) {
        let Some((content, _)) = key.split_once('/').filter(|_| key.starts_with("content:")) else {
            continue;
        };
        if project.record_with_key(key)?.is_some() {
            continue;
        }
        for (id, known) in project.keys_starting_with(content)? {
            if taken.contains(&known) {
                continue;
            }
            let (old, new) =
                (project.document(id)?.unwrap_or_default().record.details.extra, &record.details.extra);
            if old.iter().all(|cell| new.contains(cell)) || new.iter().all(|cell| old.contains(cell)) {
                taken.insert(known.clone());
                *key = known;
                break;
            }
        }
    }
    Ok(())
}

/// The key of something that a service may send again with small changes.
pub fn service_key(record: &Record) -> String {
    match (&record.details.work_id, &record.url) {
        (id, _) if !id.is_empty() => format!("openalex:{id}"),
        // With the headline, because some feeds use one address for many items.
        (_, url) if record.kind == Kind::News && record.link.is_empty() && !url.is_empty() => {
            format!("url:{url} {}", record.title)
        }
        _ => source_key(record),
    }
}

/// The records that one search or import brings. Use it inside a transaction.
pub struct Intake {
    pub search: SearchId,
    pub added: Vec<RecordId>,
}

impl Intake {
    pub fn new(search: SearchId) -> Self {
        Self { search, added: Vec::new() }
    }

    /// Adds the record unless its key is known, and returns its id either way.
    pub fn record(&mut self, project: &Project, key: &str, mut document: Document) -> Result<RecordId> {
        let record = &mut document.record;
        if record.url.is_empty() {
            let inside = google_article_id(&record.link).and_then(address_inside);
            record.url = crate::domain::text::clean_line(&inside.unwrap_or_default());
        }
        let Some(id) = project.record_with_key(key)? else {
            let id = project.add_record(key, &document)?;
            self.added.push(id);
            return Ok(id);
        };
        project.change_record(id, |known| {
            // Google gives a page a fresh date when it crawls it again.
            let (earlier, later) = (&document.record, &mut known.record);
            if earlier.details.published.zip(later.details.published).is_some_and(|(a, b)| a < b) {
                (later.date, later.details.published) = (earlier.date, earlier.details.published);
            }
            for cell in &earlier.details.extra {
                if later.details.extra.iter().all(|(name, _)| *name != cell.0) {
                    later.details.extra.push(cell.clone());
                }
            }
            known.fill_from(document);
        })?;
        Ok(id)
    }

    pub fn hit(&self, project: &Project, record: RecordId, query: &str, position: Option<u32>) -> Result<()> {
        Ok(project.add_hit(&Hit { search: self.search, record, query: query.to_owned(), position })?)
    }

    /// After the commit: links duplicates, and corrects the count of new stories.
    pub fn settle(&self, project: &Project, result: &mut SearchResult, job: &Job) -> Result<()> {
        settle(project, job)?;
        let groups = project.groups()?;
        let unique = self.added.iter().filter(|&&id| groups.is_kept(id)).count();
        if std::mem::replace(&mut result.new_unique, unique) != unique {
            project.write(|| project.finish_search(self.search, result))?;
        }
        Ok(())
    }
}
