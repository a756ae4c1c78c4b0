//! The command that lists and changes a project's fields.

use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::app::technologies::fields::{self, FieldChange};
use crate::cli::print::{Exit, Printer, table};
use crate::domain::decision::split_tags;
use crate::domain::technology::ValueKind;
use anyhow::Result;
use clap::{ArgAction, Args};
use std::path::PathBuf;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("change"))]
pub struct Fields {
    project: PathBuf,
    /// Add a field, or bring back a removed one with its values
    #[arg(long, value_name = "NAME", group = "change")]
    add: Option<String>,
    /// What the added field holds: text, number, date or pick-list [default: text, or pick-list with --choices]
    #[arg(long, value_name = "KIND", requires = "add")]
    holds: Option<ValueKind>,
    /// The choices of the added pick-list, separated by commas
    #[arg(long, requires = "add")]
    choices: Option<String>,
    /// Give a pick-list new choices, separated by commas
    #[arg(long, num_args = 2, value_names = ["NAME", "CHOICES"], action = ArgAction::Set, group = "change")]
    set_choices: Vec<String>,
    /// Give a field a new name
    #[arg(long, num_args = 2, value_names = ["NAME", "NEW_NAME"], action = ArgAction::Set, group = "change")]
    rename: Vec<String>,
    /// Take a field out of the table; its values are kept
    #[arg(long, value_name = "NAME", group = "change")]
    remove: Option<String>,
    /// Take another project's fields and word, in place of these
    #[arg(long, value_name = "PROJECT", group = "change")]
    copy_from: Option<PathBuf>,
    /// Call a technology something else, such as: signal signals
    #[arg(long, num_args = 2, value_names = ["ONE", "SEVERAL"], action = ArgAction::Set, group = "change")]
    word: Vec<String>,
}

impl Fields {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let change = self.change(config)?;
        let mut review = out.review(&self.project, config)?;
        if let Some(change) = change {
            fields::change(&mut review, &[change])?;
        }
        let scheme = &review.settings.technologies;
        let fields: Vec<_> = scheme.fields().cloned().collect();
        out.show_named("fields", &fields, || {
            format!("{}\n{}", scheme.heading(), table(&fields, ""))
        })
    }

    fn change(&self, config: &Config) -> Result<Option<FieldChange>> {
        let change = if let Some(name) = self.add.clone() {
            let choices = split_tags(self.choices.as_deref().unwrap_or_default());
            let usual = if choices.is_empty() {
                ValueKind::Text
            } else {
                ValueKind::PickList
            };
            FieldChange::Add {
                name,
                kind: self.holds.unwrap_or(usual),
                choices,
            }
        } else if let [name, choices] = &self.set_choices[..] {
            FieldChange::SetChoices {
                name: name.clone(),
                choices: split_tags(choices),
            }
        } else if let [name, to] = &self.rename[..] {
            FieldChange::Rename {
                name: name.clone(),
                to: to.clone(),
            }
        } else if let Some(name) = self.remove.clone() {
            FieldChange::Remove { name }
        } else if let Some(other) = &self.copy_from {
            FieldChange::Copy(Review::open_unindexed(other, config)?.settings.technologies)
        } else if let [word, plural] = &self.word[..] {
            FieldChange::Word {
                word: word.clone(),
                plural: plural.clone(),
            }
        } else {
            return Ok(None);
        };
        Ok(Some(change))
    }
}
