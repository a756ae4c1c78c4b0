//! Turning values into a record's own, in the same way whatever the format.

use super::line_warnings::LineWarnings;
use crate::domain::date::PartialDate;
use crate::domain::record::Record;
use crate::domain::text::clean_line;
use crate::formats::{dates, markup};

/// The carried column for a date that could not be read whole.
pub const DATE_AS_WRITTEN: &str = "date as written";
/// The carried column for what followed a record's address in the same field.
pub(super) const AFTER_ADDRESS: &str = "after the address";
pub(super) const DATE_WAS_CUT: &str =
    "a date could not be read whole, so only what is certain of it was kept";

/// A repeated tag has one value on each line of its column.
pub(super) fn carry(record: &mut Record, column: &str, value: &str) {
    let value = clean_line(value);
    match record
        .details
        .extra
        .iter_mut()
        .find(|(name, _)| name == column)
    {
        Some((_, values)) => values.extend(["\n", &value]),
        None => record.details.extra.push((column.to_owned(), value)),
    }
}

/// Whether what is read may hold markup. Lookout's own exports hold none.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextFormat {
    Markup,
    Plain,
}

impl TextFormat {
    pub fn to_text(self, value: &str) -> String {
        match self {
            Self::Markup => markup::to_text(value),
            Self::Plain => value.to_owned(),
        }
    }

    /// Call it once, before the facts and carried columns are added, which go through [`Self::to_text`].
    pub fn record_to_text(self, record: Record) -> Record {
        match self {
            Self::Markup => markup::record_to_text(record),
            Self::Plain => record.cleaned(),
        }
    }
}

/// The date. Where it was cut short, that is said, and the record keeps what was written.
pub(super) fn read_date(
    written: &str,
    record: &mut Record,
    line: usize,
    line_warnings: &mut LineWarnings,
) -> Option<PartialDate> {
    if let Some(date) = dates::parse_whole(written, None) {
        return Some(date);
    }
    let date = dates::parse(written);
    if date.is_some() || could_be_date(written) {
        line_warnings.note(line, DATE_WAS_CUT);
        carry(record, DATE_AS_WRITTEN, written);
    }
    date
}

/// As against "n.d." or "in press".
pub(super) fn could_be_date(written: &str) -> bool {
    written.contains(char::is_numeric)
}

pub(super) fn page_range(first: &str, last: &str) -> String {
    let first = first.trim_end_matches('-');
    if last.is_empty() || first.contains('-') {
        first.to_owned()
    } else if first.is_empty() {
        last.to_owned()
    } else {
        format!("{first}-{last}")
    }
}
