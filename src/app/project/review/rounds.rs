//! Which round a record belongs to, and what counts as new.

use super::Review;
use crate::domain::ids::RecordId;
use crate::domain::round::{Moment, Round};
use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What "new" is counted from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Since {
    #[default]
    Start,
    Update {
        at: Timestamp,
    },
    Round {
        name: String,
        at: Timestamp,
    },
}

impl fmt::Display for Since {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str("since the scan began"),
            Self::Update { .. } => f.write_str("since the last update began"),
            Self::Round { name, .. } => write!(f, "since \"{name}\""),
        }
    }
}

/// The time from some moment until now. The default is the whole scan.
#[derive(Clone, Debug, Default)]
pub struct Period {
    pub since: Since,
    pub start: Moment,
}

impl Period {
    pub fn after(round: &Round) -> Self {
        Self {
            since: Since::Round {
                name: round.name.clone(),
                at: round.end.at,
            },
            start: round.end,
        }
    }

    /// Whether the record was added in it.
    pub fn has(&self, record: RecordId) -> bool {
        record > self.start.newest_record
    }
}

impl Review {
    /// The closed round in which a record was added. `None` is the open round.
    pub fn round_of(&self, record: RecordId) -> Option<&Round> {
        let mut rounds = self.rounds.iter();
        rounds.find(|round| record <= round.end.newest_record)
    }

    /// Since the last round was closed, or else the whole scan.
    pub fn open_round(&self) -> Period {
        self.rounds.last().map(Period::after).unwrap_or_default()
    }

    /// What "new" means: since the last round or, where none is closed, since the last update began.
    pub fn new_period(&self) -> Result<Period> {
        if self.rounds.is_empty()
            && let Some(start) = self.project.start_of_last_update()?
        {
            let since = Since::Update { at: start.at };
            return Ok(Period { since, start });
        }
        Ok(self.open_round())
    }
}
