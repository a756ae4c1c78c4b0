//! An LLM's drafts for the table.
//!
//! `plan` chooses the records and gives the cost, `question` words one request, `asking` sends them,
//! `answer` keeps what a quotation bears out, `waiting` lists the drafts, and `settling` accepts or rejects them.

mod answer;
mod answered;
mod asking;
mod plan;
mod question;
mod settling;
mod waiting;

pub use asking::{DraftTally, run};
pub use plan::{DraftPlan, DraftScope, plan};
pub use settling::{accept, accept_as, reject};
pub use waiting::{WaitingDraft, waiting};
