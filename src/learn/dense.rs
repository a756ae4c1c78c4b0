//! Embeddings, seen from the centre of their collection, where what all records share has dropped out.

use std::sync::Arc;

pub type Vector = Arc<[f32]>;

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((blocks_a, rest_a), (blocks_b, rest_b)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (x, y) in blocks_a.iter().zip(blocks_b) {
        (0..16).for_each(|lane| sums[lane] += x[lane] * y[lane]);
    }
    sums.iter().sum::<f32>() + rest_a.iter().zip(rest_b).map(|(x, y)| x * y).sum::<f32>()
}

pub fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    sum.iter_mut()
        .zip(vector)
        .for_each(|(total, value)| *total += factor * value);
}

/// The mean of some vectors; empty if there are none.
pub fn mean<'a>(vectors: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let (mut sum, mut count) = (Vec::new(), 0.0);
    for vector in vectors {
        sum.resize(vector.len(), 0.0);
        add_scaled(&mut sum, vector, 1.0);
        count += 1.0;
    }
    sum.iter().map(|total| total / count).collect()
}

/// A record with no vector yet sits at the centre, which speaks neither for it nor against it.
#[derive(Default)]
pub struct Dense {
    pub vectors: Vec<Option<Vector>>,
    centre: Vec<f32>,
    /// Each row's reciprocal distance from the centre, and its product with the centre.
    facts: Vec<(f32, f32)>,
    centre_squared: f32,
}

/// A direction in the centred space.
#[derive(Clone, Default)]
pub struct Direction {
    weights: Vec<f32>,
    /// The product of the weights with the centre, kept so that rows need not be copied to be centred.
    at_centre: f32,
}

impl Dense {
    pub fn new(vectors: Vec<Option<Vector>>) -> Self {
        let centre = mean(vectors.iter().flatten().map(|vector| &**vector));
        let centre_squared = dot(&centre, &centre);
        let facts = |vector: &Vector| {
            let with_centre = dot(vector, &centre);
            let squared = dot(vector, vector) - 2.0 * with_centre + centre_squared;
            (
                if squared > 1e-4 {
                    squared.sqrt().recip()
                } else {
                    0.0
                },
                with_centre,
            )
        };
        let facts = vectors
            .iter()
            .map(|vector| vector.as_ref().map_or((0.0, 0.0), facts))
            .collect();
        Self {
            vectors,
            centre,
            facts,
            centre_squared,
        }
    }

    pub fn zero(&self) -> Direction {
        Direction {
            weights: vec![0.0; self.centre.len()],
            at_centre: 0.0,
        }
    }

    pub fn has(&self, row: usize) -> bool {
        self.facts[row].0 > 0.0
    }

    pub fn dot(&self, row: usize, direction: &Direction) -> f32 {
        let centred = |vector: &Vector| {
            (dot(vector, &direction.weights) - direction.at_centre) * self.facts[row].0
        };
        self.vectors[row].as_ref().map_or(0.0, centred)
    }

    pub fn add_to(&self, direction: &mut Direction, row: usize, step: f32) {
        let (Some(vector), (scale, with_centre)) = (&self.vectors[row], self.facts[row]) else {
            return;
        };
        let factor = step * scale;
        for ((weight, value), centre) in direction
            .weights
            .iter_mut()
            .zip(vector.iter())
            .zip(&self.centre)
        {
            *weight += factor * (value - centre);
        }
        direction.at_centre += factor * (with_centre - self.centre_squared);
    }

    /// The plain product of each row's vector with `target`.
    pub fn similarities<'a>(&'a self, target: &'a [f32]) -> impl Iterator<Item = Option<f32>> + 'a {
        self.vectors
            .iter()
            .map(|vector| vector.as_ref().map(|vector| dot(vector, target)))
    }
}

/// Each row that has a vector, with its place on the first two principal components, found by power iteration.
pub fn principal_plane(vectors: Vec<Option<Vector>>) -> Vec<(usize, [f32; 2])> {
    let dense = Dense::new(vectors);
    let rows: Vec<_> = (0..dense.vectors.len())
        .filter(|&row| dense.has(row))
        .collect();
    let mut axes: Vec<Vec<f32>> = Vec::new();
    for _ in 0..2 {
        // Any start will do that is not at right angles to the answer.
        let mut places: Vec<f32> = (0..rows.len()).map(|at| (at as f32).sin()).collect();
        for _ in 0..30 {
            let mut direction = dense.zero();
            rows.iter()
                .zip(&places)
                .for_each(|(&row, &place)| dense.add_to(&mut direction, row, place));
            places = rows.iter().map(|&row| dense.dot(row, &direction)).collect();
            for axis in &axes {
                let along = dot(&places, axis);
                add_scaled(&mut places, axis, -along);
            }
            normalise(&mut places);
        }
        axes.push(places);
    }
    rows.into_iter()
        .zip(axes[0].iter().zip(&axes[1]).map(|(&x, &y)| [x, y]))
        .collect()
}

pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
}
