//! Resolving Google's links and fetching articles, in the order in which they are wanted.

use crate::app::fulltext::page::read_page;
use crate::app::project::config::Config;
use crate::app::project::indexing::index_changes;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::project::wording::local_time;
use crate::app::ranking::Ranking;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, FullText, Signature, TextStatus, google_article_id};
use crate::domain::text::{clean_line, counted};
use crate::net::news::{GoogleError, News};
use crate::net::publisher::Publishers;
use crate::net::resolve::{ArticlePage, RESOLVE_PAUSE, is_googles_own};
use crate::store::{Project, Service, Stage};
use anyhow::Result;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::Path;
use std::time::Duration;

const PAGES_AT_ONCE: usize = 8;
const MAX_EXCHANGE: usize = 10;
/// How far down the list to look for a page on a host that is not busy.
const HOST_LOOKAHEAD: usize = 200;
const HOUR: u32 = 3_600;

/// The records whose pages are wanted, most urgent first: the includes, the queue, the copies of
/// those (their texts may prove them different), and what was excluded. `ahead` keeps to the top of the queue.
pub fn wanted(
    review: &Review,
    ranking: &Ranking,
    first: &[RecordId],
    ahead: Option<usize>,
) -> Result<Vec<RecordId>> {
    let untried = review.project.pages_with_status(TextStatus::NotTried)?;
    if untried.is_empty() {
        return Ok(Vec::new());
    }
    let is_kept_on = |story| {
        matches!(
            review.standing(story),
            Standing::Include | Standing::Maybe | Standing::Conflict
        )
    };
    let kept_on = ranking.order(review).filter(|&story| is_kept_on(story));
    let queue = ranking.queue(review).take(ahead.unwrap_or(usize::MAX));
    let stories: Vec<_> = first.iter().copied().chain(kept_on).chain(queue).collect();
    let copies = stories
        .iter()
        .flat_map(|&story| review.groups.copies(story).iter().copied());
    let rest = ranking
        .order(review)
        .filter(|_| ahead.is_none())
        .flat_map(|story| review.groups.members(story));
    let mut seen = FxHashSet::default();
    Ok(stories
        .iter()
        .copied()
        .chain(copies)
        .chain(rest)
        .filter(|id| untried.contains(id) && seen.insert(*id))
        .collect())
}

/// What to do about a pause that Google's last refusal began.
#[derive(Clone, Copy, PartialEq)]
pub enum AfterRefusal {
    Wait,
    TryNow,
}

/// Fetches these records' pages, in this order.
pub fn fetch_all(
    review: &Review,
    config: &Config,
    order: Vec<RecordId>,
    after_refusal: AfterRefusal,
    job: &Job,
) -> Result<ScrapeSummary> {
    let scraper = Scraper {
        after_refusal,
        ..Scraper::new(review.path(), config)?
    };
    job.block_on(scraper.run(order, || Ok(None), job))
}

/// Lets the pages that failed be tried again.
pub fn forget_failures(review: &Review) -> Result<()> {
    let project = &review.project;
    let failed = project.pages_with_status(TextStatus::Failed)?;
    Ok(project.write(|| {
        failed.into_iter().try_for_each(|id| {
            project
                .change_record(id, |document| document.text = FullText::default())
                .map(drop)
        })
    })?)
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ScrapeSummary {
    pub resolved: usize,
    pub statuses: BTreeMap<&'static str, usize>,
    /// Links that wait for Google, and why.
    pub waiting: usize,
    pub stopped: Option<String>,
}

impl std::fmt::Display for ScrapeSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pages = counted(self.statuses.values().sum(), "page");
        let outcomes: String = self
            .statuses
            .iter()
            .map(|(status, count)| format!(", {count} {status}"))
            .collect();
        write!(
            f,
            "{} resolved; {pages} tried{}.",
            counted(self.resolved, "link"),
            outcomes.replacen(',', ":", 1)
        )?;
        self.stopped
            .iter()
            .try_for_each(|why| write!(f, " {} left. {why}", counted(self.waiting, "link")))
    }
}

struct Link {
    record: RecordId,
    id: String,
}

struct Page {
    record: RecordId,
    url: String,
}

impl Page {
    fn host(&self) -> &str {
        self.url.split('/').nth(2).unwrap_or_default()
    }
}

enum Done {
    Asked(Link, Result<ArticlePage, GoogleError>),
    Exchanged(
        Vec<(Link, Signature)>,
        Result<HashMap<usize, Option<String>>, GoogleError>,
    ),
    Fetched(Page, Box<Document>),
}

/// Lives as long as its runtime, so that robots.txt is read once and pauses hold between rounds.
pub struct Scraper {
    project: Project,
    after_refusal: AfterRefusal,
    news: News,
    publishers: Publishers,
}

