//! A file's decisions and reasons. They fill gaps, and never replace what the project has.

mod decided;
mod votes;

use super::Import;
use super::records::Row;
use super::summary::{Difference, Imported, Place};
use crate::app::collect::changes::visible_ledger;
use crate::domain::decision::{Decision, Origin, Standing, Verdict};
use crate::domain::groups::Groups;
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use crate::store::{Action, Change, SharedDecision};
use anyhow::Result;
use decided::{Decided, Outcome};
use rustc_hash::{FxHashMap, FxHashSet};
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
            let action = Action {
                import: Some(import.id),
                ..Action::new(screener, *origin)
            };
            import.project.append(&action, changes)?;
        }
        for &shared in &self.shared {
            import.project.share_decision(import.id, shared)?;
        }
        Ok(())
    }

    fn add(&mut self, screener: &str, origin: Origin, change: Change) {
        self.actions
            .entry((origin, screener.to_owned()))
            .or_default()
            .push(change);
    }
}

/// A vote, and how it stands to the project's decisions.
struct Judged<'a> {
    vote: &'a Vote,
    outcome: Outcome<'a>,
    /// What it was compared with.
    decided: &'a Decided<'a>,
    /// The importer may not learn the outcome.
    is_hidden: bool,
}

struct Planner<'a> {
    summary: &'a mut Imported,
    plan: Plan,
}

pub fn plan(
    import: &Import<'_>,
    groups: &Groups,
    rows: &[Row],
    summary: &mut Imported,
) -> Result<Plan> {
    let mut reader = VoteReader::new(import);
    let mut by_record: BTreeMap<RecordId, Vec<(&Row, Vec<Vote>)>> = BTreeMap::new();
    for row in rows {
        let votes = reader.votes(row)?;
        if !votes.is_empty() || !row.reason.is_empty() {
            by_record
                .entry(groups.kept(row.record))
                .or_default()
                .push((row, votes));
        }
    }
    let mut planner = Planner {
        summary,
        plan: Plan::default(),
    };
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
        // It keeps a file from replacing a decision that the importer may not see.
        let everyones = whole_ledger
            .as_ref()
            .map(|ledger| Decided::new(ledger, kept));
        let contradicted = contradicted(&rows);
        for (row, votes) in &rows {
            if contradicted.contains(&row.record) {
                planner.summary.contradictory.push(row.place());
                continue;
            }
            let mut judged = Vec::new();
            for vote in votes {
                let is_own = vote.screener == import.importer && vote.kind != VoteKind::Resolution;
                let (decided, is_hidden) = match &everyones {
                    Some(everyones) if !is_own => (everyones, true),
                    _ => (&visible, false),
                };
                judged.push(Judged {
                    vote,
                    outcome: decided.judge(vote, row.record, votes),
                    decided,
                    is_hidden,
                });
            }
            planner.add_row(row, &judged, &visible);
        }
    }
    Ok(planner.plan)
}

/// The copies on which the file itself gives one screener two different verdicts.
fn contradicted(rows: &[(&Row, Vec<Vote>)]) -> FxHashSet<RecordId> {
    let mut first_said = FxHashMap::default();
    let mut contradicted = FxHashSet::default();
    for (row, votes) in rows {
        for vote in votes {
            let speaker = (
                row.record,
                &vote.screener,
                vote.kind == VoteKind::Resolution,
            );
            if *first_said.entry(speaker).or_insert(vote.verdict) != vote.verdict {
                contradicted.insert(row.record);
            }
        }
    }
    contradicted
}

