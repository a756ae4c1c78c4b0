//! The work of one round: what waits, what to request next, and what to store of each answer.
//!
//! A Google link goes through three steps: it gets a signature, the signature is exchanged for the
//! publisher's address, and the page is fetched. Google is sent one request at a time, as is each publisher.

use super::ScrapeSummary;
use super::fallbacks::Fallbacks;
use super::order::Wanted;
use crate::app::project::job::Job;
use crate::app::project::wording::local_time;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, Signature, TextStatus, google_article_id};
use crate::domain::text::clean_line;
use crate::net::news::GoogleError;
use crate::net::resolve::{Addresses, ArticlePage, is_googles_own};
use crate::store::{Project, Service};
use anyhow::Result;
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use url::Url;

const PAGES_AT_ONCE: usize = 8;
const MAX_LINKS_IN_EXCHANGE: usize = 10;
/// How far down the list to look for a page on a host that is not busy.
const HOST_LOOKAHEAD: usize = 200;
/// Google recovers in an hour to a day, and asking too soon seems to prolong it.
const FIRST_PAUSE_SECONDS: u32 = 60 * 60;
const LONGEST_PAUSE_SECONDS: u32 = 24 * 60 * 60;

pub(super) struct Link {
    record: RecordId,
    pub article_id: String,
}

pub(super) struct SignedLink {
    pub link: Link,
    pub signature: Signature,
}

/// A record's address at its publisher.
pub(super) struct Address {
    record: RecordId,
    pub url: String,
}

impl Address {
    fn host(&self) -> &str {
        self.url.split('/').nth(2).unwrap_or_default()
    }
}

pub(super) enum Request {
    Sign(Link),
    Exchange(Vec<SignedLink>),
    Fetch(Address),
    /// This round has fetched the same address for another record, which got this document.
    Reuse(Address, Box<Document>),
}

pub(super) enum Answer {
    Signed(Link, Result<ArticlePage, GoogleError>),
    Exchanged(Vec<SignedLink>, Result<Addresses, GoogleError>),
    Fetched(Address, Box<Document>),
}

pub(super) struct Round<'a> {
    project: &'a Project,
    unsigned: VecDeque<Link>,
    signed: Vec<SignedLink>,
    addresses: VecDeque<Address>,
    begun: FxHashSet<RecordId>,
    fallbacks: Fallbacks,
    /// Links that an exchange left unanswered once.
    asked_again: FxHashSet<RecordId>,
    busy_hosts: FxHashSet<String>,
    fetched: FxHashMap<String, RecordId>,
    google_is_busy: bool,
    may_exchange: bool,
    /// Small at first, so that the screener's next record is not kept waiting for a full batch.
    exchange_size: usize,
    summary: ScrapeSummary,
}

