//! Writing the LLM's prompt, and starting its votes.

use crate::app::config::LlmSetting;
use crate::app::ranking::Ranking;
use crate::app::vote::{self, Ballot, DEFAULT_AT_ONCE, Scope};
use crate::domain::text::clean_text;
use crate::domain::vote::Prompt;
use crate::tui::form::{Field, Form, Kind};
use crate::tui::state::{App, Step};
use anyhow::{Result, ensure};
use strum::IntoEnumIterator;

impl App {
    pub fn vote_form(&mut self) -> Result<()> {
        let (prompt, endpoint) = (self.settings().effective_prompt(), self.config.llm_setting()?);
        let fields = [
            Field::new("Context", Kind::Paragraph(2), &prompt.context).hint("What the review is for"),
            Field::new("Relevant", Kind::Paragraph(4), &prompt.relevant),
            Field::new("Not relevant", Kind::Paragraph(3), &prompt.irrelevant),
            Field::line("Endpoint", &endpoint.url)
                .hint("Yours, not the project's: e.g. http://localhost:11434/v1. Key: LOOKOUT_LLM_KEY"),
            Field::line("Model", &endpoint.model),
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
                if (&url, &model) != (&endpoint.url, &endpoint.model) {
                    app.config.save_llm_setting(&LlmSetting { url, model })?;
                }
                let prompt = Prompt {
                    context: clean_text(&context),
                    relevant: clean_text(&relevant),
                    irrelevant: clean_text(&irrelevant),
                };
                let scope = scope.parse()?;
                app.change_settings(
                    move |settings| settings.prompt = prompt.clone(),
                    move |app| app.plan_votes(scope),
                );
                Ok(())
            },
        ));
        Ok(())
    }

    fn plan_votes(&mut self, scope: Scope) {
        self.run_into_page("LLM votes", move |review, config, _| {
            let ballot = vote::plan(review, &Ranking::current(review, config)?, &config.llm()?, scope, None)?;
            let text = format!(
                "{ballot}\n\nEach record's title and text go to that address. A vote never decides a record."
            );
            Ok((text, Some(("send", Box::new(move |app: &mut Self| app.run_votes(ballot, scope)) as Step))))
        });
    }

    /// A trial is waited for; the whole queue is voted on while screening goes on.
    fn run_votes(&mut self, ballot: Ballot, scope: Scope) {
        let work = move |review: &mut _, config: &crate::app::config::Config, job: &_| {
            vote::run(review, &ballot, config.llm()?, DEFAULT_AT_ONCE, job)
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
