//! Dates as sources give them, and the window that a search covers.

use jiff::civil::Date;
use serde::Serialize;
use std::fmt;
use std::str::FromStr;

/// A publication date that may stop at the year or the month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartialDate {
    pub year: i16,
    pub month: Option<i8>,
    pub day: Option<i8>,
}

impl PartialDate {
    /// Keeps as many of the parts as make a real date.
    pub fn new(year: i16, month: Option<i8>, day: Option<i8>) -> Option<Self> {
        let month = month.filter(|month| (1..=12).contains(month));
        let day = day.filter(|&day| month.is_some_and(|month| Date::new(year, month, day).is_ok()));
        (1000..=9999)
            .contains(&year)
            .then_some(Self { year, month, day })
    }

    /// The first and the last day that this may mean, in a form that can be compared.
    pub fn first_day(self) -> (i16, i8, i8) {
        (self.year, self.month.unwrap_or(1), self.day.unwrap_or(1))
    }

    pub fn last_day(self) -> (i16, i8, i8) {
        (self.year, self.month.unwrap_or(12), self.day.unwrap_or(31))
    }

    /// The day itself, if the source gave one.
    pub fn exact(self) -> Option<Date> {
        Date::new(self.year, self.month?, self.day?).ok()
    }
}

impl From<Date> for PartialDate {
    fn from(date: Date) -> Self {
        Self {
            year: date.year(),
            month: Some(date.month()),
            day: Some(date.day()),
        }
    }
}

/// `2025`, `2025-03` or `2025-03-09`, which sort as text too.
impl fmt::Display for PartialDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        [self.month, self.day]
            .into_iter()
            .flatten()
            .try_for_each(|part| write!(f, "-{part:02}"))
    }
}

impl Serialize for PartialDate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for PartialDate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split('-');
        let year = parts.next().and_then(|year| year.parse().ok());
        let mut next = || parts.next().and_then(|part| part.parse().ok());
        year.and_then(|year| Self::new(year, next(), next()))
            .filter(|date| date.to_string() == text)
            .ok_or_else(|| format!("\"{text}\" is not a date such as 2026, 2026-03 or 2026-03-09"))
    }
}

/// The month that an English name, or its first three letters or more, stands for.
pub fn month_number(word: &str) -> Option<i8> {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let word = word.to_lowercase();
    (1..)
        .zip(MONTHS)
        .find(|(_, month)| word.len() >= 3 && month.starts_with(&word))
        .map(|(number, _)| number)
}

/// The days that a search covers, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Window {
    pub from: Date,
    pub to: Date,
}

impl Window {
    pub fn new(from: Date, to: Date) -> Result<Self, String> {
        if from > to {
            return Err(format!(
                "the window starts on {from}, after its end on {to}; swap the dates"
            ));
        }
        Ok(Self { from, to })
    }

    /// The window that ends on `to` and reaches back a period such as `10d`, `2w`, `6m` or `1y`.
    pub fn last(period: &str, to: Date) -> Result<Self, String> {
        let period = period.trim().to_lowercase();
        let span = || {
            let (count, unit) = period.split_at(period.find(|c: char| !c.is_ascii_digit())?);
            let (count, span) = (count.parse::<i64>().ok()?, jiff::Span::new());
            match unit.trim().trim_end_matches('s') {
                "d" | "day" => span.try_days(count).ok(),
                "w" | "week" => span.try_weeks(count).ok(),
                "m" | "month" => span.try_months(count).ok(),
                "y" | "year" => span.try_years(count).ok(),
                _ => None,
            }
        };
        let from = span()
            .and_then(|span| to.checked_sub(span).ok())
            .filter(|from| from.year() >= 1000);
        from.map(|from| Self { from, to })
            .ok_or_else(|| format!("\"{period}\" is not a period such as 10d, 2w, 6m or 1y"))
    }

    pub fn contains(self, date: Date) -> bool {
        (self.from..=self.to).contains(&date)
    }

    /// The earlier and the later half, unless this is a single day.
    pub fn halves(self) -> Option<[Self; 2]> {
        let days = self.from.duration_until(self.to).as_hours() / 24;
        let middle = self
            .from
            .checked_add(jiff::Span::new().days(days / 2))
            .ok()?;
        let later = Self::new(middle.tomorrow().ok()?, self.to).ok()?;
        Some([
            Self {
                from: self.from,
                to: middle,
            },
            later,
        ])
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.from, self.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::civil::date;

    #[test]
    fn periods_become_explicit_dates() {
        assert_eq!(
            Window::last("6m", date(2026, 8, 31)).unwrap().from,
            date(2026, 2, 28)
        );
        assert_eq!(
            Window::last("2 Weeks", date(2026, 1, 15)).unwrap().from,
            date(2026, 1, 1)
        );
        assert!(Window::last("soon", date(2026, 1, 1)).is_err());
    }

    #[test]
    fn halves_cover_the_window_down_to_single_days() {
        let [early, late] = Window::new(date(2026, 1, 1), date(2026, 1, 2))
            .unwrap()
            .halves()
            .unwrap();
        assert_eq!((early.to, late.from), (date(2026, 1, 1), date(2026, 1, 2)));
        assert_eq!(early.halves(), None);
    }

    #[test]
    fn an_impossible_day_is_dropped_but_the_month_kept() {
        assert_eq!(
            PartialDate::new(2025, Some(2), Some(30))
                .unwrap()
                .to_string(),
            "2025-02"
        );
    }
}
