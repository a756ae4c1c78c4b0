//! Commands about Lookout itself.

use super::Cli;
use super::output::{Exit, Output, table};
use crate::app::collect::search;
use crate::app::doctor;
use crate::app::fulltext::scrape;
use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::app::ranking::{Ranking, embed_and_rank};
use crate::app::screening::browse::few_rows;
use crate::demo::Demo;
use anyhow::Result;
use clap::{Args, CommandFactory};
use std::collections::BTreeMap;

const DEMO_PAGES: usize = 30;

#[derive(Args)]
pub struct Doctor {
    /// Also make one real search and resolve one link, and say which step fails
    #[arg(long)]
    live: bool,
}

impl Doctor {
    pub fn run(self, config: &Config, out: &Output) -> Result<Exit> {
        let checks = doctor::check(config, self.live, &out.job)?;
        out.show_named("checks", &checks, || {
            checks
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join("\n")
        })?;
        Ok(if checks.iter().all(|check| check.ok) {
            Exit::Done
        } else {
            Exit::Failed
        })
    }
}

#[derive(Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, out: &Output) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "lookout", &mut script);
        generated(&script, out)
    }
}

/// One page, with a section for each command's options.
pub fn man(out: &Output) -> Result<Exit> {
    let (command, mut page) = (Cli::command(), Vec::new());
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    for subcommand in command
        .get_subcommands()
        .filter(|subcommand| subcommand.get_arguments().next().is_some())
    {
        let mut options = Vec::new();
        clap_mangen::Man::new(subcommand.clone()).render_options_section(&mut options)?;
        let heading = format!(".SH LOOKOUT {}", subcommand.get_name().to_uppercase());
        page.extend(
            String::from_utf8(options)?
                .replace(".SH \"", ".SS \"")
                .replace(".SH FILTERS", ".SS FILTERS")
                .replacen(".SH OPTIONS", &heading, 1)
                .bytes(),
        );
    }
    generated(&page, out)
}

fn generated(bytes: &[u8], out: &Output) -> Result<Exit> {
    let text = String::from_utf8_lossy(bytes);
    out.show_named("text", &text, || text.to_string())
}

pub fn models(out: &Output) -> Result<Exit> {
    let models = crate::embed::model_names();
    let line = |(name, about): &(String, String)| format!("{name:30} {about}");
    out.show_named(
        "models",
        &models.iter().cloned().collect::<BTreeMap<_, _>>(),
        || models.iter().map(line).collect::<Vec<_>>().join("\n"),
    )
}

/// With no terminal, the demo searches, scrapes and ranks, and prints the top of its queue.
pub fn demo(config: &Config, out: &Output) -> Result<Exit> {
    let Demo {
        config,
        project,
        searches,
        ..
    } = &Demo::start(config)?;
    let mut review = Review::open(project, config, &out.job)?;
    out.job.note(format!(
        "A fictional scan. {}",
        search::run(&review, config, searches, &out.job)?
    ));
    review.refresh()?;
    let order = scrape::wanted(
        &review,
        &Ranking::current(&review, config)?,
        &[],
        Some(DEMO_PAGES),
    )?;
    out.job.note(
        scrape::fetch_all(&review, config, order, scrape::AfterRefusal::Wait, &out.job)?
            .to_string(),
    );
    let (_, ranking) = embed_and_rank(&mut review, config, &out.job)?;
    let top = few_rows(&review, ranking.queue(&review).take(10))?;
    out.show_named("top", &top, || table(&top, ""))
}
