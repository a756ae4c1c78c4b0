//! The words and headers in which people write decisions.

use crate::domain::decision::Standing;
use crate::domain::text::clean_line;
use crate::formats::export::columns::SCREENER_PREFIX;

/// The decision that a word stands for wherever people write labels.
pub(super) fn standing_named(word: &str) -> Option<Standing> {
    let word = value_key(word);
    if let Ok(number) = word.replace(',', ".").parse::<f64>()
        && number.is_finite()
    {
        return match number {
            1.0 => Some(Standing::Include),
            0.0 => Some(Standing::Exclude),
            -1.0 => Some(Standing::Unscreened),
            _ => None,
        };
    }
    let joined = word.trim_end_matches(['.', '!']).replace(['_', '-'], " ");
    Some(match joined.as_str() {
        "yes" | "y" | "true" | "include" | "included" | "relevant" | "in" | "keep" | "+" | "✓"
        | "✔" | "✅" | "ja" | "oui" | "sí" | "wahr" | "vrai" | "verdadero" | "waar" => {
            Standing::Include
        }
        "no" | "n" | "false" | "exclude" | "excluded" | "irrelevant" | "not relevant" | "out"
        | "✗" | "✘" | "❌" | "nein" | "nee" | "non" | "falsch" | "faux" | "falso" | "onwaar" => {
            Standing::Exclude
        }
        "maybe" | "unsure" | "unclear" | "?" | "??" | "???" => Standing::Maybe,
        "conflict" => Standing::Conflict,
        "set aside" => Standing::SetAside,
        "" | "unscreened" | "undecided" | "not seen" | "not screened" | "pending" | "na"
        | "n/a" | "#n/a" | "<na>" | "nan" | "null" | "none" => Standing::Unscreened,
        _ => return None,
    })
}

/// Whose decisions a column such as `decision:Ann` holds, spelled as the header has it.
pub(super) fn screener_of(header: &str) -> Option<&str> {
    let (prefix, name) = header.split_at_checked(SCREENER_PREFIX.len())?;
    let name = name.trim();
    if prefix.eq_ignore_ascii_case(SCREENER_PREFIX) && !name.is_empty() {
        Some(name)
    } else {
        None
    }
}

/// An export gives a decision twice, in words and as ASReview's label, and people edit only one. The edited
/// one is the one that differs from the screeners' own. `None` if it cannot be told.
pub(super) fn edited_decision(mut given: Vec<Standing>, screeners: Standing) -> Option<Standing> {
    given.retain(|&standing| standing != Standing::Unscreened);
    // Nobody types "conflict" or "set aside" over a decision.
    for unedited in [screeners, Standing::Conflict, Standing::SetAside] {
        if given.iter().any(|&standing| standing != unedited) {
            given.retain(|&standing| standing != unedited);
        }
    }
    given.dedup();
    match given[..] {
        [] => Some(Standing::Unscreened),
        [standing] => Some(standing),
        _ => None,
    }
}

/// A cell as it is compared with a value that the user named.
pub(super) fn value_key(cell: &str) -> String {
    clean_line(cell).to_lowercase()
}
