//! Whether two groups of reports are about different companies, products, people or places.

use super::index::Collection;
use super::tuning::NAME_TO_LOWER_CASE;
use super::words::{Form, Term, Word};

/// How sure it is that a word is a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    None,
    Possible,
    Sure,
}

/// How sure it is that each group names something of which the other says nothing.
/// One group alone naming more is only a fuller report.
pub(super) fn difference(collection: &Collection, a: &[usize], b: &[usize]) -> Naming {
    own_name(collection, a, b).min(own_name(collection, b, a))
}

/// The surest name that is in most of the group's headlines, and in none of the other reports.
fn own_name(collection: &Collection, group: &[usize], others: &[usize]) -> Naming {
    let profiles = collection.profiles;
    let is_own = |term: Term| {
        let holders = group
            .iter()
            .filter(|&&report| profiles[report].headline_has(term));
        holders.count() * 2 > group.len()
            && !others.iter().any(|&other| profiles[other].mentions(term))
    };
    let mut surest = Naming::None;
    for &report in group {
        for &word in &profiles[report].headline {
            let naming = naming(collection, word);
            if naming > surest && is_own(word.term) {
                surest = naming;
            }
        }
    }
    surest
}

/// A capital in one headline says little, so the others' spelling of the word counts too.
fn naming(collection: &Collection, word: Word) -> Naming {
    if matches!(
        word.form,
        Form::LowerCase | Form::Number | Form::Unconfirmed
    ) {
        return Naming::None;
    }
    let usage = collection.usage_in_headlines(word.term);
    if usage.in_lower_case * NAME_TO_LOWER_CASE > usage.as_name {
        Naming::None
    } else if usage.as_name > 0 || word.form == Form::Leading {
        Naming::Sure
    } else {
        Naming::Possible
    }
}