impl Planner<'_> {
    fn add_row(&mut self, row: &Row, votes: &[Judged<'_>], visible: &Decided<'_>) {
        let mut is_new = false;
        let mut differs = false;
        let mut is_reason_taken =
            row.reason.is_empty() || is_same_reason(visible.reason, &row.reason);
        for judged in votes {
            match judged.outcome {
                Outcome::New => {
                    let reason = if takes_reason(row, judged) {
                        row.reason.as_str()
                    } else {
                        ""
                    };
                    self.add_vote(judged.vote, row.record, reason);
                    is_new = true;
                    is_reason_taken |= !reason.is_empty();
                }
                Outcome::Agrees(decision) => self.share(decision, &row.reason),
                Outcome::Differs(standing) if !judged.is_hidden => {
                    self.note_difference(row, Some(judged.vote), standing);
                    differs = true;
                }
                Outcome::Differs(_) | Outcome::Outdated => {}
            }
        }
        let has_hidden = votes.iter().any(|judged| judged.is_hidden);
        if !is_reason_taken {
            is_reason_taken = self.add_reason_to_earlier_decision(row, votes, visible);
        }
        if !is_reason_taken && !differs && !has_hidden {
            self.summary.unused_reasons.push(row.place());
        }
        self.plan.are_partly_hidden |= has_hidden;
        if is_new || has_hidden {
            self.summary.decisions += 1;
            self.plan.decided.push(row.place());
        } else if !differs && takes_a_side(row, visible.standing) {
            self.note_difference(row, None, visible.standing);
        }
    }

    /// Says whether there was a decision to add it to.
    fn add_reason_to_earlier_decision(
        &mut self,
        row: &Row,
        votes: &[Judged<'_>],
        visible: &Decided<'_>,
    ) -> bool {
        // A sheet may have been cut down to its reasons.
        if votes.is_empty()
            && visible.reason.is_empty()
            && let Some(exclude) = visible.in_force_with(Verdict::Exclude)
        {
            self.add_reason(exclude, &row.reason);
            self.summary.reasons += 1;
            return true;
        }
        let shown = votes.iter().filter(|judged| !judged.is_hidden);
        for judged in shown.chain(votes.iter().filter(|judged| judged.is_hidden)) {
            if let Outcome::Agrees(decision) = judged.outcome
                && judged.decided.reason.is_empty()
                && judged.decided.counts(decision)
                && takes_reason(row, judged)
            {
                self.add_reason(decision, &row.reason);
                self.summary.reasons += usize::from(!judged.is_hidden);
                return true;
            }
        }
        false
    }

    fn add_vote(&mut self, vote: &Vote, record: RecordId, reason: &str) {
        let origin = match vote.kind {
            VoteKind::Resolution => Origin::Resolution,
            _ if vote.verdict == Verdict::SetAside => Origin::Automation,
            _ => Origin::Imported,
        };
        let change = Change {
            record,
            verdict: Some(vote.verdict),
            reason: reason.to_owned(),
        };
        self.plan.add(&vote.screener, origin, change);
    }

    /// Says the decision again, now with its reason. Taking the import back uncovers the one without.
    fn add_reason(&mut self, decision: &Decision, reason: &str) {
        let origin = match decision.origin {
            Origin::Resolution | Origin::Automation => decision.origin,
            _ => Origin::Imported,
        };
        let change = Change {
            record: decision.record,
            verdict: decision.verdict,
            reason: reason.to_owned(),
        };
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
        self.summary.differing.push(Difference {
            place: row.place(),
            screener,
            in_file,
            in_project,
        });
    }
}

/// A row's reason goes with its excludes and its agreed decision, unless the record has another.
fn takes_reason(row: &Row, judged: &Judged<'_>) -> bool {
    let verdict = judged.vote.verdict;
    let known = judged.decided.reason;
    (verdict == Verdict::Exclude || row.standing == verdict.into())
        && (known.is_empty() || is_same_reason(known, &row.reason))
}

/// Whether the row's decision sides with one screener in a conflict. That does not resolve it.
fn takes_a_side(row: &Row, in_project: Standing) -> bool {
    in_project == Standing::Conflict && row.standing.label().is_some() && row.screeners.len() > 1
}

fn is_same_reason(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
