//! A quick first pass over a page. Scripts, styles and drawings are most of a news page's bytes, and the
//! parsers are slow on deep nesting, so both are dealt with before any tree is built.

use regex::Regex;
use std::sync::LazyLock;

pub const MAX_DEPTH: usize = 400;
pub const MAX_ELEMENTS: usize = 150_000;
const MAX_STYLE_BYTES: usize = 4_096;
const MAX_TAG_ATTRIBUTES: usize = 500;

#[derive(Default)]
pub struct Pruned {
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
pub enum PruneError {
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

pub fn prune(page: &str) -> Result<Pruned, PruneError> {
    let mut pruned = Pruned {
        content: String::with_capacity(page.len() / 4),
        ..Pruned::default()
    };
    let (mut rest, mut open, mut elements) = (page, Vec::<String>::new(), 0);
    let mut never_closed = Vec::new();
    while let Some(start) = rest.find('<') {
        pruned.content.push_str(&rest[..start]);
        rest = &rest[start..];
        if let Some(comment) = rest.strip_prefix("<!--") {
            rest = comment
                .strip_prefix('>')
                .unwrap_or_else(|| comment.split_once("-->").map_or("", |(_, after)| after));
            continue;
        }
        let is_end = rest.starts_with("</");
        let named = &rest[1 + usize::from(is_end)..];
        if !named.starts_with(|c: char| c.is_ascii_alphabetic()) {
            pruned.content.push('<');
            rest = &rest[1..];
            continue;
        }
        let name = named[..named
            .find([' ', '\t', '\r', '\n', '/', '>'])
            .unwrap_or(named.len())]
            .to_ascii_lowercase();
        let (tag, after) = rest.split_at(tag_length(rest)?);
        let whole = rest;
        rest = after;
        elements += 1;
        if elements > 2 * MAX_ELEMENTS {
            return Err(PruneError::TooLarge);
        } else if is_end {
            open.truncate(
                open.iter()
                    .rposition(|outer| *outer == name)
                    .unwrap_or(open.len()),
            );
        } else if name == "meta" || name == "link" {
            pruned.metadata.push_str(tag);
            continue;
        } else if let Some(index) = DROPPED.iter().position(|&dropped| dropped == name) {
            let may_close =
                !(never_closed.contains(&index) || (name == "svg" && tag.ends_with("/>")));
            match may_close.then(|| END_TAGS[index].find(after)).flatten() {
                Some(end) => {
                    pruned.set_aside(&name, tag, &whole[..tag.len() + end.end()]);
                    rest = &after[end.end()..];
                }
                None => never_closed.extend(may_close.then_some(index)),
            }
            continue;
        } else if !FLAT.contains(&name.as_str()) && (name != "a" || !open.contains(&name)) {
            open.push(name);
            if open.len() > MAX_DEPTH {
                return Err(PruneError::TooDeep);
            }
        }
        pruned.content.push_str(tag);
    }
    pruned.content.push_str(rest);
    Ok(pruned)
}

static END_TAGS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    DROPPED
        .iter()
        .map(|name| Regex::new(&format!(r"(?i-u)</{name}\s*>")).expect("a valid pattern"))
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
    let (bytes, mut at, mut attributes) = (html.as_bytes(), 0, 0);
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
