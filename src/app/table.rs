//! Lists that both front ends show as tables.

use crate::domain::search::{SearchEntry, Source};
use crate::domain::text::clean_line;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The last column takes whatever room is left; no other takes more than this share of the line.
const WIDEST_SHARE: usize = 3;
const WIDEST_COLUMN: usize = 32;
/// On a narrower line this column would leave too little of the title.
const WIDE_ONLY: (&str, usize) = ("Outlet", 112);

pub trait Tabular {
    const HEADER: &[&str];

    fn cells(&self) -> Vec<String>;
}

/// Cut by whole characters to at most `width` cells, with an ellipsis where something was left off.
pub fn fit(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |character: &&str| {
        used += character.width();
        used <= width
    };
    text.graphemes(true).take_while(fits).chain((width > 0).then_some("…")).collect()
}

/// The header and each row as lines of at most `width` cells. A column with nothing in it is left out.
pub fn aligned(header: &[&str], rows: &[Vec<String>], width: usize) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(1);
    let last = header.len().saturating_sub(1);
    let is_shown =
        |column: usize| widest(column) > 0 && (header[column] != WIDE_ONLY.0 || width >= WIDE_ONLY.1);
    let width_of = |column: usize| {
        widest(column).min((width / WIDEST_SHARE).min(WIDEST_COLUMN)).max(header[column].width())
    };
    let widths: Vec<_> = (0..last).map(|column| is_shown(column).then(|| width_of(column))).collect();
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        let mut line = String::new();
        for (width, cell) in
            widths.iter().zip(&mut *cells).filter_map(|(width, cell)| Some(((*width)?, cell)))
        {
            let cell = fit(&clean_line(cell), width);
            line.extend([&cell, &" ".repeat(width + 2 - cell.width().min(width))].map(String::as_str));
        }
        line.extend(cells.map(clean_line));
        fit(line.trim_end(), width)
    };
    [line(&mut header.iter().copied())]
        .into_iter()
        .chain(rows.iter().map(|row| line(&mut row.iter().map(String::as_str))))
        .collect()
}

impl Tabular for SearchEntry {
    const HEADER: &[&str] = &["No.", "Date", "Where", "Hits", "New", "Outcome", "Query or file"];

    fn cells(&self) -> Vec<String> {
        let place =
            if self.source == Source::GoogleNews { self.edition.clone() } else { self.source.to_string() };
        let day = crate::app::project::wording::local_time(self.searched_at).split(' ').take(1).collect();
        let query = if self.note.is_empty() {
            self.query.clone()
        } else {
            format!("{}  ({})", self.query, self.note)
        };
        vec![
            self.id.to_string(),
            day,
            place,
            self.retrieved.to_string(),
            self.new_unique.to_string(),
            self.outcome_label().into(),
            query,
        ]
    }
}
