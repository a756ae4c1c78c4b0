//! All that the event loop can be told.

use super::snapshot::Snapshot;
use crate::app::project::job::{Cancelled, Job, Progress};
use crate::app::screening::card::Card;
use crate::app::screening::session::DecidedIn;
use crate::domain::ids::RecordId;
use crate::domain::text::printable;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Instant;

pub enum Message {
    /// Keys that were read together, and when.
    Input(Vec<crossterm::event::Event>, Instant),
    Suspend,
    HangUp,
    /// Something for the screens to take in.
    Event(Event),
    Snapshot(Box<Snapshot>),
    Progress(Progress),
    /// A write is on disk, or has failed for good.
    WriteEnded(Option<Saved>),
    /// A write failed for a reason that may pass, and will be tried again.
    WriteHeld(String),
    JobEnded(u64),
    Failed(String),
    /// Why the model cannot be used, or `None` once it may work again.
    ModelFailed(Option<String>),
    /// Why Google's links are not being resolved, or `None` once they are.
    FetchingStopped(Option<String>),
}

/// What every open screen hears of.
pub enum Event {
    /// A [`super::Pending`] has its answer.
    Answered,
    /// Records, decisions, remarks or settings have changed, by this screener's hand or another's.
    Changed,
    /// The queue has a new order, or other screeners may have let records go.
    Reordered,
    /// These records have been decided or skipped.
    Decided(Vec<RecordId>),
    /// An undo has returned this record to where it was decided.
    Returned(Box<Card>, DecidedIn),
    /// A search has begun to fill the queue.
    Searching,
    /// The screen has come into view, or gone out of it. Only that screen hears of it.
    Shown,
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    /// About a verdict: cut to one line, or the text above it would jump.
    Verdict,
    Included,
    Attention,
}

/// What the status line says.
#[derive(Clone, Debug)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

impl Notice {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self {
            tone,
            text: printable(text.as_ref()),
        }
    }
}

/// What follows from a write, once it is on disk.
pub struct Saved {
    pub notice: Notice,
    pub event: Option<Event>,
}

impl Saved {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self {
            notice: Notice::new(tone, text),
            event: None,
        }
    }

    pub fn saying(text: impl AsRef<str>) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub fn and(self, event: Event) -> Self {
        Self {
            event: Some(event),
            ..self
        }
    }
}

/// A message on its way. One from a project that has been closed since is never opened.
pub struct Envelope {
    message: Message,
    is_void: Arc<AtomicBool>,
}

impl Envelope {
    pub fn open(self) -> Option<Message> {
        if self.is_void.load(Ordering::Relaxed) {
            None
        } else {
            Some(self.message)
        }
    }
}

#[derive(Clone)]
pub struct Outbox {
    sender: Sender<Envelope>,
    is_closed: Arc<AtomicBool>,
}

impl Outbox {
    pub fn new(sender: Sender<Envelope>) -> Self {
        Self {
            sender,
            is_closed: Arc::default(),
        }
    }

    /// An outbox that can be closed by itself, so that one project's messages never reach the next.
    pub(super) fn scoped(&self) -> Self {
        Self::new(self.sender.clone())
    }

    pub(super) fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    pub fn send(&self, message: Message) {
        // The event loop may have ended, and then nobody needs to know.
        let _ = self.sender.send(Envelope {
            message,
            is_void: self.is_closed.clone(),
        });
    }

    pub(super) fn report(&self, error: &anyhow::Error) {
        if error.is::<Cancelled>() {
            self.send(Message::Progress(Progress::Note(
                "Stopped; what was done so far is saved.".to_owned(),
            )));
        } else {
            self.send(Message::Failed(format!("{error:#}")));
        }
    }

    /// A job that shows its progress, and calls `on_saved` whenever some of its work has reached the file.
    pub(super) fn job(&self, on_saved: impl Fn() + Send + Sync + 'static) -> Job {
        let outbox = self.clone();
        Job::new(move |progress| {
            if matches!(progress, Progress::Step { .. }) {
                on_saved();
            }
            outbox.send(Message::Progress(progress));
        })
    }
}
