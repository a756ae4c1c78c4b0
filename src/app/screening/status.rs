//! How far screening has come, and whether it can stop.

use crate::app::project::review::Review;
use crate::app::project::wording::{exact_percent, percent};
use crate::domain::decision::{Decision, Origin, Standing};
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use crate::domain::search::Gaps;
use crate::domain::settings::StopRule;
use crate::formats::chart::GainChart;
use crate::learn::metrics::Gain;
use crate::learn::stopping::{Assessment, Sample};
use serde::Serialize;

const FEWEST_GAPS_FOR_PACE: usize = 5;
const SECONDS_IN_AN_HOUR: f64 = 3_600.0;
/// A longer gap between two decisions is a break.
const LONGEST_READ_SECONDS: i64 = 300;
const PACE_SAMPLE: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    pub records: usize,
    pub duplicates: usize,
    pub included: usize,
    pub excluded: usize,
    pub maybe: usize,
    pub conflicts: usize,
    pub set_aside: usize,
    pub unscreened: usize,
}

impl Counts {
    pub fn new(review: &Review, standings: impl Iterator<Item = (RecordId, Standing)>) -> Self {
        let records = review.records.len();
        let mut counts = Self {
            records,
            duplicates: review.groups.duplicate_count(),
            unscreened: records,
            ..Self::default()
        };
        for (record, standing) in standings {
            if !review.is_kept(record) {
                continue;
            }
            match standing {
                Standing::Include => counts.included += 1,
                Standing::Exclude => counts.excluded += 1,
                Standing::Maybe => counts.maybe += 1,
                Standing::Conflict => counts.conflicts += 1,
                Standing::SetAside => counts.set_aside += 1,
                Standing::Unscreened => continue,
            }
            counts.unscreened -= 1;
        }
        counts
    }

    pub fn screened(&self) -> usize {
        self.records - self.unscreened - self.set_aside
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} included, {} excluded, {} maybe",
            self.included, self.excluded, self.maybe
        )?;
        if self.conflicts > 0 {
            write!(f, ", {} in conflict", self.conflicts)?;
        }
        if self.set_aside > 0 {
            write!(f, ", {} set aside", self.set_aside)?;
        }
        write!(f, ", {} unscreened", self.unscreened)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    #[serde(flatten)]
    pub counts: Counts,
    pub decisions_per_hour: Option<f64>,
    pub stopping: Assessment,
    pub rule: StopRule,
    /// Recall is of what was retrieved, so the advice names what was not.
    pub search_gaps: Gaps,
    #[serde(skip)]
    pub skipped: usize,
    /// The includes among all that was read here, in the order of reading.
    #[serde(skip)]
    pub gain: Gain,
}

/// A record that was read, its standing, and the first decision on it.
type Read<'a> = (RecordId, Standing, &'a Decision);

impl Status {
    pub fn new(review: &Review, skipped: usize) -> anyhow::Result<Self> {
        let ledger = &review.ledger;
        let counts = Counts::new(review, ledger.standings());
        let read = ledger.read_in_order();
        let mut stopping = sample(review, ledger, &read, &counts).assess(review.settings.stop);
        // What was skipped is the likelier to be relevant, and no draw speaks for it.
        stopping.can_stop &= skipped == 0 && counts.records > 0;
        let one_by_one = read
            .iter()
            .filter(|(.., first)| matches!(first.origin, Origin::Queue | Origin::Picked));
        let gain = Gain::new(one_by_one.map(|(_, standing, _)| *standing == Standing::Include));
        Ok(Self {
            counts,
            search_gaps: Gaps::of(&review.project.searches()?),
            decisions_per_hour: pace(review, &read),
            stopping,
            rule: review.settings.stop,
            skipped,
            gain,
        })
    }

    pub fn chart(&self) -> GainChart {
        GainChart::new(
            [(self.gain.found_at.as_slice(), self.gain.total)].into_iter(),
            self.gain.total + self.counts.unscreened,
        )
    }

