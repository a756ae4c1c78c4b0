//! What the report will say, and writing it.

use super::export;
use super::parts::filtering::by_event_switch;
use super::parts::form_screen::FormScreen;
use super::parts::saving::{OverwriteCheck, suggested_name};
use crate::app::output::report::{self, Lists, Report};
use crate::domain::text::printable;
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen, ShellRequest};
use crate::tui::keys::common::MOVES;
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, inside};
use crate::tui::widgets::form::{Form, input};
use crate::tui::widgets::scroll::Scroll;
use crate::tui::widgets::text::{Lines, plain};
use crate::tui::workers::{Event, Pending};
use anyhow::Result;
use ratatui::layout::Rect;

pub const WRITE: Command = Command::new("report", "R", "Write the report")
    .in_footer("write the report")
    .in_group(Group::Finish);
const SUMMARY: Command =
    Command::new("summary", "", "The flow of records, and the methods").in_group(Group::Finish);

pub const ENTRY: Entry = Entry {
    openers: &[
        Opener::new(SUMMARY, open).under("Report", "Report"),
        Opener::new(WRITE, write_form),
    ],
    commands: &[MOVES],
};

/// Longer lines are hard to read.
const WIDEST_TEXT: u16 = 110;

fn open(cx: &mut Context) -> Result<()> {
    cx.go_to(Summary {
        awaited: ask(cx),
        ..Summary::default()
    });
    Ok(())
}

fn ask(cx: &Context) -> Pending<String> {
    cx.ask(|session| Ok(printable(&Report::new(&session.review)?.to_string())))
}

fn write_form(cx: &mut Context) -> Result<()> {
    let mut form = Form::default();
    let file = form.add(
        input::path("File", suggested_name("-report.html", cx))
            .optional()
            .hint("Leave it empty to see the summary without writing a file"),
    );
    let by_event = form.add(by_event_switch(false));
    let mut overwriting = OverwriteCheck::default();
    cx.open(FormScreen::new("Report", form, move |form, cx| {
        if let Some(path) = form.get(&file)? {
            let existing = overwriting.check(&path)?;
            let lists = if form.get(&by_event)? {
                Lists::ByEvent
            } else {
                Lists::ByRecord
            };
            cx.run_project_job("Writing the report", move |review, config, _| {
                report::write(review, config, lists, &path, existing)?;
                Ok(format!("Wrote {}.", path.display()))
            });
        }
        cx.request(ShellRequest::Run(SUMMARY));
        Ok(())
    }));
    Ok(())
}

#[derive(Default)]
struct Summary {
    text: String,
    awaited: Pending<String>,
    lines: Lines,
    scroll: Scroll,
}

impl Screen for Summary {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[WRITE, export::EXPORT])
    }

    fn run(&mut self, press: Press, _: &mut Context) -> Result<Flow> {
        self.scroll.move_by(press.command);
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        if let Some(text) = self.awaited.take() {
            self.text = text;
        }
        if matches!(event, Event::Changed) {
            self.awaited = ask(cx);
        }
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(SUMMARY)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        let inner = inside(area);
        self.lines = plain(&self.text, inner.width.min(WIDEST_TEXT));
        self.scroll.fit(self.lines.len(), inner.height);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        let inner = canvas.panel(&Panel::main("What the report will say"), area);
        canvas.put_scrolled(&self.lines, &self.scroll, inner);
    }
}