/// One round's work in hand.
#[derive(Default)]
struct Round {
    unsigned: VecDeque<Link>,
    signed: Vec<(Link, Signature)>,
    pages: VecDeque<Page>,
    begun: FxHashSet<RecordId>,
    /// Links that a batch reply left out once.
    asked_again: FxHashSet<RecordId>,
    busy_hosts: FxHashSet<String>,
    fetched: FxHashMap<String, RecordId>,
    google_is_busy: bool,
    may_exchange: bool,
    /// Small at first, so that the screener's next record is not kept waiting for a full batch.
    exchange_size: usize,
    summary: ScrapeSummary,
}

impl Scraper {
    pub fn new(path: &Path, config: &Config) -> Result<Self> {
        Ok(Self {
            project: Project::reopen_patiently(path)?,
            after_refusal: AfterRefusal::Wait,
            news: News::new(config.news_url.clone(), RESOLVE_PAUSE, config.delay),
            publishers: config.publishers(),
        })
    }

    /// Whether Google refused so recently that it is not asked.
    pub fn is_cooling_off(&self) -> Result<bool> {
        Ok(self.project.paused_until(Service::Google)?.is_some())
    }

    /// Works until nothing that is wanted is left. `reorder` gives a new list whenever the screener has moved on.
    pub async fn run(
        &self,
        order: Vec<RecordId>,
        mut reorder: impl FnMut() -> Result<Option<Vec<RecordId>>>,
        job: &Job,
    ) -> Result<ScrapeSummary> {
        let project = &self.project;
        let _lease = project.lease(Stage::Scrape)?;
        let mut round = Round {
            may_exchange: true,
            exchange_size: 1,
            ..Round::default()
        };
        if let Some(until) = project.paused_until(Service::Google)?
            && self.after_refusal == AfterRefusal::Wait
        {
            round.summary.stopped = Some(cooling_off("Google refused earlier", until));
        }
        round.plan(project, &order)?;
        let mut running = FuturesUnordered::new();
        loop {
            if let Some(order) = reorder()? {
                round.plan(project, &order)?;
            }
            while let Some(work) = self.next_work(&mut round, project)? {
                running.push(work);
            }
            let done: usize = round.summary.statuses.values().sum();
            let asking = if round.summary.stopped.is_none() {
                round.unsigned.len()
            } else {
                0
            };
            if running.is_empty() {
                job.step(Task::Scraping, done, done)?;
                break;
            }
            job.step(
                Task::Scraping,
                done,
                done + running.len() + asking + round.signed.len() + round.pages.len(),
            )?;
            if let Ok(Some(done)) =
                tokio::time::timeout(Duration::from_millis(250), running.next()).await
            {
                project.write(|| {
                    round
                        .finish(project, done, job)
                        .and_then(|()| index_changes(project, job))
                })?;
            }
        }
        round.summary.waiting = round.unsigned.len() + round.signed.len();
        let has_work_left = round.summary.waiting > 0;
        round.summary.stopped = round.summary.stopped.filter(|_| has_work_left);
        Ok(round.summary)
    }

    fn next_work(
        &self,
        round: &mut Round,
        project: &Project,
    ) -> Result<Option<LocalBoxFuture<'_, Done>>> {
        let is_free = |page: &Page| {
            round.busy_hosts.len() < PAGES_AT_ONCE && !round.busy_hosts.contains(page.host())
        };
        if let Some(page) = round
            .pages
            .iter()
            .take(HOST_LOOKAHEAD)
            .position(is_free)
            .and_then(|at| round.pages.remove(at))
        {
            round.begun.insert(page.record);
            round.busy_hosts.insert(page.host().to_owned());
            let known = round
                .fetched
                .get(&page.url)
                .map(|&record| project.document(record))
                .transpose()?
                .flatten();
            return Ok(Some(Box::pin(async move {
                let document = match known {
                    Some(document) => document,
                    None => read_page(self.publishers.get(&page.url).await).await,
                };
                Done::Fetched(page, document.into())
            })));
        } else if round.google_is_busy {
            return Ok(None);
        }
        let may_ask = round.summary.stopped.is_none() && !round.unsigned.is_empty();
        if round.may_exchange && round.signed.len() >= if may_ask { round.exchange_size } else { 1 }
        {
            let batch: Vec<_> = round
                .signed
                .drain(..round.signed.len().min(MAX_EXCHANGE))
                .collect();
            (round.google_is_busy, round.exchange_size) =
                (true, MAX_EXCHANGE.min(round.exchange_size + 1));
            return Ok(Some(Box::pin(async move {
                let links: Vec<_> = batch
                    .iter()
                    .map(|(link, signature)| (link.id.as_str(), signature))
                    .collect();
                let answers = self.news.addresses(&links).await;
                Done::Exchanged(batch, answers)
            })));
        }
        let Some(link) = round.unsigned.pop_front_if(|_| may_ask) else {
            return Ok(None);
        };
        round.begun.insert(link.record);
        round.google_is_busy = true;
        Ok(Some(Box::pin(async move {
            let answer = self.news.article_page(&link.id).await;
            Done::Asked(link, answer)
        })))
    }
}

