//! The fields and columns that a row adds to a known record. No value is ever replaced.

use super::Import;
use super::recognise::letters;
use super::titles::{self, TitleMatch};
use crate::domain::fields::{Field, plain_name};
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, FullText};
use crate::domain::text::digest;
use crate::formats::export::columns::OWN_COLUMNS;
use crate::formats::export::event::is_event_column;
use crate::formats::export::scan::SCAN_COLUMNS;
use crate::formats::import::DATE_AS_WRITTEN;
use crate::store::{BroughtPart, Part, Project};
use anyhow::Result;
use std::borrow::Cow;

/// How readers rename a column whose name our exports use.
const RENAMED: &str = "original ";
/// Exports and spreadsheets cut long cells, so only this many letters are compared.
const COMPARED_LETTERS: usize = 200;

/// Says whether the record gained anything.
pub(super) fn add_from_known_row(
    import: &Import<'_>,
    record: RecordId,
    row: &Document,
) -> Result<bool> {
    let project = import.project;
    let stored = project.document(record)?.unwrap_or_default();
    for part in parts_of(&stored) {
        let is_from_a_column = match &part {
            Part::Column(_) => true,
            Part::Field(field) => field.definition().is_fact,
            Part::Text => false,
        };
        if is_from_a_column
            && value(row, &part).is_empty()
            && !project.is_part_credited(record, &part)?
        {
            project.credit_part_to_earlier(import.id, &brought(record, &stored, part))?;
        }
    }
    add(import, record, &stored, row, parts_of(row))
}

pub(super) struct Returned {
    pub filled_in: bool,
    /// The row has another title, or another value in a column.
    pub is_edited: bool,
}

/// `exported` is the record with its copies, as its row showed it.
pub(super) fn add_from_returned_row(
    import: &Import<'_>,
    record: RecordId,
    exported: &Document,
    row: &Document,
) -> Result<Returned> {
    let mut parts = parts_of(row);
    parts
        .retain(|part| !matches!(part, Part::Column(name) if is_written_by_export(name, exported)));
    let stored = import.project.document(record)?.unwrap_or_default();
    let is_edited = is_edited(exported, row, &parts) && is_edited(&stored, row, &parts);
    Ok(Returned {
        filled_in: add(import, record, exported, row, parts)?,
        is_edited,
    })
}

fn is_edited(known: &Document, row: &Document, parts: &[Part]) -> bool {
    let opening = |text: &str| {
        letters(text)
            .chars()
            .take(COMPARED_LETTERS)
            .collect::<String>()
    };
    let differs = |part: &Part| {
        let ours = value(known, part);
        let theirs = value(row, part);
        !ours.is_empty() && ours != theirs && opening(&ours) != opening(&theirs)
    };
    let title = titles::compare(&row.record.title, &known.record.title);
    !matches!(title, TitleMatch::Same | TitleMatch::Missing)
        || parts
            .iter()
            .any(|part| matches!(part, Part::Column(_)) && differs(part))
}

/// A reader carries such columns when too few are left for it to know the table as our export.
fn is_written_by_export(column: &str, exported: &Document) -> bool {
    let is_own = |name: &str| {
        OWN_COLUMNS
            .iter()
            .any(|own| plain_name(own) == plain_name(name))
    };
    column == DATE_AS_WRITTEN
        || SCAN_COLUMNS.contains(&column.strip_prefix(RENAMED).unwrap_or(column))
        || is_event_column(column.strip_prefix(RENAMED).unwrap_or(column))
        || column.strip_prefix(RENAMED).is_some_and(is_own)
        || exported
            .record
            .details
            .facts
            .keys()
            .any(|fact| fact.column() == column)
}

/// Fills in what `known` lacks, and notes that the row also has what other imports filled in.
fn add(
    import: &Import<'_>,
    record: RecordId,
    known: &Document,
    row: &Document,
    parts: Vec<Part>,
) -> Result<bool> {
    let project = import.project;
    let mut lacking = Vec::new();
    for part in parts {
        let ours = value(known, &part);
        if ours.is_empty() {
            lacking.push(part);
        } else if ours == value(row, &part) && project.is_part_credited(record, &part)? {
            project.credit_part(import.id, &brought(record, known, part))?;
        }
    }
    if lacking.is_empty() {
        return Ok(false);
    }
    let mut filled = Vec::new();
    let has_changed = project.change_record(record, |stored| {
        for part in lacking {
            if value(stored, &part).is_empty() {
                copy(row, stored, &part);
                filled.push(brought(record, stored, part));
            }
        }
    })?;
    for part in &filled {
        project.credit_part(import.id, part)?;
    }
    Ok(has_changed)
}

/// Empties the parts, which come in the order of their records, unless their values were replaced since.
pub(super) fn remove(project: &Project, parts: &[BroughtPart]) -> Result<()> {
    for of_record in parts.chunk_by(|a, b| a.record == b.record) {
        project.change_record(of_record[0].record, |stored| {
            for brought in of_record {
                if digest(&value(stored, &brought.part)) == brought.value_digest {
                    copy(&Document::default(), stored, &brought.part);
                }
            }
        })?;
    }
    Ok(())
}

fn brought(record: RecordId, document: &Document, part: Part) -> BroughtPart {
    BroughtPart {
        record,
        value_digest: digest(&value(document, &part)),
        part,
    }
}

/// Those that have a value.
fn parts_of(document: &Document) -> Vec<Part> {
    let mut parts: Vec<Part> = Field::ALL.iter().copied().map(Part::Field).collect();
    parts.push(Part::Text);
    parts.retain(|part| !value(document, part).is_empty());
    parts.extend(
        document
            .record
            .details
            .extra
            .iter()
            .map(|(name, _)| Part::Column(name.clone())),
    );
    parts
}

fn value<'a>(document: &'a Document, part: &Part) -> Cow<'a, str> {
    match part {
        Part::Field(field) => document.record.get(*field),
        Part::Column(name) => document
            .record
            .details
            .carried(name)
            .unwrap_or_default()
            .into(),
        Part::Text => Cow::from(&document.text.body),
    }
}

fn copy(from: &Document, to: &mut Document, part: &Part) {
    let value = value(from, part);
    match part {
        Part::Field(field) => to.record.set(*field, &value),
        Part::Column(name) if value.is_empty() => {
            to.record.details.extra.retain(|(column, _)| column != name)
        }
        Part::Column(name) => to
            .record
            .details
            .extra
            .push((name.clone(), value.into_owned())),
        Part::Text => to.text = FullText::clone(&from.text),
    }
}
