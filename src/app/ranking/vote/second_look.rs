//! The excludes that an LLM graded highest, to catch slips.

use super::opinion::{Opinion, place_on_scale};
use crate::app::project::review::Review;
use crate::app::project::votes::{Votes, vote_digest};
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::text::counted;
use crate::domain::vote::{Answer, Vote};
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::fmt;

pub const USUAL_LENGTH: usize = 50;
/// Short transactions hold up no writer.
const READ_AT_ONCE: usize = 2_000;

/// How much of the excludes the list can speak for. An event counts once.
#[derive(Debug, Default, Serialize)]
pub struct Coverage {
    model: Option<String>,
    graded: usize,
    ungraded: usize,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(model) = &self.model {
            let all = counted(self.graded + self.ungraded, "exclude");
            write!(f, "Model-labelled by {model}: {} of {all}.", self.graded)?;
        } else {
            write!(f, "No exclude has a grade.")?;
        }
        if self.ungraded > 0 {
            write!(f, " Try the LLM on those screened to grade the rest.")?;
        }
        Ok(())
    }
}

#[derive(Debug, Default, Serialize)]
pub struct SecondLook {
    pub records: Vec<Opinion>,
    #[serde(flatten)]
    pub coverage: Coverage,
}

struct GradedExclude {
    key: RecordId,
    on_record: RecordId,
    vote: Vote,
}

/// Goes by the votes that rank the queue, or by the newest trial's if those cover as many excludes.
/// In a blind project the excludes are the screener's own.
pub fn list(review: &Review, limit: usize) -> Result<SecondLook> {
    let mut events = FxHashSet::default();
    let mut excludes: Vec<_> = review.with_standing(Standing::Exclude).collect();
    excludes.retain(|&record| events.insert(review.events.key(record)));
    let mut voters = Vec::from_iter(review.project.latest_voter()?);
    voters.extend(review.settings.voter.clone());
    voters.dedup();

    let mut graded = Vec::new();
    let mut model = None;
    for voter in voters {
        let votes = Votes::read(&review.project, &voter)?;
        let mut found = Vec::new();
        for batch in excludes.chunks(READ_AT_ONCE) {
            found.extend(
                review
                    .project
                    .read(|| graded_among(review, batch, &votes))?,
            );
        }
        if found.len() > graded.len() {
            graded = found;
            model = Some(voter.model);
        }
    }
    graded.sort_by(|a, b| place_on_scale(&b.vote).total_cmp(&place_on_scale(&a.vote)));
    let mut records = Vec::new();
    for exclude in graded.iter().take(limit) {
        records.push(Opinion::new(
            review,
            exclude.key,
            exclude.on_record,
            &exclude.vote,
        )?);
    }
    let coverage = Coverage {
        model,
        graded: graded.len(),
        ungraded: excludes.len() - graded.len(),
    };
    Ok(SecondLook { records, coverage })
}

fn graded_among(
    review: &Review,
    excludes: &[RecordId],
    votes: &Votes,
) -> Result<Vec<GradedExclude>> {
    let mut graded = Vec::new();
    for &exclude in excludes {
        for on_record in [exclude].into_iter().chain(review.events.others(exclude)) {
            if let Some(vote) = votes.on_digest(vote_digest(&review.document(on_record)?))
                && vote.answer != Answer::Unclear
            {
                let is_excluded = review.standing(on_record) == Standing::Exclude;
                graded.push(GradedExclude {
                    key: if is_excluded { on_record } else { exclude },
                    on_record,
                    vote: vote.clone(),
                });
                break;
            }
        }
    }
    Ok(graded)
}
