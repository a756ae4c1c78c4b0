//! Which pages to fetch first.

use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::record::TextStatus;
use anyhow::Result;

/// The records whose pages are wanted, most urgent first: `first`, the includes, the queue, the copies of
/// those (their texts may prove them different), and what was excluded. `ahead` keeps to the top of the queue.
pub fn wanted(
    review: &Review,
    ranking: &Ranking,
    first: &[RecordId],
    ahead: Option<usize>,
) -> Result<Vec<RecordId>> {
    let mut untried = review.project.pages_with_status(TextStatus::NotTried)?;
    if untried.is_empty() {
        return Ok(Vec::new());
    }
    let mut urgent = first.to_vec();
    for record in ranking.order(review) {
        if matches!(
            review.standing(record),
            Standing::Include | Standing::Maybe | Standing::Conflict
        ) {
            urgent.push(record);
        }
    }
    urgent.extend(ranking.queue(review).take(ahead.unwrap_or(usize::MAX)));
    let mut order = urgent.clone();
    for record in urgent {
        order.extend(review.groups.copies(record));
    }
    if ahead.is_none() {
        for record in ranking.order(review) {
            order.extend(review.groups.members(record));
        }
    }
    // Each untried record stays where it is first named.
    order.retain(|record| untried.remove(record));
    Ok(order)
}
