//! What the background threads of a project start from.

use super::message::Outbox;
use crate::app::project::config::Config;
use crate::app::project::job::{Cancelled, Job};
use crate::app::project::review::Review;
use anyhow::{Result, anyhow};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Duration;

/// A panic costs one piece of work, not the screener's sitting.
pub(super) fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let what = owned
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or("no details");
        Err(anyhow!(
            "an internal error stopped this work ({what}); saved decisions are safe"
        ))
    })
}

#[derive(Clone)]
pub(super) struct Background {
    pub path: PathBuf,
    pub config: Config,
    pub outbox: Outbox,
    /// Cancelled when the project is closed.
    pub job: Job,
    /// Dropped when a thread ends, which is how closing knows that all have.
    pub _is_running: Sender<()>,
}

impl Background {
    /// `name` says what has stopped, should the thread fail.
    pub fn spawn(
        &self,
        name: &'static str,
        work: impl FnOnce(&Self, Review) -> Result<()> + Send + 'static,
    ) {
        self.spawn_after(Duration::ZERO, name, work);
    }

    pub fn spawn_after(
        &self,
        delay: Duration,
        name: &'static str,
        work: impl FnOnce(&Self, Review) -> Result<()> + Send + 'static,
    ) {
        let background = self.clone();
        std::thread::spawn(move || {
            std::thread::sleep(delay);
            let result = without_panic(|| {
                work(
                    &background,
                    Review::in_background(&background.path, &background.config)?,
                )
            });
            if let Err(error) = result
                && !error.is::<Cancelled>()
            {
                background.outbox.report(&error.context(format!(
                    "{name} has stopped until the project is opened again"
                )));
            }
        });
    }
}
