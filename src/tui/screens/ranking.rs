//! Ranking towards a tag, and trying rankers out on the project's decisions.

use super::parts::form_screen::FormScreen;
use super::parts::page::{Findings, Page};
use crate::app::ranking::simulate::{self, Dataset, Options, ReplayBy};
use crate::domain::settings::{Ranker, Settings};
use crate::present::chart::simulation_text;
use crate::tui::context::{Context, Entry, Opener};
use crate::tui::keys::{Command, Group};
use crate::tui::widgets::form::{Form, input};
use crate::tui::workers::Saved;
use anyhow::Result;
use strum::IntoEnumIterator;

pub const TOWARDS_TAG: Command =
    Command::new("rank-towards-tag", "T", "Rank towards a tag").in_group(Group::Rank);
const SIMULATE: Command =
    Command::new("simulate", "", "Simulate a ranker on these decisions").in_group(Group::Rank);

pub const ENTRY: Entry = Entry {
    openers: &[
        Opener::new(TOWARDS_TAG, tag_form),
        Opener::new(SIMULATE, simulation_form),
    ],
    commands: &[],
};

const USUAL_RUNS: usize = 5;

fn tag_form(cx: &mut Context) -> Result<()> {
    let in_use = cx.snapshot.tags.clone();
    let hint = if in_use.is_empty() {
        "No record has a tag yet.".to_owned()
    } else {
        format!(
            "Leave it empty to rank towards the includes again. In use: {}",
            in_use.join("; ")
        )
    };
    let mut form = Form::default();
    let tag = form.add(
        input::line("Tag", cx.snapshot.focus_tag.clone().unwrap_or_default())
            .suggesting(in_use)
            .optional()
            .hint(hint),
    );
    cx.open(FormScreen::new(
        "Rank towards a tag",
        form,
        move |form, cx| {
            let tag = form.get(&tag)?;
            cx.write(move |session| {
                session.focus(tag.clone())?;
                let aim = tag
                    .as_ref()
                    .map_or("the includes".to_owned(), |tag| format!("\"{tag}\""));
                Ok(Saved::saying(format!(
                    "The next records are ranked towards {aim}."
                )))
            });
            Ok(())
        },
    ));
    Ok(())
}

fn simulation_form(cx: &mut Context) -> Result<()> {
    let mut form = Form::default();
    let ranker = form.add(input::choice(
        "Ranker",
        Ranker::iter(),
        &cx.snapshot.settings.ranker,
    ));
    let runs = form.add(input::number("Runs", USUAL_RUNS));
    let known = form.add(
        input::number("Known includes", 1)
            .hint("Drawn at random, and known at the start of each run"),
    );
    let by = form.add(
        input::choice("Replay by", ReplayBy::iter(), &ReplayBy::Event)
            .hint("By event, the reports of one event share a card"),
    );
    cx.open(FormScreen::new(
        "Simulate on what has been screened",
        form,
        move |form, cx| {
            let settings = Settings {
                ranker: form.get(&ranker)?,
                ..cx.snapshot.settings.clone()
            };
            let options = Options {
                runs: form.get(&runs)?,
                prior_includes: form.get(&known)?,
                ..Options::new(settings)
            };
            let by = form.get(&by)?;
            Page::of_project_job("Simulation", cx, move |review, config, job| {
                let simulation = simulate::simulate(
                    &Dataset::from_project(review, by)?,
                    &options,
                    Some(review),
                    config,
                    job,
                )?;
                Ok(Findings::new(simulation_text(&simulation)))
            });
            Ok(())
        },
    ));
    Ok(())
}
