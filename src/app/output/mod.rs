//! Exports and the report.

pub mod export;
pub mod report;
pub mod yields;
