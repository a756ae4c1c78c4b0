//! CSV and its relatives.

use super::table::{HEADER_SEARCH_ROWS, Row, Table, find_header};
use super::{Choices, ImportError, push_limited};
use crate::domain::text::first_chars;
use crate::formats::export::cell::without_formula_guard;

const SEPARATORS: [u8; 4] = *b"|\t;,";

pub fn read(text: &str, choices: &Choices, warnings: &mut Vec<String>) -> Result<Table, ImportError> {
    let head = first_chars(text, 200_000);
    let merit = |&separator: &u8| {
        let rows: Vec<_> = rows(head, separator, true).take(HEADER_SEARCH_ROWS).collect();
        find_header(&rows, choices).map(|(_, merit)| merit)
    };
    let separator = SEPARATORS.into_iter().max_by_key(merit).unwrap_or(b',');
    let quoting = match unclosed_quote(text, separator) {
        None => true,
        // Databases write tab-separated files with no quoting at all, and then every line is a whole row.
        Some(_) if separator == b'\t' && every_line_is_a_row(text) => false,
        Some(line) => return Err(ImportError::UnclosedQuote(line)),
    };
    let mut all = Vec::new();
    rows(text, separator, quoting).try_for_each(|row| push_limited(&mut all, row))?;
    Table::new(all, choices, warnings)
}

/// Whether the first line names known columns. A table's cells can hold what looks like RIS.
pub fn opens_with_header(head: &str) -> bool {
    let known = |row: Row| super::columns::header_score(&row.cells, &Choices::default()) > 1;
    SEPARATORS.into_iter().any(|separator| rows(head, separator, true).next().is_some_and(known))
}

fn rows(text: &str, separator: u8, quoting: bool) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(separator).quoting(quoting);
    let (mut line, mut counted_to) = (1, 0);
    // Text in memory, read flexibly, gives the reader nothing to fail on.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.map(move |record| {
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let start =
            offset + text.as_bytes()[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += line_breaks(&text.as_bytes()[counted_to..start]);
        counted_to = start;
        Row { line, cells: record.iter().map(plain_cell).collect() }
    });
    rows.filter(|row| row.filled() > 0)
}

fn line_breaks(bytes: &[u8]) -> usize {
    let count = |wanted| bytes.iter().filter(|&&byte| byte == wanted).count();
    count(b'\n').max(count(b'\r'))
}

/// Undoes two ways of keeping a spreadsheet from interpreting a cell.
fn plain_cell(cell: &str) -> String {
    let literal = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    literal.unwrap_or_else(|| without_formula_guard(cell)).to_owned()
}

fn every_line_is_a_row(text: &str) -> bool {
    let mut widths = rows(text, b'\t', false).map(|row| row.cells.len()).skip_while(|&width| width < 2);
    widths.next().is_some_and(|header| widths.all(|width| width.abs_diff(header) <= 1 && width > 1))
}

/// The line of a quotation mark that swallows later lines. The CSV reader would accept it in silence.
fn unclosed_quote(text: &str, separator: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_edge = |byte: &u8| [separator, b'\r', b'\n'].contains(byte);
    let next_quote = |from: usize| text[from..].find('"').map(|at| from + at);
    let mut from = 0;
    while let Some(open) = next_quote(from) {
        from = open + 1;
        if open > 0 && !is_edge(&bytes[open - 1]) {
            continue;
        }
        let line = || Some(1 + line_breaks(&bytes[..open]));
        loop {
            let Some(close) = next_quote(from) else { return line() };
            from = close + 1;
            if bytes.get(from) != Some(&b'"') {
                break;
            }
            from += 1;
        }
        let ends_cell = bytes[from..].iter().find(|&&byte| byte != b' ').is_none_or(is_edge);
        if !ends_cell && line_breaks(&bytes[open..from]) > 0 {
            return line();
        }
    }
    None
}
