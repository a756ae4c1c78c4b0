//! Web of Science's tagged plain text.

use super::tagged::{Fields, page_range};
use super::{ImportError, push_limited};
use crate::domain::record::{Document, Kind, Record};
use crate::formats::dates;
use crate::formats::decode::numbered_lines;
use crate::formats::entry::Entry;

const NAMES: &[(&str, &str)] =
    &[("UT", "accession_number"), ("SN", "issn"), ("LA", "language"), ("PU", "publisher")];

pub fn read(text: &str) -> Result<Vec<Entry>, ImportError> {
    let (mut entries, mut fields) = (Vec::new(), Fields::default());
    for (_, line) in numbered_lines(text) {
        let (tag, value) = line.trim_start_matches('\u{feff}').split_once(' ').unwrap_or((line, ""));
        match tag {
            "FN" | "VR" | "EF" => {}
            "ER" => push_limited(&mut entries, entry(std::mem::take(&mut fields)))?,
            _ if tag.len() == 2 && tag.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit()) => {
                if tag == "PT" && fields.has("PT") {
                    push_limited(&mut entries, entry(std::mem::take(&mut fields)))?;
                }
                fields.push(tag, value);
            }
            _ => fields.continue_last(line),
        }
    }
    entries.extend((!fields.is_empty()).then(|| entry(fields)));
    Ok(entries)
}

fn entry(mut fields: Fields) -> Entry {
    let kind = if fields.take_first(&["PT"]).trim() == "P" { Kind::Patent } else { Kind::Paper };
    let mut record = Record { kind, ..Record::default() };
    record.title = fields.take_first(&["TI"]);
    record.summary = fields.take_first(&["AB"]).replace('\n', " ");
    record.outlet = fields.take_first(&["SO"]);
    record.doi = fields.take_first(&["DI"]);
    let (day, year) = (fields.take_first(&["PD"]), fields.take_first(&["PY"]));
    record.date = dates::parse(&format!("{day} {year}"));
    let details = &mut record.details;
    let (full, short) = (fields.take_lines(&["AF"]), fields.take_lines(&["AU"]));
    details.authors = if full.is_empty() { short } else { full };
    details.keywords = fields.take_all(&["DE", "ID"]).join(";").split(';').map(str::to_owned).collect();
    details.references = fields.take_lines(&["CR"]);
    details.volume = fields.take_first(&["VL"]);
    details.issue = fields.take_first(&["IS"]);
    details.pages = page_range(&fields.take_first(&["BP", "AR"]), &fields.take_first(&["EP"]));
    Document::from(fields.finish(record, "wos", NAMES)).into()
}
