//! Sending the requests of a plan, and storing the answers.

use super::backlog::{Backlog, Text};
use super::comparison::Comparison;
use super::planning::{VotePlan, VotedRecord};
use super::scope::Scope;
use super::tally::Tally;
use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::project::votes::Votes;
use crate::domain::vote::Vote;
use crate::net::llm::{Endpoint, Llm, LlmError};
use crate::store::Stage;
use anyhow::Result;
use futures_util::stream::{FuturesUnordered, StreamExt};
use rustc_hash::FxHashSet;

pub const DEFAULT_AT_ONCE: usize = 4;
/// The queue is looked at again after so many times the requests that run at once.
const TURNS_IN_A_BATCH: usize = 5;
/// So many failures in a row mean that the endpoint is down.
const MAX_FAILURES_IN_A_ROW: usize = 5;

/// Asks about no more records than the plan showed, though they may be others if the queue moves.
pub fn run(
    review: &Review,
    config: &Config,
    plan: &VotePlan,
    endpoint: Endpoint,
    at_once: usize,
    job: &Job,
) -> Result<Tally> {
    let _lease = review.project.lease(Stage::Vote)?;
    if plan.already_voted > 0 {
        use_votes_for_ranking(review, plan)?;
    }
    let llm = Llm::new(endpoint);
    let mut backlog = Backlog::new(review, config, plan)?;
    let mut run = Run {
        review,
        plan,
        job,
        tally: Tally::default(),
        answered: Vec::new(),
        failures_in_a_row: 0,
        has_given_up: false,
    };
    job.step(Task::Voting, 0, plan.requests)?;
    let outcome = job.block_on(async {
        while !run.has_given_up {
            let budget_left = plan.requests - run.tally.sent();
            let batch = backlog.take(budget_left.min(at_once * TURNS_IN_A_BATCH))?;
            if batch.is_empty() {
                break;
            }
            run.ask(&llm, &batch, at_once).await?;
        }
        Ok(())
    });
    // The last step takes the progress bar away, also where the run was stopped.
    let last_step = job.step(Task::Voting, plan.requests, plan.requests);
    outcome?;
    last_step?;
    run.into_tally(&backlog.review)
}

struct Run<'a> {
    review: &'a Review,
    plan: &'a VotePlan,
    job: &'a Job,
    tally: Tally,
    answered: Vec<VotedRecord>,
    failures_in_a_row: usize,
    has_given_up: bool,
}

impl Run<'_> {
    /// After a failure the requests under way still finish, because they are paid for.
    async fn ask(&mut self, llm: &Llm, batch: &[Text], at_once: usize) -> Result<()> {
        let plan = self.plan;
        let mut waiting = batch.iter();
        let mut running = FuturesUnordered::new();
        loop {
            // One request goes first, so that a wrong key is sent only once.
            let most_running = if self.tally.asked == 0 { 1 } else { at_once };
            while !self.has_given_up
                && running.len() < most_running
                && let Some(text) = waiting.next()
            {
                running.push(async move {
                    let answer = llm.vote(&plan.voter.instructions, &text.content).await;
                    (text.of, answer)
                });
            }
            match running.next().await {
                Some((voted, Ok(vote))) => self.save(voted, &vote)?,
                Some((voted, Err(error))) => self.note_failure(voted, &error)?,
                None => return Ok(()),
            }
            self.job
                .step(Task::Voting, self.tally.sent(), plan.requests)?;
        }
    }

    fn save(&mut self, voted: VotedRecord, vote: &Vote) -> Result<()> {
        let project = &self.review.project;
        project.write(|| {
            project.save_vote(&self.plan.voter, voted.text_digest, vote)?;
            use_votes_for_ranking(self.review, self.plan)
        })?;
        self.answered.push(voted);
        self.tally.asked += 1;
        self.failures_in_a_row = 0;
        Ok(())
    }

    fn note_failure(&mut self, voted: VotedRecord, error: &LlmError) -> Result<()> {
        if matches!(error, LlmError::Filtered(_) | LlmError::CutOff) {
            let project = &self.review.project;
            project.note_unanswered(&self.plan.voter, voted.text_digest)?;
        }
        if !error.is_about_the_text() {
            self.failures_in_a_row += 1;
        }
        self.has_given_up |=
            error.stops_the_run() || self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW;
        self.tally.add_failure(error);
        Ok(())
    }

    /// `review` holds the decisions that were made during the run too.
    fn into_tally(mut self, review: &Review) -> Result<Tally> {
        let votes = Votes::read(&review.project, &self.plan.voter)?;
        let mut counted = FxHashSet::default();
        let mut comparison = Comparison::default();
        for voted in self.plan.in_scope.iter().chain(&self.answered) {
            if let Some(vote) = votes.on_digest(voted.text_digest)
                && counted.insert(voted.record)
            {
                self.tally
                    .add_answer(vote.answer, review.standing(voted.record));
                if self.plan.scope != Scope::Queue {
                    comparison.add(review, voted.record, vote)?;
                }
            }
        }
        if self.plan.scope != Scope::Queue {
            self.tally.comparison = Some(comparison);
        }
        Ok(self.tally)
    }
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
