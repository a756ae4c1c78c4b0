//! Commands for the table of technologies.

mod drafts;
mod editing;
mod fields;
mod listing;
mod suggest;

use super::print::{Exit, Printer};
use crate::app::project::config::Config;
use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Technology {
    /// List the technologies, or the includes that are attached to none
    List(listing::List),
    /// Show one, with each value's source and history, and its evidence
    Show(listing::Show),
    /// Suggest names, developers and stages from records; or themes, or look-alikes
    Suggest(suggest::Suggest),
    /// Have an LLM draft values or technologies, and accept or reject its drafts
    #[command(subcommand)]
    Draft(drafts::Draft),
    /// Make it if it is new, and attach records to it
    Add(editing::Add),
    /// Give a field a value; an empty one clears it
    Set(editing::Set),
    /// Give it a new name
    Rename(editing::Rename),
    /// Add or remove its other names
    Names(editing::Names),
    /// Take records out of its evidence
    Detach(editing::Detach),
    /// Make two into one, keeping the records and values of both
    Merge(editing::Merge),
    /// Move some of its records to a new technology
    Split(editing::Split),
    /// Take it out of the table; its records stay
    Remove(editing::Remove),
    /// Have each update search the news for its names
    Watch(editing::Watch),
    /// List or change the fields, and the word for a technology
    Fields(fields::Fields),
}

impl Technology {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        match self {
            Self::List(command) => command.run(config, out),
            Self::Show(command) => command.run(config, out),
            Self::Suggest(command) => command.run(config, out),
            Self::Draft(command) => command.run(config, out),
            Self::Add(command) => command.run(config, out),
            Self::Set(command) => command.run(config, out),
            Self::Rename(command) => command.run(config, out),
            Self::Names(command) => command.run(config, out),
            Self::Detach(command) => command.run(config, out),
            Self::Merge(command) => command.run(config, out),
            Self::Split(command) => command.run(config, out),
            Self::Remove(command) => command.run(config, out),
            Self::Watch(command) => command.run(config, out),
            Self::Fields(command) => command.run(config, out),
        }
    }
}
