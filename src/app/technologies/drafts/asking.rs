//! Sending a plan's requests, and what came of them.

use super::answer::{self, Dropped};
use super::answered::Answered;
use super::plan::DraftPlan;
use super::question::{Excerpt, Question, field_digest};
use super::waiting::waiting;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::domain::technology::DraftRequest;
use crate::domain::text::{counted, digest};
use crate::net::llm::{Endpoint, JsonRequest, Llm, LlmError};
use crate::store::Stage;
use anyhow::Result;
use serde::Serialize;
use std::fmt;

/// So many failures in a row mean that the endpoint is down, or that the model cannot do this.
const MOST_FAILURES_IN_A_ROW: usize = 5;

#[derive(Clone, Debug, Default, Serialize)]
pub struct DraftTally {
    pub answered: usize,
    /// The answers that were not in the form asked for. They are not asked for again.
    pub unreadable: usize,
    pub drafted: usize,
    pub dropped: Dropped,
    /// Those of earlier runs too.
    pub waiting: usize,
    /// The values that come up once their proposed technology is accepted.
    pub to_follow: usize,
    pub failed: usize,
    pub error: Option<String>,
    /// The key, the address or the model is wrong, so running it again will not help.
    pub is_misconfigured: bool,
}

impl fmt::Display for DraftTally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answers = counted(self.answered, "answer");
        write!(f, "{answers} gave {}.", counted(self.drafted, "draft"))?;
        for (count, why) in [
            (self.dropped.unquoted, "with no quotation from the record"),
            (self.dropped.unfit, "that did not fit the field"),
            (self.dropped.nameless, "with no name to go under"),
        ] {
            if count > 0 {
                write!(f, " Dropped {} {why}.", counted(count, "value"))?;
            }
        }
        if self.unreadable > 0 {
            let answers = counted(self.unreadable, "answer");
            write!(
                f,
                " {answers} could not be read; another model may do better."
            )?;
        }
        write!(f, " Waiting for you: {}", self.waiting)?;
        if self.to_follow > 0 {
            write!(
                f,
                ", and up to {} once you accept the names",
                counted(self.to_follow, "value")
            )?;
        }
        f.write_str(".")?;
        if let Some(error) = &self.error {
            let failed = counted(self.failed, "request");
            write!(f, " {failed} failed: {error}. Run it again to go on.")?;
        }
        Ok(())
    }
}

pub fn run(
    review: &mut Review,
    plan: &DraftPlan,
    endpoint: Endpoint,
    job: &Job,
) -> Result<DraftTally> {
    review.refresh()?;
    let _lease = review.project.lease(Stage::Draft)?;
    let mut tally = job.block_on(ask_all(review, plan, &Llm::new(endpoint), job))?;
    for draft in waiting(review)? {
        tally.waiting += 1;
        tally.to_follow += draft.values_to_follow;
    }
    Ok(tally)
}

/// One at a time, and each answer is saved before the next is asked for.
async fn ask_all(review: &Review, plan: &DraftPlan, llm: &Llm, job: &Job) -> Result<DraftTally> {
    // Read again under the lease, since another window may have sent some of them since the plan was made.
    let answered = Answered::read(review)?;
    let mut tally = DraftTally::default();
    let mut failures_in_a_row = 0;
    for (done, planned) in plan.to_ask.iter().enumerate() {
        job.step(Task::Drafting, done, plan.requests)?;
        let Err(error) = ask(review, &answered, planned, llm, &mut tally).await? else {
            failures_in_a_row = 0;
            continue;
        };
        tally.failed += 1;
        tally.error = Some(format!("record {}: {error}", planned.record));
        tally.is_misconfigured = matches!(error, LlmError::WrongKey(_) | LlmError::NotFound(_));
        failures_in_a_row += usize::from(!error.is_about_the_text());
        if error.stops_the_run() || failures_in_a_row >= MOST_FAILURES_IN_A_ROW {
            break;
        }
    }
    job.step(Task::Drafting, plan.requests, plan.requests)?;
    Ok(tally)
}

/// The outer error is the project's, and the inner one the endpoint's.
async fn ask(
    review: &Review,
    answered: &Answered<'_>,
    planned: &DraftRequest,
    llm: &Llm,
    tally: &mut DraftTally,
) -> Result<Result<(), LlmError>> {
    let excerpt = Excerpt::of(&review.document(review.kept_record(planned.record)?)?);
    let text = excerpt.text();
    let mut request = DraftRequest {
        text_digest: digest(&text),
        ..planned.clone()
    };
    let question = Question {
        scheme: &review.settings.technologies,
        technology: request.technology.and_then(|id| answered.table.get(id)),
        fields: answered.unasked_fields(&request),
    };
    let is_removed = request.technology.is_some() && question.technology.is_none();
    if is_removed || question.fields.is_empty() {
        return Ok(Ok(()));
    }
    let sent = JsonRequest {
        instructions: &question.instructions(),
        text: &text,
        schema: &question.schema(),
        answer_tokens: question.most_answer_tokens(),
    };
    let reply = match llm.json(sent).await {
        Ok(reply) => reply,
        Err(error) => return Ok(Err(error)),
    };
    let proposals = answer::read(&reply, &question, &excerpt, &mut tally.dropped);
    tally.unreadable += usize::from(proposals.is_none());
    let proposals = proposals.unwrap_or_default();
    request.fields = question.fields.into_iter().map(field_digest).collect();
    let project = &review.project;
    project.save_drafts(&review.reviewer, &request, &proposals)?;
    tally.answered += 1;
    tally.drafted += proposals.len();
    Ok(Ok(()))
}
