//! Writing verdicts down. A verdict replaces only those of the screener's decisions that they were shown.

use super::ScreeningSession;
use crate::app::project::review::Review;
use crate::domain::decision::{Decision, Origin, Standing, Verdict};
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use crate::domain::text::{clean_line, counted};
use crate::store::{Action, Change};
use anyhow::{Result, bail};
use std::borrow::Cow;
use std::fmt;

/// A verdict on some records. It names them, so it can never land on whatever is at some position by then.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub stories: Vec<RecordId>,
    pub verdict: Option<Verdict>,
    pub reason: String,
    pub origin: Origin,
}

/// A record as the screener had it before them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shown {
    pub record: RecordId,
    copies: usize,
    /// Decisions of this action and later ones were not yet made.
    before_action: i64,
}

impl Shown {
    pub fn now(review: &Review, record: RecordId) -> Self {
        let before_action =
            if review.standing(record) == Standing::Unscreened { 0 } else { review.next_action() };
        let shown = Self { record, copies: review.groups.copies(record).len(), before_action };
        // Whoever names a copy knows what was said about that copy, and no more.
        if review.groups.is_kept(record) {
            shown
        } else {
            Self { before_action: review.next_action(), ..shown }
        }
    }

    /// Whether the record has been linked or separated since.
    pub fn is_regrouped(self, review: &Review) -> bool {
        !review.groups.is_kept(self.record) || review.groups.copies(self.record).len() != self.copies
    }

    fn includes(self, decision: &Decision, review: &Review) -> bool {
        decision.action < self.before_action && (decision.record == self.record || !self.is_regrouped(review))
    }
}

/// What came of a ruling, where that is not simply what was asked for.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Decided {
    /// Records on which the screener had said something else.
    pub changed: Vec<RecordId>,
    pub conflicts: Vec<RecordId>,
    /// Records that were to be cleared, but on which another decision stands.
    pub still_decided: Vec<RecordId>,
}

impl Decided {
    pub fn needs_attention(&self) -> bool {
        !self.conflicts.is_empty() || !self.still_decided.is_empty()
    }
}

pub(super) fn naming(records: &[RecordId]) -> String {
    match records {
        [only] => format!("record {only}"),
        _ => counted(records.len(), "record"),
    }
}

/// Each sentence starts with a space, to follow what was saved.
impl fmt::Display for Decided {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.changed.is_empty() {
            write!(f, " It replaces your earlier decision on {}.", naming(&self.changed))?;
        }
        if !self.conflicts.is_empty() {
            write!(f, " There is now a conflict on {}, until someone resolves it.", naming(&self.conflicts))?;
        }
        if !self.still_decided.is_empty() {
            write!(f, " Another decision still stands on {}.", naming(&self.still_decided))?;
        }
        Ok(())
    }
}

impl ScreeningSession {
    /// Decides records as they stand now.
    pub fn decide(&mut self, ruling: &Ruling) -> Result<()> {
        self.review.refresh()?;
        let shown: Vec<_> = ruling.stories.iter().map(|&record| Shown::now(&self.review, record)).collect();
        self.decide_shown(ruling, &shown)?;
        Ok(())
    }

    /// Decides records by their keys alone, as a script or someone at a shell does.
    pub fn decide_keys(&mut self, mut ruling: Ruling) -> Result<Decided> {
        let dealt = self.review.project.place(&self.review.reviewer)?.record;
        let mut shown: Vec<_> =
            ruling.stories.iter().map(|&record| Shown::now(&self.review, record)).collect();
        if ruling.origin == Origin::Resolution {
            for item in &mut shown {
                *item = Shown::now(&self.review, self.review.kept_record(item.record)?);
            }
        } else if let [only] = &mut shown[..]
            && Some(only.record) == dealt
            && ruling.verdict.is_some()
        {
            let log = self.review.ledger.log(self.review.kept_record(only.record)?);
            let last = log.iter().rfind(|decision| decision.record == only.record);
            if last.is_none_or(|decision| decision.verdict.is_none()) {
                // It was dealt undecided, whatever has been linked to it since.
                only.before_action = 0;
                ruling.origin = Origin::Queue;
            }
        }
        self.decide_shown(&ruling, &shown)
    }

    /// Returns once the ruling is on disk.
    pub fn decide_shown(&mut self, ruling: &Ruling, shown: &[Shown]) -> Result<Decided> {
        let mut decided = self.act(|session| session.write_ruling(ruling, shown))?;
        for item in shown {
            match self.review.standing(self.review.groups.kept(item.record)) {
                Standing::Conflict => decided.conflicts.push(item.record),
                Standing::Unscreened => {}
                _ if ruling.verdict.is_none() => decided.still_decided.push(item.record),
                _ => {}
            }
        }
        Ok(decided)
    }

