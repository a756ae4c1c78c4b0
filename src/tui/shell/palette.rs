//! Finding a command by typing part of what it does.

use crate::tui::context::{Context, Flow, FooterKey, Layer, Screen, ShellRequest, Typing};
use crate::tui::keys::common::{CANCEL, MOVES, OPEN, PALETTE};
use crate::tui::keys::{Command, Guarded, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, inside, take_top};
use crate::tui::widgets::scroll::Scroll;
use crate::tui::widgets::text::spread;
use anyhow::Result;
use crossterm::event::{KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

const WIDEST: u16 = 80;
const TALLEST: u16 = 32;
const PROMPT_ROWS: u16 = 1;

pub struct Palette {
    all: Vec<Command>,
    typed: String,
    found: Vec<Command>,
    cursor: usize,
    scroll: Scroll,
}

/// Lower for a better match; `None` unless each typed word starts a word of the command.
fn rank(command: Command, typed: &str) -> Option<usize> {
    let help = command.help.to_lowercase();
    let text = format!("{help} {} {}", command.name, command.group).to_lowercase();
    let starts_a_word = |part: &str| {
        text.split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word.starts_with(part))
    };
    if !typed.split([' ', '-']).all(starts_a_word) {
        return None;
    }
    let ways = [
        command.name == typed,
        help.starts_with(typed),
        command.name.starts_with(typed),
        true,
    ];
    ways.iter().position(|&holds| holds)
}

impl Palette {
    pub fn new(mut commands: Vec<Command>) -> Self {
        // A verdict needs its record in sight.
        commands.retain(|command| command.guarded != Guarded::Verdict && !MOVES.contains(command));
        commands.retain(|command| ![PALETTE.name, OPEN.name, CANCEL.name].contains(&command.name));
        commands.sort_by_key(|command| command.group);
        Self {
            found: commands.clone(),
            all: commands,
            typed: String::new(),
            cursor: 0,
            scroll: Scroll::default(),
        }
    }

    fn filter(&mut self) {
        let typed = self.typed.trim().to_lowercase();
        self.found = self
            .all
            .iter()
            .copied()
            .filter(|&command| rank(command, &typed).is_some())
            .collect();
        self.cursor = (0..self.found.len())
            .min_by_key(|&at| rank(self.found[at], &typed))
            .unwrap_or(0);
    }

    fn starts_group(&self, at: usize) -> bool {
        at == 0 || self.found[at - 1].group != self.found[at].group
    }

    /// The line of a command, counting the headings above it.
    fn line_of(&self, at: usize) -> usize {
        at + (0..=at)
            .filter(|&earlier| earlier < self.found.len() && self.starts_group(earlier))
            .count()
    }

    fn area(within: Rect) -> Rect {
        within.centered(Constraint::Max(WIDEST), Constraint::Max(TALLEST))
    }
}

impl Screen for Palette {
    fn commands(&self) -> Vec<Command> {
        vec![OPEN, CANCEL]
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        vec![FooterKey::new(OPEN, "run"), FooterKey::new(CANCEL, "close")]
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        if press.command == OPEN {
            let Some(&command) = self.found.get(self.cursor) else {
                return Ok(Flow::Stay);
            };
            cx.request(ShellRequest::Run(command));
        }
        Ok(Flow::Close)
    }

    fn takes_text(&self) -> bool {
        true
    }

    fn type_in(&mut self, typing: Typing<'_>, _: &mut Context) {
        let last = self.found.len().saturating_sub(1);
        let page = self.scroll.shown().len();
        let before = self.typed.clone();
        typing.edit(&mut self.typed);
        if let Typing::Key(key) = typing {
            match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                (KeyCode::Down | KeyCode::Tab, _) | (KeyCode::Char('n'), true) => {
                    self.cursor = (self.cursor + 1).min(last)
                }
                (KeyCode::Up | KeyCode::BackTab, _) | (KeyCode::Char('p'), true) => {
                    self.cursor = self.cursor.saturating_sub(1)
                }
                (KeyCode::PageDown, _) => self.cursor = (self.cursor + page).min(last),
                (KeyCode::PageUp, _) => self.cursor = self.cursor.saturating_sub(page),
                _ => {}
            }
        }
        if self.typed != before {
            self.filter();
        }
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        let length = self.line_of(self.found.len().saturating_sub(1)) + 1;
        self.scroll.fit(
            length,
            inside(Self::area(area)).height.saturating_sub(PROMPT_ROWS),
        );
        let line = self.line_of(self.cursor);
        self.scroll.reveal(line.saturating_sub(1));
        self.scroll.reveal(line);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let theme = cx.theme;
        let mut inner = canvas.panel(
            &Panel::main("Commands").remark("type to find one"),
            Self::area(area),
        );
        let prompt = vec![
            Span::styled("› ", theme.accent),
            Span::raw(self.typed.clone()),
            Span::styled(" ", theme.selected),
        ];
        canvas.put(&[Line::from(prompt)], take_top(&mut inner, PROMPT_ROWS));
        let mut lines = Vec::new();
        for (at, &command) in self.found.iter().enumerate() {
            if self.starts_group(at) {
                lines.push(Line::styled(command.group.to_string(), theme.strong));
            }
            let is_chosen = at == self.cursor;
            let key = Span::styled(
                cx.keymap.key_list(command),
                if is_chosen {
                    Style::new()
                } else {
                    theme.accent
                },
            );
            let line = spread(
                Span::raw(format!("  {}", command.help)),
                vec![key, Span::raw(" ")],
                inner.width,
            );
            lines.push(if is_chosen {
                line.style(theme.selected)
            } else {
                line
            });
        }
        if lines.is_empty() {
            lines.push(Line::styled("No command matches.", theme.quiet));
        }
        canvas.put_scrolled(&lines, &self.scroll, inner);
    }
}
