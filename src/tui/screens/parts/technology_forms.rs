//! The forms that make and change technologies.

use super::form_screen::FormScreen;
use crate::app::technologies::editing::{self, NewEvidence, NewValue, Revision};
use crate::app::technologies::editor::{self, checked_name};
use crate::app::technologies::profile::Profile;
use crate::app::technologies::values::checked_value;
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::technology::{THEME, TechnologyField, ValueKind, name_key};
use crate::tui::context::Context;
use crate::tui::widgets::form::input::{self, Input};
use crate::tui::widgets::form::{Form, Handle};
use crate::tui::workers::Saved;

pub fn name_input(label: &str, name: &str) -> Input<String> {
    input::line(label, name)
        .converted(|text| checked_name(&text).map_err(|error| error.to_string()))
}

/// `offers` are texts that Right steps through.
pub fn value_input(
    field: &TechnologyField,
    text: &str,
    offers: &[String],
    cx: &Context,
) -> Input<String> {
    let label = field.label();
    if field.kind == ValueKind::PickList {
        let mut choices = field.choices.clone();
        if !text.is_empty() && !choices.iter().any(|choice| choice == text) {
            choices.push(text.to_owned());
        }
        let chosen = choices.iter().find(|choice| *choice == text).cloned();
        return input::optional_choice(&label, "not set", choices, chosen)
            .converted(|choice| Ok(choice.unwrap_or_default()));
    }
    let offers = if field.id == THEME {
        &cx.snapshot.in_use.themes
    } else {
        offers
    };
    let mut line = input::line(&label, text);
    if !offers.is_empty() {
        line = line
            .suggesting(offers.to_vec())
            .hint("Right steps through others");
    }
    if field.kind == ValueKind::Date {
        line = line.hint("2027, 2027-03 or 2027-03-09");
    }
    let field = field.clone();
    let untouched = text.to_owned();
    line.converted(move |text| {
        // It may be from when the field held another kind of value.
        if text == untouched {
            return Ok(text);
        }
        checked_value(&field, &text).map_err(|error| error.to_string())
    })
}

pub fn new_form(cx: &mut Context) {
    let mut form = Form::default();
    let name = form.add(name_input("Name", ""));
    let title = format!("New {}", cx.snapshot.settings.technologies.word);
    cx.open(FormScreen::new(title, form, move |form, cx| {
        let evidence = NewEvidence {
            name: form.get(&name)?,
            ..NewEvidence::default()
        };
        cx.write(move |session| Ok(Saved::saying(editing::attach(session, &evidence)?.message)));
        Ok(())
    }));
}

fn save(id: TechnologyId, revision: Revision, cx: &mut Context) {
    cx.write(move |session| Ok(Saved::saying(editing::revise(session, id, &revision)?)));
}

/// Only what is changed in it is saved, so it cannot undo what a colleague has changed meanwhile.
pub fn edit_form(profile: &Profile, cx: &mut Context) {
    let mut form = Form::default();
    let name = form.add(name_input("Name", &profile.name));
    let other_names = form.add(
        input::line("Other names", profile.other_names.join("; "))
            .hint("With semicolons between them"),
    );
    let mut values: Vec<(String, Handle<String>)> = Vec::new();
    for field in cx.snapshot.settings.technologies.fields() {
        let input = value_input(field, profile.text(&field.id), &[], cx);
        values.push((field.id.clone(), form.add(input)));
    }
    let old = profile.clone();
    cx.open(FormScreen::new(
        format!("Edit {}", old.name),
        form,
        move |form, cx| {
            let mut revision = Revision::default();
            let name = form.get(&name)?;
            if name != old.name {
                revision.name = Some(name);
            }
            let typed = form.get(&other_names)?;
            if typed != old.other_names.join("; ") {
                let names: Vec<_> = typed
                    .split(';')
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(String::from)
                    .collect();
                revision.names_to_remove = old
                    .other_names
                    .iter()
                    .filter(|name| !names.contains(name))
                    .cloned()
                    .collect();
                revision.names_to_add = names
                    .into_iter()
                    .filter(|name| !old.other_names.contains(name))
                    .collect();
            }
            for (field, handle) in &values {
                let text = form.get(handle)?;
                if text != old.text(field) {
                    revision.values.push(NewValue {
                        field: field.clone(),
                        text,
                        source: None,
                    });
                }
            }
            save(old.id, revision, cx);
            Ok(())
        },
    ));
}

/// One value, and which of the evidence says so.
pub fn value_form(profile: &Profile, field: &str, cx: &mut Context) {
    let Some(field) = cx.snapshot.settings.technologies.field(field) else {
        return;
    };
    let mut form = Form::default();
    let text = form.add(value_input(field, profile.text(&field.id), &[], cx));
    let mut sources = vec![("none".to_owned(), None)];
    for item in profile.evidence.iter().rev() {
        sources.push((
            format!("record {}: {}", item.key, item.title),
            Some(item.key),
        ));
    }
    let source =
        form.add(input::named_choice("Source", sources, &None).hint("The record that says so"));
    let id = profile.id;
    let field = field.id.clone();
    cx.open(FormScreen::new(&profile.name, form, move |form, cx| {
        let value = NewValue {
            field: field.clone(),
            text: form.get(&text)?,
            source: form.get(&source)?,
        };
        save(
            id,
            Revision {
                values: vec![value],
                ..Revision::default()
            },
            cx,
        );
        Ok(())
    }));
}

pub fn merge_form(profile: &Profile, cx: &mut Context) {
    let mut others = cx.snapshot.in_use.names.clone();
    others.retain(|name| *name != profile.name);
    let mut form = Form::default();
    let hint =
        "Its name and values stand, and nothing of either is lost. Right steps through the names.";
    let into = form.add(input::line("Into", "").suggesting(others).hint(hint));
    let from = profile.id;
    cx.open(FormScreen::new(
        format!("Merge {}", profile.name),
        form,
        move |form, cx| {
            let into = form.get(&into)?;
            let mut names = cx.snapshot.in_use.names.iter();
            if !names.any(|name| name_key(name) == name_key(&into)) {
                anyhow::bail!(
                    "nothing in the table is called \"{into}\"; Right steps through the names"
                );
            }
            cx.write(move |session| {
                let into = editor::find(&session.review, &into)?.id;
                Ok(Saved::saying(editing::merge(session, from, into)?))
            });
            Ok(())
        },
    ));
}

pub fn split_form(profile: &Profile, records: Vec<RecordId>, cx: &mut Context) {
    let mut form = Form::default();
    let hint = "It gets these records, and the values that they are the source of";
    let name = form.add(
        name_input("New name", "")
            .suggesting(profile.other_names.clone())
            .hint(hint),
    );
    let id = profile.id;
    cx.open(FormScreen::new(
        format!("Split from {}", profile.name),
        form,
        move |form, cx| {
            let name = form.get(&name)?;
            let records = records.clone();
            cx.write(move |session| {
                Ok(Saved::saying(editing::split(session, id, &records, &name)?))
            });
            Ok(())
        },
    ));
}
