//! Running a project's saved searches again, and taking what is new through to the queue.

mod due;

use crate::app::collect::search::{self, SearchSummary};
use crate::app::fulltext::scrape::{self, ScrapeSummary};
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::job::{Cancelled, Job};
use crate::app::project::review::Review;
use crate::app::ranking::{Ranking, embed_and_rank};
use crate::app::screening::browse::{ListRow, few_rows, new_records};
use crate::domain::search::Outcome;
use crate::domain::text::counted;
use crate::store::{Project, Stage, StoreError};
use anyhow::{Result, bail};
use jiff::civil::Date;
use serde::Serialize;
use std::path::PathBuf;

const DIGEST_LENGTH: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Updated {
    pub search: SearchSummary,
    pub scrape: Option<ScrapeSummary>,
    pub new: usize,
    pub likeliest: Vec<ListRow>,
    /// The date of the search before this one, where that is after today.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misdated: Option<Date>,
}

impl Updated {
    pub fn is_partial(&self) -> bool {
        self.search.unanswered > 0
            || self
                .scrape
                .as_ref()
                .is_some_and(|scrape| scrape.stopped.is_some())
    }
}

impl std::fmt::Display for Updated {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} from {}.",
            counted(self.new, "new record"),
            counted(self.search.searches.len(), "query")
        )?;
        if let Some(first) = self
            .search
            .searches
            .iter()
            .find(|search| !search.was_answered())
        {
            write!(
                f,
                " {} went unanswered ({}) and will be made up next time.",
                self.search.unanswered, first.note
            )?;
        }
        let capped = || {
            self.search
                .searches
                .iter()
                .filter(|search| search.outcome == Some(Outcome::Capped))
        };
        if let Some(from) = capped()
            .filter_map(|search| Some(search.window?.from))
            .min()
        {
            write!(
                f,
                " {} had more results than were taken; search from {from} with a higher maximum for the rest.",
                capped().count()
            )?;
        }
        if let Some(day) = self.misdated {
            write!(
                f,
                " The search before this one is dated {day}, which is after today: check the computer's clock."
            )?;
        }
        if let Some(why) = self
            .scrape
            .as_ref()
            .and_then(|scrape| scrape.stopped.as_ref())
        {
            write!(f, " {why}")?;
        }
        for row in &self.likeliest {
            write!(f, "\n  {}", row.title)?;
            if !row.outlet.is_empty() {
                write!(f, " ({})", row.outlet)?;
            }
        }
        write!(f, "{}", self.search.changes)
    }
}

pub fn update(review: &mut Review, config: &Config, job: &Job) -> Result<Updated> {
    let project = Project::reopen_patiently(review.project.path())?;
    let _lease = project.lease(Stage::Update)?;
    let history = project.searches()?;
    let today = search::today();
    let last_search = history.iter().rfind(|entry| !entry.source.is_import());
    let misdated = last_search.map(due::day_of).filter(|&day| day > today);
    let searches = due::due_searches(&history, today);
    if searches.is_empty() {
        bail!(
            "the project has no saved search; run a search first, or use `lookout route` to bring it new records"
        );
    }
    let search = search::run(review, config, &searches, job)?;
    review.refresh()?;
    let mut scrape = None;
    if review.settings.full_text {
        // Whatever an earlier update could not fetch comes after what is new.
        let ranking = Ranking::current(review, config)?;
        let new = new_records(review)?;
        let mut order = scrape::wanted(review, &ranking, &[], Some(usize::MAX))?;
        order.sort_by_key(|&record| !new.contains(&review.groups.kept(record)));
        match scrape::fetch_all(review, config, order, scrape::AfterRefusal::Wait, job) {
            Err(error) if matches!(error.downcast_ref(), Some(StoreError::Running(..))) => {
                job.note("An open session is fetching the texts.")
            }
            done => scrape = Some(done?),
        }
    }
    let (_, ranking) = embed_and_rank(review, config, job)?;
    let new = new_records(review)?;
    let likeliest = ranking
        .queue(review)
        .filter(|story| new.contains(story))
        .take(DIGEST_LENGTH);
    let likeliest = few_rows(review, likeliest)?;
    Ok(Updated {
        search,
        scrape,
        new: new.len(),
        likeliest,
        misdated,
    })
}

/// What came of updating one of many projects.
#[derive(Serialize)]
pub struct Digest {
    pub project: PathBuf,
    #[serde(flatten)]
    pub updated: Option<Updated>,
    pub error: Option<String>,
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: ", self.project.display())?;
        match &self.updated {
            Some(updated) => updated.fmt(f),
            None => f.write_str(self.error.as_deref().unwrap_or_default()),
        }
    }
}

/// A project that fails stops no other.
pub fn update_all(projects: &[PathBuf], config: &Config, job: &Job) -> Vec<Digest> {
    let mut digests = Vec::new();
    for path in projects {
        let mut digest = Digest {
            project: path.clone(),
            updated: None,
            error: None,
        };
        match Review::open(path, config, job)
            .and_then(|mut review| update(&mut review, config, job))
        {
            Ok(updated) => digest.updated = Some(updated),
            Err(error) if error.is::<Cancelled>() => break,
            Err(error) => {
                let named = format!("{}: ", files::project_path(path).display());
                digest.error = Some(format!("{error:#}").trim_start_matches(&named).to_owned());
            }
        }
        digests.push(digest);
    }
    digests
}
