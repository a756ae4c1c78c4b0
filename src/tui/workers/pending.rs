//! An answer that a worker has yet to give. A screen keeps it, and looks at it on [`Event::Answered`].

use super::message::{Event, Message, Outbox};
use anyhow::Result;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The value, or why there is none.
type Slot<T> = Mutex<Option<Result<T, String>>>;

/// Dropping or replacing it withdraws the question, so a late answer can never be taken for a newer one.
pub struct Pending<T>(Option<Arc<Slot<T>>>);

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Pending<T> {
    pub(super) fn new(outbox: &Outbox) -> (Self, Reply<T>) {
        let slot = Arc::new(Slot::default());
        let reply = Reply {
            slot: Arc::downgrade(&slot),
            outbox: outbox.clone(),
        };
        (Self(Some(slot)), reply)
    }

    pub fn is_waiting(&self) -> bool {
        self.0.is_some()
    }

    /// The outcome, once, when it has come.
    pub fn take_outcome(&mut self) -> Option<Result<T, String>> {
        let outcome = self
            .0
            .as_ref()?
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()?;
        self.0 = None;
        Some(outcome)
    }

    /// The answer, once, when it has come. A failure has been shown and logged already.
    pub fn take(&mut self) -> Option<T> {
        self.take_outcome()?.ok()
    }
}

/// The worker's end.
pub(super) struct Reply<T> {
    slot: Weak<Slot<T>>,
    outbox: Outbox,
}

impl<T> Reply<T> {
    pub fn is_wanted(&self) -> bool {
        self.slot.strong_count() > 0
    }

    /// Reports a failure. Gives the value back if nobody waits for it any more.
    pub fn send(self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.outbox.report(error);
        }
        self.send_quietly(result.map_err(|error| format!("{error:#}")))
    }

    pub fn send_quietly(self, outcome: Result<T, String>) -> Option<T> {
        let Some(slot) = self.slot.upgrade() else {
            return outcome.ok();
        };
        *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
        self.outbox.send(Message::Event(Event::Answered));
        None
    }
}
