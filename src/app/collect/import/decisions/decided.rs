//! What the project has decided on one record, and how a file's verdict stands to that.

use super::verdicts::{FileVerdict, VerdictKind};
use crate::domain::decision::{Decision, Origin, Standing, Verdict};
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) enum Comparison<'a> {
    New,
    /// The project has this decision.
    Agrees(&'a Decision),
    /// The project has decided otherwise.
    Differs(Standing),
    /// A set-aside of a record that has been read.
    Outdated,
}

/// Worked out once for a record, however many copies and rows it has.
pub(super) struct Decided<'a> {
    ledger: &'a Ledger,
    kept: RecordId,
    pub standing: Standing,
    pub reason: &'a str,
    /// The last of each screener's decisions in force with each verdict, oldest first.
    in_force: Vec<&'a Decision>,
    /// Each screener's last decision of their own on each copy, even if a resolution followed it.
    on_copies: FxHashMap<RecordId, Vec<&'a Decision>>,
    /// The last of those, for each screener and verdict.
    own: Vec<&'a Decision>,
    /// Imported verdicts that a screener has since returned to the queue.
    cleared: Vec<Verdict>,
}

impl<'a> Decided<'a> {
    pub fn new(ledger: &'a Ledger, kept: RecordId) -> Self {
        let log = ledger.log(kept);
        let mut on_copies: FxHashMap<RecordId, Vec<&Decision>> = FxHashMap::default();
        let mut own = Vec::new();
        for decision in log
            .iter()
            .rev()
            .filter(|decision| decision.origin != Origin::Resolution)
        {
            let on_copy = on_copies.entry(decision.record).or_default();
            if on_copy
                .iter()
                .all(|later| later.reviewer != decision.reviewer)
            {
                on_copy.push(decision);
                own.push(decision);
            }
        }
        own.reverse();
        let mut cleared = Vec::new();
        if log.last().is_some_and(|last| last.verdict.is_none()) {
            cleared.extend(
                log.iter()
                    .filter(|made| made.import.is_some())
                    .filter_map(|made| made.verdict),
            );
            cleared.dedup();
        }
        Self {
            ledger,
            kept,
            standing: ledger.standing(kept),
            reason: ledger.reason(kept),
            in_force: last_of_each(ledger.in_force(kept).collect()),
            on_copies,
            own: last_of_each(own),
            cleared,
        }
    }

    /// `stated` is one of the `row` of verdicts on `copy`.
    pub fn judge(
        &self,
        stated: &FileVerdict,
        copy: RecordId,
        row: &[FileVerdict],
    ) -> Comparison<'a> {
        let same = match stated.kind {
            VerdictKind::Own => self.own_like(stated, copy),
            VerdictKind::Unsigned => self.any_like(stated, copy),
            VerdictKind::Resolution => return self.judge_resolution(stated, row),
        };
        let standing = match stated.kind {
            VerdictKind::Own => self.ledger.own_standing(self.kept, &stated.screener),
            _ => self.standing,
        };
        match same {
            Some(decision) => Comparison::Agrees(decision),
            None if stated.verdict == Verdict::SetAside && self.standing.was_read() => {
                Comparison::Outdated
            }
            None if standing.was_read() || self.cleared.contains(&stated.verdict) => {
                Comparison::Differs(standing)
            }
            None => Comparison::New,
        }
    }

    /// It stands only if whoever made it had every decision in force before them.
    fn judge_resolution(&self, stated: &FileVerdict, row: &[FileVerdict]) -> Comparison<'a> {
        let agrees = self.standing == stated.verdict.into();
        if let Some(resolution) = self
            .in_force
            .iter()
            .find(|made| made.origin == Origin::Resolution)
        {
            return if agrees {
                Comparison::Agrees(resolution)
            } else {
                Comparison::Differs(self.standing)
            };
        }
        let is_in_row = |made: &Decision| {
            let is_same = |own: &FileVerdict| {
                own.screener == made.reviewer && Some(own.verdict) == made.verdict
            };
            made.origin == Origin::Automation
                || row
                    .iter()
                    .any(|own| own.kind == VerdictKind::Own && is_same(own))
        };
        let is_open = self.standing == Standing::Conflict || !self.standing.was_read();
        if (agrees || is_open)
            && self.in_force.iter().all(|made| is_in_row(made))
            && !self.cleared.contains(&stated.verdict)
        {
            return Comparison::New;
        }
        match self.in_force_with(stated.verdict) {
            Some(decision) if agrees => Comparison::Agrees(decision),
            _ => Comparison::Differs(self.standing),
        }
    }

    /// The same screener's same verdict, on this copy or as their only one on any.
    fn own_like(&self, stated: &FileVerdict, copy: RecordId) -> Option<&'a Decision> {
        let is_same = |made: &&Decision| {
            made.reviewer == stated.screener && made.verdict == Some(stated.verdict)
        };
        if let Some(decision) = self.on_copy(copy).find(is_same) {
            return Some(decision);
        }
        if self.ledger.own_standing(self.kept, &stated.screener) != stated.verdict.into() {
            return None;
        }
        self.own.iter().copied().find(is_same)
    }

    /// Anyone's same verdict, where the record stands so, or is in conflict with this copy saying so.
    fn any_like(&self, stated: &FileVerdict, copy: RecordId) -> Option<&'a Decision> {
        let on_copy = self
            .on_copy(copy)
            .find(|made| made.verdict == Some(stated.verdict));
        let is_resolved = self
            .in_force
            .iter()
            .any(|made| made.origin == Origin::Resolution);
        if self.standing != stated.verdict.into() {
            let is_own = on_copy
                .is_some_and(|made| made.reviewer == stated.screener && made.import.is_some());
            return if is_own && !is_resolved {
                on_copy
            } else {
                None
            };
        }
        if is_resolved {
            self.in_force_with(stated.verdict)
        } else {
            on_copy.or(self.in_force_with(stated.verdict))
        }
    }

    fn on_copy(&self, copy: RecordId) -> impl Iterator<Item = &'a Decision> {
        self.on_copies.get(&copy).into_iter().flatten().copied()
    }

    /// The last such decision.
    pub fn in_force_with(&self, verdict: Verdict) -> Option<&'a Decision> {
        self.in_force
            .iter()
            .copied()
            .rfind(|made| made.verdict == Some(verdict))
    }

    /// Whether no resolution has followed the decision.
    pub fn counts(&self, decision: &Decision) -> bool {
        let resolution = self
            .in_force
            .iter()
            .find(|made| made.origin == Origin::Resolution);
        resolution.is_none_or(|resolution| resolution.action <= decision.action)
    }
}

/// Of the decisions with the same screener, verdict and kind, keeps the last.
fn last_of_each(mut decisions: Vec<&Decision>) -> Vec<&Decision> {
    let mut seen = FxHashSet::default();
    decisions.reverse();
    decisions.retain(|&made| {
        let verdict: Option<&str> = made.verdict.map(Into::into);
        seen.insert((&made.reviewer, verdict, made.origin == Origin::Resolution))
    });
    decisions.reverse();
    decisions
}
