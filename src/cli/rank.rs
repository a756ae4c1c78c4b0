//! Commands that order the queue, or measure how well it is ordered.

use super::options::{Columns, existing, named};
use super::output::{Exit, Output, table};
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::job::lower_priority;
use crate::app::ranking::embedding;
use crate::app::ranking::simulate::{self, Dataset, Options};
use crate::app::ranking::vote::{self, DEFAULT_AT_ONCE, Scope};
use crate::app::ranking::{Ranking, embed_and_rank, language_advice};
use crate::app::screening::browse::few_rows;
use crate::app::screening::session::ScreeningSession;
use crate::domain::settings::{Ranker, Settings, parse_share};
use crate::domain::text::clean_text;
use crate::learn::triage::DEFAULT_SENSITIVITY;
use anyhow::Result;
use clap::Args;
use std::io::IsTerminal;
use std::path::PathBuf;

const TOP_SHOWN: usize = 10;

/// The settings that decide the order.
#[derive(Args)]
pub struct Method {
    /// hybrid (the default), scanar, aidoc, aidoc-ensemble, lerner or random
    #[arg(long, value_name = "NAME", value_parser = named::<Ranker>)]
    ranker: Option<Ranker>,
    /// An embedding model (see `lookout models`), a folder, or none
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// What the scan is looking for
    #[arg(long, value_name = "TEXT")]
    criteria: Option<String>,
    /// Makes random choices repeatable [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Method {
    /// The change to make, once the model's name is known to be good.
    pub fn change(self, config: &Config) -> Result<impl FnOnce(&mut Settings)> {
        let model = self
            .model
            .map(|name| embedding::checked_model_name(&name, config))
            .transpose()?;
        Ok(move |settings: &mut Settings| {
            settings.ranker = self.ranker.unwrap_or(settings.ranker);
            settings.seed = self.seed.unwrap_or(settings.seed);
            model.inspect(|model| settings.model.clone_from(model));
            self.criteria
                .inspect(|criteria| settings.criteria = clean_text(criteria));
        })
    }
}

/// When to advise stopping.
#[derive(Args)]
pub struct Stopping {
    /// The recall to reach before stopping, in per cent [default: 95]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    recall: Option<f64>,
    /// The confidence to reach it with [default: 95]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    confidence: Option<f64>,
}

impl Stopping {
    pub fn apply(&self, settings: &mut Settings) {
        settings.stop.recall = self.recall.unwrap_or(settings.stop.recall);
        settings.stop.confidence = self.confidence.unwrap_or(settings.stop.confidence);
    }
}

#[derive(Args)]
pub struct Rank {
    project: PathBuf,
    #[command(flatten)]
    method: Method,
    /// Rank towards the records with this tag, instead of the includes
    #[arg(long)]
    tag: Option<String>,
}

impl Rank {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        lower_priority();
        let mut session = ScreeningSession::new(out.review(&self.project, config)?)?;
        session
            .review
            .change_settings(self.method.change(config)?)?;
        session.focus(self.tag)?;
        language_advice(&session.review, config)?.inspect(|advice| out.job.note(advice));
        let (_, ranking) = embed_and_rank(&mut session.review, config, &out.job)?;
        let top = few_rows(
            &session.review,
            ranking.queue(&session.review).take(TOP_SHOWN),
        )?;
        out.show_named("top", &top, || table(&top, "Nothing is left in the queue."))
    }
}

#[derive(Args)]
pub struct Vote {
    project: PathBuf,
    /// Try the prompt on ten records; the queue does not move
    #[arg(long = "try", conflicts_with = "screened")]
    trial: bool,
    /// Try it on all the screened records; the queue does not move
    #[arg(long)]
    screened: bool,
    /// Send at most this many requests
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Requests at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_AT_ONCE as u8, value_parser = clap::value_parser!(u8).range(1..=64))]
    parallel: u8,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=3_600))]
    timeout: u64,
    /// Only say how many requests and tokens it would take
    #[arg(long)]
    dry_run: bool,
    /// In a terminal, do not ask before sending
    #[arg(long)]
    yes: bool,
}

