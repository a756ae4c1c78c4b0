//! Removing what a reader would not see, or would not read as part of a sentence.

use super::blocks::{PROSE_LENGTH, is_one_of, length_of};
use super::names::{ElementNames, any_of};
use super::notices::PAYWALL_NAMES;
use crate::domain::text::pattern;
use dom_query::NodeRef;
use regex::Regex;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// Reading aids above words, and what only scripts show.
const UNREAD_TAGS: &[&str] = &["rt", "rp", "rtc", "template"];
#[rustfmt::skip]
const SCREEN_READER_CLASSES: &[&str] = &[
    "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only",
    "show-for-sr", "element-invisible", "offscreen",
];
const HIDING_CLASSES: &[&str] = &["hidden", "hide", "d-none", "is-hidden"];
/// Parts of the classes that show an element again on a wide screen.
static SHOWING_CLASSES: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        ":block", ":flex", ":inline", ":grid", "d-sm-", "d-md-", "d-lg-", "d-xl-",
    ])
});
/// Names of the part of an article that a "Read more" button unfolds.
const FOLDED_NAMES: &[&str] = &[
    "more",
    "readmore",
    "rest",
    "remainder",
    "continued",
    "continuation",
];

static HIDING_STYLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)display\s*:\s*none|visibility\s*:\s*hidden|(left|top|text-indent)\s*:\s*-\d{4}")
});

/// Returns whether some of what was hidden is text for subscribers.
pub(super) fn remove_hidden(root: NodeRef<'_>, styles: &str) -> bool {
    let styled_away = hiding_classes(styles);
    let mut withholds_text = false;
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let names = ElementNames::of(&node);
        // Scripts often show a container that a style sheet hides, so only bare text is taken at its word.
        let is_styled_away = !styled_away.is_empty()
            && node.class().is_some_and(|own| {
                own.split_whitespace()
                    .any(|class| styled_away.contains(class))
            })
            && node.has_only_text();
        if is_styled_away || is_one_of(&node, UNREAD_TAGS) || names.has_name(SCREEN_READER_CLASSES)
        {
            node.remove_from_parent();
            continue;
        }
        if is_hidden(&node, &names) {
            let is_locked = names.has_part(&PAYWALL_NAMES);
            let is_folded = !is_locked && names.has_word(FOLDED_NAMES) && is_running_text(&node);
            // A whole page may be hidden until its scripts have run.
            if is_folded || is_one_of(&node, &["html", "body", "main"]) {
                node.remove_attrs(&["hidden", "aria-hidden", "style"]);
            } else {
                withholds_text |= is_locked && is_running_text(&node);
                node.remove_from_parent();
                continue;
            }
        }
        pending.extend(node.children_it(false).filter(NodeRef::is_element));
    }
    withholds_text
}

/// The classes that a rule of their own hides.
fn hiding_classes(styles: &str) -> FxHashSet<&str> {
    let mut classes = FxHashSet::default();
    for (selectors, declarations) in styles.split('}').filter_map(|rule| rule.split_once('{')) {
        if HIDING_STYLE.is_match(declarations) {
            classes.extend(
                selectors
                    .split(',')
                    .filter_map(|selector| selector.trim().strip_prefix('.')),
            );
        }
    }
    classes
}

fn is_hidden(node: &NodeRef<'_>, names: &ElementNames) -> bool {
    // Layouts set these on wrappers too, whose children undo them.
    static VANISHING_STYLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)(font-size|opacity)\s*:\s*0(px|pt|em)?\s*(;|!|$)"));
    let is_styled_away = node.attr("style").is_some_and(|style| {
        HIDING_STYLE.is_match(&style) || (node.has_only_text() && VANISHING_STYLE.is_match(&style))
    });
    is_styled_away
        || node.has_attr("hidden")
        || (names.has_name(HIDING_CLASSES) && !names.has_part(&SHOWING_CLASSES))
}

/// Paragraphs with nothing to press, which a hidden dialog would have.
fn is_running_text(node: &NodeRef<'_>) -> bool {
    node.children_it(false)
        .any(|child| child.has_name("p") && length_of(&child) >= PROSE_LENGTH)
        && !node
            .descendants_it()
            .any(|inner| is_one_of(&inner, &["button", "input", "form"]))
}
