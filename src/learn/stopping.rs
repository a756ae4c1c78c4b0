//! When screening can stop: the test of Callaghan and Müller-Hansen (2020) in a biased-urn form.
//!
//! Suppose enough includes were still unread to spoil the recall target. How likely is it that the last
//! stretch of the queue would have brought up so few? If that is unlikely enough, stopping is advised.

use super::metrics::Gain;
use crate::domain::settings::StopRule;
use serde::Serialize;

/// How many times likelier than an exclude a working ranker is taken to draw any one include.
/// Real queues do far better early on; this has to hold for the hard ones at the end.
const BIAS: f64 = 1.75;
/// The stretches tested start after each of this many of the last includes.
const STRETCHES: usize = 12;
/// Trying many stretches after every record finds a dry one by luck. In a random order, where the ranker
/// leaves no margin, that is worth about this many independent tests.
const LOOKS: f64 = 3.0;
const HITS_TO_EXTRAPOLATE: usize = 10;

/// The evidence for stopping.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The records drawn from the queue, in order, and which of them were, or may be, includes.
    pub drawn: Gain,
    /// Draws before this one were made before the newest records arrived, and say nothing about them.
    pub valid_from: usize,
    /// Draws up to this one were ranked on little more than headlines.
    pub on_headlines_until: usize,
    /// Every include, however it was found.
    pub found: usize,
    pub unread: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Assessment {
    pub can_stop: bool,
    /// The best estimate, which decides nothing, and the recall that holds with the rule's confidence.
    pub recall: Option<f64>,
    pub recall_at_least: Option<f64>,
    /// The chance of the last stretch if the target were missed.
    pub p_value: f64,
    pub no_better_than_chance: bool,
}

impl Sample {
    pub fn add_draw(&mut self, include: bool) {
        self.drawn.push(include);
        self.found += usize::from(include);
        self.unread -= 1;
    }

    /// How strongly the includes crowd into the first half of what was drawn, in standard deviations.
    fn early_excess(&self) -> f64 {
        let (all, early) = (
            self.drawn.found_at.len() as f64,
            self.drawn.found_within(self.drawn.total / 2) as f64,
        );
        (2.0 * early - all) / all.max(1.0).sqrt()
    }

    /// A working ranker runs out of includes. One that still finds them at its first pace is not working,
    /// unless nearly everything that it shows is an include.
    pub fn no_better_than_chance(&self) -> bool {
        let (drawn, hits) = (self.drawn.total, self.drawn.found_at.len());
        drawn >= 50
            && drawn * 2 >= self.unread
            && hits >= 8
            && hits * 2 < drawn
            && self.early_excess() < 1.0
    }

    /// The chance of so few includes in the most telling stretch, were `missing` still unread.
    fn p_value(&self, missing: usize) -> f64 {
        if missing > self.unread {
            return 0.0;
        }
        // The bias is granted only as far as this queue has shown that it works.
        let earned = (self.early_excess() - 2.0).clamp(0.0, 1.0);
        let hits = &self.drawn.found_at[self.drawn.found_within(self.valid_from)..];
        let starts = hits
            .iter()
            .rev()
            .copied()
            .chain([self.valid_from])
            .take(STRETCHES);
        let chance = |(inside, start): (usize, usize)| {
            let trust = if start < self.on_headlines_until {
                0.0
            } else {
                earned
            };
            let (bias, looks) = (1.0 + (BIAS - 1.0) * trust, LOOKS - (LOOKS - 1.0) * trust);
            let left = self.unread as f64 / (self.unread + self.drawn.total - start) as f64;
            1.0 - (1.0 - at_most(inside, missing + inside, 1.0 - left.powf(bias))).powf(looks)
        };
        starts.enumerate().map(chance).fold(1.0, f64::min)
    }

    fn p_value_of(&self, rule: StopRule) -> f64 {
        self.p_value((self.found as f64 / rule.recall + 1e-9).floor() as usize + 1 - self.found)
    }

    pub fn can_stop(&self, rule: StopRule) -> bool {
        self.p_value_of(rule) < 1.0 - rule.confidence
    }

    /// Recall if as many are missing as cannot be ruled out at this level.
    fn recall(&self, level: f64) -> Option<f64> {
        let (mut plausible, mut ruled_out) = (0, self.unread + 1);
        while ruled_out - plausible > 1 {
            let middle = plausible.midpoint(ruled_out);
            *(if self.p_value(middle) < level {
                &mut ruled_out
            } else {
                &mut plausible
            }) = middle;
        }
        (self.found > 0).then(|| self.found as f64 / (self.found + plausible) as f64)
    }

