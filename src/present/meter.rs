//! How far long work has come, and how long the rest will take.

use crate::app::project::job::Task;
use crate::app::project::wording::rough_duration;
use std::time::{Duration, Instant};

/// An estimate from less work than this would jump about.
const SHORTEST_SAMPLE: Duration = Duration::from_secs(2);

pub struct Meter {
    task: Task,
    done: usize,
    total: usize,
    started: Instant,
    done_at_start: usize,
}

/// The filled part of a bar of `width` cells, and the empty part.
pub fn bar(done: usize, total: usize, width: usize) -> [String; 2] {
    let filled = (done * width).div_ceil(total.max(1)).min(width);
    // A full bar means that nothing is left.
    let filled = if done < total {
        filled.min(width.saturating_sub(1))
    } else {
        filled
    };
    ["█".repeat(filled), "░".repeat(width - filled)]
}

impl Meter {
    /// The meter after a step of work, or `None` once that is complete.
    pub fn after_step(
        earlier: Option<Self>,
        task: Task,
        done: usize,
        total: usize,
    ) -> Option<Self> {
        if done >= total {
            return None;
        }
        Some(match earlier {
            Some(earlier) if earlier.task == task && earlier.done <= done => Self {
                done,
                total,
                ..earlier
            },
            _ => Self {
                task,
                done,
                total,
                started: Instant::now(),
                done_at_start: done,
            },
        })
    }

    fn time_left(&self) -> Option<String> {
        let elapsed = self.started.elapsed();
        let made = self.done - self.done_at_start;
        if made == 0 || elapsed < SHORTEST_SAMPLE {
            return None;
        }
        Some(rough_duration(
            elapsed.as_secs_f64() / made as f64 * (self.total - self.done) as f64,
        ))
    }

    /// "Embedding ███░░░ 96/194, 3 s left"
    pub fn text(&self, bar_width: usize) -> String {
        let mut bar = bar(self.done, self.total, bar_width).concat();
        if !bar.is_empty() {
            bar.push(' ');
        }
        let left = self
            .time_left()
            .map(|left| format!(", {left} left"))
            .unwrap_or_default();
        format!("{} {bar}{}/{}{left}", self.task, self.done, self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_is_full_or_empty_only_when_the_work_is() {
        let bars = [0, 1, 999, 1_000].map(|done| bar(done, 1_000, 4).concat());
        assert_eq!(bars, ["░░░░", "█░░░", "███░", "████"]);
    }
}
