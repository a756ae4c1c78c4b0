//! Finding the records among lines such as `TI  - value`. RIS and MEDLINE both write them, so each
//! record is told by its own tags.

use super::contents::Contents;
use super::cursor::{BYTE_ORDER_MARK, Cursor};
use super::delimited::Tables;
use super::skipped::SkipReason;
use super::tagged::{Fields, NO_END};
use super::{Format, ImportError, detect, medline, ris};

/// Word processors and mail programs put in their own spaces and dashes.
const SPACES: [char; 3] = [' ', '\t', '\u{a0}'];
const DASHES: [char; 3] = ['-', '–', '—'];
/// These are tags however they are spaced. Any other, with one space, may be prose ("US - based").
const COMMON_TAGS: [&str; 22] = [
    "TI", "T1", "T2", "AU", "A1", "AB", "N1", "N2", "PY", "Y1", "DA", "DO", "KW", "JO", "JF", "UR",
    "VL", "IS", "SP", "EP", "SN", "PB",
];
const FIRST_TAGS: [&str; 3] = ["TY", "PMID", "OWN"];
const ONLY_MEDLINE: [&str; 7] = ["DP", "JT", "VI", "IP", "PG", "MH", "PT"];
/// A line that is indented by this much more than its record continues a value.
const CONTINUATION_INDENT: usize = 4;
const LONGEST_TYPE: usize = 30;
/// How far ahead a record's end is looked for.
const LONGEST_RECORD_LINES: usize = 500;

/// A line that may be a tag and its value.
struct TagLine<'a> {
    tag: &'a str,
    value: &'a str,
    indent: usize,
    /// It has the two spaces before the dash that RIS prescribes.
    is_strict: bool,
}

impl<'a> TagLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let text = line.trim_start_matches(SPACES);
        let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (tag, rest) = text.split_at(length);
        let dash = rest.trim_start_matches(SPACES);
        let value = dash.strip_prefix(DASHES)?;
        let gap = &rest[..rest.len() - dash.len()];
        let is_word =
            gap.is_empty() && value.starts_with(|c: char| !c.is_whitespace()) && tag != "PMID";
        if is_word
            || !(2..=4).contains(&length)
            || !tag.starts_with(|c: char| c.is_ascii_alphabetic())
        {
            return None;
        }
        let is_strict = length == 2 && gap.chars().count() > 1;
        Some(Self {
            tag,
            value,
            indent: line.len() - text.len(),
            is_strict,
        })
    }

    fn is(&self, tag: &str) -> bool {
        self.tag.eq_ignore_ascii_case(tag)
    }

    fn is_common(&self) -> bool {
        COMMON_TAGS.contains(&self.tag)
    }

    fn is_first_tag(&self) -> bool {
        let value = self.value.trim();
        let is_code =
            value.len() <= LONGEST_TYPE && value.chars().all(|c| c.is_alphabetic() || c == ' ');
        match self.tag {
            "PMID" => value.bytes().all(|byte| byte.is_ascii_digit()),
            "OWN" => is_code,
            _ => self.is("TY") && (self.is_strict || is_code),
        }
    }

    fn ends_record(&self) -> bool {
        let rest = self.value.trim().trim_start_matches(BYTE_ORDER_MARK);
        let is_alone = rest.is_empty() || Self::parse(rest).is_some_and(|next| next.is_first_tag());
        self.is("ER") && (self.is_strict || is_alone)
    }
}

/// Whether a record begins on this line, even one that lacks its first tag.
pub fn opens(cursor: Cursor<'_>) -> bool {
    let Some(line) = TagLine::parse(cursor.line()) else {
        return false;
    };
    let tag_follows = || {
        TagLine::parse(cursor.following_line())
            .is_some_and(|next| next.is_strict || next.is_common() || next.ends_record())
    };
    line.is_first_tag()
        || (line.is_strict && line.is_common())
        || ((line.is_strict || line.is_common()) && !line.is("ER") && tag_follows())
}

/// The record that is being read.
#[derive(Default)]
struct Open {
    fields: Fields,
    /// Its `TY` line, if it has one: whether that was strictly spaced.
    type_is_strict: Option<bool>,
    indent: usize,
}

impl Open {
    fn takes_as_tag(&self, line: &TagLine<'_>) -> bool {
        if line.is("ER") {
            return line.ends_record();
        } else if line.is("TY") {
            return line.is_first_tag();
        } else if line.indent >= self.indent + CONTINUATION_INDENT && self.type_is_strict.is_none()
        {
            return false;
        } else if line.is_strict || line.is_common() || line.is_first_tag() {
            return true;
        }
        let is_capitals = !line.tag.contains(char::is_lowercase);
        match self.type_is_strict {
            Some(true) => false,
            Some(false) => is_capitals && line.tag.len() == 2,
            None => is_capitals,
        }
    }

