//! The table of technologies, from suggestions to what changed since the last round.

pub mod changes;
pub mod drafts;
pub mod editing;
pub mod editor;
pub mod fields;
pub mod overview;
pub mod profile;
pub mod progress;
pub mod rounds;
pub mod sheet;
pub mod suggestions;
pub mod tidying;
pub mod values;
pub mod watch;
