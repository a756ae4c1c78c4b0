//! The thread that embeds, in queue order and at low priority.

use super::Setting;
use crate::app::project::job::{Cancelled, Task, lower_priority};
use crate::app::project::review::Review;
use crate::app::ranking::embedding::Vectoriser;
use crate::app::ranking::{embed_records, words_alone};
use crate::domain::ids::RecordId;
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Small batches, so that a new order is soon followed and leaving is quick.
const TEXTS_FOR_EACH_CORE: usize = 16;

pub struct Wanted {
    /// Each story with the digest of its text, the most urgent first.
    pub stories: Vec<(RecordId, i64)>,
    /// Rises when the user asks for a model that failed to be tried again.
    pub attempt: u32,
}

pub(super) fn start(setting: &Setting) -> Sender<Wanted> {
    let (sender, receiver) = channel();
    setting.spawn(move |setting, review| serve(setting, review, &receiver));
    sender
}

fn serve(setting: &Setting, mut review: Review, lists: &Receiver<Wanted>) -> Result<()> {
    lower_priority();
    let (mut vectoriser, mut loaded_for, mut done) = (None, None, FxHashSet::default());
    let report = |failure: Option<String>| setting.outbox.reply(|app| app.take_model_failure(failure));
    while let Ok(mut wanted) = lists.recv() {
        let mut count = 0;
        loop {
            wanted = lists.try_iter().last().unwrap_or(wanted);
            review.refresh()?;
            let model = (review.settings.model.clone(), wanted.attempt);
            if loaded_for.replace(model.clone()) != Some(model) {
                done.clear();
                report(None);
                vectoriser = Vectoriser::new(&review.settings.model, &setting.config)
                    .inspect_err(|error| report(Some(words_alone(error))))
                    .unwrap_or_default();
            }
            let Some(active) = vectoriser.as_mut().filter(|_| review.settings.ranker.uses_embeddings())
            else {
                break;
            };
            wanted.stories.retain(|(_, text)| !done.contains(text));
            let (stories, texts): (Vec<_>, Vec<_>) =
                wanted.stories.iter().take(TEXTS_FOR_EACH_CORE * setting.config.threads).copied().unzip();
            let before = review.stamp.vectors;
            match embed_records(&review, active, &stories, &setting.job) {
                Err(error) if error.is::<Cancelled>() => return Ok(()),
                Err(error) => {
                    vectoriser = None;
                    report(Some(words_alone(&error)));
                }
                // The criteria alone may have been embedded.
                Ok(()) if stories.is_empty() && review.project.stamp()?.vectors == before => break,
                Ok(()) => {}
            }
            count += stories.len();
            done.extend(texts);
            let left = if vectoriser.is_some() { wanted.stories.len() - stories.len() } else { 0 };
            if setting.job.step(Task::Embedding, count, count + left).is_err() {
                return Ok(());
            }
        }
    }
    Ok(())
}
