//! What the fields of a trial, a patent or a grant say, as they stand.

use super::text::is_among;
use crate::domain::fields::Field;
use crate::domain::record::{Kind, Record};
use crate::domain::technology::{Stage, name_key};
use crate::domain::text::{folded, words};

/// Registries put one of these, and a colon, before an intervention.
const TYPES: [&str; 12] = [
    "drug",
    "device",
    "biological",
    "procedure",
    "radiation",
    "behavioral",
    "behavioural",
    "genetic",
    "dietary supplement",
    "combination product",
    "diagnostic test",
    "other",
];
const CONTROL_WORDS: &str = "placebo placebos sham saline vehicle comparator";
const CONTROLS: [&str; 7] = [
    "usual care",
    "standard care",
    "standard of care",
    "treatment as usual",
    "no intervention",
    "control group",
    "control arm",
];

pub struct Intervention {
    pub name: String,
    /// "diagnostic test". Empty where the registry gives none.
    pub kind: String,
}

/// Without placebos and other controls. Those that the title names come first, in its order.
pub fn interventions(record: &Record) -> Vec<Intervention> {
    let mut found = Vec::new();
    for item in record.items(Field::Interventions) {
        let (kind, name) = match item.split_once(':') {
            Some((kind, name)) if TYPES.contains(&folded(kind).as_str()) => (folded(kind), name),
            _ => (String::new(), item.as_str()),
        };
        let plain = folded(name);
        let is_control = plain == "control"
            || words(&plain).any(|word| is_among(word, CONTROL_WORDS))
            || CONTROLS.iter().any(|control| plain.contains(control));
        if !is_control && !plain.is_empty() {
            found.push(Intervention {
                name: name.trim().to_owned(),
                kind: kind.replace("other", ""),
            });
        }
    }
    let title = folded(&record.title);
    found.sort_by_cached_key(|item| title.find(&folded(&item.name)).unwrap_or(usize::MAX));
    found
}

impl Intervention {
    pub fn has_name_among(&self, names: &[&String]) -> bool {
        let own = name_key(&self.name);
        names.iter().any(|name| own.contains(&name_key(name)))
    }
}

/// A trial says nothing of the maker or the stage of what it compares its own intervention with.
pub fn is_comparator(record: &Record, names: &[&String]) -> bool {
    let all = interventions(record);
    let place = all.iter().position(|item| item.has_name_among(names));
    place.is_some_and(|place| place > 0)
}

/// Whether its fields say more than its prose does.
pub fn is_entry(record: &Record) -> bool {
    matches!(record.kind, Kind::Trial | Kind::Patent | Kind::Funding)
}

pub fn was_stopped(record: &Record) -> bool {
    record.kind == Kind::Trial && record.get(Field::Status) == "Terminated"
}

/// A trial that was withdrawn never began, so its phase says nothing.
pub fn never_began(record: &Record) -> bool {
    record.kind == Kind::Trial && record.get(Field::Status) == "Withdrawn"
}

/// "Phase 2/3" counts as 3.
pub fn stage(record: &Record) -> Option<Stage> {
    if was_stopped(record) {
        return Some(Stage::Discontinued);
    }
    let phase = record.get(Field::Phase);
    match phase.chars().filter(char::is_ascii_digit).max()? {
        '0'..='2' => Some(Stage::EarlyTrial),
        '3' => Some(Stage::LateTrial),
        '4' => Some(Stage::OnMarket),
        _ => None,
    }
}
