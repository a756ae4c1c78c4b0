//! Keeps a held key, type-ahead or a paste from deciding something that was not seen.

use crate::tui::context::Subject;
use crate::tui::keys::{Command, Guarded, Press, READING_TIME};
use std::time::{Duration, Instant};

/// A key that is held down starts to repeat within this time.
const REPEAT_DELAY: Duration = Duration::from_millis(1_100);
const REPEATS_THAT_PROVE_HOLDING: usize = 2;

#[derive(Debug, PartialEq)]
pub enum Judgement {
    Accept,
    TooSoon,
    /// The press accepted last was only a held key's first repeat, which looks like a fresh press.
    TakeBack,
}

#[derive(Default)]
pub struct Guard {
    shown: Option<(Subject, Instant)>,
    last_press: Option<(Command, Instant)>,
    /// While the press accepted last may yet prove to be a repeat: how many have followed close behind it.
    followers: Option<usize>,
    /// Verdicts that were ignored. Each is announced with its subject until that is decided.
    ignored: Vec<(Subject, Press)>,
}

impl Guard {
    /// Notes what a verdict would now apply to.
    pub fn drawn(&mut self, subject: Option<Subject>, at: Instant) {
        if self.shown.map(|(shown, _)| shown) != subject {
            self.shown = subject.map(|subject| (subject, at));
        }
    }

    /// `at` is when the key was read, not when its turn came.
    pub fn press(&mut self, command: Command, subject: Option<Subject>, at: Instant) -> Judgement {
        let gap = match self.last_press.replace((command, at)) {
            Some((last, then)) if last == command => at - then,
            _ => Duration::MAX,
        };
        if gap < READING_TIME {
            return self.quick_repeat(gap);
        }
        let was_seen = self
            .shown
            .is_some_and(|(shown, since)| Some(shown) == subject && at >= since + READING_TIME);
        if command.guarded == Guarded::Verdict && !was_seen {
            self.followers = None;
            return Judgement::TooSoon;
        }
        self.followers = if gap < REPEAT_DELAY { Some(0) } else { None };
        Judgement::Accept
    }

    fn quick_repeat(&mut self, gap: Duration) -> Judgement {
        // Keys that were read together were typed ahead, and prove nothing.
        if let Some(count) = &mut self.followers
            && !gap.is_zero()
        {
            *count += 1;
        }
        if self.followers == Some(REPEATS_THAT_PROVE_HOLDING) {
            self.followers = None;
            return Judgement::TakeBack;
        }
        Judgement::TooSoon
    }

    /// The press accepted last changed nothing, so there is nothing to take back if it proves to be held.
    pub fn had_no_effect(&mut self) {
        self.followers = None;
    }

    pub fn note_ignored(&mut self, subject: Subject, press: Press) {
        self.forget_ignored(subject);
        self.ignored.push((subject, press));
    }

    pub fn forget_ignored(&mut self, subject: Subject) {
        self.ignored.retain(|(other, _)| *other != subject);
    }

    pub fn ignored_on(&self, subject: Subject) -> Option<Press> {
        self.ignored
            .iter()
            .find(|(other, _)| *other == subject)
            .map(|&(_, press)| press)
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::{Accept, TakeBack, TooSoon};
    use super::*;
    use crate::domain::ids::RecordId;

    #[test]
    fn a_held_key_decides_only_the_record_that_was_read() {
        let exclude = Command::new("exclude", "e", "").guarded(Guarded::Verdict);
        let subject = |record| Some(Subject::Record(RecordId(record)));
        let start = Instant::now();
        let mut guard = Guard::default();
        let mut record = 1;
        guard.drawn(subject(record), start);
        let judgements = [100, 5_000, 5_500, 5_530, 5_560, 5_590, 5_700, 9_000].map(|millis| {
            let at = start + Duration::from_millis(millis);
            let judgement = guard.press(exclude, subject(record), at);
            record += i64::from(judgement == Accept);
            guard.drawn(subject(record), at);
            judgement
        });
        assert_eq!(
            judgements,
            [
                TooSoon, Accept, Accept, TooSoon, TakeBack, TooSoon, TooSoon, Accept
            ]
        );
    }
}
