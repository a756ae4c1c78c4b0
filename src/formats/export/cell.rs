//! Cells that a spreadsheet can hold and will not run.

use serde::Serialize;
use std::borrow::Cow;

/// In UTF-16 units, as Excel counts; its own limit is 32,767.
pub const MAX_CELL: usize = 30_000;
pub const CUT_MARK: &str = " [cut]";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Whole(i64),
    Number(f64),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<i64> for Cell<'_> {
    fn from(number: i64) -> Self {
        Self::Whole(number)
    }
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Looks past apostrophes, so that guarding can be undone exactly.
fn could_run(text: &str) -> bool {
    text.trim_start_matches('\'')
        .starts_with(['=', '+', '-', '@', '\t', '\r'])
}

pub fn with_formula_guard(text: &str) -> Cow<'_, str> {
    if could_run(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

pub fn without_formula_guard(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| could_run(rest))
        .unwrap_or(text)
}

/// `text` cut, with a mark, to `limit` UTF-16 units; `None` if it fits.
pub fn cut(text: &str, limit: usize) -> Option<String> {
    if text.len() <= limit || text.encode_utf16().count() <= limit {
        return None;
    }
    let mut units = CUT_MARK.len();
    let mut kept = String::new();
    for character in text.chars() {
        units += character.len_utf16();
        if units > limit {
            break;
        }
        kept.push(character);
    }
    Some(kept + CUT_MARK)
}

/// `text` as a spreadsheet's cell can hold it. It adds one to `cuts` if that is not all of it.
pub(super) fn fitted<'a>(text: Cow<'a, str>, cuts: &mut usize) -> Cow<'a, str> {
    match cut(&text, MAX_CELL) {
        Some(shorter) => {
            *cuts += 1;
            Cow::Owned(shorter)
        }
        None => text,
    }
}
