//! Reading a page: its text, and the signs that this text is not a whole article.

use super::blocks::{blocks_in, contains, is_one_of, length};
use super::body::{self, Body};
use super::links::Site;
use super::metadata::Metadata;
use super::names::{ElementNames, any_of};
use super::notices::{self, CONSENT_NAMES, Notice, NoticeKind, is_button, is_password_field};
use super::prune::Pruned;
use super::subject::Subject;
use super::{furniture, hidden, teasers};
use crate::domain::text::{clean_line, clean_text, folded};
use dom_query::{Document, NodeRef};
use regex::Regex;
use std::sync::LazyLock;

/// A publisher's own copy of the body replaces ours only where ours has clearly lost some.
const DECLARED_BODY_MARGIN: f64 = 1.25;
/// With fewer terms than this, a headline and summary say too little to judge a text by.
const FEWEST_TERMS: usize = 10;
/// "Page not found" has this many.
const LONGEST_LABEL_TERMS: usize = 3;
const LONGEST_HEADLINE: usize = 300;
static CAPTCHA_NAMES: LazyLock<Regex> =
    LazyLock::new(|| any_of(&["captcha", "turnstile", "challenge-", "cf-chl"]));
/// Classes that publishing systems give to the `body` of such pages.
const LISTING_CLASSES: &[&str] = &["archive", "search-results", "category", "tag"];
const MISSING_CLASSES: &[&str] = &[
    "error404",
    "error-404",
    "page-404",
    "not-found",
    "page-not-found",
];

#[derive(Default)]
pub(super) struct PageReading {
    pub text: String,
    pub headline: String,
    /// The headline stands in an `article` element.
    pub is_marked_up_as_article: bool,
    /// The text shares next to no words with the page's headline and summary.
    pub is_off_subject: bool,
    /// The text takes up the words of a headline that is more than a label.
    pub is_on_subject: bool,
    pub has_cookie_notice: bool,
    pub has_teasers: bool,
    pub has_other_pages: bool,
    /// A paywall or a sign-in form follows the text, or the rest is there but hidden.
    pub ends_at_paywall: bool,
    pub ends_at_offer: bool,
    pub controls: Controls,
    pub is_styled_as_listing: bool,
    pub is_styled_as_missing: bool,
}

/// What there is to fill in or press beside the headline's text.
#[derive(Default)]
pub(super) struct Controls {
    pub password: bool,
    pub captcha: bool,
    pub consent: bool,
    pub button: bool,
    pub home_link: bool,
}

pub(super) fn read(pruned: &Pruned, meta: &Metadata) -> PageReading {
    let page = Document::from(pruned.content.as_str());
    let root = page.root();
    let site = Site::new(meta);
    let withholds_text = hidden::remove_hidden(root, &pruned.styles);
    let subject = Subject::new(&root, meta);
    let headline = subject
        .headline
        .map(|node| clean_line(&node.text()))
        .unwrap_or_default();
    let controls = controls_in(&subject.opening(&root).unwrap_or(root));
    let pagers = site.remove_pagers(&root, meta);
    let notices = notices::remove_notices(root, &subject, &site);

    let blocks = blocks_in(&root);
    let teasers = teasers::teasers(&blocks, &site);
    if !(meta.has_article_data && teasers::are_own_entries(&teasers, &blocks, subject.article())) {
        for teaser in &teasers {
            teaser.remove_from_parent();
        }
    }
    furniture::remove_other_articles(&blocks, &subject);
    furniture::rescue_article(&blocks, &subject);
    furniture::remove_furniture(root, &subject);

    let body = body::main_text(&page, &subject);
    let text = text_of(&body, &headline, meta);
    let ends_at = |kind| {
        notices
            .iter()
            .any(|notice| notice.kind == kind && follows(notice, &body, &subject))
    };
    let page_names = page.body().map(|node| ElementNames::of(&node));
    PageReading {
        is_marked_up_as_article: subject.article().is_some(),
        is_off_subject: subject.term_count() >= FEWEST_TERMS && subject.is_absent_from(&text),
        is_on_subject: subject.term_count() > LONGEST_LABEL_TERMS && subject.is_treated_in(&text),
        has_cookie_notice: notices
            .iter()
            .any(|notice| notice.kind == NoticeKind::Cookies),
        has_teasers: !teasers.is_empty(),
        has_other_pages: site.declares_other_page(meta)
            || pagers.iter().any(|outer| is_near(outer, &body)),
        ends_at_paywall: withholds_text || ends_at(NoticeKind::Paywall),
        ends_at_offer: ends_at(NoticeKind::Offer),
        is_styled_as_listing: page_names
            .as_ref()
            .is_some_and(|names| names.has_name(LISTING_CLASSES)),
        is_styled_as_missing: page_names
            .as_ref()
            .is_some_and(|names| names.has_name(MISSING_CLASSES)),
        controls,
        headline,
        text,
    }
}

fn text_of(body: &Body<'_>, headline: &str, meta: &Metadata) -> String {
    let titles = [folded(&meta.title), folded(headline)];
    let is_title = |line: &str| line.len() <= LONGEST_HEADLINE && titles.contains(&folded(line));
    let lines: Vec<&str> = body
        .lines
        .iter()
        .map(String::as_str)
        .filter(|line| !is_title(line))
        .collect();
    let text = lines.join("\n");
    // A page that says it is not free has not offered us its hidden copy.
    if meta.is_free
        && length(&meta.declared_body) as f64 > DECLARED_BODY_MARGIN * length(&text) as f64
    {
        return clean_text(&meta.declared_body);
    }
    text
}

fn follows(notice: &Notice<'_>, body: &Body<'_>, subject: &Subject<'_>) -> bool {
    let (Some(container), Some(end)) = (body.container, body.end) else {
        return subject.headline.map_or(body.lines.is_empty(), |headline| {
            notice.position > headline.id
        });
    };
    let is_beside = container
        .parent()
        .is_some_and(|outer| outer.id == notice.parent.id);
    notice.position > end && (is_beside || contains(&container, &notice.parent))
}

/// Whether the element with these ancestors lies in the text's container or beside it, and in no sidebar.
fn is_near(ancestors: &[NodeRef<'_>], body: &Body<'_>) -> bool {
    let Some(container) = body.container else {
        return true;
    };
    let outer = container.parent().unwrap_or(container);
    let Some(depth) = ancestors
        .iter()
        .position(|ancestor| ancestor.id == outer.id)
    else {
        return false;
    };
    !ancestors[..depth]
        .iter()
        .any(|ancestor| ancestor.has_name("aside"))
}

fn controls_in(area: &NodeRef<'_>) -> Controls {
    // A class on the whole page only tells its scripts whether consent was given.
    let consent = !area.has_name("body") && ElementNames::of(area).has_part(&CONSENT_NAMES);
    let mut controls = Controls {
        consent,
        ..Controls::default()
    };
    let mut pending = vec![*area];
    while let Some(node) = pending.pop() {
        if is_one_of(&node, &["nav", "header", "footer", "aside"]) {
            continue;
        }
        controls.password |= is_password_field(&node);
        controls.button |= is_button(&node);
        controls.captcha |=
            ElementNames::of(&node).has_part(&CAPTCHA_NAMES) || node.has_attr("data-sitekey");
        controls.home_link |= node.attr("href").is_some_and(|href| &*href == "/");
        pending.extend(node.children_it(false).filter(NodeRef::is_element));
    }
    controls
}
