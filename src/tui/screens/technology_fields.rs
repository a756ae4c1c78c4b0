//! The fields that the project keeps for each technology, and its word for one.

use super::parts::form_screen::FormScreen;
use super::parts::loaded_table::LoadedTable;
use super::parts::technology_forms::name_input;
use crate::app::project::review::Review;
use crate::app::technologies::fields::{self, FieldChange};
use crate::domain::technology::{TechnologyField, ValueKind};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen, TECHNOLOGIES_TAB};
use crate::tui::keys::common::{MOVES, OPEN};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::widgets::form::{Form, input};
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;
use strum::IntoEnumIterator;

const LIST: Command = Command::new("fields", "", "The table's fields: add, rename, remove")
    .in_group(Group::Technologies);
const NEW: Command = Command::new("new-field", "n", "Add a field").in_footer("new");
const REMOVE: Command = Command::new(
    "remove-field",
    "r",
    "Remove this field; its values are kept",
)
.in_footer("remove");
const WORD: Command =
    Command::new("technology-word", "w", "Change the word for a technology").in_footer("word");
const COPY: Command =
    Command::new("copy-fields", "P", "Copy the fields of another project").in_footer("copy");

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "Fields")],
    commands: &[&[OPEN, NEW, REMOVE, WORD, COPY], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let fields = LoadedTable::new(cx, |session| {
        Ok(session
            .review
            .settings
            .technologies
            .fields()
            .cloned()
            .collect())
    });
    cx.go_to(FieldList { fields });
    Ok(())
}

/// A change that cannot be made is refused at once, while its form is still open.
fn save(changes: Vec<FieldChange>, saved: &'static str, cx: &mut Context) -> Result<()> {
    fields::changed(cx.snapshot.settings.technologies.clone(), &changes)?;
    cx.write(move |session| {
        fields::change(&mut session.review, &changes)?;
        Ok(Saved::saying(saved))
    });
    Ok(())
}

fn new_form(cx: &mut Context) {
    let mut form = Form::default();
    let name = form.add(name_input("Name", ""));
    let kind = form.add(input::choice("Holds", ValueKind::iter(), &ValueKind::Text));
    let choices =
        form.add(input::list("Choices", &[]).hint("For a pick-list, with commas between them"));
    cx.open(FormScreen::new("New field", form, move |form, cx| {
        let change = FieldChange::Add {
            name: form.get(&name)?,
            kind: form.get(&kind)?,
            choices: form.get(&choices)?,
        };
        save(vec![change], "The field is added.", cx)
    }));
}

fn edit_form(field: TechnologyField, cx: &mut Context) {
    let mut form = Form::default();
    let name = form.add(name_input("Name", &field.name));
    let choices = match field.kind {
        ValueKind::PickList => Some(form.add(input::list("Choices", &field.choices))),
        _ => None,
    };
    cx.open(FormScreen::new(field.label(), form, move |form, cx| {
        let mut changes = Vec::new();
        if let Some(choices) = &choices {
            changes.push(FieldChange::SetChoices {
                name: field.name.clone(),
                choices: form.get(choices)?,
            });
        }
        changes.push(FieldChange::Rename {
            name: field.name.clone(),
            to: form.get(&name)?,
        });
        save(changes, "The field is saved.", cx)
    }));
}

fn word_form(cx: &mut Context) {
    let scheme = &cx.snapshot.settings.technologies;
    let mut form = Form::default();
    let word = form.add(name_input("One", &scheme.word).hint("Such as signal, or intervention"));
    let plural = form.add(name_input("Several", &scheme.plural));
    cx.open(FormScreen::new(
        "What the table lists",
        form,
        move |form, cx| {
            let change = FieldChange::Word {
                word: form.get(&word)?,
                plural: form.get(&plural)?,
            };
            save(vec![change], "The word is saved.", cx)
        },
    ));
}

fn copy_form(cx: &mut Context) {
    let mut form = Form::default();
    let project = form.add(
        input::path("Project", "").hint("Its fields take the place of these. No value is deleted."),
    );
    cx.open(FormScreen::new("Copy the fields", form, move |form, cx| {
        let other = Review::open_unindexed(&form.get(&project)?, &cx.config)?;
        save(
            vec![FieldChange::Copy(other.settings.technologies)],
            "The fields are copied.",
            cx,
        )
    }));
}

struct FieldList {
    fields: LoadedTable<TechnologyField>,
}

impl Screen for FieldList {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[OPEN.in_footer("edit"), NEW, REMOVE, WORD, COPY])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.fields.table.current()) {
            (NEW, _) => new_form(cx),
            (WORD, _) => word_form(cx),
            (COPY, _) => copy_form(cx),
            (OPEN, Some(field)) => edit_form(field.clone(), cx),
            (REMOVE, Some(field)) => {
                let saved = "The field is removed. Adding one of that name brings its values back.";
                save(
                    vec![FieldChange::Remove {
                        name: field.name.clone(),
                    }],
                    saved,
                    cx,
                )?;
            }
            (movement, _) => self.fields.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.fields.update(event, cx, |field| field.id.clone());
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.fields.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let title = format!(
            "The fields of each {}",
            cx.snapshot.settings.technologies.word
        );
        self.fields.table.draw(&title, "", area, canvas);
    }
}
