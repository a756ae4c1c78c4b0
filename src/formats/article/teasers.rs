//! Lists of other articles, each a linked headline and a sentence or two. A section, tag or search
//! page is nothing else.

use super::blocks::{
    Block, PROSE_LENGTH, around, contains, enclosing, is_shorter_than, length_of, links_in,
};
use super::links::Site;
use dom_query::NodeRef;

const SHORTEST_LIST: usize = 3;
const SHORTEST_HEADLINE: usize = 15;
const LONGEST_TEASER: usize = 700;

/// The blocks that belong to such lists.
pub(super) fn teasers<'a>(blocks: &[Block<'a>], site: &Site) -> Vec<NodeRef<'a>> {
    let mut found = Vec::new();
    let mut list = Vec::new();
    let mut entries = 0;
    // A linked headline that has no summary yet.
    let mut headline: Option<&Block<'a>> = None;
    for block in blocks {
        let is_in_linked_card = is_in_linked_card(block, site);
        if !is_in_linked_card && is_linked_headline(block, site) {
            if !headline.is_some_and(|earlier| earlier.is_heading() && !block.is_heading()) {
                headline = Some(block);
            }
            continue;
        }
        if !block.is_prose() && !is_in_linked_card {
            continue;
        }
        match headline.take() {
            Some(headline) if is_summary_of(block, headline) => {
                list.extend([headline.node, block.node])
            }
            _ if is_in_linked_card || is_whole_teaser(block, site) => list.push(block.node),
            _ => {
                if entries >= SHORTEST_LIST {
                    found.append(&mut list);
                }
                list.clear();
                entries = 0;
                continue;
            }
        }
        entries += 1;
    }
    if entries >= SHORTEST_LIST {
        found.append(&mut list);
    }
    found
}

fn is_linked_headline(block: &Block<'_>, site: &Site) -> bool {
    let link = || {
        links_in(&block.node)
            .next()
            .or_else(|| enclosing(&block.node, "a"))
    };
    block.is_link()
        && (block.is_heading() || block.length >= SHORTEST_HEADLINE)
        && link().is_some_and(|link| site.target(&link).is_some())
}

/// A summary that is inside its headline's link.
fn is_in_linked_card(block: &Block<'_>, site: &Site) -> bool {
    block.length >= PROSE_LENGTH
        && !block.is_heading()
        && enclosing(&block.node, "a")
            .is_some_and(|link| is_card(&link) && site.target(&link).is_some())
}

/// A plain link between an article's paragraphs is no headline, unless the two have a box to themselves.
fn is_summary_of(block: &Block<'_>, headline: &Block<'_>) -> bool {
    block.length < LONGEST_TEASER
        && (headline.is_heading() || is_card(&around(&block.node, &headline.node)))
}

fn is_card(node: &NodeRef<'_>) -> bool {
    is_shorter_than(node, LONGEST_TEASER)
}

/// A summary whose headline is a bare link: just before it in their box, or at the start of its list item.
fn is_whole_teaser(block: &Block<'_>, site: &Site) -> bool {
    let link = if block.node.has_name("p") {
        if !block.node.parent().is_some_and(|card| is_card(&card)) {
            return false;
        }
        block.node.prev_element_sibling()
    } else {
        block
            .node
            .children_it(false)
            .find(|child| child.is_element() || child.is_nonempty_text())
    };
    link.is_some_and(|link| {
        link.has_name("a") && length_of(&link) >= SHORTEST_HEADLINE && site.target(&link).is_some()
    }) && block.length < LONGEST_TEASER
}

/// Whether the teasers are the entries of an article that is itself a list, such as a round-up.
pub(super) fn are_own_entries(
    teasers: &[NodeRef<'_>],
    blocks: &[Block<'_>],
    article: Option<NodeRef<'_>>,
) -> bool {
    let Some(first) = teasers.first() else {
        return false;
    };
    let introduction = blocks
        .iter()
        .filter(|block| block.is_prose() && block.node.id < first.id)
        .count();
    introduction < SHORTEST_LIST && article.is_none_or(|article| contains(&article, first))
}
