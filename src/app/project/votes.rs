//! Looking up an LLM's vote on a record.

use crate::domain::events::Events;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::text::digest;
use crate::domain::vote::{Question, Vote, Voter, voted_text};
use crate::store::Project;
use anyhow::Result;
use rustc_hash::FxHashMap;

/// The votes of one model under one prompt. A vote belongs to the text that the model was shown,
/// so a record whose text has changed since has none.
#[derive(Default)]
pub struct Votes {
    by_digest: FxHashMap<i64, Vote>,
}

/// The digest under which a vote on this document is stored.
pub fn vote_digest(document: &Document) -> i64 {
    digest(&voted_text(document))
}

impl Votes {
    pub(in crate::app) fn read(project: &Project, voter: &Voter) -> Result<Self> {
        let by_digest = project.votes(voter, None)?;
        Ok(Self { by_digest })
    }

    /// The vote on one document, without reading the others.
    pub(in crate::app) fn read_one(
        project: &Project,
        voter: &Voter,
        document: &Document,
    ) -> Result<Option<Vote>> {
        let digest = vote_digest(document);
        Ok(project.votes(voter, Some(digest))?.remove(&digest))
    }

    pub fn on(&self, document: &Document) -> Option<&Vote> {
        // Most projects have no votes, and a digest takes a copy of the text.
        if self.by_digest.is_empty() {
            return None;
        }
        self.on_digest(vote_digest(document))
    }

    /// For callers that keep a document's [`vote_digest`] and not its text.
    pub fn on_digest(&self, digest: i64) -> Option<&Vote> {
        self.by_digest.get(&digest)
    }

    /// The vote that ranks each of these records, given with their digests: its own, or else its event's.
    pub fn for_ranking(
        &self,
        events: &Events,
        digests: impl Iterator<Item = (RecordId, i64)>,
    ) -> FxHashMap<RecordId, &Vote> {
        let mut votes = FxHashMap::default();
        for (record, digest) in digests {
            if let Some(vote) = self.on_digest(digest) {
                votes.insert(record, vote);
            }
        }
        for reports in events.with_several_reports() {
            if let Some(&vote) = reports.iter().find_map(|report| votes.get(report)) {
                for &report in reports {
                    votes.entry(report).or_insert(vote);
                }
            }
        }
        votes
    }

    pub fn count_answers_to(&self, question: Question) -> usize {
        let votes = self.by_digest.values();
        votes.filter(|vote| vote.question == question).count()
    }

    pub fn is_empty(&self) -> bool {
        self.by_digest.is_empty()
    }
}
