//! The use cases, by feature. Imports point down this list. Both front ends go through these.

pub mod doctor;

pub mod living;
pub mod output;

pub mod fulltext;
pub mod screening;
pub mod technologies;

pub mod ranking;

pub mod collect;

pub mod project;
