//! Dates as databases, spreadsheets and people spell them.

use crate::domain::date::{PartialDate, month_number};
use strum::{Display, EnumIter, EnumString};

/// How to read `03/04/2025`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Plain(PartialDate),
    /// Day and month are both numbers, in an order that only this value or its neighbours can settle.
    Numeric {
        first: i8,
        second: i8,
        year: i16,
    },
}

impl Reading {
    /// The order that this value proves, by having a part above 12.
    pub fn proves(self) -> Option<DateOrder> {
        match self {
            Self::Numeric { first: 13.., .. } => Some(DateOrder::Dmy),
            Self::Numeric { second: 13.., .. } => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::Numeric { first, second, .. } if first != second) && self.proves().is_none()
    }

    /// The date; only its year where it is ambiguous and `order` is unknown.
    pub fn date(self, order: Option<DateOrder>) -> Option<PartialDate> {
        match (self, self.proves().or(order)) {
            (Self::Plain(date), _) => Some(date),
            (Self::Numeric { year, .. }, None) if self.is_ambiguous() => PartialDate::new(year, None, None),
            (Self::Numeric { first, second, year }, Some(DateOrder::Mdy)) => {
                PartialDate::new(year, Some(first), Some(second))
            }
            (Self::Numeric { first, second, year }, _) => PartialDate::new(year, Some(second), Some(first)),
        }
    }
}

/// Whether `text` says more than the date that was read from it, so that the user should be told.
pub fn is_cut(text: &str, order: Option<DateOrder>) -> bool {
    read(text).is_some_and(|reading| reading.is_ambiguous() && order.is_none())
}

pub fn parse(text: &str) -> Option<PartialDate> {
    read(text)?.date(None)
}

/// One whole day, in any spelling that leaves no doubt.
pub fn parse_day(text: &str) -> Result<jiff::civil::Date, String> {
    let day = parse(text).and_then(PartialDate::exact).filter(|day| day.year() < 9999);
    day.ok_or_else(|| {
        format!("\"{text}\" is not clearly one day; write it as year-month-day, such as 2026-03-09")
    })
}

pub fn read(text: &str) -> Option<Reading> {
    let text = text.trim().trim_end_matches(".0").trim_end_matches(".00");
    // The time of day and the zone hold numbers too.
    let text = text
        .split_once(':')
        .map_or(text, |(before, _)| before.trim_end_matches(|c: char| c.is_ascii_digit()));
    let digits: Vec<&str> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    let named_month = text.split(|c: char| !c.is_alphabetic()).find_map(month_number);
    let small =
        |at: usize| digits.get(at).filter(|part| part.len() <= 2).and_then(|part| part.parse::<i8>().ok());
    let short_year = |at| small(at).map(|year| i16::from(year) + if year < 50 { 2000 } else { 1900 });
    let plain = |year, month, day| PartialDate::new(year, month, day).map(Reading::Plain);
    let numeric = |year| {
        let (first, second) = (small(0)?, small(1)?);
        // Only the day-first countries write dates with full stops.
        if text.contains('.') {
            plain(year, Some(second), Some(first))
        } else {
            Some(Reading::Numeric { first, second, year })
        }
    };
    let full_year = digits.iter().position(|part| part.len() == 4);
    match (full_year, named_month, digits.as_slice()) {
        (Some(at), Some(month), _) => {
            plain(digits[at].parse().ok()?, Some(month), if at == 0 { small(1) } else { small(0) })
        }
        (Some(0), None, _) => plain(digits[0].parse().ok()?, small(1), small(2)),
        (Some(2), None, _) => numeric(digits[2].parse().ok()?),
        (Some(at), None, _) => plain(digits[at].parse().ok()?, small(0).filter(|_| at == 1), None),
        (None, Some(month), [_, _]) => plain(short_year(1)?, Some(month), small(0)),
        (None, None, [_, _, _]) => numeric(short_year(2)?),
        (None, None, [thousands, rest]) if thousands.len() == 1 && rest.len() == 3 => {
            plain(format!("{thousands}{rest}").parse().ok()?, None, None)
        }
        (None, None, [packed]) if packed.len() == 8 => {
            plain(packed[..4].parse().ok()?, packed[4..6].parse().ok(), packed[6..].parse().ok())
        }
        (None, None, [serial]) if serial.len() == 5 && text.len() == 5 => {
            spreadsheet_day(serial.parse().ok()?)
        }
        _ => None,
    }
}

/// A spreadsheet's day number, as it shows when the cell has lost its date format.
fn spreadsheet_day(serial: i64) -> Option<Reading> {
    let date = jiff::civil::date(1899, 12, 30).checked_add(jiff::Span::new().days(serial)).ok()?;
    (date.year() < 2100).then_some(Reading::Plain(date.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_day() {
        let spellings = [
            "2025-03-19",
            "2025/03/19/",
            "2025-03-19T23:10:00Z",
            "2025-03-19 03:33:16+00:00",
            "19/03/2025",
            "3/19/2025 9:05 PM",
            "19.3.2025",
            "19-Mar-25",
            "March 19th, 2025",
            "2025 Mar 19",
            "20250319",
            "45735",
            "Wed, 19 Mar 2025 07:00:00 GMT",
            "19/03/25",
        ];
        for text in spellings {
            assert_eq!(parse(text).map(|date| date.to_string()).as_deref(), Some("2025-03-19"), "{text}");
        }
    }

    #[test]
    fn partial_and_absent_dates() {
        let read = ["2021//", "2021.0", "2,021", "2019 Mar-Apr", "03/2020", "n.d.", "Dec"].map(parse);
        let shown = read.map(|date| date.map(|date| date.to_string()).unwrap_or_default());
        assert_eq!(shown, ["2021", "2021", "2021", "2019-03", "2020-03", "", ""]);
    }

    #[test]
    fn an_ambiguous_date_is_never_guessed() {
        let reading = read("03/04/2025").unwrap();
        assert_eq!(reading.date(None).unwrap().to_string(), "2025");
        assert_eq!(reading.date(Some(DateOrder::Mdy)).unwrap().to_string(), "2025-03-04");
    }
}
