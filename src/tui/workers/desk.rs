//! The thread that reads and writes for the screener. A write that fails is held, and tried again.

use super::ranker::RankerHandle;
use super::scraper::ScraperHandle;
use super::{Outbox, contained};
use crate::app::output::yields::query_terms;
use crate::app::ranking::Ranking;
use crate::app::screening::browse::Catalogue;
use crate::app::screening::card::Card;
use crate::app::screening::session::{QueueKind, ScreeningSession};
use crate::app::screening::status::Status;
use crate::domain::ids::RecordId;
use crate::domain::search::SearchEntry;
use crate::domain::settings::Settings;
use crate::store::{Stamp, StoreError};
use crate::tui::state::App;
use anyhow::Result;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// How often to look for other processes' changes, and to try a held write again.
const POLL: Duration = Duration::from_secs(2);
/// With no saved order, the first record waits this long for the ranker.
const FIRST_RANKING_WAIT: Duration = Duration::from_millis(200);
/// A project with more stories than this will not be ranked in that time anyway.
const QUICKLY_RANKED: usize = 5_000;

/// What the screens show of the project as a whole.
pub struct Snapshot {
    pub stamp: Stamp,
    pub reviewer: String,
    pub status: Status,
    pub settings: Settings,
    pub focus_tag: Option<String>,
    pub include_terms: Vec<String>,
    pub last_run: Vec<SearchEntry>,
    pub tags: Vec<String>,
}

impl Snapshot {
    fn new(desk: &ScreeningSession) -> Result<Self> {
        let (review, mut searches) = (&desk.review, desk.review.project.searches()?);
        let last_run = searches.last().map(|search| search.run);
        searches.retain(|search| Some(search.run) == last_run);
        let own_terms = Some(review.settings.include_terms.clone()).filter(|terms| !terms.is_empty());
        let tags: std::collections::BTreeSet<_> = review.annotations.tags.values().flatten().collect();
        Ok(Self {
            stamp: review.stamp,
            reviewer: review.reviewer.clone(),
            status: Status::new(review, desk.skipped_count())?,
            settings: review.settings.clone(),
            focus_tag: review.focus_tag.clone(),
            include_terms: own_terms.map_or_else(|| query_terms(review), Ok)?,
            last_run: searches,
            tags: tags.into_iter().cloned().collect(),
        })
    }
}

type Question = Box<dyn FnOnce(&mut Bench) + Send>;
/// Fails only with what may pass: a full disk, a lock.
type Write = Box<dyn FnMut(&mut Bench) -> Result<()> + Send>;

pub enum Order {
    Ask(Question),
    Write(Write),
    Ranked(Arc<Ranking>),
    Wake,
    Stop,
}

#[derive(Clone)]
pub struct DeskHandle {
    orders: Sender<Order>,
    outbox: Outbox,
}

impl DeskHandle {
    pub(super) fn new(outbox: Outbox) -> (Self, Receiver<Order>) {
        let (orders, receiver) = channel();
        (Self { orders, outbox }, receiver)
    }

    /// The thread ends only when its project is closed.
    pub(super) fn send(&self, order: Order) {
        let _ = self.orders.send(order);
    }

    pub fn wake(&self) {
        self.send(Order::Wake);
    }

    pub(super) fn stop(&self) {
        self.send(Order::Stop);
    }

    pub fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Bench) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        let outbox = self.outbox.clone();
        self.send(Order::Ask(Box::new(move |bench| outbox.deliver(contained(|| work(bench)), then))));
    }

    /// Like `ask`, where `then` must hear of a failure too.
    pub fn try_ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Bench) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, Result<T>) + Send + 'static,
    ) {
        self.ask(|bench| Ok(contained(|| work(bench))), then);
    }
}

impl App {
    /// Writes in the order of the calls. `then` runs once this write is on disk.
    pub fn write<T: Send + 'static>(
        &mut self,
        mut work: impl FnMut(&mut Bench) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let Some(session) = &mut self.session else { return };
        session.unsaved += 1;
        let mut then = Some(then);
        session.workers.desk.send(Order::Write(Box::new(move |bench| {
            let result = match contained(|| work(bench)) {
                Err(error) if error.downcast_ref().is_some_and(StoreError::may_pass) => return Err(error),
                result => result,
            };
            bench.outbox.reply(|app| {
                app.session.iter_mut().for_each(|session| {
                    (session.unsaved, session.write_failure) = (session.unsaved - 1, None)
                })
            });
            let then = then.take();
            bench.outbox.deliver(result, |app, value| {
                then.into_iter().zip([value]).for_each(|(then, value)| then(app, value));
                app.reload_listing();
                app.reload_picked();
                app.deal();
            });
            Ok(())
        })));
    }
}

