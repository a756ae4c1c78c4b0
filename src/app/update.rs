//! Running a project's saved searches again, and taking what is new through to the queue.

use super::browse::{Catalogue, ListRow, new_stories};
use super::config::Config;
use super::job::Job;
use super::ranking::{Ranking, embed_and_rank};
use super::review::Review;
use super::scrape::{self, ScrapeSummary};
use super::search::{self, SearchSummary};
use crate::domain::date::Window;
use crate::domain::search::{Outcome, Search, SearchEntry, Target};
use crate::domain::text::counted;
use crate::store::{Project, Stage, StoreError};
use anyhow::{Result, bail};
use jiff::Span;
use jiff::civil::Date;
use serde::Serialize;
use std::collections::HashMap;

const DIGEST_LENGTH: usize = 5;
const FEED_ITEMS: usize = 1_000;
const NEWS_OVERLAP_DAYS: i64 = 3;
/// OpenAlex can take weeks to list a work after its publication date.
const OPENALEX_OVERLAP_DAYS: i64 = 60;

/// Each saved search, from where its answers end. A period that went unanswered is asked for again.
pub fn due_searches(project: &Project, today: Date) -> Result<Vec<Search>> {
    let history = project.searches()?;
    let (mut order, mut attempts) = (Vec::new(), HashMap::<_, Vec<(&SearchEntry, Search)>>::new());
    for (entry, search) in history.iter().filter_map(|entry| Some((entry, entry.search()?))) {
        let key = (search.query.clone(), search.target.clone());
        order.extend((!attempts.contains_key(&key)).then(|| key.clone()));
        attempts.entry(key).or_default().push((entry, search));
    }
    let mut due = Vec::new();
    for attempts in order.iter().map(|key| &attempts[key]) {
        let Some((_, latest)) = attempts.last() else { continue };
        let is_covered = |search: &Search| attempts.iter().any(|(entry, _)| entry.answers(search));
        let is_scholarly = matches!(latest.target, Target::Openalex | Target::Citations);
        let overlap = Span::new().days(if is_scholarly { OPENALEX_OVERLAP_DAYS } else { NEWS_OVERLAP_DAYS });
        // A window may end after the day on which it was searched, and then covers only up to that day.
        let reached = |(entry, search): &(&SearchEntry, Search)| {
            search.window.to.min(entry.searched_at.to_zoned_datetime(jiff::tz::TimeZone::system()).date())
        };
        let mut from = attempts.iter().map(reached).max().unwrap_or(today).saturating_sub(overlap).min(today);
        for (_, missed) in attempts.iter().filter(|(_, search)| !is_covered(search)) {
            // OpenAlex goes on from its cursor, which belongs to the very same search.
            match latest.target {
                Target::Openalex => due.extend((!due.contains(missed)).then(|| missed.clone())),
                _ => from = from.min(missed.window.from),
            }
        }
        // A feed is one request whatever is taken from it, and what drops off it cannot be asked for again.
        let max =
            if matches!(latest.target, Target::Feed(_)) { latest.max.max(FEED_ITEMS) } else { latest.max };
        let next = Search { window: Window { from, to: today }, max, ..latest.clone() };
        due.extend((!due.contains(&next)).then_some(next));
    }
    Ok(due)
}

#[derive(Clone, Debug, Serialize)]
pub struct Updated {
    pub search: SearchSummary,
    pub scrape: Option<ScrapeSummary>,
    pub new: usize,
    pub likeliest: Vec<ListRow>,
}

impl Updated {
    pub fn is_partial(&self) -> bool {
        self.search.unanswered > 0 || self.scrape.as_ref().is_some_and(|scrape| scrape.stopped.is_some())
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
        if let Some(first) = self.search.searches.iter().find(|search| !search.was_answered()) {
            write!(
                f,
                " {} went unanswered ({}) and will be made up next time.",
                self.search.unanswered, first.note
            )?;
        }
        let capped = || self.search.searches.iter().filter(|search| search.outcome == Some(Outcome::Capped));
        if let Some(from) = capped().filter_map(|search| Some(search.window?.from)).min() {
            write!(
                f,
                " {} had more results than were taken; search from {from} with a higher maximum for the rest.",
                capped().count()
            )?;
        }
        self.scrape
            .iter()
            .filter_map(|scrape| scrape.stopped.as_ref())
            .try_for_each(|why| write!(f, " {why}"))?;
        self.likeliest.iter().try_for_each(|row| {
            write!(
                f,
                "\n  {}{}",
                row.title,
                if row.outlet.is_empty() { String::new() } else { format!(" ({})", row.outlet) }
            )
        })
    }
}

pub fn update(review: &mut Review, config: &Config, job: &Job) -> Result<Updated> {
    let project = Project::reopen_patiently(review.project.path())?;
    let _lease = project.lease(Stage::Update)?;
    let searches = due_searches(&project, search::today())?;
    if searches.is_empty() {
        bail!(
            "the project has no saved search; run a search first, or use `lookout route` to bring it new records"
        );
    }
    let search = search::run(&project, config, &searches, job)?;
    review.refresh()?;
    let mut scrape = None;
    if review.settings.full_text {
        // Whatever an earlier update could not fetch comes after what is new.
        let (ranking, new) = (Ranking::current(review, config)?, new_stories(review)?);
        let mut order = scrape::wanted(review, &ranking, &[], Some(usize::MAX))?;
        order.sort_by_key(|&record| !new.contains(&review.groups.kept(record)));
        match scrape::fetch_all(&project, config, order, false, job) {
            Err(error) if matches!(error.downcast_ref(), Some(StoreError::Running(..))) => {
                job.note("An open session is fetching the texts.")
            }
            done => scrape = Some(done?),
        }
    }
    let (_, ranking) = embed_and_rank(review, config, job)?;
    let new = new_stories(review)?;
    let likeliest = ranking.queue(review).filter(|story| new.contains(story)).take(DIGEST_LENGTH);
    let likeliest = Catalogue::default().rows(review, likeliest)?;
    Ok(Updated { search, scrape, new: new.len(), likeliest })
}
