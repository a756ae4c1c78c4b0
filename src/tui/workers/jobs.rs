//! Work that the user starts and that takes a while. Each piece runs on a thread of its own.

use super::message::{Message, Outbox};
use super::pending::Pending;
use super::project::Workers;
use super::thread::without_panic;
use crate::app::project::job::{Job, lower_priority};
use anyhow::Result;
use std::sync::atomic::{AtomicU64, Ordering};

static JOBS_STARTED: AtomicU64 = AtomicU64::new(0);

pub struct JobId {
    pub number: u64,
    pub job: Job,
}

/// `summary` words a result that no screen waits for any more.
pub fn spawn_job<T: Send + 'static>(
    outbox: &Outbox,
    workers: Option<&Workers>,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
    summary: fn(T) -> String,
) -> (JobId, Pending<T>) {
    let outbox = workers.map_or(outbox, |workers| &workers.outbox).clone();
    let session = workers.map(|workers| workers.session.clone());
    let wake = move || {
        if let Some(session) = &session {
            session.wake();
        }
    };
    let job = outbox.job(wake.clone());
    let number = JOBS_STARTED.fetch_add(1, Ordering::Relaxed);
    let id = JobId {
        number,
        job: job.clone(),
    };
    let (pending, reply) = Pending::new(&outbox);
    std::thread::spawn(move || {
        lower_priority();
        let result = without_panic(|| work(&job));
        wake();
        outbox.send(Message::JobEnded(number));
        let text = reply.send(result).map(summary).unwrap_or_default();
        if !text.is_empty() {
            job.note(text);
        }
    });
    (id, pending)
}
