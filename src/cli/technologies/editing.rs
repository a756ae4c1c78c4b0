//! Commands that change technologies. `lookout undo` takes back each but watching.

use crate::app::project::config::Config;
use crate::app::screening::session::ScreeningSession;
use crate::app::technologies::editing::{self, NewEvidence, NewValue, Revision};
use crate::app::technologies::{editor, fields, watch};
use crate::cli::options::key;
use crate::cli::print::{Exit, Printer};
use crate::domain::ids::{RecordId, TechnologyId};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
struct Named {
    project: PathBuf,
    /// Its name, or one of its other names
    name: String,
}

impl Named {
    /// Prints what `change` says that it did.
    fn change(
        &self,
        config: &Config,
        out: &Printer,
        change: impl FnOnce(&mut ScreeningSession, TechnologyId) -> Result<String>,
    ) -> Result<Exit> {
        let mut session = ScreeningSession::new(out.review(&self.project, config)?)?;
        let id = editor::find(&session.review, &self.name)?.id;
        say(&change(&mut session, id)?, out)
    }
}

fn say(saved: &str, out: &Printer) -> Result<Exit> {
    out.show_named("saved", &saved, || saved.to_owned())
}

#[derive(Args)]
pub struct Add {
    #[command(flatten)]
    named: Named,
    #[arg(value_parser = key)]
    keys: Vec<RecordId>,
    /// Attach every report of their events
    #[arg(long, requires = "keys")]
    event: bool,
}

impl Add {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let mut session = ScreeningSession::new(out.review(&self.named.project, config)?)?;
        let mut records = Vec::new();
        for key in self.keys {
            let kept = session.review.kept_record(key)?;
            records.push(key);
            if self.event {
                records.extend(session.review.events.others(kept));
            }
        }
        records.sort_unstable();
        records.dedup();
        let evidence = NewEvidence {
            name: self.named.name,
            records,
            values: Vec::new(),
        };
        say(&editing::attach(&mut session, &evidence)?.message, out)
    }
}

#[derive(Args)]
pub struct Set {
    #[command(flatten)]
    named: Named,
    field: String,
    #[arg(allow_negative_numbers = true)]
    value: String,
    /// The record that says so; it becomes part of the evidence
    #[arg(long, value_name = "KEY", value_parser = key)]
    source: Option<RecordId>,
}

impl Set {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        self.named.change(config, out, |session, id| {
            let field = fields::find(&session.review.settings.technologies, &self.field)?;
            let value = NewValue {
                field: field.id.clone(),
                text: self.value,
                source: self.source,
            };
            editing::set(session, id, &[value])
        })
    }
}

#[derive(Args)]
pub struct Rename {
    #[command(flatten)]
    named: Named,
    new_name: String,
}

impl Rename {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let revision = Revision {
            name: Some(self.new_name),
            ..Revision::default()
        };
        self.named.change(config, out, |session, id| {
            editing::revise(session, id, &revision)
        })
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct Names {
    #[command(flatten)]
    named: Named,
    /// Another name by which it is known
    #[arg(long, value_name = "NAME", group = "change")]
    add: Vec<String>,
    /// A name by which it is no longer known
    #[arg(long, value_name = "NAME", group = "change")]
    remove: Vec<String>,
}

impl Names {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let revision = Revision {
            names_to_add: self.add,
            names_to_remove: self.remove,
            ..Revision::default()
        };
        self.named.change(config, out, |session, id| {
            editing::revise(session, id, &revision)
        })
    }
}

#[derive(Args)]
pub struct Detach {
    #[command(flatten)]
    named: Named,
    #[arg(required = true, value_parser = key)]
    keys: Vec<RecordId>,
}

impl Detach {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        self.named.change(config, out, |session, id| {
            editing::detach(session, id, &self.keys)
        })
    }
}

#[derive(Args)]
pub struct Merge {
    #[command(flatten)]
    named: Named,
    /// The one whose name and values stand
    into: String,
}

impl Merge {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        self.named.change(config, out, |session, from| {
            let into = editor::find(&session.review, &self.into)?.id;
            editing::merge(session, from, into)
        })
    }
}

#[derive(Args)]
pub struct Split {
    #[command(flatten)]
    named: Named,
    new_name: String,
    #[arg(required = true, value_parser = key)]
    keys: Vec<RecordId>,
}

impl Split {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        self.named.change(config, out, |session, id| {
            editing::split(session, id, &self.keys, &self.new_name)
        })
    }
}

#[derive(Args)]
pub struct Remove {
    #[command(flatten)]
    named: Named,
}

impl Remove {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        self.named.change(config, out, editing::remove)
    }
}

#[derive(Args)]
pub struct Watch {
    #[command(flatten)]
    named: Named,
    /// Stop watching it
    #[arg(long)]
    off: bool,
}

impl Watch {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        self.named.change(config, out, |session, id| {
            if self.off {
                watch::unwatch(&session.review, id)
            } else {
                watch::watch(&session.review, id)
            }
        })
    }
}
