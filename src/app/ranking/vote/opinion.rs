//! An LLM's vote beside the screener's decision.

use crate::app::project::review::Review;
use crate::app::screening::session::Shown;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::vote::{Answer, LOWEST_YES, Vote, voted_text};
use anyhow::Result;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Opinion {
    pub key: RecordId,
    pub title: String,
    pub decision: Standing,
    pub reason: String,
    /// The record that the model saw: this one, or another report of its event.
    pub on_record: RecordId,
    #[serde(flatten)]
    pub vote: Vote,
    pub quote_is_in_text: bool,
    #[serde(skip)]
    pub shown: Shown,
}

/// For sorting. A plain yes or no stands at the mild end of its half of the scale.
pub(super) fn place_on_scale(vote: &Vote) -> f32 {
    match vote.grade {
        Some(grade) => grade,
        None if vote.answer == Answer::Yes => LOWEST_YES,
        None => LOWEST_YES - 1.0,
    }
}

impl Opinion {
    pub(super) fn new(
        review: &Review,
        key: RecordId,
        on_record: RecordId,
        vote: &Vote,
    ) -> Result<Self> {
        Ok(Self {
            key,
            title: review.document(key)?.record.title,
            decision: review.standing(key),
            reason: review.ledger.reason(key).to_owned(),
            on_record,
            vote: vote.clone(),
            quote_is_in_text: vote.quotes(&voted_text(&review.document(on_record)?)),
            shown: Shown::now(review, key),
        })
    }

    pub fn grade_or_answer(&self) -> String {
        match self.vote.grade {
            Some(grade) => grade.to_string(),
            None => self.vote.answer.to_string(),
        }
    }

    pub fn quotation(&self) -> String {
        let quote = &self.vote.quote;
        if quote.is_empty() {
            "It gave no quotation.".to_owned()
        } else if !self.quote_is_in_text {
            format!("Its quote is NOT in the text: “{quote}”")
        } else if self.on_record == self.key {
            format!("“{quote}”")
        } else {
            format!(
                "From record {}, of the same event: “{quote}”",
                self.on_record
            )
        }
    }
}
