//! The thread that ranks. One ranking runs at a time, and all the changes made meanwhile go into the next.

use super::embedder::EmbedRequest;
use super::message::Outbox;
use super::pending::Pending;
use super::thread::{Background, without_panic};
use crate::app::project::review::{Review, Stamp};
use crate::app::ranking::{RankEngine, Ranking, language_advice};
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
    fn send(&self, request: Request) {
        // The thread ends only when its project is closed, or after it has shown why.
        let _ = self.requests.send(request);
    }

    pub(super) fn wake(&self) {
        self.send(Request::Wake);
    }

    pub(super) fn stop(&self) {
        self.send(Request::Stop);
    }

    pub fn retry_model(&self) {
        self.send(Request::RetryModel);
    }

    pub fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut RankEngine, &Review) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (pending, reply) = Pending::new(&self.outbox);
        self.send(Request::Ask(Box::new(move |engine, review| {
            if reply.is_wanted() {
                reply.send(without_panic(|| work(engine, review)));
            }
        })));
        pending
    }
}

pub(super) fn start(
    background: &Background,
    embedder: Sender<EmbedRequest>,
    on_ranked: impl Fn(Arc<Ranking>) + Send + 'static,
) -> RankerHandle {
    let (requests, receiver) = channel();
    background.spawn("ranking", move |background, review| {
        let mut worker = RankWorker {
            background,
            review,
            engine: RankEngine::new(&background.config),
            embedder,
            on_ranked: &on_ranked,
            ranked: None,
            rests_until: Instant::now(),
            model_attempt: 0,
            has_checked_language: false,
        };
        worker.serve(&receiver);
        Ok(())
    });
    RankerHandle {
        requests,
        outbox: background.outbox.clone(),
    }
}

struct RankWorker<'a> {
    background: &'a Background,
    review: Review,
    engine: RankEngine,
    embedder: Sender<EmbedRequest>,
    on_ranked: &'a dyn Fn(Arc<Ranking>),
    /// The state of the file that was last ranked.
    ranked: Option<Stamp>,
    rests_until: Instant,
    model_attempt: u32,
    has_checked_language: bool,
}

impl RankWorker<'_> {
    fn serve(&mut self, requests: &Receiver<Request>) {
        // Indexing that was cut short is finished first, but a project that cannot be written can still be read.
        if let Err(error) = self.review.index_changes(&self.background.job) {
            self.background.outbox.report(&error);
        }
        let mut questions: Vec<Question> = Vec::new();
        loop {
            if let Err(error) = without_panic(|| self.rank()) {
                self.background
                    .outbox
                    .report(&error.context("ranking failed, and will be tried again"));
                self.engine = RankEngine::new(&self.background.config);
                self.rests_until = Instant::now() + RETRY;
            }
            for question in questions.drain(..) {
                question(&mut self.engine, &self.review);
            }
            for request in [self.wait(requests)].into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Wake => {}
                    Request::RetryModel => {
                        self.model_attempt += 1;
                        self.ranked = None;
                    }
                    Request::Ask(question) => questions.push(question),
                    Request::Stop => return,
                }
            }
        }
    }

    fn wait(&self, requests: &Receiver<Request>) -> Request {
        if !self.engine.is_behind(&self.review) {
            return requests.recv().unwrap_or(Request::Stop);
        }
        let rest = self.rests_until.saturating_duration_since(Instant::now());
        requests.recv_timeout(rest).unwrap_or(Request::Wake)
    }

    fn rank(&mut self) -> Result<()> {
        self.review.refresh()?;
        let review = &self.review;
        let started = Instant::now();
        let has_new_settings = self
            .ranked
            .is_none_or(|stamp| stamp.settings != review.stamp.settings);
        let rebuilds =
            self.engine.is_behind(review) && (has_new_settings || started >= self.rests_until);
        let work = |stamp: Stamp| [stamp.actions, stamp.undos, stamp.remarks];
        if rebuilds {
            self.engine.sync(review)?;
        } else if self.ranked.map(work) == Some(work(review.stamp)) {
            return Ok(());
        }
        let ranking = Arc::new(self.engine.rank(review));
        self.ranked = Some(ranking.stamp);
        (self.on_ranked)(ranking.clone());
        if rebuilds {
            self.rests_until = Instant::now() + started.elapsed() * REST;
        }
        let request = EmbedRequest {
            records: self.engine.unembedded(review, &ranking),
            attempt: self.model_attempt,
        };
        // The embedder ends only with this thread, or after it has shown why.
        let _ = self.embedder.send(request);
        if !review.records.is_empty() && !self.has_checked_language {
            self.has_checked_language = true;
            if let Some(advice) = language_advice(review, &self.background.config)? {
                self.background.job.note(advice);
            }
        }
        Ok(())
    }
}
