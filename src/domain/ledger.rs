//! The state of screening, worked out from the log of decisions.

use super::decision::{Decision, Origin, Standing, Verdict};
use super::groups::Groups;
use super::ids::RecordId;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// The decisions in force, by story.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    stories: FxHashMap<RecordId, Vec<Decision>>,
}

impl Ledger {
    pub fn new(log: impl IntoIterator<Item = Decision>, groups: &Groups) -> Self {
        let mut ledger = Self::default();
        log.into_iter().for_each(|decision| ledger.push(decision, groups));
        ledger
    }

    pub fn push(&mut self, decision: Decision, groups: &Groups) {
        if decision.undone.is_none() {
            self.stories.entry(groups.kept(decision.record)).or_default().push(decision);
        }
    }

    fn log(&self, story: RecordId) -> &[Decision] {
        self.stories.get(&story).map_or(&[], Vec::as_slice)
    }

    /// The verdicts that count: each screener's last on each copy, since the last resolution.
    pub fn in_force(&self, story: RecordId) -> impl Iterator<Item = &Decision> {
        let log = self.log(story);
        latest(&log[log.iter().rposition(|d| d.origin == Origin::Resolution).unwrap_or(0)..])
    }

    pub fn standing(&self, story: RecordId) -> Standing {
        agreed(self.in_force(story))
    }

    /// What one screener said on their own, whatever was agreed afterwards.
    pub fn own_standing(&self, story: RecordId, reviewer: &str) -> Standing {
        let log = self.log(story).iter();
        let own: Vec<_> =
            log.filter(|d| d.reviewer == reviewer && d.origin != Origin::Resolution).cloned().collect();
        agreed(latest(&own))
    }

    /// The same, on one copy alone.
    pub fn own_standing_on(&self, story: RecordId, copy: RecordId, reviewer: &str) -> Standing {
        agreed(self.in_force(story).filter(|d| d.record == copy && d.reviewer == reviewer))
    }

    /// Who said what, for showing.
    pub fn verdicts(&self, story: RecordId) -> Vec<String> {
        self.in_force(story).filter_map(|d| Some(format!("{}: {}", d.reviewer, d.verdict?))).collect()
    }

    pub fn reason(&self, story: RecordId) -> &str {
        self.in_force(story).map(|d| d.reason.as_str()).filter(|r| !r.is_empty()).last().unwrap_or("")
    }

    /// Each story that a person has read, with the decision that first took it out of the queue, in that order.
    pub fn read_in_order(&self) -> Vec<(RecordId, Standing, &Decision)> {
        let mut read: Vec<_> = (self.stories.iter())
            .filter_map(|(&story, log)| {
                let standing = Some(self.standing(story)).filter(|standing| standing.was_read())?;
                let since = log.iter().rposition(|d| d.verdict.is_none()).map_or(0, |at| at + 1);
                let first = log[since..].iter().chain(log).find(|d| d.origin != Origin::Automation)?;
                Some((story, standing, first))
            })
            .collect();
        read.sort_unstable_by_key(|&(story, _, first)| (first.action, story));
        read
    }

    pub fn standings(&self) -> impl Iterator<Item = (RecordId, Standing)> {
        self.stories.keys().map(|&story| (story, self.standing(story)))
    }

    /// Everyone who has read something, in alphabetical order.
    pub fn reviewers(&self) -> Vec<&str> {
        let people = self.stories.values().flatten().filter(|d| d.origin != Origin::Automation);
        let names: std::collections::BTreeSet<_> = people.map(|d| d.reviewer.as_str()).collect();
        names.into_iter().collect()
    }

