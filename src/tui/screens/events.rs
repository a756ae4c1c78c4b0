//! The events that have several reports, the most widely reported first.

use super::event;
use super::parts::loaded_table::LoadedTable;
use crate::app::screening::events::overview::{EventList, EventRow};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen};
use crate::tui::keys::common::{MOVES, OPEN};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::workers::Event;
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command =
    Command::new("events", "E", "Events that have several reports").in_group(Group::Review);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under("Records", "Events")],
    commands: &[&[OPEN], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let events = LoadedTable::new(cx, |session| Ok(EventList::new(&session.review)?.events));
    cx.go_to(Events { events });
    Ok(())
}

struct Events {
    events: LoadedTable<EventRow>,
}

impl Screen for Events {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[OPEN.in_footer("its reports")])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.events.table.current()) {
            (OPEN, Some(row)) => event::open(row.event, cx),
            (movement, _) => self.events.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.events.update(event, cx, |row| row.event);
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.events.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let when_empty = if cx.snapshot.settings.events {
            "No piece of news has several reports."
        } else {
            "Grouping by event is switched off in the settings."
        };
        let title = "Events with several reports";
        self.events.table.draw(title, when_empty, area, canvas);
    }
}
