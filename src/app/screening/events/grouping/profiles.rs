//! The profile of each kept news record as it was last grouped, and which of them are out of date.

use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, Record};
use crate::domain::text::digest;
use crate::events::{Profile, RULES_VERSION};
use crate::store::{Project, StoredProfile};
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const RECORDS_PER_TRANSACTION: usize = 5_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Report {
    #[serde(skip)]
    pub record: RecordId,
    /// A digest of the rules' version and of the revisions of the record and its copies.
    basis: u64,
    /// Of what the model embeds.
    pub whole_digest: i64,
    /// Of what it embedded while there was no text. Only for a record that has one.
    pub headline_digest: Option<i64>,
    is_embedded: bool,
    pub profile: Profile,
}

impl Report {
    fn with(&self, document: &Document) -> Self {
        let headline = Document::from(Record {
            title: document.record.title.clone(),
            ..Record::default()
        });
        let has_text = !document.body().is_empty();
        Self {
            whole_digest: digest(&document.embedding_input()),
            headline_digest: has_text.then(|| digest(&headline.embedding_input())),
            profile: Profile::new(document),
            ..*self
        }
    }
}

/// In the order of their records.
pub(super) struct Profiles(Vec<Report>);

pub(super) struct Changes {
    /// The positions of the reports that are new, or have another text or vector.
    pub changed: Vec<usize>,
    /// Records that are no longer kept news.
    gone: Vec<RecordId>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.gone.is_empty()
    }
}

impl Profiles {
    pub fn load(project: &Project) -> Result<Self> {
        let stored = project.event_profiles()?;
        let reports = stored.par_iter().map(|stored| Report {
            record: stored.record,
            // One that other rules wrote matches no basis, and so is made again.
            ..postcard::from_bytes(&stored.data).unwrap_or_default()
        });
        Ok(Self(reports.collect()))
    }

    pub fn reports(&self) -> &[Report] {
        &self.0
    }

    /// Reads the records that have changed. `embedded` has the digests of the texts that have a vector.
    pub fn refresh(
        &mut self,
        review: &Review,
        embedded: &FxHashSet<i64>,
        job: &Job,
    ) -> Result<Changes> {
        let mut known = std::mem::take(&mut self.0).into_iter().peekable();
        let mut gone = Vec::new();
        let mut unread = Vec::new();
        for current in current_news(review)? {
            while let Some(report) = known.next_if(|report| report.record < current.record) {
                gone.push(report.record);
            }
            match known.next_if(|report| report.record == current.record) {
                Some(report) if report.basis == current.basis => self.0.push(report),
                _ => {
                    unread.push(self.0.len());
                    self.0.push(current);
                }
            }
        }
        gone.extend(known.map(|report| report.record));
        self.read(review, &unread, job)?;
        let mut changed = Vec::new();
        for (position, report) in self.0.iter_mut().enumerate() {
            let is_embedded = embedded.contains(&report.whole_digest);
            if is_embedded != report.is_embedded || unread.binary_search(&position).is_ok() {
                report.is_embedded = is_embedded;
                changed.push(position);
            }
        }
        Ok(Changes { changed, gone })
    }

    fn read(&mut self, review: &Review, positions: &[usize], job: &Job) -> Result<()> {
        for (index, batch) in positions.chunks(RECORDS_PER_TRANSACTION).enumerate() {
            let records: Vec<RecordId> = batch
                .iter()
                .map(|&position| self.0[position].record)
                .collect();
            let documents = review.documents(&records)?;
            let read = batch.par_iter().zip(&documents);
            let reports: Vec<Report> = read
                .map(|(&position, document)| self.0[position].with(document))
                .collect();
            for (&position, report) in batch.iter().zip(reports) {
                self.0[position] = report;
            }
            if positions.len() > RECORDS_PER_TRANSACTION {
                job.step(
                    Task::Grouping,
                    index * RECORDS_PER_TRANSACTION + batch.len(),
                    positions.len(),
                )?;
            }
        }
        Ok(())
    }

    pub fn save(&self, project: &Project, changes: &Changes) -> Result<()> {
        for batch in changes.gone.chunks(RECORDS_PER_TRANSACTION) {
            project.forget_event_profiles(batch)?;
        }
        for batch in changes.changed.chunks(RECORDS_PER_TRANSACTION) {
            let mut stored = Vec::with_capacity(batch.len());
            for &position in batch {
                let report = &self.0[position];
                stored.push(StoredProfile {
                    record: report.record,
                    data: postcard::to_stdvec(report)?,
                });
            }
            project.save_event_profiles(&stored)?;
        }
        Ok(())
    }
}

/// The kept records that are news or have a copy that is, each with its basis and nothing read.
fn current_news(review: &Review) -> Result<Vec<Report>> {
    let news = review.project.news_records()?;
    if news.is_empty() {
        return Ok(Vec::new());
    }
    let revised = review.project.revised_since(0)?;
    let revisions: FxHashMap<RecordId, i64> = revised
        .iter()
        .map(|one| (one.record, one.revision))
        .collect();
    let mut reports = Vec::new();
    for &record in &review.records {
        let mut is_news = false;
        let mut basis = u64::from(RULES_VERSION);
        for member in review.groups.members(record) {
            is_news |= news.contains(&member);
            let revision = revisions.get(&member).copied().unwrap_or_default();
            basis = xxh3_64_with_seed(&revision.to_le_bytes(), basis);
        }
        if is_news {
            reports.push(Report {
                record,
                basis,
                ..Report::default()
            });
        }
    }
    Ok(reports)
}
