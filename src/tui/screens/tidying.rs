//! Suggested themes, and technologies that look like one. Each waits for a key.

use super::parts::loaded_table::LoadedTable;
use super::technology;
use crate::app::technologies::editing::{self, NewValue};
use crate::app::technologies::tidying::{self, LookAlike, ThemeSuggestion};
use crate::domain::ids::TechnologyId;
use crate::domain::technology::THEME;
use crate::present::table::{Cell, Column, Tabular};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen, TECHNOLOGIES_TAB};
use crate::tui::keys::common::{MOVES, OPEN, UNDO};
use crate::tui::keys::{Command, Group, Guarded, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;

const LIST: Command = Command::new(
    "tidy",
    "",
    "Suggested themes, and technologies that look like one",
)
.in_group(Group::Technologies);
const ACCEPT: Command = Command::new("accept", "y", "Accept this suggestion")
    .in_footer("accept")
    .guarded(Guarded::Confirmation);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "Suggestions")],
    commands: &[&[ACCEPT, OPEN], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let config = cx.config.clone();
    let suggestions = LoadedTable::new(cx, move |session| {
        let merges = tidying::look_alikes(&session.review)?
            .into_iter()
            .map(Suggestion::Merge);
        let themes = tidying::themes(&session.review, &config)?
            .into_iter()
            .map(Suggestion::Theme);
        Ok(merges.chain(themes).collect())
    });
    cx.go_to(Tidying { suggestions });
    Ok(())
}

#[derive(Clone)]
enum Suggestion {
    Merge(LookAlike),
    Theme(ThemeSuggestion),
}

impl Suggestion {
    fn technology(&self) -> TechnologyId {
        match self {
            Self::Merge(pair) => pair.second,
            Self::Theme(theme) => theme.id,
        }
    }

    fn accept(self, cx: &mut Context) {
        cx.write(move |session| {
            Ok(Saved::saying(match &self {
                Self::Merge(pair) => editing::merge(session, pair.second, pair.first)?,
                Self::Theme(theme) => {
                    let value = NewValue {
                        field: THEME.to_owned(),
                        text: theme.theme.clone(),
                        source: None,
                    };
                    editing::set(session, theme.id, &[value])?
                }
            }))
        });
    }
}

impl Tabular for Suggestion {
    fn columns() -> Vec<Column> {
        vec![
            Column::new("Name"),
            Column::new("Suggestion"),
            Column::main("Why"),
        ]
    }

    fn cells(&self) -> Vec<Cell> {
        let texts = match self {
            Self::Merge(pair) => [
                &pair.second_name,
                &format!("merge into {}", pair.first_name),
                &pair.why,
            ],
            Self::Theme(theme) => [&theme.name, &format!("theme: {}", theme.theme), &theme.why],
        };
        texts.map(Cell::text).to_vec()
    }
}

struct Tidying {
    suggestions: LoadedTable<Suggestion>,
}

impl Screen for Tidying {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        match self.suggestions.table.current() {
            Some(_) => FooterKey::of(&[ACCEPT, OPEN, UNDO]),
            None => FooterKey::of(&[UNDO]),
        }
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.suggestions.table.current()) {
            (ACCEPT, Some(suggestion)) => suggestion.clone().accept(cx),
            (OPEN, Some(suggestion)) => technology::open(suggestion.technology(), cx),
            (movement, _) => self.suggestions.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.suggestions.update(event, cx, Suggestion::cells);
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.suggestions.table.fit(area);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        let when_empty = "No two look like one, and there is no theme to suggest.";
        self.suggestions
            .table
            .draw("Suggestions", when_empty, area, canvas);
    }
}
