//! Ordering the queue, and measuring how well it is ordered.

pub mod embedding;
pub mod simulate;
pub mod simulation;
pub mod vote;

mod engine;

pub use engine::*;
