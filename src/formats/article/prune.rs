//! A quick first pass over a page. Scripts, styles and drawings are most of a news page's bytes, and the
//! parsers are slow on deep nesting, so both are dealt with before any tree is built.
//!
//! It looks ahead for each end tag, which a streaming rewriter cannot: an `iframe` or a `select` that is
//! never closed must not take the rest of the article with it.

use crate::domain::text::pattern;
use regex::Regex;
use std::sync::LazyLock;

pub(super) const MAX_DEPTH: usize = 400;
pub(super) const MAX_ELEMENTS: usize = 150_000;
const MAX_STYLE_BYTES: usize = 4_096;
const MAX_TAG_ATTRIBUTES: usize = 500;

#[derive(Default)]
pub(super) struct Pruned {
    /// The page without what can hold no article text.
    pub content: String,
    /// Only its `title`, `meta`, `link` and JSON-LD elements.
    pub metadata: String,
    pub noscript: String,
    pub scripts: usize,
    /// Its short style sheets that hold for every screen.
    pub styles: String,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum PruneError {
    #[error("the page nests more than {MAX_DEPTH} elements deep")]
    TooDeep,
    #[error(
        "the page has more than {MAX_ELEMENTS} elements, or a tag with over {MAX_TAG_ATTRIBUTES} attributes"
    )]
    TooLarge,
}

/// Elements with no end tag, or one that may be left out.
const FLAT: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "param", "source", "track", "wbr",
    "p", "li", "dt", "dd", "tr", "td", "th", "option", "html", "head", "body",
];
const DROPPED: &[&str] = &[
    "script", "style", "svg", "noscript", "iframe", "select", "textarea", "title",
];

pub(super) fn prune(page: &str) -> Result<Pruned, PruneError> {
    let mut pruner = Pruner {
        rest: page,
        ..Pruner::default()
    };
    while let Some(start) = pruner.rest.find('<') {
        pruner.keep(start);
        if let Some(comment) = pruner.rest.strip_prefix("<!--") {
            pruner.rest = after_comment(comment);
        } else if let Some(name) = tag_name(pruner.rest) {
            pruner.read_tag(name)?;
        } else {
            pruner.keep("<".len());
        }
    }
    pruner.keep(pruner.rest.len());
    Ok(pruner.pruned)
}

#[derive(Default)]
struct Pruner<'a> {
    pruned: Pruned,
    /// What is still to be read.
    rest: &'a str,
    /// The names of the open elements, outermost first.
    open: Vec<String>,
    tags_read: usize,
    /// The names whose end tag was looked for in vain, so that no search is repeated.
    never_closed: Vec<String>,
}

impl<'a> Pruner<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn keep(&mut self, bytes: usize) {
        let kept = self.take(bytes);
        self.pruned.content.push_str(kept);
    }

    fn read_tag(&mut self, name: String) -> Result<(), PruneError> {
        let tag = &self.rest[..tag_length(self.rest)?];
        self.tags_read += 1;
        // An element has up to two tags.
        if self.tags_read > 2 * MAX_ELEMENTS {
            return Err(PruneError::TooLarge);
        }
        if tag.starts_with("</") {
            if let Some(depth) = self.open.iter().rposition(|outer| *outer == name) {
                self.open.truncate(depth);
            }
            self.keep(tag.len());
        } else if name == "meta" || name == "link" {
            self.pruned.metadata.push_str(tag);
            self.take(tag.len());
        } else if let Some(index) = DROPPED.iter().position(|&dropped| dropped == name) {
            self.drop_element(name, tag, &END_TAGS[index]);
        } else {
            // A link inside a link closes the first.
            let nests =
                !FLAT.contains(&name.as_str()) && (name != "a" || !self.open.contains(&name));
            if nests {
                self.open.push(name);
            }
            if self.open.len() > MAX_DEPTH {
                return Err(PruneError::TooDeep);
            }
            self.keep(tag.len());
        }
        Ok(())
    }

    /// An element that is never closed loses only its start tag.
    fn drop_element(&mut self, name: String, tag: &str, end_tag: &Regex) {
        let is_empty = name == "svg" && tag.ends_with("/>");
        if is_empty || self.never_closed.contains(&name) {
            self.take(tag.len());
        } else if let Some(end) = end_tag.find_at(self.rest, tag.len()) {
            let element = self.take(end.end());
            self.pruned.set_aside(&name, tag, element);
        } else {
            self.never_closed.push(name);
            self.take(tag.len());
        }
    }
}

/// `comment` starts after `<!--`.
fn after_comment(comment: &str) -> &str {
    if let Some(rest) = comment.strip_prefix('>') {
        return rest;
    }
    match comment.split_once("-->") {
        Some((_, rest)) => rest,
        None => "",
    }
}

/// The lower-case name of the tag that `html` starts with, unless its `<` is only text.
fn tag_name(html: &str) -> Option<String> {
    let rest = html.strip_prefix("</").or(html.strip_prefix('<'))?;
    if !rest.starts_with(|character: char| character.is_ascii_alphabetic()) {
        return None;
    }
    let name = rest.split([' ', '\t', '\r', '\n', '/', '>']).next()?;
    Some(name.to_ascii_lowercase())
}

static END_TAGS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    DROPPED
        .iter()
        .map(|name| pattern(&format!(r"(?i-u)</{name}\s*>")))
        .collect()
});

impl Pruned {
    fn set_aside(&mut self, name: &str, tag: &str, element: &str) {
        match name {
            "title" => self.metadata.push_str(element),
            "script" if tag.contains("ld+json") => self.metadata.push_str(element),
            "script" => self.scripts += 1,
            "style"
                if self.styles.len() + element.len() < MAX_STYLE_BYTES
                    && !element.contains("media") =>
            {
                self.styles.push_str(&element[tag.len()..]);
            }
            "noscript" => self.noscript.push_str(element),
            _ => {}
        }
    }
}

/// The length of the tag that `html` starts with. A `>` inside a quoted value does not end it.
fn tag_length(html: &str) -> Result<usize, PruneError> {
    let bytes = html.as_bytes();
    let mut at = 0;
    // Names and quoted values are counted apart, so most attributes count twice.
    let mut attributes = 0;
    while at < bytes.len() && bytes[at] != b'>' {
        if let (b'=', Some(&quote @ (b'"' | b'\''))) = (bytes[at], bytes.get(at + 1)) {
            at += 2 + html[at + 2..].find(char::from(quote)).unwrap_or(html.len());
            attributes += 1;
        } else if bytes[at].is_ascii_whitespace()
            && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
        {
            attributes += 1;
        }
        if attributes > 2 * MAX_TAG_ATTRIBUTES {
            return Err(PruneError::TooLarge);
        }
        at += 1;
    }
    Ok((at + 1).min(bytes.len()))
}
