//! Getting the results of one search from Google News, another feed or OpenAlex.

use crate::app::collect::intake::service_key;
use crate::app::collect::search::QUERY_PLACE;
use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::domain::date::Window;
use crate::domain::decision::Standing;
use crate::domain::edition::Edition;
use crate::domain::record::Record;
use crate::domain::search::{Outcome, Search, SearchEntry, SearchTarget, Source};
use crate::domain::text::counted;
use crate::formats::decode::decode;
use crate::formats::feed::{self, Feed};
use crate::net::client::{Client, NetError, Policy, Reply};
use crate::net::news::{self, GoogleError, News};
use crate::net::openalex::{FIRST_PAGE, OpenAlex, OpenAlexError, Selection};
use crate::store::{Project, SearchResult, Service};
use anyhow::Result;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};

/// Some results, and how the search stands with them.
pub struct Batch {
    pub records: Vec<Record>,
    pub first_position: usize,
    pub result: SearchResult,
}

struct Failure(Outcome, String);

impl From<GoogleError> for Failure {
    fn from(error: GoogleError) -> Self {
        Self(
            if matches!(error, GoogleError::Refused(_)) {
                Outcome::Refused
            } else {
                Outcome::Failed
            },
            error.to_string(),
        )
    }
}

impl From<NetError> for Failure {
    fn from(error: NetError) -> Self {
        let is_refusal =
            matches!(error, NetError::Status(status) if matches!(status.as_u16(), 401 | 403 | 429));
        Self(
            if is_refusal {
                Outcome::Refused
            } else {
                Outcome::Failed
            },
            error.to_string(),
        )
    }
}

pub struct Sources<'a> {
    project: &'a Project,
    reviewer: String,
    history: &'a [SearchEntry],
    news: News,
    feeds: Client,
    openalex: OpenAlex,
    /// A service that has refused is not asked again in this run.
    refusals: RefCell<HashMap<Source, String>>,
}

fn result(sent: &str, results: usize, outcome: Outcome, note: &str) -> SearchResult {
    SearchResult {
        sent: sent.to_owned(),
        results,
        ..SearchResult::new(outcome, note)
    }
}

fn read_feed(reply: &Reply) -> Result<Feed, Failure> {
    feed::parse(&decode(&reply.body, reply.charset())).map_err(|error| {
        Failure(
            Outcome::Failed,
            format!("the answer cannot be used: {error}"),
        )
    })
}

impl<'a> Sources<'a> {
    pub fn new(project: &'a Project, config: &Config, history: &'a [SearchEntry]) -> Self {
        Self {
            project,
            reviewer: config.reviewer.clone(),
            history,
            news: News::new(config.news_url.clone(), news::SEARCH_PAUSE, config.delay),
            feeds: Client::new(Policy {
                allows_loopback: config.allows_loopback(),
                ..Policy::paced(news::SEARCH_PAUSE, config.delay)
            }),
            openalex: config.openalex(),
            refusals: RefCell::default(),
        }
    }

    /// Hands `keep` the results as they come. Its last call has the final outcome.
    pub async fn search(
        &self,
        search: &Search,
        mut keep: impl FnMut(Batch) -> Result<()>,
    ) -> Result<()> {
        let source = search.target.source();
        let refusal = self
            .refusals
            .borrow()
            .get(&source)
            .map(|why| format!("not sent, because {why}"));
        let (records, result) = match (&search.target, refusal) {
            (_, Some(note)) => (Vec::new(), result("", 0, Outcome::Refused, &note)),
            (SearchTarget::GoogleNews(edition), _) => self.google(search, edition).await,
            (SearchTarget::Feed(address), _) => self.feed(search, address).await,
            (SearchTarget::Openalex | SearchTarget::Citations, _) => {
                return self.works(search, keep).await;
            }
        };
        if result.outcome == Outcome::Refused && source == Source::GoogleNews {
            self.refusals
                .borrow_mut()
                .entry(source)
                .or_insert(result.note.clone());
        }
        keep(Batch {
            records,
            first_position: 0,
            result,
        })
    }

