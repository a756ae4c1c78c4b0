//! Where screeners, or copies, disagree, and how well screeners agree.

use super::session::{ScreeningSession, Shown};
use crate::app::project::review::Review;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::ledger::Agreement;
use anyhow::Result;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct ConflictRow {
    pub key: RecordId,
    /// Who said what, and why.
    pub verdicts: Vec<String>,
    pub title: String,
    #[serde(skip)]
    pub shown: Shown,
}

impl ScreeningSession {
    /// A blind screener sees only the conflicts on records that they have read.
    pub fn conflicts(&mut self) -> Result<Vec<ConflictRow>> {
        let review = &self.review;
        self.catalogue.refresh(review)?;
        let ledger = review.whole_ledger()?;
        let mut rows = Vec::new();
        for &key in &review.records {
            if ledger.standing(key) == Standing::Conflict && review.standing(key).was_read() {
                rows.push(ConflictRow {
                    key,
                    verdicts: ledger.verdicts(key),
                    title: self.catalogue.title(key),
                    shown: Shown::now(review, key),
                });
            }
        }
        Ok(rows)
    }
}

/// A blind screener sees only their own agreement with each colleague.
pub fn agreements(review: &Review) -> Result<Vec<Agreement>> {
    let mut agreements = review.whole_ledger()?.agreements();
    if let Some(own) = review.only_own() {
        agreements.retain(|agreement| agreement.reviewers.iter().any(|name| name == own));
    }
    Ok(agreements)
}