impl<'a> Round<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            unsigned: VecDeque::new(),
            signed: Vec::new(),
            addresses: VecDeque::new(),
            begun: FxHashSet::default(),
            fallbacks: Fallbacks::default(),
            asked_again: FxHashSet::default(),
            busy_hosts: FxHashSet::default(),
            fetched: FxHashMap::default(),
            google_is_busy: false,
            may_exchange: true,
            exchange_size: 1,
            summary: ScrapeSummary::default(),
        }
    }

    /// Asks for no signatures in this round.
    pub fn respect_pause(&mut self, until: Timestamp) {
        self.summary.stopped = Some(pause_message("Google refused earlier", until));
    }

    /// Replaces the work that has not begun.
    pub fn plan(&mut self, wanted: Wanted) -> Result<()> {
        self.unsigned.clear();
        self.addresses
            .retain(|address| self.begun.contains(&address.record));
        let mut signatures = self.project.signatures()?;
        let mut under_way = self.begun.clone();
        under_way.extend(signatures.keys());
        let order = self.fallbacks.plan(wanted, &under_way);
        // Google rations signatures, so one is used whether or not its record is still wanted.
        let mut also_signed: Vec<RecordId> = signatures.keys().copied().collect();
        also_signed.retain(|record| !order.contains(record));
        for &record in order.iter().chain(&also_signed) {
            if let Some(document) = self.project.document(record)?
                && document.awaits_text()
                && !self.begun.contains(&record)
            {
                self.enqueue(record, document, signatures.remove(&record));
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, record: RecordId, document: Document, signature: Option<Signature>) {
        let url = document.record.url;
        if url.is_empty()
            && let Some(id) = google_article_id(&document.record.link)
        {
            let link = Link {
                record,
                article_id: id.to_owned(),
            };
            if let Some(signature) = signature {
                self.begun.insert(record);
                self.signed.push(SignedLink { link, signature });
            } else {
                self.unsigned.push_back(link);
            }
        } else {
            self.addresses.push_back(Address { record, url });
        }
    }

    pub fn pages_tried(&self) -> usize {
        self.summary.pages_tried()
    }

    /// How many records wait for a step that this round will still take.
    pub fn waiting(&self) -> usize {
        let to_sign = if self.may_sign() {
            self.unsigned.len()
        } else {
            0
        };
        to_sign + self.signed.len() + self.addresses.len()
    }

    pub fn into_summary(mut self) -> ScrapeSummary {
        self.summary.waiting = self.unsigned.len() + self.signed.len();
        self.summary.passed_over = self.fallbacks.passed_over;
        if self.summary.waiting == 0 {
            self.summary.stopped = None;
        }
        self.summary
    }

    fn may_sign(&self) -> bool {
        self.summary.stopped.is_none() && !self.unsigned.is_empty()
    }
}

/// Choosing requests.
impl Round<'_> {
    /// `None` until an answer comes, or when nothing is left.
    pub fn next_request(&mut self) -> Result<Option<Request>> {
        if let Some(address) = self.take_address_on_free_host() {
            self.begun.insert(address.record);
            self.busy_hosts.insert(address.host().to_owned());
            if let Some(&earlier) = self.fetched.get(&address.url)
                && let Some(document) = self.project.document(earlier)?
            {
                return Ok(Some(Request::Reuse(address, Box::new(document))));
            }
            return Ok(Some(Request::Fetch(address)));
        }
        if self.google_is_busy {
            return Ok(None);
        }
        let request = self.next_request_to_google();
        self.google_is_busy = request.is_some();
        Ok(request)
    }

    fn take_address_on_free_host(&mut self) -> Option<Address> {
        if self.busy_hosts.len() >= PAGES_AT_ONCE {
            return None;
        }
        let mut nearest = self.addresses.iter().take(HOST_LOOKAHEAD);
        let position = nearest.position(|address| !self.busy_hosts.contains(address.host()))?;
        self.addresses.remove(position)
    }

    fn next_request_to_google(&mut self) -> Option<Request> {
        let enough_to_exchange = if self.may_sign() {
            self.exchange_size
        } else {
            1
        };
        if self.may_exchange && self.signed.len() >= enough_to_exchange {
            let count = self.signed.len().min(MAX_LINKS_IN_EXCHANGE);
            self.exchange_size = MAX_LINKS_IN_EXCHANGE.min(self.exchange_size + 1);
            return Some(Request::Exchange(self.signed.drain(..count).collect()));
        }
        if !self.may_sign() {
            return None;
        }
        let link = self.unsigned.pop_front()?;
        self.begun.insert(link.record);
        Some(Request::Sign(link))
    }
}