    /// Splits a capped query by date, widest slices first, so that what is taken covers the window evenly.
    async fn google(&self, search: &Search, edition: &Edition) -> (Vec<Record>, SearchResult) {
        let (mut records, mut seen, mut notes) = (Vec::new(), HashSet::new(), Vec::new());
        let (mut slices, mut outcome, mut asked) =
            (VecDeque::from([search.window]), Outcome::Ok, 0);
        let mut unsplit = 0;
        while let Some(window) = slices.pop_front() {
            let reply = self
                .news
                .search(&news::dated_query(&search.query, window), edition)
                .await;
            let feed = match reply
                .map_err(Failure::from)
                .and_then(|reply| read_feed(&reply))
            {
                Ok(feed) => feed,
                Err(Failure(failed, why)) => {
                    outcome = failed;
                    notes.insert(0, why);
                    break;
                }
            };
            let is_capped = feed.records.len() >= news::CAPPED_FROM;
            if asked == 0 {
                notes.extend(feed_notes(&feed, edition));
                unsplit = feed.records.len();
            }
            asked += 1;
            records.extend(
                feed.records
                    .into_iter()
                    .filter(|record| seen.insert(service_key(record))),
            );
            match window
                .halves()
                .filter(|_| is_capped && search.max > news::FEED_LENGTH)
            {
                Some(halves) => slices.extend(halves),
                None if is_capped => outcome = Outcome::Capped,
                None => {}
            }
            if records.len() > search.max || (records.len() == search.max && !slices.is_empty()) {
                outcome = Outcome::Capped;
                break;
            }
        }
        let results = records.len();
        records.truncate(search.max);
        notes.extend((asked > 1).then(|| {
            format!(
                "split by date into {} requests; the first gave {unsplit}",
                asked - 1
            )
        }));
        notes.extend(outside_note(&records, search.window));
        (
            records,
            result(
                &news::dated_query(&search.query, search.window),
                results,
                outcome,
                &notes.join("; "),
            ),
        )
    }

    async fn feed(&self, search: &Search, address: &str) -> (Vec<Record>, SearchResult) {
        let query: String = url::form_urlencoded::byte_serialize(search.query.as_bytes()).collect();
        let address = address.replace(QUERY_PLACE, &query.replace('+', "%20"));
        let fetch = async {
            let url = address
                .parse()
                .map_err(|_| NetError::NotPublic(address.clone()))?;
            read_feed(&self.feeds.get(url).await?.successful()?)
        };
        match fetch.await {
            Ok(Feed { mut records, .. }) => {
                let results = records.len();
                records.truncate(search.max);
                let outcome = if results > search.max {
                    Outcome::Capped
                } else {
                    Outcome::Ok
                };
                let result = result(
                    &address,
                    results,
                    outcome,
                    &outside_note(&records, search.window).unwrap_or_default(),
                );
                (records, result)
            }
            Err(Failure(outcome, why)) => (Vec::new(), result(&address, 0, outcome, &why)),
        }
    }

    /// Page by page, each saved with its cursor, so that a spent budget or a crash costs nothing twice.
    async fn works(
        &self,
        search: &Search,
        mut keep: impl FnMut(Batch) -> Result<()>,
    ) -> Result<()> {
        let selections = match search.target {
            SearchTarget::Citations => Selection::citing(&self.included_works()?, search.window),
            _ => vec![Selection::search(&search.query, search.window)],
        };
        let sent = selections
            .first()
            .map(ToString::to_string)
            .unwrap_or_default();
        let mut place = self.place_left_at(search)?.unwrap_or_default();
        let mut results = 0;
        loop {
            let here = |results, outcome, note: &str, place: &Place| SearchResult {
                cursor: Some(place.to_string()),
                ..result(&sent, results, outcome, note)
            };
            let Some(selection) = selections.get(place.selection) else {
                let note = "no include has an OpenAlex id yet; `lookout enrich` finds them from their DOIs";
                return keep(Batch {
                    records: Vec::new(),
                    first_position: 0,
                    result: result(&sent, 0, Outcome::Ok, note),
                });
            };
            let mut page =
                match ask_openalex(self.project, self.openalex.page(selection, &place.cursor))
                    .await?
                {
                    Ok(page) => page,
                    Err((outcome, why)) => {
                        return keep(Batch {
                            records: Vec::new(),
                            first_position: 0,
                            result: here(results, outcome, &why, &place),
                        });
                    }
                };
            if place.cursor == FIRST_PAGE || results == 0 {
                results += page.total;
            }
            let (first_position, room) = (place.taken, search.max.saturating_sub(place.taken));
            let is_cut = page.records.len() > room;
            page.records.truncate(room);
            place.taken += page.records.len();
            place.selection += usize::from(page.next_cursor.is_none());
            place.cursor = page.next_cursor.unwrap_or_else(|| FIRST_PAGE.into());
            let has_more = place.selection < selections.len()
                && (place.taken < results || selections.len() > 1);
            let result = match (is_cut || has_more, place.taken >= search.max) {
                (true, false) => here(
                    results,
                    Outcome::Failed,
                    "interrupted between two pages",
                    &place,
                ),
                (true, true) => result(&sent, results, Outcome::Capped, ""),
                (false, _) => result(&sent, results, Outcome::Ok, ""),
            };
            let is_last = result.cursor.is_none();
            keep(Batch {
                records: page.records,
                first_position,
                result,
            })?;
            if is_last {
                return Ok(());
            }
        }
    }

