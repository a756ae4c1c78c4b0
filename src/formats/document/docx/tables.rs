//! Tables in Word.

use super::schema::repeating;
use super::styles::{ACCENT, Style};
use super::text::paragraph;
use crate::formats::document::{Align, Row, Table, Text};
use docx_rs::{
    AlignmentType, Shading, TableBorder, TableBorderPosition, TableCell, TableCellMargins,
    TableLayoutType, TableRow, VAlignType, WidthType,
};

const RULE: &str = "D5DBE1";
const LEADING_ROW: &str = "EDF3F9";
pub const CELL_MARGIN: usize = 70;
/// Word cuts off a row that may not split and is taller than the page, so only short ones are held together.
const LONGEST_WHOLE_CELL: usize = 500;
const LONGEST_WHOLE_ROW_BELOW: usize = 1_200;
/// A table of at most this many short rows stays on one page.
const MOST_ROWS_KEPT_TOGETHER: usize = 12;

/// How the lines of a cell are set.
#[derive(Clone, Copy)]
pub struct Setting {
    pub style: Style,
    pub align: Align,
    pub keeps_with_next: bool,
}

pub fn cell(lines: &[Text], width: usize, setting: Setting) -> TableCell {
    let blank = [Text::new()];
    let lines = if lines.is_empty() { &blank[..] } else { lines };
    let mut cell = TableCell::new().width(width, WidthType::Dxa);
    for line in lines {
        let mut line = paragraph(setting.style, line);
        if setting.align == Align::Centre {
            line = line.align(AlignmentType::Center);
        }
        if setting.keeps_with_next {
            line = line.keep_next(true);
        }
        cell = cell.add_paragraph(line);
    }
    cell
}

pub fn filled(cell: TableCell, colour: &str) -> TableCell {
    cell.shading(Shading::new().fill(colour))
}

/// A table with no lines, whose columns keep their widths.
pub fn grid(rows: Vec<TableRow>, widths: Vec<usize>) -> docx_rs::Table {
    docx_rs::Table::without_borders(rows)
        .layout(TableLayoutType::Fixed)
        .width(widths.iter().sum(), WidthType::Dxa)
        .set_grid(widths)
        .margins(TableCellMargins::new().margin(0, CELL_MARGIN, 0, CELL_MARGIN))
}

pub fn ruled(
    mut table: docx_rs::Table,
    positions: impl IntoIterator<Item = TableBorderPosition>,
) -> docx_rs::Table {
    for position in positions {
        table = table.set_border(TableBorder::new(position).color(RULE).size(4));
    }
    table
}

pub fn table(table: &Table, width: usize) -> docx_rs::Table {
    let widths = table.widths(width);
    let mut headings = Vec::new();
    for (column, &width) in table.columns.iter().zip(&widths) {
        let setting = Setting {
            style: Style::TableHeading,
            align: column.align,
            keeps_with_next: true,
        };
        let heading = cell(&[column.heading.as_str().into()], width, setting);
        headings.push(filled(heading, ACCENT).vertical_align(VAlignType::Bottom));
    }
    let is_short = table.rows.len() <= MOST_ROWS_KEPT_TOGETHER;
    let mut rows = vec![repeating(TableRow::new(headings))];
    for (number, row) in (1..).zip(&table.rows) {
        let keeps_with_next = !row.below.is_empty() || (is_short && number < table.rows.len());
        rows.push(row_of_cells(table, row, &widths, keeps_with_next));
        if !row.below.is_empty() {
            rows.push(row_below(&row.below, &widths));
        }
    }
    ruled(
        grid(rows, widths),
        [TableBorderPosition::InsideH, TableBorderPosition::Bottom],
    )
}

fn bytes(lines: &[Text]) -> usize {
    lines.iter().map(Text::bytes).sum()
}

fn row_of_cells(table: &Table, row: &Row, widths: &[usize], keeps_with_next: bool) -> TableRow {
    let mut cells = Vec::new();
    for (number, content) in row.cells.iter().enumerate().take(widths.len()) {
        let align = table.columns[number].align;
        let mut made = cell(
            &content.lines,
            widths[number],
            Setting {
                style: Style::TableText,
                align,
                keeps_with_next,
            },
        );
        if let Some(shade) = content.shade {
            made = filled(made, shade.colour());
        } else if !row.below.is_empty() {
            made = filled(made, LEADING_ROW);
        }
        cells.push(made);
    }
    let made = TableRow::new(cells);
    if row
        .cells
        .iter()
        .all(|cell| bytes(&cell.lines) <= LONGEST_WHOLE_CELL)
    {
        made.cant_split()
    } else {
        made
    }
}

fn row_below(lines: &[Text], widths: &[usize]) -> TableRow {
    let setting = Setting {
        style: Style::TableText,
        align: Align::Left,
        keeps_with_next: false,
    };
    let across = cell(lines, widths.iter().sum(), setting).grid_span(widths.len());
    let row = TableRow::new(vec![across]);
    if bytes(lines) <= LONGEST_WHOLE_ROW_BELOW {
        row.cant_split()
    } else {
        row
    }
}
