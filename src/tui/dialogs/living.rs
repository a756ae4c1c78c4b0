//! Updates, triage and routing.

use super::labelled;
use super::scan::{typed_window, window_fields};
use crate::app::collect::enrich;
use crate::app::living::route::{self, Batch, DEFAULT_OPENALEX_MAX, DEFAULT_RECALL};
use crate::app::living::triage;
use crate::app::living::update;
use crate::app::project::review::Review;
use crate::app::project::wording::exact_percent;
use crate::app::ranking::embed_and_rank;
use crate::app::screening::browse::Filter;
use crate::app::table::{Tabular, aligned};
use crate::domain::settings::{DEFAULT_MODEL, parse_share};
use crate::domain::text::counted;
use crate::learn::triage::DEFAULT_SENSITIVITY;
use crate::tui::form::{Field, Form, is_on, typed_path};
use crate::tui::listing::Source;
use crate::tui::state::{App, Step, Tone};
use anyhow::ensure;
use std::path::PathBuf;

impl App {
    pub fn run_update(&mut self) {
        self.run_into_page("Update", |review, config, job| {
            let updated = update::update(review, config, job)?;
            let list: Step =
                Box::new(|app| app.open_listing(Source::records(Filter { new: true, ..Filter::default() })));
            Ok((updated.to_string(), (updated.new > 0).then_some(("list the new records", list))))
        });
    }

    pub fn run_enrich(&mut self) {
        self.confirm(
            "Send the records' DOIs to OpenAlex, to fill in missing abstracts, authors and references?",
            "send",
            |app| {
                app.run_on_project("Filling in from OpenAlex", |review, config, job| {
                    enrich::enrich(review, config, job)
                });
            },
        );
    }

    pub fn triage_form(&mut self) {
        let field = Field::line("Sensitivity", exact_percent(DEFAULT_SENSITIVITY))
            .hint("The share of includes to keep. You get advice first; nothing is set aside yet.");
        self.open_form(Form::new("Triage", [field], |app, [sensitivity]| {
            let target = labelled("Sensitivity", parse_share(&sensitivity))?;
            app.run_into_page("Triage", move |review, config, job| {
                let (engine, _) = embed_and_rank(review, config, job)?;
                let advice = triage::advise(review, &engine, target)?;
                let text = advice.to_string();
                let spared =
                    advice.threshold.map(|found| found.could_set_aside).filter(|stories| !stories.is_empty());
                Ok((
                    text,
                    spared.map(|stories| {
                        ("set them aside", Box::new(move |app: &mut Self| app.set_aside(stories)) as Step)
                    }),
                ))
            });
            Ok(())
        }));
    }

    fn set_aside(&mut self, stories: Vec<crate::domain::ids::RecordId>) {
        self.write(
            move |bench| triage::set_aside(&mut bench.desk, &stories),
            |app, count| {
                app.queue().into_iter().for_each(|queue| queue.throw_in());
                app.note(
                    Tone::Plain,
                    format!(
                        "Set aside {}, saved. The list shows them, and the menu restores them.",
                        counted(count, "record")
                    ),
                );
            },
        );
    }

    pub fn restore(&mut self) {
        self.write(
            |bench| triage::restore(&mut bench.desk),
            |app, count| {
                app.note(Tone::Plain, format!("{} back in the queue, saved.", counted(count, "record")))
            },
        );
    }

    fn shown_projects(&mut self) -> Vec<PathBuf> {
        if let Some(Source::Overview(projects)) = self.listing().map(|listing| &listing.source) {
            projects.clone()
        } else {
            Vec::new()
        }
    }

    /// Runs a job on the overview's projects, and then reads them again.
    fn run_on_all(
        &mut self,
        name: &'static str,
        work: impl FnOnce(
            &crate::app::project::config::Config,
            &crate::app::project::job::Job,
        ) -> anyhow::Result<String>
        + Send
        + 'static,
    ) {
        let fill = self.waiting_page(name);
        self.spawn(
            name,
            |config, job| Ok(work(config, job)),
            |app, text| {
                fill(app, text.map(|text| (text, None)));
                app.reload_listing();
            },
        );
    }

    pub fn update_all(&mut self) {
        let projects = self.shown_projects();
        self.run_on_all("Update", move |config, job| {
            let digest = |path: &PathBuf| {
                let updated = Review::open(path, config, job)
                    .and_then(|mut review| update::update(&mut review, config, job));
                format!(
                    "{}: {}",
                    path.display(),
                    updated.map_or_else(|error| format!("{error:#}"), |updated| updated.to_string())
                )
            };
            Ok(projects.iter().map(digest).collect::<Vec<_>>().join("\n"))
        });
    }

    pub fn route_form(&mut self) {
        let (projects, [from, to]) = (self.shown_projects(), window_fields("1m"));
        let fields = [
            Field::path("File", "").hint("The new records, in any format that can be imported"),
            Field::line("Or OpenAlex", "").hint("A query for OpenAlex instead, between the dates below"),
            from,
            to,
            Field::line("Recall", exact_percent(DEFAULT_RECALL))
                .hint("The share of held-back includes that the threshold keeps"),
            Field::switch("Dry run", false).hint("Count the recommendations, and deliver nothing"),
        ];
        self.open_form(Form::new(
            &format!("Offer new records to {}", counted(projects.len(), "project")),
            fields,
            move |app, [file, query, from, to, recall, dry_run]| {
                ensure!(file.is_empty() != query.is_empty(), "give either a file or an OpenAlex query");
                let (window, recall, projects) =
                    (typed_window(&from, &to)?, labelled("Recall", parse_share(&recall))?, projects.clone());
                let options = route::Options {
                    model: DEFAULT_MODEL.into(),
                    recall,
                    properties: Vec::new(),
                    dry_run: is_on(&dry_run),
                    with_scores: false,
                };
                app.run_on_all("Routing", move |config, job| {
                    let batch = match file.is_empty() {
                        true => Batch::from_openalex(&query, window, DEFAULT_OPENALEX_MAX, config, job)?,
                        false => Batch::from_file(&typed_path(&file), Default::default(), job)?,
                    };
                    let rows: Vec<_> = route::route(&batch, &projects, &options, config, job)?
                        .projects
                        .iter()
                        .map(Tabular::cells)
                        .collect();
                    Ok(aligned(route::Delivery::HEADER, &rows, 1_000).join("\n"))
                });
                Ok(())
            },
        ));
    }
}
