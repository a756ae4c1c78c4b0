//! The one trait behind every screen, and how a screen makes itself known.

use super::Context;
use crate::domain::groups::Pair;
use crate::domain::ids::RecordId;
use crate::domain::text::clean_line;
use crate::tui::keys::{Command, Press};
use crate::tui::widgets::canvas::Canvas;
use crate::tui::workers::Event;
use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;

/// What a verdict would apply to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Record(RecordId),
    Pair(Pair),
}

/// What becomes of a screen after a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Stay,
    Close,
}

/// How much of the screen beneath a screen covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Whole,
    /// The rest is faded.
    Dialog,
    /// The rest stays to be read, as a record is while a note is written on it.
    Strip,
}

pub enum Typing<'a> {
    Key(KeyEvent),
    Paste(&'a str),
}

impl Typing<'_> {
    /// For a prompt that is only ever changed at its end.
    pub fn edit(&self, typed: &mut String) {
        match self {
            Self::Paste(text) => *typed += &clean_line(text),
            Self::Key(key) => match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                (KeyCode::Char('u'), true) => typed.clear(),
                (KeyCode::Char(character), false) => typed.push(character),
                (KeyCode::Backspace, _) => {
                    typed.pop();
                }
                _ => {}
            },
        }
    }
}

/// A key in the footer.
pub struct FooterKey {
    pub command: Command,
    pub label: String,
}

impl FooterKey {
    pub fn new(command: Command, label: impl Into<String>) -> Self {
        Self {
            command,
            label: label.into(),
        }
    }

    /// Those of `commands` that ask to be in the footer.
    pub fn of(commands: &[Command]) -> Vec<Self> {
        let shown = commands.iter().filter(|command| !command.label.is_empty());
        shown
            .map(|&command| Self::new(command, command.label))
            .collect()
    }
}

/// A screen owns its state, its keys, its loading and its drawing.
pub trait Screen {
    /// Its own commands. They come before those that work everywhere.
    fn commands(&self) -> Vec<Command>;

    /// An error is shown in the status line, and the screen stays.
    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow>;

    /// Takes in answers and changes. Covered screens hear of them too.
    fn update(&mut self, _event: &Event, _cx: &mut Context) -> Flow {
        Flow::Stay
    }

    /// Comes before each frame: wraps text and keeps the scrolling within bounds.
    fn fit(&mut self, _area: Rect, _cx: &Context) {}

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context);

    fn footer(&self, _cx: &Context) -> Vec<FooterKey> {
        FooterKey::of(&self.commands())
    }

    /// The command that opens this screen, if it stands under a tab.
    fn opened_by(&self) -> Option<Command> {
        None
    }

    fn subject(&self) -> Option<Subject> {
        None
    }

    fn layer(&self) -> Layer {
        Layer::Whole
    }

    /// Whether keys are text here. Only its own commands then work, and the rest goes to [`Self::type_in`].
    fn takes_text(&self) -> bool {
        false
    }

    fn type_in(&mut self, _typing: Typing<'_>, _cx: &mut Context) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Project,
    NoProject,
}

/// The header shows this tab under the project's own word.
pub const TECHNOLOGIES_TAB: &str = "Technologies";

/// Where a screen stands in the header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TabPlace {
    pub tab: &'static str,
    pub view: &'static str,
}

/// A command that works on every screen of its scope.
#[derive(Clone, Copy)]
pub struct Opener {
    pub command: Command,
    pub open: fn(&mut Context) -> Result<()>,
    pub scope: Scope,
    pub place: Option<TabPlace>,
}

impl Opener {
    pub const fn new(command: Command, open: fn(&mut Context) -> Result<()>) -> Self {
        Self {
            command,
            open,
            scope: Scope::Project,
            place: None,
        }
    }

    /// Puts the screen under a tab. A tab that no other screen names is added.
    pub const fn under(self, tab: &'static str, view: &'static str) -> Self {
        Self {
            place: Some(TabPlace { tab, view }),
            ..self
        }
    }

    pub const fn without_project(self) -> Self {
        Self {
            scope: Scope::NoProject,
            ..self
        }
    }
}

/// All that the shell knows of a file of `screens`.
pub struct Entry {
    pub openers: &'static [Opener],
    /// The commands of its screen, so that `config.toml` can name them.
    pub commands: &'static [&'static [Command]],
}
