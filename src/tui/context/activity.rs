//! The background work that is under way, and what has come of earlier work.

use crate::app::project::job::{Job, Task};
use crate::present::meter::Meter;
use crate::tui::workers::{JobId, Notice};
use std::collections::BTreeMap;

const NOTES_KEPT: usize = 50;

struct RunningJob {
    name: &'static str,
    job: Job,
}

#[derive(Default)]
pub struct Activity {
    pub meters: BTreeMap<Task, Meter>,
    /// Results and warnings, newest last.
    pub notes: Vec<Notice>,
    /// Writes that were sent and are not yet on disk, and why they cannot be.
    pub unsaved: usize,
    pub write_failure: Option<String>,
    pub model_failure: Option<String>,
    /// Why Google's links are not being resolved.
    pub fetch_failure: Option<String>,
    jobs: BTreeMap<u64, RunningJob>,
}

impl Activity {
    pub(super) fn keep(&mut self, notice: Notice) {
        self.notes.retain(|earlier| earlier.text != notice.text);
        if self.notes.len() == NOTES_KEPT {
            self.notes.remove(0);
        }
        self.notes.push(notice);
    }

    pub fn step(&mut self, task: Task, done: usize, total: usize) {
        if let Some(meter) = Meter::after_step(self.meters.remove(&task), task, done, total) {
            self.meters.insert(task, meter);
        }
    }

    pub(super) fn job_started(&mut self, name: &'static str, id: JobId) {
        self.jobs
            .insert(id.number, RunningJob { name, job: id.job });
    }

    pub fn job_ended(&mut self, number: u64) {
        self.jobs.remove(&number);
        if self.jobs.is_empty() {
            // A job that failed leaves its meter. Work that goes on brings its own back with its next step.
            self.meters.clear();
        }
    }

    /// The name of the oldest job that the user started, and that is still running.
    pub fn running_job(&self) -> Option<&'static str> {
        self.jobs.values().next().map(|running| running.name)
    }

    pub fn cancel_jobs(&self) {
        for running in self.jobs.values() {
            running.job.cancel();
        }
    }

    /// Each piece of work under way, with a bar where its size is known.
    pub fn lines(&self, bar_width: usize) -> Vec<String> {
        let mut lines: Vec<_> = self
            .meters
            .values()
            .map(|meter| meter.text(bar_width))
            .collect();
        if lines.is_empty() {
            lines.extend(self.running_job().map(|name| format!("{name}…")));
        }
        lines
    }
}
