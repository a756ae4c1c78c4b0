//! Screening from the command line.

use super::options::key;
use super::output::{Exit, Output};
use crate::app::fulltext::page;
use crate::app::project::config::Config;
use crate::app::ranking::{RankEngine, Ranking, Why};
use crate::app::screening::card::Card;
use crate::app::screening::session::{
    self, Annotation, Decided, DecidedIn, Direction, NewDecision, QueueKind, ScreeningSession,
};
use crate::domain::decision::{Verdict, split_tags};
use crate::domain::ids::RecordId;
use crate::domain::text::counted;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Args)]
pub struct Show {
    project: PathBuf,
    #[arg(value_parser = key)]
    key: Option<RecordId>,
    /// Take the next of the maybes
    #[arg(long, conflicts_with = "key")]
    maybes: bool,
    /// Say why it ranks where it does
    #[arg(long)]
    why: bool,
}

#[derive(Serialize)]
struct Shown {
    record: Option<Card>,
    why: Option<Why>,
}

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Some(card) = &self.record else {
            return write!(f, "Nothing is waiting to be screened.");
        };
        writeln!(
            f,
            "{}\n{}\nRecord {} · {}\n\n{}\n",
            card.title,
            card.source,
            card.key,
            card.text_label(),
            card.text
        )?;
        let facts = card
            .fact_lines()
            .into_iter()
            .chain(card.remarks())
            .chain(card.provenance())
            .chain(
                Some(("Address", card.address.clone())).filter(|(_, address)| !address.is_empty()),
            )
            .chain(self.why.iter().flat_map(Why::lines));
        f.write_str(
            &facts
                .map(|(name, value)| format!("{name}: {value}"))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

impl Show {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let mut session = ScreeningSession::new(out.review(&self.project, config)?)?;
        let mut story = self.key;
        if story.is_none() {
            session.queue_kind = if self.maybes {
                QueueKind::Maybes
            } else {
                QueueKind::Unscreened
            };
            session.ranking = Ranking::current(&session.review, config)?.into();
            session.ranking.save(&session.review)?;
            story = session.next_records(None, &[], 1)?.pop();
        }
        let record = story.map(|story| session.card(story)).transpose()?;
        let explain = |card: &Card| {
            RankEngine::synced(&session.review, config)?.why(&session.review, card.key)
        };
        out.show(&Shown {
            why: record
                .as_ref()
                .filter(|_| self.why)
                .map(explain)
                .transpose()?,
            record,
        })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Word {
    Include,
    Exclude,
    Maybe,
    /// Back to the queue
    Clear,
}

#[derive(Args)]
pub struct Decide {
    project: PathBuf,
    decision: Word,
    /// Keys, as `lookout show` and `lookout list` give them
    #[arg(required = true, value_parser = key)]
    keys: Vec<RecordId>,
    /// Why it is excluded: some words, or the number of one of the project's reasons
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
    /// Settle a conflict, or overrule a colleague: this becomes the agreed decision
    #[arg(long)]
    resolve: bool,
}

impl Decide {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let mut session = ScreeningSession::new(out.review(&self.project, config)?)?;
        let verdict = match self.decision {
            Word::Include => Some(Verdict::Include),
            Word::Exclude => Some(Verdict::Exclude),
            Word::Maybe => Some(Verdict::Maybe),
            Word::Clear => None,
        };
        if verdict != Some(Verdict::Exclude) && !self.reason.is_empty() {
            return Ok(out
                .wrong_usage("--reason goes with exclude; `lookout annotate --note` adds a note"));
        }
        let place = if self.resolve {
            DecidedIn::Conflicts
        } else {
            DecidedIn::List
        };
        let numbered = self
            .reason
            .parse::<usize>()
            .ok()
            .and_then(|number| session.review.settings.reasons.get(number.checked_sub(1)?));
        let reason = numbered.cloned().unwrap_or(self.reason);
        let decided = session.decide(&NewDecision {
            reason,
            ..session.decision_on(&self.keys, verdict, place)?
        })?;
        let saved = Saved {
            saved: self.keys,
            decided,
        };
        out.show_as(&saved, || {
            format!(
                "Saved for {}.{}",
                counted(saved.saved.len(), "record"),
                saved.decided
            )
        })
    }
}

#[derive(Serialize)]
struct Saved {
    saved: Vec<RecordId>,
    #[serde(flatten)]
    decided: Decided,
}

#[derive(Args)]
pub struct Reverse {
    project: PathBuf,
}

impl Reverse {
    pub fn run(self, direction: Direction, config: &Config, out: &Output) -> Result<Exit> {
        let reversed =
            ScreeningSession::new(out.review(&self.project, config)?)?.reverse(direction)?;
        out.show(&reversed.context(match direction {
            Direction::Undo => "you have nothing left to undo",
            Direction::Redo => {
                "you have undone nothing since your last change, so there is nothing to redo"
            }
        })?)
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct Annotate {
    project: PathBuf,
    #[arg(required = true, value_parser = key)]
    keys: Vec<RecordId>,
    /// Your note, in place of your earlier one
    #[arg(long, value_name = "TEXT", group = "change")]
    note: Option<String>,
    /// Tags to add
    #[arg(long, value_name = "TAGS", group = "change")]
    tag: Vec<String>,
    /// Tags to remove
    #[arg(long, value_name = "TAGS", group = "change")]
    untag: Vec<String>,
    /// A text file with the article, where it could not be scraped
    #[arg(long, value_name = "FILE", group = "change")]
    text: Option<PathBuf>,
}

impl Annotate {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let mut session = ScreeningSession::new(out.review(&self.project, config)?)?;
        let stories: Vec<_> = self
            .keys
            .iter()
            .map(|&key| session.review.kept_record(key))
            .collect::<Result<_>>()?;
        let shown: Vec<_> = self
            .keys
            .iter()
            .map(|&key| session::Shown::now(&session.review, key))
            .collect();
        let annotation = Annotation {
            note: self.note,
            add_tags: split_tags(&self.tag.join(",")),
            remove_tags: split_tags(&self.untag.join(",")),
            text: self.text.as_deref().map(page::text_of_file).transpose()?,
        };
        session.annotate(&shown, &annotation)?;
        out.show_named("saved", &stories, || {
            format!("Saved for {}.", counted(stories.len(), "record"))
        })
    }
}
