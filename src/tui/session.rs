//! An open project: its workers, and what they last said.

use super::screening::Queue;
use super::state::{App, Tone, View};
use super::views::highlight::Highlighter;
use super::workers::desk::{DeskHandle, Snapshot};
use super::workers::{self, Outbox, Workers};
use crate::app::doctor;
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::demo::Demo;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// On closing a project. Longer than a write waits for a locked file.
pub const SAVE_WAIT: Duration = Duration::from_secs(7);

pub struct Session {
    pub path: PathBuf,
    pub config: Config,
    pub outbox: Outbox,
    pub workers: Workers,
    pub snapshot: Snapshot,
    pub highlighter: Arc<Highlighter>,
    pub queue: Queue,
    /// Writes that were sent and are not yet on disk, and why they cannot be.
    pub unsaved: usize,
    pub write_failure: Option<String>,
    pub model_failure: Option<String>,
    /// Why Google's links are not being resolved.
    pub scrape_failure: Option<String>,
    demo: Option<Demo>,
}

impl App {
    pub fn desk(&self) -> Option<&DeskHandle> {
        self.session.as_ref().map(|session| &session.workers.desk)
    }

    pub fn open_project(&mut self, name: &Path) -> Result<()> {
        self.open_session(name, self.config.clone())?;
        // A list of recent projects that cannot be kept is no reason to stop.
        let _ = self.config.remember_project(&files::project_path(name));
        doctor::mount_warning(&files::project_path(name)).inspect(|warning| self.note(Tone::Bad, warning));
        Ok(())
    }

    pub fn start_demo(&mut self) -> Result<()> {
        let demo = Demo::start(&self.config)?;
        self.open_session(&demo.project, demo.config.clone())?;
        self.run_search(demo.searches.clone());
        self.session.iter_mut().zip([demo]).for_each(|(session, demo)| session.demo = Some(demo));
        Ok(())
    }

    fn open_session(&mut self, name: &Path, config: Config) -> Result<()> {
        let project = files::open_project(name)?;
        self.close_project(SAVE_WAIT);
        let (path, outbox) = (project.path().to_owned(), self.outbox.scoped());
        let (workers, snapshot) =
            workers::start(project, &config, &outbox).with_context(|| path.display().to_string())?;
        self.session = Some(Session {
            path,
            config,
            outbox,
            workers,
            highlighter: Arc::new(Highlighter::new(
                &snapshot.include_terms,
                &snapshot.settings.exclude_terms,
            )),
            snapshot,
            queue: Queue::default(),
            unsaved: 0,
            write_failure: None,
            model_failure: None,
            scrape_failure: None,
            demo: None,
        });
        self.stack.push(View::Queue);
        self.deal();
        Ok(())
    }

    /// Returns whether every write reached the disk within `patience`.
    pub fn close_project(&mut self, patience: Duration) -> bool {
        let Some(session) = self.session.take() else { return true };
        session.outbox.close();
        std::mem::take(&mut self.jobs).values().for_each(|(_, job)| job.cancel());
        self.meters.clear();
        self.log.clear();
        self.ignored.clear();
        self.stack.truncate(self.stack.iter().position(|view| matches!(view, View::Queue)).unwrap_or(0));
        session.workers.stop(patience)
    }

    pub fn is_demo(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.demo.is_some())
    }

    /// The project has changed, by this screener's hand or another's.
    pub fn take_snapshot(&mut self, snapshot: Snapshot) {
        let Some(session) = &mut self.session else { return };
        let (old, settings) = (&session.snapshot, &snapshot.settings);
        if (&old.include_terms, &old.settings.exclude_terms)
            != (&snapshot.include_terms, &settings.exclude_terms)
        {
            session.highlighter =
                Arc::new(Highlighter::new(&snapshot.include_terms, &settings.exclude_terms));
        }
        let has_new_content = (old.stamp.records, old.stamp.votes, old.stamp.links)
            != (snapshot.stamp.records, snapshot.stamp.votes, snapshot.stamp.links);
        session.snapshot = snapshot;
        if has_new_content {
            self.reload_picked();
        }
        self.deal();
    }
}
