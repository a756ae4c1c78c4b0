//! The command that shows what is suggested. It changes nothing.

use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::app::technologies::suggestions::{Suggester, Suggestions};
use crate::app::technologies::tidying;
use crate::cli::options::key;
use crate::cli::print::{Exit, Printer};
use crate::domain::ids::RecordId;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("what"))]
pub struct Suggest {
    project: PathBuf,
    /// The records to read; with none, all of them
    #[arg(value_name = "KEY", value_parser = key, group = "what")]
    keys: Vec<RecordId>,
    /// Suggest a theme for each technology that has none
    #[arg(long, group = "what")]
    themes: bool,
    /// List the technologies that look like one
    #[arg(long, group = "what")]
    alike: bool,
}

fn listed(lines: impl Iterator<Item = String>, when_empty: &str) -> String {
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() {
        when_empty.to_owned()
    } else {
        lines.join("\n")
    }
}

fn described(title: &str, found: &Suggestions) -> String {
    let cited: Vec<_> = found
        .cited
        .iter()
        .map(|key| format!("record {key}"))
        .collect();
    let mut lines: Vec<_> = found
        .known
        .iter()
        .map(|mention| ("Known", mention.to_string()))
        .collect();
    lines.push(("Names", found.names.join("; ")));
    lines.push(("Developers", found.developers.join("; ")));
    lines.push((
        "Stage",
        found
            .stage
            .map(|stage| stage.to_string())
            .unwrap_or_default(),
    ));
    for value in &found.values {
        if !lines.iter().any(|(_, text)| text.starts_with(&value.text)) {
            lines.push((&value.label, value.text.clone()));
        }
    }
    lines.push(("Cites", cited.join("; ")));
    lines.retain(|(_, text)| !text.is_empty());
    let lines = lines
        .iter()
        .map(|(label, text)| format!("  {label:<11} {text}"));
    format!(
        "{}  {title}\n{}",
        found.key,
        listed(lines, "  Nothing to suggest.")
    )
}

fn for_records(review: &Review, keys: &[RecordId], out: &Printer) -> Result<Exit> {
    let suggester = Suggester::default();
    let mut records = Vec::new();
    let mut texts = Vec::new();
    for &key in keys {
        let kept = review.kept_record(key)?;
        let mut found = suggester.for_record(review, kept)?;
        texts.push(described(review.document(kept)?.record.heading(), &found));
        // A script gets each name in its place, known or not.
        found.names = std::mem::take(&mut found.all_names);
        records.push(found);
    }
    out.show_named("records", &records, || {
        listed(texts.into_iter(), "The project has no records.")
    })
}

impl Suggest {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let review = out.review(&self.project, config)?;
        if self.themes {
            let themes = tidying::themes(&review, config)?;
            let lines = themes
                .iter()
                .map(|item| format!("{}: {} ({})", item.name, item.theme, item.why));
            out.show_named("themes", &themes, || listed(lines, "No theme to suggest."))
        } else if self.alike {
            let pairs = tidying::look_alikes(&review)?;
            let lines = pairs
                .iter()
                .map(|pair| format!("{} and {}: {}", pair.first_name, pair.second_name, pair.why));
            out.show_named("alike", &pairs, || listed(lines, "No two look like one."))
        } else if self.keys.is_empty() {
            for_records(&review, &review.records, out)
        } else {
            for_records(&review, &self.keys, out)
        }
    }
}
