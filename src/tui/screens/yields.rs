//! What each query brought, and terms that no query has yet.

use super::parts::loaded_table::LoadedTable;
use super::{records, scan};
use crate::app::output::yields::{self, Yield};
use crate::app::screening::browse::Filter;
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen};
use crate::tui::keys::common::{MOVES, OPEN};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, inside, panel_height, take_bottom};
use crate::tui::widgets::text::{Lines, plain};
use crate::tui::workers::{Event, Pending};
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command =
    Command::new("queries", "Y", "Each query's yield, and new terms").in_group(Group::Collect);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under("Searches", "Yield")],
    commands: &[&[OPEN], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let yields = LoadedTable::new(cx, |session| yields::yields(&session.review));
    let awaited = cx.ask(|session| {
        Ok(yields::suggestion_line(&yields::suggested_terms(
            &session.review,
        )?))
    });
    cx.go_to(Yields {
        yields,
        awaited,
        suggestion: String::new(),
        lines: Vec::new(),
    });
    Ok(())
}

struct Yields {
    yields: LoadedTable<Yield>,
    awaited: Pending<String>,
    suggestion: String,
    lines: Lines,
}

impl Screen for Yields {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        FooterKey::of(&[OPEN.in_footer("its records"), scan::ADD_QUERIES])
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.yields.table.current()) {
            (OPEN, Some(row)) => records::open(
                Filter {
                    query: row.query.clone(),
                    ..Filter::default()
                },
                cx,
            )?,
            (movement, _) => self.yields.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.yields.update(event, cx, |row| row.query.clone());
        if let Some(suggestion) = self.awaited.take() {
            self.suggestion = suggestion;
        }
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, mut area: Rect, _: &Context) {
        self.lines = plain(&self.suggestion, inside(area).width);
        take_bottom(&mut area, panel_height(&self.lines));
        self.yields.table.fit(area);
    }

    fn draw(&self, mut area: Rect, canvas: &mut Canvas, cx: &Context) {
        canvas.panel_of(
            &Panel::side("Terms to try"),
            &self.lines,
            take_bottom(&mut area, panel_height(&self.lines)),
        );
        let when_empty = format!(
            "No query has been run. {} adds some.",
            cx.key(scan::ADD_QUERIES)
        );
        self.yields.table.draw(
            "Each query's yield (sole: found by no other query)",
            &when_empty,
            area,
            canvas,
        );
    }
}
