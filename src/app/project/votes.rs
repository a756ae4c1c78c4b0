//! Looking up an LLM's vote on a record.

use crate::domain::record::Document;
use crate::domain::text::digest;
use crate::domain::vote::{Vote, Voter, voted_text};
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

    pub fn is_empty(&self) -> bool {
        self.by_digest.is_empty()
    }
}
