//! OpenAlex's works API.

mod selection;
mod work;

pub use selection::Selection;

use super::client::{Client, NetError, Policy, Reply, below};
use super::reply::excerpt;
use crate::domain::record::Record;
use serde::Deserialize;
use std::time::Duration;
use url::Url;
use work::{FIELDS, Work, into_record};

pub const DEFAULT_ADDRESS: &str = "https://api.openalex.org";
pub const FIRST_PAGE: &str = "*";
const PAUSE: Duration = Duration::from_millis(100);
const FIRST_RETRY_AFTER: Duration = Duration::from_secs(1);
/// How often a request is sent while OpenAlex answers that they come too fast.
const MAX_ATTEMPTS: u32 = 4;
const CREDITS_FOR_A_SEARCH: f64 = 10.0;
/// The wait for a new budget, where OpenAlex does not tell, and at most.
const ASSUMED_RESET_SECONDS: f64 = 60.0 * 60.0;
const LATEST_RESET_SECONDS: f64 = 24.0 * 60.0 * 60.0;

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

pub struct WorksPage {
    pub total: usize,
    pub records: Vec<Record>,
    pub next_cursor: Option<String>,
}

/// Turns the markup in a record's texts into plain text.
type Cleaner = fn(Record) -> Record;

pub struct OpenAlex {
    client: Client,
    base: Url,
    key: Option<String>,
    clean: Cleaner,
}

impl OpenAlex {
    pub fn new(base: Url, key: Option<String>, delay: Option<Duration>, clean: Cleaner) -> Self {
        let pause = delay.unwrap_or(PAUSE);
        let retries = |status: reqwest::StatusCode| status.is_server_error();
        let policy = Policy {
            own: Some(base.clone()),
            pause,
            retries,
            ..Policy::paced(FIRST_RETRY_AFTER, delay)
        };
        Self {
            client: Client::new(policy),
            base,
            key,
            clean,
        }
    }

    pub async fn page(
        &self,
        selection: &Selection,
        cursor: &str,
    ) -> Result<WorksPage, OpenAlexError> {
        let mut url = below(&self.base, "works");
        url.query_pairs_mut()
            .extend_pairs(selection.parameters())
            .extend_pairs([("per_page", "100"), ("select", FIELDS), ("cursor", cursor)]);
        let with_key = |request: reqwest::RequestBuilder| match &self.key {
            Some(key) => request.bearer_auth(key),
            None => request,
        };
        let same_service =
            async |next: &Url| Ok::<_, NetError>(next.origin() == self.base.origin());
        for attempt in 0..MAX_ATTEMPTS {
            let reply = self
                .client
                .follow(url.clone(), with_key, same_service)
                .await?;
            match reply.status.as_u16() {
                200 => return read_page(&reply.body, self.clean),
                // Too fast and out of budget share a status.
                429 => {
                    check_budget(&reply)?;
                    self.client
                        .hold_back(&url, FIRST_RETRY_AFTER * 2u32.pow(attempt));
                }
                status @ (401 | 403) => return Err(OpenAlexError::WrongKey(status)),
                _ => {
                    return Err(OpenAlexError::Rejected(excerpt(
                        reply.status,
                        &reply.text(),
                    )));
                }
            }
        }
        Err(NetError::Status(reqwest::StatusCode::TOO_MANY_REQUESTS).into())
    }
}

fn check_budget(reply: &Reply) -> Result<(), OpenAlexError> {
    let number = |name| reply.header(name)?.trim().parse::<f64>().ok();
    if number("x-ratelimit-remaining").is_some_and(|left| left < CREDITS_FOR_A_SEARCH) {
        let seconds = number("x-ratelimit-reset").unwrap_or(ASSUMED_RESET_SECONDS);
        let seconds_left = seconds.min(LATEST_RESET_SECONDS) as u32;
        return Err(OpenAlexError::BudgetSpent { seconds_left });
    }
    Ok(())
}

#[derive(Deserialize)]
struct WorksReply {
    meta: Meta,
    results: Vec<Work>,
}

#[derive(Deserialize)]
struct Meta {
    count: usize,
    next_cursor: Option<String>,
}

fn read_page(body: &[u8], clean: Cleaner) -> Result<WorksPage, OpenAlexError> {
    let reply: WorksReply = serde_json::from_slice(body)
        .map_err(|error| OpenAlexError::Rejected(format!("with no list of works ({error})")))?;
    let next_cursor = if reply.results.is_empty() {
        None
    } else {
        reply.meta.next_cursor
    };
    Ok(WorksPage {
        total: reply.meta.count,
        records: reply
            .results
            .into_iter()
            .map(into_record)
            .map(clean)
            .collect(),
        next_cursor,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_work_gives_its_facts_and_its_abstract_in_order() {
        let body =
            br#"{"meta": {"count": 1}, "results": [{"id": "https://openalex.org/W1", "type": "article",
            "title": "E. coli", "is_retracted": true, "abstract_inverted_index": {"grew": [1], "It": [0]},
            "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/99000001"}}]}"#;
        let record = read_page(body, std::convert::identity)
            .unwrap()
            .records
            .remove(0);
        assert_eq!([&record.title, &record.summary], ["E. coli", "It grew"]);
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
