//! Publications about another one, which often repeat its title: retraction notices, errata and comments.

use super::identifiers::cited_in;
use crate::domain::fields::{Field, Retraction};
use crate::domain::record::Record;
use crate::domain::text::folded;
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Retraction,
    Correction,
    Comment,
    Reply,
    /// Classed as a comment by one database, as another may not class the same letter.
    Labelled,
}

const NAMES: &str = "retraction|errat(?:um|a)|corrigend(?:um|a)|correction|addendum|expression of concern\
                     |comment(?:s|ary)?|reply|response|re";

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("NAMES", NAMES)).expect("a valid pattern")
}

/// "Correction of squint" and "Response to treatment" are subjects, so most openings need a colon or a quotation.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^[^a-z0-9]*(?:(?:publisher|author|editor|editorial)'?s?'? |(?:notice|statement) of |in |a )?",
        r#"(?:(NAMES)(?: note| notice| statement)?(?: to| on| for| of| regarding)? ?(?:[:."'\[\]]| -|$)"#,
        r"|(retraction|erratum|corrigendum|correction|addendum|reply)(?: note| notice)? to ",
        r"|(retraction) (?:note|notice|statement) |(comment(?:s|ary)?) on )",
    ))
});

/// "[Erratum appears in ...]" stands on the paper itself, and is not one of these.
static ENDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"[\[(](NAMES)(?: note| notice)?(?:[\])]| (?:of|to|on|for) ).*$",
        r"|(?:[:.?] | -+ ?|--)(?:(?:the )?author'?s?'? |in |a )?(NAMES)\.?$",
        r"|\((vol) [0-9]+, pg .*$",
    ))
});

/// What is added to the title of the retracted paper itself.
static RETRACTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^[^a-z0-9]*(?:retracted|withdrawn)(?: article| paper| chapter| publication)? ?(?:[:.\])]|-+ )|^retracted ",
        r"|[\[(](?:retracted|withdrawn|retraction in)[ .:\])].*$",
    ))
});

/// A lower-case title, taken apart.
pub struct Heading {
    pub notice: Option<Notice>,
    /// The title of the work that it is, or is about.
    pub subject: String,
}

pub fn read(title: &str) -> Heading {
    let mut subject = RETRACTED.replace_all(title, "").into_owned();
    let mut notice = None;
    for pattern in [&ENDING, &OPENING] {
        if !pattern.is_match(&subject) {
            continue;
        }
        let Some(found) = pattern.captures(&subject) else {
            continue;
        };
        let name = found
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map_or("", |name| name.as_str());
        notice = Some(match name {
            _ if found[0].starts_with("[comment") => Notice::Labelled,
            "retraction" => Notice::Retraction,
            "comment" | "comments" | "commentary" | "re" => Notice::Comment,
            "reply" | "response" => Notice::Reply,
            _ => Notice::Correction,
        });
        let rest = pattern.replace(&subject, "").into_owned();
        // "Erratum" alone is all the title there is.
        if rest.contains(char::is_alphanumeric) {
            subject = rest;
        }
    }
    Heading { notice, subject }
}

/// What the record is, by its facts, its title or its publication type.
pub fn of_record(record: &Record, by_title: Option<Notice>) -> Option<Notice> {
    let types: Vec<String> = record
        .items(Field::PublicationType)
        .iter()
        .map(|name| folded(name))
        .collect();
    let has_type = |names: &[&str]| types.iter().any(|name| names.contains(&name.as_str()));
    match record.retraction() {
        Some(Retraction::Notice) => Some(Notice::Retraction),
        Some(Retraction::Retracted) if by_title == Some(Notice::Retraction) => None,
        _ if by_title.is_some() => by_title,
        _ if has_type(&["published erratum", "erratum", "correction"]) => Some(Notice::Correction),
        _ if has_type(&["comment"]) => Some(Notice::Labelled),
        _ => None,
    }
}

/// The keys of the paper that a retraction notice names.
pub fn retracted_keys(notice: &Record) -> Vec<String> {
    // A notice's text may also cite the work that was copied, so only its formula counts.
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)(?:retracts the article|retraction (?:note )?(?:to|of):).{0,200}")
    });
    let mut keys = cited_in(&notice.get(Field::RetractionOf));
    keys.extend(cited_in(&notice.title));
    if let Some(formula) = FORMULA.find(&notice.summary) {
        keys.extend(cited_in(formula.as_str()).into_iter().take(1));
    }
    keys
}
