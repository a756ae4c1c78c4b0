//! A record's properties, and a review's profile: those of its includes.

use crate::domain::record::Document;
use crate::domain::text::first_chars;
use crate::learn::terms::{Block, Counted, Terms, single_words};
use crate::learn::tuning::routing::MAX_TEXT_CHARS;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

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

/// The properties that are made of terms come first, and meaning is the last.
pub const TERM_PROPERTIES: usize = MEANING;
pub const MEANING: usize = Property::Meaning as usize;
pub const PROPERTIES: usize = MEANING + 1;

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
        let body = first_chars(document.body(), MAX_TEXT_CHARS);
        let keywords = record.details.keywords.join(" ");
        let names = Terms::of_names(record);
        Self {
            terms: [
                single_words(&record.title).into(),
                single_words(&format!("{body} {keywords}")).into(),
                names.block(Block::Authors).into(),
                names.block(Block::References).into(),
            ],
            vector: as_bytes(vector.unwrap_or_default()),
        }
    }
}

fn as_bytes(vector: &[f32]) -> Vec<i8> {
    let largest = vector
        .iter()
        .map(|value| value.abs())
        .fold(f32::MIN_POSITIVE, f32::max);
    let as_byte = |value: &f32| (value / largest * f32::from(i8::MAX)).round() as i8;
    vector.iter().map(as_byte).collect()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    pub includes: Vec<Properties>,
}
