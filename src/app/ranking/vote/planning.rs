//! What a run of votes would ask, and what that would cost.

use super::scope::{Scope, report_to_vote_on};
use crate::app::project::review::{Review, Stamp};
use crate::app::project::votes::Votes;
use crate::app::ranking::Ranking;
use crate::domain::ids::RecordId;
use crate::domain::text::{counted, digest};
use crate::domain::vote::{Voter, voted_text};
use crate::net::llm::{Endpoint, MAX_ANSWER_TOKENS, THINKING_TOKENS};
use anyhow::{Result, bail};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::fmt;

const CHARS_IN_A_TOKEN: usize = 4;
const USUAL_ANSWER_TOKENS: usize = MAX_ANSWER_TOKENS / 3;
/// How many records are in memory at once.
const BATCH: usize = 2_000;

#[derive(Debug, thiserror::Error)]
#[error("the prompt does not say what is relevant; write the criteria, or the prompt's own parts")]
pub struct EmptyPrompt;

#[derive(Clone, Copy, Debug)]
pub(super) struct VotedRecord {
    pub record: RecordId,
    pub text_digest: i64,
}

/// A text that has no vote yet.
struct Unvoted {
    record: RecordId,
    tokens: usize,
    /// When it was last refused or cut off.
    failed_at: Option<i64>,
}

/// What a run would ask, to be shown before anything is sent.
#[derive(Clone, Debug, Serialize)]
pub struct VotePlan {
    #[serde(skip)]
    pub(super) voter: Voter,
    #[serde(skip)]
    pub(super) scope: Scope,
    #[serde(skip)]
    pub(super) in_scope: Vec<VotedRecord>,
    /// Those in the scope whose text has no vote yet.
    #[serde(skip)]
    pub(super) to_ask: Vec<RecordId>,
    /// The state of the project that the order is of.
    #[serde(skip)]
    pub(super) stamp: Stamp,
    pub requests: usize,
    pub tokens: usize,
    pub already_voted: usize,
    /// The records that the budget does not reach.
    pub beyond_budget: usize,
    /// The reports that are not sent, since another report of their event is.
    pub other_reports: usize,
    pub endpoint: String,
}

impl fmt::Display for VotePlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let requests = counted(self.requests, "request");
        let model = &self.voter.model;
        write!(
            f,
            "{requests}, about {} tokens, to {model} at {}. {} voted on already.",
            self.tokens, self.endpoint, self.already_voted
        )?;
        if self.other_reports > 0 {
            let others = counted(self.other_reports, "other report");
            write!(f, " An event is asked about once, which spares {others}.")?;
        }
        if self.beyond_budget > 0 {
            write!(f, " The budget leaves {} for later.", self.beyond_budget)?;
        }
        if self.requests > 0 {
            write!(
                f,
                " A model that thinks first may use up to {THINKING_TOKENS} more tokens a request."
            )?;
        }
        Ok(())
    }
}

pub fn plan(
    review: &Review,
    ranking: &Ranking,
    endpoint: &Endpoint,
    scope: Scope,
    budget: Option<usize>,
) -> Result<VotePlan> {
    let prompt = review.settings.effective_prompt();
    if prompt.relevant.is_empty() {
        bail!(EmptyPrompt);
    }
    let voter = Voter {
        model: endpoint.model.clone(),
        instructions: prompt.instructions(),
    };
    let votes = Votes::read(&review.project, &voter)?;
    let unanswered = review.project.unanswered(&voter)?;
    let mut unvoted = Vec::new();
    let mut planned = FxHashSet::default();
    let mut plan = VotePlan {
        voter,
        scope,
        in_scope: Vec::new(),
        to_ask: Vec::new(),
        stamp: review.stamp,
        beyond_budget: 0,
        requests: 0,
        tokens: 0,
        already_voted: 0,
        other_reports: 0,
        endpoint: endpoint.url.origin().ascii_serialization(),
    };
    let mut reports = Vec::new();
    for record in scope.events(review, ranking) {
        reports.push(report_to_vote_on(review, &votes, record)?);
    }
    for batch in reports.chunks(BATCH) {
        for (&record, document) in batch.iter().zip(review.documents(batch)?) {
            let text = voted_text(&document);
            let text_digest = digest(&text);
            plan.in_scope.push(VotedRecord {
                record,
                text_digest,
            });
            plan.other_reports += review.events.size(record) - 1;
            if votes.on_digest(text_digest).is_some() || !planned.insert(text_digest) {
                plan.already_voted += 1;
            } else {
                let sent = plan.voter.instructions.len() + text.len();
                unvoted.push(Unvoted {
                    record,
                    tokens: sent / CHARS_IN_A_TOKEN + USUAL_ANSWER_TOKENS,
                    failed_at: unanswered.get(&text_digest).copied(),
                });
            }
        }
    }
    // Those that failed before go last, so that they hold up no others.
    unvoted.sort_by_key(|text| text.failed_at);
    plan.requests = unvoted.len().min(budget.unwrap_or(usize::MAX));
    plan.beyond_budget = unvoted.len() - plan.requests;
    for text in &unvoted[..plan.requests] {
        plan.to_ask.push(text.record);
        plan.tokens += text.tokens;
    }
    Ok(plan)
}
