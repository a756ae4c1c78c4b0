//! Many projects at a glance: updating them all, and offering them new records.

use super::parts::form_screen::FormScreen;
use super::parts::page::{Findings, Page};
use super::parts::window::WindowFields;
use crate::app::fulltext::scrape::Reports;
use crate::app::living::overview::{ProjectRow, overview};
use crate::app::living::route::{self, Batch, DEFAULT_OPENALEX_MAX, DEFAULT_RECALL};
use crate::app::living::update::update_all;
use crate::app::project::files;
use crate::domain::text::counted;
use crate::present::table;
use crate::tui::context::{Context, Entry, Flow, Opener, Screen};
use crate::tui::keys::common::{MOVES, OPEN};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::widgets::form::{Form, input};
use crate::tui::widgets::table::Table;
use crate::tui::workers::{Event, Pending};
use anyhow::{Result, ensure};
use ratatui::layout::Rect;
use std::path::{Path, PathBuf};

pub const LIST: Command = Command::new(
    "overview",
    "a",
    "All projects in this folder, and what is new",
)
.in_group(Group::Project);
const ROUTE: Command = Command::new("route", "r", "Offer new records to these projects")
    .in_footer("route new records");
const UPDATE_ALL: Command =
    Command::new("update-all", "U", "Update these projects").in_footer("update all");

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, |cx| open_folder(Path::new("."), cx)).without_project()],
    commands: &[&[OPEN, ROUTE, UPDATE_ALL], MOVES],
};

/// The page wraps what is longer.
const RESULT_WIDTH: usize = 1_000;

pub fn open_folder(folder: &Path, cx: &mut Context) -> Result<()> {
    let paths = files::projects_in(&[folder.to_owned()])?;
    cx.open(Projects {
        paths,
        table: Table::default(),
        loading: Pending::default(),
    });
    Ok(())
}

fn run_updates(paths: Vec<PathBuf>, cx: &mut Context) {
    Page::of_job("Update", cx, move |config, job| {
        let lines: Vec<_> = update_all(&paths, Reports::OneForEachEvent, config, job)
            .iter()
            .map(ToString::to_string)
            .collect();
        Ok(Findings::new(lines.join("\n")))
    });
}

fn route_form(paths: Vec<PathBuf>, cx: &mut Context) {
    let mut form = Form::default();
    let file = form.add(
        input::path("File", "")
            .optional()
            .hint("The new records, in any format that can be imported"),
    );
    let query = form.add(
        input::line("Or OpenAlex", "")
            .hint("A query for OpenAlex instead, between the dates below"),
    );
    let window = WindowFields::add(&mut form, "1m", None);
    let recall = form.add(
        input::percentage("Recall", DEFAULT_RECALL)
            .hint("The share of a review's new includes to recommend"),
    );
    let dry_run = form.add(
        input::switch("Dry run", false).hint("Count the recommendations, and deliver nothing"),
    );
    let title = format!("Offer new records to {}", counted(paths.len(), "project"));
    cx.open(FormScreen::new(title, form, move |form, cx| {
        let file = form.get(&file)?;
        let query = form.get(&query)?;
        ensure!(
            file.is_some() == query.is_empty(),
            "give either a file or an OpenAlex query"
        );
        let window = window.get(form)?;
        let options = route::Options {
            recall: form.get(&recall)?,
            dry_run: form.get(&dry_run)?,
            ..route::Options::default()
        };
        let paths = paths.clone();
        Page::of_job("Routing", cx, move |config, job| {
            let batch = match file {
                Some(file) => Batch::from_file(&file, Default::default(), job)?,
                None => Batch::from_openalex(&query, window, DEFAULT_OPENALEX_MAX, config, job)?,
            };
            let routing = route::route(&batch, &paths, &options, config, job)?;
            Ok(Findings::new(
                table::lines(&routing.projects, RESULT_WIDTH).join("\n"),
            ))
        });
        Ok(())
    }));
}

struct Projects {
    paths: Vec<PathBuf>,
    table: Table<ProjectRow>,
    loading: Pending<Vec<ProjectRow>>,
}

impl Screen for Projects {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.table.current()) {
            (OPEN, Some(row)) => cx.open_project(&row.project)?,
            (ROUTE, _) => route_form(self.paths.clone(), cx),
            (UPDATE_ALL, _) => run_updates(self.paths.clone(), cx),
            (movement, _) => self.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        if let Some(rows) = self.loading.take() {
            self.table.fill(rows, |row| row.project.clone());
        }
        if matches!(event, Event::Shown) {
            let paths = self.paths.clone();
            self.loading = cx.start_job(
                "Reading the projects",
                move |config, _| Ok(overview(&paths, config)),
                |_| String::new(),
            );
        }
        Flow::Stay
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        self.table.draw("Projects", "", area, canvas);
    }
}
