//! Keeping reviews up to date.

pub mod overview;
pub mod route;
pub mod triage;
pub mod update;
