//! Telling a corrected title from another record's.

use crate::formats::markup::to_text;
use rustc_hash::FxHashSet;

/// They tell "HER2+" from "HER2", and "<65" from "≥65".
const SIGNS: [char; 5] = ['+', '<', '>', '≤', '≥'];
/// What a letter with an accent turns into when a file is opened in the wrong encoding.
const GARBLED: [char; 6] = ['?', '\u{fffd}', 'Ã', 'Â', 'â', 'Î'];
/// In a shorter word one letter changes the meaning: "vitamin C", "part III".
const SHORTEST_RESPELT_WORD: usize = 5;
const MOST_RESPELT_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TitleMatch {
    /// But for case, accents, spaces and punctuation.
    Same,
    /// But for a letter in a few words.
    Respelt,
    /// One has all the words of the other, and more.
    Extended,
    /// At least half of the words are shared.
    Reworded,
    /// Alike, but each has a number that the other lacks.
    Renumbered,
    Different,
    /// One of them is empty, or a spreadsheet's error such as `#NAME?`.
    Missing,
}

pub(super) fn compare(in_file: &str, stored: &str) -> TitleMatch {
    if is_missing(in_file) || is_missing(stored) {
        return TitleMatch::Missing;
    }
    if in_file == stored {
        return TitleMatch::Same;
    }
    let is_garbled = in_file.matches(GARBLED).count() > stored.matches(GARBLED).count();
    let ours = words(stored, is_garbled);
    let theirs = words(in_file, is_garbled);
    if ours.is_empty() || theirs.is_empty() {
        return TitleMatch::Missing;
    }
    if ours.concat() == theirs.concat() && numbers(&ours) == numbers(&theirs) {
        return TitleMatch::Same;
    }
    if is_respelt(&ours, &theirs) {
        return TitleMatch::Respelt;
    }
    let our_set: FxHashSet<&String> = ours.iter().collect();
    let their_set: FxHashSet<&String> = theirs.iter().collect();
    let shared = our_set.intersection(&their_set).count();
    if 2 * shared < our_set.len().max(their_set.len()) {
        TitleMatch::Different
    } else if lacks_a_number(&ours, &theirs) && lacks_a_number(&theirs, &ours) {
        TitleMatch::Renumbered
    } else if shared == our_set.len().min(their_set.len()) && ours.len() != theirs.len() {
        TitleMatch::Extended
    } else {
        TitleMatch::Reworded
    }
}

fn is_missing(title: &str) -> bool {
    title.is_empty()
        || (title.starts_with('#') && title.ends_with(['?', '!']) && !title.contains(' '))
}

/// In lower case and without accents. Of a garbled title, only what is ASCII can be compared.
fn words(title: &str, is_garbled: bool) -> Vec<String> {
    let mut words = Vec::new();
    for word in to_text(title)
        .split(|character: char| !character.is_alphanumeric() && !SIGNS.contains(&character))
    {
        let plain = if is_garbled {
            word.chars().filter(char::is_ascii).collect()
        } else if word
            .chars()
            .any(|character| character.is_ascii_alphabetic())
        {
            deunicode::deunicode(word)
        } else {
            word.to_owned()
        };
        if !plain.is_empty() {
            words.push(plain.to_lowercase());
        }
    }
    words
}

fn numbers(words: &[String]) -> Vec<&str> {
    words
        .iter()
        .flat_map(|word| word.split(|character: char| !character.is_numeric()))
        .filter(|run| !run.is_empty())
        .collect()
}

fn lacks_a_number(words: &[String], other: &[String]) -> bool {
    let own: FxHashSet<&str> = numbers(words).into_iter().collect();
    numbers(other).iter().any(|number| !own.contains(number))
}

fn is_respelt(ours: &[String], theirs: &[String]) -> bool {
    let differing: Vec<_> = ours.iter().zip(theirs).filter(|(a, b)| a != b).collect();
    ours.len() == theirs.len()
        && differing.len() <= MOST_RESPELT_WORDS
        && differing.iter().all(|(a, b)| is_one_letter_apart(a, b))
}

/// Not the first letter, which makes another word: "atypical", "Zambia".
fn is_one_letter_apart(a: &str, b: &str) -> bool {
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_word(a)
        && is_word(b)
        && a.len().max(b.len()) >= SHORTEST_RESPELT_WORD
        && a.len().abs_diff(b.len()) <= 1
        && a[..1] == b[..1]
        && strsim::osa_distance(a, b) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrections_are_told_from_other_titles() {
        for (in_file, stored, likeness) in [
            ("COVID19 in cafes", "Covid-19 in cafés.", TitleMatch::Same),
            ("Sleep in cafÃ©s", "Sleep in cafés", TitleMatch::Same),
            (
                "Pediatric tumor trial",
                "Paediatric tumour trial",
                TitleMatch::Respelt,
            ),
            (
                "Cooling caps: a trial",
                "Cooling caps",
                TitleMatch::Extended,
            ),
            (
                "Survival in HER2 cancer",
                "Survival in HER2+ cancer",
                TitleMatch::Reworded,
            ),
            (
                "Sleep loss in females",
                "Sleep loss in males",
                TitleMatch::Reworded,
            ),
            (
                "Cholera in Zambia",
                "Cholera in Gambia",
                TitleMatch::Reworded,
            ),
            (
                "Annual report 2024",
                "Annual report 2025",
                TitleMatch::Renumbered,
            ),
            (
                "A dose of 1.5 mg",
                "A dose of 15 mg",
                TitleMatch::Renumbered,
            ),
            (
                "Harbour dues to rise",
                "Cooling caps",
                TitleMatch::Different,
            ),
            ("#NAME?", "-80 freezers", TitleMatch::Missing),
        ] {
            assert_eq!(compare(in_file, stored), likeness, "{in_file}");
        }
    }
}