/// Storing answers.
impl Round<'_> {
    pub fn store_answer(&mut self, answer: Answer, job: &Job) -> Result<()> {
        if !matches!(answer, Answer::Fetched(..)) {
            self.google_is_busy = false;
        }
        match answer {
            Answer::Signed(link, Ok(page)) => self.store_article_page(link, page),
            Answer::Signed(link, Err(error)) => {
                self.unsigned.push_front(link);
                self.stop_signing(&error, job)
            }
            Answer::Exchanged(batch, Ok(addresses)) => self.store_addresses(batch, addresses),
            Answer::Exchanged(batch, Err(error)) => {
                self.signed.extend(batch);
                self.may_exchange = false;
                self.stop_signing(&error, job)
            }
            Answer::Fetched(address, found) => {
                self.busy_hosts.remove(address.host());
                self.fetched.insert(address.url, address.record);
                self.store_document(address.record, *found)
            }
        }
    }

    fn store_article_page(&mut self, link: Link, page: ArticlePage) -> Result<()> {
        match page {
            ArticlePage::Signed(signature) => {
                self.project.end_pause(Service::Google)?;
                self.project.save_signature(link.record, &signature)?;
                self.signed.push(SignedLink { link, signature });
                Ok(())
            }
            ArticlePage::Redirected(url) => self.store_address(link.record, url.as_str()),
            ArticlePage::Unusable(why) => self.store_failure(link.record, &why),
        }
    }

    fn store_addresses(&mut self, batch: Vec<SignedLink>, mut addresses: Addresses) -> Result<()> {
        for (position, signed) in batch.into_iter().enumerate() {
            let record = signed.link.record;
            match addresses.remove(&position) {
                Some(Some(url)) => self.store_address(record, &url)?,
                Some(None) => self.store_failure(record, "Google rejected the link's signature")?,
                None if self.asked_again.contains(&record) => {
                    self.store_failure(record, "Google gave no address for the link")?
                }
                None => {
                    self.asked_again.insert(record);
                    self.signed.push(signed);
                }
            }
        }
        Ok(())
    }

    fn store_address(&mut self, record: RecordId, url: &str) -> Result<()> {
        let url = clean_line(url);
        if !is_publishers_address(&url) {
            return self.store_failure(record, "Google's answer is not a publisher's address");
        }
        self.project
            .change_record(record, |document| document.record.url.clone_from(&url))?;
        self.project.forget_signature(record)?;
        self.summary.resolved += 1;
        self.addresses.push_back(Address { record, url });
        Ok(())
    }

    fn store_failure(&mut self, record: RecordId, why: &str) -> Result<()> {
        self.store_document(record, Document::without_text(TextStatus::Failed, why))
    }

    fn store_document(&mut self, record: RecordId, found: Document) -> Result<()> {
        let status = found.text.status.label();
        *self.summary.statuses.entry(status).or_default() += 1;
        let has_text = !found.text.body.is_empty();
        self.project.change_record(record, |document| {
            document.record.fill_from(&found.record);
            // A text that the screener pasted in meanwhile stands.
            if document.text.status == TextStatus::NotTried {
                document.text = found.text;
            }
        })?;
        if has_text {
            self.fallbacks.note_text_of(record);
            Ok(())
        } else {
            self.fall_back_from(record)
        }
    }

    fn fall_back_from(&mut self, record: RecordId) -> Result<()> {
        if let Some(next) = self.fallbacks.next_after(record)
            && let Some(document) = self.project.document(next)?
            && document.awaits_text()
            && !self.begun.contains(&next)
        {
            let links_before = self.unsigned.len();
            self.enqueue(next, document, None);
            // Its event has had its turn, so it goes before the links that wait.
            self.unsigned
                .rotate_right(self.unsigned.len() - links_before);
        }
        Ok(())
    }

    fn stop_signing(&mut self, error: &GoogleError, job: &Job) -> Result<()> {
        if self.summary.stopped.is_some() {
            return Ok(());
        }
        let why = match error {
            GoogleError::Refused(_) => {
                let until = self.project.pause(Service::Google, pause_seconds)?;
                pause_message(&error.to_string(), until)
            }
            GoogleError::Net(_) => {
                format!("Google could not be reached: {error}. Check the network and try again.")
            }
        };
        job.note(&why);
        self.summary.stopped = Some(why);
        Ok(())
    }
}

fn is_publishers_address(url: &str) -> bool {
    Url::parse(url)
        .is_ok_and(|url| matches!(url.scheme(), "http" | "https") && !is_googles_own(&url))
}

/// The pause doubles with each refusal in a row.
fn pause_seconds(earlier_refusals: u32) -> u32 {
    let factor = 2u32.saturating_pow(earlier_refusals);
    FIRST_PAUSE_SECONDS
        .saturating_mul(factor)
        .min(LONGEST_PAUSE_SECONDS)
}

fn pause_message(why: &str, until: Timestamp) -> String {
    let until = local_time(until);
    format!("{why}, so no more links are resolved until {until}. Screening goes on from headlines.")
}
