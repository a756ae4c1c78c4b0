//! Filling in records from their DOIs, through OpenAlex.

use crate::app::collect::sources::ask_openalex;
use crate::app::project::config::Config;
use crate::app::project::indexing::index_changes;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::domain::ids::RecordId;
use crate::domain::text::counted;
use crate::net::openalex::{FIRST_PAGE, Selection};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Enriched {
    /// Records with a DOI and no OpenAlex id, and those of them that were found.
    pub wanted: usize,
    pub filled: usize,
    pub stopped: Option<String>,
}

impl std::fmt::Display for Enriched {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Filled in {} of {} with a DOI.",
            self.filled,
            counted(self.wanted, "record")
        )?;
        self.stopped
            .iter()
            .try_for_each(|why| write!(f, " Stopped: {why}. Run it again to go on."))
    }
}

/// Adds what a record lacks, and overwrites nothing.
pub fn enrich(review: &Review, config: &Config, job: &Job) -> Result<Enriched> {
    let project = &review.project;
    let mut wanted: BTreeMap<String, Vec<RecordId>> = BTreeMap::new();
    for batch in review.records.chunks(2_000) {
        let documents = batch.iter().zip(review.documents(batch)?);
        for (&story, document) in documents.filter(|(_, document)| {
            document.record.doi.starts_with("10.") && document.record.details.work_id.is_empty()
        }) {
            wanted
                .entry(document.record.doi.to_lowercase())
                .or_default()
                .push(story);
        }
    }
    let mut summary = Enriched {
        wanted: wanted.values().map(Vec::len).sum(),
        ..Enriched::default()
    };
    // A DOI that several stories share is a supplement's, and OpenAlex's one work would be wrong for most of them.
    wanted.retain(|_, stories| stories.len() == 1);
    let batches = Selection::with_dois(&wanted.keys().cloned().collect::<Vec<_>>());
    let openalex = config.openalex();
    job.block_on(async {
        for (done, batch) in batches.iter().enumerate() {
            job.step(Task::Filling, done, batches.len())?;
            let works = match ask_openalex(project, openalex.page(batch, FIRST_PAGE)).await? {
                Ok(page) => page.records,
                Err((_, why)) => {
                    summary.stopped = Some(why);
                    break;
                }
            };
            project.write(|| {
                for work in &works {
                    for &story in wanted.get(&work.doi.to_lowercase()).into_iter().flatten() {
                        summary.filled +=
                            usize::from(project.change_record(story, |document| {
                                document.record.fill_from(work)
                            })?);
                    }
                }
                anyhow::Ok(())
            })?;
        }
        Ok(job.step(Task::Filling, batches.len(), batches.len())?)
    })?;
    index_changes(project, job).map(|()| summary)
}
