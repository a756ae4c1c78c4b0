//! Saving an attachment, with the values that the screener has checked.

use super::choices::Choice;
use crate::app::screening::session::NewDecision;
use crate::app::technologies::editing::{self, NewEvidence, NewValue};
use crate::app::technologies::suggestions::Suggestions;
use crate::domain::ids::RecordId;
use crate::domain::technology::{DEVELOPER, STAGE, THEME};
use crate::domain::text::counted;
use crate::tui::context::{Context, ShellRequest};
use crate::tui::screens::parts::form_screen::FormScreen;
use crate::tui::screens::parts::technology_forms::{name_input, value_input};
use crate::tui::widgets::form::{Form, input};
use crate::tui::workers::{Event, Saved, Tone};

#[derive(Clone)]
pub struct Attaching {
    /// The record that was read.
    pub source: RecordId,
    pub records: Vec<RecordId>,
    /// `None` where they are included already.
    pub decision: Option<NewDecision>,
}

impl Attaching {
    pub fn title(&self) -> String {
        let what = match self.records.len() {
            1 => format!("record {}", self.source),
            count => counted(count, "report"),
        };
        match self.decision {
            Some(_) => format!("Include {what}, and attach to"),
            None => format!("Attach {what} to"),
        }
    }

    pub fn save(self, name: String, values: Vec<NewValue>, cx: &mut Context) {
        let evidence = NewEvidence {
            name,
            records: self.records,
            values,
        };
        let Some(decision) = self.decision else {
            return cx.write(move |session| {
                Ok(Saved::saying(editing::attach(session, &evidence)?.message))
            });
        };
        cx.request(ShellRequest::Tell(Event::Decided(decision.all_records())));
        cx.write(move |session| {
            let (decided, attached) = editing::decide_and_attach(session, &decision, &evidence)?;
            let tone = if decided.needs_attention() || attached.is_partial {
                Tone::Attention
            } else {
                Tone::Included
            };
            Ok(Saved::new(
                tone,
                format!("Included, saved. {}{decided}", attached.message),
            ))
        });
    }

    /// The suggested values, to accept or change. An empty field is left as it is.
    pub fn open_form(self, choice: &Choice, suggestions: &Suggestions, cx: &mut Context) {
        let mut form = Form::default();
        let name = form.add(
            name_input("Name", &choice.name)
                .hint("Enter accepts these. An empty field is left as it is."),
        );
        let mut values = Vec::new();
        for field in cx.snapshot.settings.technologies.fields() {
            let suggested = choice.values.iter().find(|value| value.field == field.id);
            if suggested.is_some() || [THEME, DEVELOPER, STAGE].contains(&field.id.as_str()) {
                let text = suggested.map_or("", |value| &value.text);
                let offers = if field.id == DEVELOPER {
                    &suggestions.developers[..]
                } else {
                    &[]
                };
                values.push((
                    field.id.clone(),
                    form.add(value_input(field, text, offers, cx)),
                ));
            }
        }
        let mut cited = Vec::new();
        for &record in &suggestions.cited {
            let switch = input::switch(&format!("Record {record}"), true)
                .hint("Attach this record too, which it cites");
            cited.push((record, form.add(switch)));
        }
        cx.open(FormScreen::new(self.title(), form, move |form, cx| {
            let mut attaching = self.clone();
            let mut accepted = Vec::new();
            for (field, handle) in &values {
                let text = form.get(handle)?;
                // A theme is the screener's own idea.
                let source = if field == THEME {
                    None
                } else {
                    Some(self.source)
                };
                if !text.is_empty() {
                    accepted.push(NewValue {
                        field: field.clone(),
                        text,
                        source,
                    });
                }
            }
            for (record, handle) in &cited {
                if form.get(handle)? && !attaching.records.contains(record) {
                    attaching.records.push(*record);
                }
            }
            attaching.save(form.get(&name)?, accepted, cx);
            Ok(())
        }));
    }
}
