//! Quotation marks that are text and not quoting. A CSV reader accepts them in silence, and loses rows.

use super::cursor::Cursor;

/// How a row of a table is to be read.
#[derive(Debug, PartialEq)]
pub(super) enum Quoting {
    /// As the CSV reader read it.
    Sound,
    /// Its first line alone, which has these cells.
    Literal(Vec<String>),
    /// Neither reading can be trusted.
    Unclosed,
}

/// `raw` is what the CSV reader took for one row of `found` cells, under a header of `width`.
pub(super) fn judge(raw: &str, separator: char, found: usize, width: usize) -> Quoting {
    if !raw.contains('"') {
        return Quoting::Sound;
    }
    let first_line = Cursor::new(raw).line();
    let is_one_line = first_line.len() == raw.len();
    let is_tabbed = separator == '\t';
    let is_sound = match closing(raw, separator) {
        Closing::Proper if is_one_line => {
            !is_tabbed || found >= width || split(raw, separator).len() != width
        }
        Closing::Proper => !holds_rows(raw, separator, width),
        Closing::MidCell | Closing::Never => false,
    };
    let literal = split(first_line, separator);
    if is_sound && is_tabbed && !is_one_line && holds_short_rows(raw, found) {
        Quoting::Unclosed
    } else if is_sound {
        Quoting::Sound
    } else if let Some(cells) = with_bare_inner_quotes(first_line, separator, width) {
        Quoting::Literal(cells)
    } else if is_tabbed && literal.len().abs_diff(width) <= 1 {
        // Databases write tab-separated files with no quoting at all.
        Quoting::Literal(literal)
    } else if !is_one_line || closing(raw, separator) == Closing::Never {
        Quoting::Unclosed
    } else if literal.len() == width {
        Quoting::Literal(literal)
    } else {
        Quoting::Sound
    }
}

fn split(line: &str, separator: char) -> Vec<String> {
    line.split(separator).map(str::to_owned).collect()
}

/// IEEE Xplore and others quote every cell, and do not double the quotation marks inside.
fn with_bare_inner_quotes(line: &str, separator: char, width: usize) -> Option<Vec<String>> {
    let inner = line
        .trim_end_matches(separator)
        .strip_prefix('"')?
        .strip_suffix('"')?;
    let cells: Vec<String> = inner
        .split(&format!("\"{separator}\""))
        .map(str::to_owned)
        .collect();
    if cells.len() == width {
        Some(cells)
    } else {
        None
    }
}

#[derive(PartialEq)]
enum Closing {
    Proper,
    MidCell,
    Never,
}

/// How the first quoted cell ends that does not end properly.
fn closing(raw: &str, separator: char) -> Closing {
    let mut rest = raw;
    loop {
        if let Some(mut inside) = rest.strip_prefix('"') {
            loop {
                let Some((_, after)) = inside.split_once('"') else {
                    return Closing::Never;
                };
                rest = after;
                match after.strip_prefix('"') {
                    Some(after_pair) => inside = after_pair,
                    None => break,
                }
            }
            if rest
                .trim_start_matches(' ')
                .starts_with(|next| next != separator)
            {
                return Closing::MidCell;
            }
        }
        match rest.split_once(separator) {
            Some((_, next_cell)) => rest = next_cell,
            None => return Closing::Proper,
        }
    }
}

/// Whether the lines of one row are rows themselves: an opening quotation mark met an inch sign further down.
fn holds_rows(raw: &str, separator: char, width: usize) -> bool {
    let lines: Vec<&str> = raw
        .split(['\r', '\n'])
        .filter(|line| !line.trim().is_empty())
        .collect();
    let rows = lines
        .iter()
        .filter(|line| is_row(line, separator, width))
        .count();
    // One comma is too little to go on, unless every line has it.
    let enough = if width > 2 || separator == '\t' {
        2
    } else {
        lines.len().max(2)
    };
    width > 1 && rows >= enough
}

/// Rows may leave off their last cells. Tabs inside a quoted cell, on every line, still give them away.
fn holds_short_rows(raw: &str, found: usize) -> bool {
    let mut lines = raw
        .split(['\r', '\n'])
        .filter(|line| !line.trim().is_empty());
    raw.split('\t').count() > found && lines.all(|line| line.trim_start().contains('\t'))
}

fn is_row(line: &str, separator: char, width: usize) -> bool {
    let is_prose = separator != '\t'
        && line
            .split(separator)
            .skip(1)
            .any(|cell| cell.starts_with(' '));
    line.split(separator).count() == width && !is_prose
}
