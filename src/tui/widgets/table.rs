//! A table with a cursor. Only the rows on the screen are ever turned into text.

use super::canvas::{Canvas, Panel, inside, take_top};
use super::scroll::Scroll;
use super::text::plain;
use crate::present::table::{self, Cell, Column, GAP, Tabular};
use crate::tui::keys::Command;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// These first rows set the columns' widths along with the visible ones, so that scrolling seldom shifts them.
const MEASURED_ROWS: usize = 60;

type CellsOf<T> = Box<dyn Fn(&T) -> Vec<Cell>>;

pub struct Table<T> {
    columns: Vec<Column>,
    cells_of: CellsOf<T>,
    /// `None` until they have been loaded.
    rows: Option<Vec<T>>,
    cursor: usize,
    scroll: Scroll,
}

impl<T: Tabular + 'static> Default for Table<T> {
    fn default() -> Self {
        Self::with_columns(T::columns(), T::cells)
    }
}

impl<T> Table<T> {
    pub fn with_columns(
        columns: Vec<Column>,
        cells_of: impl Fn(&T) -> Vec<Cell> + 'static,
    ) -> Self {
        Self {
            columns,
            cells_of: Box::new(cells_of),
            rows: None,
            cursor: 0,
            scroll: Scroll::default(),
        }
    }

    pub fn rows(&self) -> &[T] {
        self.rows.as_deref().unwrap_or_default()
    }

    pub fn current(&self) -> Option<&T> {
        self.rows().get(self.cursor)
    }

    /// Takes new rows. The cursor stays on its row, known by its `identity`, wherever that has moved.
    pub fn fill<K: PartialEq>(&mut self, rows: Vec<T>, identity: impl Fn(&T) -> K) {
        if let Some(current) = self.current().map(&identity) {
            self.cursor = rows
                .iter()
                .position(|row| identity(row) == current)
                .unwrap_or(self.cursor);
        }
        self.cursor = self.cursor.min(rows.len().saturating_sub(1));
        self.rows = Some(rows);
    }

    pub fn move_by(&mut self, command: Command) {
        self.cursor = self
            .scroll
            .moved(self.cursor, command)
            .min(self.rows().len().saturating_sub(1));
    }

    /// "3 of 40"
    pub fn position(&self) -> String {
        match self.rows().len() {
            0 => String::new(),
            count => format!("{} of {count}", self.cursor + 1),
        }
    }

    fn header_height(&self) -> u16 {
        u16::from(self.columns.iter().any(|column| !column.title.is_empty()))
    }

    /// `area` is that of the table's panel.
    pub fn fit(&mut self, area: Rect) {
        self.scroll.fit(
            self.rows().len(),
            inside(area).height.saturating_sub(self.header_height()),
        );
        // The row above may be its heading.
        self.scroll.reveal(self.cursor.saturating_sub(1));
        self.scroll.reveal(self.cursor);
    }

    pub fn draw(&self, title: &str, when_empty: &str, area: Rect, canvas: &mut Canvas) {
        let position = self.position();
        self.draw_marked(
            &Panel::main(title).remark(&position),
            when_empty,
            |_| false,
            area,
            canvas,
        );
    }

    pub fn draw_marked(
        &self,
        panel: &Panel<'_>,
        when_empty: &str,
        is_marked: impl Fn(&T) -> bool,
        area: Rect,
        canvas: &mut Canvas,
    ) {
        let mut inner = canvas.panel(panel, area);
        let Some(rows) = &self.rows else { return };
        if rows.is_empty() {
            return canvas.put(&plain(when_empty, inner.width), inner);
        }
        let shown = rows.get(self.scroll.shown()).unwrap_or_default();
        let cells: Vec<_> = shown
            .iter()
            .chain(rows.iter().take(MEASURED_ROWS))
            .map(&self.cells_of)
            .collect();
        let widths = table::widths(&self.columns, &cells, inner.width.into());
        let header = line(&table::header(&self.columns), &widths, canvas).style(canvas.theme.quiet);
        canvas.put(&[header], take_top(&mut inner, self.header_height()));
        for ((at, cells), row_area) in self.scroll.shown().zip(&cells).zip(inner.rows()) {
            let mut line = line(cells, &widths, canvas);
            let marker = if is_marked(&rows[at]) { "*" } else { " " };
            line.spans
                .insert(0, Span::styled(marker, canvas.theme.accent));
            if at == self.cursor {
                line = Line::styled(line.to_string(), canvas.theme.selected);
            }
            canvas.put(&[line], row_area.outer(Margin::new(1, 0)));
        }
        canvas.scrollbar(&self.scroll, inner);
    }
}

fn line(cells: &[Cell], widths: &[usize], canvas: &Canvas) -> Line<'static> {
    let mut spans = Vec::new();
    for (cell, &width) in cells.iter().zip(widths) {
        let style = match cell {
            Cell::Decision(standing) => canvas.theme.decision(*standing),
            Cell::Heading(_) => canvas.theme.strong,
            _ => Style::new(),
        };
        if width > 0 {
            spans.push(Span::styled(cell.padded(width) + &" ".repeat(GAP), style));
        }
    }
    Line::from(spans)
}
