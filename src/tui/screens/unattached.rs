//! The includes that are not attached to a technology yet, one for each event.

use super::attach::{self, ATTACH};
use super::parts::record_list::{self, RecordList};
use super::record;
use crate::app::screening::browse::{ListRow, few_rows};
use crate::app::screening::session::DecidedIn;
use crate::app::technologies::overview;
use crate::tui::context::{
    Context, Entry, Flow, FooterKey, Opener, Screen, Subject, TECHNOLOGIES_TAB,
};
use crate::tui::keys::common::{OPEN, UNDO};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::workers::Event;
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command = Command::new("unattached", "", "Includes that are not attached yet")
    .in_group(Group::Technologies);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "To attach")],
    commands: &[
        &[ATTACH],
        record_list::COMMANDS[0],
        record_list::COMMANDS[1],
        record_list::COMMANDS[2],
    ],
};

fn open(cx: &mut Context) -> Result<()> {
    let list = RecordList::new(DecidedIn::List, cx, |session| {
        few_rows(
            &session.review,
            overview::unattached(&session.review)?.into_iter(),
        )
    });
    cx.go_to(Unattached { list });
    Ok(())
}

struct Unattached {
    list: RecordList<ListRow>,
}

impl Screen for Unattached {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        match self.list.record() {
            Some(_) => FooterKey::of(&[ATTACH, OPEN.in_footer("read"), UNDO]),
            None => FooterKey::of(&[UNDO]),
        }
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.list.card()) {
            (ATTACH, Some(card)) => attach::open(card, card.shown, Vec::new(), DecidedIn::List, cx),
            (OPEN, Some(card)) => record::open(card.key, DecidedIn::List, cx),
            (ATTACH | OPEN, None) => {}
            _ => self.list.run(press, cx)?,
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.list.update(event, cx);
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn subject(&self) -> Option<Subject> {
        self.list.subject()
    }

    fn fit(&mut self, area: Rect, cx: &Context) {
        self.list.fit(area, cx);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        self.list.draw(
            "Included, and not attached yet",
            "No include waits to be attached.",
            area,
            canvas,
        );
    }
}