    pub fn recall_line(&self) -> String {
        let Some((likely, least)) = self.stopping.recall.zip(self.stopping.recall_at_least) else {
            return "Recall can be estimated once there is an include.".into();
        };
        // Nothing rules out yet that every unread record is an include, so no figure would mean anything.
        if likely <= least && !self.stopping.can_stop && self.counts.unscreened > 0 {
            return "It is too early to estimate recall.".into();
        }
        let scope = if self.counts.set_aside > 0 {
            ", not counting what was set aside"
        } else {
            ""
        };
        format!(
            "Estimated recall {} ({} to 100% with {} confidence{scope}).",
            percent(likely),
            percent(least),
            exact_percent(self.rule.confidence)
        )
    }

    pub fn advice(&self) -> String {
        let recall = exact_percent(self.rule.recall);
        let confidence = exact_percent(self.rule.confidence);
        let caveats = self.caveats();
        if self.counts.records == 0 {
            "There are no records yet: search, or import a file.".into()
        } else if self.counts.unscreened == 0 {
            format!("Nothing is left in the queue.{caveats}")
        } else if self.stopping.can_stop {
            format!(
                "You can stop: recall is at least {recall}, with {confidence} confidence.{caveats}"
            )
        } else if self.stopping.no_better_than_chance {
            "Warning: the ranking is doing no better than chance, so plan to read everything."
                .into()
        } else if self.skipped > 0 {
            format!(
                "Keep screening. No advice to stop is given while {} are skipped.",
                self.skipped
            )
        } else {
            format!(
                "Keep screening: recall of {recall} is not yet shown with {confidence} confidence."
            )
        }
    }

    /// What is left to do even when screening can stop. Each sentence starts with a space.
    fn caveats(&self) -> String {
        let mut caveats = String::new();
        let undecided = self.counts.maybe + self.counts.conflicts;
        if undecided > 0 {
            caveats += &format!(" {undecided} maybe or in conflict still need a decision.");
        }
        if !self.search_gaps.is_empty() {
            caveats += &format!(
                " But {}, and what was never retrieved is not counted.",
                self.search_gaps
            );
        }
        caveats
    }
}

/// Only draws from the queue count for stopping. An include picked by hand, a maybe or a conflict counts
/// against it, as a draw that found something.
fn sample(review: &Review, ledger: &Ledger, read: &[Read<'_>], counts: &Counts) -> Sample {
    let newest_unread = review
        .records
        .iter()
        .rfind(|&&record| ledger.standing(record) == Standing::Unscreened);
    let newest_drawn = read
        .iter()
        .filter(|(.., first)| first.origin == Origin::Queue)
        .map(|(record, ..)| record)
        .max();
    let newest = newest_unread.max(newest_drawn).copied().unwrap_or_default();
    let mut sample = Sample {
        found: counts.included,
        unread: counts.unscreened,
        ..Sample::default()
    };
    for (_, standing, first) in read {
        let may_be_relevant = *standing != Standing::Exclude;
        if first.origin == Origin::Queue || (may_be_relevant && first.origin == Origin::Picked) {
            sample.drawn.push(may_be_relevant);
            if first.newest_record < newest {
                sample.valid_from = sample.drawn.total;
            }
            if first.on_headlines {
                sample.on_headlines_until = sample.drawn.total;
            }
        }
    }
    sample
}

/// This screener's decisions an hour, over their latest draws from the queue.
fn pace(review: &Review, read: &[Read<'_>]) -> Option<f64> {
    let own = read
        .iter()
        .rev()
        .map(|(.., first)| first)
        .filter(|first| first.origin == Origin::Queue && first.reviewer == review.reviewer);
    let times: Vec<i64> = own
        .take(PACE_SAMPLE)
        .map(|first| first.at.as_second())
        .collect();
    let gaps: Vec<i64> = times
        .windows(2)
        .map(|pair| pair[0] - pair[1])
        .filter(|gap| (0..=LONGEST_READ_SECONDS).contains(gap))
        .collect();
    if gaps.len() < FEWEST_GAPS_FOR_PACE {
        return None;
    }
    let seconds = gaps.iter().sum::<i64>().max(1);
    Some((SECONDS_IN_AN_HOUR * gaps.len() as f64 / seconds as f64).round())
}