pub struct Bench {
    pub desk: ScreeningSession,
    pub catalogue: Catalogue,
    outbox: Outbox,
    ranker: RankerHandle,
    scraper: ScraperHandle,
    held: VecDeque<Write>,
    published: Stamp,
    /// Since when there have been records but no order for them.
    unranked_since: Option<Instant>,
    wants_deal: bool,
}

pub(super) fn start(
    desk: ScreeningSession,
    orders: Receiver<Order>,
    outbox: Outbox,
    ranker: RankerHandle,
    scraper: ScraperHandle,
) -> Result<(Receiver<bool>, Snapshot)> {
    let (snapshot, (done, result)) = (Snapshot::new(&desk)?, channel());
    let mut bench = Bench {
        published: snapshot.stamp,
        desk,
        catalogue: Catalogue::default(),
        outbox,
        ranker,
        scraper,
        held: VecDeque::new(),
        unranked_since: None,
        wants_deal: false,
    };
    std::thread::spawn(move || {
        bench.serve(&orders);
        bench.flush();
        let is_saved = bench.held.is_empty();
        // The order only saves time at the next start.
        let _ = (is_saved && !bench.desk.ranking.scored.is_empty())
            .then(|| bench.desk.ranking.save(&bench.desk.review));
        drop(bench);
        done.send(is_saved)
    });
    Ok((result, snapshot))
}

impl Bench {
    fn serve(&mut self, orders: &Receiver<Order>) {
        loop {
            match orders.recv_timeout(if self.unranked_since.is_some() { FIRST_RANKING_WAIT } else { POLL }) {
                Ok(Order::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Order::Ask(question)) => question(self),
                Ok(Order::Write(write)) => {
                    self.held.push_back(write);
                    self.flush();
                }
                Ok(Order::Ranked(ranking)) => self.take_ranking(ranking),
                Ok(Order::Wake) => drop(self.desk.review.refresh()),
                Err(RecvTimeoutError::Timeout) => {
                    self.flush();
                    // A file that is locked now is read at the next turn.
                    let _ = self.desk.review.refresh();
                    if std::mem::take(&mut self.wants_deal) {
                        self.outbox.reply(App::deal);
                    }
                }
            }
            if self.published != self.desk.review.stamp {
                self.publish();
            }
        }
    }

    fn flush(&mut self) {
        while let Some(mut write) = self.held.pop_front() {
            if let Err(error) = write(self) {
                self.held.push_front(write);
                return self.outbox.reply(move |app| {
                    app.session
                        .iter_mut()
                        .for_each(|session| session.write_failure = Some(format!("{error:#}")))
                });
            }
        }
    }

    pub fn publish(&mut self) {
        self.ranker.wake();
        if let Ok(snapshot) = Snapshot::new(&self.desk) {
            self.published = snapshot.stamp;
            self.outbox.reply(|app| app.take_snapshot(snapshot));
        }
    }

    /// An order from before an undo or a change of settings is dropped; a newer one is on its way.
    fn take_ranking(&mut self, ranking: Arc<Ranking>) {
        let now = self.desk.review.stamp;
        if ranking.stamp.undos >= now.undos && ranking.stamp.settings >= now.settings {
            self.desk.ranking = ranking;
            self.outbox.reply(App::deal);
        }
    }

    /// The record on the screen as it is now, and those to follow it.
    pub fn deal(
        &mut self,
        pile: QueueKind,
        holds: &[RecordId],
        showing: Option<RecordId>,
        count: usize,
    ) -> Result<(Option<Card>, Vec<Card>)> {
        self.wants_deal = true;
        let (stories, desk) = (self.desk.review.records.len(), &mut self.desk);
        let is_unranked =
            showing.is_none() && desk.ranking.scored.is_empty() && (1..=QUICKLY_RANKED).contains(&stories);
        self.unranked_since = is_unranked.then(|| self.unranked_since.unwrap_or_else(Instant::now));
        if self.unranked_since.is_some_and(|since| since.elapsed() < FIRST_RANKING_WAIT) {
            return Ok((None, Vec::new()));
        }
        // A held decision is not in the file, so its record would be dealt again.
        anyhow::ensure!(self.held.is_empty(), "a change is waiting to be saved");
        desk.queue_kind = pile;
        let hand = desk.deal(holds, showing, count)?;
        // An empty hand may fill when another screener leaves, which changes nothing else in the file.
        self.wants_deal = showing.is_none()
            && hand.is_empty()
            && self.published == desk.review.stamp
            && desk.review.with_standing(Default::default()).next().is_some();
        self.scraper
            .look_ahead(desk.ranking.clone(), showing.into_iter().chain(hand.iter().copied()).collect());
        let current = showing
            .filter(|&story| desk.review.kept_record(story).is_ok())
            .map(|story| desk.card(story))
            .transpose()?;
        Ok((current, hand.into_iter().map(|story| desk.card(story)).collect::<Result<_>>()?))
    }
}
