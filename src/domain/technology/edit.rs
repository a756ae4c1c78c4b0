//! One line of the log of technologies.

use super::draft::{Drafted, MODEL_DRAFTED};
use crate::domain::ids::{RecordId, TechnologyId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Projects store these names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
pub enum Edit {
    /// The first edit of each technology is one of these.
    Name {
        name: String,
    },
    AddOtherName {
        name: String,
    },
    RemoveOtherName {
        name: String,
    },
    /// An empty text clears the field.
    Set {
        field: String,
        text: String,
        source: Option<RecordId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        drafted: Option<Drafted>,
    },
    Attach {
        record: RecordId,
    },
    /// The record was attached from a draft. So was the name, if this action made the technology.
    MarkDrafted {
        record: RecordId,
        drafted: Drafted,
    },
    Detach {
        record: RecordId,
    },
    MergeInto {
        into: TechnologyId,
    },
    /// It takes the values that its records were the source of.
    SplitFrom {
        from: TechnologyId,
    },
    Remove,
}

impl Edit {
    pub fn record(&self) -> Option<RecordId> {
        match *self {
            Self::Attach { record }
            | Self::Detach { record }
            | Self::MarkDrafted { record, .. } => Some(record),
            Self::Set { source, .. } => source,
            _ => None,
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name { .. } => f.write_str("named"),
            Self::AddOtherName { name } => write!(f, "also called {name}"),
            Self::RemoveOtherName { name } => write!(f, "no longer called {name}"),
            Self::Set { field, text, .. } if text.is_empty() => write!(f, "{field} cleared"),
            Self::Set {
                field,
                text,
                drafted: Some(_),
                ..
            } => write!(f, "{field} set to {text} ({MODEL_DRAFTED})"),
            Self::Set { field, text, .. } => write!(f, "{field} set to {text}"),
            Self::Attach { .. } => f.write_str("attached"),
            Self::MarkDrafted { .. } => write!(f, "marked as {MODEL_DRAFTED}"),
            Self::Detach { .. } => f.write_str("detached"),
            Self::MergeInto { .. } => f.write_str("merged"),
            Self::SplitFrom { .. } => f.write_str("split off"),
            Self::Remove => f.write_str("removed"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedEdit {
    pub technology: TechnologyId,
    /// What it was called when it was made. That stands if its naming is undone while others' work on it remains.
    pub first_name: String,
    pub edit: Edit,
    pub action: i64,
    pub author: String,
    pub at: Timestamp,
}
