//! Excel workbooks.

use super::contents::Contents;
use super::header::{self, HeaderNames};
use super::skipped::SkipReason;
use super::table::Row;
use super::table_builder::{AfterTable, TableBuilder};
use super::technologies;
use super::{Choices, Format, ImportError, MAX_COLUMNS, MAX_FILE_BYTES, MAX_RECORDS, listed};
use crate::domain::text::clean_line;
use crate::formats::export::columns::SEARCH_COLUMNS;
use crate::formats::export::scan::EVIDENCE_COLUMNS;
use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use std::io::{Cursor, Read};

/// Text shrinks about tenfold in a workbook; a thousandfold is a compression bomb.
const MAX_UNPACKED_RATIO: u64 = 200;

/// Any workbook may unpack to this much, however small it is.
const ALWAYS_ALLOWED_BYTES: u64 = 64 << 20;
/// A file that marks another kind of archive, what that kind is called, and what to do about it.
const OTHER_ARCHIVES: [(&str, &str, &str); 4] = [
    (
        "word/document.xml",
        "a Word document",
        "export the records as RIS or CSV instead",
    ),
    (
        "content.xml",
        "an OpenDocument file",
        "save it as XLSX or CSV",
    ),
    (
        "xl/workbook.bin",
        "a binary Excel workbook",
        "save it as XLSX or CSV",
    ),
    (
        "project.json",
        "an ASReview project",
        "export its dataset as CSV or RIS instead",
    ),
];

fn damaged(error: impl ToString) -> ImportError {
    ImportError::Workbook(error.to_string())
}

struct Sheet {
    name: String,
    is_hidden: bool,
    rows: Vec<Row>,
    header: Option<FamiliarHeader>,
}

/// A header row with names that Lookout knows.
#[derive(Clone, Copy)]
struct FamiliarHeader {
    /// Its index in the sheet's rows.
    at: usize,
    names: HeaderNames,
}

/// How likely a sheet is to hold the records. Fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    has_header: bool,
    is_visible: bool,
    familiar_names: usize,
}

impl Sheet {
    fn fitness(&self) -> Fitness {
        Fitness {
            has_header: self.header.is_some(),
            is_visible: !self.is_hidden,
            familiar_names: self.header.map_or(0, |header| header.names.count),
        }
    }

    /// Whether it holds records as the `best` sheet does, and not a search log or a summary.
    fn holds_records(&self, best: Option<&Row>) -> bool {
        let Some(FamiliarHeader { at, names }) = self.header else {
            return false;
        };
        let is_like_best = best.is_some_and(|best| best.has_cells_of(&self.rows[at]));
        !self.is_hidden && (is_like_best || (names.has_title() && names.count > 1))
    }
}

/// Whether a row heads the evidence or the searches of an export, even with a column or two deleted.
fn heads_own_sheet(row: &Row) -> bool {
    const MAY_BE_DELETED: usize = 2;
    let has = |name: &str| row.cells.iter().any(|cell| cell.trim() == name);
    [&EVIDENCE_COLUMNS[..], &SEARCH_COLUMNS]
        .iter()
        .any(|columns| {
            let missing = columns.iter().filter(|name| !has(name)).count();
            // Records have most of the evidence's columns too, but are not headed by its first.
            has(columns[0]) && missing <= MAY_BE_DELETED && !has("abstract")
        })
}

fn skip_sheet(name: &str, rows: &[Row], reason: SkipReason, contents: &mut Contents) {
    contents.sheet = Some(name.to_owned());
    contents.skip_lines(rows[0].line, rows[rows.len() - 1].line, reason);
}

/// Puts the sheet of technologies into `contents`, and returns the sheets that may hold records.
fn sort_sheets(
    bytes: &[u8],
    choices: &Choices,
    contents: &mut Contents,
) -> Result<Vec<Sheet>, ImportError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        let Cells { mut rows, errors } = sheet_cells(&mut workbook, &sheet.name)?;
        let name = clean_line(&sheet.name);
        let is_hidden = sheet.visible != SheetVisible::Visible;
        if rows.iter().take(header::SEARCH_ROWS).any(heads_own_sheet) {
            skip_sheet(&name, &rows, SkipReason::OwnSheet, contents);
        } else if let Some(top) = technologies::find_header(&rows, choices) {
            if is_hidden {
                skip_sheet(&name, &rows, SkipReason::HiddenSheet, contents);
                continue;
            } else if let Some(first) = contents.technologies.take() {
                let first = first.table.sheet.unwrap_or_default();
                return Err(ImportError::TwoTechnologySheets(first, name));
            }
            // Left empty, such a cell would clear a value.
            for error in errors {
                if let Ok(at) = rows.binary_search_by_key(&error.line, |row| row.line) {
                    put(&mut rows[at], error.column, error.text);
                }
            }
            let sheet = technologies::read(Format::Xlsx, Some(name), rows, top)?;
            contents.add_technologies(Format::Xlsx, sheet);
        } else if !rows.is_empty() {
            let header = header::find(&rows, choices).map(|at| FamiliarHeader {
                at,
                names: HeaderNames::of(&rows[at], choices),
            });
            sheets.push(Sheet {
                name,
                is_hidden,
                rows,
                header,
            });
        }
    }
    Ok(sheets)
}

