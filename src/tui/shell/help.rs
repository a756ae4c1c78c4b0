//! The keys of a screen, by task.

use crate::present::table::fit;
use crate::tui::context::{Context, Flow, Layer, Screen};
use crate::tui::keys::common::{HELP, MOVES};
use crate::tui::keys::{Command, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, inside, take_right};
use crate::tui::widgets::scroll::Scroll;
use crate::tui::widgets::text::{Lines, plain};
use anyhow::Result;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

const NAMES: Command = HELP.in_footer("names, for changing keys");
const KEY_WIDTH: usize = 16;
const COLUMN_WIDTH: u16 = 70;

pub struct Help {
    commands: Vec<Command>,
    shows_names: bool,
    /// A wide window holds two.
    columns: Vec<Lines>,
    scroll: Scroll,
}

impl Help {
    pub fn new(mut commands: Vec<Command>) -> Self {
        commands.sort_by_key(|command| command.group);
        Self {
            commands,
            shows_names: false,
            columns: Vec::new(),
            scroll: Scroll::default(),
        }
    }

    fn sections(&self, width: u16, cx: &Context) -> Vec<Lines> {
        let mut sections = Vec::new();
        if self.shows_names {
            let file = cx.config.keys_file();
            let text = format!(
                "To change a command's keys, write its name in {}:\n[keys]\ninclude = \"right i\"",
                file.display()
            );
            sections.push(plain(&text, width));
        }
        for group in self.commands.chunk_by(|a, b| a.group == b.group) {
            let mut lines = vec![Line::styled(group[0].group.to_string(), cx.theme.strong)];
            for &command in group {
                let keys = match cx.keymap.key_list(command) {
                    none if none.is_empty() => {
                        Span::styled(format!("  {:KEY_WIDTH$}", "(palette)"), cx.theme.quiet)
                    }
                    keys => Span::styled(format!("  {keys:KEY_WIDTH$}"), cx.theme.accent),
                };
                let text = if self.shows_names {
                    command.name
                } else {
                    command.help
                };
                let text = fit(text, usize::from(width).saturating_sub(keys.width()));
                lines.push(Line::from(vec![keys, Span::raw(text)]));
            }
            sections.push(lines);
        }
        sections
    }
}

impl Screen for Help {
    fn commands(&self) -> Vec<Command> {
        [&[NAMES], MOVES].concat()
    }

    fn run(&mut self, press: Press, _: &mut Context) -> Result<Flow> {
        self.shows_names ^= press.command == NAMES;
        self.scroll.move_by(press.command);
        Ok(Flow::Stay)
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }

    fn fit(&mut self, area: Rect, cx: &Context) {
        let inner = inside(area);
        let count = (inner.width / COLUMN_WIDTH).clamp(1, 2);
        let sections = self.sections(inner.width / count, cx);
        let share = sections
            .iter()
            .map(|section| section.len() + 1)
            .sum::<usize>()
            / usize::from(count);
        self.columns = vec![Vec::new(); count.into()];
        for section in sections {
            let is_first_full = self.columns[0].len() + section.len() / 2 > share
                || self.columns.get(1).is_some_and(|second| !second.is_empty());
            let column = &mut self.columns[usize::from(is_first_full && count > 1)];
            column.extend(section);
            column.push(Line::default());
        }
        self.scroll.fit(
            self.columns.iter().map(Vec::len).max().unwrap_or(1) - 1,
            inner.height,
        );
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, _: &Context) {
        let mut inner = canvas.panel(&Panel::main("Keys"), area);
        canvas.scrollbar(&self.scroll, inner);
        let width = inner.width / self.columns.len().max(1) as u16;
        for column in self.columns.iter().rev() {
            canvas.put(
                column.get(self.scroll.shown().start..).unwrap_or_default(),
                take_right(&mut inner, width),
            );
        }
    }
}
