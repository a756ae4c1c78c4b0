//! The project file: one SQLite database. Each file here holds the SQL for one subject.

mod actions;
mod decisions;
mod duplicates;
mod error;
mod imports;
mod learning;
mod migrate;
mod open;
mod records;
mod remarks;
mod rulings;
mod screeners;
mod searches;
mod sessions;
mod take_back;
mod values;
mod versions;
mod words;

pub use actions::Action;
pub use decisions::Change;
pub use error::{Result, StoreError};
pub use imports::{BroughtPart, Part, Ruling, SharedDecision};
pub use learning::SavedRanking;
pub use open::Project;
pub use records::Listing;
pub use remarks::{By, Note, Tag};
pub use searches::{Hit, SearchResult};
pub use sessions::{Lease, Place, Service, Stage, Stamp};
pub use versions::{Arrival, ReplacedFact};
