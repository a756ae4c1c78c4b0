//! The records that a run has still to ask about. They follow the queue while people screen.

use super::planning::{VotePlan, VotedRecord};
use super::scope::{Scope, report_to_vote_on};
use crate::app::project::config::Config;
use crate::app::project::review::{Review, Stamp};
use crate::app::project::votes::Votes;
use crate::app::ranking::engine::RankEngine;
use crate::domain::ids::RecordId;
use crate::domain::text::digest;
use crate::domain::vote::voted_text;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// What is sent for one record.
pub(super) struct Text {
    pub of: VotedRecord,
    pub content: String,
}

pub(super) struct Backlog<'a> {
    /// A view of its own, which keeps up with the file.
    pub review: Review,
    config: &'a Config,
    scope: Scope,
    /// Built when the queue first moves.
    engine: Option<RankEngine>,
    ordered_at: Stamp,
    /// The votes, and the texts that got none, from before this run.
    votes: Votes,
    unanswered: FxHashMap<i64, i64>,
    waiting: VecDeque<RecordId>,
    /// Those that got no answer in an earlier run.
    postponed: VecDeque<Text>,
    /// The reports that were handed out or have a vote, and the digests of their texts.
    settled: FxHashSet<RecordId>,
    settled_texts: FxHashSet<i64>,
}

impl<'a> Backlog<'a> {
    pub fn new(review: &Review, config: &'a Config, plan: &VotePlan) -> Result<Self> {
        Ok(Self {
            review: Review::in_background(review.path(), config)?,
            config,
            scope: plan.scope,
            engine: None,
            ordered_at: plan.stamp,
            votes: Votes::read(&review.project, &plan.voter)?,
            unanswered: review.project.unanswered(&plan.voter)?,
            waiting: plan.to_ask.iter().copied().collect(),
            postponed: VecDeque::new(),
            settled: FxHashSet::default(),
            settled_texts: FxHashSet::default(),
        })
    }

    /// Up to `count` texts, no two of one event in the whole run.
    pub fn take(&mut self, count: usize) -> Result<Vec<Text>> {
        self.review.refresh()?;
        if count > 0 && self.scope == Scope::Queue && self.has_queue_moved() {
            self.reorder()?;
        }
        let mut batch = Vec::new();
        while batch.len() < count
            && let Some(text) = self.next_text()?
        {
            self.settled.insert(text.of.record);
            let text_digest = text.of.text_digest;
            if self.votes.on_digest(text_digest).is_none() && self.settled_texts.insert(text_digest)
            {
                batch.push(text);
            }
        }
        Ok(batch)
    }

    fn next_text(&mut self) -> Result<Option<Text>> {
        let review = &self.review;
        while let Some(record) = self.waiting.pop_front() {
            let mut reports = review.events.others(record).chain([record]);
            if !review.is_kept(record) || reports.any(|report| self.settled.contains(&report)) {
                continue;
            }
            let record = report_to_vote_on(review, &self.votes, record)?;
            let content = voted_text(&review.document(record)?);
            let text_digest = digest(&content);
            let text = Text {
                of: VotedRecord {
                    record,
                    text_digest,
                },
                content,
            };
            if !self.unanswered.contains_key(&text_digest) {
                return Ok(Some(text));
            }
            self.postponed.push_back(text);
        }
        Ok(self.postponed.pop_front())
    }

    /// The run's own grades are no reason to rank again: they move only records that need no more asking.
    fn has_queue_moved(&self) -> bool {
        let now = self.review.stamp;
        let before = self.ordered_at;
        now.actions != before.actions
            || now.undos != before.undos
            || now.links != before.links
            || now.events != before.events
    }

    fn reorder(&mut self) -> Result<()> {
        let review = &self.review;
        let engine = match &mut self.engine {
            Some(engine) => engine,
            empty => empty.insert(RankEngine::synced(review, self.config)?),
        };
        engine.sync(review)?;
        self.waiting = self.scope.events(review, &engine.rank(review)).into();
        self.postponed.clear();
        self.ordered_at = review.stamp;
        Ok(())
    }
}
