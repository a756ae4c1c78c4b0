//! Charts and the flow diagram as shaded tables, which can be edited in Word.

use super::styles::{QUIET, Style};
use super::tables::{CELL_MARGIN, Setting, cell, filled, grid, ruled};
use super::text::paragraph;
use crate::formats::chart::{Point, scatter_grid};
use crate::formats::document::{Align, Bar, Cell, FlowStep, Shade, Text, longest};
use docx_rs::{
    Shading, Table, TableBorderPosition, TableCell, TableCellBorder, TableCellBorderPosition,
    TableRow, VAlignType, WidthType,
};

pub const SCATTER_KEY: &str =
    "A number is the includes in that square. A grey square holds only other records.";
const SCATTER_COLUMNS: usize = 20;
const SCATTER_ROWS: usize = 12;
/// Per cent of the page's width: a bar's name, its count and the bar.
const BAR_COLUMNS: [usize; 3] = [36, 8, 56];
/// Likewise: a step's name, its box, an arrow and the box beside it.
const FLOW_COLUMNS: [usize; 4] = [16, 39, 6, 39];

const LEFT: Setting = Setting {
    style: Style::TableText,
    align: Align::Left,
    keeps_with_next: true,
};
const CENTRED: Setting = Setting {
    align: Align::Centre,
    ..LEFT
};

/// A bar is a shaded paragraph, indented from the right to its length.
pub fn bars(bars: &[Bar], width: usize) -> Table {
    let widths = BAR_COLUMNS.map(|share| width * share / 100);
    let [name_width, count_width, bar_width] = widths;
    let room = bar_width - 2 * CELL_MARGIN;
    let longest = longest(bars);
    let mut rows = Vec::new();
    for bar in bars {
        let mut drawn = paragraph(Style::TableText, &Text::new());
        if bar.count > 0 {
            let length = (room * bar.count / longest).max(CELL_MARGIN);
            drawn = drawn.indent(Some(0), None, Some((room - length) as i32), None);
            drawn.property = drawn
                .property
                .shading(Shading::new().fill(Shade::Dark.colour()));
        }
        rows.push(TableRow::new(vec![
            cell(&[bar.name.as_str().into()], name_width, LEFT),
            cell(&[bar.count.to_string().into()], count_width, CENTRED),
            TableCell::new()
                .width(bar_width, WidthType::Dxa)
                .add_paragraph(drawn),
        ]));
    }
    grid(rows, widths.to_vec())
}

pub fn scatter(points: &[Point], width: usize) -> Table {
    use TableBorderPosition::{Bottom, Left, Right, Top};
    let squares = scatter_grid(points, SCATTER_COLUMNS, SCATTER_ROWS);
    let most = squares
        .iter()
        .flatten()
        .map(|square| square.includes)
        .max()
        .unwrap_or(0);
    let side = width / SCATTER_COLUMNS;
    let mut rows = Vec::new();
    for row in squares {
        let mut cells = Vec::new();
        for square in row {
            let content = Cell::shaded(square.includes, most);
            let mut made = cell(&content.lines, side, CENTRED);
            if square.records > 0 {
                made = filled(made, content.shade.unwrap_or(Shade::Grey).colour());
            }
            cells.push(made);
        }
        rows.push(TableRow::new(cells));
    }
    ruled(
        grid(rows, vec![side; SCATTER_COLUMNS]),
        [Top, Left, Bottom, Right],
    )
}

pub fn flow(steps: &[FlowStep], width: usize) -> Table {
    let widths = FLOW_COLUMNS.map(|share| width * share / 100);
    let [name_width, box_width, arrow_width, _] = widths;
    let blank = |width| cell(&[], width, LEFT);
    let arrow = |sign: &str, width| {
        cell(&[Text::new().strong(sign)], width, CENTRED).vertical_align(VAlignType::Center)
    };
    let mut rows = Vec::new();
    for step in steps {
        if !rows.is_empty() {
            rows.push(TableRow::new(vec![
                blank(name_width),
                arrow("↓", box_width),
                blank(arrow_width),
                blank(box_width),
            ]));
        }
        let name = cell(&[Text::new().strong(&step.name)], name_width, LEFT);
        let mut cells = vec![
            name.vertical_align(VAlignType::Center),
            filled(boxed(&step.going_on, box_width), Shade::Light.colour()),
        ];
        if step.leaving.is_empty() {
            cells.extend([blank(arrow_width), blank(box_width)]);
        } else {
            cells.extend([arrow("→", arrow_width), boxed(&step.leaving, box_width)]);
        }
        rows.push(TableRow::new(cells));
    }
    grid(rows, widths.to_vec())
}

fn boxed(lines: &[Text], width: usize) -> TableCell {
    use TableCellBorderPosition::{Bottom, Left, Right, Top};
    let mut made = cell(lines, width, LEFT).vertical_align(VAlignType::Center);
    for side in [Top, Left, Bottom, Right] {
        made = made.set_border(TableCellBorder::new(side).color(QUIET).size(6));
    }
    made
}
