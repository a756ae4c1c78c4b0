//! News by event: grouping it, showing an event's reports, and people's joins and splits.

pub mod editing;
pub mod grouping;
pub mod overview;
pub mod reports;
