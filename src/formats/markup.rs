//! Markup and entities turned into text. This happens once, on the way in: a second pass would read
//! the `<b>` that `&lt;b&gt;` stood for as a tag. Users' notes and Lookout's own exports never pass here.

use crate::domain::fields::{Field, Shape, is_placeholder};
use crate::domain::record::Record;
use crate::domain::text::pattern;
use regex::Regex;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// HTML, JATS and PubMed elements that start a new line.
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "abstract", "abstracttext", "article", "aside", "blockquote", "body", "br", "caption", "dd",
    "div", "dl", "dt", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "hr", "html", "li", "list", "list-item", "ol", "p", "para", "pre", "sec", "section",
    "table", "tbody", "tfoot", "thead", "title", "tr", "ul",
];
/// Names that are tags even when nothing closes them. Others, such as `<paywall>`, may be someone's words.
#[rustfmt::skip]
const ALWAYS_TAGS: &[&str] = &[
    "a", "b", "big", "bold", "br", "code", "div", "em", "font", "h1", "h2", "h3", "h4", "h5", "h6",
    "hr", "i", "img", "inf", "italic", "li", "ol", "p", "sc", "scp", "small", "span", "strong",
    "sub", "sup", "td", "th", "tr", "u", "ul", "wbr",
];
const NAMESPACES: [&str; 3] = ["jats:", "mml:", "o:"];

/// Every attribute must have a value, or `a<b and c>d` would hold a tag.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let attribute = r#"[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"#;
    let flag = "allowfullscreen|async|controls|defer|hidden|nowrap";
    let name = r"[A-Za-z][A-Za-z0-9-]*(?::[A-Za-z][A-Za-z0-9-]*)?";
    pattern(&format!(
        r"<(?<closes>/)?(?<name>{name})(?:\s+(?:{attribute}|{flag}))*\s*(?<empty>/)?>"
    ))
});
/// One pattern each, so that an opening with no end is searched past only once.
static INVISIBLE_PARTS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"<!\[CDATA\[(.*?)\]\]>",
        "<!--.*?-->",
        "<script[ >].*?</script>",
        "<style[ >].*?</style>",
        r"<\?xml[^<>]*>",
    ]
    .map(|part| pattern(&format!("(?is){part}")))
});
/// Numbers that browsers read as Windows-1252, such as `&#146;` for an apostrophe.
static WINDOWS_ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern("&#(12[89]|1[345][0-9]);"));

/// The text that a piece of markup stands for. A `<`, `>` or `&` that is not markup stays.
pub fn to_text(markup: &str) -> String {
    if !markup.contains('<') {
        return decoded(markup);
    }
    let mut visible = markup.to_owned();
    for pattern in INVISIBLE_PARTS.iter() {
        visible = pattern.replace_all(&visible, "$1").into_owned();
    }
    decoded(&without_tags(&visible))
}

/// Whether the element stands on lines of its own.
pub fn is_block(element: &str) -> bool {
    BLOCKS.contains(&element.rsplit(':').next().unwrap_or_default())
}

/// The record as text: no markup in any field, no placeholder for an abstract, and safe to show.
pub fn record_to_text(mut record: Record) -> Record {
    let details = &mut record.details;
    // Item by item, because the semicolon of an entity would part a joined list.
    for item in details.authors.iter_mut().chain(&mut details.keywords) {
        *item = to_text(item);
    }
    for (_, value) in &mut details.extra {
        *value = to_text(value);
    }
    for &field in Field::ALL {
        let definition = field.definition();
        // Facts were spelt as they were set, so their readers convert them first.
        if definition.is_fact
            || definition.shape == Shape::List
            || !may_hold_markup(&record.get(field))
        {
            continue;
        }
        let written = record.get(field).into_owned();
        match definition.shape {
            Shape::Address => record.set(field, &decoded(&written)),
            _ => record.set(field, &to_text(&written)),
        }
    }
    if is_placeholder(&record.summary) {
        record.summary.clear();
    }
    record.cleaned()
}

fn without_tags(markup: &str) -> String {
    let tags: Vec<_> = TAG.captures_iter(markup).collect();
    let closing = tags.iter().filter(|tag| tag.name("closes").is_some());
    let closed: FxHashSet<String> = closing.map(|tag| tag["name"].to_lowercase()).collect();
    let mut text = String::with_capacity(markup.len());
    let mut done = 0;
    for tag in &tags {
        let full_name = tag["name"].to_lowercase();
        let name = full_name.rsplit(':').next().unwrap_or_default();
        let is_known = ALWAYS_TAGS.contains(&name)
            || NAMESPACES.iter().any(|space| full_name.starts_with(space));
        let has_syntax = tag.name("empty").is_some() || tag[0].contains("=\"");
        if !(is_known || has_syntax || closed.contains(&full_name)) {
            continue;
        }
        let range = tag.get_match().range();
        text.push_str(&markup[done..range.start]);
        done = range.end;
        if is_block(name) {
            text.push('\n');
        } else if matches!(name, "td" | "th") {
            text.push(' ');
        } else if name == "sup" && tag.name("closes").is_none() && is_power(&text, &markup[done..])
        {
            text.push('^');
        }
    }
    text + &markup[done..]
}

/// Ten to the ninth must not become 109.
fn is_power(before: &str, after: &str) -> bool {
    before.ends_with(|character: char| character.is_ascii_digit())
        && after.starts_with(|character: char| {
            character.is_ascii_digit() || "-−–+&".contains(character)
        })
}

fn decoded(text: &str) -> String {
    if !text.contains('&') {
        return text.to_owned();
    }
    let text = WINDOWS_ENTITY.replace_all(text, |found: &regex::Captures<'_>| {
        let byte = found[1].parse().unwrap_or(b'?');
        encoding_rs::WINDOWS_1252.decode(&[byte]).0.into_owned()
    });
    html_escape::decode_html_entities(&text).into_owned()
}

fn may_hold_markup(text: &str) -> bool {
    text.contains('<') || text.contains('&')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_go_and_entities_are_decoded_once() {
        for (markup, text) in [
            ("<i>E. coli</i> &amp; CO<sub>2</sub>", "E. coli & CO2"),
            ("one<BR>two<br />three", "one\ntwo\nthree"),
            (
                "<jats:title>Aim</jats:title><jats:p>To <jats:italic>see",
                "\nAim\n\nTo see",
            ),
            (
                "4 × 10<sup>9</sup>/L per m<sup>2</sup>",
                "4 × 10^9/L per m2",
            ),
            (
                "<a href='x?a>b'>link</a><!-- <p> --><style>p {}</style>",
                "link",
            ),
            ("<ce:drug>aspirin</ce:drug>", "aspirin"),
            ("&lt;b&gt; &amp;lt; it&#146;s &#x3b1;", "<b> &lt; it’s α"),
        ] {
            assert_eq!(to_text(markup), text);
        }
    }

    #[test]
    fn what_only_looks_like_markup_stays() {
        for text in [
            "p<0.05 and n>20",
            "Hb < 110",
            "R&D; AT&T",
            "<paywall> ask",
            "a<b and c>d",
            "<ann@fen.example>",
            "<https://fen.example/a>",
            "x?a=1&copy=2",
            "see <table 1>",
            "<LOD in 4, >LOQ in 9",
        ] {
            assert_eq!(to_text(text), text);
        }
    }
}
