//! One table, written as CSV, TSV, XLSX or JSON Lines.

use super::ExportError;
use super::cell::{Cell, MAX_CELL, cut, with_formula_guard};
use serde::Serializer;
use std::borrow::Cow;
use std::io::{Seek, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableType {
    Csv,
    Tsv,
    Xlsx,
    JsonLines,
}

/// Writes the table and returns how many cells were cut to fit a spreadsheet.
pub fn write<'a>(
    out: impl Write + Seek + Send,
    kind: TableType,
    header: &'a [String],
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
) -> Result<usize, ExportError> {
    let top = std::iter::once(header.iter().map(Cell::from).collect());
    match kind {
        TableType::Csv => delimited(out, b',', top.chain(rows)),
        TableType::Tsv => delimited(out, b'\t', top.chain(rows)),
        TableType::Xlsx => workbook(out, top.chain(rows)),
        TableType::JsonLines => {
            json_lines(out, header, rows)?;
            Ok(0)
        }
    }
}

fn fitted<'a>(text: Cow<'a, str>, cuts: &mut usize) -> Cow<'a, str> {
    match cut(&text, MAX_CELL) {
        Some(shorter) => {
            *cuts += 1;
            Cow::Owned(shorter)
        }
        None => text,
    }
}

fn delimited<'a>(
    mut out: impl Write,
    separator: u8,
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
) -> Result<usize, ExportError> {
    // Without the byte order mark Excel reads UTF-8 as the local code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder
        .delimiter(separator)
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let mut cuts = 0;
    for row in rows {
        for cell in &row {
            let text = match cell {
                Cell::Empty => "".into(),
                Cell::Text(text) => fitted(with_formula_guard(text), &mut cuts),
                Cell::Whole(number) => number.to_string().into(),
                Cell::Number(number) => number.to_string().into(),
            };
            writer.write_field(text.as_bytes())?;
        }
        // An empty record ends the row whose fields were written one by one.
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()?;
    Ok(cuts)
}

fn workbook<'a>(
    out: impl Write + Seek + Send,
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
) -> Result<usize, ExportError> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet_with_constant_memory()?;
    sheet
        .set_freeze_panes(1, 0)?
        .set_row_format(0, &rust_xlsxwriter::Format::new().set_bold())?;
    let mut cuts = 0;
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            match cell {
                Cell::Empty => continue,
                Cell::Text(text) => sheet.write_string(row, column, fitted(text, &mut cuts))?,
                Cell::Whole(number) => sheet.write_number(row, column, number as f64)?,
                Cell::Number(number) => sheet.write_number(row, column, number)?,
            };
        }
    }
    book.save_to_writer(out)?;
    Ok(cuts)
}

fn json_lines<'a>(
    mut out: impl Write,
    header: &[String],
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
) -> Result<(), ExportError> {
    for row in rows {
        serde_json::Serializer::new(&mut out).collect_map(header.iter().zip(&row))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
