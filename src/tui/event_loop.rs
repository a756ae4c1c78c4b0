//! Waits for something to happen, applies it, and draws if anything has changed.

use super::listing::Source;
use super::state::{App, Effect};
use super::terminal::{Terminal, exit_now};
use super::views;
use super::workers::{Event, Outbox};
use crate::app::project::config::Config;
use crate::app::project::files;
use anyhow::Result;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Progress alone redraws at most four times a second.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
const HANG_UP_WAIT: Duration = Duration::from_millis(1_400);

pub fn open_start(config: Config) -> Result<()> {
    run(config, |app| {
        app.open_listing(Source::Start);
        Ok(())
    })
}

pub fn open_demo(config: Config) -> Result<()> {
    run(config, App::start_demo)
}

/// A folder opens the overview, and a name that is not yet a file the form for a new scan.
pub fn open_project(config: Config, name: &Path) -> Result<()> {
    run(config, |app| {
        if name.is_dir() {
            app.open_listing(Source::Overview(files::projects_in(&[name.to_owned()])?));
        } else if files::project_path(name).exists() {
            app.open_project(name)?;
        } else {
            app.open_listing(Source::Start);
            app.scan_form(&files::project_path(name).display().to_string());
        }
        Ok(())
    })
}

fn run(config: Config, begin: impl FnOnce(&mut App) -> Result<()>) -> Result<()> {
    let (sender, events) = channel();
    let outbox = Outbox::new(sender);
    let mut app = App::new(config, outbox.clone())?;
    begin(&mut app)?;
    let mut terminal = Terminal::start(&outbox)?;
    // Failing to write to the terminal means that it has gone.
    let by_user = serve(&mut app, &mut terminal, &events).unwrap_or(false);
    let is_saved = app.close_project(if by_user { super::session::SAVE_WAIT } else { HANG_UP_WAIT });
    drop((terminal, app));
    if !is_saved {
        use std::io::Write;
        let _ = writeln!(
            std::io::stderr(),
            "lookout: the last changes, which were not shown as saved, could not be written"
        );
    }
    exit_now(i32::from(!is_saved))
}

/// Returns whether it was the user who ended it.
fn serve(app: &mut App, terminal: &mut Terminal, events: &Receiver<Event>) -> std::io::Result<bool> {
    let (mut due, mut drawn) = (Some(Instant::now()), Instant::now());
    loop {
        if due.is_some_and(|due| due <= Instant::now()) {
            let mut is_readable = false;
            terminal.draw(|frame| {
                is_readable = views::fits(frame.area);
                views::draw(app, frame);
            })?;
            (due, drawn) = (None, Instant::now());
            app.guard.drawn(app.subject().filter(|_| is_readable), drawn);
        }
        let event = match due {
            Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        };
        let Some(event) = event else { continue };
        due = if matches!(event, Event::Progress(_)) {
            due.or(Some(drawn + PROGRESS_INTERVAL))
        } else {
            Some(Instant::now())
        };
        match event {
            Event::Input(input, at) => app.input(input, at),
            Event::Reply(reply) | Event::Progress(reply) => reply(app),
            Event::Suspend => terminal.suspend()?,
            Event::HangUp => return Ok(false),
        }
        for effect in std::mem::take(&mut app.effects) {
            match effect {
                Effect::Copy(text) => terminal.copy(&text)?,
                Effect::Repaint => terminal.repaint(),
                Effect::Suspend => terminal.suspend()?,
                Effect::Quit => return Ok(true),
            }
        }
    }
}
