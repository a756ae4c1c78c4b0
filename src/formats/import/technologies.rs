//! Telling a table of technologies from a table of records.

use super::contents::{Contents, Part};
use super::header::{HeaderNames, SEARCH_ROWS};
use super::role::{Role, role_of};
use super::skipped::{self, SkipReason};
use super::table::{Row, Table, TechnologySheet};
use super::table_builder::{AfterTable, TableBuilder};
use super::{Choices, Format, ImportError};
use crate::domain::fields::plain_name;
use crate::formats::export::scan::technology_column::{NAME, OTHER_NAMES, STAMP};

/// Beside `name`, any of these makes a table one of technologies, unless it has something to screen.
const TELLING_COLUMNS: [&str; 8] = [
    "theme",
    "developer",
    "indication",
    "stage",
    "regulatorystatus",
    "expectedlaunch",
    "priority",
    "records",
];
/// An abstract's name in a table of records, but also a technology's field.
const DESCRIPTION: &str = "description";

pub(super) fn is_header(cells: &[String], choices: &Choices) -> bool {
    let names: Vec<String> = cells.iter().map(|cell| plain_name(cell)).collect();
    let has = |wanted: &str| names.contains(&plain_name(wanted));
    if choices.title_column.is_some() || !choices.text_columns.is_empty() {
        return false;
    }
    // A project's fields may be called anything, even "title".
    if has(STAMP) && has(OTHER_NAMES) && !has("key") {
        return true;
    }
    let is_to_screen = |name: &String| {
        let role = role_of(name);
        name != DESCRIPTION && role.is_some_and(|role| role.is_readable() || role == Role::FullText)
    };
    let is_telling = has(STAMP) || has(OTHER_NAMES) || TELLING_COLUMNS.into_iter().any(has);
    has(NAME) && !names.iter().any(is_to_screen) && is_telling
}

/// Whether a row ends the search for such a header, by heading a table of records.
pub(super) fn heads_records(row: &Row, choices: &Choices) -> bool {
    HeaderNames::of(row, choices).has_title()
}

/// The place of the header among a sheet's rows.
pub(super) fn find_header(rows: &[Row], choices: &Choices) -> Option<usize> {
    for (at, row) in rows.iter().take(SEARCH_ROWS).enumerate() {
        if is_header(&row.cells, choices) {
            return Some(at);
        } else if heads_records(row, choices) {
            break;
        }
    }
    None
}

/// `rows` are all the rows of the file or the sheet, and the one at `top` is the header.
pub(super) fn read(
    format: Format,
    sheet: Option<String>,
    rows: Vec<Row>,
    top: usize,
) -> Result<TechnologySheet, ImportError> {
    let mut contents = Contents::default();
    contents.sheet = sheet;
    let header = rows[top].clone();
    let mut builder = TableBuilder::new(format, header.clone(), &[]);
    for (at, row) in rows.into_iter().enumerate() {
        if at < top {
            contents.skip(row.line, SkipReason::AboveHeader);
        } else if !row.has_cells_of(&header) {
            builder.add(row, &mut contents)?;
        } else if at > top {
            contents.skip(row.line, SkipReason::RepeatedHeader);
        }
    }
    builder.finish(AfterTable::Nothing, &mut contents)?;
    let mut warnings = skipped::warnings(&contents.skipped);
    warnings.extend(contents.line_warnings.warnings());
    let table = match contents.parts.pop() {
        Some(Part::Table(table)) => table,
        _ => Table {
            header: header.cells,
            ..Table::default()
        },
    };
    Ok(TechnologySheet { table, warnings })
}
