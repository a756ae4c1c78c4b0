//! A record's properties, and a review's profile: those of its includes.

use crate::domain::record::Document;
use crate::domain::text::first_chars;
use crate::learn::terms::{Block, Counted, Terms, single_words};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

/// As in the paper's sample.
pub const MAX_INCLUDES: usize = 75;
const MAX_TEXT_CHARS: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Property {
    Title,
    Abstract,
    Authors,
    References,
    /// The embedding of title and abstract together.
    Meaning,
}

pub const TERM_PROPERTIES: usize = 4;
pub const PROPERTIES: usize = 5;

/// One record, small enough that the includes of thousands of reviews fit in memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Properties {
    pub(super) terms: [Vec<Counted>; TERM_PROPERTIES],
    /// Scaled to fill a byte. Only its direction matters.
    pub(super) vector: Vec<i8>,
}

impl Properties {
    pub fn new(document: &Document, vector: Option<&[f32]>) -> Self {
        let record = &document.record;
        let text = format!(
            "{} {}",
            first_chars(document.body(), MAX_TEXT_CHARS),
            record.details.keywords.join(" ")
        );
        let names = Terms::of_names(record);
        let vector = vector.unwrap_or_default();
        let largest = vector
            .iter()
            .fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        Self {
            terms: [
                single_words(&record.title),
                single_words(&text),
                names.block(Block::Authors).into(),
                names.block(Block::References).into(),
            ]
            .map(Into::into),
            vector: vector
                .iter()
                .map(|value| (value / largest * 127.0).round() as i8)
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    pub includes: Vec<Properties>,
}
