//! Dates as databases, spreadsheets and people spell them.

mod months;
mod spellings;

use crate::domain::date::PartialDate;
use crate::domain::text::first_chars;
use jiff::civil::Date;
use strum::{Display, EnumIter, EnumString};

/// A date, or the first of several, stands near the start.
const MAX_CHARS: usize = 200;

/// How to read `03/04/2025`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateReading {
    Whole(PartialDate),
    /// Only the year was clear: the rest was a season, an unknown word or an impossible day.
    Cut(PartialDate),
    /// Day and month are both numbers, in an order that only this value or its neighbours can tell.
    Numeric {
        first: i8,
        second: i8,
        year: i16,
    },
}

impl DateReading {
    /// The order that this value proves, by having a part above 12.
    pub fn proves(self) -> Option<DateOrder> {
        match self {
            Self::Numeric { first: 13.., .. } => Some(DateOrder::Dmy),
            Self::Numeric { second: 13.., .. } => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::Numeric { first, second, .. } if first != second)
            && self.proves().is_none()
    }

    fn is_cut(&self) -> bool {
        matches!(self, Self::Cut(_))
    }

    /// The same with day and month told apart, or cut to its year where `order` is needed and unknown.
    fn with_order(self, order: Option<DateOrder>) -> Option<Self> {
        let Self::Numeric {
            first,
            second,
            year,
        } = self
        else {
            return Some(self);
        };
        match self.proves().or(order) {
            None if self.is_ambiguous() => PartialDate::new(year, None, None).map(Self::Cut),
            Some(DateOrder::Mdy) => spellings::day(year, first, second),
            Some(DateOrder::Dmy) | None => spellings::day(year, second, first),
        }
    }

    /// The date; only its year where it is ambiguous and `order` is unknown.
    pub fn date(self, order: Option<DateOrder>) -> Option<PartialDate> {
        match self.with_order(order)? {
            Self::Whole(date) | Self::Cut(date) => Some(date),
            Self::Numeric { .. } => None,
        }
    }
}

pub fn read(text: &str) -> Option<DateReading> {
    spellings::read(first_chars(text, MAX_CHARS))
}

pub fn parse(text: &str) -> Option<PartialDate> {
    read(text)?.date(None)
}

/// The date, unless `text` says more than could be read from it.
pub fn parse_whole(text: &str, order: Option<DateOrder>) -> Option<PartialDate> {
    match read(text)?.with_order(order)? {
        DateReading::Whole(date) => Some(date),
        DateReading::Cut(_) | DateReading::Numeric { .. } => None,
    }
}

/// One whole day, in any spelling that leaves no doubt.
pub fn parse_day(text: &str) -> Result<Date, String> {
    let day = parse(text)
        .and_then(PartialDate::exact)
        .or_else(|| text.parse::<PartialDate>().ok()?.exact());
    // A search also needs the day after, which the last year may not have.
    day.filter(|day| day.year() < Date::MAX.year())
        .ok_or_else(|| {
            format!(
                "\"{text}\" is not clearly one day; write it as year-month-day, such as 2026-03-09"
            )
        })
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
            "45735.75",
            "20250319T101500Z",
            "Wed Mar 19 07:00:00 +0000 2025",
            "10:30 19/03/2025",
            "2025-03-19T23:10:00-05:00",
            "3.19.2025",
            "19 03 2025",
            "19 mars 2025 à 14h30",
            "19. März 2025",
            "19. Mrz 25",
            "miércoles, 19 de marzo de 2025",
            "19 de març de 2025",
            "19 marca 2025 r.",
            "19 марта 2025 г.",
            "19. března 2025",
            "19. maaliskuuta 2025",
            "2025. március 19.",
            "19 Μαρτίου 2025",
            "19 Mart 2025",
            "2025年3月19日",
            "２０２５年３月１９日 10:30",
            "2025년 3월 19일",
            "2025. 3. 19.",
            "١٩ مارس ٢٠٢٥",
            "19 मार्च 2025",
            "19-21 March 2025",
            "March 19-21, 2025",
            "19 March - 2 April 2025",
            "2025 Mar 19;12(3):45",
            "2025-03-19 2026-01-10",
            "2025/03/19/Spring",
        ];
        for text in spellings {
            assert_eq!(
                parse(text).map(|date| date.to_string()).as_deref(),
                Some("2025-03-19"),
                "{text}"
            );
        }
    }

    #[test]
    fn partial_and_absent_dates() {
        let read = [
            "2021//",
            "2021.0",
            "2,021",
            "2019 Mar-Apr",
            "03/2020",
            "n.d.",
            "Dec",
        ]
        .map(parse);
        let shown = read.map(|date| date.map(|date| date.to_string()).unwrap_or_default());
        assert_eq!(
            shown,
            ["2021", "2021", "2021", "2019-03", "2020-03", "", ""]
        );
    }

    #[test]
    fn words_that_look_like_another_month() {
        for (text, wanted) in [
            ("mar. 7 oct. 2025", "2025-10-07"),
            ("mar. 21/10/2025", "2025-10-21"),
            ("martes, 7 de enero de 2025", "2025-01-07"),
            ("1er juil. 2025", "2025-07-01"),
            ("3 aout 2025", "2025-08-03"),
            ("2019 Mar;12(3):45", "2019-03"),
            ("2019 Dec-2020 Jan", "2019-12"),
            ("2025年3月", "2025-03"),
            ("2025/03//", "2025-03"),
            ("2025/00/00", "2025"),
            ("c2025", "2025"),
        ] {
            assert_eq!(parse(text).unwrap().to_string(), wanted, "{text}");
            assert!(parse_whole(text, None).is_some(), "{text}");
        }
    }

    #[test]
    fn what_is_unclear_is_cut_to_its_year_and_said_to_be() {
        for text in [
            "3 listopada 2025",
            "3 lip 2025",
            "3 jui 2025",
            "3 Brumaire 2025",
            "Q3 2025",
            "2025 Q3",
            "2025 3rd quarter",
            "Spring 2025",
            "FAL 2025",
            "WIN 2025",
            "SUM 2025",
            "SPR 2025",
            "2025-26",
            "2025-2026",
            "30 February 2025",
            "2025-02-29",
            "31/04/2025",
            "13/13/2025",
            "2025-19-03",
            "2025//05",
            "30 Dec - 2 Jan 2025",
            "03/04/2025",
        ] {
            assert_eq!(parse(text).unwrap().to_string(), "2025", "{text}");
            assert!(parse_whole(text, None).is_none(), "{text}");
        }
        for text in [
            "Mar-25",
            "19032025",
            "1403/05/12",
            "令和7年3月15日",
            "5 มีนาคม 2568",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_never_guessed() {
        let reading = read("03/04/2025").unwrap();
        assert_eq!(reading.date(None).unwrap().to_string(), "2025");
        assert_eq!(
            reading.date(Some(DateOrder::Mdy)).unwrap().to_string(),
            "2025-03-04"
        );
    }
}
