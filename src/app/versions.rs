//! A record as it is read: its copies taken together.

use crate::domain::groups::Groups;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::store::Project;
use anyhow::Result;

const MAX_COPIES_READ: usize = 50;

/// The kept record, with what it lacks taken from its copies.
pub fn merged(project: &Project, groups: &Groups, kept: RecordId) -> Result<Document> {
    let mut document = project.document(kept)?.unwrap_or_default();
    for &copy in groups.copies(kept).iter().take(MAX_COPIES_READ) {
        document.fill_from(project.document(copy)?.unwrap_or_default());
    }
    Ok(document)
}
