//! Getting an LLM's grades, and setting them beside the screener's decisions.

pub mod second_look;

mod asking;
mod backlog;
mod comparison;
mod opinion;
mod planning;
mod scope;
mod tally;

pub use asking::{DEFAULT_AT_ONCE, run};
pub use opinion::Opinion;
pub use planning::{EmptyPrompt, VotePlan, plan};
pub use scope::Scope;
pub use tally::Tally;
