//! Boxes that speak to the reader: cookie notices, newsletter forms, and offers to subscribe or sign in.
//! They are known by what they hold and how they are named, so their language does not matter.

use super::blocks::{is_one_of, length, length_of, links_in};
use super::links::Site;
use super::names::{ElementNames, any_of};
use super::phrases::mentions_cookies;
use super::subject::Subject;
use dom_query::{NodeId, NodeRef};
use regex::Regex;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

pub(super) static CONSENT_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "cookie",
        "consent",
        "gdpr",
        "onetrust",
        "didomi",
        "usercentrics",
        "qc-cmp",
        "sp_message",
    ])
});
pub(super) static PAYWALL_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "paywall",
        "pay-wall",
        "regwall",
        "loginwall",
        "login-wall",
        "paygate",
        "piano-offer",
        "subscriber-only",
        "subscribers-only",
        "premium-content",
        "locked-content",
        "content-gate",
    ])
});
/// A box grows from its button or field until it has this much text of its own.
const SHORTEST_BOX: usize = 60;
const LONGEST_BOX: usize = 600;
const LONGEST_COOKIE_NOTICE: usize = 3_000;
/// More elements than this under a paywall's name are the article's paragraphs.
const MOST_PAYWALL_BOXES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoticeKind {
    Cookies,
    /// It stands in the way of the text.
    Paywall,
    /// It invites the reader to subscribe or sign in, as it may under a whole article too.
    Offer,
    Other,
}

pub(super) struct Notice<'a> {
    pub kind: NoticeKind,
    /// Its place in reading order.
    pub position: NodeId,
    pub parent: NodeRef<'a>,
}

pub(super) fn remove_notices<'a>(
    root: NodeRef<'a>,
    subject: &Subject<'_>,
    site: &Site,
) -> Vec<Notice<'a>> {
    let mut finder = Finder {
        subject,
        site,
        visited: FxHashSet::default(),
    };
    let mut found = Vec::new();
    let mut paywalls = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let names = ElementNames::of(&node);
        let is_wrapper = subject.is_wrapped_by(&node);
        if !is_wrapper && (is_one_of(&node, &["nav", "footer"]) || names.has_word(&["comments"])) {
            continue;
        }
        if (names.has_part(&CONSENT_NAMES) || is_dialog(&node)) && finder.is_beside_article(&node) {
            let kind = if mentions_cookies(&node.text()) {
                NoticeKind::Cookies
            } else {
                NoticeKind::Other
            };
            found.push((node, kind));
        } else if names.has_part(&PAYWALL_NAMES) && finder.is_small_box(&node) {
            paywalls.push((node, NoticeKind::Paywall));
        } else if let Some(notice) = finder.box_around(&node) {
            found.push(notice);
        } else {
            pending.extend(node.children_it(false).filter(NodeRef::is_element));
        }
    }
    if paywalls.len() <= MOST_PAYWALL_BOXES {
        found.append(&mut paywalls);
    }
    let mut notices = Vec::new();
    for (node, kind) in found {
        if let Some(parent) = node.parent() {
            notices.push(Notice {
                kind,
                position: node.id,
                parent,
            });
            node.remove_from_parent();
        }
    }
    notices
}

fn is_dialog(node: &NodeRef<'_>) -> bool {
    node.has_name("dialog")
        || node
            .attr("role")
            .is_some_and(|role| role.ends_with("dialog"))
}

fn is_input(node: &NodeRef<'_>, types: &[&str]) -> bool {
    node.has_name("input")
        && types
            .iter()
            .any(|kind| node.attr_or("type", "text").eq_ignore_ascii_case(kind))
}

pub(super) fn is_button(node: &NodeRef<'_>) -> bool {
    node.has_name("button")
        || is_input(node, &["submit", "button"])
        || node.attr("role").is_some_and(|role| &*role == "button")
}

pub(super) fn is_password_field(node: &NodeRef<'_>) -> bool {
    is_input(node, &["password"])
}

struct Finder<'a, 'page> {
    subject: &'a Subject<'page>,
    site: &'a Site,
    /// Each element is weighed once for buttons and once for the rest, however many it holds.
    visited: FxHashSet<(NodeId, Control)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Control {
    Button,
    FieldOrAccountLink,
}

impl Finder<'_, '_> {
    fn is_wrapper(&self, node: &NodeRef<'_>) -> bool {
        is_one_of(node, &["html", "body", "main", "article"]) || self.subject.is_wrapped_by(node)
    }

    fn is_beside_article(&self, node: &NodeRef<'_>) -> bool {
        !self.is_wrapper(node) && !self.subject.is_treated_in(&node.text())
    }

    fn is_small_box(&self, node: &NodeRef<'_>) -> bool {
        !node.has_name("p")
            && (1..LONGEST_BOX).contains(&length_of(node))
            && self.is_beside_article(node)
    }

    /// The notice that a button, a field or a link to an account belongs to.
    fn box_around<'a>(&mut self, node: &NodeRef<'a>) -> Option<(NodeRef<'a>, NoticeKind)> {
        let control = if is_button(node) {
            Control::Button
        } else if is_input(node, &["email", "password", "text"]) || self.is_account_link(node) {
            Control::FieldOrAccountLink
        } else {
            return None;
        };
        for outer in node.ancestors_it(None) {
            if self.is_wrapper(&outer) || !self.visited.insert((outer.id, control)) {
                return None;
            }
            let text = outer.text();
            let length = length(&text);
            if length > LONGEST_COOKIE_NOTICE {
                return None;
            }
            let controls = outer
                .descendants_it()
                .filter(|inner| is_button(inner) || inner.has_name("a"));
            if length < SHORTEST_BOX + controls.map(|inner| length_of(&inner)).sum::<usize>() {
                continue;
            }
            let is_in_article = self.subject.article().is_some_and(|article| {
                outer
                    .ancestors_it(None)
                    .any(|ancestor| ancestor.id == article.id)
            });
            let kind = match control {
                Control::Button
                    if mentions_cookies(&text) && (length < LONGEST_BOX || !is_in_article) =>
                {
                    NoticeKind::Cookies
                }
                Control::FieldOrAccountLink if length < LONGEST_BOX => self.kind_of(&outer),
                _ => return None,
            };
            return if self.subject.is_treated_in(&text) {
                None
            } else {
                Some((outer, kind))
            };
        }
        None
    }

    fn is_account_link(&self, node: &NodeRef<'_>) -> bool {
        node.has_name("a")
            && (self.site.sells_subscriptions(node)
                || self.site.signs_in(node)
                || self.site.is_newsletter(node))
    }

    fn kind_of(&self, notice: &NodeRef<'_>) -> NoticeKind {
        let sells = links_in(notice).any(|link| self.site.sells_subscriptions(&link));
        let signs_in = links_in(notice).any(|link| self.site.signs_in(&link));
        if (sells && signs_in)
            || notice
                .descendants_it()
                .any(|inner| is_password_field(&inner))
        {
            NoticeKind::Paywall
        } else if sells || signs_in {
            NoticeKind::Offer
        } else {
            NoticeKind::Other
        }
    }
}
