//! Picking the article's words out of a tidied page. Readability finds the densest text; this checks
//! that it is the headline's text, and adds the parts of it that stand in other containers.

use super::blocks::{
    Block, around, blocks_in, contains, enclosing, is_mostly_linked, is_one_of, links_in,
};
use super::names::ElementNames;
use super::subject::Subject;
use crate::domain::text::clean_text;
use dom_query::{Document, NodeId, NodeRef};
use dom_smoothie::{CandidateSelectMode, Config, Readability};
use rustc_hash::{FxHashMap, FxHashSet};

/// Words in the names of containers whose paragraphs are not the article's.
#[rustfmt::skip]
const ASIDE_NAMES: &[&str] = &[
    "comment", "comments", "sidebar", "related", "footer", "promo", "newsletter", "author", "widget", "teaser",
];

/// A longer link is another article's headline.
const LONGEST_LINK_LABEL: usize = 20;

pub(super) struct Body<'a> {
    pub lines: Vec<String>,
    /// The element that holds the text and its headline.
    pub container: Option<NodeRef<'a>>,
    /// The place of the last paragraph in reading order.
    pub end: Option<NodeId>,
}

/// A block of the page, and which line of the picked text it starts, if any.
struct MatchedBlock<'a, 'page> {
    block: &'a Block<'page>,
    text: String,
    line: Option<usize>,
}

impl MatchedBlock<'_, '_> {
    fn is_picked_prose(&self) -> bool {
        self.line.is_some() && self.block.is_prose()
    }
}

pub(super) fn main_text<'a>(page: &'a Document, subject: &Subject<'a>) -> Body<'a> {
    let blocks = blocks_in(&page.root());
    let text = headlines_text(page, &blocks, subject);
    let lines: Vec<&str> = text.lines().collect();
    let matched_blocks = match_blocks(&blocks, &lines);
    let picked: Vec<_> = matched_blocks
        .iter()
        .filter(|matched| matched.is_picked_prose())
        .map(|matched| matched.block)
        .collect();
    let (Some(first), Some(last)) = (picked.first(), picked.last()) else {
        return Body {
            lines: lines.into_iter().map(str::to_owned).collect(),
            container: None,
            end: None,
        };
    };
    let container = container_of(around(&first.node, &last.node), subject);
    let continuations = Continuations::new(&picked, container);
    let mut whole = Vec::new();
    let mut taken = 0;
    let mut end = last.node.id;
    let mut seen = FxHashSet::default();
    for matched in &matched_blocks {
        if let Some(line) = matched.line {
            let upto = taken
                .max(line + matched.text.lines().count())
                .min(lines.len());
            whole.extend(lines[taken..upto].iter().map(|&line| line.to_owned()));
            taken = upto;
        } else if continuations.include(matched.block)
            && !lines_hold(&text, &matched.text)
            && seen.insert(&matched.text)
        {
            whole.extend(matched.text.lines().map(str::to_owned));
            end = end.max(matched.block.node.id);
        }
    }
    whole.extend(lines[taken..].iter().map(|&line| line.to_owned()));
    Body {
        lines: whole,
        container: Some(container),
        end: Some(end),
    }
}

/// The densest text, unless some or all of it is about something else and stands apart from the headline.
fn headlines_text<'a>(page: &'a Document, blocks: &[Block<'a>], subject: &Subject<'a>) -> String {
    let text = densest_text(page.clone());
    let Some(opening) = subject.opening(&page.root()) else {
        return text;
    };
    let mut inside = 0;
    let mut outside = String::new();
    if opening.has_name("article") {
        let lines: Vec<&str> = text.lines().collect();
        for matched in match_blocks(blocks, &lines)
            .iter()
            .filter(|matched| matched.is_picked_prose())
        {
            if contains(&opening, &matched.block.node) {
                inside += 1;
            } else {
                outside.push_str(&matched.text);
            }
        }
    }
    let has_stray_text = inside >= 2 && !outside.is_empty() && subject.is_absent_from(&outside);
    if !has_stray_text && !subject.is_absent_from(&text) {
        return text;
    }
    let nearer = densest_text(Document::from(opening.html()));
    if subject.is_treated_in(&nearer) {
        nearer
    } else {
        text
    }
}

