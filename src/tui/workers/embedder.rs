//! The thread that embeds, in queue order and at low priority.

use super::message::Message;
use super::thread::Background;
use crate::app::project::job::{Task, lower_priority};
use crate::app::project::review::Review;
use crate::app::ranking::embedding::{Vectoriser, words_alone};
use crate::app::ranking::{Unembedded, embed_records};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Small batches, so that a new order is soon followed and leaving is quick.
const TEXTS_FOR_EACH_CORE: usize = 16;

pub(super) struct EmbedRequest {
    /// The most urgent first.
    pub records: Vec<Unembedded>,
    /// Raised when the user asks for a model that failed to be tried again.
    pub attempt: u32,
}

pub(super) fn start(background: &Background) -> Sender<EmbedRequest> {
    let (sender, requests) = channel();
    background.spawn("embedding", move |background, review| {
        lower_priority();
        let mut worker = EmbedWorker {
            background,
            review,
            vectoriser: None,
            loaded_for: None,
            embedded: FxHashSet::default(),
        };
        while let Ok(request) = requests.recv() {
            worker.work_through(request, &requests)?;
        }
        Ok(())
    });
    sender
}

struct EmbedWorker<'a> {
    background: &'a Background,
    review: Review,
    vectoriser: Option<Vectoriser>,
    /// The model's name, and the attempt.
    loaded_for: Option<(String, u32)>,
    /// The digests of the texts that this thread has done, which a late request may still name.
    embedded: FxHashSet<i64>,
}

impl EmbedWorker<'_> {
    fn work_through(
        &mut self,
        mut request: EmbedRequest,
        newer: &Receiver<EmbedRequest>,
    ) -> Result<()> {
        let mut done = 0;
        loop {
            request = newer.try_iter().last().unwrap_or(request);
            self.review.refresh()?;
            self.follow_settings(request.attempt)?;
            request
                .records
                .retain(|record| !self.embedded.contains(&record.text_digest));
            let size = request
                .records
                .len()
                .min(TEXTS_FOR_EACH_CORE * self.background.config.threads);
            // An empty batch still embeds the criteria.
            let has_worked = self.embed(&request.records[..size])?;
            done += size;
            let left = if has_worked {
                request.records.len() - size
            } else {
                0
            };
            self.background
                .job
                .step(Task::Embedding, done, done + left)?;
            if left == 0 {
                return Ok(());
            }
        }
    }

    fn follow_settings(&mut self, attempt: u32) -> Result<()> {
        let wanted = Some((self.review.settings.model.clone(), attempt));
        if self.loaded_for == wanted {
            return Ok(());
        }
        self.loaded_for = wanted;
        self.embedded.clear();
        self.background.outbox.send(Message::ModelFailed(None));
        match Vectoriser::new(&self.review.settings.model, &self.background.config) {
            Ok(vectoriser) => self.vectoriser = vectoriser,
            Err(error) => self.give_up(error)?,
        }
        Ok(())
    }

    /// Returns whether there was a model to do it with.
    fn embed(&mut self, batch: &[Unembedded]) -> Result<bool> {
        let Some(vectoriser) = &mut self.vectoriser else {
            return Ok(false);
        };
        if !self.review.settings.ranker.uses_embeddings() {
            return Ok(false);
        }
        let records: Vec<_> = batch.iter().map(|item| item.record).collect();
        if let Err(error) = embed_records(&self.review, vectoriser, &records, &self.background.job)
        {
            self.give_up(error)?;
            return Ok(false);
        }
        self.embedded
            .extend(batch.iter().map(|item| item.text_digest));
        Ok(true)
    }

    fn give_up(&mut self, error: anyhow::Error) -> Result<()> {
        self.vectoriser = None;
        self.background
            .outbox
            .send(Message::ModelFailed(Some(words_alone(error)?)));
        Ok(())
    }
}
