//! The thread that groups news by event, at low priority.

use super::thread::{Background, without_panic};
use crate::app::project::failures;
use crate::app::project::job::{Cancelled, lower_priority};
use crate::app::screening::events::grouping::EventGrouper;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// While records, texts and vectors stream in, it rests this many times as long as it worked.
const REST: u32 = 4;
/// Its first reading of a large project would hold up the write that claims the first record.
const HEAD_START: Duration = Duration::from_millis(100);
/// How often a resting thread looks whether the project has been closed.
const GLANCE: Duration = Duration::from_millis(50);

/// Each message to the returned sender says that the file has changed. The thread ends when that is dropped.
pub(super) fn start(background: &Background, on_grouped: impl Fn() + Send + 'static) -> Sender<()> {
    let (sender, changes) = channel();
    background.spawn_after(
        HEAD_START,
        "grouping by event",
        move |background, mut review| {
            lower_priority();
            let mut grouper = EventGrouper::new(&background.config);
            loop {
                // One pass takes in every change so far.
                while changes.try_recv().is_ok() {}
                let started = Instant::now();
                let result = without_panic(|| {
                    review.refresh()?;
                    if review.settings.events {
                        grouper.update(&review, &background.job)?;
                    }
                    Ok(())
                });
                match result {
                    Ok(()) => on_grouped(),
                    // The next change tries again.
                    Err(error) if failures::may_pass(&error) && !error.is::<Cancelled>() => {
                        grouper = EventGrouper::new(&background.config);
                    }
                    Err(error) => return Err(error),
                }
                let rests_until = Instant::now() + started.elapsed() * REST;
                if changes.recv().is_err() {
                    return Ok(());
                }
                while Instant::now() < rests_until {
                    if changes.recv_timeout(GLANCE) == Err(RecvTimeoutError::Disconnected) {
                        return Ok(());
                    }
                }
            }
        },
    );
    sender
}
