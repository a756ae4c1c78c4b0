//! Taking a sample of a large project.

use crate::domain::ids::RecordId;

/// At most `most` of the records, spread over all of them.
pub(in crate::app) fn evenly_spaced(records: &[RecordId], most: usize) -> Vec<RecordId> {
    let step = records.len() / most + 1;
    records.iter().copied().step_by(step).collect()
}
