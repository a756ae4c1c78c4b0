//! The thread that fetches text just ahead of the screener.

use super::Setting;
use crate::app::fulltext::scrape::{self, Scraper};
use crate::app::project::job::{Cancelled, lower_priority};
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::domain::ids::RecordId;
use crate::store::{Project, StoreError};
use crate::tui::state::Tone;
use anyhow::Result;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;

/// How far down the queue to go. Google allows few links, so none is spent on records that may never come up.
const AHEAD: usize = 8;
/// How long to leave it when another process is scraping, and when Google is not answering.
const BUSY_PAUSE: Duration = Duration::from_secs(3);
const STOPPED_PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
struct Wish {
    ranking: Arc<Ranking>,
    in_hand: Vec<RecordId>,
    /// Rises each time that every text is asked for.
    everything: u32,
}

#[derive(Clone)]
pub struct ScraperHandle(watch::Sender<Wish>);

impl ScraperHandle {
    pub fn look_ahead(&self, ranking: Arc<Ranking>, in_hand: Vec<RecordId>) {
        self.0.send_modify(|wish| (wish.ranking, wish.in_hand) = (ranking, in_hand));
    }

    pub fn fetch_everything(&self) {
        self.0.send_modify(|wish| wish.everything += 1);
    }
}

pub(super) fn start(setting: &Setting) -> ScraperHandle {
    let (sender, wishes) = watch::channel(Wish::default());
    setting.spawn(move |setting, review| {
        lower_priority();
        setting
            .job
            .block_on(serve(setting, review, wishes))
            .or_else(|error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) })
    });
    ScraperHandle(sender)
}

fn order(review: &mut Review, wish: &Wish, takes_all: bool) -> Result<Vec<RecordId>> {
    review.refresh()?;
    if review.settings.full_text {
        scrape::wanted(review, &wish.ranking, &wish.in_hand, (!takes_all).then_some(AHEAD))
    } else {
        Ok(Vec::new())
    }
}

async fn serve(setting: &Setting, mut review: Review, mut wishes: watch::Receiver<Wish>) -> Result<()> {
    let (scraper, project) = (Scraper::new(&setting.config), Project::reopen_patiently(&setting.path)?);
    let mut fetched_all = 0;
    while wishes.changed().await.is_ok() {
        let wish = wishes.borrow_and_update().clone();
        let takes_all = wish.everything > fetched_all;
        let mut first = Some(order(&mut review, &wish, takes_all)?).filter(|order| !order.is_empty());
        if first.is_none() {
            fetched_all = wish.everything;
            continue;
        }
        let mut latest = wishes.clone();
        let reorder = || {
            first.take().or_else(|| {
                let wish = latest
                    .has_changed()
                    .ok()
                    .filter(|&changed| changed)
                    .map(|_| latest.borrow_and_update().clone())?;
                let order = order(&mut review, &wish, false).ok()?;
                // A run through everything keeps its list, unless full text has been switched off.
                (!takes_all || !review.settings.full_text).then_some(order)
            })
        };
        let pause = match scraper.run(&project, reorder, false, &setting.job).await {
            Ok(summary) => {
                fetched_all = wish.everything;
                let pause = summary.stopped.is_some().then_some(STOPPED_PAUSE);
                setting.outbox.reply(move |app| {
                    if takes_all {
                        app.note(Tone::Plain, summary.to_string());
                    }
                    app.session
                        .iter_mut()
                        .for_each(|session| session.scrape_failure.clone_from(&summary.stopped));
                });
                pause
            }
            Err(error) if error.is::<Cancelled>() => return Ok(()),
            Err(error) if matches!(error.downcast_ref(), Some(StoreError::Running(..))) => Some(BUSY_PAUSE),
            Err(error) => {
                setting
                    .outbox
                    .deliver(Err(error.context("fetching text failed, and will be tried again")), |_, ()| {});
                Some(STOPPED_PAUSE)
            }
        };
        if let Some(pause) = pause {
            // After a refusal, pages whose addresses are known are still fetched as they are wanted.
            let is_cooling_off = project.paused_until(crate::store::Service::Google)?.is_some();
            if !is_cooling_off {
                tokio::time::sleep(pause).await;
                wishes.mark_changed();
            }
        }
    }
    Ok(())
}
