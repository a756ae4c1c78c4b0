//! Which row of a table is its header.

use super::role::{self, Role};
use super::table::Row;
use super::{Choices, MAX_COLUMNS};
use crate::domain::fields::plain_name;

/// How far down a file the header may stand.
pub(super) const SEARCH_ROWS: usize = 50;
/// No record has this many cells that are names of fields.
const SURE_NAMES: usize = 4;
const LONGEST_NAME: usize = 80;
/// How a column of row numbers is headed. It says nothing of what a table holds.
const NUMBERING: [&str; 8] = ["", "id", "key", "no", "nr", "ref", "number", "recordid"];

/// What a row would name if it were a header.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HeaderNames {
    /// How many different things.
    pub count: usize,
    title: Option<usize>,
    /// Whether one of them is something to screen.
    is_readable: bool,
}

impl HeaderNames {
    pub fn of(row: &Row, choices: &Choices) -> Self {
        let mut names = Self::default();
        let mut roles = Vec::new();
        for (column, cell) in row.cells.iter().take(MAX_COLUMNS).enumerate() {
            let Some(role) = role_of(cell, choices) else {
                continue;
            };
            names.is_readable |= role.is_readable();
            if role == Role::TITLE {
                names.title.get_or_insert(column);
            }
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        Self {
            count: roles.len(),
            ..names
        }
    }

    pub fn has_title(self) -> bool {
        self.title.is_some()
    }
}

fn role_of(cell: &str, choices: &Choices) -> Option<Role> {
    // The lengths are compared first, to spare spelling out every abstract.
    let is_cell =
        |name: &String| cell.len() <= 2 * name.len() + 2 && plain_name(name) == plain_name(cell);
    if choices.title_column.iter().any(is_cell) {
        Some(Role::TITLE)
    } else if choices.text_columns.iter().any(is_cell) {
        Some(Role::ABSTRACT)
    } else if cell.len() > LONGEST_NAME {
        None
    } else {
        role::role_of(cell)
    }
}

fn is_name(cell: &str, choices: &Choices) -> bool {
    role_of(cell, choices).is_some() || is_numbering(cell)
}

pub(super) fn is_numbering(cell: &str) -> bool {
    NUMBERING.contains(&plain_name(cell).as_str())
}

/// A quick test for the many lines that cannot be a header, whatever their separator.
pub(super) fn could_be(line: &str, choices: &Choices) -> bool {
    let pieces = line.split([',', ';', '\t', '|']).take(MAX_COLUMNS);
    let mut names = 0;
    for role in pieces.filter_map(|piece| role_of(piece, choices)) {
        names += 1;
        if role.is_readable() || names >= SURE_NAMES {
            return true;
        }
    }
    false
}

/// The first of these rows that names something to screen, and is not a remark on the table below it.
pub(super) fn find(rows: &[Row], choices: &Choices) -> Option<usize> {
    let rows = &rows[..rows.len().min(SEARCH_ROWS)];
    let names: Vec<HeaderNames> = rows
        .iter()
        .map(|row| HeaderNames::of(row, choices))
        .collect();
    (0..rows.len()).find(|&at| {
        let is_record = at > 0
            && !names[at].has_title()
            && rows[at - 1].filled() == rows[at].filled()
            && !is_name(rows[at].cell(0), choices);
        let better_follows = names[at + 1..]
            .iter()
            .any(|later| later.has_title() && later.count > names[at].count);
        names[at].is_readable && !is_record && !(better_follows && is_remark(&rows[at], names[at]))
    })
}

/// Such as "Summary", "Title:" or "Title,My search".
fn is_remark(row: &Row, names: HeaderNames) -> bool {
    let is_pair = row.filled() == 2 && names.title == Some(0);
    row.cell(0).ends_with(':') || (names.count == 1 && (is_pair || !names.has_title()))
}

/// Where no name is familiar: the first row that is about as full as the fullest.
pub(super) fn likeliest(rows: &[Row]) -> Option<usize> {
    let rows = &rows[..rows.len().min(SEARCH_ROWS)];
    let fullest = rows.iter().map(Row::filled).max()?;
    rows.iter().position(|row| row.filled() * 2 > fullest)
}

/// Whether a row below `header` heads another table. A record can hold names too, as in
/// "Saliva kit,Journal,Title", but then it has the table's shape and a title of its own.
pub(super) fn starts_another(row: &Row, header: &Row, choices: &Choices) -> bool {
    let names = HeaderNames::of(row, choices);
    let is_data = |cell: &String| cell.len() > LONGEST_NAME || cell.trim().parse::<u64>().is_ok();
    let has_data = row.cells.iter().any(is_data);
    if names.count >= SURE_NAMES && (names.has_title() || !has_data) {
        return true;
    } else if has_data || !names.is_readable {
        return false;
    }
    let has_other_shape = row.cells.len() != header.cells.len();
    let where_title_is = row.cell(HeaderNames::of(header, choices).title.unwrap_or(0));
    if !names.has_title() {
        names.count > 1 && names.count == row.filled()
    } else if is_name(where_title_is, choices) {
        let is_called_title =
            role_of(where_title_is, choices) == Some(Role::TITLE) && names.count == 1;
        has_other_shape || !is_called_title
    } else {
        names.count > 1 && row.width() > header.cells.len()
    }
}

/// Where a file with no final line break was joined to another, its last record and the next header share a
/// line and a cell. `header` is that of the first table, and `below` the row that follows `row`.
pub(super) fn begins_with_a_record(
    row: &Row,
    header: &Row,
    below: &Row,
    choices: &Choices,
) -> bool {
    let own_cells = header.cells.len().saturating_sub(1);
    let is_too_wide = own_cells > 0 && row.cells.len() == own_cells + below.cells.len();
    is_too_wide
        && row.cells[..own_cells]
            .iter()
            .all(|cell| role_of(cell, choices).is_none())
}
