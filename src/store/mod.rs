//! The project file: one SQLite database. Each file here holds the SQL for one subject.

mod decisions;
mod duplicates;
mod error;
mod learning;
mod open;
mod records;
mod remarks;
mod rulings;
mod searches;
mod sessions;
mod values;
mod words;

pub use decisions::{Action, Change};
pub use error::{Result, StoreError};
pub use open::Project;
pub use records::Listing;
pub use remarks::Note;
pub use searches::{Hit, SearchResult};
pub use sessions::{Lease, Place, Service, Stage, Stamp};
