//! Work that the user starts and that takes a while: each piece runs on a thread of its own.

use super::{contained, open_review};
use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task, lower_priority};
use crate::app::project::review::Review;
use crate::domain::text::printable;
use crate::tui::state::{App, Page, Step, Tone, View};
use anyhow::Result;

/// A job's result to read, and what Enter may then do.
pub type Findings = (String, Option<(&'static str, Step)>);

impl App {
    pub fn spawn<T: Send + 'static>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&Config, &Job) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let (outbox, config) = self
            .session
            .as_ref()
            .map_or((&self.outbox, &self.config), |session| (&session.outbox, &session.config));
        let (outbox, config, desk) = (outbox.clone(), config.clone(), self.desk().cloned());
        let job = outbox.job(move || desk.iter().for_each(|desk| desk.wake()));
        let ticket = self.ticket();
        self.jobs.insert(ticket, (name, job.clone()));
        std::thread::spawn(move || {
            lower_priority();
            let result = contained(|| work(&config, &job));
            outbox.reply(move |app| {
                app.jobs.remove(&ticket);
                if app.jobs.is_empty() {
                    app.meters.retain(|task, _| matches!(task, Task::Embedding | Task::Scraping));
                }
                app.desk().inspect(|desk| desk.wake());
            });
            outbox.deliver(result, then);
        });
    }

    /// Like `spawn`, with a view of the open project of its own.
    pub fn spawn_on_project<T: Send + 'static>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Review, &Config, &Job) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let Some(path) = self.session.as_ref().map(|session| session.path.clone()) else { return };
        self.spawn(name, move |config, job| work(&mut open_review(&path, config)?, config, job), then);
    }

    /// Runs a job whose result is a sentence or two.
    pub fn run_on_project<T: ToString>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Review, &Config, &Job) -> Result<T> + Send + 'static,
    ) {
        self.spawn_on_project(
            name,
            |review, config, job| work(review, config, job).map(|result| result.to_string()),
            |app, text| {
                app.note(Tone::Plain, text);
                app.reload_listing();
            },
        );
    }

    /// Opens a page now and gives the step that fills it, so that a late result never takes over the screen.
    pub fn waiting_page(&mut self, title: &str) -> impl FnOnce(&mut Self, Result<Findings>) + Send + use<> {
        let ticket = Some(self.ticket());
        self.stack.push(View::Page(Page {
            title: title.into(),
            text: "Working…".into(),
            awaits: ticket,
            ..Page::default()
        }));
        move |app, findings| {
            let (text, next) = findings.unwrap_or_else(|error| (format!("Error: {error:#}"), None));
            match app.stack.iter_mut().find(|view| matches!(view, View::Page(page) if page.awaits == ticket))
            {
                Some(View::Page(page)) => {
                    (page.text, page.next, page.awaits) = (printable(&text), next, None)
                }
                _ => app.note(Tone::Plain, text.lines().next().unwrap_or_default()),
            }
        }
    }

    /// Runs a job whose result takes a page.
    pub fn run_into_page(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Review, &Config, &Job) -> Result<Findings> + Send + 'static,
    ) {
        let fill = self.waiting_page(name);
        self.spawn_on_project(name, |review, config, job| Ok(contained(|| work(review, config, job))), fill);
    }

    pub fn stop_jobs(&mut self) {
        self.jobs.values().for_each(|(_, job)| job.cancel());
        if self.jobs.is_empty() {
            self.say(Tone::Plain, "No job is running. Text and embeddings are switched off in the settings.");
        }
    }

    pub fn take_model_failure(&mut self, failure: Option<String>) {
        self.meters.remove(&Task::Downloading);
        failure.iter().for_each(|why| self.note(Tone::Bad, why));
        self.session.iter_mut().for_each(|session| session.model_failure.clone_from(&failure));
    }
}