    fn is_medline(&self) -> bool {
        self.type_is_strict.is_none()
            && self
                .fields
                .tags()
                .any(|tag| tag.len() > 2 || ONLY_MEDLINE.contains(&tag))
    }

    /// Whether this tag opens the next record, though this one has not been ended.
    fn is_ended_by(&self, tag: &str, after_gap: bool) -> bool {
        if !FIRST_TAGS.contains(&tag) {
            return false;
        }
        let has_title = self.fields.has("TI") || self.fields.has("T1");
        self.fields.has(tag) || (after_gap && has_title) || (tag == "TY" && self.is_medline())
    }

    fn continue_with(&mut self, text: Cursor<'_>, contents: &mut Contents) {
        match self.fields.last_tag() {
            None | Some("TY") => contents.skip(text.number, SkipReason::OutsideRecords),
            Some(_) => self.fields.continue_last(text.line()),
        }
    }

    fn close_at_second_title(&mut self, contents: &mut Contents) -> Result<(), ImportError> {
        let Some(fields) = self.fields.split_at_second_title(&FIRST_TAGS) else {
            return Ok(());
        };
        let type_is_strict = if fields.has("TY") {
            self.type_is_strict.take()
        } else {
            None
        };
        let next = Self {
            fields,
            type_is_strict,
            indent: self.indent,
        };
        std::mem::replace(self, next).close(Ending::Missing, contents)
    }

    fn close(self, ending: Ending, contents: &mut Contents) -> Result<(), ImportError> {
        let Some(line) = self.fields.first_line() else {
            return Ok(());
        };
        if ending == Ending::Missing && self.is_medline() {
            let entry = medline::entry(self.fields, &mut contents.oddities);
            return contents.add_entry(Format::Medline, entry);
        } else if ending == Ending::Missing {
            contents.oddities.note(line, NO_END);
        }
        let entry = ris::entry(self.fields, &mut contents.oddities);
        contents.add_entry(Format::Ris, entry)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Marked,
    Missing,
}

/// Reads one record, and further ones as long as only a second title parts them.
pub fn read(
    cursor: &mut Cursor<'_>,
    tables: &mut Tables<'_>,
    contents: &mut Contents,
) -> Result<(), ImportError> {
    let mut open = Open {
        indent: cursor.line().len() - cursor.line().trim_start().len(),
        ..Open::default()
    };
    // Text after a blank line is part of the record only if the record goes on below it.
    let mut loose_text: Vec<Cursor<'_>> = Vec::new();
    loop {
        let after_gap = cursor.skip_blank_lines() || !loose_text.is_empty();
        if let Some(line) = TagLine::parse(cursor.line()).filter(|line| open.takes_as_tag(line)) {
            let tag = line.tag.to_ascii_uppercase();
            if open.is_ended_by(&tag, after_gap) {
                break;
            }
            for text in loose_text.drain(..) {
                open.continue_with(text, contents);
            }
            if tag == "ER" {
                // The next file may begin on this very line.
                cursor.advance(cursor.line().len() - line.value.trim_start().len());
                return open.close(Ending::Marked, contents);
            }
            open.fields.push(&tag, line.value, cursor.number, after_gap);
            if tag == "TY" {
                open.type_is_strict = Some(line.is_strict);
            }
            open.close_at_second_title(contents)?;
        } else if cursor.is_at_end() || (!open.fields.is_empty() && opens_other(*cursor, tables)) {
            break;
        } else if !loose_text.is_empty() || (after_gap && !cursor.line().starts_with(SPACES)) {
            loose_text.push(*cursor);
        } else {
            open.continue_with(*cursor, contents);
        }
        cursor.next_line();
    }
    for text in loose_text {
        contents.skip(text.number, SkipReason::OutsideRecords);
    }
    open.close(Ending::Missing, contents)
}

/// Whether another format begins here. Above a record's `ER` line, nothing does: a value can hold anything.
fn opens_other(cursor: Cursor<'_>, tables: &mut Tables<'_>) -> bool {
    let could_open = match detect::opening(cursor) {
        _ if cursor.line().starts_with(SPACES) => false,
        Some(detect::Opening::Dashed) => false,
        Some(_) => true,
        None => tables.opens_here(cursor),
    };
    could_open && !end_follows(cursor)
}

fn end_follows(mut cursor: Cursor<'_>) -> bool {
    for _ in 0..LONGEST_RECORD_LINES {
        match TagLine::parse(cursor.line()) {
            Some(line) if line.ends_record() => return true,
            Some(line) if line.is_first_tag() => return false,
            _ => cursor.next_line(),
        }
    }
    false
}
