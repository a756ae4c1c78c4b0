//! CSV and its relatives.

use super::contents::Contents;
use super::cursor::Cursor;
use super::quotes::{self, Quoting};
use super::skipped::SkipReason;
use super::table::{Row, TechnologySheet};
use super::table_builder::{AfterTable, TableBuilder};
use super::technologies;
use super::{Choices, Format, ImportError, detect, header};
use crate::formats::export::cell::without_formula_guard;
use rustc_hash::FxHashMap;

/// Where they do equally well, the last wins.
const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];
/// How far down a file the first tagged record may stand.
const BANNER_LINES: usize = 200;
/// Small, because the reader seeks to each row and then fills its buffer anew.
const BUFFER_BYTES: usize = 1024;

/// A row, and where and how it was read.
#[derive(Clone)]
pub(super) struct ParsedRow<'a> {
    row: Row,
    separator: char,
    at: Cursor<'a>,
    /// The row as the file has it, without its line ending.
    raw: &'a str,
}

impl<'a> ParsedRow<'a> {
    fn after(&self) -> Cursor<'a> {
        let mut cursor = self.at;
        cursor.advance(self.raw.len());
        cursor.next_line();
        cursor
    }
}

/// Finds and reads the tables in one text.
pub(super) struct Tables<'a> {
    text: &'a str,
    choices: &'a Choices,
    /// One for each separator that has been tried.
    readers: FxHashMap<char, CsvReader<'a>>,
    /// Reused for every row.
    buffer: csv::StringRecord,
}

impl<'a> Tables<'a> {
    pub fn new(text: &'a str, choices: &'a Choices) -> Self {
        Self {
            text,
            choices,
            readers: FxHashMap::default(),
            buffer: csv::StringRecord::new(),
        }
    }

