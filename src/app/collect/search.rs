//! Running searches and writing their documentation.

use crate::app::collect::changes::Changes;
use crate::app::collect::intake::{Intake, service_key};
use crate::app::collect::sources::{Batch, Sources};
use crate::app::project::config::{Config, web_address};
use crate::app::project::indexing::index_changes;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::domain::date::Window;
use crate::domain::edition::Edition;
use crate::domain::ids::SearchId;
use crate::domain::search::{Outcome, Search, SearchEntry, SearchTarget};
use crate::domain::text::counted;
use crate::formats::queries;
use crate::net::news::query_warning;
use crate::store::{Project, SearchResult, Stage};
use anyhow::{Context, Result, bail};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::Serialize;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;

pub const DEFAULT_PERIOD: &str = "6m";
pub const DEFAULT_MAX: usize = 100;
pub const MAX_RESULTS: usize = 100_000;
pub const QUERY_PLACE: &str = "{query}";
const CITING_QUERY: &str = "works that cite the includes";

pub fn today() -> Date {
    ZonedDateTime::now().date()
}

/// The window that a start, an end and a period describe, whichever are given.
pub fn window(
    from: Option<Date>,
    to: Option<Date>,
    period: Option<&str>,
) -> Result<Window, String> {
    if let Some(from) = from.filter(|&from| from > today()) {
        return Err(format!(
            "the first day, {from}, is in the future; check the year"
        ));
    }
    let to = to.unwrap_or_else(today);
    from.map_or_else(
        || Window::last(period.unwrap_or(DEFAULT_PERIOD), to),
        |from| Window::new(from, to),
    )
}

/// The queries of a file, and then those that were typed, one on each line.
pub fn gather_queries(file: Option<&Path>, typed: &str) -> Result<Vec<String>> {
    let mut all = Vec::new();
    if let Some(path) = file {
        let bytes = crate::app::project::files::read(path, queries::MAX_FILE_BYTES)?;
        all = queries::read(&bytes).with_context(|| path.display().to_string())?;
    }
    if typed.trim().is_empty() {
        return Ok(all);
    }
    // By themselves first, so that a complaint gives the line that was typed.
    all.extend(queries::parse(typed).context("the queries")?);
    Ok(queries::parse(&all.join("\n"))?)
}

/// What starting a scan may set. `None` leaves a project that exists as it is.
pub struct ScanSettings {
    pub criteria: Option<String>,
    pub full_text: Option<bool>,
}

/// Opens the scan's project, or makes it.
pub fn start_scan(name: &Path, scan: &ScanSettings, config: &Config) -> Result<Review> {
    let mut review = Review::open_or_create(name, config)?;
    review.change_settings(|settings| {
        settings.full_text = scan.full_text.unwrap_or(settings.full_text);
        if let Some(criteria) = &scan.criteria {
            settings.criteria = crate::domain::text::clean_text(criteria);
        }
    })?;
    Ok(review)
}

/// Every search and import, oldest first.
pub fn history(review: &Review) -> Result<Vec<SearchEntry>> {
    Ok(review.project.history()?)
}

/// The latest run of queries; imports do not count.
pub fn last_run(mut history: Vec<SearchEntry>) -> Vec<SearchEntry> {
    history.retain(|entry| !entry.source.is_import());
    let last = history.last().map(|entry| entry.run);
    history.retain(|entry| Some(entry.run) == last);
    history
}

/// From the first day that any query has covered to the last.
pub fn days_covered(history: &[SearchEntry]) -> Option<Window> {
    let windows = || history.iter().filter_map(|entry| entry.window);
    Some(Window {
        from: windows().map(|window| window.from).min()?,
        to: windows().map(|window| window.to).max()?,
    })
}

/// What to search for, and where.
#[derive(Clone, Debug)]
pub struct Plan {
    pub queries: Vec<String>,
    pub editions: Vec<Edition>,
    pub feeds: Vec<String>,
    pub openalex: bool,
    pub citing: bool,
    pub window: Window,
    pub max: usize,
}

impl Plan {
    /// Each query for each service. With no service named, that is Google's default edition.
    pub fn searches(&self) -> Result<Vec<Search>> {
        if !(1..=MAX_RESULTS).contains(&self.max) {
            bail!("the results for each query must be from 1 to {MAX_RESULTS}");
        }
        self.feeds
            .iter()
            .try_for_each(|feed| web_address(feed).map(drop))?;
        let mut targets: Vec<SearchTarget> = self
            .editions
            .iter()
            .cloned()
            .map(SearchTarget::GoogleNews)
            .collect();
        targets.extend(self.feeds.iter().cloned().map(SearchTarget::Feed));
        targets.extend(self.openalex.then_some(SearchTarget::Openalex));
        targets.extend(self.citing.then_some(SearchTarget::Citations));
        if targets.is_empty() {
            targets.push(SearchTarget::GoogleNews(Edition::default()));
        }
        let mut searches = Vec::new();
        for target in targets {
            let queries = match &target {
                SearchTarget::Feed(address) if !address.contains(QUERY_PLACE) => {
                    vec![address.clone()]
                }
                SearchTarget::Citations => vec![CITING_QUERY.to_owned()],
                _ if self.queries.is_empty() => {
                    bail!("there is no query to search for; give at least one")
                }
                _ => self.queries.clone(),
            };
            if !searches
                .iter()
                .any(|search: &Search| search.target == target)
            {
                searches.extend(queries.into_iter().map(|query| Search {
                    query,
                    target: target.clone(),
                    window: self.window,
                    max: self.max,
                }));
            }
        }
        Ok(searches)
    }
}