    fn write_ruling(&self, ruling: &Ruling, shown: &[Shown]) -> Result<Decided> {
        let review = &self.review;
        let origin = self.origin_of(ruling, shown);
        let ledger = match origin {
            Origin::Resolution => review.whole_ledger()?,
            _ => Cow::Borrowed(&review.ledger),
        };
        let reason = clean_line(&ruling.reason);
        let mut decided = Decided::default();
        let mut changes = Vec::new();
        for &item in shown {
            let kept = review.kept_record(item.record)?;
            let mut records = vec![item.record];
            if origin == Origin::Resolution {
                check_resolution(review, &ledger, item, ruling)?;
            } else {
                let replaced = replaced_decisions(review, kept, item, ruling)?;
                if replaced
                    .iter()
                    .any(|old| old.verdict != ruling.verdict && old.origin != Origin::Automation)
                {
                    decided.changed.push(item.record);
                }
                records.extend(replaced.iter().map(|old| old.record));
            }
            for record in records {
                changes.push(Change { record, verdict: ruling.verdict, reason: reason.clone() });
            }
        }
        let action = Action {
            ranked_by: self.ranking.ranked_by.as_ref().filter(|_| origin == Origin::Queue),
            newest_record: self.ranking.newest,
            on_headlines: self.ranking.on_headlines,
            ..Action::new(&review.reviewer, origin)
        };
        review.project.append(&action, &changes)?;
        Ok(decided)
    }

    fn origin_of(&self, ruling: &Ruling, shown: &[Shown]) -> Origin {
        let review = &self.review;
        let was_skipped = shown.iter().any(|item| self.is_skipped(item.record));
        let overrules_only_oneself = |item: &Shown| {
            let kept = review.groups.kept(item.record);
            review.ledger.in_force(kept).any(|decision| decision.origin == Origin::Resolution)
                && review.ledger.log(kept).iter().all(|decision| decision.reviewer == review.reviewer)
        };
        match ruling.origin {
            // Such a record is no draw from the queue, and so no evidence for stopping.
            Origin::Queue if was_skipped || review.focus_tag.is_some() => Origin::Picked,
            Origin::Picked if shown.iter().all(overrules_only_oneself) => Origin::Resolution,
            origin => origin,
        }
    }
}

/// The decisions that give way to this ruling. Any other stands beside it, and a disagreement is a conflict.
fn replaced_decisions<'a>(
    review: &'a Review,
    kept: RecordId,
    shown: Shown,
    ruling: &Ruling,
) -> Result<Vec<&'a Decision>> {
    let mut replaced = Vec::new();
    for decision in review.ledger.in_force(kept) {
        let is_own = decision.reviewer == review.reviewer && decision.origin != Origin::Resolution;
        if decision.verdict == Some(Verdict::SetAside) || (is_own && shown.includes(decision, review)) {
            replaced.push(decision);
        } else if is_own && decision.record == shown.record && decision.verdict != ruling.verdict {
            bail!(
                "not saved, because record {} was decided under your name ({}) after it was shown; open it to change that",
                shown.record,
                decision.verdict.map_or("", Into::into)
            );
        }
    }
    Ok(replaced)
}

/// A resolution needs a disagreement, and replaces every decision, so all of them must have been shown.
fn check_resolution(review: &Review, ledger: &Ledger, shown: Shown, ruling: &Ruling) -> Result<()> {
    let record = shown.record;
    let kept = review.groups.kept(record);
    let in_force: Vec<_> = ledger.in_force(kept).collect();
    let is_disputed = ledger.standing(kept) == Standing::Conflict
        || in_force.iter().any(|decision| decision.origin == Origin::Resolution);
    let overrules_colleague = !ledger.own_standing(kept, &review.reviewer).was_read()
        && in_force.iter().any(|decision| decision.verdict != ruling.verdict);
    // A blind screener learns nothing about a record that they have not read.
    if !review.standing(kept).was_read() || !(is_disputed || overrules_colleague) {
        bail!("record {record} has no conflict to settle; give your own decision instead");
    }
    if !in_force.iter().all(|decision| shown.includes(decision, review)) {
        bail!(
            "not saved, because the decisions on record {record} changed after they were shown; look at it again"
        );
    }
    Ok(())
}
