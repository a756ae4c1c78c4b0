//! OpenAlex's works API.

use super::client::{Client, NetError, Policy, below};
use crate::domain::date::{PartialDate, Window};
use crate::domain::fields::{Field, Retraction};
use crate::domain::record::{Details, Kind, Record};
use crate::domain::text::{clean_line, first_chars};
use crate::formats::markup::record_to_text;
use serde::Deserialize;
use std::collections::HashMap;
use std::time::Duration;
use url::Url;

pub const DEFAULT_ADDRESS: &str = "https://api.openalex.org";
pub const FIRST_PAGE: &str = "*";
const FIELDS: &str = "id,doi,title,publication_year,publication_date,authorships,abstract_inverted_index,\
                      referenced_works,primary_location,biblio,ids,type,is_retracted";
const MAX_FILTER_VALUES: usize = 100;
/// An address may have 4,094 bytes; the rest of ours takes under 600.
const MAX_FILTER_BYTES: usize = 3_400;

#[derive(Debug, thiserror::Error)]
pub enum OpenAlexError {
    #[error(
        "OpenAlex's daily budget is spent; a free key in OPENALEX_API_KEY gives ten times as much"
    )]
    BudgetSpent { seconds_left: u32 },
    #[error("OpenAlex refused the key (HTTP {0}); check OPENALEX_API_KEY")]
    WrongKey(u16),
    #[error("OpenAlex answered {0}")]
    Rejected(String),
    #[error("OpenAlex: {0}")]
    Net(#[from] NetError),
}

/// What to ask for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    search: Option<String>,
    filter: String,
}

fn dates(window: Window) -> String {
    format!(
        "from_publication_date:{},to_publication_date:{}",
        window.from, window.to
    )
}

impl Selection {
    pub fn search(query: &str, window: Window) -> Self {
        Self {
            search: Some(query.to_owned()),
            filter: dates(window),
        }
    }

    pub fn with_dois(dois: &[String]) -> Vec<Self> {
        Self::batches("doi:", dois)
    }

    pub fn citing(work_ids: &[String], window: Window) -> Vec<Self> {
        Self::batches(&format!("{},cites:", dates(window)), work_ids)
    }

    fn batches(prefix: &str, values: &[String]) -> Vec<Self> {
        let mut batches: Vec<(usize, Vec<&str>)> = Vec::new();
        // These two characters are the filter's own syntax, and it has no way to escape them.
        for value in values
            .iter()
            .filter(|value| !value.contains([',', '|']) && value.len() < 500)
        {
            let size = url::form_urlencoded::byte_serialize(value.as_bytes())
                .map(str::len)
                .sum::<usize>()
                + 3;
            match batches.last_mut() {
                Some((bytes, batch))
                    if batch.len() < MAX_FILTER_VALUES && *bytes + size <= MAX_FILTER_BYTES =>
                {
                    *bytes += size;
                    batch.push(value);
                }
                _ => batches.push((size, vec![value])),
            }
        }
        batches
            .into_iter()
            .map(|(_, batch)| Self {
                search: None,
                filter: format!("{prefix}{}", batch.join("|")),
            })
            .collect()
    }

    /// Wildcards work only in an exact search.
    fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        let search = self.search.as_deref().map(|query| {
            (
                if query.contains('*') {
                    "search.exact"
                } else {
                    "search"
                },
                query,
            )
        });
        search.into_iter().chain([("filter", self.filter.as_str())])
    }
}

impl std::fmt::Display for Selection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            &self
                .parameters()
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join("&"),
        )
    }
}

pub struct Page {
    pub total: usize,
    pub records: Vec<Record>,
    pub next_cursor: Option<String>,
}

pub struct OpenAlex {
    client: Client,
    base: Url,
    key: Option<String>,
}

impl OpenAlex {
    pub fn new(base: Url, key: Option<String>, delay: Option<Duration>) -> Self {
        let pause = delay.unwrap_or(Duration::from_millis(100));
        let retries = |status: reqwest::StatusCode| status.is_server_error();
        let policy = Policy {
            own: Some(base.clone()),
            pause,
            retries,
            ..Policy::paced(Duration::from_secs(1), delay)
        };
        Self {
            client: Client::new(policy),
            base,
            key,
        }
    }

    pub async fn page(&self, selection: &Selection, cursor: &str) -> Result<Page, OpenAlexError> {
        let mut url = below(&self.base, "works");
        url.query_pairs_mut()
            .extend_pairs(selection.parameters())
            .extend_pairs([("per_page", "100"), ("select", FIELDS), ("cursor", cursor)]);
        let with_key = |request: reqwest::RequestBuilder| {
            self.key
                .iter()
                .fold(request, |request, key| request.bearer_auth(key))
        };
        let same_service =
            async |next: &Url| Ok::<_, NetError>(next.origin() == self.base.origin());
        for attempt in 0..4 {
            let reply = self
                .client
                .follow(url.clone(), with_key, same_service)
                .await?;
            let number = |name| {
                reply
                    .header(name)
                    .and_then(|value| value.trim().parse::<f64>().ok())
            };
            match reply.status.as_u16() {
                200 => return read_page(&reply.body),
                // Too fast and out of budget share a status. A search costs ten credits.
                429 if number("x-ratelimit-remaining").is_some_and(|left| left < 10.0) => {
                    return Err(OpenAlexError::BudgetSpent {
                        seconds_left: number("x-ratelimit-reset").unwrap_or(3600.0).min(86_400.0)
                            as u32,
                    });
                }
                429 => self
                    .client
                    .hold_back(&url, Duration::from_secs(1 << attempt)),
                status @ (401 | 403) => return Err(OpenAlexError::WrongKey(status)),
                _ => {
                    return Err(OpenAlexError::Rejected(format!(
                        "{}: {}",
                        reply.status,
                        clean_line(first_chars(&reply.text(), 200))
                    )));
                }
            }
        }
        Err(NetError::Status(reqwest::StatusCode::TOO_MANY_REQUESTS).into())
    }
}

