//! Exports, the report and backups.

use super::find::optional_choice;
use crate::app::output::export::{self, Selection};
use crate::app::output::report;
use crate::app::project::files;
use crate::app::ranking::Ranking;
use crate::app::screening::browse::Filter;
use crate::domain::decision::Standing;
use crate::tui::form::{Field, Form, is_on, typed_path};
use crate::tui::state::App;
use anyhow::{Result, ensure};
use std::cell::RefCell;
use std::path::PathBuf;

const CONTENTS: [&str; 2] = ["records", "search documentation"];

/// Lets a file be replaced only when the form is finished a second time with the same name.
#[derive(Default)]
struct Overwriting(RefCell<PathBuf>);

impl Overwriting {
    fn target(&self, typed: &str) -> Result<(PathBuf, bool)> {
        ensure!(!typed.is_empty(), "give the file a name");
        let path = typed_path(typed);
        let exists = path.exists();
        ensure!(
            !exists || self.0.replace(path.clone()) == path,
            "{} exists. Finish the form again to overwrite it, or change the name.",
            path.display()
        );
        Ok((path, exists))
    }
}

impl App {
    /// A name beside the project's, or in the working folder for the demo.
    fn suggested(&self, ending: &str) -> String {
        let path = self
            .session
            .as_ref()
            .map(|session| files::without_project_ending(&session.path))
            .unwrap_or_default();
        format!(
            "{}{ending}",
            if self.is_demo() { files::short_name(&path) } else { path.display().to_string() }
        )
    }

    pub fn export_form(&mut self) {
        let (filter, overwriting) = (self.shown_filter().0, Overwriting::default());
        let others = Filter { decisions: Vec::new(), ..filter.clone() };
        let title =
            if others == Filter::default() { "Export".to_owned() } else { format!("Export ({others})") };
        let is_blind = self.session.as_ref().is_some_and(|session| session.snapshot.settings.blind);
        let formats = "The ending chooses the format: .ris, .csv, .xlsx, .tsv or .jsonl";
        let fields = [
            Field::path("File", self.suggested(".ris")).hint(if is_blind {
                export::ONLY_OWN
            } else {
                formats
            }),
            optional_choice::<Standing>("Decision", filter.decisions.first().copied()),
            Field::switch("Duplicates", false).hint("Write each story's copies too"),
            Field::choice("Contents", CONTENTS, CONTENTS[0]),
        ];
        self.open_form(Form::new(&title, fields, move |app, [file, decision, duplicates, contents]| {
            export::file_type(&typed_path(&file), true)?;
            let (path, overwrite) = overwriting.target(&file)?;
            let selection = Selection {
                filter: Filter { decisions: decision.parse().into_iter().collect(), ..others.clone() },
                duplicates: is_on(&duplicates),
            };
            // Through the desk, so that every decision made so far is in the file first.
            app.write(
                |bench| Ok(bench.desk.ranking.clone()),
                move |app, ranking: std::sync::Arc<Ranking>| {
                    app.run_on_project("Exporting", move |review, _, _| match contents == CONTENTS[0] {
                        true => export::records(review, &ranking, &selection, &path, overwrite),
                        false => export::searches(review, &path, overwrite),
                    });
                },
            );
            Ok(())
        }));
    }

    pub fn report_form(&mut self) {
        let (field, overwriting) = (
            Field::path("File", self.suggested("-report.html"))
                .hint("Empty shows the summary and writes nothing"),
            Overwriting::default(),
        );
        self.open_form(Form::new("Report", [field], move |app, [file]| {
            let target = (!file.is_empty()).then(|| overwriting.target(&file)).transpose()?;
            app.run_into_page("Report", move |review, config, _| {
                let Some((path, overwrite)) = target else {
                    return Ok((report::Report::new(review)?.to_string(), None));
                };
                Ok((
                    format!(
                        "Wrote {}.\n\n{}",
                        path.display(),
                        report::write(review, config, &path, overwrite)?
                    ),
                    None,
                ))
            });
            Ok(())
        }));
    }

    pub fn backup_form(&mut self) {
        let (field, overwriting) = (
            Field::path(
                "Copy",
                self.suggested(&format!("-{}.lookout", crate::app::collect::search::today())),
            ),
            Overwriting::default(),
        );
        self.open_form(Form::new("Back up", [field], move |app, [file]| {
            let name = files::project_path(&typed_path(&file));
            let (path, overwrite) = overwriting.target(&name.to_string_lossy())?;
            app.run_on_project("Backing up", move |review, _, _| {
                files::back_up(&review.project, &path, overwrite)
                    .map(|()| format!("Wrote {}.", path.display()))
            });
            Ok(())
        }));
    }
}
