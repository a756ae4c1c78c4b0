//! The options and commands that mend an error. The use cases cannot name them, because the screens have none.

use crate::app::collect::import::NoSuchImport;
use crate::app::ranking::simulate::{NoLabels, UnlabelledPrior};
use crate::app::ranking::vote::EmptyPrompt;

/// What to add to the end of the error's message.
pub fn remedy(error: &anyhow::Error) -> Option<&'static str> {
    if error.is::<NoSuchImport>() {
        Some("; `lookout queries --runs` lists them")
    } else if error.is::<NoLabels>() {
        Some(
            "; name the column with --label-column, and the value that includes with --include-value",
        )
    } else if error.is::<UnlabelledPrior>() {
        Some("; correct --prior")
    } else if error.is::<EmptyPrompt>() {
        Some(" (`lookout settings`)")
    } else {
        None
    }
}
