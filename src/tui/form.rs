//! Forms: a few labelled fields, and what finishing them does.

use super::keymap::Action;
use super::state::{App, Tone, View};
use crate::domain::text::{clean_line, printable};
use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::style::Style;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};
use std::path::PathBuf;

pub enum Kind {
    Line,
    /// Wraps over this many rows, but Enter still finishes the form.
    Paragraph(u16),
    /// Enter starts a new line.
    Lines(u16),
    Path,
    Choice(Vec<String>),
    /// A line that Tab completes from these, and that Right steps through them.
    Suggested(Vec<String>),
}

pub struct Field {
    pub label: &'static str,
    pub hint: String,
    pub kind: Kind,
    pub editor: TextArea<'static>,
}

const ON: &str = "yes";
const OFF: &str = "no";

pub fn is_on(value: &str) -> bool {
    value == ON
}

/// A path as a shell would read it.
pub fn typed_path(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

impl Field {
    pub fn new(label: &'static str, kind: Kind, value: impl AsRef<str>) -> Self {
        let mut editor = TextArea::default();
        editor.set_cursor_line_style(Style::new());
        if matches!(kind, Kind::Paragraph(_) | Kind::Lines(_)) {
            editor.set_wrap_mode(WrapMode::WordOrGlyph);
        }
        editor.insert_str(value);
        Self { label, hint: String::new(), kind, editor }
    }

    pub fn line(label: &'static str, value: impl AsRef<str>) -> Self {
        Self::new(label, Kind::Line, value)
    }

    pub fn path(label: &'static str, value: impl AsRef<str>) -> Self {
        Self::new(label, Kind::Path, value)
    }

    pub fn choice<T: ToString>(
        label: &'static str,
        options: impl IntoIterator<Item = T>,
        value: impl ToString,
    ) -> Self {
        Self::new(
            label,
            Kind::Choice(options.into_iter().map(|option| option.to_string()).collect()),
            value.to_string(),
        )
    }

    pub fn switch(label: &'static str, on: bool) -> Self {
        Self::choice(label, [ON, OFF], if on { ON } else { OFF })
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub fn value(&self) -> String {
        self.editor.lines().join("\n").trim().to_owned()
    }

    pub fn height(&self) -> u16 {
        if let Kind::Paragraph(rows) | Kind::Lines(rows) = self.kind { rows } else { 1 }
    }

    fn set(&mut self, value: &str) {
        self.editor.clear();
        self.editor.insert_str(value);
    }

    fn cycle(&mut self, options: &[String], forwards: bool) {
        let (at, count) = (options.iter().position(|option| *option == self.value()), options.len());
        let next = at.map_or(0, |at| (at + if forwards { 1 } else { count - 1 }) % count);
        options.get(next).inspect(|option| self.set(option));
    }

    /// The names that could finish what has been typed.
    fn completions(&self) -> (String, Vec<String>) {
        let typed = self.value();
        let (kept, start) = typed.split_at(
            typed.rfind(if matches!(self.kind, Kind::Path) { '/' } else { ';' }).map_or(0, |at| at + 1),
        );
        let mut names = match &self.kind {
            Kind::Suggested(options) => options.clone(),
            Kind::Path => {
                let entries = std::fs::read_dir(if kept.is_empty() { ".".into() } else { typed_path(kept) })
                    .into_iter()
                    .flatten()
                    .flatten();
                let name = |entry: std::fs::DirEntry| {
                    format!(
                        "{}{}",
                        printable(&entry.file_name().to_string_lossy()),
                        if entry.path().is_dir() { "/" } else { "" }
                    )
                };
                entries.map(name).filter(|name| start.starts_with('.') || !name.starts_with('.')).collect()
            }
            _ => Vec::new(),
        };
        let is_path = matches!(self.kind, Kind::Path);
        names.retain(|name| {
            if is_path {
                name.starts_with(start)
            } else {
                name.to_lowercase().starts_with(&start.trim().to_lowercase())
            }
        });
        names.sort();
        (kept.to_owned(), names)
    }
}

type Finish = Box<dyn Fn(&mut App, Vec<String>) -> Result<()>>;
type Describe = Box<dyn Fn(Vec<String>) -> String>;

pub struct Form {
    pub title: String,
    pub fields: Vec<Field>,
    pub focus: usize,
    /// Text below the fields that follows what is typed.
    pub preview: String,
    describe: Option<Describe>,
    finish: Finish,
    is_edited: bool,
    /// The key that was just pressed for the first of two times.
    armed: Option<Action>,
}

impl Form {
    /// If `finish` fails, the form stays open and says why.
    pub fn new<const N: usize>(
        title: &str,
        fields: [Field; N],
        finish: impl Fn(&mut App, [String; N]) -> Result<()> + 'static,
    ) -> Self {
        let finish: Finish =
            Box::new(move |app, values| values.try_into().map_or(Ok(()), |values| finish(app, values)));
        Self {
            title: title.into(),
            fields: fields.into(),
            focus: 0,
            preview: String::new(),
            describe: None,
            finish,
            is_edited: false,
            armed: None,
        }
    }

    pub fn with_preview<const N: usize>(
        mut self,
        describe: impl Fn([String; N]) -> String + 'static,
    ) -> Self {
        self.describe = Some(Box::new(move |values| values.try_into().map(&describe).unwrap_or_default()));
        self.renew_preview();
        self
    }

    fn values(&self) -> Vec<String> {
        self.fields.iter().map(Field::value).collect()
    }

    fn renew_preview(&mut self) {
        self.preview =
            self.describe.as_ref().map(|describe| printable(&describe(self.values()))).unwrap_or_default();
    }

    fn shift_focus(&mut self, forwards: bool) {
        let count = self.fields.len();
        self.focus = (self.focus + if forwards { 1 } else { count - 1 }) % count;
    }

    /// Completes what is typed or, if there is no more to add, moves on. Returns the choices where there are several.
    fn complete(&mut self, was_just_tried: bool) -> Option<String> {
        let field = &mut self.fields[self.focus];
        let ((kept, names), typed) = (field.completions(), field.value());
        let first = names.first().map_or("", String::as_str);
        let shared = names
            .iter()
            .map(|name| first.chars().zip(name.chars()).take_while(|(a, b)| a == b).count())
            .min()
            .unwrap_or(0);
        let completed = kept + crate::domain::text::first_chars(first, shared);
        let grows = !typed.is_empty() && completed.len() > typed.len();
        if grows {
            field.set(&completed);
        } else if names.len() < 2 || typed.is_empty() || was_just_tried || names.contains(&typed) {
            self.shift_focus(true);
            return None;
        }
        (names.len() > 1).then(|| names.iter().take(30).cloned().collect::<Vec<_>>().join("  "))
    }

    fn edit(&mut self, key: KeyEvent) {
        let field = &mut self.fields[self.focus];
        let before = field.editor.cursor();
        match (key.code, &field.kind) {
            (KeyCode::Up | KeyCode::Down, _) => {
                let is_down = key.code == KeyCode::Down;
                field.editor.move_cursor(if is_down { CursorMove::Down } else { CursorMove::Up });
                if field.editor.cursor() == before {
                    self.shift_focus(is_down);
                }
            }
            (KeyCode::Left | KeyCode::Right | KeyCode::Char(' '), Kind::Choice(options)) => {
                field.cycle(&options.clone(), key.code != KeyCode::Left)
            }
            (_, Kind::Choice(_)) => {}
            (KeyCode::Right, Kind::Suggested(options))
                if before.1 == field.value().chars().count() && !field.value().contains(';') =>
            {
                field.cycle(&options.clone(), true)
            }
            // Ctrl-U is "undo" in the editor, but "clear the line" to anyone used to a shell.
            (KeyCode::Char('u'), _) if key.modifiers == crossterm::event::KeyModifiers::CONTROL => {
                self.is_edited |= field.editor.delete_line_by_head();
            }
            _ => self.is_edited |= field.editor.input(key),
        }
    }

    pub fn paste(&mut self, text: &str) {
        let field = &mut self.fields[self.focus];
        let text = match field.kind {
            Kind::Choice(_) => return,
            Kind::Lines(_) => printable(&text.replace("\r\n", "\n").replace('\r', "\n")),
            _ => clean_line(text),
        };
        self.is_edited |= field.editor.insert_str(text);
        self.renew_preview();
    }
}

impl App {
    pub fn open_form(&mut self, form: Form) {
        self.stack.push(View::Form(form));
    }

    pub fn form_key(&mut self, key: KeyEvent, action: Option<Action>) {
        let Some(View::Form(form)) = self.stack.last_mut() else { return };
        let is_repeat = std::mem::replace(&mut form.armed, action) == action;
        let finishes = key.code == KeyCode::Enter && !matches!(form.fields[form.focus].kind, Kind::Lines(_));
        let mut remark = None;
        match action {
            _ if finishes || action == Some(Action::Save) => return self.finish_form(),
            // Half an arrow key arrives as Esc, and must not cost what was typed.
            Some(Action::Cancel) if form.is_edited && !is_repeat => {
                remark = Some("Press it again to discard what you typed.".to_owned())
            }
            Some(Action::Cancel) => return self.go_back(),
            Some(Action::NextField) => remark = form.complete(is_repeat),
            Some(Action::PreviousField) => form.shift_focus(false),
            Some(other) => return self.act(other, 0),
            None => form.edit(key),
        }
        form.renew_preview();
        remark.inspect(|remark| self.say(Tone::Plain, remark));
    }

    fn finish_form(&mut self) {
        let Some(View::Form(form)) = self.stack.pop() else { return };
        if let Err(error) = (form.finish)(self, form.values()) {
            self.say(Tone::Bad, format!("{error:#}"));
            self.open_form(form);
        }
    }
}
