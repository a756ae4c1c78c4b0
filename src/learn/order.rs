//! From scores to an order.

use std::cmp::Ordering;

#[derive(Clone, Copy)]
struct Scored {
    score: f32,
    row: usize,
}

impl Scored {
    fn of(scores: &[f32], row: usize) -> Self {
        Self {
            score: scores[row],
            row,
        }
    }

    fn better_first(&self, other: &Self) -> Ordering {
        let by_score = other
            .score
            .partial_cmp(&self.score)
            .unwrap_or(Ordering::Equal);
        by_score.then(self.row.cmp(&other.row))
    }
}

/// Higher scores first, and of equals the earlier row.
pub fn better_first(scores: &[f32], a: usize, b: usize) -> Ordering {
    Scored::of(scores, a).better_first(&Scored::of(scores, b))
}

/// `rows`, best first.
pub fn ordered(scores: &[f32], rows: impl Iterator<Item = usize>) -> Vec<usize> {
    // Sorting is quicker with each score beside its row.
    let mut scored: Vec<_> = rows.map(|row| Scored::of(scores, row)).collect();
    scored.sort_unstable_by(Scored::better_first);
    scored.into_iter().map(|scored| scored.row).collect()
}
