//! Getting an LLM's votes.

use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::text::{counted, digest};
use crate::domain::vote::{Answer, Voter, voted_text};
use crate::net::llm::{Endpoint, Llm, LlmError, MAX_ANSWER_TOKENS};
use crate::store::Stage;
use anyhow::{Result, bail};
use futures_util::stream::{FuturesUnordered, StreamExt};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::fmt;
use strum::{Display, EnumIter, EnumString};

pub const DEFAULT_AT_ONCE: usize = 4;
const TRIAL_SIZE: usize = 10;
const CHARS_IN_A_TOKEN: usize = 4;
/// So many failures in a row mean that the endpoint is down.
const MAX_FAILURES_IN_A_ROW: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, EnumIter)]
pub enum Scope {
    /// Ten records, screened ones if there are any. Its votes do not move the queue.
    #[strum(serialize = "try ten records")]
    Trial,
    /// All that were screened. Its votes do not move the queue either.
    #[strum(serialize = "try those screened")]
    Screened,
    /// The includes, from which the ranker learns how far to trust the votes, and then the queue.
    #[strum(serialize = "the whole queue")]
    Queue,
}

/// What a run would ask, to be shown before anything is sent.
#[derive(Clone, Debug, Serialize)]
pub struct VotePlan {
    #[serde(skip)]
    voter: Voter,
    #[serde(skip)]
    scope: Scope,
    /// Every story in the scope with the digest of its text, and those of them still to be asked about.
    #[serde(skip)]
    stories: Vec<(RecordId, i64)>,
    #[serde(skip)]
    to_ask: Vec<RecordId>,
    pub requests: usize,
    pub tokens: usize,
    pub already_voted: usize,
    pub endpoint: String,
}

impl fmt::Display for VotePlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (requests, model) = (counted(self.requests, "request"), &self.voter.model);
        write!(
            f,
            "{requests}, about {} tokens, to {model} at {}. {} voted on already.",
            self.tokens, self.endpoint, self.already_voted
        )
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
        bail!(
            "the prompt does not say what is relevant; write the criteria, or the prompt's own parts (`lookout settings`)"
        );
    }
    let voter = Voter {
        model: endpoint.model.clone(),
        instructions: prompt.instructions(),
    };
    let (includes, excludes) = (
        review.with_standing(Standing::Include),
        review.with_standing(Standing::Exclude),
    );
    let stories: Vec<_> = match scope {
        Scope::Trial => includes
            .take(TRIAL_SIZE / 2)
            .chain(excludes)
            .chain(ranking.queue(review))
            .take(TRIAL_SIZE)
            .collect(),
        Scope::Screened => includes.chain(excludes).collect(),
        Scope::Queue => includes.chain(ranking.queue(review)).collect(),
    };
    let mut known: FxHashSet<i64> = review.project.votes(&voter, None)?.into_keys().collect();
    let host = endpoint.url.origin().ascii_serialization();
    let mut ballot = VotePlan {
        voter,
        scope,
        stories: Vec::new(),
        to_ask: Vec::new(),
        requests: 0,
        tokens: 0,
        already_voted: 0,
        endpoint: host,
    };
    for batch in stories.chunks(2_000) {
        for (&story, document) in batch.iter().zip(review.documents(batch)?) {
            let text = voted_text(&document);
            ballot.stories.push((story, digest(&text)));
            if known.contains(&digest(&text)) {
                ballot.already_voted += 1;
            } else if limit.is_none_or(|limit| ballot.requests < limit) {
                known.insert(digest(&text));
                ballot.to_ask.push(story);
                ballot.requests += 1;
                ballot.tokens += (ballot.voter.instructions.len() + text.len()) / CHARS_IN_A_TOKEN
                    + MAX_ANSWER_TOKENS / 3;
            }
        }
    }
    Ok(ballot)
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    pub asked: usize,
    pub failed: usize,
    pub error: Option<String>,
    /// The key, the address or the model is wrong, so running it again will not help.
    pub is_misconfigured: bool,
    pub yes: usize,
    pub no: usize,
    pub unclear: usize,
    /// Of the includes that have a vote, those with a yes and all; likewise the excludes, with a no.
    pub includes_agreed: [usize; 2],
    pub excludes_agreed: [usize; 2],
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Model-labelled: {} yes, {} no, {} unclear.",
            self.yes, self.no, self.unclear
        )?;
        let ([yes, includes], [no, excludes]) = (self.includes_agreed, self.excludes_agreed);
        if includes + excludes > 0 {
            write!(
                f,
                " It said yes to {yes} of your {}, and no to {no} of your {}.",
                counted(includes, "include"),
                counted(excludes, "exclude")
            )?;
        }
        self.error.iter().try_for_each(|error| {
            write!(
                f,
                " {} failed: {error}. Run it again to go on.",
                counted(self.failed, "request")
            )
        })
    }
}

