//! Writing the LLM's prompt, and starting its votes.

use crate::app::project::config::{Config, LLM_MODEL_VARIABLE, LLM_URL_VARIABLE, LlmChange};
use crate::app::ranking::Ranking;
use crate::app::ranking::vote::{self, DEFAULT_AT_ONCE, Scope, VotePlan};
use crate::domain::text::clean_text;
use crate::domain::vote::Prompt;
use crate::net::llm::Endpoint;
use crate::tui::form::{Field, Form, Kind};
use crate::tui::state::{App, Step};
use anyhow::{Result, ensure};
use strum::IntoEnumIterator;

/// The value to save from a field. One that a variable sets is not saved, and cannot be changed here.
fn to_save(typed: String, variable: &str, set_to: Option<&str>) -> Result<Option<String>> {
    let Some(set_to) = set_to else { return Ok(Some(typed)) };
    ensure!(typed == set_to, "{variable} sets {set_to}. Put that back, or unset it and start Lookout again.");
    Ok(None)
}

impl App {
    pub fn vote_form(&mut self) -> Result<()> {
        let prompt = self.settings().effective_prompt();
        let endpoint = self.config.llm_setting()?;
        let variables = LlmChange::from_environment();
        let url_hint = match variables.url {
            Some(_) => format!("Set by {LLM_URL_VARIABLE}"),
            None => "Yours, not the project's: e.g. http://localhost:11434/v1. Key: LOOKOUT_LLM_KEY".into(),
        };
        let model_hint = match variables.model {
            Some(_) => format!("Set by {LLM_MODEL_VARIABLE}"),
            None => String::new(),
        };
        let fields = [
            Field::new("Context", Kind::Paragraph(2), &prompt.context).hint("What the review is for"),
            Field::new("Relevant", Kind::Paragraph(4), &prompt.relevant),
            Field::new("Not relevant", Kind::Paragraph(3), &prompt.irrelevant),
            Field::line("Endpoint", &endpoint.url).hint(url_hint),
            Field::line("Model", &endpoint.model).hint(model_hint),
            Field::choice("Ask about", Scope::iter(), Scope::Trial)
                .hint("You see the cost before anything is sent"),
        ];
        self.open_form(Form::new(
            "LLM votes",
            fields,
            move |app, [context, relevant, irrelevant, url, model, scope]| {
                ensure!(
                    !url.is_empty() && !model.is_empty(),
                    "give the endpoint and the model; nothing is sent until you do"
                );
                let in_use = app.config.llm_setting()?;
                if url != in_use.url || model != in_use.model {
                    app.config.change_llm_setting(LlmChange {
                        url: to_save(url, LLM_URL_VARIABLE, variables.url.as_deref())?,
                        model: to_save(model, LLM_MODEL_VARIABLE, variables.model.as_deref())?,
                    })?;
                }
                // Read once, so that records go where the screen says even if the setting changes meanwhile.
                let endpoint = app.config.llm()?;
                let prompt = Prompt {
                    context: clean_text(&context),
                    relevant: clean_text(&relevant),
                    irrelevant: clean_text(&irrelevant),
                };
                let scope = scope.parse()?;
                app.change_settings(
                    move |settings| settings.prompt = prompt.clone(),
                    move |app| app.plan_votes(endpoint, scope),
                );
                Ok(())
            },
        ));
        Ok(())
    }

    fn plan_votes(&mut self, endpoint: Endpoint, scope: Scope) {
        self.run_into_page("LLM votes", move |review, config, _| {
            let ballot = vote::plan(review, &Ranking::current(review, config)?, &endpoint, scope, None)?;
            let text = format!(
                "{ballot}\n\nEach record's title and text go to that address. A vote never decides a record."
            );
            let send: Step = Box::new(move |app: &mut Self| app.run_votes(ballot, endpoint, scope));
            Ok((text, Some(("send", send))))
        });
    }

    /// A trial is waited for; the whole queue is voted on while screening goes on.
    fn run_votes(&mut self, ballot: VotePlan, endpoint: Endpoint, scope: Scope) {
        let work = move |review: &mut _, _: &Config, job: &_| {
            vote::run(review, &ballot, endpoint, DEFAULT_AT_ONCE, job)
        };
        if scope == Scope::Queue {
            self.run_on_project("Voting", work);
        } else {
            self.run_into_page("Trying the prompt", move |review, config, job| {
                Ok((work(review, config, job)?.to_string(), None))
            });
        }
    }
}