/// What is wrong with any of the queries, before one is sent.
pub fn warnings(searches: &[Search]) -> Vec<String> {
    let to_google = searches
        .iter()
        .filter(|search| matches!(search.target, SearchTarget::GoogleNews(_)));
    let queries: std::collections::BTreeSet<_> = to_google.map(|search| &search.query).collect();
    let short = |query| crate::domain::text::shortened(query, 40);
    queries
        .into_iter()
        .filter_map(|query| {
            Some(format!(
                "The query {}: {}",
                short(query),
                query_warning(query)?
            ))
        })
        .collect()
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct SearchSummary {
    pub searches: Vec<SearchEntry>,
    pub retrieved: usize,
    pub new_unique: usize,
    /// Queries that were refused or failed. Running the search again sends just these.
    pub unanswered: usize,
    /// Known records of which a newer version was found.
    pub changes: Changes,
}

impl fmt::Display for SearchSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let queries = counted(self.searches.len(), "query");
        let hits = counted(self.retrieved, "hit");
        write!(f, "{queries}: {hits}, {} new.", self.new_unique)?;
        let capped = self
            .searches
            .iter()
            .filter(|search| search.outcome == Some(Outcome::Capped))
            .count();
        if capped > 0 {
            write!(
                f,
                " {capped} had more results than were taken; a higher maximum gets more."
            )?;
        }
        if let Some(first) = self.searches.iter().find(|search| !search.was_answered()) {
            write!(
                f,
                " {} went unanswered ({}). Search again to send just those.",
                self.unanswered, first.note
            )?;
        }
        write!(f, "{}", self.changes)
    }
}

/// Where the same searches were just left unfinished, only the unanswered ones; otherwise all.
fn still_to_do<'a>(searches: &'a [Search], history: &[SearchEntry]) -> Vec<&'a Search> {
    let is_recent = |entry: &&SearchEntry| {
        entry.searched_at.duration_until(Timestamp::now()) < SignedDuration::from_hours(24)
    };
    let answered: HashMap<Search, bool> = history
        .iter()
        .filter(is_recent)
        .filter_map(|entry| Some((entry.search()?, entry.was_answered())))
        .collect();
    let is_resuming = searches
        .iter()
        .any(|search| answered.get(search) == Some(&false));
    searches
        .iter()
        .filter(|search| !(is_resuming && answered.get(search) == Some(&true)))
        .collect()
}

pub fn run(
    review: &Review,
    config: &Config,
    searches: &[Search],
    job: &Job,
) -> Result<SearchSummary> {
    let project = &review.project;
    let _lease = project.lease(Stage::Search)?;
    let history = project.searches()?;
    let searches = still_to_do(searches, &history);
    let revision = project.stamp()?.records;
    let mut ids = Vec::new();
    let run = project.write(|| {
        let run = project.next_run()?;
        for search in &searches {
            ids.push(project.plan_search(run, search)?);
        }
        anyhow::Ok(run)
    })?;
    let sources = Sources::new(project, config, &history);
    let mut touched = Vec::new();
    job.block_on(async {
        for (done, (search, id)) in searches.iter().zip(ids).enumerate() {
            job.step(Task::Searching, done, searches.len())?;
            let mut answers = Answers::new(id);
            let keep = |batch: Batch| {
                let result = answers.keep(project, batch, job)?;
                report(search, &result, job);
                Ok(job.step(Task::Searching, done, searches.len())?)
            };
            sources.search(search, keep).await?;
            touched.extend(answers.intake.touched());
        }
        Ok(job.step(Task::Searching, searches.len(), searches.len())?)
    })?;
    touched.sort_unstable();
    touched.dedup();
    let searches: Vec<_> = project
        .searches()?
        .into_iter()
        .filter(|entry| entry.run == run)
        .collect();
    Ok(SearchSummary {
        retrieved: searches.iter().map(|entry| entry.retrieved).sum(),
        new_unique: searches.iter().map(|entry| entry.new_unique).sum(),
        unanswered: searches
            .iter()
            .filter(|entry| !entry.was_answered())
            .count(),
        changes: Changes::brought_by(project, &config.reviewer, &touched, revision)?,
        searches,
    })
}

/// What one query has brought so far.
struct Answers {
    intake: Intake,
    retrieved: usize,
    new_unique: usize,
}

impl Answers {
    fn new(search: SearchId) -> Self {
        Self {
            intake: Intake::new(search),
            retrieved: 0,
            new_unique: 0,
        }
    }

    /// Stores one page of results. Its cost depends on the page, and not on the size of the project.
    fn keep(&mut self, project: &Project, batch: Batch, job: &Job) -> Result<SearchResult> {
        let Batch {
            records,
            first_position,
            mut result,
        } = batch;
        let intake = &mut self.intake;
        let added_before = intake.added.len();
        self.retrieved += records.len();
        result.retrieved = self.retrieved;
        project.write(|| {
            for (position, record) in (first_position as u32..).zip(records) {
                let id = intake.record(project, &service_key(&record), record.into())?;
                intake.hit(project, id, "", Some(position))?;
            }
            result.new_unique = self.new_unique + intake.added.len() - added_before;
            anyhow::Ok(project.finish_search(intake.search, &result)?)
        })?;
        index_changes(project, job)?;
        let added = &intake.added[added_before..];
        let groups = project.groups_around(added)?;
        self.new_unique += added.iter().filter(|&&id| groups.is_kept(id)).count();
        if self.new_unique != result.new_unique {
            project.set_new_unique(intake.search, self.new_unique)?;
        }
        Ok(result)
    }
}

/// The summary speaks of the unanswered searches; an answered one may have something to add.
fn report(search: &Search, result: &SearchResult, job: &Job) {
    if result.outcome.was_answered() && !result.note.is_empty() {
        job.note(format!("{}: {}", search.query, result.note));
    }
}
