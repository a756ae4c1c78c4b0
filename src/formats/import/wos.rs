//! Web of Science's tagged plain text.

use super::contents::Contents;
use super::cursor::Cursor;
use super::delimited::Tables;
use super::detect::{self, Opening};
use super::line_warnings::LineWarnings;
use super::skipped::SkipReason;
use super::tagged::{NO_END, TaggedValues};
use super::values::{TextFormat, page_range, read_date};
use super::wos_line::{is_framing, tag_and_value};
use super::{Format, ImportError};
use crate::domain::fields::Field;
use crate::domain::record::{Document, Kind, Record};
use crate::formats::entry::Entry;

/// Reads up to the first thing that is in another format.
pub(super) fn read(
    cursor: &mut Cursor<'_>,
    tables: &mut Tables<'_>,
    contents: &mut Contents,
) -> Result<(), ImportError> {
    let mut fields = TaggedValues::default();
    loop {
        let after_gap = cursor.skip_blank_lines();
        let line = cursor.line();
        let continues = line.starts_with([' ', '\t']) && !fields.is_empty();
        if cursor.is_at_end() || (!continues && opens_other(*cursor, &fields, tables)) {
            return close_unended(fields, contents);
        }

        match tag_and_value(line) {
            _ if is_framing(line) => contents.skip(cursor.number, SkipReason::Framing),
            Some(("ER", rest)) if rest.trim().is_empty() => {
                close(std::mem::take(&mut fields), contents)?
            }
            Some((tag, value)) => {
                if tag == "PT" && fields.has("PT") {
                    close_unended(std::mem::take(&mut fields), contents)?;
                }
                fields.push(tag, value, cursor.number, after_gap);
                if let Some(next) = fields.split_at_second_title(&["PT"]) {
                    close_unended(std::mem::replace(&mut fields, next), contents)?;
                }
            }
            None if fields.is_empty() || (after_gap && !continues) => {
                contents.skip(cursor.number, SkipReason::OutsideRecords);
            }
            None => fields.continue_last(line),
        }
        cursor.next_line();
    }
}

fn opens_other(cursor: Cursor<'_>, fields: &TaggedValues, tables: &mut Tables<'_>) -> bool {
    match detect::opening(cursor) {
        Some(Opening::WebOfScience) => false,
        Some(_) => true,
        None if fields.is_empty() => tables.next(cursor).is_some(),
        None => tables.opens_here(cursor),
    }
}

fn close_unended(fields: TaggedValues, contents: &mut Contents) -> Result<(), ImportError> {
    if let Some(line) = fields.first_line() {
        contents.line_warnings.note(line, NO_END);
    }
    close(fields, contents)
}

fn close(fields: TaggedValues, contents: &mut Contents) -> Result<(), ImportError> {
    if fields.is_empty() {
        return Ok(());
    }
    let entry = entry(fields, &mut contents.line_warnings);
    contents.add_entry(Format::WebOfScience, entry)
}

fn tags(field: Field) -> &'static [&'static str] {
    field.definition().wos
}

fn entry(mut fields: TaggedValues, line_warnings: &mut LineWarnings) -> Entry {
    let line = fields.first_line();
    let codes = fields.take_if(&["PT"], |code| code.len() == 1);
    let kind = if codes == ["P"] {
        Kind::Patent
    } else {
        Kind::Paper
    };
    let mut record = Record {
        kind,
        ..Record::default()
    };
    fields.take_simple_fields(&mut record, tags);
    record.summary = fields
        .take_all(tags(Field::Abstract))
        .join(" ")
        .replace('\n', " ");
    let parts: Vec<String> = tags(Field::Date)
        .iter()
        .map(|tag| fields.take_first(&[tag]))
        .collect();
    record.date = read_date(
        &parts.join(" "),
        &mut record,
        line.unwrap_or(0),
        line_warnings,
    );
    fields.split_lines(tags(Field::Authors));
    let keywords = fields.take_all(tags(Field::Keywords)).join(";");
    let details = &mut record.details;
    details.authors = fields.take_authors(tags(Field::Authors), &[]);
    details.keywords = keywords.split(';').map(str::to_owned).collect();
    details.references = fields.take_lines(tags(Field::References));
    details.pages = page_range(&details.pages, &fields.take_first(&["EP"]));
    let mut record = TextFormat::Markup.record_to_text(record);
    fields.finish(&mut record, "wos_", TextFormat::Markup, Field::fact_in_wos);
    Entry {
        line,
        ..Document::from(record.cleaned()).into()
    }
}
