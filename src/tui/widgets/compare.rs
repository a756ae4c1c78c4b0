//! Two records side by side, with what differs marked.

use super::canvas::{Canvas, Panel, inside, take_right};
use super::highlight::wrap_marked;
use super::text::{Lines, clipped};
use crate::app::screening::duplicates::Side;
use crate::domain::text::{first_chars, words};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use rustc_hash::FxHashSet;

const TEXT_CHARS: usize = 4_000;
const TITLE_LINES: usize = 5;
const FACT_LINES: usize = 3;

/// `text` with each word that `other` lacks marked. What the other record simply leaves out is no difference.
fn marked_lines(text: &str, other: &str, width: u16, base: Style, mark: Style) -> Lines {
    let known: FxHashSet<String> = words(other).map(str::to_lowercase).collect();
    let mut marked = Vec::new();
    let mut at = 0;
    for word in words(text) {
        at += text[at..].find(word).unwrap_or(0);
        if !known.is_empty() && !known.contains(&word.to_lowercase()) {
            marked.push((at..at + word.len(), mark));
        }
        at += word.len();
    }
    wrap_marked(text, &marked, width, base)
}

fn side_lines(side: &Side, other: &Side, width: u16, canvas: &Canvas) -> Lines {
    let mark = canvas.theme.attention.underlined();
    let title = marked_lines(&side.title, &other.title, width, canvas.theme.strong, mark);
    let mut lines = clipped(title, TITLE_LINES, width);
    for fact in &side.facts {
        let theirs = other.facts.iter().find(|theirs| theirs.name == fact.name);
        let theirs = theirs
            .map(|theirs| format!("{} {}", theirs.name, theirs.value))
            .unwrap_or_default();
        let text = format!("{}: {}", fact.name, fact.value);
        lines.extend(clipped(
            marked_lines(&text, &theirs, width, Style::new(), mark),
            FACT_LINES,
            width,
        ));
    }
    lines.push(Line::default());
    for paragraph in first_chars(&side.text, TEXT_CHARS).lines() {
        lines.extend(marked_lines(
            paragraph,
            first_chars(&other.text, 2 * TEXT_CHARS),
            width,
            Style::new(),
            mark,
        ));
    }
    lines
}

pub fn draw([first, second]: &[Side; 2], mut left: Rect, canvas: &mut Canvas) {
    let half = left.width / 2;
    let right = take_right(&mut left, half);
    for (side, other, area) in [(first, second, left), (second, first, right)] {
        let lines = side_lines(side, other, inside(area).width, canvas);
        let title = format!("Record {}", side.key);
        canvas.panel_of(
            &Panel::side(&title).remark(side.decision.into()),
            &lines,
            area,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_differ_are_marked() {
        let mark = Style::new().bold();
        let lines = marked_lines(
            "Sleep in older males",
            "SLEEP in older females",
            40,
            Style::new(),
            mark,
        );
        let marked: Vec<_> = lines[0]
            .spans
            .iter()
            .filter(|span| span.style == mark)
            .map(|span| &*span.content)
            .collect();
        assert_eq!(marked, ["males"]);
    }
}
