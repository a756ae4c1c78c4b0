//! When screening can stop: the test of Callaghan and Müller-Hansen (2020) in a biased-urn form.
//!
//! Suppose enough includes were still unread to spoil the recall target. How likely is it that the last
//! stretch of the queue would have brought up so few? If that is unlikely enough, stopping is advised.

use super::metrics::Gain;
use super::tuning::stopping::{
    BIAS, DRAWS_TO_WARN, EXCESS_FOR_BIAS, EXCESS_TO_WARN, INCLUDES_TO_EXTRAPOLATE,
    INCLUDES_TO_WARN, LOOKS, STRETCHES, THINNING_POWER,
};
use crate::domain::settings::StopRule;
use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, DiscreteCDF};

/// Keeps a quotient such as 19 / 0.95 from being rounded down to the whole number below.
const ROUNDING_MARGIN: f64 = 1e-9;
/// The scales tried for the thinning curve start at this many times the number of records, where
/// the curve is all but flat, and each is a share of the one before.
const LARGEST_SCALE: f64 = 60.0;
const SCALE_STEP: f64 = 0.75;
const SCALES_TRIED: i32 = 40;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub can_stop: bool,
    /// The best estimate, which decides nothing, and the recall that holds with the rule's confidence.
    pub recall: Option<f64>,
    pub recall_at_least: Option<f64>,
    /// The chance of the last stretch if the target were missed.
    pub p_value: f64,
    pub no_better_than_chance: bool,
}

/// The draws from some point until now.
struct Stretch {
    /// How many draws came before it.
    start: usize,
    includes: usize,
}

/// One curve for how includes thin out.
struct Thinning {
    log_likelihood: f64,
    /// The includes that it expects among the unread records.
    missing: f64,
}

impl Sample {
    pub fn assess(&self, stop_rule: StopRule) -> Assessment {
        Assessment {
            can_stop: self.can_stop(stop_rule),
            recall: self.estimated_recall(),
            recall_at_least: self.lowest_plausible_recall(1.0 - stop_rule.confidence),
            p_value: self.p_value(self.missing_to_spoil(stop_rule.recall)),
            no_better_than_chance: self.no_better_than_chance(),
        }
    }

    pub(super) fn add_draw(&mut self, include: bool) {
        self.drawn.push(include);
        self.found += usize::from(include);
        self.unread -= 1;
    }

    pub(super) fn can_stop(&self, stop_rule: StopRule) -> bool {
        self.p_value(self.missing_to_spoil(stop_rule.recall)) < 1.0 - stop_rule.confidence
    }

    /// A working ranker runs out of includes. One that still finds them at its first pace is not working,
    /// unless most of what it shows is an include.
    pub(super) fn no_better_than_chance(&self) -> bool {
        let draws = self.drawn.total;
        let includes = self.drawn.found_at.len();
        let has_read_a_third = draws * 2 >= self.unread;
        let has_evidence =
            has_read_a_third && draws >= DRAWS_TO_WARN && includes >= INCLUDES_TO_WARN;
        has_evidence && includes * 2 < draws && self.early_excess() < EXCESS_TO_WARN
    }

    /// How strongly the includes crowd into the first half of what was drawn, in standard deviations.
    fn early_excess(&self) -> f64 {
        let all = self.drawn.found_at.len() as f64;
        let early = self.drawn.found_within(self.drawn.total / 2) as f64;
        (2.0 * early - all) / all.max(1.0).sqrt()
    }

    /// The draws that brought up includes, since the newest records arrived.
    fn valid_finds(&self) -> &[usize] {
        &self.drawn.found_at[self.drawn.found_within(self.valid_from)..]
    }

    /// The fewest unread includes that would put recall below this target.
    fn missing_to_spoil(&self, recall: f64) -> usize {
        let most_in_all = (self.found as f64 / recall + ROUNDING_MARGIN).floor() as usize;
        most_in_all + 1 - self.found
    }

