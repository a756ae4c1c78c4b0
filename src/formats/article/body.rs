//! Finding the article's own words among everything else on its page.

use crate::domain::text::{clean_text, folded};
use dom_query::{Document, NodeRef};
use dom_smoothie::{CandidateSelectMode, Config, Readability};

/// Page furniture is short. Anything longer under such a name may be the article's wrapper.
const FURNITURE_CHARS: usize = 600;
const FURNITURE_TAGS: &[&str] = &["nav", "aside", "footer", "figcaption", "button", "form", "time", "h1"];
/// Words in a class or an id that mark furniture.
const FURNITURE_NAMES: &[&str] = &[
    "caption",
    "credit",
    "byline",
    "newsletter",
    "promo",
    "related",
    "share",
    "sharing",
    "advert",
    "advertisement",
    "signup",
    "subscribe",
    "breadcrumb",
    "breadcrumbs",
    "tags",
    "timestamp",
    "bio",
    "recirc",
    "recommended",
    "trending",
    "author",
    "gallery",
    "slideshow",
    "tooltip",
    "rollover",
    "popup",
    "disclaimer",
];

pub fn main_text(html: &str, title: &str) -> String {
    let page = Document::from(html);
    remove_furniture(page.root());
    let config = Config {
        candidate_select_mode: CandidateSelectMode::DomSmoothie,
        disable_json_ld: true,
        ..Config::default()
    };
    let Ok(mut reader) = Readability::with_document(page, None, Some(config)) else { return String::new() };
    if reader.parse().is_err() {
        return String::new();
    }
    let article = reader.doc.select_single("#readability-page-1");
    let Some(article) = article.nodes().first() else { return String::new() };
    remove_link_lines(article);
    let (text, title) = (clean_text(&article.formatted_text()), folded(title));
    text.lines().filter(|line| line.len() > 300 || folded(line) != title).collect::<Vec<_>>().join("\n")
}

fn remove_furniture(root: NodeRef<'_>) {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let limit = if node.has_name("nav") { usize::MAX } else { FURNITURE_CHARS };
        if is_furniture(&node) && node.normalized_char_count() < limit {
            node.remove_from_parent();
        } else {
            pending.extend(node.children_it(false).filter(NodeRef::is_element));
        }
    }
}

fn is_furniture(node: &NodeRef<'_>) -> bool {
    let marks = |names: &str| {
        let mut parts = names.split(|c: char| !c.is_ascii_alphabetic());
        parts.any(|part| FURNITURE_NAMES.iter().any(|name| name.eq_ignore_ascii_case(part)))
    };
    let is_wrapper = || ["body", "html", "main", "article"].iter().any(|tag| node.has_name(tag));
    FURNITURE_TAGS.iter().any(|tag| node.has_name(tag))
        || (node.has_name("figure")
            && !node.descendants_it().any(|inner| inner.has_name("blockquote") || inner.has_name("table")))
        || (["class", "id"].iter().any(|key| node.attr(key).is_some_and(|names| marks(&names)))
            && !is_wrapper())
}

/// A line that is little but a link points at another article.
fn remove_link_lines(article: &NodeRef<'_>) {
    let is_line =
        |node: &NodeRef<'_>| ["p", "li", "h2", "h3", "h4", "h5"].iter().any(|tag| node.has_name(tag));
    for line in article.descendants().into_iter().filter(is_line) {
        let linked: usize = line
            .descendants_it()
            .filter(|node| node.has_name("a"))
            .map(|link| link.normalized_char_count())
            .sum();
        if linked > 20 && linked * 10 >= line.normalized_char_count() * 8 {
            line.remove_from_parent();
        }
    }
}
