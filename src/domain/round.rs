//! The rounds of a scan, and the moments from which things count as new.

use super::ids::RecordId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// How far a project had come. Numbers place things before or after it, since clocks can be wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub at: Timestamp,
    pub newest_record: RecordId,
    pub last_action: i64,
    /// Of the records.
    pub revision: i64,
}

/// A round that has been closed.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub id: i64,
    pub name: String,
    pub closed_by: String,
    pub end: Moment,
}

impl Round {
    /// Letter case does not matter.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}
