//! One table, written as CSV, TSV, XLSX or JSON Lines.

use super::cell::{Cell, fitted, with_formula_guard};
use super::sheet::Sheet;
use super::{ExportError, workbook};
use serde::Serializer;
use std::io::{Seek, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableType {
    Csv,
    Tsv,
    Xlsx,
    JsonLines,
}

/// Writes a table with plain columns, as [`write_sheet`] does.
pub fn write<'a>(
    out: impl Write + Seek + Send,
    kind: TableType,
    header: &[String],
    rows: impl Iterator<Item = Vec<Cell<'a>>> + 'a,
) -> Result<usize, ExportError> {
    write_sheet(out, kind, Sheet::new("Table", header, rows))
}

/// Returns how many cells were cut to fit a spreadsheet.
pub fn write_sheet(
    out: impl Write + Seek + Send,
    kind: TableType,
    sheet: Sheet<'_>,
) -> Result<usize, ExportError> {
    let header: Vec<String> = sheet
        .columns
        .iter()
        .map(|column| column.name.clone())
        .collect();
    let top = std::iter::once(header.iter().cloned().map(Cell::from).collect());
    match kind {
        TableType::Csv => delimited(out, b',', top.chain(sheet.rows)),
        TableType::Tsv => delimited(out, b'\t', top.chain(sheet.rows)),
        TableType::Xlsx => workbook::write(out, vec![sheet]),
        TableType::JsonLines => {
            json_lines(out, &header, sheet.rows)?;
            Ok(0)
        }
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
