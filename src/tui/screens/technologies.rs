//! The table of technologies, with the chosen one's values and evidence beside it.

use super::attach::ATTACH;
use super::parts::filtering::words_form;
use super::parts::loaded_profile::{self, DRAFT, EDIT, LoadedProfile, MERGE, WATCH};
use super::parts::technology_forms;
use super::technology;
use crate::app::technologies::overview::{self, TechnologyOrder, TechnologyRow};
use crate::domain::ids::TechnologyId;
use crate::domain::technology::Scheme;
use crate::present::technologies as present;
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen, TECHNOLOGIES_TAB};
use crate::tui::keys::common::{DOWN, MOVES, OPEN, SEARCH, UP};
use crate::tui::keys::{Command, Group, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, WIDE, inside, take_bottom, take_right};
use crate::tui::widgets::profile;
use crate::tui::widgets::table::Table;
use crate::tui::workers::{Event, Pending};
use anyhow::Result;
use ratatui::layout::Rect;
use strum::IntoEnumIterator;

const LIST: Command =
    Command::new("technologies", "X", "The table of technologies").in_group(Group::Technologies);
const NEW: Command = Command::new("new-technology", "n", "Add one to the table").in_footer("new");
const SORT: Command = Command::new("sort", "o", "Change the order").in_footer("order");

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "Table")],
    commands: &[&[OPEN, NEW, SORT, SEARCH], loaded_profile::COMMANDS, MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    show(String::new(), TechnologyOrder::default(), cx);
    Ok(())
}

fn show(words: String, order: TechnologyOrder, cx: &mut Context) {
    let scheme = cx.snapshot.settings.technologies.clone();
    let mut screen = TechnologyTable {
        table: table_of(scheme.clone()),
        scheme,
        words,
        order,
        title: String::new(),
        legend: String::new(),
        loading: Pending::default(),
        chosen: LoadedProfile::default(),
    };
    screen.load(cx);
    cx.go_to(screen);
}

enum Line {
    Theme(String),
    Technology(TechnologyRow),
}

impl Line {
    fn id(&self) -> Option<TechnologyId> {
        match self {
            Self::Theme(_) => None,
            Self::Technology(row) => Some(row.id),
        }
    }
}

fn table_of(scheme: Scheme) -> Table<Line> {
    Table::with_columns(present::columns(&scheme), move |line| match line {
        Line::Theme(theme) => present::theme_cells(theme, &scheme),
        Line::Technology(row) => present::cells(row, &scheme),
    })
}

struct TechnologyTable {
    scheme: Scheme,
    words: String,
    order: TechnologyOrder,
    title: String,
    legend: String,
    table: Table<Line>,
    loading: Pending<Vec<TechnologyRow>>,
    chosen: LoadedProfile,
}

impl TechnologyTable {
    fn load(&mut self, cx: &Context) {
        let words = self.words.clone();
        let order = self.order;
        self.loading = cx.ask(move |session| overview::rows(&session.review, &words, order));
    }

    fn fill(&mut self, rows: Vec<TechnologyRow>, cx: &Context) {
        if self.scheme != cx.snapshot.settings.technologies {
            self.scheme = cx.snapshot.settings.technologies.clone();
            self.table = table_of(self.scheme.clone());
        }
        self.title = format!("{} by {}", self.scheme.counted(rows.len()), self.order);
        if !self.words.is_empty() {
            self.title += &format!(" with \"{}\"", self.words);
        }
        self.legend = present::legend(&rows);
        let mut lines = Vec::new();
        for (at, row) in rows.iter().enumerate() {
            if self.order == TechnologyOrder::Theme
                && let Some(theme) = present::new_theme(&rows, at)
            {
                lines.push(Line::Theme(theme.to_owned()));
            }
            lines.push(Line::Technology(row.clone()));
        }
        self.table.fill(lines, Line::id);
        self.choose(DOWN, cx);
    }

    fn current(&self) -> Option<TechnologyId> {
        self.table.current()?.id()
    }

    /// The cursor never rests on a theme: it goes on `towards` a technology.
    fn choose(&mut self, towards: Command, cx: &Context) {
        for step in [towards, DOWN] {
            if self.current().is_none() {
                self.table.move_by(step);
            }
        }
        self.chosen.load(self.current(), cx);
    }

    /// Of the table, and of the chosen technology.
    fn areas(&self, mut table: Rect) -> [Rect; 2] {
        let Rect { width, height, .. } = table;
        let chosen = if self.table.rows().is_empty() {
            Rect::ZERO
        } else if width >= WIDE {
            take_right(&mut table, width * 2 / 5)
        } else {
            take_bottom(&mut table, height * 2 / 5)
        };
        [table, chosen]
    }
}

impl Screen for TechnologyTable {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        match self.current() {
            Some(_) => FooterKey::of(&[
                OPEN,
                EDIT,
                MERGE,
                WATCH,
                SORT,
                SEARCH.in_footer("filter"),
                NEW,
                DRAFT,
            ]),
            None => FooterKey::of(&[NEW, SEARCH.in_footer("filter")]),
        }
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        let order = self.order;
        let chosen = self.chosen.profile().map(|profile| profile.id);
        match (press.command, self.current()) {
            (NEW, _) => technology_forms::new_form(cx),
            (SEARCH, _) => {
                let hint = "Words in a name or in any value, such as a stage. Empty shows all.";
                words_form("Filter", hint, &self.words, cx, move |words, cx| {
                    show(words, order, cx)
                });
            }
            (SORT, _) => {
                let mut later = TechnologyOrder::iter().skip_while(|&other| other != order);
                self.order = later.nth(1).unwrap_or_default();
                self.load(cx);
            }
            (OPEN, Some(id)) => technology::open(id, cx),
            (movement, _) if MOVES.contains(&movement) => {
                self.table.move_by(movement);
                self.choose(if movement == UP { UP } else { DOWN }, cx);
            }
            (command, Some(id)) if chosen == Some(id) => self.chosen.run(command, cx),
            _ => {}
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        self.chosen.take_answer();
        if let Some(rows) = self.loading.take() {
            self.fill(rows, cx);
        }
        if matches!(event, Event::Changed) {
            self.load(cx);
        }
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.table.fit(self.areas(area)[0]);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let [table, chosen] = self.areas(area);
        let when_empty = if self.words.is_empty() {
            format!(
                "The table is empty. While you screen, {} includes a record and attaches it to a {}. \"To attach\" lists what you have included so far.",
                cx.key(ATTACH),
                self.scheme.word
            )
        } else {
            "None has those words.".to_owned()
        };
        self.table.draw_marked(
            &Panel::main(&self.title).remark(&self.legend),
            &when_empty,
            |_| false,
            table,
            canvas,
        );
        if let Some(profile) = self.chosen.profile() {
            let inner = inside(chosen);
            let lines = profile::lines(profile, inner.width, inner.height, &cx.theme);
            canvas.panel_of(
                &Panel::side(&profile.name).remark(self.chosen.remark()),
                &lines,
                chosen,
            );
        }
    }
}