fn cooling_off(why: &str, until: jiff::Timestamp) -> String {
    format!(
        "{why}, so no more links are resolved until {}. Screening goes on from headlines.",
        local_time(until)
    )
}

impl Round {
    fn plan(&mut self, project: &Project, order: &[RecordId]) -> Result<()> {
        self.unsigned.clear();
        self.pages.retain(|page| self.begun.contains(&page.record));
        let mut signatures = project.signatures()?;
        // A signature that is held was paid for, so it is used whether or not its record is still wanted.
        let held: Vec<_> = signatures
            .keys()
            .copied()
            .filter(|record| !order.contains(record))
            .collect();
        for &record in order.iter().chain(&held) {
            let untried = project
                .document(record)?
                .filter(|document| document.awaits_text() && !self.begun.contains(&record));
            let Some(Document { record: facts, .. }) = untried else {
                continue;
            };
            let id = google_article_id(&facts.link).filter(|_| facts.url.is_empty());
            match (
                id.map(|id| Link {
                    record,
                    id: id.to_owned(),
                }),
                signatures.remove(&record),
            ) {
                (None, _) => self.pages.push_back(Page {
                    record,
                    url: facts.url,
                }),
                (Some(link), None) => self.unsigned.push_back(link),
                (Some(link), Some(signature)) => {
                    self.begun.insert(record);
                    self.signed.push((link, signature));
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, project: &Project, done: Done, job: &Job) -> Result<()> {
        self.google_is_busy &= matches!(done, Done::Fetched(..));
        match done {
            Done::Asked(link, Ok(ArticlePage::Signed(signature))) => {
                project.end_pause(Service::Google)?;
                project.save_signature(link.record, &signature)?;
                self.signed.push((link, signature));
            }
            Done::Asked(link, Ok(ArticlePage::Redirected(url))) => {
                self.resolve(project, link.record, url.as_str())?
            }
            Done::Asked(link, Ok(ArticlePage::Unusable(why))) => {
                self.fail(project, link.record, &why)?
            }
            Done::Asked(link, Err(error)) => {
                self.unsigned.push_front(link);
                self.stop(project, &error, job)?;
            }
            Done::Exchanged(batch, Ok(mut answers)) => {
                for (at, (link, signature)) in batch.into_iter().enumerate() {
                    match answers.remove(&at) {
                        Some(Some(url)) => self.resolve(project, link.record, &url)?,
                        Some(None) => {
                            self.fail(project, link.record, "Google rejected the link's signature")?
                        }
                        None if self.asked_again.contains(&link.record) => {
                            self.fail(project, link.record, "Google gave no address for the link")?
                        }
                        None => {
                            self.asked_again.insert(link.record);
                            self.signed.push((link, signature));
                        }
                    }
                }
            }
            Done::Exchanged(batch, Err(error)) => {
                self.signed.extend(batch);
                self.may_exchange = false;
                self.stop(project, &error, job)?;
            }
            Done::Fetched(page, found) => {
                self.busy_hosts.remove(page.host());
                self.fetched.insert(page.url, page.record);
                self.store(project, page.record, *found)?;
            }
        }
        Ok(())
    }

    fn resolve(&mut self, project: &Project, record: RecordId, url: &str) -> Result<()> {
        let url = clean_line(url);
        if !url::Url::parse(&url)
            .is_ok_and(|url| matches!(url.scheme(), "http" | "https") && !is_googles_own(&url))
        {
            return self.fail(
                project,
                record,
                "Google's answer is not a publisher's address",
            );
        }
        project.change_record(record, |document| document.record.url.clone_from(&url))?;
        project.forget_signature(record)?;
        self.summary.resolved += 1;
        self.pages.push_back(Page { record, url });
        Ok(())
    }

    fn fail(&mut self, project: &Project, record: RecordId, why: &str) -> Result<()> {
        self.store(
            project,
            record,
            Document::without_text(TextStatus::Failed, why),
        )
    }

    fn store(&mut self, project: &Project, record: RecordId, found: Document) -> Result<()> {
        *self
            .summary
            .statuses
            .entry(found.text.status.label())
            .or_default() += 1;
        project.change_record(record, |document| {
            document.record.fill_from(&found.record);
            // A text that the screener pasted in meanwhile stands.
            if document.text.status == TextStatus::NotTried {
                document.text = found.text;
            }
        })?;
        Ok(())
    }

    fn stop(&mut self, project: &Project, error: &GoogleError, job: &Job) -> Result<()> {
        if self.summary.stopped.is_none() {
            let why = match error {
                // Recovery takes from an hour to a day, and asking too soon seems to prolong it.
                GoogleError::Refused(_) => cooling_off(
                    &error.to_string(),
                    project.pause(Service::Google, |earlier| {
                        (HOUR << earlier.min(5)).min(24 * HOUR)
                    })?,
                ),
                GoogleError::Net(_) => {
                    format!(
                        "Google could not be reached: {error}. Check the network and try again."
                    )
                }
            };
            job.note(self.summary.stopped.insert(why).clone());
        }
        Ok(())
    }
}