/// Reads the sheet whose header is the most familiar, and every other that holds records.
pub(super) fn read(bytes: &[u8], choices: &Choices) -> Result<Contents, ImportError> {
    check_archive(bytes)?;
    let mut contents = Contents::default();
    let sheets = sort_sheets(bytes, choices, &mut contents)?;
    // Reversed, so that the first of equally good sheets wins.
    let Some(best) = (0..sheets.len())
        .rev()
        .max_by_key(|&at| sheets[at].fitness())
    else {
        return Ok(contents);
    };
    // Beside technologies, the best of the other sheets may be no more than someone's notes.
    let must_read_best = contents.technologies.is_none()
        || sheets[best]
            .header
            .is_some_and(|header| header.names.has_title());
    let best_header = sheets[best]
        .header
        .map(|header| sheets[best].rows[header.at].clone());
    let mut read = Vec::new();
    for (at, sheet) in sheets.into_iter().enumerate() {
        contents.sheet = Some(sheet.name.clone());
        if must_read_best && (at == best || sheet.holds_records(best_header.as_ref())) {
            read.push(format!("\"{}\"", sheet.name));
            read_sheet(sheet, choices, &mut contents)?;
        } else {
            let reason = if sheet.is_hidden {
                SkipReason::HiddenSheet
            } else {
                SkipReason::OtherSheet
            };
            skip_sheet(&sheet.name, &sheet.rows, reason, &mut contents);
        }
    }
    if read.len() > 1 {
        contents.warnings.push(format!(
            "records were read from each of these sheets: {}",
            listed(read)
        ));
    }
    Ok(contents)
}

fn read_sheet(sheet: Sheet, choices: &Choices, contents: &mut Contents) -> Result<(), ImportError> {
    let top = sheet
        .header
        .map(|header| header.at)
        .or_else(|| header::likeliest(&sheet.rows))
        .unwrap_or(0);
    let above = &sheet.rows[..top];
    for row in above {
        contents.skip(row.line, SkipReason::AboveHeader);
    }
    let mut builder = TableBuilder::new(Format::Xlsx, sheet.rows[top].clone(), above);
    for row in sheet.rows.into_iter().skip(top + 1) {
        if row.has_cells_of(builder.header())
            || header::starts_another(&row, builder.header(), choices)
        {
            builder.start_another(row, contents)?;
        } else {
            builder.add(row, contents)?;
        }
    }
    builder.finish(AfterTable::Nothing, contents)
}

fn check_archive(bytes: &[u8]) -> Result<(), ImportError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let has = |name| archive.index_for_name(name).is_some();
    if !has("xl/workbook.xml") {
        for (file, name, remedy) in OTHER_ARCHIVES {
            if has(file) {
                return Err(ImportError::Unsupported { name, remedy });
            }
        }
        return Err(ImportError::Unsupported {
            name: "a ZIP archive",
            remedy: "unpack it and import the files inside",
        });
    }
    // The sizes that an archive declares can lie, so they are measured.
    let mut room =
        (bytes.len() as u64 * MAX_UNPACKED_RATIO).clamp(ALWAYS_ALLOWED_BYTES, MAX_FILE_BYTES);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?.take(room);
        room -= std::io::copy(&mut part, &mut std::io::sink()).map_err(damaged)?;
        if room == 0 {
            return Err(damaged(format!(
                "it unpacks to over {MAX_UNPACKED_RATIO} times its size, or over 2 GiB"
            )));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Cells {
    rows: Vec<Row>,
    /// What failed formulas left, which `rows` has as empty cells.
    errors: Vec<ErrorCell>,
}

struct ErrorCell {
    line: usize,
    column: usize,
    text: String,
}

fn put(row: &mut Row, column: usize, text: String) {
    row.cells
        .resize(row.cells.len().max(column + 1), String::new());
    row.cells[column] = text;
}

/// Cell by cell, since one stray cell far away would make a dense grid enormous.
fn sheet_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Cells, ImportError> {
    let mut reader = match workbook.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Cells::default()),
        reader => reader.map_err(damaged)?,
    };
    let mut rows: Vec<Row> = Vec::new();
    let mut errors = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let line = cell.get_position().0 as usize + 1;
        let column = cell.get_position().1 as usize;
        if let DataRef::Error(error) = cell.get_value()
            && column < MAX_COLUMNS
        {
            let text = error.to_string();
            errors.push(ErrorCell { line, column, text });
        }
        let text = cell_text(cell.get_value());
        if text.trim().is_empty() {
            continue;
        } else if column >= MAX_COLUMNS {
            return Err(ImportError::TooManyColumns);
        } else if rows.len() > MAX_RECORDS + header::SEARCH_ROWS {
            return Err(ImportError::TooManyRecords);
        } else if rows.last().is_none_or(|row| row.line != line) {
            rows.push(Row::new(line, Vec::new()));
        }
        if let Some(row) = rows.last_mut() {
            put(row, column, text);
        }
    }
    Ok(Cells { rows, errors })
}

fn cell_text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        DataRef::Error(_) => String::new(),
        other => calamine::Data::from(other.clone()).to_string(),
    }
}
