//! From scores to an order.

use std::cmp::Ordering;

/// Higher scores first, and of equals the earlier row.
pub fn better_first(scores: &[f32], a: usize, b: usize) -> Ordering {
    let by_score = scores[b].partial_cmp(&scores[a]).unwrap_or(Ordering::Equal);
    by_score.then(a.cmp(&b))
}

/// `rows`, best first.
pub fn ordered(scores: &[f32], rows: impl Iterator<Item = usize>) -> Vec<usize> {
    // The same order as `better_first`, but quicker with each score beside its row. Adding 0 turns -0 into 0.
    let mut scored: Vec<_> = rows.map(|row| (scores[row] + 0.0, row)).collect();
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    scored.into_iter().map(|(_, row)| row).collect()
}
