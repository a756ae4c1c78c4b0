//! Keeps a held key, type-ahead or a paste from deciding something that was not seen.

use super::keymap::Action;
use super::listing::Target;
use std::time::{Duration, Instant};

/// Nobody reads a record, or presses a key twice on purpose, faster than this.
const QUIET: Duration = Duration::from_millis(150);
/// A key that is held down starts to repeat within this time.
const REPEAT_DELAY: Duration = Duration::from_millis(1_100);
const REPEATS_THAT_PROVE_HOLDING: usize = 2;

#[derive(Debug, PartialEq)]
pub enum Ruled {
    Accept,
    TooSoon,
    /// The press accepted last was only a held key's first repeat, which looks like a fresh press.
    TakeBack,
}

#[derive(Default)]
pub struct Guard {
    shown: Option<(Target, Instant)>,
    last_press: Option<(Action, Instant)>,
    /// While the press accepted last may yet prove to be a repeat: how many have followed close behind it.
    followers: Option<usize>,
}

impl Guard {
    /// Notes what a verdict would now apply to.
    pub fn drawn(&mut self, subject: Option<Target>, at: Instant) {
        if self.shown.as_ref().map(|(shown, _)| shown) != subject.as_ref() {
            self.shown = subject.map(|subject| (subject, at));
        }
    }

    /// `at` is when the key was read, not when its turn came.
    pub fn press(&mut self, action: Action, subject: &Target, at: Instant) -> Ruled {
        let was_seen =
            self.shown.as_ref().is_some_and(|(shown, since)| shown == subject && at >= *since + QUIET);
        self.rule(action, was_seen, at)
    }

    /// For a key that applies to nothing on the screen, such as undo, or that finds nothing there.
    pub fn press_blindly(&mut self, action: Action, at: Instant) -> Ruled {
        self.rule(action, true, at)
    }

    fn rule(&mut self, action: Action, was_seen: bool, at: Instant) -> Ruled {
        let gap = self
            .last_press
            .replace((action, at))
            .filter(|(last, _)| *last == action)
            .map(|(_, then)| at - then);
        if gap.is_some_and(|gap| gap < QUIET) {
            self.followers = self.followers.map(|count| count + usize::from(gap > Some(Duration::ZERO)));
            let is_held = self.followers.take_if(|count| *count == REPEATS_THAT_PROVE_HOLDING).is_some();
            return if is_held { Ruled::TakeBack } else { Ruled::TooSoon };
        }
        self.followers = (was_seen && gap.is_some_and(|gap| gap < REPEAT_DELAY)).then_some(0);
        if was_seen { Ruled::Accept } else { Ruled::TooSoon }
    }

    /// The press accepted last changed nothing, so there is nothing to take back if it proves to be held.
    pub fn had_no_effect(&mut self) {
        self.followers = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::ids::RecordId;

    #[test]
    fn a_held_key_decides_only_the_record_that_was_read() {
        let (mut guard, start, mut record) = (Guard::default(), Instant::now(), 1);
        guard.drawn(Some(Target::Story(RecordId(record))), start);
        let mut press = |millis| {
            let at = start + Duration::from_millis(millis);
            let ruled = guard.press(Action::Exclude, &Target::Story(RecordId(record)), at);
            record += i64::from(ruled == Ruled::Accept);
            guard.drawn(Some(Target::Story(RecordId(record))), at);
            ruled
        };
        let ruled = [100, 5_000, 5_500, 5_530, 5_560, 5_590, 5_700, 9_000].map(&mut press);
        use Ruled::{Accept, TakeBack, TooSoon};
        assert_eq!(ruled, [TooSoon, Accept, Accept, TooSoon, TakeBack, TooSoon, TooSoon, Accept]);
    }
}
