//! Whether the `key` of a row is this project's. Every project counts from 1, so the content must confirm it.

use super::summary::RowReference;
use super::titles::{self, TitleMatch};
use crate::app::project::versions;
use crate::domain::fields::Field;
use crate::domain::groups::Groups;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, Record};
use crate::domain::text::words;
use crate::formats::entry::Entry;
use crate::formats::markup::to_text;
use crate::store::Project;
use anyhow::Result;
use rustc_hash::FxHashSet;

/// Exports and spreadsheets cut long texts, so only this many words are compared.
const OPENING_WORDS: usize = 40;
/// Another project may have "Editorial" at the same key, but not this many different titles.
const TITLES_BEYOND_CHANCE: usize = 3;

pub(super) struct Keyed {
    /// For each row, the record whose key it was confirmed to have.
    pub records: Vec<Option<RecordId>>,
    /// In a file that is an export of this project, the rows whose key was not confirmed.
    pub wrong: Vec<RowReference>,
}

/// How sure it is that a row is the record with its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Different,
    /// Enough only among rows that are mostly ours.
    Possible,
    /// Has its title, but one other thing differs. Several such rows are no coincidence.
    SameTitle,
    /// Enough unless the other rows are mostly not ours.
    Likely,
    Certain,
}

struct Graded {
    record: RecordId,
    grade: Grade,
}

pub(super) fn confirm(project: &Project, groups: &Groups, entries: &[Entry]) -> Result<Keyed> {
    let mut graded = Vec::with_capacity(entries.len());
    for entry in entries {
        graded.push(grade_row(project, groups, entry)?);
    }
    let count = |grade| {
        graded
            .iter()
            .flatten()
            .filter(|row| row.grade == grade)
            .count()
    };
    let mut ours = count(Grade::Certain) + count(Grade::Likely);
    let mut doubtful = count(Grade::Possible);
    if distinct_same_titles(entries, &graded) >= TITLES_BEYOND_CHANCE {
        ours += count(Grade::SameTitle);
    } else {
        doubtful += count(Grade::SameTitle);
    }
    let different = count(Grade::Different);
    let needed = if ours < different {
        Grade::Certain
    } else if ours > different && ours >= different + doubtful {
        Grade::Possible
    } else {
        Grade::Likely
    };
    let is_our_export = ours > 0 && needed != Grade::Certain;
    let mut keyed = Keyed {
        records: Vec::new(),
        wrong: Vec::new(),
    };
    for (entry, graded) in entries.iter().zip(graded) {
        match graded {
            Some(Graded { record, grade }) if grade >= needed => keyed.records.push(Some(record)),
            Some(Graded { record, .. }) if is_our_export => {
                keyed.records.push(None);
                keyed.wrong.push(RowReference {
                    line: entry.line,
                    key: record,
                });
            }
            _ => keyed.records.push(None),
        }
    }
    Ok(keyed)
}

fn distinct_same_titles(entries: &[Entry], graded: &[Option<Graded>]) -> usize {
    let mut titles = FxHashSet::default();
    for (entry, graded) in entries.iter().zip(graded) {
        if graded
            .as_ref()
            .is_some_and(|row| row.grade >= Grade::SameTitle)
        {
            titles.insert(&entry.document.record.title);
        }
    }
    titles.len()
}

/// `None` where the row has no key, or the project no such record.
fn grade_row(project: &Project, groups: &Groups, entry: &Entry) -> Result<Option<Graded>> {
    let Some(identity) = entry.identity else {
        return Ok(None);
    };
    let record = RecordId(identity.key);
    let Some(stored) = project.document(record)? else {
        return Ok(None);
    };
    let row = &entry.document.record;
    let mut best = grade(row, &stored);
    // The row of a record with copies shows them taken together.
    if best < Grade::Certain && !groups.copies(record).is_empty() {
        best = best.max(grade(row, &versions::merged(project, groups, record)?));
    }
    Ok(Some(Graded {
        record,
        grade: best,
    }))
}

/// Dates are left out: spreadsheets rewrite them, and many records share one.
fn grade(row: &Record, stored: &Document) -> Grade {
    let signs = [
        identifiers(row, &stored.record),
        abstracts(row, stored),
        authors(row, &stored.record),
    ];
    let agreeing = signs.iter().filter(|&&sign| sign == Sign::Agrees).count();
    let differing = signs.iter().filter(|&&sign| sign == Sign::Differs).count();
    match titles::compare(&row.title, &stored.record.title) {
        TitleMatch::Same | TitleMatch::Respelt if agreeing > differing => Grade::Certain,
        TitleMatch::Same | TitleMatch::Respelt if differing == 0 => Grade::Likely,
        TitleMatch::Same | TitleMatch::Respelt if differing == 1 => Grade::SameTitle,
        _ if differing > 0 => Grade::Different,
        TitleMatch::Missing if agreeing > 0 => Grade::Likely,
        TitleMatch::Extended | TitleMatch::Reworded | TitleMatch::Different if agreeing > 1 => {
            Grade::Likely
        }
        TitleMatch::Extended => Grade::Possible,
        TitleMatch::Reworded | TitleMatch::Renumbered if agreeing > 0 => Grade::Possible,
        _ => Grade::Different,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Agrees,
    Differs,
    /// One side lacks it.
    Unknown,
}

fn identifiers(row: &Record, stored: &Record) -> Sign {
    let numbers = Field::ALL
        .iter()
        .copied()
        .filter(|field| field.definition().is_identifier);
    let mut sign = Sign::Unknown;
    for field in numbers.chain([Field::Url, Field::Link]) {
        let theirs = row.get(field);
        let ours = stored.get(field);
        if theirs.is_empty() || ours.is_empty() {
            continue;
        }
        if theirs.eq_ignore_ascii_case(&ours) {
            return Sign::Agrees;
        }
        sign = Sign::Differs;
    }
    sign
}

/// RIS has the article's text in place of the abstract.
fn abstracts(row: &Record, stored: &Document) -> Sign {
    let theirs = opening(&row.summary);
    let ours = [opening(&stored.record.summary), opening(&stored.text.body)];
    if theirs.is_empty() || ours.iter().all(Vec::is_empty) {
        Sign::Unknown
    } else if ours.contains(&theirs) {
        Sign::Agrees
    } else {
        Sign::Differs
    }
}

fn opening(text: &str) -> Vec<String> {
    // Format 1 stored markup.
    words(&to_text(text))
        .take(OPENING_WORDS)
        .map(str::to_lowercase)
        .collect()
}

/// By the words of the first name in any order, since "Una Hesk" may return as "Hesk, Una".
fn authors(row: &Record, stored: &Record) -> Sign {
    let first_authors = row
        .details
        .authors
        .first()
        .zip(stored.details.authors.first());
    let Some((theirs, ours)) = first_authors else {
        return Sign::Unknown;
    };
    let sorted = |name: &str| {
        let mut words = opening(name);
        words.sort();
        words
    };
    if sorted(theirs) == sorted(ours) {
        Sign::Agrees
    } else {
        Sign::Differs
    }
}
