//! Typed text into the value that a field stores.

use crate::domain::technology::{TechnologyField, ValueKind, choice_key};
use crate::domain::text::clean_line;
use crate::formats::dates;
use anyhow::{Result, bail};

pub const LONGEST_VALUE: usize = 5_000;

/// The one spelling in which `field` stores what was typed. An empty text clears it.
pub fn checked_value(field: &TechnologyField, typed: &str) -> Result<String> {
    let text = clean_line(typed);
    let name = &field.name;
    if text.chars().count() > LONGEST_VALUE {
        bail!("{name} holds at most {LONGEST_VALUE} characters; shorten it");
    }
    if text.is_empty() {
        return Ok(text);
    }
    match field.kind {
        ValueKind::Text => Ok(text),
        ValueKind::Number => match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number.to_string()),
            _ => bail!("{name} takes a number such as 1200 or 2.5, and \"{text}\" is not one"),
        },
        ValueKind::Date => match dates::parse_whole(&text, None) {
            Some(date) => Ok(date.to_string()),
            None => bail!(
                "{name} takes a date such as 2027, 2027-03 or 2027-03-09, and \"{text}\" is not one"
            ),
        },
        ValueKind::PickList => {
            let key = choice_key(&text);
            match field
                .choices
                .iter()
                .find(|choice| choice_key(choice) == key)
            {
                Some(choice) => Ok(choice.clone()),
                None => bail!(
                    "{name} cannot be \"{text}\"; choose from {}",
                    field.choices.join(", ")
                ),
            }
        }
    }
}
