//! Reading records and deciding them.

pub mod browse;
pub mod card;
pub mod duplicates;
pub mod session;
pub mod status;