    /// Recall if includes go on thinning out as they have so far, fitted by maximum likelihood.
    fn extrapolated_recall(&self) -> Option<f64> {
        let hits = &self.drawn.found_at[self.drawn.found_within(self.valid_from)..];
        let (drawn, count) = (
            (self.drawn.total - self.valid_from) as f64,
            hits.len() as f64,
        );
        let all = drawn + self.unread as f64;
        // The rate after t draws is in proportion to (1 + t / scale)^-3: slower to die than an exponential.
        let fit = |step: i32| {
            let scale = 60.0 * all * 0.75_f64.powi(step);
            let area = |until: f64| scale / 2.0 * (1.0 - (1.0 + until / scale).powi(-2));
            let log_rate =
                |&at: &usize| -3.0 * (((at - self.valid_from) as f64 - 0.5) / scale).ln_1p();
            let likelihood = hits.iter().map(log_rate).sum::<f64>() - count * area(drawn).ln();
            (likelihood, count * (area(all) / area(drawn) - 1.0))
        };
        let (_, missing) = (0..40).map(fit).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (hits.len() >= HITS_TO_EXTRAPOLATE)
            .then(|| self.found as f64 / (self.found as f64 + missing))
    }

    pub fn assess(&self, rule: StopRule) -> Assessment {
        Assessment {
            can_stop: self.can_stop(rule),
            recall: self
                .recall(0.5)
                .map(|median| median.max(self.extrapolated_recall().unwrap_or_default())),
            recall_at_least: self.recall(1.0 - rule.confidence),
            p_value: self.p_value_of(rule),
            no_better_than_chance: self.no_better_than_chance(),
        }
    }
}

/// The binomial chance of at most `successes`.
fn at_most(successes: usize, trials: usize, chance: f64) -> f64 {
    let first = (1.0 - chance).powf(trials as f64);
    let next = |term: f64, count: usize| {
        term * (trials - count) as f64 / (count + 1) as f64 * chance / (1.0 - chance)
    };
    (0..successes)
        .fold((first, first), |(sum, term), count| {
            (sum + next(term, count), next(term, count))
        })
        .0
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::seq::SliceRandom;
    use rand::{SeedableRng, rngs::StdRng};

    fn ranked_well() -> Sample {
        Sample {
            drawn: Gain {
                found_at: (1..=60).collect(),
                total: 500,
            },
            found: 60,
            unread: 500,
            ..Sample::default()
        }
    }

    #[test]
    fn a_long_dry_stretch_allows_stopping_and_the_interval_agrees() {
        let assessment = ranked_well().assess(StopRule::default());
        assert!(
            assessment.can_stop
                && assessment.recall_at_least >= Some(0.95)
                && !assessment.no_better_than_chance
        );
    }

    #[test]
    fn new_records_and_headline_ranking_withdraw_the_advice() {
        assert!(
            !Sample {
                valid_from: 490,
                ..ranked_well()
            }
            .can_stop(StopRule::default())
        );
        assert!(
            !Sample {
                on_headlines_until: 500,
                ..ranked_well()
            }
            .can_stop(StopRule::default())
        );
    }

    #[test]
    fn the_confidence_holds_when_the_order_is_random() {
        let (mut rng, mut labels) = (
            StdRng::seed_from_u64(1),
            [vec![true; 45], vec![false; 355]].concat(),
        );
        let mut reaches_target = || {
            labels.shuffle(&mut rng);
            let mut sample = Sample {
                unread: labels.len(),
                ..Sample::default()
            };
            for &include in &labels {
                sample.add_draw(include);
                if sample.can_stop(StopRule::default()) {
                    break;
                }
            }
            sample.found >= 43
        };
        assert!((0..200).filter(|_| reaches_target()).count() >= 190);
    }

    #[test]
    fn the_estimate_follows_a_thinning_stream_and_not_a_steady_one() {
        let estimate = |place: fn(usize) -> usize| {
            let drawn = Gain {
                found_at: (1..=20).map(place).collect(),
                total: 200,
            };
            let sample = Sample {
                drawn,
                found: 20,
                unread: 800,
                ..Sample::default()
            };
            sample.assess(StopRule::default()).recall.unwrap()
        };
        assert!((0.75..0.99).contains(&estimate(|at| at + at.pow(3) / 60)));
        assert!((0.15..0.25).contains(&estimate(|at| at * 10)));
    }

    #[test]
    fn a_steady_trickle_of_includes_draws_the_warning() {
        let drawn = Gain {
            found_at: (1..=20).map(|at| at * 10).collect(),
            total: 200,
        };
        assert!(
            Sample {
                drawn,
                found: 20,
                unread: 200,
                ..Sample::default()
            }
            .no_better_than_chance()
        );
    }
}
