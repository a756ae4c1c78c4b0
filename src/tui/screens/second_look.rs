//! The excludes that the LLM graded highest, each with the passage that it quoted.

use super::parts::record_list::{self, RecordList, RecordRow};
use super::record;
use crate::app::ranking::vote::Opinion;
use crate::app::ranking::vote::second_look::{self, USUAL_LENGTH};
use crate::app::screening::session::{DecidedIn, Shown};
use crate::tui::context::{Context, Entry, Flow, Opener, Screen, Subject};
use crate::tui::keys::common::OPEN;
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::{Canvas, take_bottom};
use crate::tui::widgets::text::{Lines, clipped, plain};
use crate::tui::workers::{Event, Pending};
use anyhow::Result;
use ratatui::layout::{Margin, Rect};

const QUOTATION_LINES: usize = 2;
const NOTE_LINES: usize = QUOTATION_LINES + 2;

const LIST: Command = Command::new(
    "second-look",
    "",
    "Second look: excludes that the LLM graded highest",
)
.in_group(Group::Review);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under("Records", "Second look")],
    commands: &record_list::COMMANDS,
};

impl RecordRow for Opinion {
    fn shown(&self) -> Option<Shown> {
        Some(self.shown)
    }
}

fn open(cx: &mut Context) -> Result<()> {
    let list = RecordList::new(DecidedIn::List, cx, |session| {
        Ok(second_look::list(&session.review, USUAL_LENGTH)?.records)
    });
    cx.go_to(SecondLook {
        list,
        found: second_look::SecondLook::default(),
        awaited: ask(cx),
        notes: Vec::new(),
    });
    Ok(())
}

fn ask(cx: &Context) -> Pending<second_look::SecondLook> {
    cx.ask(|session| second_look::list(&session.review, USUAL_LENGTH))
}

struct SecondLook {
    list: RecordList<Opinion>,
    found: second_look::SecondLook,
    awaited: Pending<second_look::SecondLook>,
    /// The quotation for the row under the cursor, and how many excludes have a grade.
    notes: Lines,
}

impl Screen for SecondLook {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match self.list.record() {
            Some(key) if press.command == OPEN => record::open(key, DecidedIn::List, cx),
            _ => self.list.run(press, cx)?,
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        if let Some(found) = self.awaited.take() {
            self.found = found;
        }
        if let Event::Changed = event {
            self.awaited = ask(cx);
        }
        self.list.update(event, cx);
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn subject(&self) -> Option<Subject> {
        self.list.subject()
    }

    fn fit(&mut self, mut area: Rect, cx: &Context) {
        let width = take_bottom(&mut area, NOTE_LINES).width.saturating_sub(2);
        self.list.fit(area, cx);
        let current = self.list.record();
        let opinion = self
            .found
            .records
            .iter()
            .find(|row| Some(row.key) == current);
        let quotation = plain(&opinion.map(Opinion::quotation).unwrap_or_default(), width);
        self.notes = clipped(quotation, QUOTATION_LINES, width);
        self.notes
            .extend(plain(&self.found.coverage.to_string(), width));
    }

    fn draw(&self, mut area: Rect, canvas: &mut Canvas, _: &Context) {
        let below = take_bottom(&mut area, NOTE_LINES);
        canvas.put(&self.notes, below.inner(Margin::new(1, 0)));
        let title = "Second look: the excludes that the LLM graded highest";
        self.list
            .draw(title, "There is nothing to list.", area, canvas);
    }
}
