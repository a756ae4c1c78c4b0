//! Technologies: what a scan reports on. Like decisions, they are worked out from a log.

mod edit;
mod scheme;
mod stage;
mod table;

pub use edit::{Edit, LoggedEdit};
pub use scheme::{DEVELOPER, STAGE, Scheme, THEME, TechnologyField, ValueKind, capitalised};
pub use stage::Stage;
pub use table::{Attachment, Technologies, Technology, Value, name_key};
