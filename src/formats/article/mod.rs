//! An article's text and metadata from its page, or the reason why there is none.

mod blocks;
mod body;
mod furniture;
mod hidden;
mod links;
mod metadata;
mod notices;
mod phrases;
mod prune;
mod reading;
mod status;
mod subject;
mod teasers;

use super::decode::decode;
use crate::domain::record::{Document, FullText, Kind, Record, TextStatus};
use crate::domain::text::{clean_text, first_chars};
use regex::bytes::Regex;
use std::sync::LazyLock;

pub const MAX_PAGE_BYTES: usize = 20 << 20;
pub const MAX_TEXT_CHARS: usize = 500_000;

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .trim_ascii_start()
        .starts_with(b"%PDF-")
}

/// `charset` is the server's word for the encoding. The record holds what the page says about itself.
pub fn extract(bytes: &[u8], charset: Option<&str>) -> Document {
    let read = || {
        if is_pdf(bytes) {
            pdf(bytes)
        } else {
            html(&decode(bytes, charset.or_else(|| meta_charset(bytes))))
        }
    };
    let mut document = match bytes.len() {
        0..=MAX_PAGE_BYTES => {
            std::panic::catch_unwind(read).unwrap_or_else(|_| failed("the file is damaged"))
        }
        _ => failed(format!(
            "the page is larger than {} MiB",
            MAX_PAGE_BYTES >> 20
        )),
    };
    let kept = first_chars(&document.text.body, MAX_TEXT_CHARS).len();
    if kept < document.text.body.len() {
        document.text.body.truncate(kept);
        document.text.status = TextStatus::Partial;
        document.text.detail = format!("only the first {MAX_TEXT_CHARS} characters are kept");
    }
    document
}

fn failed(why: impl ToString) -> Document {
    Document::without_text(TextStatus::Failed, why)
}

fn meta_charset(bytes: &[u8]) -> Option<&str> {
    static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)<meta[^>]+charset\s*=\s*["']?([\w-]+)"#).expect("a valid pattern")
    });
    str::from_utf8(
        CHARSET
            .captures(&bytes[..bytes.len().min(8192)])?
            .get(1)?
            .as_bytes(),
    )
    .ok()
}

fn pdf(bytes: &[u8]) -> Document {
    let text = match pdf_extract::extract_text_from_mem(bytes) {
        Ok(text) => text,
        Err(error) => return failed(format!("the PDF cannot be read: {error}")),
    };
    // A PDF breaks every line; only its blank lines part paragraphs.
    let body = clean_text(
        &text
            .split("\n\n")
            .map(|block| block.replace('\n', " "))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    if body.is_empty() {
        return failed("the PDF holds only images");
    }
    Document {
        text: FullText {
            status: TextStatus::Full,
            body,
            ..FullText::default()
        },
        ..Document::default()
    }
}

fn html(page: &str) -> Document {
    if first_chars(page, 1024).contains('\0') {
        return Document::without_text(TextStatus::NotAnArticle, "not a web page");
    }
    let pruned = match prune::prune(page) {
        Ok(pruned) => pruned,
        Err(error) => return failed(error),
    };
    let meta = metadata::read(&pruned.metadata);
    let mut text = status::judge(reading::read(&pruned, &meta), &pruned, &meta);
    if text.body.is_empty() && text.status != TextStatus::Partial {
        // The title of a challenge or an error page is not the article's.
        return Document {
            text,
            ..Document::default()
        };
    }
    text.canonical_url = meta.canonical_url;
    let opening = || {
        text.body
            .lines()
            .find(|line| line.len() > 80)
            .unwrap_or_default()
    };
    let summary = first_chars(
        if meta.description.is_empty() {
            opening()
        } else {
            &meta.description
        },
        2_000,
    )
    .to_owned();
    let mut record = Record {
        kind: Kind::News,
        title: meta.title,
        outlet: meta.outlet,
        summary,
        date: meta.date,
        ..Record::default()
    };
    record.details.authors = meta.authors;
    Document {
        record: record.cleaned(),
        text,
    }
}
