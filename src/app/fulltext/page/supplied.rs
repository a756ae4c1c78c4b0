//! The text in a file that a screener supplies for a record.

use super::read_document;
use crate::app::project::files;
use crate::domain::record::TextStatus;
use crate::domain::text::first_chars;
use crate::formats::article;
use crate::formats::decode::decode;
use anyhow::{Result, bail};
use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const REMEDY: &str = "give a PDF with text in it, a saved web page or a plain text file";
/// How much of a file is looked at to tell its kind.
const OPENING_CHARS: usize = 4_096;
/// Text may have this many control characters, and one more for every so many bytes.
const STRAY_CONTROLS: usize = 2;
const BYTES_PER_STRAY_CONTROL: usize = 50;
/// Text saved from a terminal is full of these.
const ESCAPE: char = '\x1b';
/// How the files begin that are likeliest to be given by mistake.
const UNREADABLE: &[(&[u8], &str)] = &[
    (
        b"PK\x03\x04",
        "a Word or OpenDocument file, or a ZIP archive",
    ),
    (b"\xd0\xcf\x11\xe0", "a Word or other Office file"),
    (b"{\\rtf", "an RTF document"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"II*\0", "a TIFF image"),
    (b"MM\0*", "a TIFF image"),
    (b"\x1f\x8b", "a compressed file"),
    (b"%!PS", "a PostScript file"),
    (b"bplist", "a web archive"),
    (b"From: <Saved by", "a web archive"),
    (b"MIME-Version:", "a web archive or an email"),
];

/// The text of a PDF, the article in a saved web page, or a plain text file as it stands.
pub fn text_of_file(path: &Path) -> Result<String> {
    let bytes = files::read(path, article::MAX_PAGE_BYTES as u64)?;
    let name = path.display();
    if let Some((_, kind)) = UNREADABLE
        .iter()
        .find(|(start, _)| bytes.starts_with(start))
    {
        bail!("{name} is {kind}, which Lookout cannot read; {REMEDY}");
    }
    if !article::is_pdf(&bytes) {
        let text = decode(&bytes, None);
        let opening = first_chars(&text, OPENING_CHARS);
        if is_binary(opening) {
            bail!("{name} is not a text file; {REMEDY}");
        }
        if !is_web_page(opening) {
            return Ok(text.into_owned());
        }
    }
    let text = read_document(&bytes, None).text;
    if text.status != TextStatus::Full {
        bail!(
            "{name} gives no whole article ({}); copy its text into a plain text file instead",
            text.detail
        );
    }
    Ok(text.body)
}

/// Text has the odd control character; other data has one in every ten bytes or so.
fn is_binary(opening: &str) -> bool {
    let controls = opening
        .chars()
        .filter(|&character| {
            character.is_control() && !character.is_whitespace() && character != ESCAPE
        })
        .count();
    opening.contains('\0') || controls > STRAY_CONTROLS + opening.len() / BYTES_PER_STRAY_CONTROL
}

fn is_web_page(opening: &str) -> bool {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)<(!doctype html|html|head|body|meta|title|main|article|div|h1|p)[\s>]")
            .expect("a valid pattern")
    });
    opening.trim_start().starts_with('<') && TAG.is_match(opening)
}