    /// Cohen's kappa for each pair of screeners, over the stories that both decided on their own.
    pub fn agreements(&self) -> Vec<Agreement> {
        let reviewers = self.reviewers();
        let pairs = (0..reviewers.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs.filter_map(|(a, b)| self.agreement(reviewers[a], reviewers[b])).collect()
    }

    fn agreement(&self, first: &str, second: &str) -> Option<Agreement> {
        let both: Vec<_> = (self.stories.keys())
            .map(|&story| [first, second].map(|who| self.own_standing(story, who)))
            .filter(|pair| pair.iter().all(|standing| standing.was_read()))
            .collect();
        let share = |count: usize| count as f64 / both.len() as f64;
        let rate = |side: usize, of| share(both.iter().filter(|pair| pair[side] == of).count());
        let agreed = both.iter().filter(|[a, b]| a == b).count();
        let by_chance: f64 = [Standing::Include, Standing::Exclude, Standing::Maybe]
            .map(|of| rate(0, of) * rate(1, of))
            .iter()
            .sum();
        (!both.is_empty()).then(|| Agreement {
            reviewers: [first.to_owned(), second.to_owned()],
            both_screened: both.len(),
            agreed,
            kappa: (by_chance < 1.0).then(|| (share(agreed) - by_chance) / (1.0 - by_chance)),
        })
    }
}

fn latest(log: &[Decision]) -> impl Iterator<Item = &Decision> {
    log.iter().enumerate().filter_map(move |(at, decision)| {
        let replaces =
            |later: &Decision| later.record == decision.record && later.reviewer == decision.reviewer;
        (decision.verdict.is_some() && !log[at + 1..].iter().any(replaces)).then_some(decision)
    })
}

fn agreed<'a>(decisions: impl Iterator<Item = &'a Decision>) -> Standing {
    decisions.filter_map(|d| d.verdict).fold(Standing::Unscreened, |so_far, verdict| match so_far {
        Standing::Unscreened | Standing::SetAside => verdict.into(),
        _ if verdict == Verdict::SetAside || so_far == verdict.into() => so_far,
        _ => Standing::Conflict,
    })
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Agreement {
    pub reviewers: [String; 2],
    pub both_screened: usize,
    pub agreed: usize,
    /// Undefined while both have only ever given the same one answer.
    pub kappa: Option<f64>,
}

impl std::fmt::Display for Agreement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ([a, b], agreed, both) = (&self.reviewers, self.agreed, self.both_screened);
        let kappa = self.kappa.map_or("undefined".to_owned(), |kappa| format!("{kappa:.2}"));
        write!(f, "{a} and {b} agreed on {agreed} of {both}; Cohen's kappa {kappa}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::groups::Pair;
    use Verdict::{Exclude, Include, SetAside};

    fn said(reviewer: &str, record: i64, verdict: Verdict) -> Decision {
        Decision {
            action: 0,
            record: RecordId(record),
            reviewer: reviewer.into(),
            verdict: Some(verdict),
            reason: String::new(),
            origin: Origin::Queue,
            at: jiff::Timestamp::UNIX_EPOCH,
            newest_record: RecordId(0),
            on_headlines: false,
            undone: None,
        }
    }

    fn standing(log: &[Decision]) -> Standing {
        Ledger::new(log.to_vec(), &Groups::new([Pair(RecordId(1), RecordId(2))], &[])).standing(RecordId(1))
    }

    #[test]
    fn a_change_of_mind_is_no_conflict() {
        assert_eq!(standing(&[said("ann", 1, Exclude), said("ann", 1, Include)]), Standing::Include);
    }

    #[test]
    fn disagreement_between_people_or_copies_is_a_conflict_until_resolved() {
        assert_eq!(standing(&[said("ann", 1, Exclude), said("ann", 2, Include)]), Standing::Conflict);
        let mut log = vec![said("ann", 1, Exclude), said("bo", 1, Include)];
        assert_eq!(standing(&log), Standing::Conflict);
        log.push(Decision { origin: Origin::Resolution, ..said("ann", 1, Include) });
        assert_eq!(standing(&log), Standing::Include);
    }

    #[test]
    fn a_person_outranks_automation() {
        assert_eq!(standing(&[said("bo", 1, Include), said("ann", 1, SetAside)]), Standing::Include);
    }

    #[test]
    fn kappa_matches_a_worked_example() {
        let cells =
            [(20, Include, Include), (5, Include, Exclude), (10, Exclude, Include), (15, Exclude, Exclude)];
        let pairs = cells.into_iter().flat_map(|(count, a, b)| std::iter::repeat_n((a, b), count));
        let log = (1..).zip(pairs).flat_map(|(id, (a, b))| [said("ann", id, a), said("bo", id, b)]);
        let kappa = Ledger::new(log, &Groups::default()).agreements()[0].kappa.unwrap();
        assert!((kappa - 0.4).abs() < 1e-9);
    }
}
