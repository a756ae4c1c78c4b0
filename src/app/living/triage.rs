//! Advice on which unscreened records need reading, and setting the rest aside when the user says so.

use crate::app::project::review::Review;
use crate::app::project::wording::{exact_percent, percent};
use crate::app::ranking::RankEngine;
use crate::app::screening::session::{DecidedIn, ScreeningSession};
use crate::domain::decision::{Standing, Verdict};
use crate::domain::ids::RecordId;
use crate::domain::record::TextStatus;
use crate::domain::settings::Ranker;
use crate::domain::text::counted;
use crate::learn::triage::{MIN_EXAMPLES, Share, triage};
use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub use crate::learn::triage::DEFAULT_SENSITIVITY;

/// A query is new until this many of the records that it added to the project have been read.
const READ_TO_KNOW_A_QUERY: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub target: f64,
    pub unscreened: usize,
    pub already_set_aside: usize,
    pub threshold: Option<Threshold>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Threshold {
    pub to_read: usize,
    pub could_set_aside: Vec<RecordId>,
    /// Below the threshold, but waiting for text or found only by a new query.
    pub protected: usize,
    pub sensitivity: Share,
    pub specificity: Share,
    pub workload_saved: Share,
}

impl std::fmt::Display for Advice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Some(found) = &self.threshold else {
            return write!(
                f,
                "No threshold is offered: it needs at least {MIN_EXAMPLES} includes and {MIN_EXAMPLES} excludes. Read in queue order instead."
            );
        };
        let (target, spare) = (exact_percent(self.target), found.could_set_aside.len());
        writeln!(
            f,
            "At a sensitivity of {target}, {} of {} need reading; {spare} could be set aside.",
            found.to_read,
            counted(self.unscreened, "unscreened record")
        )?;
        if self.already_set_aside > 0 {
            writeln!(
                f,
                "{} set aside earlier are not counted here; restore them first to judge them again.",
                self.already_set_aside
            )?;
        }
        if found.protected > 0 {
            writeln!(
                f,
                "{} with low scores stay in the queue: they await their text, or only a new query found them.",
                found.protected
            )?;
        }
        write_share(f, "Expected sensitivity", found.sensitivity)?;
        write_share(f, "Expected specificity", found.specificity)?;
        write_share(f, "Workload saved", found.workload_saved)?;
        write!(
            f,
            "The threshold allows for new records differing from the screened ones. The sensitivity is an average \
             over updates: a single one can miss more. Intervals are 95% Clopper-Pearson; the first two rest \
             on the screened records."
        )
    }
}

fn write_share(f: &mut std::fmt::Formatter<'_>, name: &str, share: Share) -> std::fmt::Result {
    writeln!(
        f,
        "{name:21} {:>4} ({} to {})",
        percent(share.value),
        percent(share.low),
        percent(share.high)
    )
}

pub fn advise(review: &Review, engine: &RankEngine, target: f64) -> Result<Advice> {
    let candidates: Vec<usize> = review
        .with_standing(Standing::Unscreened)
        .filter_map(|story| engine.row_of(story))
        .collect();
    let already_set_aside = review.with_standing(Standing::SetAside).count();
    // The other rankers' scores are not meant to be compared with a threshold.
    let ranker = if review.settings.ranker == Ranker::Lerner {
        Ranker::Lerner
    } else {
        Ranker::Hybrid
    };
    let Some(found) = triage(
        engine.features(),
        ranker,
        &engine.decisions(review),
        &candidates,
        target,
    ) else {
        return Ok(Advice {
            target,
            unscreened: candidates.len(),
            already_set_aside,
            threshold: None,
        });
    };
    let protected = protected(review)?;
    let (kept, spared): (Vec<_>, Vec<_>) = found
        .spared
        .iter()
        .map(|&row| engine.rows()[row])
        .partition(|story| protected.contains(story));
    let threshold = Threshold {
        to_read: candidates.len() - spared.len(),
        protected: kept.len(),
        sensitivity: found.sensitivity,
        specificity: found.specificity,
        workload_saved: Share::of(spared.len(), candidates.len()),
        could_set_aside: spared,
    };
    Ok(Advice {
        target,
        unscreened: candidates.len(),
        already_set_aside,
        threshold: Some(threshold),
    })
}

/// The stories about which the decisions so far say too little.
fn protected(review: &Review) -> Result<FxHashSet<RecordId>> {
    let project = &review.project;
    let mut protected = FxHashSet::default();
    if review.settings.full_text {
        let with_text = project.pages_with_status(TextStatus::Full)?;
        let untried = project
            .pages_with_status(TextStatus::NotTried)?
            .into_iter()
            .map(|record| review.groups.kept(record));
        protected.extend(untried.filter(|&story| {
            !review
                .groups
                .members(story)
                .any(|member| with_text.contains(&member))
        }));
    }
    let mut first_runs = FxHashMap::default();
    for search in project.searches()? {
        first_runs.entry(search.query).or_insert(search.run);
    }
    let query_hits = review.query_hits(None)?;
    let mut read: FxHashMap<&str, usize> = FxHashMap::default();
    for seen in query_hits
        .iter()
        .filter(|(story, _)| review.standing(**story).was_read())
        .map(|(_, seen)| seen)
    {
        let oldest = seen
            .queries
            .iter()
            .map(|query| first_runs.get(&**query))
            .min();
        seen.queries
            .iter()
            .filter(|query| Some(first_runs.get(&***query)) == oldest)
            .for_each(|query| *read.entry(query).or_default() += 1);
    }
    let is_new = |query: &str| {
        read.get(query)
            .is_none_or(|&count| count < READ_TO_KNOW_A_QUERY)
    };
    let only_new = query_hits.iter().filter(|(_, seen)| {
        !seen.queries.is_empty() && seen.queries.iter().all(|query| is_new(query))
    });
    protected.extend(only_new.map(|(story, _)| story));
    Ok(protected)
}

/// Sets aside, as one action that can be undone, those of `records` that are still unscreened.
pub fn set_aside(session: &mut ScreeningSession, records: &[RecordId]) -> Result<usize> {
    session.review.refresh()?;
    let review = &session.review;
    let mut open = records.to_vec();
    open.retain(|&record| {
        review.is_kept(record) && review.standing(record) == Standing::Unscreened
    });
    ensure!(!open.is_empty(), "there is nothing to set aside");
    session.decide(&session.decision_on(&open, Some(Verdict::SetAside), DecidedIn::Triage)?)?;
    Ok(open.len())
}

/// Returns everything that was set aside to the queue.
pub fn restore(session: &mut ScreeningSession) -> Result<usize> {
    session.review.refresh()?;
    let records: Vec<_> = session.review.with_standing(Standing::SetAside).collect();
    ensure!(!records.is_empty(), "there is nothing to restore");
    session.decide(&session.decision_on(&records, None, DecidedIn::Triage)?)?;
    Ok(records.len())
}
