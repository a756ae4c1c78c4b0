//! Where a page's links lead: to its other pages, to other articles, or to the site's accounts.

use super::blocks::{PROSE_LENGTH, is_shorter_than, links_in};
use super::metadata::Metadata;
use super::names::{ElementNames, any_of};
use crate::domain::text::pattern;
use dom_query::NodeRef;
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

static PAGER_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "pagination",
        "pager",
        "paging",
        "page-links",
        "page-numbers",
        "pagenav",
    ])
});
/// These have pages of their own, inside a whole article.
static OTHER_PAGED_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "comment", "gallery", "slide", "carousel", "swiper", "related",
    ])
});
const LONGEST_PAGER: usize = PROSE_LENGTH;
const MOST_PAGE_LINKS: usize = 50;

/// The page's own address, as far as it gives one.
pub(super) struct Site {
    /// A stand-in where the page gives none, so that relative links can still be read.
    base: Url,
    is_known: bool,
}

impl Site {
    pub fn new(meta: &Metadata) -> Self {
        let stand_in = Url::parse("https://unknown.invalid/").expect("a valid address");
        let given = stand_in
            .join(&meta.canonical_url)
            .ok()
            .filter(|url| *url != stand_in);
        Self {
            is_known: given.is_some(),
            base: given.unwrap_or(stand_in),
        }
    }

    /// Another page of this site or of one of its subdomains.
    fn resolve(&self, href: &str) -> Option<Url> {
        if href.is_empty() || href.starts_with('#') {
            return None;
        }
        let mut url = self.base.join(href).ok()?;
        url.set_fragment(None);
        let own_host = self.base.host_str()?.trim_start_matches("www.");
        let is_own = !self.is_known || url.host_str()?.ends_with(own_host);
        if is_own && url.has_host() && url != self.base {
            Some(url)
        } else {
            None
        }
    }

    pub fn target(&self, link: &NodeRef<'_>) -> Option<Url> {
        self.resolve(&link.attr("href")?)
    }

    fn leads_to(&self, link: &NodeRef<'_>, path_pattern: &Regex) -> bool {
        link.attr("href")
            .is_some_and(|href| path_pattern.is_match(&href) && self.resolve(&href).is_some())
    }

    pub fn sells_subscriptions(&self, link: &NodeRef<'_>) -> bool {
        static SHOP: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i-u)(^|/)(subscri|abonn|suscri|assin[ae]|abbona|prenumer|podpisk|abo\b|tilaa\b)[a-z]*([/?#.]|$)",
            )
        });
        self.leads_to(link, &SHOP) && !self.is_newsletter(link)
    }

    pub fn signs_in(&self, link: &NodeRef<'_>) -> bool {
        static SIGN_IN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i-u)(^|/)(log-?in|sign-?in|anmelden|connexion|accedi|entrar|inloggen)([/?#.]|$)",
            )
        });
        self.leads_to(link, &SIGN_IN)
    }

    pub fn is_newsletter(&self, link: &NodeRef<'_>) -> bool {
        static NEWSLETTER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i-u)(^|/)newsletters?(/?$|[?#.]|/(sign|subscri))"));
        self.leads_to(link, &NEWSLETTER)
    }

    /// Whether an address is this article's own with a page number. Blogs give `rel=next` to the next
    /// article, so that alone proves nothing.
    fn is_other_page(&self, href: &str) -> bool {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i-u)([/?&_,-](?<word>page|pg|p|seite|pagina|strona|sayfa|part)[=/_-]?|[/_,-])\d{1,2}(/|\.[a-z]{3,5})?$",
            )
        });
        static ENDING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)(/|\.[a-z]{3,5})$"));
        let Some(url) = self.resolve(href) else {
            return false;
        };
        let Some(number) = NUMBER.captures(url.as_str()) else {
            return false;
        };
        if !self.is_known {
            return number.name("word").is_some();
        }
        let unnumbered = NUMBER.replace(url.as_str(), "");
        ENDING.replace(&unnumbered, "") == ENDING.replace(self.base.as_str(), "")
    }

    /// Whether the page's head names another page of the same article.
    pub fn declares_other_page(&self, meta: &Metadata) -> bool {
        meta.neighbours.iter().any(|href| self.is_other_page(href))
    }

    /// Removes the rows of links to other pages, and returns the ancestors that each link had.
    pub fn remove_pagers<'a>(&self, root: &NodeRef<'a>, meta: &Metadata) -> Vec<Vec<NodeRef<'a>>> {
        let links = links_in(root)
            .filter(|link| self.is_page_link(link, meta))
            .take(MOST_PAGE_LINKS);
        let ancestries: Vec<_> = links.map(|link| link.ancestors(None)).collect();
        for row in ancestries.iter().filter_map(|ancestors| ancestors.first()) {
            if is_shorter_than(row, LONGEST_PAGER) {
                row.remove_from_parent();
            }
        }
        ancestries
    }

    fn is_page_link(&self, link: &NodeRef<'_>, meta: &Metadata) -> bool {
        static COUNTER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:^|[^0-9])1 ?(/|[a-zа-я]{1,4}) ?[2-9]([^0-9]|$)"));
        let Some(href) = link.attr("href") else {
            return false;
        };
        let is_numeral = matches!(link.text().trim(), "1" | "2");
        let is_next = link.attr("rel").is_some_and(|rel| rel.contains("next"));
        let is_neighbour = is_next || meta.neighbours.iter().any(|other| **other == *href);
        let may_be_numbered = href
            .trim_end_matches(|character: char| !character.is_ascii_digit())
            .ends_with('2');
        if !(is_numeral || is_neighbour || may_be_numbered) || self.resolve(&href).is_none() {
            return false;
        }
        let near = || link.ancestors_it(Some(4));
        if near().any(|outer| {
            !outer.has_name("body") && ElementNames::of(&outer).has_part(&OTHER_PAGED_NAMES)
        }) {
            return false;
        }
        let pager = near().find(|outer| ElementNames::of(outer).has_part(&PAGER_NAMES));
        let counts_pages = is_neighbour
            && link.parent().is_some_and(|row| {
                is_shorter_than(&row, LONGEST_PAGER) && COUNTER.is_match(&row.text())
            });
        // With no address to compare, a full address may as well be the second page of another article.
        let may_be_own = self.is_known || is_neighbour || pager.is_some() || !href.contains("://");
        (may_be_own && self.is_other_page(&href))
            || (is_numeral && (is_neighbour || pager.is_some()))
            || counts_pages
    }
}
