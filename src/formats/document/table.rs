//! A table, whose cells may be shaded to make a chart.

use super::Text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Align {
    Left,
    Centre,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub heading: String,
    /// Relative to the other columns; about the characters that a line should hold.
    pub width: usize,
    pub align: Align,
}

impl Column {
    pub fn text(heading: impl Into<String>, width: usize) -> Self {
        Self {
            heading: heading.into(),
            width,
            align: Align::Left,
        }
    }

    /// As wide as the longest word of its heading needs.
    pub fn number(heading: impl Into<String>) -> Self {
        const MARGINS: usize = 3;
        let heading = heading.into();
        let words = heading.split_whitespace();
        let longest = words.map(|word| word.chars().count()).max().unwrap_or(0);
        Self {
            heading,
            width: longest + MARGINS,
            align: Align::Centre,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shade {
    Grey,
    Light,
    Medium,
    Dark,
}

impl Shade {
    /// For a count in a chart whose greatest count is `most`.
    pub fn of(count: usize, most: usize) -> Option<Self> {
        match (3 * count).div_ceil(most.max(3)) {
            0 => None,
            1 => Some(Self::Light),
            2 => Some(Self::Medium),
            _ => Some(Self::Dark),
        }
    }

    /// Black text can be read on each.
    pub(super) fn colour(self) -> &'static str {
        match self {
            Self::Grey => "E8E8E8",
            Self::Light => "D3E5F4",
            Self::Medium => "A3C9E8",
            Self::Dark => "6FAAD9",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub lines: Vec<Text>,
    pub shade: Option<Shade>,
}

impl Cell {
    pub fn new(text: impl Into<Text>) -> Self {
        Self::default().and(text)
    }

    pub fn count(count: usize) -> Self {
        Self::new(count.to_string())
    }

    /// A count in a chart whose greatest count is `most`. Nought is left blank.
    pub fn shaded(count: usize, most: usize) -> Self {
        if count == 0 {
            return Self::default();
        }
        Self {
            shade: Shade::of(count, most),
            ..Self::count(count)
        }
    }

    /// Adds a line, unless it is empty.
    pub fn and(mut self, line: impl Into<Text>) -> Self {
        let line = line.into();
        if !line.is_empty() {
            self.lines.push(line);
        }
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// One for each column.
    pub cells: Vec<Cell>,
    /// What is too long for a column, set across the table under the cells.
    pub below: Vec<Text>,
}

impl Row {
    pub fn new(cells: Vec<Cell>) -> Self {
        Self {
            cells,
            below: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

impl Table {
    /// Each column's share of `whole`.
    pub(super) fn widths(&self, whole: usize) -> Vec<usize> {
        let total: usize = self.columns.iter().map(|column| column.width).sum();
        let share = |column: &Column| whole * column.width / total.max(1);
        self.columns.iter().map(share).collect()
    }
}
