//! What an LLM proposed for the table. None of it is in the table until a person accepts it.

use crate::domain::ids::{DraftId, RecordId, TechnologyId};
use serde::{Deserialize, Serialize};

/// The words that mark what was accepted from a draft.
pub const MODEL_DRAFTED: &str = "model-drafted";
/// The same, where there is no room for words.
pub const DRAFTED_MARK: &str = "‡";

/// Where something in the table came from, if that was a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drafted {
    pub model: String,
    pub quote: String,
    /// The person who accepted it changed the text.
    pub is_edited: bool,
}

/// A name or a value, with the passage of the record that it rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The field's id. `None` proposes the technology itself, by name.
    pub field: Option<String>,
    pub text: String,
    pub quote: String,
}

/// One request that was answered, and so paid for.
#[derive(Clone, Debug, PartialEq)]
pub struct DraftRequest {
    pub record: RecordId,
    /// `None` where the model was asked which technology the record is about.
    pub technology: Option<TechnologyId>,
    pub model: String,
    pub text_digest: i64,
    /// A digest of each field that was asked for.
    pub fields: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DraftOutcome {
    AcceptedFor(TechnologyId),
    Rejected,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub id: DraftId,
    pub proposal: Proposal,
    pub outcome: Option<DraftOutcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnsweredRequest {
    pub request: DraftRequest,
    pub drafts: Vec<Draft>,
}

impl AnsweredRequest {
    /// The draft that proposes a technology, if there is one.
    pub fn name(&self) -> Option<&Draft> {
        let mut drafts = self.drafts.iter();
        drafts.find(|draft| draft.proposal.field.is_none())
    }
}
