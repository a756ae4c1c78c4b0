//! Earlier names, until their callers have moved.
use super::*;
use crate::domain::groups::Pair;
use crate::domain::ids::{RecordId, SearchId};
use std::sync::Arc;
pub type Place = Bookmark;
pub type Change = DecisionLine;
pub type Ruling = PairVerdict;
type Numbered = (i64, i64, Arc<[f32]>);
impl Project {
    pub fn place(&self, reviewer: &str) -> Result<Place> {
        self.bookmark(reviewer)
    }
    pub fn set_place(&self, reviewer: &str, place: &Place) -> Result<()> {
        self.set_bookmark(reviewer, place)
    }
    pub fn rule_on(&self, pair: Pair, linked: bool, actor: &str, by: By) -> Result<()> {
        self.add_pair_verdict(PairVerdict { pair, linked }, actor, by)
    }
    pub fn ruled(&self, linked: bool) -> Result<Vec<Pair>> {
        if linked {
            self.linked_by_hand()
        } else {
            self.separated_by_hand()
        }
    }
    pub fn imported_rulings(&self) -> Result<Vec<Ruling>> {
        self.imported_pair_verdicts()
    }
    pub fn remove_rulings_of(&self, import: SearchId) -> Result<()> {
        self.remove_pair_verdicts_of(import)
    }
    pub fn hand_over_hits(&self) -> Result<()> {
        self.credit_hits_to_remaining_sources()
    }
    pub fn recommendation(&self, record: RecordId) -> Result<Option<(f32, String)>> {
        Ok(self
            .recommendation_of(record)?
            .map(|found| (found.score, found.properties)))
    }
    pub fn changed_since(&self, revision: i64) -> Result<Vec<(RecordId, i64)>> {
        Ok(self
            .revised_since(revision)?
            .into_iter()
            .map(|found| (found.record, found.revision))
            .collect())
    }
    pub fn vectors_after(&self, model: &str, after: i64, limit: usize) -> Result<Vec<Numbered>> {
        Ok(self
            .stored_vectors(model, after, limit)?
            .into_iter()
            .map(|found| (found.id, found.text_digest, found.vector))
            .collect())
    }
}
