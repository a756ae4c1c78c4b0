//! Commands that close rounds and say what has changed.

use super::print::{Exit, Printer, table};
use crate::app::project::config::Config;
use crate::app::technologies::changes;
use crate::app::technologies::rounds::{self, closing};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Round {
    project: PathBuf,
    /// The name to close it under, such as March; with none, the closed rounds are listed
    name: Option<String>,
    /// Show what this round froze, and close nothing
    #[arg(long, requires = "name", conflicts_with = "reopen")]
    show: bool,
    /// Open the last round again, and drop what it froze
    #[arg(long, requires = "name")]
    reopen: bool,
}

impl Round {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let mut review = out.review(&self.project, config)?;
        let Some(name) = &self.name else {
            let rows = rounds::list(&review)?;
            let when_empty = "No round has been closed yet; give a name to close the first.";
            return out.show_named("rounds", &rows, || table(&rows, when_empty));
        };
        if self.reopen {
            let said = closing::reopen(&mut review, name)?;
            out.show_named("reopened", name, || said)
        } else if self.show {
            out.show(&rounds::row(&review, rounds::find(&review, name)?)?)
        } else {
            out.show(&closing::close(&mut review, name, config, &out.job)?)
        }
    }
}

#[derive(Args)]
pub struct Changes {
    project: PathBuf,
    /// Since this round was closed [default: the last round, or else the last update]
    #[arg(long, value_name = "NAME")]
    since: Option<String>,
    /// What had changed in this round, as it was when the round was closed
    #[arg(long, value_name = "NAME", conflicts_with = "since")]
    round: Option<String>,
}

impl Changes {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        let changes = match &self.round {
            Some(name) => changes::Changes::of_round(&review, name)?,
            None => changes::Changes::since(&review, self.since.as_deref())?,
        };
        out.show_as(&changes.by_kind(), || {
            if changes.all.is_empty() {
                return changes.headline();
            }
            format!("{}\n{}", changes.headline(), table(&changes.all, ""))
        })
    }
}
