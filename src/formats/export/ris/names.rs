//! Authors as reference managers read them: `Family, Given`, or an organisation with a comma after it.

use crate::domain::fields::Field;
use crate::domain::record::{Kind, Record};
use crate::domain::text::folded;

#[rustfmt::skip]
const ORGANISATION_WORDS: &[&str] = &[
    "academy", "administration", "agency", "alliance", "association", "authority", "board",
    "bureau", "center", "centers", "centre", "centres", "collaboration", "collaborative",
    "collaborators", "college", "commission", "committee", "company", "consortium", "corporation",
    "council", "department", "desk", "editorial", "editors", "federation", "foundation", "group",
    "health", "hospital", "initiative", "institut", "institute", "institutes", "investigators",
    "laboratories", "laboratory", "media", "medical", "ministry", "network", "news", "newsroom",
    "newswire", "office", "organisation", "organization", "panel", "pharmaceuticals", "programme",
    "redaktion", "rédaction", "redacción", "research", "service", "services", "society", "staff",
    "study", "taskforce", "team", "technologies", "therapeutics", "trialists", "trust",
    "universidad", "university", "universität", "université", "for", "the", "associated", "agence",
];
const COMPANY_ENDINGS: &[&str] = &["corp", "gmbh", "inc", "llc", "ltd", "limited", "plc"];
/// What follows a name in a byline.
const ROLES: &[&str] = &[
    "columnist",
    "contributor",
    "correspondent",
    "editor",
    "journalist",
    "reporter",
    "writer",
];
const TITLES: &[&str] = &["by", "dr", "mr", "mrs", "ms", "prof", "professor", "sir"];
const DEGREES: &[&str] = &["dphil", "md", "mph", "msc", "phd", "rn"];
const SUFFIXES: &[&str] = &["jr", "sr", "2nd", "3rd", "ii", "iii"];
#[rustfmt::skip]
const PARTICLES: &[&str] = &[
    "al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el",
    "la", "le", "st", "ten", "ter", "van", "von", "zu",
];
/// A name with more words than this, particles aside, is no person's.
const MAX_NAME_WORDS: usize = 4;
const MAX_INITIALS: usize = 4;
const VOWELS: [char; 5] = ['A', 'E', 'I', 'O', 'U'];

pub(super) fn for_ris(record: &Record) -> Vec<String> {
    let mut names = Vec::new();
    for author in &record.details.authors {
        let author = without_label(author);
        if record.kind == Kind::News && !is_organisation(without_role(author), record) {
            names.extend(byline(author).into_iter().map(|name| written(name, record)));
        } else {
            names.push(written(author, record));
        }
    }
    names
}

fn is_among(list: &[&str], word: &str) -> bool {
    let word = word.trim_matches(['.', ',']).to_lowercase();
    list.contains(&word.as_str())
}

fn has_word(list: &[&str], text: &str) -> bool {
    text.split(' ').any(|word| is_among(list, word))
}

/// Without Espacenet's `[GB]` or Scopus's `(57200000000)`.
fn without_label(name: &str) -> &str {
    let Some((bare, label)) = name.rsplit_once(['[', '(']) else {
        return name;
    };
    let is_country = label.len() == "GB]".len() && label.ends_with(']');
    let is_number = label
        .strip_suffix(')')
        .is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_digit()));
    if (is_country || is_number) && !bare.trim().is_empty() {
        bare.trim_end()
    } else {
        name
    }
}

/// Without the ", health editor" or ", PhD" after a whole name.
fn without_role(byline: &str) -> &str {
    match byline.split_once(", ") {
        Some((name, role))
            if name.contains(' ') && (has_word(ROLES, role) || has_word(DEGREES, role)) =>
        {
            name
        }
        _ => byline,
    }
}

/// The people in "Ann Ash, Bo Birch and Cy Cole".
fn byline(text: &str) -> Vec<&str> {
    let text = without_role(text);
    if !text.contains(" and ") && !text.contains(" & ") {
        return vec![text];
    }
    let people = text
        .split(" and ")
        .flat_map(|part| part.split(" & "))
        .flat_map(|part| part.split(", "));
    let people: Vec<&str> = people.map(|name| name.trim_end_matches(',')).collect();
    if people.iter().all(|name| name.contains(' ')) {
        people
    } else {
        vec![text]
    }
}

fn is_organisation(name: &str, record: &Record) -> bool {
    // "Board, Anna" and "Board AB" are people.
    let before_comma = name.split(',').next().unwrap_or(name);
    let long_words = before_comma
        .split(' ')
        .filter(|word| !is_initials(word) || word.len() > 2)
        .count();
    let is_acronym_first = name
        .split_once(' ')
        .is_some_and(|(first, _)| is_initials(first));
    let is_named = |other: &str| folded(without_label(other)) == folded(name);
    let sounds_like_one =
        (long_words > 1 || is_acronym_first) && has_word(ORGANISATION_WORDS, before_comma);
    let is_outlet = record.kind == Kind::News && is_named(&record.outlet);
    // A patent's applicant may be a person.
    let is_sponsor = record.kind != Kind::Patent
        && record
            .items(Field::Organisation)
            .iter()
            .any(|other| is_named(other));
    name.ends_with(',')
        || has_word(COMPANY_ENDINGS, name)
        || sounds_like_one
        || is_outlet
        || is_sponsor
}

