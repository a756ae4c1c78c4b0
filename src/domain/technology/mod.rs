//! Technologies: what a scan reports on. Like decisions, they are worked out from a log.

mod draft;
mod edit;
mod entry;
mod names;
mod scheme;
mod stage;
mod table;

pub use draft::{
    AnsweredRequest, DRAFTED_MARK, Draft, DraftOutcome, DraftRequest, Drafted, MODEL_DRAFTED,
    Proposal,
};
pub use edit::{Edit, LoggedEdit};
pub use entry::{Attachment, Technology, Value};
pub use names::{choice_key, name_key};
pub use scheme::{DEVELOPER, STAGE, Scheme, THEME, TechnologyField, ValueKind};
pub use stage::Stage;
pub use table::Technologies;
