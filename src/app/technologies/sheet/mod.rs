//! The table of technologies as a sheet: exported, edited elsewhere, and imported again.
//!
//! Each exported row carries a `stamp`. On its return a row is matched to its technology (`matching`),
//! its cells are compared with the stamp and the project (`comparing`), and the whole is checked (`plan`).

mod comparing;
mod layout;
mod matching;
mod plan;
mod spellings;
mod stamp;
mod summary;
pub mod writing;

pub use summary::SheetSummary;

use super::editor::edit;
use crate::app::project::review::Review;
use crate::app::screening::session::ScreeningSession;
use crate::domain::technology::Edit;
use crate::formats::dates::DateOrder;
use crate::formats::import::{Parsed, TechnologySheet};
use anyhow::Result;

pub struct SheetFile {
    pub name: String,
    pub sheet: TechnologySheet,
    pub date_order: Option<DateOrder>,
}

impl SheetFile {
    /// Takes the sheet of technologies out of a file that has one, and leaves its records.
    pub fn take(name: &str, parsed: &mut Parsed, date_order: Option<DateOrder>) -> Option<Self> {
        Some(Self {
            name: name.to_owned(),
            sheet: parsed.take_technologies()?,
            date_order,
        })
    }
}

/// What importing it would do, or why it would be refused.
pub fn preview(review: &Review, file: &SheetFile) -> Result<SheetSummary> {
    Ok(plan::plan(review, file)?.summary)
}

/// One action, with one undo. A sheet that changes nothing leaves nothing to undo.
pub fn import(session: &mut ScreeningSession, file: &SheetFile) -> Result<SheetSummary> {
    session.review.refresh()?;
    let summary = preview(&session.review, file)?;
    if !summary.changes_something() {
        return Ok(summary);
    }
    edit(session, |editor| {
        // Planned again under the lock, in case a colleague has just changed something.
        let plan = plan::plan(editor.review, file)?;
        for row in &plan.rows {
            let id = match row.id {
                Some(id) => id,
                None => editor.find_or_make(&row.name)?,
            };
            for edit in &row.edits {
                if let Edit::Detach { record } = edit {
                    editor.detach(id, *record)?;
                } else {
                    editor.write(id, edit)?;
                }
            }
        }
        Ok(plan.summary)
    })
}
