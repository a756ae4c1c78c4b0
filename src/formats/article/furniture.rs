//! Removing what surrounds an article: menus, captions, bylines, adverts and other articles.

use super::blocks::{Block, blocks_in, contains, enclosing, is_one_of, is_shorter_than, length_of};
use super::names::ElementNames;
use super::subject::Subject;
use dom_query::NodeRef;

/// Page furniture is short. Anything longer under such a name may be the article's wrapper.
const LONGEST_FURNITURE: usize = 600;
const LONGEST_LABEL: usize = 40;
const FURNITURE_TAGS: &[&str] = &[
    "nav",
    "aside",
    "footer",
    "figcaption",
    "button",
    "form",
    "time",
    "h1",
];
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
    "advertising",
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

pub(super) fn remove_furniture(root: NodeRef<'_>, subject: &Subject<'_>) {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if is_furniture(&node) && !holds_article(&node, subject) {
            node.remove_from_parent();
        } else {
            pending.extend(node.children_it(false).filter(NodeRef::is_element));
        }
    }
}

fn is_furniture(node: &NodeRef<'_>) -> bool {
    is_one_of(node, FURNITURE_TAGS)
        || is_advert_label(node)
        || (node.has_name("figure")
            && !node
                .descendants_it()
                .any(|inner| is_one_of(&inner, &["blockquote", "table"])))
        || (ElementNames::of(node).has_word(FURNITURE_NAMES)
            && !is_one_of(node, &["body", "html", "main", "article"]))
}

/// Such short words turn up in generated names too, so they count only for a label.
fn is_advert_label(node: &NodeRef<'_>) -> bool {
    node.has_name("div")
        && ElementNames::of(node).has_word(&["ad", "ads"])
        && is_shorter_than(node, LONGEST_LABEL)
}

fn holds_article(node: &NodeRef<'_>, subject: &Subject<'_>) -> bool {
    (!node.has_name("nav") && length_of(node) >= LONGEST_FURNITURE)
        || (subject.is_wrapped_by(node) && blocks_in(node).iter().any(Block::is_prose))
}

/// Some sites put the next few articles on the same page, each with its own headline.
pub(super) fn remove_other_articles(blocks: &[Block<'_>], subject: &Subject<'_>) {
    let Some(own) = subject.article() else { return };
    if blocks
        .iter()
        .filter(|block| block.is_prose() && contains(&own, &block.node))
        .count()
        < 2
    {
        return;
    }
    for heading in blocks
        .iter()
        .filter(|block| is_one_of(&block.node, &["h1", "h2"]))
    {
        if let Some(other) = enclosing(&heading.node, "article")
            && !contains(&own, &other)
            && !subject.is_wrapped_by(&other)
        {
            other.remove_from_parent();
        }
    }
}

/// Readability drops an `aside` or a "sidebar" unread, though some layouts put the article in one.
pub(super) fn rescue_article(blocks: &[Block<'_>], subject: &Subject<'_>) {
    let Some(headline) = subject.headline else {
        return;
    };
    let mut following = blocks
        .iter()
        .filter(|block| block.is_prose() && block.node.id > headline.id);
    let Some(second) = following.nth(1) else {
        return;
    };
    let misnamed: Vec<_> = second
        .node
        .ancestors_it(None)
        .filter(is_named_as_aside)
        .collect();
    let Some(nearest) = misnamed.first() else {
        return;
    };
    let is_article = subject.is_wrapped_by(nearest)
        || (2 * prose_length(&blocks_in(nearest)) > prose_length(blocks)
            && subject.is_treated_in(&nearest.text()));
    for &outer in &misnamed {
        if is_article || subject.is_wrapped_by(&outer) {
            // A form often wraps the whole page, so it does not mark the article's bounds.
            let is_bounds =
                outer.id == nearest.id && subject.is_wrapped_by(&outer) && !outer.has_name("form");
            outer.rename(if is_bounds { "article" } else { "div" });
            outer.remove_all_attrs();
        }
    }
}

fn is_named_as_aside(node: &NodeRef<'_>) -> bool {
    is_one_of(node, &["aside", "footer", "form"])
        || (is_one_of(node, &["div", "section"]) && ElementNames::of(node).has_word(&["sidebar"]))
        || node
            .attr("role")
            .is_some_and(|role| &*role == "complementary")
}

fn prose_length(blocks: &[Block<'_>]) -> usize {
    blocks
        .iter()
        .filter(|block| block.is_prose())
        .map(|block| block.length)
        .sum()
}
