//! What a command prints, and its exit status.

use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::job::{Job, Progress};
use crate::app::project::review::Review;
use crate::app::table::{Tabular, aligned};
use crate::domain::text::printable;
use crate::store::{Project, StoreError};
use anyhow::Result;
use serde::Serialize;
use std::cell::RefCell;
use std::fmt::Display;
use std::io::{BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    /// Running the command again goes on from here.
    Partly = 3,
}

impl Exit {
    pub fn partly_if(self, is_partial: bool) -> Self {
        if is_partial { Self::Partly } else { self }
    }
}

pub struct Output {
    pub json: bool,
    pub job: Job,
    /// The project in use, which the store's own errors do not name.
    project: RefCell<Option<PathBuf>>,
}

const CLEAR_LINE: &str = "\r\x1b[K";

/// Standard error may be closed, and then there is nobody to tell.
fn say(text: &str) {
    let clear = if std::io::stderr().is_terminal() { CLEAR_LINE } else { "" };
    let _ = writeln!(std::io::stderr(), "{clear}{}", printable(text));
}

fn show_progress(progress: Progress) {
    match progress {
        Progress::Note(text) => say(&text),
        Progress::Step { task, done, total } if std::io::stderr().is_terminal() => {
            let line = if done < total { format!("{task}: {done} of {total}") } else { String::new() };
            let _ = write!(std::io::stderr(), "{CLEAR_LINE}{line}");
        }
        Progress::Step { .. } => {}
    }
}

/// A table as wide as the terminal; in a pipe nothing is cut from its last column.
pub fn table<T: Tabular>(rows: &[T], when_empty: &str) -> String {
    let columns = crossterm::terminal::size().ok().filter(|_| std::io::stdout().is_terminal());
    let cells: Vec<_> = rows.iter().map(T::cells).collect();
    if rows.is_empty() {
        when_empty.into()
    } else {
        aligned(T::HEADER, &cells, columns.map_or(10_000, |size| size.0.into())).join("\n")
    }
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, job: Job::new(show_progress), project: RefCell::default() }
    }

    pub fn review(&self, name: &Path, config: &Config) -> Result<Review> {
        let project = self.project(files::open_project(name)?);
        crate::app::project::indexing::index_changes(&project, &self.job)?;
        Review::new(project, &config.reviewer)
    }

    /// Notes that errors from here on are about this project.
    pub fn project(&self, project: Project) -> Project {
        self.project.replace(Some(project.path().to_owned()));
        project
    }

    pub fn show(&self, value: &(impl Serialize + Display)) -> Result<Exit> {
        self.show_as(value, || value.to_string())
    }

    /// Prints `value` as JSON, or else `text`. A reader that has had enough is no error.
    pub fn show_as(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<Exit> {
        let mut stdout = BufWriter::new(std::io::stdout().lock());
        let written = match self.json {
            true => serde_json::to_writer(&mut stdout, value).map_err(Into::into),
            false => stdout.write_all(printable(&text()).as_bytes()),
        };
        match written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(anyhow::Error::from(error).context("the output could not be written"))
            }
            _ => Ok(Exit::Done),
        }
    }

    /// As JSON, `value` goes under `name`.
    pub fn show_named(
        &self,
        name: &str,
        value: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<Exit> {
        self.show_as(&std::collections::BTreeMap::from([(name, value)]), text)
    }

    pub fn failure(&self, error: anyhow::Error) -> Exit {
        let project = self
            .project
            .take()
            .filter(|_| error.is::<StoreError>())
            .map(|path| format!("{}: ", path.display()));
        self.complain(&format!("{}{error:#}", project.unwrap_or_default()));
        Exit::Failed
    }

    pub fn wrong_usage(&self, message: &str) -> Exit {
        self.complain(message);
        Exit::WrongUsage
    }

    fn complain(&self, message: &str) {
        say(&format!("lookout: {message}"));
        if self.json {
            let _ = self.show_named("error", &message, String::new);
        }
    }
}
