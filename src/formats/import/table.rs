//! Rows of cells under a header, wherever they came from.

use super::label_words::{standing_named, value_key};
use super::{ImportError, listed};
use crate::domain::text::clean_line;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    /// Where the header stands.
    pub line: usize,
    pub sheet: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The line of the file, or the row of the sheet, from 1.
    pub line: usize,
    /// A quoted cell can hold line breaks.
    pub last_line: usize,
    pub cells: Vec<String>,
}

/// A table of technologies, and not of records.
#[derive(Clone, Debug)]
pub struct TechnologySheet {
    pub table: Table,
    /// The lines that were skipped, and the like.
    pub warnings: Vec<String>,
}

impl Row {
    pub fn new(line: usize, cells: Vec<String>) -> Self {
        Self {
            line,
            last_line: line,
            cells,
        }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }

    /// Up to its last filled cell.
    pub fn width(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn has_cells_of(&self, other: &Self) -> bool {
        (0..self.cells.len().max(other.cells.len()))
            .all(|column| self.cell(column) == other.cell(column))
    }
}

impl Table {
    /// The column with this name, letter case aside.
    pub fn column(&self, name: &str) -> Result<usize, ImportError> {
        let wanted = clean_line(name).to_lowercase();
        let exact = self.header.iter().position(|known| known == name);
        let column = exact.or_else(|| {
            self.header
                .iter()
                .position(|known| known.to_lowercase() == wanted)
        });
        column.ok_or_else(|| ImportError::NoSuchColumn {
            wanted: name.to_owned(),
            columns: listed(&self.header),
        })
    }

    /// A column of yes and no, or 1 and 0, with `None` for an empty cell.
    pub fn answers(&self, name: &str) -> Result<Vec<Option<bool>>, ImportError> {
        let column = self.column(name)?;
        let mut answers = Vec::new();
        for row in &self.rows {
            let Some(said) = standing_named(row.cell(column)) else {
                let value = listed([row.cell(column)]);
                let problem =
                    format!("\"{value}\" in the column \"{name}\" is neither 1, 0 nor empty");
                return Err(ImportError::line(row.line, problem));
            };
            answers.push(said.label());
        }
        Ok(answers)
    }

    /// A column of numbers from 0 to `highest`, with `None` for an empty cell.
    pub fn numbers_up_to(&self, highest: f32, name: &str) -> Result<Vec<Option<f32>>, ImportError> {
        let column = self.column(name)?;
        let mut numbers = Vec::new();
        for row in &self.rows {
            let cell = row.cell(column).trim();
            // Many languages write a decimal comma.
            match cell.replace(',', ".").parse() {
                Ok(number) if (0.0..=highest).contains(&number) => numbers.push(Some(number)),
                _ if cell.is_empty() => numbers.push(None),
                _ => {
                    let value = listed([cell]);
                    let problem = format!(
                        "\"{value}\" in the column \"{name}\" is neither a number from 0 to {highest} nor empty"
                    );
                    return Err(ImportError::line(row.line, problem));
                }
            }
        }
        Ok(numbers)
    }

    /// The distinct values of a column, for choosing the one that means "include".
    pub fn values(&self, column: usize) -> Vec<String> {
        let values: BTreeSet<String> = self
            .rows
            .iter()
            .map(|row| value_key(row.cell(column)))
            .collect();
        values
            .into_iter()
            .filter(|value| !value.is_empty())
            .collect()
    }
}
