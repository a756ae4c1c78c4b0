//! Excel workbooks.

use super::table::{Row, Table, find_header};
use super::{Choices, ImportError, MAX_COLUMNS, MAX_FILE_BYTES, listed, push_limited};
use calamine::{DataRef, Reader, Xlsx};
use std::io::{Cursor, Read};

/// Text shrinks about tenfold in a workbook; a thousandfold is a compression bomb.
const MAX_UNPACKED_RATIO: u64 = 200;

fn damaged(error: impl ToString) -> ImportError {
    ImportError::Workbook(error.to_string())
}

/// The sheet whose header is the most familiar.
pub fn read(bytes: &[u8], choices: &Choices, warnings: &mut Vec<String>) -> Result<Table, ImportError> {
    check_archive(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let rows = sheet_rows(&mut workbook, &name)?;
        sheets.extend(find_header(&rows, choices).map(|(_, (known, _))| (known, name, rows)));
    }
    let best = (0..sheets.len()).rev().max_by_key(|&at| sheets[at].0).ok_or(ImportError::Empty)?;
    let (_, name, rows) = sheets.remove(best);
    if !sheets.is_empty() {
        let (name, others) = (listed([name]), listed(sheets.iter().map(|sheet| &sheet.1)));
        warnings.push(format!(
            "only the sheet \"{name}\" was read; save any of these as a file of its own: {others}"
        ));
    }
    Table::new(rows, choices, warnings)
}

fn check_archive(bytes: &[u8]) -> Result<(), ImportError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let has = |name| archive.index_for_name(name).is_some();
    if !has("xl/workbook.xml") {
        let (name, remedy) = match () {
            () if has("word/document.xml") => ("a Word document", "export the records as RIS or CSV instead"),
            () if has("content.xml") => ("an OpenDocument file", "save it as XLSX or CSV"),
            () if has("xl/workbook.bin") => ("a binary Excel workbook", "save it as XLSX or CSV"),
            () if has("project.json") => ("an ASReview project", "export its dataset as CSV or RIS instead"),
            () => ("a ZIP archive", "unpack it and import the files inside"),
        };
        return Err(ImportError::Unsupported { name, remedy });
    }
    // The sizes that an archive declares can lie, so they are measured.
    let mut room = (bytes.len() as u64 * MAX_UNPACKED_RATIO).clamp(64 << 20, MAX_FILE_BYTES);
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

/// Cell by cell, since one stray cell far away would make a dense grid enormous.
fn sheet_rows(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<Row>, ImportError> {
    let mut reader = match workbook.worksheet_cells_reader(name) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        reader => reader.map_err(damaged)?,
    };
    let mut rows: Vec<Row> = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        let text = cell_text(cell.get_value());
        if text.trim().is_empty() {
            continue;
        } else if column >= MAX_COLUMNS {
            return Err(ImportError::TooManyColumns);
        } else if rows.last().is_none_or(|row| row.line != line) {
            push_limited(&mut rows, Row { line, cells: Vec::new() })?;
        }
        if let Some(row) = rows.last_mut() {
            row.cells.resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = text;
        }
    }
    // A sheet has no ragged rows: a header cell can only be blank.
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    rows.iter_mut()
        .take(super::table::HEADER_SEARCH_ROWS)
        .for_each(|row| row.cells.resize(width, String::new()));
    Ok(rows)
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
