//! New records that nobody has screened, and that speak of a known technology.

use super::change::{Change, ChangeKind};
use crate::app::project::review::{Period, Review, Since};
use crate::app::technologies::suggestions::unscreened_mentions;
use crate::domain::decision::Standing;
use anyhow::Result;

pub(super) fn unscreened(review: &Review, period: &Period) -> Result<Vec<Change>> {
    // Before any round or update the whole queue would count, and none of it is news.
    if period.since == Since::Start {
        return Ok(Vec::new());
    }
    let mut new: Vec<_> = review.with_standing(Standing::Unscreened).collect();
    new.retain(|&record| period.has(record));
    let table = review.technologies()?;
    let mut changes = Vec::new();
    for (id, records) in unscreened_mentions(review, &new)? {
        if let Some(technology) = table.get(id)
            && let Some(&first) = records.first()
        {
            changes.push(Change {
                title: review.document(first)?.record.heading().to_owned(),
                records,
                ..Change::of(ChangeKind::News, technology)
            });
        }
    }
    Ok(changes)
}
