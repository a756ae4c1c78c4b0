//! From scores to an order.

use std::cmp::Ordering;

/// Higher scores first, and of equals the earlier row.
pub fn better_first(scores: &[f32], a: usize, b: usize) -> Ordering {
    let by_score = scores[b].partial_cmp(&scores[a]).unwrap_or(Ordering::Equal);
    by_score.then(a.cmp(&b))
}

/// `rows`, best first.
pub fn ordered(scores: &[f32], rows: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_unstable_by(|&a, &b| better_first(scores, a, b));
    rows
}
