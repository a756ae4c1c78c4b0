//! The numbers in a volume, an issue or a range of pages.

use crate::domain::date::month_number;
use crate::domain::text::words;

pub(super) fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_digit())
        .filter(|part| !part.is_empty())
}

pub(super) fn first_number(text: &str) -> Option<u32> {
    numbers(text).next()?.parse().ok()
}

/// A range such as "1-2" that a spreadsheet turned into a date says nothing.
pub(super) fn is_mangled(range: &str) -> bool {
    range.contains('-') && words(range).any(|word| month_number(word).is_some())
}
