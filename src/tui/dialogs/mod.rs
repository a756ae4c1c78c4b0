//! The forms, by subject. Each gathers what its command-line twin takes as options, and calls the same use case.

mod annotate;
mod files;
mod find;
mod import;
mod living;
mod scan;
mod settings;
mod vote;

use anyhow::{Context, Result};
use std::str::FromStr;

/// The choice that leaves a field out.
const ANY: &str = "any";

/// A field's value, with its label in the complaint if it is wrong.
fn labelled<T>(label: &str, parsed: Result<T, String>) -> Result<T> {
    parsed.map_err(anyhow::Error::msg).context(label.to_owned())
}

fn whole_number<T: FromStr>(label: &str, text: &str) -> Result<T> {
    labelled(label, text.parse().map_err(|_| format!("\"{text}\" is not a whole number")))
}

fn filled(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
