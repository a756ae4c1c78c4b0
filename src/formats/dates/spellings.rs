//! The ways in which a date is written. What fits none of them gives its year at most.

use super::DateReading;
use super::months::{Month, is_in_word, month};
use crate::domain::date::PartialDate;
use crate::domain::text::pattern;
use regex::Regex;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// Outside it, four digits are no year, or one of the Persian or the Buddhist calendar.
const YEARS: RangeInclusive<i16> = 1500..=2199;
/// A two-digit year below this is in the present century.
const CENTURY_PIVOT: i16 = 50;
/// A number that would be a later day is no date.
const LAST_SPREADSHEET_YEAR: i16 = 2099;
const SEPARATOR: &str = r"\s*[-‐–/.年月년월]\s*";

/// A pattern in which `SEP` stands for what parts a day, a month and a year.
fn date_pattern(text: &str) -> Regex {
    pattern(&text.replace("SEP", SEPARATOR))
}

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(?:T|(?-u:\b))[0-9]{1,2}[:h][0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?";
    let zone = r"(?: ?[AaPp]\.?[Mm]\.?)?(?: ?(?:Z|UTC|GMT))?(?:[+-][0-9]{2}(?::?[0-9]{2})?| [+-][01][0-9]:?[0-9]{2})?";
    date_pattern(&format!("{clock}{zone}"))
});
/// `2021`, and what spreadsheets and RIS make of it.
static YEAR: LazyLock<Regex> = LazyLock::new(|| date_pattern(r"^([12]),?([0-9]{3})(?:\.0+|/*)$"));
static SERIAL: LazyLock<Regex> = LazyLock::new(|| date_pattern(r"^([0-9]{5})(?:[.,][0-9]+)?$"));
static PACKED: LazyLock<Regex> = LazyLock::new(|| {
    date_pattern(r"^([0-9]{4})([01][0-9])(?:([0-3][0-9])(?:T?[0-9]{6}Z?|\.0)?)?$")
});
static YEAR_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    date_pattern(
        r"^[^0-9]*([0-9]{4})SEP([0-9]{1,2})(?:SEP([0-9]{1,2})(?:[^0-9]|$)|[月월.]?$|/+(?:[^0-9]|$))",
    )
});
static YEAR_LAST: LazyLock<Regex> = LazyLock::new(|| {
    date_pattern(r"^[^0-9]*([0-9]{1,2})(SEP)([0-9]{1,2})SEP([0-9]{4}|[0-9]{2})(?:[^0-9]|$)")
});
static MONTH_AND_YEAR: LazyLock<Regex> =
    LazyLock::new(|| date_pattern(r"^([0-9]{1,2})SEP([0-9]{4})$"));

pub(super) fn read(text: &str) -> Option<DateReading> {
    if text.is_empty() {
        return None;
    }
    // Most dates are written as Lookout writes them, and need no pattern.
    if let Ok(date) = text.parse::<PartialDate>()
        && YEARS.contains(&date.year)
    {
        return Some(DateReading::Whole(date));
    }
    // A citation goes on with the volume after a semicolon.
    let text: String = text.split(';').next()?.chars().map(ascii_digit).collect();
    let text = TIME.replace_all(&text, " ");
    let text = text.trim();
    if let Some(found) = YEAR.captures(text) {
        day(format!("{}{}", &found[1], &found[2]).parse().ok()?, 0, 0)
    } else if let Some(found) = SERIAL.captures(text) {
        spreadsheet_day(found[1].parse().ok()?)
    } else if let Some(found) = PACKED.captures(text) {
        let reading = day(
            found[1].parse().ok()?,
            number_or_zero(found.get(2)),
            number_or_zero(found.get(3)),
        );
        // Digits that make no date need not begin with a year either.
        reading.filter(|reading| matches!(reading, DateReading::Whole(_)))
    } else if text.contains(char::is_alphabetic) {
        in_numbers(text).or_else(|| in_words(text))
    } else {
        let slashed = text.split_whitespace().collect::<Vec<_>>().join("/");
        in_numbers(text)
            .or_else(|| in_numbers(&slashed))
            .or_else(|| in_words(text))
    }
}

/// Full-width, Arabic, Indian and other digits as ours.
fn ascii_digit(character: char) -> char {
    if character.is_ascii() || !character.is_numeric() {
        return character;
    }
    deunicode::deunicode_char(character)
        .and_then(|digit| digit.parse().ok())
        .unwrap_or(character)
}

fn number_or_zero(digits: Option<regex::Match<'_>>) -> i8 {
    digits
        .and_then(|digits| digits.as_str().parse().ok())
        .unwrap_or(0)
}

/// A month or a day of 0 is unknown. An impossible one casts doubt on all but the year.
pub(super) fn day(year: i16, month: i8, day: i8) -> Option<DateReading> {
    if !YEARS.contains(&year) {
        return None;
    }
    let date = PartialDate::new(year, Some(month), Some(day))?;
    if date.month.unwrap_or(0) == month && date.day.unwrap_or(0) == day {
        Some(DateReading::Whole(date))
    } else {
        year_only(year)
    }
}

