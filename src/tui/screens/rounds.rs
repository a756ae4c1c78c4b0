//! The closed rounds: closing another, reading what one froze, and reopening the last.

use super::changes;
use super::parts::form_screen::FormScreen;
use super::parts::loaded_table::LoadedTable;
use super::parts::page::{Findings, Page};
use crate::app::technologies::changes::Changes;
use crate::app::technologies::rounds::{self, RoundRow, closing};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen, TECHNOLOGIES_TAB};
use crate::tui::keys::common::{MOVES, OPEN};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::widgets::form::{Form, input};
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command = Command::new("rounds", "", "The closed rounds").in_group(Group::Update);
const CLOSE_ANYWHERE: Command =
    Command::new("close-round", "", "Close this round of the scan").in_group(Group::Update);
const CLOSE: Command = Command::new(
    "close-open-round",
    "s",
    "Close the open round, and save it as it stands",
)
.in_footer("close the open round");
const REOPEN: Command =
    Command::new("reopen-round", "r", "Reopen this round, if it is the last").in_footer("reopen");

pub const ENTRY: Entry = Entry {
    openers: &[
        Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "Rounds"),
        Opener::new(CLOSE_ANYWHERE, ask_for_name),
    ],
    commands: &[&[OPEN, CLOSE, REOPEN], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let rounds = LoadedTable::new(cx, |session| rounds::list(&session.review));
    cx.go_to(Rounds { rounds });
    Ok(())
}

fn ask_for_name(cx: &mut Context) -> Result<()> {
    let mut form = Form::default();
    let hint = "Such as March. Its counts, table and report are kept as they are now; unread records stay in the queue.";
    let name = form.add(input::line("Name", "").hint(hint));
    cx.open(FormScreen::new(
        "Close this round",
        form,
        move |form, cx| {
            let name = closing::checked_name(&form.get(&name)?)?;
            Page::of_project_job("Closing the round", cx, move |review, config, job| {
                Ok(Findings::new(closing::close(review, &name, config, job)?))
            });
            Ok(())
        },
    ));
    Ok(())
}

fn show(row: RoundRow, cx: &mut Context) {
    let title = row.name.clone();
    let awaited = cx.ask(move |session| {
        let mut text = row.to_string();
        if row.summary.is_some() {
            let changes = Changes::of_round(&session.review, &row.name)?;
            text += &changes.lines(changes.all.len());
        }
        Ok(
            Findings::new(text).offering("what changed since", move |cx| {
                changes::open_since(row.name, cx);
                Ok(())
            }),
        )
    });
    cx.open(Page::awaiting(&title, awaited));
}

fn ask_to_reopen(name: String, cx: &mut Context) {
    let question = format!(
        "Reopening \"{name}\" drops its frozen counts, table and report for good. No record or decision changes."
    );
    cx.open(Page::question(question, "reopen it", move |cx| {
        cx.write(move |session| Ok(Saved::saying(closing::reopen(&mut session.review, &name)?)));
        Ok(())
    }));
}

struct Rounds {
    rounds: LoadedTable<RoundRow>,
}

impl Screen for Rounds {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        if self.rounds.table.rows().is_empty() {
            return FooterKey::of(&[CLOSE]);
        }
        FooterKey::of(&[OPEN.in_footer("as it was"), CLOSE, REOPEN])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.rounds.table.current()) {
            (CLOSE, _) => ask_for_name(cx)?,
            (OPEN, Some(row)) => show(row.clone(), cx),
            (REOPEN, Some(row)) => ask_to_reopen(row.name.clone(), cx),
            (movement, _) => self.rounds.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.rounds.update(event, cx, |row| row.name.clone());
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.rounds.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        let when_empty =
            "No round is closed yet. Close one when you report, to see later what changed.";
        self.rounds
            .table
            .draw("Closed rounds", when_empty, area, canvas);
    }
}
