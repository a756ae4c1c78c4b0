//! Importing a file, with a preview in which the columns can be chosen.

use super::filled;
use crate::app::collect::import;
use crate::app::project::files;
use crate::domain::text::shortened;
use crate::formats::dates::DateOrder;
use crate::formats::import::{Choices, Layout, Parsed, Table};
use crate::tui::form::{Field, Form, Kind, typed_path};
use crate::tui::state::{App, Tone};
use anyhow::{Context, Result, ensure};
use std::cell::RefCell;
use std::path::{Path, PathBuf};

const NONE: &str = "(none)";
const PREVIEWED_ROWS: usize = 300;

fn names(text: &str) -> Vec<String> {
    text.split(';').map(str::trim).filter_map(filled).map(str::to_owned).collect()
}

/// What is left as it was found stays unsaid, so that the file is read just as the command line reads it.
fn choices(found: &[String; 3], [title, text, label, include, exclude, order]: [String; 6]) -> Choices {
    let changed = |value: String, at: usize| Some(value).filter(|value| *value != found[at] && value != NONE);
    Choices {
        no_labels: label == NONE && found[2] != NONE,
        title_column: changed(title, 0),
        text_columns: names(&changed(text, 1).unwrap_or_default()),
        label_column: changed(label, 2),
        include_values: names(&include),
        exclude_values: names(&exclude),
        date_order: order.parse().ok(),
    }
}

fn preview(sample: &Parsed, total: usize, choices: &Choices) -> String {
    let values = |table: &Table| Some(table.values(Layout::new(table, choices).ok()?.label()?).join("; "));
    let values = sample
        .table()
        .and_then(values)
        .map(|values| format!("Values in the label column: {}\n", shortened(&values, 150)))
        .unwrap_or_default();
    match sample.clone().into_reading(choices) {
        Ok(reading) => {
            let record = |entry: &crate::formats::entry::Entry| {
                format!(
                    "\n[{}] {}\n    {}",
                    entry.agreed(),
                    shortened(entry.document.record.heading(), 100),
                    shortened(&entry.document.body().replace('\n', " "), 140)
                )
            };
            let warnings: String =
                reading.warnings.iter().map(|warning| format!("Note: {warning}\n")).collect();
            format!(
                "{total} records, {}. {values}{warnings}{}",
                reading.format,
                reading.entries.iter().take(3).map(record).collect::<String>()
            )
        }
        Err(error) => format!("{values}Problem: {error}"),
    }
}

impl App {
    pub fn import_form(&mut self) {
        let open =
            self.session.as_ref().map(|session| session.path.display().to_string()).unwrap_or_default();
        let fields = [
            Field::path("File", "")
                .hint("RIS, PubMed, Web of Science, CSV, TSV, XLSX, a feed or a list of URLs"),
            Field::path("Project", open).hint("Empty makes a project named after the file"),
        ];
        self.open_form(Form::new("Import a file", fields, |app, [file, project]| {
            let file = typed_path(&file);
            ensure!(file.is_file(), "File: there is no file {}; Tab completes names", file.display());
            let project = filled(&project).map_or_else(
                || Path::new(&files::short_name(&file)).with_extension(files::PROJECT_EXTENSION),
                typed_path,
            );
            let fill = app.waiting_page("Reading the file");
            let path = file.clone();
            app.spawn(
                "Reading the file",
                move |_, _| Ok(import::parse_file(&path, &Choices::default())),
                move |app, parsed| match parsed {
                    Ok(parsed) if app.stop_waiting() => app.columns_form(file, project, parsed),
                    Ok(_) => {}
                    Err(error) => fill(app, Err(error)),
                },
            );
            Ok(())
        }));
    }

    fn columns_form(&mut self, file: PathBuf, project: PathBuf, parsed: Parsed) {
        let (sample, total, title) = (
            parsed.sample(PREVIEWED_ROWS),
            parsed.record_count(),
            format!("Import {}", files::short_name(&file)),
        );
        let Some(table) = parsed.table() else {
            let text = preview(&sample, total, &Choices::default());
            return self.offer(&title, text, "import", move |app| {
                if let Err(error) = app.run_import(&file, &project, parsed, Choices::default()) {
                    app.fail(&error);
                }
            });
        };
        let (layout, header) = (Layout::by_name(table), table.header.clone());
        let name = |column: Option<usize>| column.map_or(NONE.to_owned(), |column| header[column].clone());
        let text = layout.text.iter().map(|&column| header[column].as_str()).collect::<Vec<_>>().join("; ");
        let found = [name(layout.title()), text, name(layout.label())];
        let options = || [NONE.to_owned()].into_iter().chain(header.clone());
        let fields = [
            Field::choice("Title", options(), &found[0]),
            Field::new("Text", Kind::Suggested(header.clone()), &found[1])
                .hint("Columns to screen on, separated by ; (Tab completes, Right steps through them)"),
            Field::choice("Labels", options(), &found[2]).hint("The column that holds decisions"),
            Field::line("Includes", "")
                .hint("Its values that mean include; empty if they are 1, yes or include"),
            Field::line("Excludes", "")
                .hint("Its values that mean exclude; empty if they are 0, no or exclude"),
            Field::choice(
                "Dates",
                ["as found".to_owned(), DateOrder::Dmy.to_string(), DateOrder::Mdy.to_string()],
                "as found",
            )
            .hint("How to read 03/04/2025"),
        ];
        let (parsed, shown) = (RefCell::new(Some(parsed)), found.clone());
        let form = Form::new(&title, fields, move |app, values| {
            let chosen = choices(&found, values);
            parsed.borrow().as_ref().map(|parsed| parsed.check(&chosen)).transpose()?;
            app.run_import(&file, &project, parsed.take().context("the file must be read again")?, chosen)
        });
        self.open_form(form.with_preview(move |values| preview(&sample, total, &choices(&shown, values))));
    }

    fn run_import(&mut self, file: &Path, project: &Path, parsed: Parsed, choices: Choices) -> Result<()> {
        files::open_or_create_project(project)?;
        self.ensure_open(project)?;
        let name = files::short_name(file);
        let work = move |review: &mut crate::app::project::review::Review, _: &_, job: &_| {
            let reading = parsed.into_reading(&choices).with_context(|| name.clone())?;
            import::import(&review.project, &review.reviewer, vec![(name, reading)], job)
        };
        self.spawn_on_project("Importing", work, |app, imported| {
            for file in imported {
                file.warnings
                    .iter()
                    .for_each(|warning| app.note(Tone::Plain, format!("{}: {warning}", file.file)));
                app.note(
                    Tone::Plain,
                    [file.to_string()].into_iter().chain(file.warnings).collect::<Vec<_>>().join(" Note: "),
                );
            }
        });
        Ok(())
    }
}
