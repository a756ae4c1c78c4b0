//! A file's decisions and reasons. They fill gaps, and never replace what the project has.

mod decided;
mod votes;

use super::Import;
use super::records::Row;
use super::summary::{Difference, Imported, Place};
use crate::app::changes::visible_ledger;
use crate::domain::decision::{Decision, Origin, Standing, Verdict};
use crate::domain::groups::Groups;
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use crate::store::{Action, Change, SharedDecision};
use anyhow::Result;
use decided::{Decided, Outcome};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use votes::{Vote, VoteKind, VoteReader};

#[derive(Default)]
pub struct Plan {
    /// By origin and screener. Resolutions sort last, and so outrank the rest.
    actions: BTreeMap<(Origin, String), Vec<Change>>,
    pub shared: Vec<SharedDecision>,
    /// The rows that bring a decision.
    pub decided: Vec<Place>,
    /// The project is blind, and the file has other screeners' decisions.
    pub are_partly_hidden: bool,
}

impl Plan {
    pub fn brings_any(&self) -> bool {
        !self.actions.is_empty()
    }

    pub fn store(&self, import: &Import<'_>) -> Result<()> {
        for ((origin, screener), changes) in &self.actions {
            let action = Action { import: Some(import.id), ..Action::new(screener, *origin) };
            import.project.append(&action, changes)?;
        }
        for &shared in &self.shared {
            import.project.share_decision(import.id, shared)?;
        }
        Ok(())
    }

    fn add(&mut self, screener: &str, origin: Origin, change: Change) {
        self.actions.entry((origin, screener.to_owned())).or_default().push(change);
    }
}

/// The project's decisions on one record.
struct Views<'a> {
    /// What the importer may see, and be told of.
    visible: &'a Decided<'a>,
    /// What keeps a file from replacing a decision that the importer may not see.
    everyones: &'a Decided<'a>,
}

struct Planner<'a> {
    import: &'a Import<'a>,
    summary: &'a mut Imported,
    plan: Plan,
}

pub fn plan(import: &Import<'_>, groups: &Groups, rows: &[Row], summary: &mut Imported) -> Result<Plan> {
    let mut reader = VoteReader::new(import);
    let mut by_record: BTreeMap<RecordId, Vec<(&Row, Vec<Vote>)>> = BTreeMap::new();
    for row in rows {
        let votes = reader.votes(row)?;
        if !votes.is_empty() || !row.reason.is_empty() {
            by_record.entry(groups.kept(row.record)).or_default().push((row, votes));
        }
    }
    let mut planner = Planner { import, summary, plan: Plan::default() };
    if by_record.is_empty() {
        return Ok(planner.plan);
    }
    let visible_ledger = visible_ledger(import.project, groups, import.importer)?;
    let mut whole_ledger = None;
    if import.is_blind {
        whole_ledger = Some(Ledger::new(import.project.decisions_from(0)?, groups));
    }
    for (kept, rows) in by_record {
        let visible = Decided::new(&visible_ledger, kept);
        let everyones = whole_ledger.as_ref().map(|ledger| Decided::new(ledger, kept));
        let views = Views { visible: &visible, everyones: everyones.as_ref().unwrap_or(&visible) };
        let contested = contested(&rows);
        for (row, votes) in &rows {
            planner.add_row(row, votes, &views, &contested);
        }
    }
    Ok(planner.plan)
}

/// The copies and screeners for which the file itself has two different verdicts.
fn contested<'a>(rows: &'a [(&Row, Vec<Vote>)]) -> FxHashMap<(RecordId, &'a str), Standing> {
    let mut said = FxHashMap::default();
    for (row, votes) in rows {
        for vote in votes.iter().filter(|vote| vote.kind != VoteKind::Resolution) {
            let standing = said.entry((row.record, vote.screener.as_str())).or_insert(vote.verdict.into());
            if *standing != Standing::from(vote.verdict) {
                *standing = Standing::Conflict;
            }
        }
    }
    said.retain(|_, standing| *standing == Standing::Conflict);
    said
}

