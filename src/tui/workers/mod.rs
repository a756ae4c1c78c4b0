//! The threads behind the screens. Each has its own connection to the project, and replies with a step
//! for the event loop to take.

pub mod desk;
mod embedder;
pub mod jobs;
pub mod ranker;
pub mod scraper;

use super::state::{App, Meter, Step, Tone};
use crate::app::project::config::Config;
use crate::app::project::job::{Cancelled, Job, Progress};
use crate::app::project::review::Review;
use crate::app::screening::session::ScreeningSession;
use crate::store::Project;
use anyhow::{Result, anyhow};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// How long to wait, on leaving, for work whose results can be made again.
const BACKGROUND_WAIT: Duration = Duration::from_millis(400);

pub enum Event {
    Input(Vec<crossterm::event::Event>, Instant),
    Reply(Step),
    /// Like a reply, but not worth a frame of its own.
    Progress(Step),
    Suspend,
    HangUp,
}

#[derive(Clone)]
pub struct Outbox {
    sender: Sender<Event>,
    is_closed: Arc<AtomicBool>,
}

impl Outbox {
    pub fn new(sender: Sender<Event>) -> Self {
        Self { sender, is_closed: Arc::default() }
    }

    /// An outbox that can be closed by itself, so that one project's replies never reach the next.
    pub fn scoped(&self) -> Self {
        Self::new(self.sender.clone())
    }

    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    /// The event loop may have ended, and then nobody needs to know.
    pub fn send(&self, event: Event) {
        let _ = self.sender.send(event);
    }

    fn unless_closed(&self, step: impl FnOnce(&mut App) + Send + 'static) -> Step {
        let is_closed = self.is_closed.clone();
        Box::new(move |app| {
            if !is_closed.load(Ordering::Relaxed) {
                step(app);
            }
        })
    }

    pub fn reply(&self, step: impl FnOnce(&mut App) + Send + 'static) {
        self.send(Event::Reply(self.unless_closed(step)));
    }

    /// Hands a value to `then`, or shows the error.
    pub fn deliver<T: Send + 'static>(
        &self,
        result: Result<T>,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) {
        self.reply(move |app| match result {
            Ok(value) => then(app, value),
            Err(error) if error.is::<Cancelled>() => {
                app.note(Tone::Plain, "Stopped; what was done so far is saved.")
            }
            Err(error) => app.fail(&error),
        });
    }

    /// A job that shows its progress, and calls `on_saved` whenever some of its work has reached the file.
    fn job(&self, on_saved: impl Fn() + Send + Sync + 'static) -> Job {
        let outbox = self.clone();
        Job::new(move |progress| match progress {
            Progress::Note(text) => outbox.reply(move |app| app.note(Tone::Plain, text)),
            Progress::Step { task, done, total } => {
                on_saved();
                outbox.send(Event::Progress(outbox.unless_closed(move |app| {
                    let since = app
                        .meters
                        .remove(&task)
                        .filter(|meter| meter.done <= done)
                        .map_or((Instant::now(), done), |meter| meter.since);
                    app.meters.extend((done < total).then_some((task, Meter { done, total, since })));
                })));
            }
        })
    }
}

/// A panic costs one piece of work, not the screener's session.
fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let what =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!(
            "an internal error stopped this work ({}); saved decisions are safe",
            what.unwrap_or("no details")
        ))
    })
}

/// What each background thread starts from.
#[derive(Clone)]
struct Setting {
    path: PathBuf,
    config: Config,
    outbox: Outbox,
    desk: session::DeskHandle,
    job: Job,
    /// Dropped when the thread ends.
    _is_running: Sender<()>,
}

impl Setting {
    fn spawn(&self, work: impl FnOnce(&Self, Review) -> Result<()> + Send + 'static) {
        let setting = self.clone();
        std::thread::spawn(move || {
            let result = contained(|| work(&setting, open_review(&setting.path, &setting.config)?));
            setting.outbox.deliver(result, |_, ()| {});
        });
    }
}

fn open_review(path: &Path, config: &Config) -> Result<Review> {
    Review::new(Project::reopen_patiently(path)?, &config.reviewer)
}

pub struct Workers {
    pub desk: session::DeskHandle,
    pub ranker: ranker::RankerHandle,
    pub scraper: scraper::ScraperHandle,
    background: Job,
    desk_result: Receiver<bool>,
    others_running: Receiver<()>,
}

pub fn start(project: Project, config: &Config, outbox: &Outbox) -> Result<(Workers, session::Snapshot)> {
    let path = project.path().to_owned();
    let desk = ScreeningSession::new(Review::new(project, &config.reviewer)?)?;
    let (desk_handle, desk_orders) = session::DeskHandle::new(outbox.clone());
    let (is_running, others_running) = channel();
    let waker = desk_handle.clone();
    let background = outbox.job(move || waker.wake());
    let setting = Setting {
        path,
        config: config.clone(),
        outbox: outbox.clone(),
        desk: desk_handle.clone(),
        job: background.clone(),
        _is_running: is_running,
    };
    let (ranker, scraper) = (ranker::start(&setting, embedder::start(&setting)), scraper::start(&setting));
    let (desk_result, snapshot) =
        desk::start(desk, desk_orders, outbox.clone(), ranker.clone(), scraper.clone())?;
    Ok((Workers { desk: desk_handle, ranker, scraper, background, desk_result, others_running }, snapshot))
}

impl Workers {
    /// Returns whether every write reached the disk.
    pub fn stop(self, patience: Duration) -> bool {
        self.background.cancel();
        self.ranker.stop();
        self.desk.stop();
        let is_saved = self.desk_result.recv_timeout(patience).unwrap_or(false);
        let _ = self.others_running.recv_timeout(BACKGROUND_WAIT);
        is_saved
    }
}
