//! The published rankers: AIDOC and its ensemble (Schmidt et al. 2025), and an adaptation of Lerner et al. (2019).

use super::features::Features;
use super::{Label, dense};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

const AIDOC_INCLUDES: usize = 10;
const EXCLUDES_FOR_EACH_INCLUDE: usize = 3;
const EPOCHS: usize = 12;

fn with_label(labels: &[Label], include: bool) -> Vec<Label> {
    labels
        .iter()
        .copied()
        .filter(|label| label.include == include)
        .collect()
}

/// A row with nothing to score takes the mean, so that it neither sinks nor rises.
fn filled(scores: Vec<Option<f32>>) -> Vec<f32> {
    let (mean, _) = super::mean_and_sd(scores.iter().flatten().map(|&score| f64::from(score)));
    scores
        .into_iter()
        .map(|score| score.unwrap_or(mean as f32))
        .collect()
}

/// The paper adds a vote as 1 or 0.
pub fn add_votes(scores: &mut [f32], features: &Features) {
    let votes = filled(
        features
            .votes
            .iter()
            .map(|vote| vote.map(f32::from))
            .collect(),
    );
    scores
        .iter_mut()
        .zip(votes)
        .for_each(|(score, vote)| *score += vote);
}

/// The mean cosine to at most ten includes, drawn at random.
pub fn aidoc(features: &Features, labels: &[Label], rng: &mut StdRng) -> Option<Vec<f32>> {
    let includes = with_label(labels, true);
    let vectors: Vec<&[f32]> = includes
        .iter()
        .filter_map(|label| features.dense.vectors[label.row].as_deref())
        .collect();
    let target = dense::mean(vectors.choose_multiple(rng, AIDOC_INCLUDES).copied());
    (!target.is_empty()).then(|| {
        filled(
            features
                .dense
                .similarities(&target)
                .take(features.rows())
                .collect(),
        )
    })
}

/// The ensemble's fifth turn: TF-IDF and a log-loss classifier, on the includes and three excludes for each.
pub fn word_classifier(
    features: &Features,
    labels: &[Label],
    rng: &mut StdRng,
) -> Option<Vec<f32>> {
    let (mut sample, sparse) = (with_label(labels, true), &features.sparse);
    sample.extend(
        with_label(labels, false).choose_multiple(rng, EXCLUDES_FOR_EACH_INCLUDE * sample.len()),
    );
    let dot = |weights: &Vec<f32>, row| sparse.words(row).dot(weights);
    let add =
        |weights: &mut Vec<f32>, row, step| sparse.words(row).add_to(weights, &sparse.gains, step);
    let model = logistic(
        vec![0.0; sparse.gains.len()],
        dot,
        add,
        sample,
        false,
        1e-4,
        rng,
    )?;
    Some((0..features.rows()).map(model).collect())
}

/// L2 logistic regression on embeddings, with the two classes weighted equally.
pub fn lerner(features: &Features, labels: &[Label], rng: &mut StdRng) -> Option<Vec<f32>> {
    let dense = &features.dense;
    let sample: Vec<_> = labels
        .iter()
        .copied()
        .filter(|label| dense.has(label.row))
        .collect();
    let (dot, add) = (
        |weights: &_, row| dense.dot(row, weights),
        |weights: &mut _, row, step| dense.add_to(weights, row, step),
    );
    let penalty = 1.0 / (sample.len() as f32 + 1.0);
    let model = logistic(dense.zero(), dot, add, sample, true, penalty, rng)?;
    Some(filled(
        (0..features.rows())
            .map(|row| dense.has(row).then(|| model(row)))
            .collect(),
    ))
}

/// Stochastic gradient descent on log loss. Gives the probability of an include for a row.
fn logistic<W, D: Fn(&W, usize) -> f32, A: Fn(&mut W, usize, f32)>(
    mut weights: W,
    dot: D,
    add: A,
    mut sample: Vec<Label>,
    balanced: bool,
    penalty: f32,
    rng: &mut StdRng,
) -> Option<impl Fn(usize) -> f32 + use<W, D, A>> {
    let (size, includes) = (
        sample.len() as f32,
        sample.iter().filter(|label| label.include).count() as f32,
    );
    if includes == 0.0 || includes == size {
        return None;
    }
    let class_weights = if balanced {
        [size - includes, includes].map(|count| size / 2.0 / count)
    } else {
        [1.0; 2]
    };
    let sigmoid = |score: f32| 1.0 / (1.0 + (-score).exp());
    // The weights are kept unshrunk, and `shrink` holds what the penalty has taken from them so far.
    let (mut shrink, mut bias, mut turn) = (1.0f32, 0.0, 0.0);
    let first_rate = 1.0 / class_weights[0].max(class_weights[1]);
    for _ in 0..EPOCHS {
        sample.shuffle(rng);
        for label in &sample {
            let rate = first_rate / (1.0 + first_rate * penalty * turn);
            let error =
                f32::from(label.include) - sigmoid(shrink * dot(&weights, label.row) + bias);
            let step = rate * error * class_weights[usize::from(label.include)];
            shrink *= 1.0 - rate * penalty;
            add(&mut weights, label.row, step / shrink);
            bias += 0.1 * step;
            turn += 1.0;
        }
    }
    Some(move |row| sigmoid(shrink * dot(&weights, row) + bias))
}