#[derive(Deserialize)]
struct Listing {
    meta: Meta,
    results: Vec<Work>,
}

#[derive(Deserialize)]
struct Meta {
    count: usize,
    next_cursor: Option<String>,
}

#[derive(Deserialize)]
struct Work {
    id: String,
    doi: Option<String>,
    title: Option<String>,
    publication_year: Option<i16>,
    publication_date: Option<String>,
    authorships: Option<Vec<Authorship>>,
    abstract_inverted_index: Option<HashMap<String, Vec<u32>>>,
    referenced_works: Option<Vec<String>>,
    primary_location: Option<Location>,
    biblio: Option<Biblio>,
    ids: Option<Ids>,
    #[serde(rename = "type")]
    publication_type: Option<String>,
    is_retracted: Option<bool>,
}

#[derive(Default, Deserialize)]
struct Ids {
    pmid: Option<String>,
    pmcid: Option<String>,
}

#[derive(Deserialize)]
struct Authorship {
    author: Option<Named>,
}

#[derive(Deserialize)]
struct Named {
    id: Option<String>,
    display_name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Location {
    landing_page_url: Option<String>,
    source: Option<Named>,
}

#[derive(Default, Deserialize)]
struct Biblio {
    volume: Option<String>,
    issue: Option<String>,
    first_page: Option<String>,
    last_page: Option<String>,
}

fn read_page(body: &[u8]) -> Result<Page, OpenAlexError> {
    let listing: Listing = serde_json::from_slice(body)
        .map_err(|error| OpenAlexError::Rejected(format!("with no list of works ({error})")))?;
    let next_cursor = listing
        .meta
        .next_cursor
        .filter(|_| !listing.results.is_empty());
    Ok(Page {
        total: listing.meta.count,
        records: listing.results.into_iter().map(record).collect(),
        next_cursor,
    })
}

fn short_id(address: &str) -> String {
    address.rsplit('/').next().unwrap_or_default().to_owned()
}

fn record(work: Work) -> Record {
    let index = work.abstract_inverted_index.unwrap_or_default();
    let mut placed: Vec<_> = index
        .iter()
        .flat_map(|(word, places)| places.iter().map(move |&place| (place, word.as_str())))
        .collect();
    placed.sort_unstable();
    let authors: Vec<_> = work
        .authorships
        .into_iter()
        .flatten()
        .filter_map(|authorship| authorship.author)
        .collect();
    let location = work.primary_location.unwrap_or_default();
    let biblio = work.biblio.unwrap_or_default();
    let mut pages: Vec<_> = biblio
        .first_page
        .into_iter()
        .chain(biblio.last_page)
        .collect();
    pages.dedup();
    let by_year = || PartialDate::new(work.publication_year?, None, None);
    let mut record = Record {
        kind: Kind::Paper,
        title: work.title.unwrap_or_default(),
        summary: placed
            .iter()
            .map(|(_, word)| *word)
            .collect::<Vec<_>>()
            .join(" "),
        outlet: location
            .source
            .and_then(|source| source.display_name)
            .unwrap_or_default(),
        date: work
            .publication_date
            .and_then(|date| date.parse().ok())
            .or_else(by_year),
        url: location.landing_page_url.unwrap_or_default(),
        link: String::new(),
        doi: work.doi.unwrap_or_default(),
        details: Details {
            author_ids: authors
                .iter()
                .filter_map(|author| author.id.as_deref())
                .map(short_id)
                .collect(),
            authors: authors
                .into_iter()
                .filter_map(|author| author.display_name)
                .collect(),
            volume: biblio.volume.unwrap_or_default(),
            issue: biblio.issue.unwrap_or_default(),
            pages: pages.join("-"),
            work_id: short_id(&work.id),
            references: work
                .referenced_works
                .iter()
                .flatten()
                .map(|id| short_id(id))
                .collect(),
            ..Details::default()
        },
    };
    let ids = work.ids.unwrap_or_default();
    record.set(Field::Pmid, &ids.pmid.unwrap_or_default());
    record.set(Field::Pmcid, &ids.pmcid.unwrap_or_default());
    record.set(
        Field::PublicationType,
        &work.publication_type.unwrap_or_default(),
    );
    // A notice may carry the flag too.
    if work.is_retracted == Some(true) && record.retraction().is_none() {
        record.set(Field::Retraction, &Retraction::Retracted.to_string());
    }
    record_to_text(record)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_work_gives_its_facts_and_plain_text() {
        let body =
            br#"{"meta": {"count": 1}, "results": [{"id": "https://openalex.org/W1", "type": "article",
            "title": "<i>E. coli</i> &amp; us", "is_retracted": true, "abstract_inverted_index": {"N/A": [0]},
            "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/99000001"}}]}"#;
        let record = read_page(body).unwrap().records.remove(0);
        assert_eq!([&record.title, &record.summary], ["E. coli & us", ""]);
        let facts = [
            ("Retraction", "Retracted"),
            ("Publication type", "article"),
            ("PMID", "99000001"),
        ];
        assert_eq!(
            record.fact_lines(),
            facts.map(|(label, value)| (label, value.to_owned()))
        );
    }
}
