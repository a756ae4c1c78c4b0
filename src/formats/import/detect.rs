//! Telling a file's format from its first bytes and lines.

use super::{Format, ImportError, ris};
use crate::domain::text::first_chars;
use crate::formats::decode::numbered_lines;

const EXPORT_RIS: &str = "export the records as RIS or CSV instead";

fn refuse<T>(name: &'static str, remedy: &'static str) -> Result<T, ImportError> {
    Err(ImportError::Unsupported { name, remedy })
}

/// Whether this may be a workbook. Every other binary format is refused.
pub fn is_zip(bytes: &[u8]) -> Result<bool, ImportError> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => Ok(true),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            refuse("an old or password-protected Office file (.xls, .doc)", "save it as XLSX or CSV")
        }
        [b'%', b'P', b'D', b'F', ..] => refuse("a PDF", EXPORT_RIS),
        [0x1f, 0x8b, ..] => refuse("a gzip archive", "unpack it first"),
        _ if bytes.starts_with(b"SQLite format 3") => {
            refuse("a database (a Lookout project, or an EndNote or Zotero library)", EXPORT_RIS)
        }
        _ => Ok(false),
    }
}

pub fn is_address(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    (line.starts_with("http://") || line.starts_with("https://")) && !line.contains(char::is_whitespace)
}

pub fn text(text: &str) -> Result<Format, ImportError> {
    let head = first_chars(text.trim_start(), 64_000);
    let lines: Vec<&str> =
        numbered_lines(head).map(|(_, line)| line.trim()).filter(|l| !l.is_empty()).collect();
    let Some(first) = lines.iter().find(|line| !line.starts_with('#')).or(lines.first()) else {
        return Err(ImportError::Empty);
    };
    let opens_with = |prefix: &str| lines.iter().take(8).any(|line| line.starts_with(prefix));
    let is_bibtex = |line: &&str| {
        let kind = line.strip_prefix('@').and_then(|rest| rest.split_once('{'));
        kind.is_some_and(|(kind, _)| kind.trim().chars().all(|c| c.is_ascii_alphabetic()))
    };
    if head.contains('\0') {
        refuse("not text, or text in UTF-16 without a byte order mark", "save it as UTF-8 RIS or CSV")
    } else if first.starts_with('<') {
        markup(head)
    } else if first.starts_with("{\\rtf") {
        refuse("an RTF document", "export the records as plain-text RIS instead")
    } else if first.starts_with("{\"") && first.ends_with('}') {
        Ok(Format::JsonLines)
    } else if ["{", "[", "[{"].contains(first) || first.starts_with("[{\"") {
        refuse("JSON (such as CSL JSON)", EXPORT_RIS)
    } else if opens_with("PMID- ") {
        Ok(Format::Medline)
    } else if lines.iter().take(200).any(|line| ris::starts_record(line))
        && !super::delimited::opens_with_header(head)
    {
        Ok(Format::Ris)
    } else if first.starts_with("FN ") || (first.starts_with("PT ") && first.len() == 4) {
        Ok(Format::WebOfScience)
    } else if opens_with("%0 ") {
        refuse(
            "in EndNote's tagged format (.enw)",
            "export as RIS instead (the style \"RefMan (RIS) Export\")",
        )
    } else if lines.iter().take(8).any(is_bibtex) {
        refuse("BibTeX", EXPORT_RIS)
    } else if opens_with("RT ") && lines.iter().any(|line| line.starts_with("T1 ")) {
        refuse("in RefWorks' tagged format", EXPORT_RIS)
    } else if is_address(first) {
        Ok(Format::UrlList)
    } else {
        Ok(Format::Delimited)
    }
}

fn markup(head: &str) -> Result<Format, ImportError> {
    let head = first_chars(head, 2_000).to_lowercase();
    let has = |tag| head.contains(tag);
    if has("<rss") || has("<feed") || (has("<rdf:rdf") && has("<channel")) {
        Ok(Format::Feed)
    } else if has("<html") || has("<!doctype html") {
        refuse("a web page", "export the records as RIS or CSV, or import a list of URLs")
    } else if has("<pubmedarticle") {
        refuse("PubMed XML", "save from PubMed in the format \"PubMed\" instead")
    } else if has("<records>") {
        refuse("EndNote XML", "export as RIS instead (the style \"RefMan (RIS) Export\")")
    } else {
        refuse("XML", EXPORT_RIS)
    }
}
