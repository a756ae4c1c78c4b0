//! A linear support vector machine with squared hinge loss, over terms and embeddings together,
//! solved by dual coordinate descent (Hsieh et al. 2008).

use super::dense::Direction;
use super::features::Features;
use super::terms::Block;
use super::{Label, mean_and_sd};

/// Words, authors, references and the embedding.
const SOURCES: usize = 4;
const MEANING: usize = 3;
type BySource = [f32; SOURCES];

/// Each source's share of the kernel, before the decisions have said anything about it.
const FIRST_TRUST: BySource = [1.0, 0.05, 0.35, 0.04];
const INCLUDES_FOR_HALF_TRUST: f32 = 8.0;
/// The mean cost of a mistake, and how many times the excludes' total the includes weigh.
const COST: f32 = 0.5;
const INCLUDE_RATIO: f32 = 60.0;
/// Passes over the excludes, before and again after trust is learnt.
const ROUNDS: usize = 2;
const TELLING_BOOST: f32 = 20.0;
/// A term's rate among few records is drawn towards its rate among all, as if by this many more.
const RATE_PRIOR: f32 = 5.0;

struct Example {
    row: usize,
    sign: f32,
    /// One over twice the cost of getting this example wrong.
    slack: f32,
    alpha: f32,
    /// The squared length in each source's columns, and in terms of its own.
    shared: BySource,
    private: BySource,
}

pub struct Svm {
    includes: Vec<Example>,
    excludes: Vec<Example>,
    exclude_cost: f32,
    model: Model,
}

struct Model {
    gains: Vec<f32>,
    weights: Vec<f32>,
    direction: Direction,
    bias: f32,
    trust: BySource,
}

fn weighed(values: BySource, trust: BySource) -> f32 {
    values
        .iter()
        .zip(trust)
        .map(|(value, trust)| value * trust)
        .sum()
}

impl Model {
    fn by_source(&self, features: &Features, row: usize) -> BySource {
        let [words, authors, references] = features.sparse.rows[row]
            .each_ref()
            .map(|part| part.dot(&self.weights));
        [
            words,
            authors,
            references,
            features.dense.dot(row, &self.direction),
        ]
    }

    fn example(&self, features: &Features, row: usize, sign: f32, cost: f32) -> Example {
        let (mut shared, mut private) = ([0.0; SOURCES], [0.0; SOURCES]);
        for (source, part) in features.sparse.rows[row].iter().enumerate() {
            (shared[source], private[source]) = (part.squared_length(&self.gains), part.private);
        }
        shared[MEANING] = f32::from(features.dense.has(row));
        Example {
            row,
            sign,
            slack: 0.5 / cost,
            alpha: 0.0,
            shared,
            private,
        }
    }

    fn set_alpha(&mut self, features: &Features, example: &mut Example, alpha: f32) {
        let step = (alpha - std::mem::replace(&mut example.alpha, alpha)) * example.sign;
        for part in &features.sparse.rows[example.row] {
            part.add_to(&mut self.weights, &self.gains, step);
        }
        features
            .dense
            .add_to(&mut self.direction, example.row, step);
        self.bias += step;
    }

    /// Moves one example's weight to its best value, given all the others.
    fn improve(&mut self, features: &Features, example: &mut Example) {
        let own = weighed(example.private, self.trust) + example.slack;
        let score = weighed(self.by_source(features, example.row), self.trust) + self.bias;
        let gradient = example.sign * score + example.alpha * own - 1.0;
        let alpha =
            (example.alpha - gradient / (weighed(example.shared, self.trust) + 1.0 + own)).max(0.0);
        // A step too small to matter is not worth its pass over the terms.
        if (alpha - example.alpha).abs() * own > 0.01 {
            self.set_alpha(features, example, alpha);
        }
    }
}

impl Svm {
    /// `with_criteria`, they count as one more include.
    pub fn fit(features: &Features, labels: &[Label], with_criteria: bool) -> Self {
        let rows = |include| {
            labels
                .iter()
                .filter(move |label| label.include == include)
                .map(|label| label.row)
        };
        let (found, passed) = (rows(true).count() as f32, rows(false).count() as f32);
        let gains = telling_gains(features, labels, found, passed);

        let model = Model {
            weights: vec![0.0; gains.len()],
            gains,
            direction: features.dense.zero(),
            bias: 0.0,
            trust: FIRST_TRUST,
        };

        let includes: Vec<_> = rows(true)
            .chain(with_criteria.then_some(features.rows()))
            .collect();
        let all_excludes = COST * (includes.len() as f32 + passed).max(1.0) / (1.0 + INCLUDE_RATIO);
        let (include_cost, exclude_cost) = (
            all_excludes * INCLUDE_RATIO / includes.len() as f32,
            all_excludes / passed.max(1.0),
        );
        let mut svm = Self {
            includes: includes
                .into_iter()
                .map(|row| model.example(features, row, 1.0, include_cost))
                .collect(),
            excludes: rows(false)
                .map(|row| model.example(features, row, -1.0, exclude_cost))
                .collect(),
            exclude_cost,
            model,
        };
        svm.descend(features);
        if found >= 2.0 && passed >= 2.0 {
            svm.learn_trust(features, found);
        }
        svm.descend(features);
        svm
    }

