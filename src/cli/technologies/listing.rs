//! Commands that show technologies.

use crate::app::project::config::Config;
use crate::app::screening::browse::few_rows;
use crate::app::technologies::editor;
use crate::app::technologies::overview::{self, TechnologyOrder};
use crate::app::technologies::profile::Profile;
use crate::app::technologies::progress::TechnologyProgress;
use crate::cli::print::{Exit, Printer, line_width, table};
use crate::domain::technology::DRAFTED_MARK;
use crate::present::table::cell_lines;
use crate::present::technologies as present;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct List {
    project: PathBuf,
    /// Only those with these words in a name or a value
    #[arg(
        long,
        value_name = "WORDS",
        default_value = "",
        hide_default_value = true
    )]
    search: String,
    /// theme, name, stage, records or latest
    #[arg(long, default_value = "theme")]
    sort: TechnologyOrder,
    /// List the includes that are attached to no technology, one for each event
    #[arg(long, conflicts_with_all = ["search", "sort"])]
    unattached: bool,
}

impl List {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        if self.unattached {
            let rows = few_rows(&review, overview::unattached(&review)?.into_iter())?;
            return out.show_named("records", &rows, || {
                table(&rows, "No include waits to be attached.")
            });
        }
        let scheme = &review.settings.technologies;
        let rows = overview::rows(&review, &self.search, self.sort)?;
        let progress = TechnologyProgress::new(&review)?.sentence(scheme);
        out.show_named("technologies", &rows, || {
            if rows.is_empty() {
                return format!("No {} is listed.", scheme.word);
            }
            let mut cells = Vec::new();
            for (at, row) in rows.iter().enumerate() {
                if self.sort == TechnologyOrder::Theme
                    && let Some(theme) = present::new_theme(&rows, at)
                {
                    cells.push(present::theme_cells(theme, scheme));
                }
                cells.push(present::cells(row, scheme));
            }
            let mut lines = cell_lines(&present::columns(scheme), &cells, line_width());
            lines.extend([present::legend(&rows), progress]);
            lines.retain(|line| !line.is_empty());
            lines.join("\n")
        })
    }
}

#[derive(Args)]
pub struct Show {
    project: PathBuf,
    name: String,
}

impl Show {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        let profile = Profile::new(&review, editor::find(&review, &self.name)?)?;
        out.show_as(&profile, || text(&profile))
    }
}

fn text(profile: &Profile) -> String {
    let mut lines = vec![profile.name.clone()];
    if let Some(drafted) = &profile.drafted_name {
        lines.push(format!("Name: {}", present::origin(drafted)));
    }
    if !profile.other_names.is_empty() {
        lines.push(format!("Also called: {}", profile.other_names.join("; ")));
    }
    for value in &profile.values {
        let Some((latest, earlier)) = value.history.split_last() else {
            continue;
        };
        lines.push(format!("{}: {}", value.label, present::stated(latest)));
        if value.flag.is_some() {
            lines.push(format!("    {}", present::sources(value)));
        }
        for old in earlier.iter().rev() {
            lines.push(format!("    earlier: {}", present::stated(old)));
        }
    }
    lines.push(format!(
        "\n{}",
        table(&profile.evidence, "No record is attached.")
    ));
    for item in &profile.evidence {
        if let Some(drafted) = &item.drafted {
            let origin = present::origin(drafted);
            lines.push(format!(
                "{DRAFTED_MARK} Attaching record {}: {origin}",
                item.key
            ));
        }
    }
    lines.join("\n")
}