/// Zotero parts a name at its first comma.
fn as_organisation(name: &str) -> String {
    format!("{},", name.replace(',', "").trim_end())
}

fn is_initials(word: &str) -> bool {
    let letters = word
        .chars()
        .filter(|character| !matches!(character, '.' | '-'));
    (1..=MAX_INITIALS).contains(&letters.clone().count())
        && letters.into_iter().all(char::is_uppercase)
}

fn written(name: &str, record: &Record) -> String {
    if is_organisation(name, record) {
        return as_organisation(name);
    }
    // Scripts without capitals have their own orders of names.
    if name.contains(',') || !name.contains(char::is_uppercase) || !name.contains(' ') {
        return name.to_owned();
    }
    let mut words: Vec<&str> = name.split(' ').collect();
    while words.len() > 2 && is_among(TITLES, words[0]) {
        words.remove(0);
    }
    let mut suffix = String::new();
    if words.len() > 2
        && let Some(word) = words.pop_if(|word| is_among(SUFFIXES, word))
    {
        suffix = format!(", {word}");
    }
    let proper = words
        .iter()
        .filter(|word| !is_among(PARTICLES, word) && !is_initials(word))
        .count();
    let has_other_signs = |word: &&str| {
        word.contains(|character: char| character.is_ascii_digit() || "&@/:".contains(character))
    };
    if proper > MAX_NAME_WORDS
        || words.iter().any(has_other_signs)
        || words.iter().any(|word| matches!(*word, "and" | "of"))
    {
        return as_organisation(name);
    }
    format!("{}{suffix}", person(&words, record.kind))
}

/// `words` has two or more.
fn person(words: &[&str], kind: Kind) -> String {
    let last = words.len() - 1;
    let in_capitals = !words.iter().any(|word| word.contains(char::is_lowercase));
    if in_capitals && kind == Kind::Patent {
        // Patent offices put the family name first.
        let end = words[..last]
            .iter()
            .position(|word| !is_among(PARTICLES, word))
            .unwrap_or(last - 1);
        return format!(
            "{}, {}",
            words[..=end].join(" "),
            words[end + 1..].join(" ")
        );
    }
    // "Marlow AB" ends in initials. "Anna CHEN", "JANE DOE" and the byline "Anna LI" end in a family name.
    let shortest_name = match kind {
        Kind::News => 2,
        _ if in_capitals => 3,
        _ => MAX_INITIALS,
    };
    let is_name = |word: &str| {
        word.chars().count() >= shortest_name && word.contains(VOWELS) && !word.contains(['.', '-'])
    };
    let ends_in_initials = |word: &&&str| is_initials(word) && !is_name(word);
    let initials = words[1..].iter().rev().take_while(ends_in_initials).count();
    if initials > 0 {
        let (family, given) = words.split_at(words.len() - initials);
        return format!("{}, {}", family.join(" "), with_stops(&given.concat()));
    }
    let particle = words[1..last]
        .iter()
        .position(|word| is_among(PARTICLES, word));
    let (given, family) = words.split_at(particle.map_or(last, |at| at + 1));
    format!("{}, {}", family.join(" "), given.join(" "))
}

/// A citation style would take `AB` for a name, and shorten it to `A.`
fn with_stops(initials: &str) -> String {
    let mut written = String::new();
    for character in initials.chars().filter(|&character| character != '.') {
        written.push(character);
        if character != '-' {
            written.push('.');
        }
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(kind: Kind, author: &str) -> String {
        let mut record = Record {
            kind,
            outlet: "Fen Post".into(),
            ..Record::default()
        };
        record.details.authors = vec![author.into()];
        for_ris(&record).join(" | ")
    }

    #[test]
    fn authors_of_papers() {
        for (given, wanted) in [
            ("Marlow AB", "Marlow, A.B."),
            ("Marlow A. B.", "Marlow, A.B."),
            ("van der Quist J-P", "van der Quist, J.-P."),
            ("Marlow AB Jr", "Marlow, A.B., Jr"),
            ("Board AB", "Board, A.B."),
            ("Board, Anna", "Board, Anna"),
            ("A. B. Marlow", "Marlow, A. B."),
            ("JANE DOE", "DOE, JANE"),
            ("MARLOW AB", "MARLOW, A.B."),
            ("Anna CHEN", "CHEN, Anna"),
            ("Peter van der Quist", "van der Quist, Peter"),
            ("Marlow, Anna (57200000000)", "Marlow, Anna"),
            ("ZOLP Study Group", "ZOLP Study Group,"),
            ("Ostrelle, Inc.", "Ostrelle Inc.,"),
            ("Optiva Imaging,", "Optiva Imaging,"),
            ("山田 太郎", "山田 太郎"),
        ] {
            assert_eq!(names(Kind::Paper, given), wanted);
        }
    }

    #[test]
    fn bylines_and_inventors() {
        assert_eq!(
            names(Kind::News, "By Pell Ashgrove, Health Editor"),
            "Ashgrove, Pell"
        );
        assert_eq!(
            names(Kind::News, "Ann Ash and Dr Bo Birch"),
            "Ash, Ann | Birch, Bo"
        );
        assert_eq!(names(Kind::News, "Fen Post"), "Fen Post,");
        assert_eq!(names(Kind::News, "Fen Post Staff"), "Fen Post Staff,");
        assert_eq!(
            names(Kind::Patent, "VAN PELLAM RUDI [GB]"),
            "VAN PELLAM, RUDI"
        );
    }
}