    /// Excludes are many, weigh little and settle at once; the few includes need more turns.
    fn descend(&mut self, features: &Features) {
        for _ in 0..ROUNDS {
            self.settle_includes(features);
            for (at, example) in self.excludes.iter_mut().enumerate() {
                self.model.improve(features, example);
                // The includes answer the excludes' pull as it builds up, or the bias would swing.
                if let Some(turn) = (at / 2)
                    .checked_rem(self.includes.len())
                    .filter(|_| at % 2 == 1)
                {
                    self.model.improve(features, &mut self.includes[turn]);
                }
            }
        }
        self.settle_includes(features);
    }

    fn settle_includes(&mut self, features: &Features) {
        let count = self.includes.len();
        // Coordinate descent crawls when it always visits in one order. Prime strides stand in for shuffling.
        for stride in [1, 104_729, 1_299_709] {
            (0..count).for_each(|turn| {
                self.model
                    .improve(features, &mut self.includes[turn * stride % count])
            });
        }
    }

    /// Trusts a source more where it parts includes from excludes better than the words do, each
    /// example being scored without its own contribution.
    fn learn_trust(&mut self, features: &Features, found: f32) {
        let held_out = |examples: &[Example]| {
            let scores: Vec<BySource> = (examples
                .iter()
                .filter(|example| example.row < features.rows()))
            .map(|example| {
                let scores = self.model.by_source(features, example.row);
                std::array::from_fn(|source| {
                    scores[source] - example.sign * example.alpha * example.shared[source]
                })
            })
            .collect();
            std::array::from_fn::<_, SOURCES, _>(|source| {
                mean_and_sd(scores.iter().map(|score| f64::from(score[source])))
            })
        };
        let (includes, excludes) = (held_out(&self.includes), held_out(&self.excludes));
        let separation = |source: usize| {
            let ((high, high_sd), (low, low_sd)) = (includes[source], excludes[source]);
            ((high - low) / ((high_sd * high_sd + low_sd * low_sd) / 2.0 + 1e-9).sqrt()) as f32
        };
        let evidence = found / (found + INCLUDES_FOR_HALF_TRUST);
        for source in 1..SOURCES {
            let advantage = separation(source) - separation(Block::Words as usize) + 0.2;
            self.model.trust[source] *= (1.5 * evidence * advantage).clamp(-3.0, 2.0).exp();
        }
    }

    /// Learns one more exclude without starting again.
    pub fn add_exclude(&mut self, features: &Features, row: usize) {
        let mut example = self.model.example(features, row, -1.0, self.exclude_cost);
        self.model.improve(features, &mut example);
        self.excludes.push(example);
        self.includes
            .iter_mut()
            .for_each(|include| self.model.improve(features, include));
    }

    pub fn score(&self, features: &Features, row: usize) -> f32 {
        weighed(self.model.by_source(features, row), self.model.trust)
    }

    pub fn term_weights(&self) -> &[f32] {
        &self.model.weights
    }
}

/// Raises the gain of terms that are commoner in the includes than in the excludes, by their squared
/// Hellinger distance. That lets one telling word, such as "arrested", outweigh a page of others.
fn telling_gains(features: &Features, labels: &[Label], found: f32, passed: f32) -> Vec<f32> {
    let sparse = &features.sparse;
    let mut counts = vec![[0u32; 2]; sparse.gains.len()];
    for label in labels {
        for (column, _) in sparse.rows[label.row].iter().flat_map(|part| part.values()) {
            counts[column][usize::from(label.include)] += 1;
        }
    }
    let mut gains = sparse.gains.clone();
    for (column, &[outside, inside]) in counts
        .iter()
        .enumerate()
        .filter(|(_, counts)| counts[1] > 0)
    {
        let rate = |count: u32, of: f32| {
            ((count as f32 + RATE_PRIOR * sparse.shares[column]) / (of + RATE_PRIOR)).sqrt()
        };
        gains[column] *= 1.0
            + TELLING_BOOST
                * (rate(inside, found) - rate(outside, passed))
                    .max(0.0)
                    .powi(2);
    }
    gains
}
