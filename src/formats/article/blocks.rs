//! A page as a sequence of paragraphs, headings and other lines, and ways to measure them.

use dom_query::NodeRef;

/// A line of this length is running text, not a label or a headline.
pub const PROSE_LENGTH: usize = 80;
/// One Chinese, Japanese or Korean character says about as much as three letters.
const IDEOGRAPH_LENGTH: usize = 3;
const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "div", "li", "section", "article", "main", "aside", "header", "blockquote", "pre", "td", "dd", "dt",
    "h1", "h2", "h3", "h4", "h5", "h6",
];

/// An element that holds text and no other block.
pub struct Block<'a> {
    pub node: NodeRef<'a>,
    pub length: usize,
    /// How much of that length lies in links.
    pub linked: usize,
}

impl Block<'_> {
    pub fn is_heading(&self) -> bool {
        is_one_of(&self.node, HEADINGS)
    }

    pub fn is_link(&self) -> bool {
        self.linked * 10 >= self.length * 8
    }

    pub fn is_prose(&self) -> bool {
        self.length >= PROSE_LENGTH && !self.is_heading() && !self.is_link()
    }
}

/// The blocks under `root`, in reading order.
pub fn blocks_in<'a>(root: &NodeRef<'a>) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    for node in root.descendants_it() {
        if !is_one_of(&node, BLOCKS) || node.descendants_it().any(|inner| is_one_of(&inner, BLOCKS))
        {
            continue;
        }
        let length = length_of(&node);
        if length == 0 {
            continue;
        }
        let linked = match enclosing(&node, "a") {
            Some(_) => length,
            None => links_in(&node).map(|link| length_of(&link)).sum(),
        };
        blocks.push(Block {
            node,
            length,
            linked,
        });
    }
    blocks
}

pub fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// A text's length in letters, comparable between scripts. A run of spaces counts once.
pub fn length(text: &str) -> usize {
    let letters = |word: &str| -> usize {
        if word.is_ascii() {
            return word.len();
        }
        word.chars()
            .map(|c| if is_ideograph(c) { IDEOGRAPH_LENGTH } else { 1 })
            .sum()
    };
    text.split_ascii_whitespace()
        .map(|word| letters(word) + 1)
        .sum::<usize>()
        .saturating_sub(1)
}

pub fn length_of(node: &NodeRef<'_>) -> usize {
    length(&node.text())
}

/// Whether this is a small box, told without reading through a large one.
pub fn is_shorter_than(node: &NodeRef<'_>, limit: usize) -> bool {
    const MOST_NODES: usize = 100;
    node.descendants_it().nth(MOST_NODES).is_none() && length_of(node) < limit
}

pub fn is_one_of(node: &NodeRef<'_>, tags: &[&str]) -> bool {
    node.qual_name_ref()
        .is_some_and(|name| tags.contains(&&*name.local))
}

pub fn links_in<'a>(node: &NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> {
    node.descendants_it().filter(|inner| inner.has_name("a"))
}

pub fn enclosing<'a>(node: &NodeRef<'a>, tag: &str) -> Option<NodeRef<'a>> {
    node.ancestors_it(None).find(|outer| outer.has_name(tag))
}

pub fn contains(outer: &NodeRef<'_>, inner: &NodeRef<'_>) -> bool {
    outer.id == inner.id
        || inner
            .ancestors_it(None)
            .any(|ancestor| ancestor.id == outer.id)
}

/// The smallest element that holds both.
pub fn around<'a>(one: &NodeRef<'a>, other: &NodeRef<'a>) -> NodeRef<'a> {
    let outer: Vec<_> = other
        .ancestors_it(None)
        .map(|ancestor| ancestor.id)
        .collect();
    one.ancestors_it(None)
        .find(|ancestor| outer.contains(&ancestor.id))
        .unwrap_or(*one)
}

/// An element's classes and id, in lower case. Sites in every language write them mostly in English.
pub struct Names(String);

impl Names {
    pub fn of(node: &NodeRef<'_>) -> Self {
        let mut names = String::new();
        for value in [node.class(), node.id_attr()].into_iter().flatten() {
            names.push_str(&value);
            names.push(' ');
        }
        names.make_ascii_lowercase();
        Self(names)
    }

    /// Whether one of these is a whole class or the whole id.
    pub fn has_name(&self, names: &[&str]) -> bool {
        self.0
            .split_ascii_whitespace()
            .any(|name| names.contains(&name))
    }

    /// Whether one of these is a word in a name, as `share` is in `top-share_bar`.
    pub fn has_word(&self, words: &[&str]) -> bool {
        self.0
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| words.contains(&word))
    }

    pub fn has_part(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.0.contains(part))
    }
}
