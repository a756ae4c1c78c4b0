//! Rows of cells under a header, wherever they came from.

use super::columns::header_score;
use super::{Choices, ImportError, MAX_COLUMNS, push_limited};
use crate::domain::text::{clean_line, counted};
use crate::formats::decode::numbered_lines;
use serde_json::Value;

/// How far down a file the header may stand.
pub const HEADER_SEARCH_ROWS: usize = 50;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The line of the file, or the row of the sheet, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// A spreadsheet's sum line, or the fence that closes a table pasted from a chat.
    pub fn is_footer(&self) -> bool {
        let mut worded = self
            .cells
            .iter()
            .map(|cell| cell.trim().to_lowercase())
            .filter(|cell| cell.contains(|c: char| c.is_alphabetic() || c == '`'));
        let is_footer =
            |cell: String| matches!(cell.trim_end_matches(':'), "total" | "totals" | "grand total" | "```");
        worded.next().is_some_and(is_footer) && worded.next().is_none()
    }

    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

/// The likeliest header among the first rows, and how good it is: names known, then cells filled.
pub fn find_header(rows: &[Row], choices: &Choices) -> Option<(usize, (usize, usize))> {
    let merit = |row: &Row| (header_score(&row.cells, choices), row.filled());
    let merits: Vec<_> = rows.iter().take(HEADER_SEARCH_ROWS).map(merit).collect();
    // The earliest of equals, so that a record which happens to be called "Title" stays a record.
    let known = (0..merits.len()).rev().max_by_key(|&at| merits[at].0).filter(|&at| merits[at].0 > 0);
    let widest = merits.iter().map(|merit| merit.1).max()?;
    let at = known.or_else(|| merits.iter().position(|merit| merit.1 * 2 > widest))?;
    Some((at, merits[at]))
}

impl Table {
    /// `rows` holds no empty ones.
    pub fn new(
        mut rows: Vec<Row>,
        choices: &Choices,
        warnings: &mut Vec<String>,
    ) -> Result<Self, ImportError> {
        let (at, _) = find_header(&rows, choices).ok_or(ImportError::Empty)?;
        let top = rows.drain(..=at).next_back().ok_or(ImportError::Empty)?;
        if top.cell(0) == "TITLE"
            && rows
                .iter()
                .take(HEADER_SEARCH_ROWS)
                .any(|row| ["AUTHOR NAMES", "ABSTRACT"].contains(&row.cell(0)))
        {
            return Err(ImportError::Unsupported {
                name: "a table with a row for each field, as Embase can write",
                remedy: "export it with the fields by column, or as RIS",
            });
        }
        // Exports joined end to end repeat their header.
        rows.retain(|row| {
            top.width() < 2
                || (0..top.width()).any(|at| row.cell(at).trim_start_matches('\u{feff}') != top.cell(at))
        });
        let width = rows.iter().map(Row::width).max().unwrap_or(0).max(top.width());
        if width > MAX_COLUMNS {
            return Err(ImportError::TooManyColumns);
        }
        let long: Vec<_> = rows.iter().filter(|row| row.width() > top.cells.len()).collect();
        if let Some(first) = long.first() {
            warnings.push(format!(
                "{} with more cells than the header (first at line {}); a separator inside a cell needs quotation marks",
                counted(long.len(), "row"),
                first.line
            ));
        }
        let mut header: Vec<String> = Vec::new();
        for column in 0..width {
            let name = Some(clean_line(top.cell(column))).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| format!("column {}", column + 1));
            let taken = header.iter().any(|earlier| earlier.eq_ignore_ascii_case(&name));
            header.push(if taken { format!("{name} ({})", column + 1) } else { name });
        }
        Ok(Self { header, rows })
    }

    pub fn from_json_lines(text: &str) -> Result<Self, ImportError> {
        let mut table = Self::default();
        for (line, json) in numbered_lines(text).filter(|(_, json)| !json.trim().is_empty()) {
            let object: serde_json::Map<String, Value> =
                serde_json::from_str(json).map_err(|error| ImportError::Line {
                    line,
                    problem: format!("JSON Lines needs one object on each line ({error})"),
                })?;
            let mut cells = Vec::new();
            for (name, value) in object {
                let name = clean_line(&name);
                let column =
                    table.header.iter().position(|known| *known == name).unwrap_or(table.header.len());
                if column == MAX_COLUMNS {
                    return Err(ImportError::TooManyColumns);
                } else if column == table.header.len() {
                    table.header.push(name);
                }
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = json_cell(value);
            }
            push_limited(&mut table.rows, Row { line, cells })?;
        }
        Ok(table)
    }

    /// The column with this name, letter case aside.
    pub fn column(&self, name: &str) -> Result<usize, ImportError> {
        let wanted = clean_line(name).to_lowercase();
        (self.header.iter().position(|known| known.to_lowercase() == wanted)).ok_or_else(|| {
            ImportError::NoSuchColumn { wanted: name.to_owned(), columns: super::listed(&self.header) }
        })
    }

    /// A column of yes and no, or 1 and 0, with `None` for an empty cell.
    pub fn answers(&self, name: &str) -> Result<Vec<Option<bool>>, ImportError> {
        let column = self.column(name)?;
        let answer = |row: &Row| {
            let problem = || {
                format!(
                    "\"{}\" in the column \"{name}\" is neither 1, 0 nor empty",
                    super::listed([row.cell(column)])
                )
            };
            super::labels::standing_named(row.cell(column))
                .map(|said| said.label())
                .ok_or_else(|| ImportError::Line { line: row.line, problem: problem() })
        };
        self.rows.iter().map(answer).collect()
    }

    /// The distinct values of a column, for choosing the one that means "include".
    pub fn values(&self, column: usize) -> Vec<String> {
        super::labels::values(self, column).into_keys().filter(|value| !value.is_empty()).collect()
    }
}

fn json_cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(json_cell).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}
