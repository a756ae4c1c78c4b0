//! How far along a technology is.

use serde::Serialize;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// In the order of development.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Research,
    Preclinical,
    /// Phase 1 or 2, or a pilot.
    EarlyTrial,
    /// Phase 3, or a pivotal trial.
    LateTrial,
    /// Filed with a regulator.
    UnderReview,
    Approved,
    OnMarket,
    Discontinued,
}