pub fn run(
    review: &Review,
    ballot: &VotePlan,
    endpoint: Endpoint,
    at_once: usize,
    job: &Job,
) -> Result<Tally> {
    let (project, voter, llm) = (&review.project, &ballot.voter, Llm::new(endpoint));
    let _lease = project.lease(Stage::Vote)?;
    let mut tally = Tally::default();
    let moves_queue = || {
        project
            .change_settings(|settings| settings.voter = Some(voter.clone()))
            .map(drop)
    };
    job.block_on(async {
        let (mut waiting, mut running, mut failures) =
            (ballot.to_ask.iter(), FuturesUnordered::new(), 0);
        loop {
            // One request goes first, so that a wrong key is sent once. Those under way always finish: they are paid for.
            let room = if failures >= MAX_FAILURES_IN_A_ROW {
                0
            } else if tally.asked == 0 {
                1
            } else {
                at_once
            };
            for &story in waiting.by_ref().take(room.saturating_sub(running.len())) {
                let (text, llm) = (voted_text(&review.document(story)?), &llm);
                running.push(
                    async move { (digest(&text), llm.vote(&voter.instructions, &text).await) },
                );
            }
            match running.next().await {
                Some((text, Ok(vote))) => {
                    project.write(|| {
                        project.save_vote(voter, text, &vote).and_then(|()| {
                            if ballot.scope == Scope::Queue {
                                moves_queue()
                            } else {
                                Ok(())
                            }
                        })
                    })?;
                    (tally.asked, failures) = (
                        tally.asked + 1,
                        if failures >= MAX_FAILURES_IN_A_ROW {
                            failures
                        } else {
                            0
                        },
                    );
                }
                Some((_, Err(error))) => {
                    failures += if error.stops_the_run() {
                        MAX_FAILURES_IN_A_ROW
                    } else {
                        1
                    };
                    tally.is_misconfigured |=
                        matches!(error, LlmError::WrongKey(_) | LlmError::NotFound(_));
                    (tally.failed, tally.error) = (tally.failed + 1, Some(error.to_string()));
                }
                None => return Ok(job.step(Task::Voting, ballot.requests, ballot.requests)?),
            }
            job.step(Task::Voting, tally.asked + tally.failed, ballot.requests)?;
        }
    })?;
    if ballot.scope == Scope::Queue && ballot.already_voted > 0 {
        moves_queue()?;
    }
    let votes = project.votes(voter, None)?;
    for (story, answer) in ballot
        .stories
        .iter()
        .filter_map(|(story, text)| Some((*story, votes.get(text)?.answer)))
    {
        *match answer {
            Answer::Yes => &mut tally.yes,
            Answer::No => &mut tally.no,
            Answer::Unclear => &mut tally.unclear,
        } += 1;
        if let Some((include, yes)) = review.standing(story).label().zip(answer.is_yes()) {
            let [agreed, all] = if include {
                &mut tally.includes_agreed
            } else {
                &mut tally.excludes_agreed
            };
            (*agreed, *all) = (*agreed + usize::from(include == yes), *all + 1);
        }
    }
    Ok(tally)
}
