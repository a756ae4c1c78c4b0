//! Technologies that may be one. Only those that share a key are compared, so the work grows in step with their number.

use super::names::PRODUCT_NOUNS;
use super::text::is_among;
use super::vocabulary::is_drug_name;
use crate::domain::events::Events;
use crate::domain::ids::TechnologyId;
use crate::domain::technology::{DEVELOPER, Technologies, Technology, name_key};
use crate::domain::text::words;
use std::collections::BTreeMap;
use strum::Display;

/// Shorter names differ by one letter by chance.
const LENGTHS_WITH_SLIPS: std::ops::RangeInclusive<usize> = 7..=30;
const FEWEST_INITIALS: usize = 3;
/// A key that more share says nothing of any two of them.
const MOST_SHARING: usize = 6;

/// The surest first.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[strum(to_string = "their names differ only by a general word")]
    SameCore,
    #[strum(to_string = "their names differ by one letter")]
    Slip,
    #[strum(to_string = "one name is the initials of the other")]
    Initials,
    #[strum(to_string = "they rest on different reports of one event")]
    SameEvent,
}

pub struct Pair {
    pub first: TechnologyId,
    pub second: TechnologyId,
    pub likeness: Likeness,
}

fn keys_of_name(name: &str, developer: &str) -> Vec<(Likeness, String)> {
    let lower = name.to_lowercase();
    let developer = developer.to_lowercase();
    let mut core = String::new();
    for word in lower.split_whitespace().map(name_key) {
        let is_general = is_among(&word, PRODUCT_NOUNS) || word == "the";
        if !is_general && !words(&developer).any(|own| own == word) {
            core += &word;
        }
    }
    let whole = name_key(name);
    let mut keys = vec![(Likeness::SameCore, whole.clone())];
    if !core.is_empty() {
        keys.push((Likeness::SameCore, core));
    }
    // Two names that are one slip apart have a spelling in common, with at most one letter left out of each.
    if LENGTHS_WITH_SLIPS.contains(&whole.len()) {
        keys.push((Likeness::Slip, whole.clone()));
        for (at, letter) in whole.char_indices() {
            if letter.is_alphabetic() {
                let rest = &whole[at + letter.len_utf8()..];
                keys.push((Likeness::Slip, format!("{}{rest}", &whole[..at])));
            }
        }
    }
    let initials: String = words(&lower)
        .filter_map(|word| word.chars().next())
        .collect();
    if initials.len() >= FEWEST_INITIALS {
        keys.push((Likeness::Initials, initials));
    } else if !name.contains(char::is_lowercase) {
        keys.push((Likeness::Initials, whole));
    }
    keys
}

fn is_slip(a: &str, b: &str) -> bool {
    // "Model A" and "Model B" are two products, and so may two drugs be.
    let ends_in_a_letter = |name| words(name).last().is_some_and(|word| word.len() == 1);
    let keys = [name_key(a), name_key(b)];
    let are_drugs = keys.iter().all(|key| is_drug_name(key))
        && keys[0].chars().next() != keys[1].chars().next();
    !ends_in_a_letter(a)
        && !ends_in_a_letter(b)
        && !are_drugs
        && strsim::osa_distance(&keys[0], &keys[1]) == 1
}

fn holds(likeness: Likeness, a: &Technology, b: &Technology) -> bool {
    let maker = |technology: &Technology| {
        words(technology.text(DEVELOPER))
            .next()
            .map(str::to_lowercase)
    };
    let makers_differ = maker(a).zip(maker(b)).is_some_and(|(a, b)| a != b);
    let has_acronym = |technology: &Technology| {
        technology
            .names()
            .any(|name| !name.contains(char::is_lowercase))
    };
    match likeness {
        _ if makers_differ => false,
        Likeness::SameCore => true,
        Likeness::Slip => a
            .names()
            .any(|own| b.names().any(|other| is_slip(own, other))),
        Likeness::Initials => has_acronym(a) != has_acronym(b),
        // Whoever attached one record to both knew them for two.
        Likeness::SameEvent => !a
            .records
            .keys()
            .any(|record| b.records.contains_key(record)),
    }
}

/// The surest first. The older of each pair is its first.
pub fn pairs(technologies: &Technologies, events: &Events) -> Vec<Pair> {
    let mut sharing: BTreeMap<(Likeness, String), Vec<&Technology>> = BTreeMap::new();
    for technology in technologies.all() {
        let mut keys = Vec::new();
        for name in technology.names() {
            keys.extend(keys_of_name(name, technology.text(DEVELOPER)));
        }
        for &record in technology.records.keys() {
            keys.push((Likeness::SameEvent, events.key(record).to_string()));
        }
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            sharing.entry(key).or_default().push(technology);
        }
    }
    sharing.retain(|_, group| group.len() <= MOST_SHARING);
    let mut surest = BTreeMap::new();
    for ((likeness, _), group) in sharing {
        for (place, first) in group.iter().enumerate() {
            for second in &group[place + 1..] {
                if holds(likeness, first, second) {
                    surest.entry((first.id, second.id)).or_insert(likeness);
                }
            }
        }
    }
    let mut pairs = Vec::new();
    for ((first, second), likeness) in surest {
        pairs.push(Pair {
            first,
            second,
            likeness,
        });
    }
    pairs.sort_by_key(|pair| pair.likeness);
    pairs
}
