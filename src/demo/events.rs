//! The fictional products, and the events that several outlets report. They are written in `events.toml`.

use anyhow::Result;
use serde::Deserialize;
use std::collections::HashMap;

#[derive(Deserialize)]
pub struct Script {
    pub products: Vec<Product>,
    /// Events that concern none of the products.
    pub other_events: Vec<Event>,
    /// For each step that a product can take, ways to open a report of it.
    pub openings: HashMap<Step, Vec<String>>,
    /// Sentences that suit a report on any product.
    pub background: Vec<String>,
}

#[derive(Deserialize)]
pub struct Product {
    pub name: String,
    pub developer: String,
    pub thing: String,
    pub subject: String,
    pub town: String,
    pub how_it_works: String,
    pub events: Vec<Event>,
}

#[derive(Deserialize)]
pub struct Event {
    pub days_old: i64,
    pub step: Option<Step>,
    /// What every report of it says, each in its own words.
    pub facts: Vec<String>,
    /// One for each report.
    pub headlines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Funding,
    Pilot,
    PivotalTrial,
    Filed,
    Approved,
    OnSale,
}

impl Script {
    pub fn read() -> Result<Self> {
        Ok(toml::from_str(include_str!("events.toml"))?)
    }
}
