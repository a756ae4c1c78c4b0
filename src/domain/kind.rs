//! What sort of thing a record describes.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    News,
    Paper,
    Trial,
    Patent,
    Funding,
    #[default]
    Other,
}

impl Kind {
    pub fn label(self) -> &'static str {
        match self {
            Self::News => "News",
            Self::Paper => "Paper",
            Self::Trial => "Trial",
            Self::Patent => "Patent",
            Self::Funding => "Funding",
            Self::Other => "Item",
        }
    }
}
