//! The reports of one event: to read another, decide it alone, or take it out.

use super::parts::deciding::{EXCLUDE, INCLUDE};
use super::parts::record_list::{self, MARK, MARK_ALL, RecordList, RecordRow};
use super::record;
use crate::app::screening::browse::ListRow;
use crate::app::screening::events::{editing, reports};
use crate::app::screening::session::{DecidedIn, Shown};
use crate::domain::ids::RecordId;
use crate::present::table::{Cell, Column, Tabular};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Screen, Subject};
use crate::tui::keys::common::{OPEN, UNDO};
use crate::tui::keys::{Command, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;
use std::sync::OnceLock;

pub const REPORTS: Command = Command::new(
    "event-reports",
    "N",
    "Open the reports of this record's event",
);
pub const JOIN: Command = Command::new(
    "join-events",
    "J",
    "Join the marked records' events into one",
);
const TAKE_OUT: Command =
    Command::new("take-out", "s", "Separate this report from the event").in_footer("separate");

pub const ENTRY: Entry = Entry {
    openers: &[],
    commands: &[
        record_list::COMMANDS[0],
        record_list::COMMANDS[1],
        &[TAKE_OUT, MARK, MARK_ALL],
        record_list::COMMANDS[2],
    ],
};

pub fn open(record: RecordId, cx: &mut Context) {
    let first_reports: OnceLock<Vec<RecordId>> = OnceLock::new();
    let list = RecordList::new(DecidedIn::List, cx, move |session| {
        let first_reports =
            first_reports.get_or_init(|| session.review.events.reports(record).collect());
        let rows = session.rows(&reports::largest_event_among(
            &session.review,
            first_reports,
        ))?;
        Ok(rows.into_iter().map(Report).collect())
    });
    cx.open(Reports { list });
}

pub fn join(records: Vec<RecordId>, cx: &mut Context) {
    if records.len() < 2 {
        return cx.say(format!(
            "Mark the records to join first, with {}.",
            cx.key(MARK)
        ));
    }
    cx.write(move |session| Ok(Saved::saying(editing::join(session, &records)?)));
}

struct Report(ListRow);

impl Tabular for Report {
    fn columns() -> Vec<Column> {
        vec![
            Column::new("Key"),
            Column::new("Decision"),
            Column::optional("Outlet"),
            Column::optional("Date"),
            Column::main("Headline"),
        ]
    }

    fn cells(&self) -> Vec<Cell> {
        let Self(row) = self;
        vec![
            Cell::Number(row.key.0),
            Cell::Decision(row.decision),
            Cell::text(&row.outlet),
            Cell::optional(row.date),
            Cell::text(&row.title),
        ]
    }
}

impl RecordRow for Report {
    fn shown(&self) -> Option<Shown> {
        Some(self.0.shown)
    }
}

struct Reports {
    list: RecordList<Report>,
}

impl Screen for Reports {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[
            OPEN.in_footer("read"),
            TAKE_OUT,
            INCLUDE,
            EXCLUDE,
            MARK,
            UNDO,
        ])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.list.record()) {
            (OPEN, Some(record)) => record::open(record, DecidedIn::List, cx),
            (TAKE_OUT, Some(record)) => {
                let mut records = self.list.take_marked();
                if records.is_empty() {
                    records.push(record);
                }
                cx.write(move |session| Ok(Saved::saying(editing::split(session, &records)?)));
            }
            _ => self.list.run(press, cx)?,
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.list.update(event, cx);
        Flow::Stay
    }

    fn subject(&self) -> Option<Subject> {
        self.list.subject()
    }

    fn fit(&mut self, area: Rect, cx: &Context) {
        self.list.fit(area, cx);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        let title = "The event's reports: a verdict here is for one alone";
        self.list.draw(title, "Its records are gone.", area, canvas);
    }
}
