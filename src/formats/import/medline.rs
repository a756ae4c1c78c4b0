//! One record in the MEDLINE format (.nbib), as PubMed and ERIC write it.

use super::detect::is_address;
use super::line_warnings::LineWarnings;
use super::tagged::TaggedValues;
use super::values::{TextFormat, read_date};
use crate::domain::fields::Field;
use crate::domain::record::{Document, Kind, Record};
use crate::formats::entry::Entry;

/// These hold a DOI, an address or a publisher's own number.
const LOCATION_TAGS: [&str; 2] = ["LID", "AID"];

fn tags(field: Field) -> &'static [&'static str] {
    field.definition().medline
}

pub(super) fn entry(mut fields: TaggedValues, line_warnings: &mut LineWarnings) -> Entry {
    let line = fields.first_line();
    let mut record = Record {
        kind: Kind::Paper,
        ..Record::default()
    };
    fields.take_simple_fields(&mut record, tags);
    if let Some(&tag) = tags(Field::Abstract).iter().find(|tag| fields.has(tag)) {
        let paragraphs: Vec<String> = fields
            .take_all(&[tag])
            .iter()
            .map(|text| text.replace('\n', " "))
            .collect();
        record.summary = paragraphs.join("\n");
    }
    let written = fields.take_first(tags(Field::Date));
    record.date = read_date(&written, &mut record, line.unwrap_or(0), line_warnings);
    let found = LOCATION_TAGS
        .iter()
        .flat_map(|tag| fields.values(tag))
        .find_map(doi);
    if let Some(found) = found {
        fields.take_if(&LOCATION_TAGS, |location| {
            doi(location).as_ref() == Some(&found)
        });
        record.doi = found;
    }
    if fields.values("LID").next().is_some_and(is_address) {
        record.set_address(fields.take_first(&["LID"]));
    }
    record.details.authors = fields.take_authors(tags(Field::Authors), &["CN"]);
    record.details.keywords = fields.take_all(tags(Field::Keywords));
    let mut record = TextFormat::Markup.record_to_text(record);
    // ERIC writes "ISSN - EISSN-1234-5678".
    for number in fields.take_all(&["ISSN", "ISBN"]) {
        record.add(
            Field::Issn,
            number.trim_start_matches(|character: char| {
                character.is_ascii_uppercase() || character == '-'
            }),
        );
    }
    fields.unwrap_lines();
    fields.finish(
        &mut record,
        "medline_",
        TextFormat::Markup,
        Field::fact_in_medline,
    );
    Entry {
        line,
        ..Document::from(record.cleaned()).into()
    }
}

fn doi(location: &str) -> Option<String> {
    let location = location.replace('\n', "");
    match location.strip_suffix("[doi]") {
        Some(doi) => Some(doi.to_owned()),
        None if location.contains("doi.org/") => Some(location),
        None => None,
    }
}
