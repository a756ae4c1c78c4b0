//! What has changed since a round was closed, with what matters most first.

use super::parts::deciding::{EXCLUDE, INCLUDE};
use super::parts::record_list::{self, RecordList};
use super::record;
use crate::app::screening::browse::ListRow;
use crate::app::screening::session::DecidedIn;
use crate::app::technologies::changes::{Change, Changes};
use crate::tui::context::{
    Context, Entry, Flow, FooterKey, Opener, Screen, Subject, TECHNOLOGIES_TAB,
};
use crate::tui::keys::common::{MOVES, OPEN, UNDO};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::widgets::table::Table;
use crate::tui::workers::{Event, Pending};
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command =
    Command::new("changes", "", "What changed since the last round").in_group(Group::Update);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "Changes")],
    commands: &record_list::COMMANDS,
};

pub fn open(cx: &mut Context) -> Result<()> {
    let screen = ChangeList::new(None, cx);
    cx.go_to(screen);
    Ok(())
}

pub fn open_since(round: String, cx: &mut Context) {
    let screen = ChangeList::new(Some(round), cx);
    cx.open(screen);
}

struct ChangeList {
    /// `None` is the last one.
    round: Option<String>,
    title: String,
    table: Table<Change>,
    loading: Pending<Changes>,
    /// The project has changed since the loading began.
    is_stale: bool,
    is_covered: bool,
}

impl ChangeList {
    fn new(round: Option<String>, cx: &mut Context) -> Self {
        let mut list = Self {
            round,
            title: "Changes".to_owned(),
            table: Table::default(),
            loading: Pending::default(),
            is_stale: false,
            is_covered: false,
        };
        list.load(cx);
        list
    }

    /// As a job, since reading many new records would hold up the saving of decisions.
    fn load(&mut self, cx: &mut Context) {
        let round = self.round.clone();
        self.is_stale = false;
        self.loading = cx.start_project_job(
            "Finding the changes",
            move |review, _, _| Changes::since(review, round.as_deref()),
            |_| String::new(),
        );
    }
}

fn open_records(change: &Change, cx: &mut Context) {
    match change.records[..] {
        [] => cx.say("It has no record."),
        [only] => record::open(only, DecidedIn::List, cx),
        _ => {
            let records = change.records.clone();
            let list = RecordList::new(DecidedIn::List, cx, move |session| session.rows(&records));
            cx.open(RecordsOfChange {
                title: change.to_string(),
                list,
            });
        }
    }
}

impl Screen for ChangeList {
    fn commands(&self) -> Vec<Command> {
        [&[OPEN], MOVES].concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[OPEN.in_footer("its records")])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.table.current()) {
            (OPEN, Some(change)) => open_records(change, cx),
            (movement, _) => self.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        if let Some(changes) = self.loading.take() {
            self.title = if changes.all.is_empty() {
                format!("Changes {}", changes.since)
            } else {
                changes.headline()
            };
            self.table.fill(changes.all, |change| {
                (
                    change.kind,
                    change.id,
                    change.field.clone(),
                    change.title.clone(),
                )
            });
        }
        match event {
            Event::Changed => self.is_stale = true,
            Event::Hidden => self.is_covered = true,
            Event::Shown => self.is_covered = false,
            _ => {}
        }
        if self.is_stale && !self.is_covered && !self.loading.is_waiting() {
            self.load(cx);
        }
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        match self.round {
            None => Some(LIST),
            Some(_) => None,
        }
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        self.table.draw(
            &self.title,
            "Nothing has changed in the table.",
            area,
            canvas,
        );
    }
}

struct RecordsOfChange {
    title: String,
    list: RecordList<ListRow>,
}

impl Screen for RecordsOfChange {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[OPEN.in_footer("read"), INCLUDE, EXCLUDE, UNDO])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.list.record()) {
            (OPEN, Some(record)) => record::open(record, DecidedIn::List, cx),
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
        self.list
            .draw(&self.title, "Its records are gone.", area, canvas);
    }
}
