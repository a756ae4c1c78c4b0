//! The thread that fetches text just ahead of the screener.

use super::message::Message;
use super::thread::Background;
use crate::app::fulltext::scrape::{self, Demand, Reach, Reports, Scraper, Wanted};
use crate::app::project::failures;
use crate::app::project::job::{Cancelled, lower_priority};
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::domain::ids::RecordId;
use anyhow::Result;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;

/// How far down the queue to go. Google allows few links, so none is spent on records that may never come up.
const AHEAD: Reach = Reach::Cards(8);
/// How long to leave it when another process is scraping, and when Google is not answering.
const BUSY_PAUSE: Duration = Duration::from_secs(3);
const STOPPED_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
struct FetchRequest {
    ranking: Arc<Ranking>,
    /// The record on the screen, and those about to be.
    first: Vec<RecordId>,
    /// How often every text has been asked for.
    requests_for_all: u32,
    /// Which reports the last of those requests was for.
    reports: Reports,
    /// The record that was last opened from a list.
    opened: Option<RecordId>,
}

#[derive(Clone)]
pub struct ScraperHandle(watch::Sender<FetchRequest>);

impl ScraperHandle {
    pub(super) fn look_ahead(&self, ranking: Arc<Ranking>, first: Vec<RecordId>) {
        self.0.send_modify(|request| {
            request.ranking = ranking;
            request.first = first;
        });
    }

    pub fn fetch_everything(&self, reports: Reports) {
        self.0.send_modify(|request| {
            request.requests_for_all += 1;
            request.reports = reports;
        });
    }

    /// Fetches this very record's page, even if its event has a text.
    pub fn fetch_opened(&self, record: RecordId) {
        self.0.send_modify(|request| request.opened = Some(record));
    }
}

pub(super) fn start(background: &Background) -> ScraperHandle {
    let (sender, requests) = watch::channel(FetchRequest::default());
    background.spawn("fetching text", move |background, review| {
        lower_priority();
        background.job.block_on(serve(background, review, requests))
    });
    ScraperHandle(sender)
}

fn wanted(review: &mut Review, request: &FetchRequest, reach: Reach) -> Result<Wanted> {
    review.refresh()?;
    if !review.settings.full_text {
        return Ok(Wanted::default());
    }
    let demand = Demand {
        opened: request.opened,
        first: &request.first,
        reach,
        reports: match reach {
            Reach::Everything => request.reports,
            _ => Reports::OneForEachEvent,
        },
    };
    scrape::wanted(review, &request.ranking, &demand)
}

/// A new list for a run that is under way, if the screener has moved on.
fn newer_order(
    review: &mut Review,
    requests: &mut watch::Receiver<FetchRequest>,
    takes_all: bool,
) -> Result<Option<Wanted>> {
    if !requests.has_changed().unwrap_or(false) {
        return Ok(None);
    }
    let request = requests.borrow_and_update().clone();
    let order = wanted(review, &request, AHEAD)?;
    // A run through everything keeps its list, unless full text has been switched off.
    Ok(if takes_all && review.settings.full_text {
        None
    } else {
        Some(order)
    })
}

async fn serve(
    background: &Background,
    mut review: Review,
    mut requests: watch::Receiver<FetchRequest>,
) -> Result<()> {
    let scraper = Scraper::new(review.path(), &background.config)?;
    let mut runs_through_all = 0;
    while requests.changed().await.is_ok() {
        let request = requests.borrow_and_update().clone();
        let takes_all = request.requests_for_all > runs_through_all;
        let order = wanted(
            &mut review,
            &request,
            if takes_all { Reach::Everything } else { AHEAD },
        )?;
        if order.pages.is_empty() && !takes_all {
            continue;
        }
        let mut latest = requests.clone();
        let reorder = || newer_order(&mut review, &mut latest, takes_all);
        let pause = match scraper.run(order, reorder, &background.job).await {
            Ok(summary) => {
                runs_through_all = request.requests_for_all;
                if takes_all {
                    background.job.note(summary.to_string());
                }
                background
                    .outbox
                    .send(Message::FetchingStopped(summary.stopped.clone()));
                if summary.stopped.is_none() {
                    continue;
                }
                STOPPED_PAUSE
            }
            Err(error) if error.is::<Cancelled>() => return Err(error),
            Err(error) if failures::is_running_elsewhere(&error) => BUSY_PAUSE,
            Err(error) => {
                background
                    .outbox
                    .report(&error.context("fetching text failed, and will be tried again"));
                STOPPED_PAUSE
            }
        };
        // After a refusal, pages whose addresses are known are still fetched as they are wanted.
        if !scraper.is_cooling_off()? {
            tokio::time::sleep(pause).await;
            requests.mark_changed();
        }
    }
    Ok(())
}
