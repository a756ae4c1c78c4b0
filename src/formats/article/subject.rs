//! What a page says that it is about. Text that follows the headline and shares its words is the article.

use super::blocks::{Block, contains, is_ideograph, is_one_of, length};
use super::metadata::Metadata;
use crate::domain::text::{first_chars, folded, words};
use dom_query::NodeRef;
use std::collections::BTreeSet;

/// Words are compared by their first letters, so that their endings may differ.
const STEM_CHARS: usize = 5;
const SHORTEST_WORD: usize = 4;
const DESCRIBING_CHARS: usize = 300;
/// The share of the subject's terms that a text must have to be about it.
const ON_SUBJECT: f64 = 0.35;
/// Below this share, a text is about something else.
const OFF_SUBJECT: f64 = 0.15;
/// A text with this share of the headline's terms is about it, whatever the summary says.
const MOST_OF_HEADLINE: f64 = 0.6;

pub(super) struct Subject<'a> {
    pub headline: Option<NodeRef<'a>>,
    /// The elements around the headline, from the nearest outwards. They outlast its removal.
    wrappers: Vec<NodeRef<'a>>,
    headline_terms: Terms,
    /// Those of the headline and of the summary, which some sites give to every page alike.
    terms: Terms,
}

type Terms = BTreeSet<String>;

impl<'a> Subject<'a> {
    pub fn new(root: &NodeRef<'a>, meta: &Metadata) -> Self {
        let headline = headline(root, meta);
        let mut headline_terms = Terms::new();
        match headline {
            Some(headline) if !meta.is_article => add_terms(&headline.text(), &mut headline_terms),
            _ => add_terms(&meta.title, &mut headline_terms),
        }
        let mut terms = headline_terms.clone();
        add_terms(&meta.description, &mut terms);
        let wrappers = headline
            .map(|node| node.ancestors(None))
            .unwrap_or_default();
        Self {
            headline,
            wrappers,
            headline_terms,
            terms,
        }
    }

    pub fn is_wrapped_by(&self, node: &NodeRef<'_>) -> bool {
        self.wrappers.iter().any(|wrapper| wrapper.id == node.id)
    }

    /// The smallest element that holds both the headline and `node`.
    pub fn wrapper_with(&self, node: &NodeRef<'a>) -> Option<NodeRef<'a>> {
        self.wrappers
            .iter()
            .copied()
            .find(|wrapper| contains(wrapper, node))
    }

    /// The `article` element that holds the headline.
    pub fn article(&self) -> Option<NodeRef<'a>> {
        self.wrappers
            .iter()
            .copied()
            .find(|wrapper| wrapper.has_name("article"))
    }

    /// The element that holds the headline and the first paragraphs after it.
    pub fn opening(&self, root: &NodeRef<'a>) -> Option<NodeRef<'a>> {
        let headline = self.headline?;
        // The parser numbers elements in reading order.
        let later = root.descendants_it().filter(|node| node.id > headline.id);
        let mut following = later.filter_map(Block::of).filter(Block::is_prose);
        let first = following.next()?.node;
        match self.article() {
            Some(article) if contains(&article, &first) => Some(article),
            _ => self.wrapper_with(&following.next().map_or(first, |second| second.node)),
        }
    }

    pub fn is_treated_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        share(&self.terms, &text) >= ON_SUBJECT
            || share(&self.headline_terms, &text) >= MOST_OF_HEADLINE
    }

    pub fn is_absent_from(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        share(&self.terms, &text) < OFF_SUBJECT && share(&self.headline_terms, &text) < ON_SUBJECT
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }
}

fn share(terms: &Terms, text: &str) -> f64 {
    let found = terms
        .iter()
        .filter(|term| text.contains(term.as_str()))
        .count();
    found as f64 / terms.len().max(1) as f64
}

/// How likely a heading is to be the headline. Fields are compared in this order.
#[derive(Default, PartialEq, PartialOrd)]
struct HeadingRank {
    agrees: bool,
    length: usize,
    is_top: bool,
}

/// The longest heading that agrees with the page's title, or else the longest `h1`.
fn headline<'a>(root: &NodeRef<'a>, meta: &Metadata) -> Option<NodeRef<'a>> {
    let titles =
        [&meta.title, &meta.window_title].map(|title| folded(first_chars(title, DESCRIBING_CHARS)));
    let mut best = None;
    let mut best_rank = HeadingRank::default();
    for heading in root
        .descendants_it()
        .filter(|node| is_one_of(node, &["h1", "h2"]))
    {
        let text = folded(first_chars(heading.text().trim(), DESCRIBING_CHARS));
        // A site's name is often in the title too, but as its lesser part.
        let agrees = titles
            .iter()
            .any(|title| title.contains(&text) && 2 * length(&text) >= length(title));
        let is_top = heading.has_name("h1");
        let rank = HeadingRank {
            agrees,
            length: text.len(),
            is_top,
        };
        if !text.is_empty() && (agrees || is_top) && rank > best_rank {
            best = Some(heading);
            best_rank = rank;
        }
    }
    best
}

fn is_unspaced(character: char) -> bool {
    // Thai, Lao, Tibetan and Burmese; Khmer.
    is_ideograph(character) || matches!(character, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Stems of words, and pairs of characters in scripts that are written without spaces.
fn add_terms(text: &str, terms: &mut Terms) {
    for word in words(&first_chars(text.trim(), DESCRIBING_CHARS).to_lowercase()) {
        let letters: Vec<char> = word.chars().collect();
        if letters.iter().copied().any(is_unspaced) {
            terms.extend(letters.windows(2).map(String::from_iter));
        } else if letters.len() >= SHORTEST_WORD {
            terms.insert(first_chars(word, STEM_CHARS).to_owned());
        }
    }
}
