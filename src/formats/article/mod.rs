//! An article's text and metadata from its page, or the reason why there is none.

mod blocks;
mod body;
mod furniture;
mod hidden;
mod links;
mod metadata;
mod names;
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
const MAX_SUMMARY_CHARS: usize = 2_000;
const CHARSET_SEARCH_BYTES: usize = 8_192;
/// A file that is not text has a zero byte this near its start.
const BINARY_SEARCH_CHARS: usize = 1_024;

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .trim_ascii_start()
        .starts_with(b"%PDF-")
}

/// `charset` is the server's word for the encoding. The record holds what the page says about itself.
pub fn extract(bytes: &[u8], charset: Option<&str>) -> Document {
    if bytes.len() > MAX_PAGE_BYTES {
        return failed(format!(
            "the page is larger than {} MiB",
            MAX_PAGE_BYTES >> 20
        ));
    }
    // The PDF library panics on some damaged files.
    let Ok(mut document) = std::panic::catch_unwind(|| pdf_or_html(bytes, charset)) else {
        return failed("the file is damaged");
    };
    let kept = first_chars(&document.text.body, MAX_TEXT_CHARS).len();
    if kept < document.text.body.len() {
        document.text.body.truncate(kept);
        document.text.status = TextStatus::Partial;
        document.text.detail = format!("only the first {MAX_TEXT_CHARS} characters are kept");
    }
    document
}

fn pdf_or_html(bytes: &[u8], charset: Option<&str>) -> Document {
    if is_pdf(bytes) {
        return pdf(bytes);
    }
    let charset = charset.or_else(|| meta_charset(bytes));
    html(&decode(bytes, charset))
}

fn failed(why: impl ToString) -> Document {
    Document::without_text(TextStatus::Failed, why)
}

fn meta_charset(bytes: &[u8]) -> Option<&str> {
    static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)<meta[^>]+charset\s*=\s*["']?([\w-]+)"#).expect("a valid pattern")
    });
    let head = &bytes[..bytes.len().min(CHARSET_SEARCH_BYTES)];
    let label = CHARSET.captures(head)?.get(1)?;
    str::from_utf8(label.as_bytes()).ok()
}

fn pdf(bytes: &[u8]) -> Document {
    let text = match pdf_extract::extract_text_from_mem(bytes) {
        Ok(text) => text,
        Err(error) => return failed(format!("the PDF cannot be read: {error}")),
    };
    // A PDF breaks every line; only its blank lines part paragraphs.
    let paragraphs: Vec<String> = text
        .split("\n\n")
        .map(|block| block.replace('\n', " "))
        .collect();
    let body = clean_text(&paragraphs.join("\n"));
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
    if first_chars(page, BINARY_SEARCH_CHARS).contains('\0') {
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
    let mut summary = meta.description.as_str();
    if summary.is_empty()
        && let Some(paragraph) = text
            .body
            .lines()
            .find(|line| line.len() > blocks::PROSE_LENGTH)
    {
        summary = paragraph;
    }
    let summary = first_chars(summary, MAX_SUMMARY_CHARS).to_owned();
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