/// The element in which more of the article may be looked for.
fn container_of<'a>(picked: NodeRef<'a>, subject: &Subject<'a>) -> NodeRef<'a> {
    if picked.has_name("article") {
        return picked;
    }
    enclosing(&picked, "article")
        .or_else(|| subject.wrapper_with(&picked))
        .or_else(|| enclosing(&picked, "main"))
        .unwrap_or(picked)
}

/// Readability may have joined a block to its neighbours. A very long text is not searched for that.
fn lines_hold(text: &str, block: &str) -> bool {
    const LONGEST_SEARCHED: usize = 100_000;
    text.len() > LONGEST_SEARCHED || text.contains(block.lines().next().unwrap_or_default())
}

fn match_blocks<'a, 'page>(
    blocks: &'a [Block<'page>],
    lines: &[&str],
) -> Vec<MatchedBlock<'a, 'page>> {
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    for (number, line) in lines.iter().enumerate() {
        numbers.entry(line).or_insert(number);
    }
    let mut matched_blocks = Vec::new();
    for block in blocks.iter().filter(|block| !block.is_link()) {
        let text = clean_text(&block.node.formatted_text());
        let line = text
            .lines()
            .next()
            .and_then(|first| numbers.get(first).copied());
        matched_blocks.push(MatchedBlock { block, text, line });
    }
    matched_blocks
}

/// Tells the containers that carry on the picked text.
struct Continuations<'a> {
    container: NodeRef<'a>,
    /// The elements that Readability took paragraphs from. What it left in them, it left on purpose.
    read: FxHashSet<NodeId>,
    styles: FxHashSet<String>,
}

impl<'a> Continuations<'a> {
    fn new(picked: &[&Block<'a>], container: NodeRef<'a>) -> Self {
        let parents = || picked.iter().filter_map(|block| block.node.parent());
        Self {
            container,
            read: parents().map(|parent| parent.id).collect(),
            styles: picked
                .iter()
                .filter_map(|block| style(&block.node))
                .collect(),
        }
    }

    fn include(&self, block: &Block<'_>) -> bool {
        let Some(parent) = block.node.parent() else {
            return false;
        };
        if self.read.contains(&parent.id) || !contains(&self.container, &parent) {
            return false;
        }
        let inner = || {
            block
                .node
                .ancestors_it(None)
                .take_while(|outer| outer.id != self.container.id)
        };
        let is_aside = |outer: NodeRef<'_>| {
            is_one_of(&outer, &["aside", "footer", "header", "article", "figure"])
                || ElementNames::of(&outer).has_word(ASIDE_NAMES)
        };
        if inner().any(is_aside) {
            return false;
        }
        let is_styled_alike = style(&block.node).is_some_and(|style| self.styles.contains(&style));
        // Inside the article's own element, paragraphs go on with it whatever their container is called.
        let goes_on = self.container.has_name("article")
            && block.node.has_name("p")
            && block.is_prose()
            && 2 * block.linked < block.length;
        is_styled_alike || goes_on
    }
}

/// The classes of a paragraph and of its container, where there are any.
fn style(node: &NodeRef<'_>) -> Option<String> {
    let own = node.class().unwrap_or_default();
    let outer = node.parent()?.class().unwrap_or_default();
    if own.is_empty() && outer.is_empty() {
        None
    } else {
        Some(format!("{outer} > {own}"))
    }
}

fn densest_text(page: Document) -> String {
    let config = Config {
        candidate_select_mode: CandidateSelectMode::DomSmoothie,
        disable_json_ld: true,
        ..Config::default()
    };
    let Ok(mut reader) = Readability::with_document(page, None, Some(config)) else {
        return String::new();
    };
    if reader.parse().is_err() {
        return String::new();
    }
    let article = reader.doc.select_single("#readability-page-1");
    let Some(article) = article.nodes().first() else {
        return String::new();
    };
    remove_link_lines(article);
    clean_text(&article.formatted_text())
}

/// A line that is little but a link points at another article.
fn remove_link_lines(article: &NodeRef<'_>) {
    for line in article.descendants() {
        if !is_one_of(&line, &["p", "li", "h2", "h3", "h4", "h5"]) {
            continue;
        }
        let linked: usize = links_in(&line)
            .map(|link| link.normalized_char_count())
            .sum();
        if linked > LONGEST_LINK_LABEL && is_mostly_linked(linked, line.normalized_char_count()) {
            line.remove_from_parent();
        }
    }
}