impl Planner<'_> {
    fn add_row(
        &mut self,
        row: &Row,
        votes: &[Vote],
        views: &Views<'_>,
        contested: &FxHashMap<(RecordId, &str), Standing>,
    ) {
        let differences_before = self.summary.differing.len();
        let mut brings_decision = false;
        let mut has_hidden = false;
        let mut is_reason_placed = row.reason.is_empty() || is_same_reason(views.visible.reason, &row.reason);
        let mut agreeing = Vec::new();
        for vote in votes {
            let is_hidden = self.is_hidden(vote);
            let decided = if is_hidden { views.everyones } else { views.visible };
            let mut outcome = decided.judge(vote, row.record, votes);
            if matches!(outcome, Outcome::New)
                && contested.contains_key(&(row.record, vote.screener.as_str()))
            {
                outcome = Outcome::Differs(decided.standing);
            }
            let fits_reason = vote.verdict == Verdict::Exclude || row.standing == vote.verdict.into();
            has_hidden |= is_hidden;
            is_reason_placed |= is_hidden;
            match outcome {
                Outcome::New => {
                    let is_free = decided.reason.is_empty() || is_same_reason(decided.reason, &row.reason);
                    let reason = if fits_reason && is_free { row.reason.as_str() } else { "" };
                    self.add_vote(vote, row.record, reason);
                    brings_decision |= !is_hidden;
                    is_reason_placed |= !reason.is_empty();
                }
                Outcome::Agrees(decision) => {
                    self.share(decision, &row.reason);
                    if fits_reason && decided.reason.is_empty() && decided.counts(decision) {
                        agreeing.push((decision, is_hidden));
                    }
                }
                Outcome::Differs(standing) if !is_hidden => self.note_difference(row, Some(vote), standing),
                Outcome::Differs(_) | Outcome::Outdated => {}
            }
        }
        let differs = self.summary.differing.len() > differences_before;
        let standing = views.visible.standing;
        // The decision column took the side of one screener, which does not resolve their conflict.
        let takes_a_side = standing == Standing::Conflict && row.standing.label().is_some();
        if takes_a_side
            && !differs
            && !brings_decision
            && row.screeners.len() > 1
            && row.resolved_by.is_none()
        {
            self.note_difference(row, None, standing);
        }
        if !row.reason.is_empty() && !brings_decision {
            // A sheet may have been cut down to its reasons.
            if votes.is_empty()
                && views.visible.reason.is_empty()
                && let Some(exclude) = views.visible.in_force_with(Verdict::Exclude)
            {
                agreeing.push((exclude, false));
            }
            if let Some(&(decision, is_hidden)) = agreeing.last() {
                self.add_reason(decision, &row.reason);
                self.summary.reasons += usize::from(!is_hidden);
                is_reason_placed = true;
            }
        }
        if !is_reason_placed && !differs {
            self.summary.unused_reasons.push(row.place());
        }
        self.plan.are_partly_hidden |= has_hidden;
        if brings_decision || has_hidden {
            self.summary.decisions += 1;
            self.plan.decided.push(row.place());
        }
    }

    /// Whether the importer may not learn how the vote compares with the project's decisions.
    fn is_hidden(&self, vote: &Vote) -> bool {
        self.import.is_blind && (vote.screener != self.import.importer || vote.kind == VoteKind::Resolution)
    }

    fn add_vote(&mut self, vote: &Vote, record: RecordId, reason: &str) {
        let origin = match vote.kind {
            VoteKind::Resolution => Origin::Resolution,
            _ if vote.verdict == Verdict::SetAside => Origin::Automation,
            _ => Origin::Imported,
        };
        let change = Change { record, verdict: Some(vote.verdict), reason: reason.to_owned() };
        self.plan.add(&vote.screener, origin, change);
    }

    /// Says the decision again, now with its reason. Taking the import back uncovers the one without.
    fn add_reason(&mut self, decision: &Decision, reason: &str) {
        let origin = match decision.origin {
            Origin::Resolution | Origin::Automation => decision.origin,
            _ => Origin::Imported,
        };
        let change = Change { record: decision.record, verdict: decision.verdict, reason: reason.to_owned() };
        self.plan.add(&decision.reviewer, origin, change);
    }

    /// A decision made in the project needs no import to hold it, and must stay free to be undone.
    fn share(&mut self, decision: &Decision, reason: &str) {
        if decision.import.is_some() {
            let with_reason = is_same_reason(&decision.reason, reason);
            self.plan.shared.push(SharedDecision {
                action: decision.action,
                record: decision.record,
                with_reason,
            });
        }
    }

    fn note_difference(&mut self, row: &Row, vote: Option<&Vote>, in_project: Standing) {
        let screener = match vote {
            Some(vote) if vote.kind == VoteKind::Own => Some(vote.screener.clone()),
            _ => None,
        };
        let in_file = vote.map_or(row.standing, |vote| vote.verdict.into());
        self.summary.differing.push(Difference { place: row.place(), screener, in_file, in_project });
    }
}

fn is_same_reason(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