impl Vote {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let (review, mut endpoint) = (out.review(&self.project, config)?, config.llm()?);
        endpoint.timeout = std::time::Duration::from_secs(self.timeout);
        let scope = if self.trial {
            Scope::Trial
        } else if self.screened {
            Scope::Screened
        } else {
            Scope::Queue
        };
        let ballot = vote::plan(
            &review,
            &Ranking::current(&review, config)?,
            &endpoint,
            scope,
            self.limit,
        )?;
        if self.dry_run {
            return out.show(&ballot);
        }
        out.job.note(ballot.to_string());
        if ballot.requests > 0 && !self.yes && !out.json && std::io::stdin().is_terminal() {
            out.job.note("Send them? [y/N]");
            if !std::io::stdin()
                .lines()
                .next()
                .transpose()?
                .is_some_and(|line| line.trim().to_lowercase().starts_with('y'))
            {
                return out.show_as(&(), || "Nothing was sent.".into());
            }
        }
        let tally = vote::run(&review, &ballot, endpoint, self.parallel.into(), &out.job)?;
        match &tally.error {
            Some(error) if tally.is_misconfigured => Err(anyhow::Error::msg(error.clone())),
            error => Ok(out.show(&tally)?.partly_if(error.is_some())),
        }
    }
}

#[derive(Args)]
pub struct Simulate {
    /// A labelled file, or a project
    file: PathBuf,
    /// Rows (from 0) whose labels are known at the start
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    prior: Vec<usize>,
    /// Start from this many random includes
    #[arg(long, value_name = "N", default_value_t = 0)]
    prior_includes: usize,
    /// Repeats, each with the next seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=simulate::MAX_RUNS as i64))]
    runs: u16,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    stopping: Stopping,
    /// A column with a second opinion, 1 or 0, treated as LLM votes are
    #[arg(long, value_name = "NAME")]
    vote_column: Option<String>,
    /// Know all rows up to this year, and triage the rest
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    update_after: Option<i16>,
    /// The sensitivity of that triage, in per cent [default: 98]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    sensitivity: Option<f64>,
    /// Write the gain curve here
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the raw runs here
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Overwrite those files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    columns: Columns,
}

impl Simulate {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        lower_priority();
        self.svg
            .iter()
            .chain(&self.csv)
            .try_for_each(|path| files::check_target(path, existing(self.force)))?;
        let is_project = files::names_a_project(&self.file);
        let review = is_project
            .then(|| out.review(&self.file, config))
            .transpose()?;
        let (dataset, mut settings) = match &review {
            Some(review) => (Dataset::from_project(review)?, review.settings.clone()),
            None => (
                Dataset::from_file(
                    &self.file,
                    self.columns.into(),
                    self.vote_column.as_deref(),
                    &out.job,
                )?,
                Settings::default(),
            ),
        };
        self.method.change(config)?(&mut settings);
        self.stopping.apply(&mut settings);
        let (prior, prior_includes, runs, update_after) = (
            self.prior,
            self.prior_includes,
            self.runs.into(),
            self.update_after,
        );
        let options = Options {
            settings,
            prior,
            prior_includes,
            runs,
            update_after,
            sensitivity: self.sensitivity.unwrap_or(DEFAULT_SENSITIVITY),
        };
        let simulation = simulate::simulate(&dataset, &options, review.as_ref(), config, &out.job)?;
        self.svg
            .iter()
            .try_for_each(|path| simulation.write_svg(path, existing(self.force)))?;
        self.csv
            .iter()
            .try_for_each(|path| simulation.write_runs(path, existing(self.force)))?;
        out.show_as(&simulation, || {
            crate::present::chart::simulation_text(&simulation)
        })
    }
}
