//! Which records the LLM is asked about: one for each event.

use crate::app::project::review::Review;
use crate::app::project::votes::Votes;
use crate::app::ranking::Ranking;
use crate::app::screening::events::reports::best_report;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use anyhow::Result;
use rustc_hash::FxHashSet;
use strum::{Display, EnumIter, EnumString};

const TRIAL_SIZE: usize = 10;
/// The other includes wait until after the queue, so that they do not use up a budget.
const INCLUDES_FIRST: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, EnumIter)]
pub enum Scope {
    /// Ten records, screened ones if there are any. Its votes do not move the queue.
    #[strum(serialize = "try ten records")]
    Trial,
    /// All that were screened. Its votes do not move the queue either.
    #[strum(serialize = "try those screened")]
    Screened,
    /// Some includes, from which the ranker learns how far to trust the votes, and then the queue.
    #[strum(serialize = "the queue, while you screen")]
    Queue,
}

impl Scope {
    /// One record of each event, in the order of asking.
    pub(super) fn events(self, review: &Review, ranking: &Ranking) -> Vec<RecordId> {
        let includes = review.with_standing(Standing::Include);
        let excludes = review.with_standing(Standing::Exclude);
        let queue = ranking.queue(review);
        match self {
            Self::Trial => {
                let mut includes = first_of_each_event(review, includes);
                includes.truncate(TRIAL_SIZE / 2);
                let mut records =
                    first_of_each_event(review, includes.into_iter().chain(excludes).chain(queue));
                records.truncate(TRIAL_SIZE);
                records
            }
            Self::Screened => first_of_each_event(review, includes.chain(excludes)),
            Self::Queue => {
                let includes = first_of_each_event(review, includes);
                let first = includes.iter().copied().take(INCLUDES_FIRST);
                first_of_each_event(review, first.chain(queue).chain(includes.iter().copied()))
            }
        }
    }
}

fn first_of_each_event(review: &Review, records: impl Iterator<Item = RecordId>) -> Vec<RecordId> {
    let mut events = FxHashSet::default();
    records
        .filter(|&record| events.insert(review.events.key(record)))
        .collect()
}

/// A report that has a vote already, unless that was on a headline and a text has come since. Otherwise the best.
pub(super) fn report_to_vote_on(
    review: &Review,
    votes: &Votes,
    record: RecordId,
) -> Result<RecordId> {
    if review.events.size(record) == 1 {
        return Ok(record);
    }
    let best = best_report(review, record, review.events.others(record))?;
    let has_text = !review.document(best)?.body().is_empty();
    for report in review.events.reports(record) {
        let document = review.document(report)?;
        let is_outdated = has_text && document.body().is_empty();
        if !is_outdated && votes.on(&document).is_some() {
            return Ok(report);
        }
    }
    Ok(best)
}
