//! Markup and entities turned into text. This happens once, on the way in: a second pass would read
//! the `<b>` that `&lt;b&gt;` stood for as a tag. Users' notes and Lookout's own exports never pass here.

use crate::domain::fields::{Field, Shape, is_placeholder};
use crate::domain::record::Record;
use regex::Regex;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::LazyLock;

/// HTML, JATS and PubMed elements that start a new line.
const BLOCKS: &str = "abstract abstracttext article aside blockquote body br caption dd div dl dt figcaption \
    figure footer h1 h2 h3 h4 h5 h6 header hr html li list list-item ol p para pre sec section table tbody \
    tfoot thead title tr ul";
/// Those that are tags even when nothing closes them.
const INLINE: &str =
    "a b big bold code em font i img inf italic sc scp small span strong sub sup td th u wbr";

/// Every attribute must have a value, or `a<b and c>d` would hold a tag.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let attribute = r#"[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"#;
    let flag = "allowfullscreen|async|controls|defer|hidden|nowrap";
    let name = r"[A-Za-z][A-Za-z0-9-]*(?::[A-Za-z][A-Za-z0-9-]*)?";
    Regex::new(&format!(r"<(?<closes>/)?(?<name>{name})(?:\s+(?:{attribute}|{flag}))*\s*(?<empty>/)?>"))
        .expect("a valid pattern")
});
static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>|<\?xml[^<>]*>|<!\[CDATA\[(.*?)\]\]>",
    )
    .expect("a valid pattern")
});

/// The text that a piece of markup stands for. A `<`, `>` or `&` that is not markup stays.
pub fn to_text(markup: &str) -> String {
    if markup.contains('<') {
        decoded(&without_tags(&UNSEEN.replace_all(markup, "$1"))).into_owned()
    } else {
        decoded(markup).into_owned()
    }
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
        if definition.is_fact || definition.shape == Shape::List || !record.get(field).contains(['<', '&']) {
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

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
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
        let is_block = is_among(BLOCKS, name);
        let is_known = is_among(INLINE, name) || matches!(name, "br" | "p" | "li" | "hr" | "div");
        let has_syntax = tag.name("empty").is_some() || tag[0].contains("=\"");
        if !(is_known || has_syntax || closed.contains(&full_name)) {
            continue;
        }
        let place = tag.get_match().range();
        text.push_str(&markup[done..place.start]);
        done = place.end;
        if is_block {
            text.push('\n');
        } else if matches!(name, "td" | "th") {
            text.push(' ');
        } else if name == "sup" && tag.name("closes").is_none() && is_power(&text, &markup[done..]) {
            text.push('^');
        }
    }
    text + &markup[done..]
}

/// Ten to the ninth must not become 109.
fn is_power(before: &str, after: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_digit())
        && after.starts_with(|c: char| c.is_ascii_digit() || "-−–+&".contains(c))
}

fn decoded(text: &str) -> Cow<'_, str> {
    html_escape::decode_html_entities(text)
}
