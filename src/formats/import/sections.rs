//! Reading a text from top to bottom. People join exports, so any format can follow any other:
//! each reader stops where something else opens, and a line that opens nothing is skipped and said.

use super::contents::Contents;
use super::cursor::Cursor;
use super::delimited::Tables;
use super::detect::{self, Opening};
use super::skipped::SkipReason;
use super::{Choices, Format, ImportError, dashed, json_lines, wos};
use crate::domain::record::{Document, Kind, Record};
use crate::formats::entry::Entry;
use crate::formats::feed;

pub(super) fn read(text: &str, choices: &Choices) -> Result<Contents, ImportError> {
    detect::refuse_other_text(text)?;
    let mut contents = Contents::default();
    let mut cursor = Cursor::new(text);
    let mut tables = Tables::new(text, choices);
    if let Some(sheet) = tables.technologies(cursor)? {
        contents.add_technologies(Format::Delimited, sheet);
        return Ok(contents);
    }
    if detect::is_url_list(cursor) {
        read_url_list(&mut cursor, &mut tables, &mut contents)?;
    } else if let Some(start) = tables.first(cursor) {
        tables.read(&mut cursor, start, &mut contents)?;
    }
    loop {
        cursor.skip_blank_lines();
        if cursor.is_at_end() {
            return Ok(contents);
        }
        match detect::opening(cursor) {
            Some(Opening::Dashed) => dashed::read(&mut cursor, &mut tables, &mut contents)?,
            Some(Opening::WebOfScience) => wos::read(&mut cursor, &mut tables, &mut contents)?,
            Some(Opening::JsonLines) => json_lines::read(&mut cursor, choices, &mut contents)?,
            Some(Opening::Feed) => read_feed(&mut cursor, &mut contents)?,
            Some(Opening::Other(other)) if contents.parts.is_empty() => return Err(other.into()),
            Some(Opening::Other(other)) => return Err(other.at_line(cursor.number)),
            None => {
                if let Some(start) = tables.next(cursor) {
                    tables.read(&mut cursor, start, &mut contents)?;
                } else {
                    contents.skip(cursor.number, SkipReason::OutsideRecords);
                    cursor.next_line();
                }
            }
        }
    }
}

fn entry_at(line: usize, record: Record) -> Entry {
    Entry {
        line: Some(line),
        ..Document::from(record).into()
    }
}

fn read_feed(cursor: &mut Cursor<'_>, contents: &mut Contents) -> Result<(), ImportError> {
    let start = *cursor;
    let feed = feed::parse(cursor.rest())
        .map_err(|error| ImportError::line(start.number, format!("{error}; download it again")))?;
    let move_to = |cursor: &mut Cursor<'_>, offset: usize| {
        cursor.advance((start.offset() + offset).saturating_sub(cursor.offset()));
    };
    for offset in feed.empty_items {
        move_to(cursor, offset);
        contents.add_entry(Format::Feed, entry_at(cursor.number, Record::default()))?;
    }
    move_to(cursor, feed.end);
    for record in feed.records {
        contents.add_entry(Format::Feed, Document::from(record).into())?;
    }
    Ok(())
}

fn read_url_list(
    cursor: &mut Cursor<'_>,
    tables: &mut Tables<'_>,
    contents: &mut Contents,
) -> Result<(), ImportError> {
    loop {
        cursor.skip_blank_lines();
        let line = cursor.line().trim();
        if detect::is_address(line) {
            let mut record = Record {
                kind: Kind::News,
                ..Record::default()
            };
            record.set_address(line.to_owned());
            contents.add_entry(Format::UrlList, entry_at(cursor.number, record.cleaned()))?;
        } else if line.starts_with('#') {
            contents.skip(cursor.number, SkipReason::Comment);
        } else if cursor.is_at_end()
            || detect::opening(*cursor).is_some()
            || tables.next(*cursor).is_some()
        {
            return Ok(());
        } else {
            let problem =
                "a list of URLs has one http(s) address on each line; correct or remove this one";
            return Err(ImportError::line(cursor.number, problem));
        }
        cursor.next_line();
    }
}
