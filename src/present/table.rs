//! Tables whose columns are known only at run time.

use crate::domain::decision::Standing;
use crate::domain::text::clean_line;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub const GAP: usize = 2;
/// No column but the main one takes more than this many cells, or this part of the line.
const WIDEST_COLUMN: usize = 32;
const NEEDED_SHARE: usize = 3;
const OPTIONAL_SHARE: usize = 6;
/// An optional column is left out if the main one would be narrower than this.
const NARROWEST_MAIN: usize = 34;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Needed,
    /// Shown where there is room, from left to right.
    Optional,
    /// Takes whatever room is left.
    Main,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub title: String,
    role: Role,
}

impl Column {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            role: Role::Needed,
        }
    }

    pub fn optional(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            role: Role::Optional,
        }
    }

    pub fn main(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            role: Role::Main,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// Names the rows below it.
    Heading(String),
    Number(i64),
    Decision(Standing),
}

impl Cell {
    pub fn text(value: impl ToString) -> Self {
        Self::Text(clean_line(&value.to_string()))
    }

    pub fn optional(value: Option<impl ToString>) -> Self {
        value.map_or(Self::Text(String::new()), Self::text)
    }

    pub fn count(count: usize) -> Self {
        Self::Number(count as i64)
    }

    fn content(&self) -> String {
        match self {
            Self::Text(text) | Self::Heading(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            Self::Decision(Standing::Unscreened) => "-".to_owned(),
            Self::Decision(standing) => standing.to_string(),
        }
    }

    /// Exactly `width` cells wide. Numbers stand to the right.
    pub fn padded(&self, width: usize) -> String {
        let text = fit(&self.content(), width);
        let padding = " ".repeat(width.saturating_sub(text.width()));
        match self {
            Self::Number(_) => padding + &text,
            _ => text + &padding,
        }
    }
}

/// A kind of row.
pub trait Tabular {
    fn columns() -> Vec<Column>;

    fn cells(&self) -> Vec<Cell>;
}

/// Cut by whole characters to at most `width` cells, with an ellipsis where something was left off.
pub fn fit(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut cut = String::new();
    let mut used = 1;
    for character in text.graphemes(true) {
        used += character.width();
        if used > width {
            break;
        }
        cut.push_str(character);
    }
    if width > 0 {
        cut.push('…');
    }
    cut
}

/// Each column's width on a line of `line_width` cells; 0 for one that is left out, as an empty one is.
pub fn widths(columns: &[Column], rows: &[Vec<Cell>], line_width: usize) -> Vec<usize> {
    let content_width = |at: usize| {
        rows.iter()
            .map(|row| row[at].content().width())
            .max()
            .unwrap_or(0)
    };
    let mut widths = vec![0; columns.len()];
    let mut room = line_width;
    let has_main = columns.iter().any(|column| column.role == Role::Main);
    let reserved = if has_main { GAP + NARROWEST_MAIN } else { 0 };
    for role in [Role::Needed, Role::Optional, Role::Main] {
        for (at, column) in columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.role == role)
        {
            let content = content_width(at);
            let share = if role == Role::Needed || !has_main {
                NEEDED_SHARE
            } else {
                OPTIONAL_SHARE
            };
            let width = content
                .min(line_width / share)
                .min(WIDEST_COLUMN)
                .max(column.title.width());
            widths[at] = match role {
                Role::Main => content.max(column.title.width()).min(room),
                _ if content == 0 => continue,
                Role::Optional if room < width + reserved => continue,
                _ => width,
            };
            room = room.saturating_sub(widths[at] + GAP);
        }
    }
    widths
}

pub fn header(columns: &[Column]) -> Vec<Cell> {
    columns
        .iter()
        .map(|column| Cell::text(&column.title))
        .collect()
}

/// The header and each row, as lines of at most `line_width` cells.
pub fn lines<T: Tabular>(rows: &[T], line_width: usize) -> Vec<String> {
    let rows: Vec<_> = rows.iter().map(T::cells).collect();
    cell_lines(&T::columns(), &rows, line_width)
}

pub fn cell_lines(columns: &[Column], rows: &[Vec<Cell>], line_width: usize) -> Vec<String> {
    let widths = widths(columns, rows, line_width);
    let mut lines = Vec::new();
    for row in [header(columns)].iter().chain(rows) {
        let mut line = String::new();
        for (cell, &width) in row.iter().zip(&widths) {
            if width > 0 {
                line += &cell.padded(width);
                line += &" ".repeat(GAP);
            }
        }
        lines.push(fit(line.trim_end(), line_width));
    }
    lines
}
