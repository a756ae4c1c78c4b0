//! RIS, as each vendor writes it.

use super::tagged::{Fields, page_range};
use super::{ImportError, notes, push_limited};
use crate::domain::record::{Document, Kind, Record};
use crate::formats::dates;
use crate::formats::decode::numbered_lines;
use crate::formats::entry::Entry;
use crate::formats::export::ris::{CARRIED_TAGS, TYPE_COLUMN, type_code};

const SPACES: [char; 2] = [' ', '\u{a0}'];

/// Splits `TI  - value`. With `loose`, one space before the dash will do; otherwise that is prose ("US - based").
fn tag_and_value(line: &str, loose: bool) -> Option<(&str, &str)> {
    // Files joined end to end have a byte order mark in the middle.
    let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
    let (tag, rest) = line.split_at_checked(2)?;
    // Word processors and mail programs put in their own spaces and dashes.
    let rest = rest.strip_prefix(SPACES)?;
    let value = rest.strip_prefix(SPACES).or(loose.then_some(rest))?.strip_prefix(['-', '–', '—'])?;
    let is_tag =
        tag.starts_with(|c: char| c.is_ascii_alphabetic()) && tag.chars().all(|c| c.is_ascii_alphanumeric());
    is_tag.then_some((tag, value))
}

pub fn starts_record(line: &str) -> bool {
    tag_and_value(line, true).is_some_and(|(tag, _)| tag.eq_ignore_ascii_case("TY"))
}

pub fn read(text: &str, warnings: &mut Vec<String>) -> Result<Vec<Entry>, ImportError> {
    let first = numbered_lines(text).map(|(_, line)| line).find(|line| starts_record(line));
    let loose = first.is_some_and(|line| tag_and_value(line, false).is_none());
    let (mut entries, mut fields, mut began) = (Vec::new(), Fields::default(), 0);
    for (number, line) in numbered_lines(text) {
        let Some((tag, value)) =
            tag_and_value(line, loose).or((line.trim_end() == "ER -").then_some(("ER", "")))
        else {
            fields.continue_last(line);
            continue;
        };
        let ends = tag.eq_ignore_ascii_case("ER");
        if !fields.is_empty() && (ends || (tag.eq_ignore_ascii_case("TY") && fields.has("TY"))) {
            push_limited(&mut entries, entry(std::mem::take(&mut fields)))?;
        }
        if !ends {
            began = if fields.is_empty() { number } else { began };
            fields.push(tag, value);
        }
    }
    if !fields.is_empty() {
        warnings.push(format!("the record at line {began} has no ER line, so the file may be cut short"));
        entries.push(entry(fields));
    }
    Ok(entries)
}

fn entry(mut fields: Fields) -> Entry {
    let code = fields.take_first(&["TY"]).trim().to_uppercase();
    let mut record = Record { kind: kind(&code), ..Record::default() };
    if code != type_code(record.kind) {
        record.details.extra.push((TYPE_COLUMN.into(), code));
    }
    record.title = fields.take_first(&["TI", "T1", "CT", "BT", "ST"]);
    let mut abstracts = fields.take_all(&["AB", "N2"]);
    abstracts.dedup();
    record.summary = abstracts.iter().map(|text| unwrapped(text)).collect::<Vec<_>>().join("\n");
    record.outlet = fields.take_first(&["T2", "JF", "JO", "JA", "J2", "J1", "BT"]);
    record.doi = fields.take_first(&["DO", "DI"]);
    let address = fields.take_first(&["UR"]);
    record.set_address(address.split_whitespace().next().unwrap_or_default().to_owned());
    let year = dates::parse(&fields.take_first(&["PY", "Y1"]));
    let day = fields.take_first(&["DA"]);
    // DA can hold a bare month, or the day on which a database added the record.
    let fuller = dates::parse(&day).or_else(|| dates::parse(&format!("{} {day}", year?.year)));
    record.date =
        fuller.filter(|date| year.is_none_or(|year| year.year == date.year && year.day.is_none())).or(year);
    let details = &mut record.details;
    details.authors = fields.take_lines(&["AU", "A1"]);
    details.volume = fields.take_first(&["VL"]);
    details.issue = fields.take_first(&["IS"]);
    details.pages = page_range(&fields.take_first(&["SP"]), &fields.take_first(&["EP"]));
    let (keywords, written) = (fields.take_lines(&["KW"]), fields.take_all(&["N1", "RN"]));
    let mut entry = Entry::from(Document::from(record));
    written.iter().for_each(|note| notes::read_note(note, &mut entry));
    keywords.into_iter().for_each(|keyword| notes::read_keyword(keyword, &mut entry));
    if entry.identity.is_some() {
        // Our own access date would make each export of one record look like a new record.
        fields.take_all(&["Y2"]);
    }
    entry.document.record = fields.finish(entry.document.record, "ris", CARRIED_TAGS);
    entry
}

/// Some vendors wrap an abstract at a fixed width, others break it only between paragraphs.
fn unwrapped(text: &str) -> String {
    if text.lines().all(|line| line.chars().count() <= 100) {
        text.replace('\n', " ")
    } else {
        text.to_owned()
    }
}

fn kind(code: &str) -> Kind {
    match code {
        "NEWS" | "BLOG" => Kind::News,
        "PAT" => Kind::Patent,
        "GRANT" | "GRNT" => Kind::Funding,
        "GEN" | "" => Kind::Other,
        _ => Kind::Paper,
    }
}
