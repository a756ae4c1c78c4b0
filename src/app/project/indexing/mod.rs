//! Brings duplicate matches and the search index up to date with the records.

mod fingerprints;
mod matching;

use crate::app::project::job::{Job, Task};
use crate::domain::ids::RecordId;
use crate::store::{MatchKeys, Project, StoreError};
use anyhow::Result;
use fingerprints::{Fingerprints, StoredDocument, add_fingerprints, read_documents};
use matching::{match_records, veto_within_chains};
use rayon::prelude::*;

/// Small enough that a screener's decision never waits long for the file.
const BATCH: usize = 2_500;
/// Fingerprints hold the openings of texts, so only this many stay in memory between batches.
const MAX_REMEMBERED: usize = 20_000;

pub fn index_changes(project: &Project, job: &Job) -> Result<()> {
    match reindex(project, job) {
        // A project that can only be read gets no new records, and its old words are still found.
        Err(error) if matches!(error.downcast_ref(), Some(StoreError::ReadOnly)) => {}
        result => result?,
    }
    let changed = project.revised_since(project.indexed_revision()?)?;
    let mut known = Fingerprints::default();
    for (index, batch) in changed.chunks(BATCH).enumerate() {
        if known.len() > MAX_REMEMBERED {
            known.clear();
        }
        let ids: Vec<RecordId> = batch.iter().map(|changed| changed.record).collect();
        let documents = project.read(|| read_documents(project, &ids))?;
        add_fingerprints(&documents, &mut known);
        let revision = batch.last().map_or(0, |changed| changed.revision);
        project.write(|| {
            // Another process may have come here first, and perhaps with newer texts.
            if project.indexed_revision()? < revision {
                let present = still_present(project, documents)?;
                let keys = index_records(project, &present, &known)?;
                let linked = match_records(project, &keys, &mut known)?;
                veto_within_chains(project, &linked, &mut known)?;
                project.set_indexed_revision(revision)?;
            }
            anyhow::Ok(())
        })?;
        if changed.len() > BATCH {
            job.step(Task::Matching, index * BATCH + batch.len(), changed.len())?;
        }
    }
    Ok(())
}

/// Makes the keys and words that a migration asked for. No pair is judged again, so the groups stay as they were.
fn reindex(project: &Project, job: &Job) -> Result<()> {
    let waiting = project.awaiting_reindexing()?;
    for (index, batch) in waiting.chunks(BATCH).enumerate() {
        project.write(|| {
            let mut claimed = Vec::new();
            for &id in batch {
                if project.claim_reindexing(id)? {
                    claimed.push(id);
                }
            }
            let documents = read_documents(project, &claimed)?;
            let mut known = Fingerprints::default();
            add_fingerprints(&documents, &mut known);
            index_records(project, &documents, &known)
        })?;
        if waiting.len() > BATCH {
            job.step(Task::Matching, index * BATCH + batch.len(), waiting.len())?;
        }
    }
    Ok(())
}

/// Another process may have taken an import back since these were read.
fn still_present(project: &Project, documents: Vec<StoredDocument>) -> Result<Vec<StoredDocument>> {
    let mut present = Vec::with_capacity(documents.len());
    for stored in documents {
        if project.arrival(stored.id)?.is_some() {
            present.push(stored);
        }
    }
    Ok(present)
}

/// Stores each record's words and keys, and returns the keys.
fn index_records(
    project: &Project,
    documents: &[StoredDocument],
    known: &Fingerprints,
) -> Result<Vec<MatchKeys>> {
    for stored in documents {
        project.index_words(stored.id, &stored.document)?;
    }
    let keys: Vec<MatchKeys> = documents
        .par_iter()
        .map(|stored| MatchKeys {
            record: stored.id,
            keys: known[&stored.id].keys(),
        })
        .collect();
    project.set_match_keys(&keys)?;
    Ok(keys)
}
