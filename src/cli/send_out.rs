//! Commands that write files.

use super::options::{Filters, existing};
use super::output::{Exit, Output};
use crate::app::output::export::{self, Selection};
use crate::app::output::report;
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Target {
    project: PathBuf,
    file: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    target: Target,
    /// Write each story's duplicates too
    #[arg(long)]
    duplicates: bool,
    /// Write the search documentation instead
    #[arg(long, conflicts_with = "duplicates")]
    searches: bool,
    #[command(flatten)]
    filters: Filters,
}

impl Export {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let Target {
            project,
            file,
            force,
        } = self.target;
        let review = out.review(&project, config)?;
        export::file_type(&file)?;
        files::check_target(&file, existing(force))?;
        if self.searches {
            return out.show(&export::searches(&review, &file, existing(force))?);
        }
        let selection = Selection {
            filter: self.filters.into(),
            duplicates: self.duplicates,
        };
        out.show(&export::records(
            &review,
            &Ranking::current(&review, config)?,
            &selection,
            &file,
            existing(force),
        )?)
    }
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    target: Target,
}

impl Report {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let Target {
            project,
            file,
            force,
        } = self.target;
        let review = out.review(&project, config)?;
        let report = report::write(&review, config, &file, existing(force))?;
        out.show_as(&report, || format!("{report}\n\nWrote {}.", file.display()))
    }
}

#[derive(Args)]
pub struct Backup {
    #[command(flatten)]
    target: Target,
}

impl Backup {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let Target {
            project,
            file,
            force,
        } = self.target;
        let file = files::project_path(&file);
        out.about(Review::open_unindexed(&project, config)?)
            .back_up(&file, existing(force))?;
        out.show_named("file", &file, || format!("Wrote {}.", file.display()))
    }
}
