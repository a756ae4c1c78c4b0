//! Everything that the screens show.

use super::form::Form;
use super::guard::Guard;
use super::keymap::{self, Keymap, Places};
use super::listing::{Listing, Target};
use super::screening::Reader;
use super::session::Session;
use super::theme::Theme;
use super::workers::Outbox;
use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task};
use crate::domain::text::printable;
use anyhow::{Context, Result};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Instant;

const LOG_LENGTH: usize = 50;

/// What only the event loop can do.
pub enum Effect {
    Copy(String),
    Repaint,
    Suspend,
    Quit,
}

pub type Step = Box<dyn FnOnce(&mut App) + Send>;

pub enum View {
    Queue,
    Picked(Box<Reader>),
    Listing(Listing),
    Progress(Scroll),
    Form(Form),
    Page(Page),
}

/// A position in something longer than the screen. Only drawing knows the limits, so it leaves them here.
#[derive(Clone, Debug, Default)]
pub struct Scroll {
    pub top: Cell<usize>,
    pub page: Cell<usize>,
}

impl Scroll {
    /// The lines to show of `length`, in `height` rows.
    pub fn window(&self, length: usize, height: usize) -> std::ops::Range<usize> {
        self.page.set(height);
        self.top.set(self.top.get().min(length.saturating_sub(height)));
        self.top.get()..length.min(self.top.get() + height)
    }
}

/// Text to read, and perhaps something that Enter then does.
#[derive(Default)]
pub struct Page {
    pub title: String,
    pub text: String,
    pub scroll: Scroll,
    pub next: Option<(&'static str, Step)>,
    /// The job whose result it waits for.
    pub awaits: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    /// Cut to one line, as is good news.
    Brief,
    Good,
    Bad,
}

pub struct Meter {
    pub done: usize,
    pub total: usize,
    /// When it was first seen, and how much had been done by then.
    pub since: (Instant, usize),
}

pub struct App {
    pub config: Config,
    pub keymap: Keymap,
    pub theme: Theme,
    pub outbox: Outbox,
    pub session: Option<Session>,
    pub stack: Vec<View>,
    pub guard: Guard,
    /// Verdicts that were ignored. Each is announced with its record until that is decided.
    pub ignored: Vec<(Target, keymap::Action)>,
    pub message: Option<(Tone, String)>,
    /// Results and warnings of background work, newest last.
    pub log: Vec<String>,
    pub meters: BTreeMap<Task, Meter>,
    pub jobs: BTreeMap<u64, (&'static str, Job)>,
    pub effects: Vec<Effect>,
    tickets: u64,
}

impl App {
    pub fn new(config: Config, outbox: Outbox) -> Result<Self> {
        Ok(Self {
            keymap: Keymap::new(config.key_bindings()?)
                .with_context(|| config.keys_file().display().to_string())?,
            theme: Theme::from_environment(),
            config,
            outbox,
            session: None,
            stack: Vec::new(),
            guard: Guard::default(),
            ignored: Vec::new(),
            message: None,
            log: Vec::new(),
            meters: BTreeMap::new(),
            jobs: BTreeMap::new(),
            effects: Vec::new(),
            tickets: 0,
        })
    }

    /// A number that tells a reply to the latest request from replies to earlier ones.
    pub fn ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets
    }

    pub fn place(&self) -> Places {
        match self.stack.last() {
            Some(View::Queue) => keymap::QUEUE,
            Some(View::Picked(_)) => keymap::PICKED,
            Some(View::Listing(listing)) => listing.source.place(),
            Some(View::Progress(_)) => keymap::PROGRESS,
            Some(View::Form(_)) => keymap::FORM,
            Some(View::Page(_)) | None => keymap::PAGE,
        }
    }

    /// The record being read, if one is.
    pub fn reader(&self) -> Option<&Reader> {
        match self.stack.last()? {
            View::Queue => self.session.as_ref()?.queue.current.as_ref(),
            View::Picked(reader) => Some(reader),
            _ => None,
        }
    }

    pub fn listing(&mut self) -> Option<&mut Listing> {
        if let Some(View::Listing(listing)) = self.stack.last_mut() { Some(listing) } else { None }
    }

    /// What a verdict would now apply to.
    pub fn subject(&self) -> Option<Target> {
        match self.stack.last()? {
            View::Listing(listing) => listing.subject(),
            _ => self.reader().map(|reader| Target::Story(reader.card.key)),
        }
    }

    pub fn say(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.message = Some((tone, printable(text.as_ref())));
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        self.note(Tone::Bad, format!("Error: {error:#}"));
    }

    /// Says something, and keeps it for the progress screen.
    pub fn note(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        self.log.retain(|earlier| *earlier != text);
        self.log.drain(..(self.log.len() + 1).saturating_sub(LOG_LENGTH));
        self.log.push(text.clone());
        self.message = Some((tone, text));
    }

    pub fn show_page(&mut self, title: &str, text: impl AsRef<str>) {
        self.stack.push(View::Page(Page {
            title: title.into(),
            text: printable(text.as_ref()),
            ..Page::default()
        }));
    }

    pub fn confirm(
        &mut self,
        text: impl AsRef<str>,
        name: &'static str,
        step: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        self.offer("Are you sure?", text, name, step);
    }

    /// Closes a page that waits for a job, and says whether the user was still there.
    pub fn stop_waiting(&mut self) -> bool {
        self.stack.pop_if(|view| matches!(view, View::Page(page) if page.awaits.is_some())).is_some()
    }

    /// Shows a page from which Enter takes `step`, under this `name`.
    pub fn offer(
        &mut self,
        title: &str,
        text: impl AsRef<str>,
        name: &'static str,
        step: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let page = Page {
            title: title.into(),
            text: printable(text.as_ref()),
            next: Some((name, Box::new(step))),
            ..Page::default()
        };
        self.stack.push(View::Page(page));
    }
}
