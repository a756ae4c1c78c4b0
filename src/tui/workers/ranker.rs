//! The thread that ranks. One ranking runs at a time, and all the changes made meanwhile go into the next.

use super::embedder::Wanted;
use super::session::Order;
use super::{Outbox, Setting, contained};
use crate::app::project::indexing::index_changes;
use crate::app::project::review::Review;
use crate::app::ranking::{RankEngine, language_advice};
use crate::store::Stamp;
use crate::tui::state::App;
use anyhow::Result;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// While texts and vectors stream in, the features rest this many times as long as they took to build.
const REST: u32 = 4;
const RETRY: Duration = Duration::from_secs(5);

type Question = Box<dyn FnOnce(&mut RankEngine, &Review) + Send>;

enum Request {
    Wake,
    RetryModel,
    Ask(Question),
    Stop,
}

#[derive(Clone)]
pub struct RankerHandle {
    requests: Sender<Request>,
    outbox: Outbox,
}

impl RankerHandle {
    /// The thread ends only when its project is closed, or after it has shown why.
    fn send(&self, request: Request) {
        let _ = self.requests.send(request);
    }

    pub fn wake(&self) {
        self.send(Request::Wake);
    }

    pub fn retry_model(&self) {
        self.send(Request::RetryModel);
    }

    pub(super) fn stop(&self) {
        self.send(Request::Stop);
    }

    pub fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut RankEngine, &Review) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        let outbox = self.outbox.clone();
        self.send(Request::Ask(Box::new(move |engine, review| {
            outbox.deliver(contained(|| work(engine, review)), then)
        })));
    }
}

pub(super) fn start(setting: &Setting, embedder: Sender<Wanted>) -> RankerHandle {
    let (requests, receiver) = channel();
    setting.spawn(move |setting, review| {
        let engine = RankEngine::new(&setting.config);
        Ranker {
            setting,
            review,
            engine,
            embedder,
            ranked: None,
            rests_until: Instant::now(),
            attempt: 0,
            has_advised: false,
        }
        .serve(&receiver);
        Ok(())
    });
    RankerHandle { requests, outbox: setting.outbox.clone() }
}

struct Ranker<'a> {
    setting: &'a Setting,
    review: Review,
    engine: RankEngine,
    embedder: Sender<Wanted>,
    ranked: Option<Stamp>,
    rests_until: Instant,
    attempt: u32,
    has_advised: bool,
}

impl Ranker<'_> {
    fn serve(&mut self, requests: &Receiver<Request>) {
        // A matching that was cut short is finished first, but a project that cannot be written can still be read.
        self.setting.outbox.deliver(index_changes(&self.review.project, &self.setting.job), |_, ()| {});
        let mut questions: Vec<Question> = Vec::new();
        loop {
            if let Err(error) = contained(|| self.rank()) {
                self.setting
                    .outbox
                    .deliver(Err(error.context("ranking failed, and will be tried again")), |_, ()| {});
                (self.engine, self.rests_until) =
                    (RankEngine::new(&self.setting.config), Instant::now() + RETRY);
            }
            questions.drain(..).for_each(|question| question(&mut self.engine, &self.review));
            let first = match self.engine.is_behind(&self.review) {
                true => requests
                    .recv_timeout(self.rests_until.saturating_duration_since(Instant::now()))
                    .unwrap_or(Request::Wake),
                false => requests.recv().unwrap_or(Request::Stop),
            };
            for request in [first].into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Wake => {}
                    Request::RetryModel => (self.attempt, self.ranked) = (self.attempt + 1, None),
                    Request::Ask(question) => questions.push(question),
                    Request::Stop => return,
                }
            }
        }
    }

    fn rank(&mut self) -> Result<()> {
        self.review.refresh()?;
        let (review, started) = (&self.review, Instant::now());
        let has_new_settings = self.ranked.is_none_or(|stamp| stamp.settings != review.stamp.settings);
        let rebuilds = self.engine.is_behind(review) && (has_new_settings || started >= self.rests_until);
        if rebuilds {
            self.engine.sync(review)?;
        }
        let decided = |stamp: Stamp| (stamp.actions, stamp.undos, stamp.remarks);
        if !rebuilds && self.ranked.map(decided) == Some(decided(review.stamp)) {
            return Ok(());
        }
        let ranking = Arc::new(self.engine.rank(review));
        self.ranked = Some(ranking.stamp);
        self.setting.desk.send(Order::Ranked(ranking.clone()));
        if rebuilds {
            self.rests_until = Instant::now() + started.elapsed() * REST;
        }
        // The embedder ends only with this thread, or after it has shown why.
        let _ = self
            .embedder
            .send(Wanted { stories: self.engine.unembedded(review, &ranking), attempt: self.attempt });
        if !review.records.is_empty() && !std::mem::replace(&mut self.has_advised, true) {
            language_advice(review, &self.setting.config)?.inspect(|advice| self.setting.job.note(advice));
        }
        Ok(())
    }
}
