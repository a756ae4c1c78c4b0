//! The LLM is asked about one report of an event. This finds that vote from the others.

use super::review::Review;
use super::votes::Votes;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::vote::{EventVote, Vote};
use anyhow::Result;
use rustc_hash::FxHashMap;

/// The vote of each event that has several reports, by its key.
pub fn all(review: &Review, votes: &Votes) -> Result<FxHashMap<RecordId, EventVote>> {
    let mut found = FxHashMap::default();
    if votes.is_empty() {
        return Ok(found);
    }
    for reports in review.events.with_several_reports() {
        let vote_on = |document: &Document| Ok(votes.on(document).cloned());
        if let Some(vote) = first_among(review, reports.iter().copied(), vote_on)? {
            found.insert(reports[0], vote);
        }
    }
    Ok(found)
}

/// The vote on another report of one record's event, without reading all votes.
pub fn beside(review: &Review, kept: RecordId) -> Result<Option<EventVote>> {
    let Some(voter) = &review.settings.voter else {
        return Ok(None);
    };
    first_among(review, review.events.others(kept), |document| {
        Votes::read_one(&review.project, voter, document)
    })
}

fn first_among(
    review: &Review,
    reports: impl Iterator<Item = RecordId>,
    vote_on: impl Fn(&Document) -> Result<Option<Vote>>,
) -> Result<Option<EventVote>> {
    for on_record in reports {
        if let Some(Vote { answer, .. }) = vote_on(&review.document(on_record)?)? {
            return Ok(Some(EventVote { answer, on_record }));
        }
    }
    Ok(None)
}
