//! PubMed's MEDLINE format (.nbib).

use super::tagged::Fields;
use super::{ImportError, push_limited};
use crate::domain::record::{Document, Kind, Record};
use crate::formats::dates;
use crate::formats::decode::numbered_lines;
use crate::formats::entry::Entry;

const NAMES: &[(&str, &str)] =
    &[("PMID", "pmid"), ("IS", "issn"), ("LA", "language"), ("PT", "publication_type")];

/// Splits `TI  - value`, where the tag is padded to four characters.
fn tag_and_value(line: &str) -> Option<(&str, &str)> {
    let (padded, rest) = line.trim_start_matches('\u{feff}').split_at_checked(4)?;
    let tag = padded.trim_end();
    let is_tag = tag.len() >= 2 && tag.bytes().all(|byte| byte.is_ascii_uppercase());
    rest.strip_prefix('-').filter(|_| is_tag).map(|value| (tag, value))
}

pub fn read(text: &str) -> Result<Vec<Entry>, ImportError> {
    let (mut entries, mut fields) = (Vec::new(), Fields::default());
    for (_, line) in numbered_lines(text) {
        let Some((tag, value)) = tag_and_value(line) else {
            fields.continue_last(line);
            continue;
        };
        if tag == "PMID" && !fields.is_empty() {
            push_limited(&mut entries, entry(std::mem::take(&mut fields)))?;
        }
        fields.push(tag, value);
    }
    entries.push(entry(fields));
    Ok(entries)
}

fn entry(mut fields: Fields) -> Entry {
    let mut record = Record { kind: Kind::Paper, ..Record::default() };
    record.title = fields.take_first(&["TI", "BTI", "TT"]);
    let abstracts = fields.take_all(if fields.has("AB") { &["AB"] } else { &["OAB"] });
    record.summary = abstracts.iter().map(|text| text.replace('\n', " ")).collect::<Vec<_>>().join("\n");
    record.outlet = fields.take_first(&["JT", "TA", "BTI"]);
    record.date = dates::parse(&fields.take_first(&["DP"]));
    let ids = fields.take_all(&["LID", "AID"]);
    record.doi =
        ids.iter().find_map(|id| id.trim().strip_suffix("[doi]")).unwrap_or_default().replace('\n', "");
    let details = &mut record.details;
    let (full, short) = (fields.take_all(&["FAU", "CN"]), fields.take_all(&["AU"]));
    details.authors = if full.is_empty() { short } else { full };
    details.keywords = fields.take_all(&["MH", "OT"]);
    details.volume = fields.take_first(&["VI"]);
    details.issue = fields.take_first(&["IP"]);
    details.pages = fields.take_first(&["PG"]);
    Document::from(fields.finish(record, "medline", NAMES)).into()
}