    /// The header of the table that opens the file, if one does.
    pub fn first<'c>(&mut self, top: Cursor<'c>) -> Option<ParsedRow<'c>> {
        self.familiar_header(top)
            .or_else(|| self.unfamiliar_header(top))
    }

    /// The whole file, if it is a table of technologies.
    pub fn technologies(
        &mut self,
        mut cursor: Cursor<'_>,
    ) -> Result<Option<TechnologySheet>, ImportError> {
        let mut rows = Vec::new();
        let header = loop {
            cursor.skip_blank_lines();
            if cursor.is_at_end()
                || rows.len() == header::SEARCH_ROWS
                || detect::opening(cursor).is_some()
            {
                return Ok(None);
            }
            let found = self.best_row(cursor);
            if technologies::is_header(&found.row.cells, self.choices) {
                break found;
            } else if technologies::heads_records(&found.row, self.choices) {
                return Ok(None);
            }
            rows.push(found.row);
            cursor.next_line();
        };
        let top = rows.len();
        while !cursor.is_at_end() {
            let found = Self::repaired(self.row(cursor, header.separator), header.row.cells.len())?;
            cursor = found.after();
            cursor.skip_blank_lines();
            rows.push(found.row);
        }
        rows[top] = header.row;
        technologies::read(Format::Delimited, None, rows, top).map(Some)
    }

    /// The header of a table that follows other records, if this line is that header or a remark above it.
    pub fn next<'c>(&mut self, cursor: Cursor<'c>) -> Option<ParsedRow<'c>> {
        if header::could_be(cursor.line(), self.choices) {
            self.familiar_header(cursor)
        } else {
            None
        }
    }

    /// Whether this very line is a header: it names a title and more, or the next line has as many cells.
    pub fn opens_here(&mut self, cursor: Cursor<'_>) -> bool {
        if !header::could_be(cursor.line(), self.choices) {
            return false;
        }
        let found = self.best_row(cursor);
        let names = header::HeaderNames::of(&found.row, self.choices);
        let next = self.row(found.after(), found.separator).row;
        names.has_title() && (names.count > 1 || next.cells.len() == found.row.cells.len())
    }

    fn familiar_header<'c>(&mut self, mut cursor: Cursor<'c>) -> Option<ParsedRow<'c>> {
        // Line by line, since a quotation mark in a remark must not hide the header.
        let mut found = Vec::new();
        while found.len() < header::SEARCH_ROWS
            && !cursor.is_at_end()
            && detect::opening(cursor).is_none()
        {
            let line = self.best_row(cursor);
            if line.row.filled() > 0 {
                found.push(line);
            }
            cursor.next_line();
        }
        let rows: Vec<Row> = found.iter().map(|found| found.row.clone()).collect();
        header::find(&rows, self.choices).map(|at| found.swap_remove(at))
    }

    /// Its columns can still be chosen by name.
    fn unfamiliar_header<'c>(&mut self, top: Cursor<'c>) -> Option<ParsedRow<'c>> {
        let mut cursor = top;
        let mut lines = Vec::new();
        while lines.len() < BANNER_LINES && !cursor.is_at_end() {
            if detect::opening(cursor).is_some() {
                return None;
            }
            lines.push(cursor);
            cursor.next_line();
            cursor.skip_blank_lines();
        }
        lines.truncate(header::SEARCH_ROWS);
        let mut candidates = Vec::new();
        for separator in SEPARATORS {
            let rows: Vec<Row> = lines
                .iter()
                .map(|&line| self.row(line, separator).row)
                .collect();
            if let Some(at) = header::likeliest(&rows) {
                candidates.push(self.row(lines[at], separator));
            }
        }
        candidates
            .into_iter()
            .max_by_key(|found| (std::cmp::Reverse(found.row.line), found.row.filled()))
    }

    /// The row at the cursor, under the separator that makes the best header of it.
    fn best_row<'c>(&mut self, cursor: Cursor<'c>) -> ParsedRow<'c> {
        let choices = self.choices;
        let fitness = |found: &ParsedRow<'_>| {
            (
                header::HeaderNames::of(&found.row, choices).count,
                found.row.cells.len(),
            )
        };
        let present = SEPARATORS
            .into_iter()
            .filter(|&separator| cursor.line().contains(separator));
        let best = present
            .map(|separator| self.row(cursor, separator))
            .max_by_key(fitness);
        best.unwrap_or_else(|| self.row(cursor, ','))
    }

    fn row<'c>(&mut self, at: Cursor<'c>, separator: char) -> ParsedRow<'c> {
        if at.line().is_empty() {
            return ParsedRow {
                row: Row::new(at.number, Vec::new()),
                separator,
                at,
                raw: "",
            };
        }
        let mut position = csv::Position::new();
        position.set_byte(at.offset() as u64);
        let reader = self
            .readers
            .entry(separator)
            .or_insert_with(|| csv_reader(self.text, separator));
        // Text in memory, read flexibly, gives the reader nothing to fail on.
        let _ = reader
            .seek(position)
            .and_then(|()| reader.read_record(&mut self.buffer));
        let length = (reader.position().byte() as usize).saturating_sub(at.offset());
        let raw = at
            .rest()
            .get(..length)
            .unwrap_or(at.line())
            .trim_end_matches(['\r', '\n']);
        let mut end = at;
        end.advance(raw.len());
        let row = Row {
            line: at.number,
            last_line: end.number,
            cells: self.buffer.iter().map(plain_cell).collect(),
        };
        ParsedRow {
            row,
            separator,
            at,
            raw,
        }
    }

    /// Reads the table under `top`, and any that follow it, up to the next thing that is no table.
    pub fn read<'c>(
        &mut self,
        cursor: &mut Cursor<'c>,
        mut top: ParsedRow<'c>,
        contents: &mut Contents,
    ) -> Result<(), ImportError> {
        let mut above = Vec::new();
        while cursor.offset() < top.at.offset() {
            let row = self.row(*cursor, top.separator).row;
            if row.filled() > 0 || cursor.line().contains(char::is_alphanumeric) {
                contents.skip(cursor.number, SkipReason::AboveHeader);
                above.push(row);
            }
            cursor.next_line();
        }
        top = Self::repaired(top.clone(), top.row.cells.len())?;
        let mut builder = TableBuilder::new(Format::Delimited, top.row.clone(), &above);
        *cursor = top.after();
        loop {
            cursor.skip_blank_lines();
            if cursor.is_at_end() || detect::opening(*cursor).is_some() {
                let next = if cursor.is_at_end() {
                    AfterTable::Nothing
                } else {
                    AfterTable::AnotherExport
                };
                return builder.finish(next, contents);
            }
            let found = self.row(*cursor, top.separator);
            if let Some(next) = self.next_header(&found, &top) {
                let below = self.row(next.after(), next.separator).row;
                if header::begins_with_a_record(&next.row, &top.row, &below, self.choices) {
                    let problem = "a record runs into the header of another table; \
                        put a line break between them, or import the files one by one";
                    return Err(ImportError::line(next.row.line, problem));
                }
                top = Self::repaired(next.clone(), next.row.cells.len())?;
                builder.start_another(top.row.clone(), contents)?;
                *cursor = top.after();
            } else {
                let found = Self::repaired(found, top.row.cells.len())?;
                *cursor = found.after();
                builder.add(found.row, contents)?;
            }
        }
    }

    fn next_header<'c>(
        &mut self,
        found: &ParsedRow<'c>,
        top: &ParsedRow<'c>,
    ) -> Option<ParsedRow<'c>> {
        if found.row.has_cells_of(&top.row) {
            return Some(found.clone());
        } else if !header::could_be(found.at.line(), self.choices) {
            return None;
        } else if header::starts_another(&found.row, &top.row, self.choices) {
            return Some(found.clone());
        }
        let other = self.best_row(found.at);
        let fits_table = found.row.cells.len() == top.row.cells.len() && top.row.cells.len() > 1;
        let heads_table = other.separator != top.separator
            && header::HeaderNames::of(&other.row, self.choices).has_title();
        if heads_table && !fits_table {
            Some(other)
        } else {
            None
        }
    }

    /// The row as it was meant, where its quotation marks or commas are text.
    fn repaired<'c>(found: ParsedRow<'c>, width: usize) -> Result<ParsedRow<'c>, ImportError> {
        let line = found.at.line();
        let cells = match quotes::judge(found.raw, found.separator, found.row.cells.len(), width) {
            Quoting::Unclosed => return Err(ImportError::UnclosedQuote(found.row.line)),
            Quoting::Literal(cells) => cells.iter().map(|cell| plain_cell(cell)).collect(),
            // A list of titles has no separators.
            Quoting::Sound if width == 1 && found.row.width() > 1 && found.raw == line => {
                vec![line.to_owned()]
            }
            Quoting::Sound => return Ok(found),
        };
        Ok(ParsedRow {
            row: Row::new(found.row.line, cells),
            raw: line,
            ..found
        })
    }
}

/// Undoes two ways of keeping a spreadsheet from interpreting a cell.
fn plain_cell(cell: &str) -> String {
    let literal = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    literal
        .unwrap_or_else(|| without_formula_guard(cell))
        .to_owned()
}

type CsvReader<'a> = csv::Reader<std::io::Cursor<&'a str>>;

fn csv_reader(text: &str, separator: char) -> CsvReader<'_> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .buffer_capacity(BUFFER_BYTES)
        .from_reader(std::io::Cursor::new(text))
}
