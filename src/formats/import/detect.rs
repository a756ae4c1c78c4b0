//! Telling formats from their first bytes and lines.

use super::cursor::Cursor;
use super::{ImportError, dashed_line, wos_line};
use crate::domain::text::first_chars;

const EXPORT_RIS: &str = "export the records as RIS or CSV instead";
const EXPORT_FROM_ENDNOTE: &str = "export as RIS instead (the style \"RefMan (RIS) Export\")";
/// Enough of a file to tell what its first line is.
const FIRST_LINE_CHARS: usize = 64_000;
/// Enough of a markup file to hold its root element.
const MARKUP_HEAD_CHARS: usize = 2_000;

/// A format that Lookout knows and does not read.
#[derive(Clone, Copy, Debug)]
pub(super) struct OtherFormat {
    name: &'static str,
    remedy: &'static str,
}

impl OtherFormat {
    pub fn at_line(self, line: usize) -> ImportError {
        let Self { name, remedy } = self;
        ImportError::line(
            line,
            format!("what follows is {name}, which Lookout does not read; remove it, and {remedy}"),
        )
    }
}

impl From<OtherFormat> for ImportError {
    fn from(OtherFormat { name, remedy }: OtherFormat) -> Self {
        Self::Unsupported { name, remedy }
    }
}

fn refuse<T>(name: &'static str, remedy: &'static str) -> Result<T, ImportError> {
    Err(ImportError::Unsupported { name, remedy })
}

/// Whether this may be a workbook. Every other binary format is refused.
pub(super) fn is_zip(bytes: &[u8]) -> Result<bool, ImportError> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => Ok(true),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse(
            "an old or password-protected Office file (.xls, .doc)",
            "save it as XLSX or CSV",
        ),
        [b'%', b'P', b'D', b'F', ..] => refuse("a PDF", EXPORT_RIS),
        [0x1f, 0x8b, ..] => refuse("a gzip archive", "unpack it first"),
        _ if bytes.starts_with(b"SQLite format 3") => refuse(
            "a database (a Lookout project, or an EndNote or Zotero library)",
            EXPORT_RIS,
        ),
        _ => Ok(false),
    }
}

/// Refuses the formats that show only at the top of a file.
pub(super) fn refuse_other_text(text: &str) -> Result<(), ImportError> {
    let head = first_chars(text.trim_start(), FIRST_LINE_CHARS);
    let first = Cursor::new(head).line().trim();
    if first.contains('\0') {
        refuse(
            "not text, or text in UTF-16 without a byte order mark",
            "save it as UTF-8 RIS or CSV",
        )
    } else if first.starts_with("{\\rtf") {
        refuse(
            "an RTF document",
            "export the records as plain-text RIS instead",
        )
    } else if ["{", "[", "[{"].contains(&first) || first.starts_with("[{\"") {
        refuse("JSON (such as CSL JSON)", EXPORT_RIS)
    } else if first
        .strip_prefix('<')
        .is_some_and(|tag| !tag.starts_with(|character: char| character.is_ascii_digit()))
        && let Opening::Other(other) = markup(head)
    {
        Err(other.into())
    } else {
        refuse_second_encoding(text)
    }
}

/// A file in UTF-16 that was joined to one in UTF-8 has a zero byte beside each letter.
fn refuse_second_encoding(text: &str) -> Result<(), ImportError> {
    const FOUR_LETTERS: usize = 8;
    let is_utf16 = |at: usize| {
        let zeros = text[at..]
            .bytes()
            .take(FOUR_LETTERS)
            .filter(|&byte| byte == 0);
        2 * zeros.count() >= FOUR_LETTERS
    };
    let Some(at) = memchr::memchr_iter(0, text.as_bytes()).find(|&at| is_utf16(at)) else {
        return Ok(());
    };
    let mut cursor = Cursor::new(text);
    cursor.advance(at.saturating_sub(cursor.offset()));
    Err(ImportError::line(
        cursor.number,
        "the text changes its encoding or is damaged here; import joined files one by one",
    ))
}

pub(super) fn is_address(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    (line.starts_with("http://") || line.starts_with("https://"))
        && !line.contains(char::is_whitespace)
}

/// Whether an address comes first, comments aside.
pub(super) fn is_url_list(mut cursor: Cursor<'_>) -> bool {
    cursor.skip_blank_lines();
    while cursor.line().trim_start().starts_with('#') {
        cursor.next_line();
        cursor.skip_blank_lines();
    }
    is_address(cursor.line().trim())
}

/// What a line can be the first of, a table aside.
#[derive(Clone, Copy, Debug)]
pub(super) enum Opening {
    /// RIS or MEDLINE.
    Dashed,
    WebOfScience,
    JsonLines,
    Feed,
    Other(OtherFormat),
}

pub(super) fn opening(cursor: Cursor<'_>) -> Option<Opening> {
    let line = cursor.line().trim();
    let other = |name, remedy| Some(Opening::Other(OtherFormat { name, remedy }));
    if dashed_line::opens(cursor) {
        Some(Opening::Dashed)
    } else if wos_line::opens(cursor) {
        Some(Opening::WebOfScience)
    } else if line
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'))
    {
        Some(Opening::JsonLines)
    } else if ["<?xml", "<rss", "<feed", "<rdf:RDF", "<!DOCTYPE", "<html"]
        .iter()
        .any(|tag| line.starts_with(tag))
        || (cursor.number == 1 && line.starts_with("<!--"))
    {
        Some(markup(cursor.rest()))
    } else if line.starts_with("%0 ") {
        other("in EndNote's tagged format (.enw)", EXPORT_FROM_ENDNOTE)
    } else if opens_bibtex(line) {
        other("BibTeX", EXPORT_RIS)
    } else if line.starts_with("RT ") && opens_refworks(cursor) {
        other("in RefWorks' tagged format", EXPORT_RIS)
    } else {
        None
    }
}

fn opens_bibtex(line: &str) -> bool {
    let Some((kind, _)) = line.strip_prefix('@').and_then(|rest| rest.split_once('{')) else {
        return false;
    };
    kind.trim()
        .chars()
        .all(|character| character.is_ascii_alphabetic())
}

fn opens_refworks(cursor: Cursor<'_>) -> bool {
    ["SR ", "ID ", "A1 ", "T1 "]
        .iter()
        .any(|tag| cursor.following_line().starts_with(tag))
}

fn markup(text: &str) -> Opening {
    let head = first_chars(text, MARKUP_HEAD_CHARS).to_lowercase();
    let has = |tag| head.contains(tag);
    let other = |name, remedy| Opening::Other(OtherFormat { name, remedy });
    if has("<rss") || has("<feed") || (has("<rdf:rdf") && has("<channel")) {
        Opening::Feed
    } else if has("<html") || has("<!doctype html") {
        other(
            "a web page",
            "export the records as RIS or CSV, or import a list of URLs",
        )
    } else if has("<pubmedarticle") {
        other(
            "PubMed XML",
            "save from PubMed in the format \"PubMed\" instead",
        )
    } else if has("<records>") {
        other("EndNote XML", EXPORT_FROM_ENDNOTE)
    } else {
        other("XML", EXPORT_RIS)
    }
}