    /// The chance of so few includes in the most telling stretch, were `missing` still unread.
    fn p_value(&self, missing: usize) -> f64 {
        if missing > self.unread {
            return 0.0;
        }
        // The bias is granted only as far as this queue has shown that it works.
        let earned_trust = (self.early_excess() - EXCESS_FOR_BIAS).clamp(0.0, 1.0);
        let starts = self.valid_finds().iter().rev().chain([&self.valid_from]);
        let mut lowest = 1.0_f64;
        for (includes, &start) in starts.take(STRETCHES).enumerate() {
            let trust = if start < self.on_headlines_until {
                0.0
            } else {
                earned_trust
            };
            lowest = lowest.min(self.chance_of(&Stretch { start, includes }, missing, trust));
        }
        lowest
    }

    /// `trust` runs from 0, for an order that may be random, to 1, for a working ranker.
    fn chance_of(&self, stretch: &Stretch, missing: usize, trust: f64) -> f64 {
        let bias = 1.0 + (BIAS - 1.0) * trust;
        let looks = LOOKS - (LOOKS - 1.0) * trust;
        let unread_at_start = self.unread + self.drawn.total - stretch.start;
        let share_left = self.unread as f64 / unread_at_start as f64;
        let chance_to_be_drawn = 1.0 - share_left.powf(bias);
        let includes_at_start = (missing + stretch.includes) as u64;
        let Ok(includes_drawn) = Binomial::new(chance_to_be_drawn, includes_at_start) else {
            // With no records, the stretch is no evidence.
            return 1.0;
        };
        let in_one_look = includes_drawn.cdf(stretch.includes as u64);
        1.0 - (1.0 - in_one_look).powf(looks)
    }

    /// Recall if as many are missing as cannot be ruled out at this level of significance.
    fn lowest_plausible_recall(&self, level: f64) -> Option<f64> {
        if self.found == 0 {
            return None;
        }
        let mut plausible = 0;
        let mut ruled_out = self.unread + 1;
        while ruled_out - plausible > 1 {
            let middle = plausible.midpoint(ruled_out);
            if self.p_value(middle) < level {
                ruled_out = middle;
            } else {
                plausible = middle;
            }
        }
        Some(self.found as f64 / (self.found + plausible) as f64)
    }

    fn estimated_recall(&self) -> Option<f64> {
        let median = self.lowest_plausible_recall(0.5)?;
        Some(median.max(self.extrapolated_recall().unwrap_or_default()))
    }

    /// Recall if includes go on thinning out as they have so far, fitted by maximum likelihood.
    fn extrapolated_recall(&self) -> Option<f64> {
        if self.valid_finds().len() < INCLUDES_TO_EXTRAPOLATE {
            return None;
        }
        let likeliest = (0..SCALES_TRIED)
            .map(|step| self.thinning(step))
            .max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood))?;
        Some(self.found as f64 / (self.found as f64 + likeliest.missing))
    }

    fn thinning(&self, scale_step: i32) -> Thinning {
        let finds = self.valid_finds();
        let count = finds.len() as f64;
        let draws = (self.drawn.total - self.valid_from) as f64;
        let all = draws + self.unread as f64;
        let scale = LARGEST_SCALE * all * SCALE_STEP.powi(scale_step);

        // The rate at the middle of a draw, and its integral from the start.
        let log_rate = |&draw: &usize| {
            let time = (draw - self.valid_from) as f64 - 0.5;
            -f64::from(THINNING_POWER) * (time / scale).ln_1p()
        };
        let area_until = |time: f64| {
            let power = THINNING_POWER - 1;
            scale / f64::from(power) * (1.0 - (1.0 + time / scale).powi(-power))
        };
        Thinning {
            log_likelihood: finds.iter().map(log_rate).sum::<f64>()
                - count * area_until(draws).ln(),
            missing: count * (area_until(all) / area_until(draws) - 1.0),
        }
    }
}

#[cfg(test)]
mod tests;
