//! The tags in use, with their counts. Renaming one to another's name merges the two.

use super::parts::form_screen::FormScreen;
use super::parts::loaded_table::LoadedTable;
use super::records;
use crate::app::screening::browse::Filter;
use crate::app::screening::tags::{self, TagRow};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen};
use crate::tui::keys::common::{MOVES, OPEN, UNDO};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::widgets::form::{Form, input};
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command =
    Command::new("tag-list", "#", "Tags: count, rename and merge them").in_group(Group::Review);
const RENAME: Command = Command::new(
    "rename-tag",
    "r",
    "Rename this tag, or merge it into another",
)
.in_footer("rename or merge");

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under("Records", "Tags")],
    commands: &[&[OPEN, RENAME], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let tags = LoadedTable::new(cx, |session| Ok(tags::overview(&session.review)));
    cx.go_to(Tags { tags });
    Ok(())
}

fn rename_form(old: String, cx: &mut Context) {
    let mut form = Form::default();
    let hint = "The name of another tag merges the two. Undo takes it back.";
    let name = form.add(
        input::line("New name", &old)
            .suggesting(cx.snapshot.tags.clone())
            .hint(hint),
    );
    cx.open(FormScreen::new(
        format!("Rename \"{old}\""),
        form,
        move |form, cx| {
            let old = old.clone();
            let new = form.get(&name)?;
            cx.write(move |session| {
                Ok(Saved::saying(
                    tags::rename(session, &old, &new)?.to_string(),
                ))
            });
            Ok(())
        },
    ));
}

struct Tags {
    tags: LoadedTable<TagRow>,
}

impl Screen for Tags {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        if self.tags.table.rows().is_empty() {
            return FooterKey::of(&[UNDO]);
        }
        FooterKey::of(&[OPEN.in_footer("list its records"), RENAME, UNDO])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.tags.table.current()) {
            (OPEN, Some(row)) => records::open(
                Filter {
                    tags: vec![row.tag.clone()],
                    ..Filter::default()
                },
                cx,
            )?,
            (RENAME, Some(row)) => rename_form(row.tag.clone(), cx),
            (movement, _) => self.tags.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.tags.update(event, cx, |row| row.tag.clone());
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.tags.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        self.tags
            .table
            .draw("Tags", "No record has a tag yet.", area, canvas);
    }
}