    fn place_left_at(&self, search: &Search) -> Result<Option<Place>> {
        let last = self
            .history
            .iter()
            .rfind(|entry| entry.outcome.is_some() && entry.search().as_ref() == Some(search));
        // The includes, and so the batches of a citation search, may have changed since.
        let last = last.filter(|_| search.target == SearchTarget::Openalex);
        Ok(last
            .map(|entry| self.project.cursor_of(entry.id))
            .transpose()?
            .flatten()
            .and_then(|text| Place::read(&text)))
    }

    fn included_works(&self) -> Result<Vec<String>> {
        let Review { groups, ledger, .. } =
            Review::new(Project::open(self.project.path())?, &self.reviewer)?;
        let includes = ledger
            .standings()
            .filter(|&(_, standing)| standing == Standing::Include);
        let mut ids = Vec::new();
        for record in includes.flat_map(|(story, _)| groups.members(story)) {
            ids.extend(
                self.project
                    .document(record)?
                    .map(|document| document.record.details.work_id)
                    .filter(|id| !id.is_empty()),
            );
        }
        ids.sort();
        ids.dedup();
        Ok(ids)
    }
}

/// Sends a request to OpenAlex unless its budget is known to be spent, and stores that when it is.
pub async fn ask_openalex<T>(
    project: &Project,
    request: impl Future<Output = Result<T, OpenAlexError>>,
) -> Result<Result<T, (Outcome, String)>> {
    let spent = |until| {
        (
            Outcome::Refused,
            format!(
                "OpenAlex's daily budget is spent until {}",
                crate::app::project::wording::local_time(until)
            ),
        )
    };
    if let Some(until) = project.paused_until(Service::Openalex)? {
        return Ok(Err(spent(until)));
    }
    Ok(match request.await {
        Ok(value) => Ok(value),
        Err(OpenAlexError::BudgetSpent { seconds_left }) => {
            Err(spent(project.pause(Service::Openalex, |_| seconds_left)?))
        }
        Err(error @ OpenAlexError::WrongKey(_)) => Err((Outcome::Refused, error.to_string())),
        Err(error) => Err((Outcome::Failed, error.to_string())),
    })
}

/// How far a paged search has come.
struct Place {
    selection: usize,
    taken: usize,
    cursor: String,
}

impl Default for Place {
    fn default() -> Self {
        Self {
            selection: 0,
            taken: 0,
            cursor: FIRST_PAGE.into(),
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.taken, self.cursor)
    }
}

impl Place {
    fn read(text: &str) -> Option<Self> {
        let (taken, cursor) = text.split_once(' ')?;
        Some(Self {
            selection: 0,
            taken: taken.parse().ok()?,
            cursor: cursor.to_owned(),
        })
    }
}

fn feed_notes(feed: &Feed, asked: &Edition) -> impl Iterator<Item = String> + use<> {
    let served = news::edition_served(&feed.link)
        .filter(|served| !served.to_string().eq_ignore_ascii_case(&asked.to_string()));
    let edition = served.map(|served| format!("Google served the edition {served}, not {asked}"));
    let clustered = (feed.clustered > 0).then(|| {
        format!(
            "{} listed inside other hits not taken",
            counted(feed.clustered, "related link")
        )
    });
    edition.into_iter().chain(clustered)
}

/// Such hits are kept, since a date can be wrong too. A day's grace allows for Google's time zone.
fn outside_note(records: &[Record], window: Window) -> Option<String> {
    let wide = Window {
        from: window.from.yesterday().ok()?,
        to: window.to.tomorrow().ok()?,
    };
    let outside = records
        .iter()
        .filter_map(|record| record.date?.exact())
        .filter(|&day| !wide.contains(day))
        .count();
    (outside > 0).then(|| {
        format!(
            "{outside} of {} dated outside the window (kept)",
            counted(records.len(), "hit")
        )
    })
}
