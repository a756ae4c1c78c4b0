//! Getting an LLM's votes.

mod scope;
mod tally;

pub use scope::Scope;
pub use tally::Tally;

use super::Ranking;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::project::votes::Votes;
use crate::domain::ids::RecordId;
use crate::domain::text::{counted, digest};
use crate::domain::vote::{Voter, voted_text};
use crate::net::llm::{Endpoint, Llm, MAX_ANSWER_TOKENS};
use crate::store::Stage;
use anyhow::{Result, bail};
use futures_util::stream::{FuturesUnordered, StreamExt};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::fmt;

pub const DEFAULT_AT_ONCE: usize = 4;
const CHARS_IN_A_TOKEN: usize = 4;
const USUAL_ANSWER_TOKENS: usize = MAX_ANSWER_TOKENS / 3;
/// How many records are in memory at once while planning.
const BATCH: usize = 2_000;
/// So many failures in a row mean that the endpoint is down.
const MAX_FAILURES_IN_A_ROW: usize = 5;

#[derive(Debug, thiserror::Error)]
#[error("the prompt does not say what is relevant; write the criteria, or the prompt's own parts")]
pub struct EmptyPrompt;

#[derive(Clone, Copy, Debug)]
struct VotedRecord {
    record: RecordId,
    text_digest: i64,
}

/// What a run would ask, to be shown before anything is sent.
#[derive(Clone, Debug, Serialize)]
pub struct VotePlan {
    #[serde(skip)]
    voter: Voter,
    #[serde(skip)]
    scope: Scope,
    #[serde(skip)]
    in_scope: Vec<VotedRecord>,
    /// Those in the scope whose text has no vote yet.
    #[serde(skip)]
    to_ask: Vec<RecordId>,
    pub requests: usize,
    pub tokens: usize,
    pub already_voted: usize,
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
        Ok(())
    }
}

pub fn plan(
    review: &Review,
    ranking: &Ranking,
    endpoint: &Endpoint,
    scope: Scope,
    limit: Option<usize>,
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
    let mut planned = FxHashSet::default();
    let mut plan = VotePlan {
        voter,
        scope,
        in_scope: Vec::new(),
        to_ask: Vec::new(),
        requests: 0,
        tokens: 0,
        already_voted: 0,
        other_reports: 0,
        endpoint: endpoint.url.origin().ascii_serialization(),
    };
    for batch in scope.records(review, ranking, &votes)?.chunks(BATCH) {
        for (&record, document) in batch.iter().zip(review.documents(batch)?) {
            let text = voted_text(&document);
            let text_digest = digest(&text);
            plan.in_scope.push(VotedRecord {
                record,
                text_digest,
            });
            plan.other_reports += review.events.size(record) - 1;
            if votes.on_digest(text_digest).is_some() || planned.contains(&text_digest) {
                plan.already_voted += 1;
            } else if limit.is_none_or(|limit| plan.requests < limit) {
                planned.insert(text_digest);
                plan.to_ask.push(record);
                plan.requests += 1;
                let sent = plan.voter.instructions.len() + text.len();
                plan.tokens += sent / CHARS_IN_A_TOKEN + USUAL_ANSWER_TOKENS;
            }
        }
    }
    Ok(plan)
}

pub fn run(
    review: &Review,
    plan: &VotePlan,
    endpoint: Endpoint,
    at_once: usize,
    job: &Job,
) -> Result<Tally> {
    let _lease = review.project.lease(Stage::Vote)?;
    let llm = Llm::new(endpoint);
    let mut tally = job.block_on(ask_all(review, plan, &llm, at_once, job))?;
    if plan.already_voted > 0 {
        use_votes_for_ranking(review, plan)?;
    }
    let votes = Votes::read(&review.project, &plan.voter)?;
    for voted in &plan.in_scope {
        if let Some(vote) = votes.on_digest(voted.text_digest) {
            tally.add_answer(vote.answer, review.standing(voted.record));
        }
    }
    Ok(tally)
}

/// Saves each vote as it arrives. Requests under way always finish, because they are paid for.
async fn ask_all(
    review: &Review,
    plan: &VotePlan,
    llm: &Llm,
    at_once: usize,
    job: &Job,
) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut waiting = plan.to_ask.iter();
    let mut running = FuturesUnordered::new();
    let mut failures_in_a_row = 0;
    let mut has_given_up = false;
    loop {
        // One request goes first, so that a wrong key is sent only once.
        let most_running = if tally.asked == 0 { 1 } else { at_once };
        while !has_given_up
            && running.len() < most_running
            && let Some(&record) = waiting.next()
        {
            let text = voted_text(&review.document(record)?);
            running.push(async move {
                let answer = llm.vote(&plan.voter.instructions, &text).await;
                (digest(&text), answer)
            });
        }
        let Some((text_digest, answer)) = running.next().await else {
            break;
        };
        match answer {
            Ok(vote) => {
                review.project.write(|| {
                    review.project.save_vote(&plan.voter, text_digest, &vote)?;
                    use_votes_for_ranking(review, plan)
                })?;
                tally.asked += 1;
                failures_in_a_row = 0;
            }
            Err(error) => {
                failures_in_a_row += 1;
                has_given_up |= error.stops_the_run() || failures_in_a_row >= MAX_FAILURES_IN_A_ROW;
                tally.add_failure(&error);
            }
        }
        job.step(Task::Voting, tally.asked + tally.failed, plan.requests)?;
    }
    job.step(Task::Voting, plan.requests, plan.requests)?;
    Ok(tally)
}

/// Makes the plan's voter the project's, unless this is only a trial of the prompt.
fn use_votes_for_ranking(review: &Review, plan: &VotePlan) -> Result<()> {
    if plan.scope == Scope::Queue {
        review
            .project
            .change_settings(|settings| settings.voter = Some(plan.voter.clone()))?;
    }
    Ok(())
}
