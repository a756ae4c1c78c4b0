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

impl Scope {
    pub(super) fn records(
        self,
        review: &Review,
        ranking: &Ranking,
        votes: &Votes,
    ) -> Result<Vec<RecordId>> {
        let includes = review.with_standing(Standing::Include);
        let excludes = review.with_standing(Standing::Exclude);
        let queue = ranking.queue(review);
        let records = match self {
            Self::Trial => {
                let mut includes = first_of_each_event(review, includes);
                includes.truncate(TRIAL_SIZE / 2);
                let mut records =
                    first_of_each_event(review, includes.into_iter().chain(excludes).chain(queue));
                records.truncate(TRIAL_SIZE);
                records
            }
            Self::Screened => first_of_each_event(review, includes.chain(excludes)),
            Self::Queue => first_of_each_event(review, includes.chain(queue)),
        };
        records
            .into_iter()
            .map(|record| report_to_vote_on(review, votes, record))
            .collect()
    }
}

fn first_of_each_event(review: &Review, records: impl Iterator<Item = RecordId>) -> Vec<RecordId> {
    let mut events = FxHashSet::default();
    records
        .filter(|&record| events.insert(review.events.key(record)))
        .collect()
}

/// A report that has a vote already, unless that was on a headline and a text has come since. Otherwise the best.
fn report_to_vote_on(review: &Review, votes: &Votes, record: RecordId) -> Result<RecordId> {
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