fn year_only(year: i16) -> Option<DateReading> {
    PartialDate::new(year, None, None).map(DateReading::Cut)
}

fn with_century(year: i16) -> i16 {
    match year {
        0..CENTURY_PIVOT => year + 2000,
        CENTURY_PIVOT..100 => year + 1900,
        _ => year,
    }
}

/// A spreadsheet's day number, as it shows when the cell has lost its date format.
fn spreadsheet_day(serial: i64) -> Option<DateReading> {
    let date = jiff::civil::date(1899, 12, 30)
        .checked_add(jiff::Span::new().days(serial))
        .ok()?;
    if date.year() <= LAST_SPREADSHEET_YEAR {
        Some(DateReading::Whole(date.into()))
    } else {
        None
    }
}

fn in_numbers(text: &str) -> Option<DateReading> {
    if let Some(found) = YEAR_FIRST.captures(text) {
        return day(
            found[1].parse().ok()?,
            number_or_zero(found.get(2)),
            number_or_zero(found.get(3)),
        );
    }
    if let Some(found) = MONTH_AND_YEAR.captures(text) {
        return day(found[2].parse().ok()?, number_or_zero(found.get(1)), 0);
    }
    let found = YEAR_LAST.captures(text)?;
    let first = number_or_zero(found.get(1));
    let second = number_or_zero(found.get(3));
    let year = with_century(found[4].parse().ok()?);
    if found[2].contains(['年', '년']) {
        // Counted from the start of an emperor's reign or a republic.
        None
    } else if first > 31 && found[4].len() == 2 {
        day(
            with_century(first.into()),
            second,
            number_or_zero(found.get(4)),
        )
    } else if found[2].contains('.') && second <= 12 {
        // Only the day-first countries write dates with full stops.
        day(year, second, first)
    } else if [day(year, second, first)?, day(year, first, second)?]
        .iter()
        .all(DateReading::is_cut)
    {
        year_only(year)
    } else {
        Some(DateReading::Numeric {
            first,
            second,
            year,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum DatePart {
    Year(i16),
    Named(i8),
    /// One or two digits.
    Small(i8),
    Unclear,
}

/// The numbers and month names. Weekdays, "de" and the like say nothing.
fn parts(text: &str) -> Vec<DatePart> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some(start) =
        rest.find(|character: char| character.is_ascii_digit() || is_in_word(character))
    {
        rest = &rest[start..];
        let is_number = rest.starts_with(|character: char| character.is_ascii_digit());
        let end = rest.find(|character: char| {
            if is_number {
                !character.is_ascii_digit()
            } else {
                !is_in_word(character)
            }
        });
        let token = &rest[..end.unwrap_or(rest.len())];
        rest = &rest[token.len()..];
        parts.push(match (token.parse::<i16>(), token.len()) {
            (Ok(year), 4) if YEARS.contains(&year) => DatePart::Year(year),
            (Ok(number), 1 | 2) => DatePart::Small(number as i8),
            _ if is_number => DatePart::Unclear,
            _ => match month(token) {
                Some(Month::Known(number)) => DatePart::Named(number),
                Some(Month::Ambiguous) => DatePart::Unclear,
                None => continue,
            },
        });
    }
    parts
}

/// A range gives its start.
fn in_words(text: &str) -> Option<DateReading> {
    use DatePart::{Named, Small, Year};
    let parts = parts(text);
    match parts[..] {
        [Year(year), Named(month), Small(date), ..]
        | [Year(year), Small(date), Named(month), ..]
        | [Small(date), Named(month), Year(year), ..]
        | [Named(month), Small(date), Year(year), ..]
        // "mar." is also Tuesday.
        | [Named(_), Small(date), Named(month), Year(year), ..] => day(year, month, date),
        [Year(year), Named(month), ..] | [Named(month), Year(year), ..] => day(year, month, 0),
        [Small(date), Small(last), Named(month), Year(year), ..]
        | [Named(month), Small(date), Small(last), Year(year), ..]
            if date < last =>
        {
            day(year, month, date)
        }
        // Across New Year, the year that is named may be that of either end.
        [Small(date), Named(month), Small(_), Named(last), Year(year), ..]
        | [Named(month), Small(date), Named(last), Small(_), Year(year), ..]
            if month <= last =>
        {
            day(year, month, date)
        }
        [Named(month), Named(last), Year(year), ..] if month <= last => day(year, month, 0),
        [Small(date), Named(month), Small(year)] | [Named(month), Small(date), Small(year)] if date <= 31 => {
            day(with_century(year.into()), month, date)
        }
        // "c2019" and "2019 г." say no more than the year. "Spring 2019" does.
        [Year(year)] if text.chars().filter(|&character| is_in_word(character)).count() <= 1 => day(year, 0, 0),
        _ => parts.iter().find_map(|part| if let Year(year) = part { year_only(*year) } else { None }),
    }
}
