//! A page as a sequence of paragraphs, headings and other lines, and ways to measure them.

use dom_query::NodeRef;

/// A line of this length is running text, not a label or a headline.
pub(super) const PROSE_LENGTH: usize = 80;
/// One Chinese, Japanese or Korean character says about as much as three letters.
const IDEOGRAPH_LENGTH: usize = 3;
const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "div", "li", "section", "article", "main", "aside", "header", "blockquote", "pre", "td", "dd", "dt",
    "h1", "h2", "h3", "h4", "h5", "h6",
];

/// An element that holds text and no other block.
pub(super) struct Block<'a> {
    pub node: NodeRef<'a>,
    pub length: usize,
    /// How much of that length lies in links.
    pub linked: usize,
}

impl<'a> Block<'a> {
    pub fn of(node: NodeRef<'a>) -> Option<Self> {
        if !is_one_of(&node, BLOCKS) || node.descendants_it().any(|inner| is_one_of(&inner, BLOCKS))
        {
            return None;
        }
        let length = length_of(&node);
        if length == 0 {
            return None;
        }
        let linked = match enclosing(&node, "a") {
            Some(_) => length,
            None => links_in(&node).map(|link| length_of(&link)).sum(),
        };
        Some(Self {
            node,
            length,
            linked,
        })
    }

    pub fn is_heading(&self) -> bool {
        is_one_of(&self.node, HEADINGS)
    }

    pub fn is_link(&self) -> bool {
        is_mostly_linked(self.linked, self.length)
    }

    pub fn is_prose(&self) -> bool {
        self.length >= PROSE_LENGTH && !self.is_heading() && !self.is_link()
    }
}

/// Whether links make up nearly all of a line.
pub(super) fn is_mostly_linked(linked: usize, length: usize) -> bool {
    const LINKED_PERCENT: usize = 80;
    linked * 100 >= length * LINKED_PERCENT
}

/// The blocks under `root`, in reading order.
pub(super) fn blocks_in<'a>(root: &NodeRef<'a>) -> Vec<Block<'a>> {
    root.descendants_it().filter_map(Block::of).collect()
}

pub(super) fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// A text's length in letters, comparable between scripts. A run of spaces counts once.
pub(super) fn length(text: &str) -> usize {
    let mut length = 0;
    let mut is_after_word = false;
    for character in text.trim_ascii().chars() {
        let is_in_word = !character.is_ascii_whitespace();
        if is_ideograph(character) {
            length += IDEOGRAPH_LENGTH;
        } else if is_in_word || is_after_word {
            length += 1;
        }
        is_after_word = is_in_word;
    }
    length
}

pub(super) fn length_of(node: &NodeRef<'_>) -> usize {
    length(&node.text())
}

/// Whether this is a small box, told without reading through a large one.
pub(super) fn is_shorter_than(node: &NodeRef<'_>, limit: usize) -> bool {
    const MOST_NODES: usize = 100;
    node.descendants_it().nth(MOST_NODES).is_none() && length_of(node) < limit
}

pub(super) fn is_one_of(node: &NodeRef<'_>, tags: &[&str]) -> bool {
    node.qual_name_ref()
        .is_some_and(|name| tags.contains(&&*name.local))
}

pub(super) fn links_in<'a>(node: &NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> {
    node.descendants_it().filter(|inner| inner.has_name("a"))
}

pub(super) fn enclosing<'a>(node: &NodeRef<'a>, tag: &str) -> Option<NodeRef<'a>> {
    node.ancestors_it(None).find(|outer| outer.has_name(tag))
}

pub(super) fn contains(outer: &NodeRef<'_>, inner: &NodeRef<'_>) -> bool {
    outer.id == inner.id
        || inner
            .ancestors_it(None)
            .any(|ancestor| ancestor.id == outer.id)
}

/// The smallest element that holds both.
pub(super) fn around<'a>(one: &NodeRef<'a>, other: &NodeRef<'a>) -> NodeRef<'a> {
    let outer: Vec<_> = other
        .ancestors_it(None)
        .map(|ancestor| ancestor.id)
        .collect();
    one.ancestors_it(None)
        .find(|ancestor| outer.contains(&ancestor.id))
        .unwrap_or(*one)
}
