//! Commands that look into a project.

use super::options::{Filters, key, named};
use super::output::{Exit, Output, table};
use crate::app::output::yields;
use crate::app::project::config::Config;
use crate::app::ranking::{RankEngine, Ranking};
use crate::app::screening::browse::{Catalogue, Sort};
use crate::app::screening::duplicates;
use crate::app::screening::session::ScreeningSession;
use crate::app::screening::status;
use crate::domain::groups::Pair;
use crate::domain::ids::RecordId;
use crate::domain::text::counted;
use anyhow::Result;
use clap::Args;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Args)]
pub struct Status {
    project: PathBuf,
}

#[derive(Serialize)]
struct Standing {
    #[serde(flatten)]
    status: status::Status,
    with_text: usize,
}

impl Status {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        let standing = Standing {
            status: status::Status::new(&review, 0)?,
            with_text: review.records_with_text()?.len(),
        };
        out.show_as(&standing, || {
            let (status, counts) = (&standing.status, standing.status.counts);
            let size = format!(
                "{} ({} with text) and {}",
                counted(counts.records, "unique record"),
                standing.with_text,
                counted(counts.duplicates, "duplicate")
            );
            let chart = (!status.gain.found_at.is_empty()).then(|| status.chart().to_text(72, 10));
            [size, counts.to_string(), status.recall_line(), status.advice()]
                .into_iter()
                .chain(chart)
                .collect::<Vec<_>>()
                .join("\n")
        })
    }
}

#[derive(Args)]
pub struct List {
    project: PathBuf,
    /// rank, date, title, outlet or decision
    #[arg(long, default_value = "rank", value_parser = named::<Sort>)]
    sort: Sort,
    /// Order by likeness to this record
    #[arg(long, value_name = "KEY", value_parser = key, conflicts_with = "sort")]
    like: Option<RecordId>,
    /// Show only the first N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    filters: Filters,
}

impl List {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let (review, mut catalogue) = (out.review(&self.project, config)?, Catalogue::default());
        let ranking = if self.sort == Sort::Rank && self.like.is_none() {
            Ranking::current(&review, config)?
        } else {
            Ranking::saved(&review)?
        };
        let mut stories = catalogue.select(&review, &ranking, &self.filters.into(), self.sort)?;
        if let Some(example) = self.like {
            let selected: FxHashSet<_> = stories.into_iter().collect();
            stories = RankEngine::synced(&review, config)?.most_like(review.kept_record(example)?);
            stories.retain(|story| selected.contains(story));
        }
        let rows = catalogue.rows(&review, stories.into_iter().take(self.limit.unwrap_or(usize::MAX)))?;
        out.show_named("records", &rows, || table(&rows, "No record matches."))
    }
}

#[derive(Args)]
pub struct History {
    project: PathBuf,
    /// Only changes whose record, screener, decision or note mentions this
    #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
    search: String,
}

impl History {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let rows = Catalogue::default().history(&out.review(&self.project, config)?, &self.search)?;
        out.show_named("history", &rows, || table(&rows, "Nothing matches."))
    }
}

#[derive(Args)]
pub struct Queries {
    project: PathBuf,
    /// List every search and import instead
    #[arg(long)]
    runs: bool,
}

#[derive(Serialize)]
struct Yields {
    queries: Vec<yields::Yield>,
    suggested_terms: Vec<String>,
}

impl Queries {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        if self.runs {
            let searches = review.project.history()?;
            return out.show_named("searches", &searches, || {
                table(&searches, "Nothing has been searched or imported.")
            });
        }
        let found = Yields {
            queries: yields::yields(&review, &review.ledger)?,
            suggested_terms: yields::suggested_terms(&review)?,
        };
        out.show_as(&found, || {
            format!(
                "{}\n{}",
                table(&found.queries, "No query has been run."),
                yields::suggestion_line(&found.suggested_terms)
            )
        })
    }
}

#[derive(Args)]
pub struct Conflicts {
    project: PathBuf,
}

impl Conflicts {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let found = Catalogue::default().conflicts(&out.review(&self.project, config)?)?;
        out.show_as(&found, || {
            found
                .agreements
                .iter()
                .fold(table(&found.conflicts, "There are no conflicts."), |text, agreement| {
                    format!("{text}\n{agreement}")
                })
        })
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("what"))]
pub struct Duplicates {
    project: PathBuf,
    /// List the linked copies instead
    #[arg(long, group = "what")]
    linked: bool,
    /// Say that two records are one
    #[arg(long, num_args = 2, value_name = "KEY", value_parser = key, group = "what", action = clap::ArgAction::Set)]
    link: Vec<RecordId>,
    /// Say that two records are different; the newer leaves the group
    #[arg(long, num_args = 2, value_name = "KEY", value_parser = key, group = "what", action = clap::ArgAction::Set)]
    separate: Vec<RecordId>,
}

impl Duplicates {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        if let [a, b] = [self.link.as_slice(), &self.separate].concat()[..] {
            let (pair, same) = (Pair::new(a, b), self.separate.is_empty());
            duplicates::rule(&mut ScreeningSession::new(review)?, pair, same)?;
            return out.show_named("saved", &pair, || {
                format!("Records {a} and {b} are {}.", if same { "linked" } else { "separate" })
            });
        }
        let pairs = if self.linked { duplicates::linked(&review)? } else { duplicates::doubtful(&review)? };
        out.show_named("pairs", &pairs, || table(&pairs, "There are no such pairs."))
    }
}
