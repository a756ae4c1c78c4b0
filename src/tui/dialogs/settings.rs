//! The project's settings, and trying rankers out on its decisions.

use super::{filled, labelled, whole_number};
use crate::app::project::wording::exact_percent;
use crate::app::ranking::embedding::checked_model_name;
use crate::app::ranking::simulate::{self, Dataset, Options};
use crate::domain::decision::split_tags;
use crate::domain::settings::{Ranker, Settings, parse_share};
use crate::domain::text::clean_text;
use crate::embed::{MULTILINGUAL_MODEL, model_names};
use crate::tui::form::{Field, Form, Kind, is_on};
use crate::tui::state::{App, Tone};
use strum::IntoEnumIterator;

impl App {
    pub(super) fn settings(&self) -> Settings {
        self.session.as_ref().map(|session| session.snapshot.settings.clone()).unwrap_or_default()
    }

    pub(super) fn change_settings(
        &mut self,
        change: impl Fn(&mut Settings) + Send + 'static,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let write = move |bench: &mut crate::tui::workers::session::Bench| {
            bench.desk.review.project.change_settings(&change)?;
            bench.desk.review.refresh()
        };
        self.write(write, |app, _| then(app));
    }

    pub fn criteria_form(&mut self) {
        let settings = self.settings();
        let shown =
            self.session.as_ref().map(|session| session.snapshot.include_terms.clone()).unwrap_or_default();
        let fields = [
            Field::new("Criteria", Kind::Paragraph(4), &settings.criteria)
                .hint("What you are looking for. It helps to order the queue until there are includes."),
            Field::new("Terms for", Kind::Paragraph(3), shown.join(", "))
                .hint("Highlighted in bold. Separate with commas; each matches the start of a word."),
            Field::new("Terms against", Kind::Paragraph(2), settings.exclude_terms.join(", "))
                .hint("Highlighted in reverse"),
            Field::new("Reasons", Kind::Paragraph(2), settings.reasons.join(", "))
                .hint("For excluding with the keys 1 to 9, in this order"),
        ];
        self.open_form(Form::new("Criteria", fields, move |app, [criteria, wanted, unwanted, reasons]| {
            // Left alone, the terms go on following the queries.
            let wanted = Some(split_tags(&wanted)).filter(|wanted| *wanted != shown);
            let change = move |settings: &mut Settings| {
                (settings.criteria, settings.exclude_terms, settings.reasons) =
                    (clean_text(&criteria), split_tags(&unwanted), split_tags(&reasons));
                wanted.iter().for_each(|terms| settings.include_terms.clone_from(terms));
            };
            app.change_settings(change, |app| app.say(Tone::Plain, "Criteria saved."));
            Ok(())
        }));
    }

    pub fn settings_form(&mut self) {
        let settings = self.settings();
        let models = model_names().into_iter().map(|(name, _)| name).collect();
        let fields = [
            Field::choice("Ranker", Ranker::iter(), settings.ranker)
                .hint("hybrid learns from everything; the others are published methods"),
            Field::new("Model", Kind::Suggested(models), &settings.model)
                .hint(format!("A name, a folder or none. Not English? {MULTILINGUAL_MODEL}")),
            Field::line("Recall", exact_percent(settings.stop.recall))
                .hint("To reach before stopping is advised"),
            Field::line("Confidence", exact_percent(settings.stop.confidence)),
            Field::switch("Full text", settings.full_text)
                .hint("Fetch each article just before you come to it"),
            Field::switch("Blind", settings.blind)
                .hint("Yes: each screener reads everything, alone. No: screeners share one queue."),
            Field::switch("Show votes", settings.show_votes)
                .hint("Show the LLM's vote before you decide. It may sway you."),
        ];
        self.open_form(Form::new(
            "Settings",
            fields,
            move |app, [ranker, model, recall, confidence, full_text, blind, show_votes]| {
                let (ranker, model) = (ranker.parse()?, checked_model_name(&model, &app.config)?);
                let (recall, confidence) = (
                    labelled("Recall", parse_share(&recall))?,
                    labelled("Confidence", parse_share(&confidence))?,
                );
                let change = move |settings: &mut Settings| {
                    (settings.ranker, settings.model, settings.stop.recall, settings.stop.confidence) =
                        (ranker, model.clone(), recall, confidence);
                    settings.full_text = is_on(&full_text);
                    settings.show_votes = is_on(&show_votes);
                };
                app.change_settings(change, |app| app.say(Tone::Plain, "Settings saved."));
                if is_on(&blind) != settings.blind {
                    app.switch_blinding(is_on(&blind));
                }
                Ok(())
            },
        ));
    }

    fn switch_blinding(&mut self, blind: bool) {
        let switch = move |app: &mut Self| {
            let write = move |bench: &mut crate::tui::workers::session::Bench| {
                bench.desk.review.project.set_blind(&bench.desk.review.reviewer, blind)?;
                bench.desk.review.refresh()
            };
            app.write(write, move |app, _| {
                app.say(Tone::Plain, if blind { "The project is blind." } else { "Unblinded." })
            });
        };
        if blind {
            return switch(self);
        }
        self.confirm("Unblind the project? Every screener will see the others' work, and the history will record this step.", "unblind", switch);
    }

    pub fn focus_form(&mut self) {
        let Some(snapshot) = self.session.as_ref().map(|session| &session.snapshot) else { return };
        let hint = format!("Empty ranks towards the includes again. In use: {}", snapshot.tags.join("; "));
        let field = Field::new(
            "Tag",
            Kind::Suggested(snapshot.tags.clone()),
            snapshot.focus_tag.clone().unwrap_or_default(),
        )
        .hint(hint);
        self.open_form(Form::new("Rank towards a tag", [field], |app, [tag]| {
            let said = filled(&tag)
                .map_or("The next records are ranked towards the includes.".into(), |tag| {
                    format!("The next records are ranked towards \"{tag}\".")
                });
            app.write(
                move |bench| bench.desk.focus(filled(&tag).map(str::to_owned)),
                move |app, ()| app.say(Tone::Plain, said),
            );
            Ok(())
        }));
    }

    pub fn simulate_form(&mut self) {
        let fields = [
            Field::choice("Ranker", Ranker::iter(), self.settings().ranker),
            Field::line("Runs", "5"),
            Field::line("Known includes", "1").hint("Drawn at random, and known at the start of each run"),
        ];
        self.open_form(Form::new(
            "Simulate on what has been screened",
            fields,
            |app, [ranker, runs, known]| {
                let settings = Settings { ranker: ranker.parse()?, ..app.settings() };
                let options = Options {
                    runs: whole_number("Runs", &runs)?,
                    prior_includes: whole_number("Known includes", &known)?,
                    ..Options::new(settings)
                };
                app.run_into_page("Simulation", move |review, config, job| {
                    Ok((
                        simulate::simulate(
                            &Dataset::from_project(review)?,
                            &options,
                            Some(&review.project),
                            config,
                            job,
                        )?
                        .to_string(),
                        None,
                    ))
                });
                Ok(())
            },
        ));
    }
}
