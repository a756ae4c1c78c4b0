//! Bringing records in, by search or from files.

pub mod changes;
pub mod enrich;
pub mod import;
pub mod intake;
pub mod search;
pub mod sources;
