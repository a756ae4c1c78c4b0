//! The command that groups news by event, and joins or splits events.

use crate::app::project::config::Config;
use crate::app::ranking::embed_and_rank;
use crate::app::screening::events::editing;
use crate::app::screening::events::overview::EventList;
use crate::app::screening::session::ScreeningSession;
use crate::cli::options::key;
use crate::cli::print::{Exit, Printer, table};
use crate::domain::ids::RecordId;
use anyhow::{Result, bail};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("what"))]
pub struct Events {
    project: PathBuf,
    /// Say that these records report one event
    #[arg(long, num_args = 2.., value_name = "KEY", value_parser = key, group = "what")]
    join: Vec<RecordId>,
    /// Take these records out of their events
    #[arg(long, num_args = 1.., value_name = "KEY", value_parser = key, group = "what")]
    split: Vec<RecordId>,
    /// List the reports of this record's event
    #[arg(long, value_name = "KEY", value_parser = key, group = "what")]
    of: Option<RecordId>,
}

impl Events {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let mut session = ScreeningSession::new(out.review(&self.project, config)?)?;
        if !session.review.settings.events {
            bail!(
                "grouping by event is switched off; `lookout settings PROJECT --events on` switches it on"
            );
        }
        if !self.join.is_empty() {
            let said = editing::join(&mut session, &self.join)?;
            return out.show_named("joined", &self.join, || said);
        }
        if !self.split.is_empty() {
            let said = editing::split(&mut session, &self.split)?;
            return out.show_named("split", &self.split, || said);
        }
        if let Some(key) = self.of {
            let kept = session.review.kept_record(key)?;
            let reports: Vec<_> = session.review.events.reports(kept).collect();
            let rows = session.rows(&reports)?;
            return out.show_named("reports", &rows, || table(&rows, ""));
        }
        embed_and_rank(&mut session.review, config, &out.job)?;
        let list = EventList::new(&session.review)?;
        out.show_as(&list, || {
            let text = format!("{}\n{}", table(&list.events, ""), list.summary());
            text.trim_start().to_owned()
        })
    }
}
