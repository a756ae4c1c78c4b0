//! The scan's report: what it says. `page` lays it out.

mod flow;
mod lists;
mod methods;
mod page;
mod screening;

pub use flow::Flow;
pub use lists::Lists;

use crate::app::output::yields::{Yield, yields};
use crate::app::project::config::Config;
use crate::app::project::files::{self, Existing};
use crate::app::project::review::Review;
use crate::app::project::versions::{FactChange, changes_of};
use crate::app::project::wording::percent;
use crate::app::ranking::{embedding, evenly_spaced};
use crate::app::screening::status::Status;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::ledger::Agreement;
use crate::domain::record::Document;
use crate::domain::search::SearchEntry;
use crate::domain::vote::Voter;
use crate::embed::Model;
use crate::learn::metrics::Measures;
use crate::learn::plane::{self, Position};
use anyhow::Result;
use lists::{Listed, listed};
use serde::Serialize;
use std::path::Path;

/// The most includes, and the most other records, in the scatter plot.
const PLOTTED: usize = 1_500;
/// How many records are read in one transaction.
const BATCH: usize = 2_000;

#[derive(Serialize)]
pub struct Report {
    pub flow: Flow,
    pub measures: Option<Measures>,
    pub methods: String,
    pub agreements: Vec<Agreement>,
    pub yields: Vec<Yield>,
    /// In the records that are included or await a decision; retractions first.
    pub changes: Vec<FactChange>,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    criteria: String,
    #[serde(skip)]
    status: Status,
    #[serde(skip)]
    searches: Vec<SearchEntry>,
    #[serde(skip)]
    includes: Vec<Listed>,
    #[serde(skip)]
    undecided: Vec<Listed>,
    #[serde(skip)]
    voter: Option<Voter>,
    #[serde(skip)]
    votes_were_used: bool,
    #[serde(skip)]
    plane: Vec<([f32; 2], Option<bool>)>,
}

impl Report {
    pub fn new(review: &Review) -> Result<Self> {
        Self::with_lists(review, Lists::ByRecord)
    }

    fn with_lists(review: &Review, lists: Lists) -> Result<Self> {
        let ledger = &review.ledger;
        let searches = review.project.searches()?;
        let flow = Flow::new(review, &searches)?;
        let status = Status::new(review, 0)?;
        let agreements = ledger.agreements();
        Ok(Self {
            methods: methods::paragraph(review, &searches, &status)?,
            votes_were_used: votes_were_used(review)?,
            changes: changes(review)?,
            measures: status.gain.measures(),
            yields: yields(review)?,
            name: files::project_name(review.project.path()),
            criteria: review.settings.criteria.clone(),
            includes: listed(review, lists, &[Standing::Include])?,
            undecided: listed(review, lists, &[Standing::Maybe, Standing::Conflict])?,
            voter: review.settings.voter.clone(),
            plane: Vec::new(),
            flow,
            status,
            searches,
            agreements,
        })
    }
}

pub fn write(
    review: &Review,
    config: &Config,
    lists: Lists,
    path: &Path,
    existing: Existing,
) -> Result<Report> {
    let ending = path.extension().unwrap_or_default();
    if !ending.eq_ignore_ascii_case("html") && !ending.eq_ignore_ascii_case("htm") {
        anyhow::bail!(
            "{}: the report is a web page; end the name in .html",
            path.display()
        );
    }
    files::check_target(path, existing)?;
    let report = Report {
        plane: plane(review, config)?,
        ..Report::with_lists(review, lists)?
    };
    files::write_text(path, existing, &page::render(&report).into_string())?;
    Ok(report)
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (name, count) in self.flow.lines() {
            writeln!(f, "{count:>7}  {name}")?;
        }
        if let Some(found) = self.measures {
            let half = percent(found.recall_at_50);
            let most = percent(found.recall_at_75);
            writeln!(
                f,
                "\nOf what was screened: WSS@95 {:.2}, TNR@95 {:.2}, recall {half} at half and {most} at three quarters.",
                found.wss_95, found.tnr_95
            )?;
        }
        for change in &self.changes {
            writeln!(f, "\nRecord {}, {}: {change}", change.record, change.title)?;
        }
        write!(f, "\n{}", self.methods)
    }
}

fn changes(review: &Review) -> Result<Vec<FactChange>> {
    let mut changes = Vec::new();
    for standing in [Standing::Include, Standing::Maybe, Standing::Conflict] {
        let records: Vec<_> = review.with_standing(standing).collect();
        for batch in records.chunks(BATCH) {
            review.project.read(|| {
                for &record in batch {
                    changes.extend(changes_of(&review.project, &review.groups, record)?);
                }
                anyhow::Ok(())
            })?;
        }
    }
    changes.sort_by_key(|change| !change.is_retraction());
    Ok(changes)
}

/// Whether the present voter's votes ordered the queue for any decision.
fn votes_were_used(review: &Review) -> Result<bool> {
    let Some(voter) = &review.settings.voter else {
        return Ok(false);
    };
    let rankings = review.project.rankings_used()?;
    Ok(rankings
        .values()
        .any(|used| used.voter.as_ref() == Some(&voter.model)))
}

/// The includes and a sample of the rest, on two principal components of their embeddings.
fn plane(review: &Review, config: &Config) -> Result<Vec<([f32; 2], Option<bool>)>> {
    let Ok(Some(model)) = Model::named(&review.settings.model, &config.cache) else {
        return Ok(Vec::new());
    };
    let is_include = |&record: &RecordId| review.standing(record) == Standing::Include;
    let (includes, others): (Vec<_>, Vec<_>) = review.records.iter().copied().partition(is_include);
    let mut records = evenly_spaced(&includes, PLOTTED);
    records.extend(evenly_spaced(&others, PLOTTED));
    let documents = review.documents(&records)?;
    let texts: Vec<_> = documents.iter().map(Document::embedding_input).collect();
    let vectors = embedding::cached(&review.project, &model.key, &texts)?;
    let mut points = Vec::new();
    for Position { row, point } in plane::positions(vectors) {
        points.push((point, review.standing(records[row]).label()));
    }
    Ok(points)
}
