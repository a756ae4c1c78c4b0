//! Setting up a scan, and running its searches and scraping.

use super::{filled, labelled, whole_number};
use crate::app::collect::search::{self, DEFAULT_MAX, DEFAULT_PERIOD, Plan};
use crate::app::fulltext::scrape;
use crate::app::project::files;
use crate::domain::date::Window;
use crate::domain::edition::Edition;
use crate::domain::search::{Search, Target};
use crate::domain::text::clean_text;
use crate::formats::dates::parse_day;
use crate::formats::queries;
use crate::tui::form::{Field, Form, Kind, is_on, typed_path};
use crate::tui::listing::Source;
use crate::tui::state::{App, Tone};
use anyhow::{Context, Result, ensure};
use std::cell::RefCell;

const SCHOLARLY: [&str; 3] = ["no", "search it", "find works citing the includes"];

/// `from` is a day, or a period to go back from the last one.
pub(super) fn typed_window(from: &str, to: &str) -> Result<Window> {
    let to = labelled("To", filled(to).map(parse_day).transpose())?;
    let is_period = from.is_empty() || from.ends_with(char::is_alphabetic);
    let window = if is_period {
        search::window(None, to, filled(from))
    } else {
        parse_day(from).and_then(|from| search::window(Some(from), to, None))
    };
    labelled("From", window)
}

pub(super) fn window_fields(from: &str) -> [Field; 2] {
    [
        Field::line("From", from).hint("A period (10d, 2w, 6m, 1y) or a day (2026-03-09)"),
        Field::line("To", "").hint("A day; empty means today"),
    ]
}

impl App {
    /// For a new project called `name`, or for more queries in the open one.
    pub fn scan_form(&mut self, name: &str) {
        let open =
            self.session.as_ref().map(|session| (session.path.display().to_string(), &session.snapshot));
        let settings = self.settings();
        let earlier: Vec<_> = open
            .iter()
            .flat_map(|(_, snapshot)| &snapshot.last_run)
            .filter_map(|entry| entry.search())
            .collect();
        let editions: std::collections::BTreeSet<_> = earlier
            .iter()
            .filter(|search| matches!(search.target, Target::GoogleNews(_)))
            .map(|search| search.target.edition())
            .collect();
        let editions = if editions.is_empty() {
            Edition::default().to_string()
        } else {
            Vec::from_iter(editions).join(", ")
        };
        let [from, to] = window_fields(DEFAULT_PERIOD);
        let (title, name) = open.map_or(("New scan", name.to_owned()), |(path, _)| ("Add queries", path));
        let fields = [
            Field::path("Project", &name).hint("A name for the project file, such as dementia"),
            Field::new("Queries", Kind::Lines(4), "")
                .hint("One on each line. \"a phrase\", a OR b, -not, site:example.com"),
            Field::path("Query file", "").hint("A text file of queries, besides or instead of those above"),
            Field::new("Criteria", Kind::Paragraph(2), &settings.criteria)
                .hint("What you are looking for, in a sentence or two. It orders the first records."),
            from,
            to,
            Field::line("Editions", editions)
                .hint("Of Google News: GB:en, US:en, DE:de and so on. Empty leaves Google out."),
            Field::line("Results", earlier.last().map_or(DEFAULT_MAX, |search| search.max).to_string())
                .hint("For each query. Above 100, a capped query is split by date."),
            Field::switch("Full text", settings.full_text)
                .hint("Fetch each article just before you come to it"),
            Field::line("Other feed", "")
                .hint("The address of an RSS or Atom feed, with {query} in it if it searches"),
            Field::choice("OpenAlex", SCHOLARLY, SCHOLARLY[0]).hint("For papers"),
        ];
        let warned = RefCell::new(Vec::new());
        let mut form =
            Form::new(
                title,
                fields,
                move |app,
                      [
                    project,
                    typed,
                    file,
                    criteria,
                    from,
                    to,
                    editions,
                    max,
                    full_text,
                    feed,
                    scholarly,
                ]| {
                    ensure!(!project.is_empty(), "Project: give it a name");
                    let from_file = filled(&file)
                        .map(|file| search::read_queries(&typed_path(file)))
                        .transpose()?
                        .unwrap_or_default();
                    let lines = format!("{typed}\n{}", from_file.join("\n"));
                    let editions = editions.split([',', ' ']).filter_map(filled).map(str::parse).collect();
                    let plan = Plan {
                        queries: if lines.trim().is_empty() {
                            Vec::new()
                        } else {
                            queries::parse(&lines).context("Queries")?
                        },
                        editions: labelled("Editions", editions)?,
                        feeds: filled(&feed).map(str::to_owned).into_iter().collect(),
                        openalex: scholarly == SCHOLARLY[1],
                        citing: scholarly == SCHOLARLY[2],
                        window: typed_window(&from, &to)?,
                        max: whole_number("Results", &max)?,
                    };
                    let searches = plan.searches()?;
                    let warnings = search::warnings(&searches);
                    ensure!(
                        warnings.is_empty() || warned.replace(warnings.clone()) == warnings,
                        "{}. Finish the form again to send it as it is.",
                        warnings.join(". ")
                    );
                    let path = typed_path(&project);
                    files::open_or_create_project(&path)?.change_settings(|settings| {
                        settings.full_text = is_on(&full_text);
                        // Left empty for a project that exists, it keeps the criteria that it has.
                        filled(&criteria).inspect(|criteria| settings.criteria = clean_text(criteria));
                    })?;
                    app.ensure_open(&path)?;
                    app.run_search(searches);
                    app.queue().into_iter().for_each(|queue| queue.is_unwatched = queue.current.is_none());
                    app.go_to(App::show_progress);
                    Ok(())
                },
            );
        form.focus = usize::from(!name.is_empty());
        self.open_form(form);
    }

    pub(super) fn ensure_open(&mut self, name: &std::path::Path) -> Result<()> {
        let is_open = self.session.as_ref().is_some_and(|session| session.path == files::project_path(name));
        if is_open { Ok(()) } else { self.open_project(name) }
    }

    pub fn run_search(&mut self, searches: Vec<Search>) {
        self.run_on_project("Searching", move |review, config, job| {
            search::run(&review.project, config, &searches, job)
        });
    }

    pub fn open_project_form(&mut self) {
        self.open_form(Form::new(
            "Open",
            [Field::path("Project", "").hint("A .lookout file, or a folder of them")],
            |app, [name]| {
                let path = typed_path(filled(&name).unwrap_or("."));
                if path.is_dir() {
                    files::projects_in(&[path]).map(|projects| app.open_listing(Source::Overview(projects)))
                } else {
                    app.open_project(&path)
                }
            },
        ));
    }

    pub fn fetch_all(&mut self) -> Result<()> {
        let Some(session) = &self.session else { return Ok(()) };
        ensure!(
            session.snapshot.settings.full_text,
            "full text is switched off; switch it on in the settings first"
        );
        session.workers.scraper.fetch_everything();
        self.say(
            Tone::Plain,
            "Fetching every text, best-ranked first. Google may stop this after about 80 links.",
        );
        Ok(())
    }

    pub fn retry_failed(&mut self) {
        self.session.iter().for_each(|session| session.workers.ranker.retry_model());
        self.write(
            |bench| scrape::forget_failures(&bench.desk.review.project),
            |app, ()| app.say(Tone::Plain, "Pages that failed will be tried again as they come up."),
        );
    }
}
