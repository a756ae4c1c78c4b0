//! What the ranker learns from. `rows` holds the record in each row, in ascending order.

use crate::app::project::review::Review;
use crate::domain::ids::RecordId;
use crate::learn::Label;
use rustc_hash::FxHashSet;

/// Includes and excludes in the order in which they were read, without repeats of an event.
pub(super) fn decisions(review: &Review, rows: &[RecordId]) -> Vec<Label> {
    let mut labels = Vec::new();
    for reading in review.readings_without_repeats() {
        if let Ok(row) = rows.binary_search(&reading.record)
            && let Some(include) = reading.standing.label()
        {
            labels.push(Label { row, include });
        }
    }
    labels
}

/// Towards a tag, the events that have it are the includes and all other decided ones the excludes.
pub(super) fn labels(review: &Review, rows: &[RecordId]) -> Vec<Label> {
    let decisions = decisions(review, rows);
    let Some(tag) = &review.focus_tag else {
        return decisions;
    };
    let mut events = FxHashSet::default();
    let mut tagged = Vec::new();
    for (row, &record) in rows.iter().enumerate() {
        if review.annotations.has_tag(record, tag) && events.insert(review.events.key(record)) {
            tagged.push(Label { row, include: true });
        }
    }
    let mut labels = Vec::new();
    for Label { row, .. } in decisions {
        if events.insert(review.events.key(rows[row])) {
            labels.push(Label {
                row,
                include: false,
            });
        }
    }
    labels.extend(tagged);
    labels
}
