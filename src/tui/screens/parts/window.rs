//! The two fields that say which days a search covers.

use crate::app::collect::search;
use crate::domain::date::Window;
use crate::formats::dates::parse_day;
use crate::tui::widgets::form::{Form, Handle, input};
use anyhow::{Result, anyhow};
use jiff::civil::Date;

pub struct WindowFields {
    from: Handle<String>,
    to: Handle<Option<Date>>,
}

impl WindowFields {
    /// `from` is a day, or a period to go back from the last one.
    pub fn add(form: &mut Form, from: &str, to: Option<Date>) -> Self {
        let to = to.map(|day| day.to_string()).unwrap_or_default();
        Self {
            from: form.add(
                input::line("From", from).hint("A period (10d, 2w, 6m, 1y) or a day (2026-03-09)"),
            ),
            to: form.add(
                input::line("To", to)
                    .converted(|text| parse_day(&text))
                    .optional()
                    .hint("A day; empty means today"),
            ),
        }
    }

    pub fn get(&self, form: &Form) -> Result<Window> {
        let to = form.get(&self.to)?;
        let window = match form.get(&self.from)?.as_str() {
            "" => search::window(None, to, None),
            period if period.ends_with(char::is_alphabetic) => {
                search::window(None, to, Some(period))
            }
            day => parse_day(day).and_then(|from| search::window(Some(from), to, None)),
        };
        window.map_err(|problem| anyhow!("From: {problem}"))
    }
}
