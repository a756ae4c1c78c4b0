//! Wrapping text, with the screener's terms and a quoted passage picked out.

use crate::domain::text::words;
use crate::tui::theme::Theme;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use regex::{Regex, RegexBuilder};

const MAX_TERMS: usize = 300;

#[derive(Default)]
pub struct Highlighter {
    include: Option<Regex>,
    exclude: Option<Regex>,
}

/// A phrase's words with anything but letters between them.
fn loosely(phrase: &str) -> String {
    words(phrase).map(regex::escape).collect::<Vec<_>>().join(r"[^\pL\pN]{1,4}")
}

fn compiled(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern)
        .case_insensitive(true)
        .size_limit(64 << 20)
        .build()
        .ok()
        .filter(|_| !pattern.is_empty())
}

/// Longer terms first, so that a phrase wins over its first word.
fn any_of(terms: &[String]) -> Option<Regex> {
    let phrase = |term: &String| words(term).map(regex::escape).collect::<Vec<_>>().join("[ '’./-]{1,3}");
    let mut phrases: Vec<_> =
        terms.iter().take(MAX_TERMS).map(phrase).filter(|phrase| !phrase.is_empty()).collect();
    phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
    compiled(&phrases.join("|"))
}

pub fn passage(quote: &str) -> Option<Regex> {
    compiled(&loosely(crate::domain::text::first_chars(quote, 400)))
}

/// A term counts at the start of a word, and lights the whole word. A very short one must be the whole word.
fn word_matches<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
    let is_spaced_letter = |c: char| c.is_alphanumeric() && c < '\u{e00}';
    pattern.find_iter(text).filter_map(move |found| {
        let rest: usize =
            text[found.end()..].chars().take_while(|&c| is_spaced_letter(c)).map(char::len_utf8).sum();
        let starts_word = !text[..found.start()].ends_with(is_spaced_letter);
        (starts_word && (rest == 0 || found.len() > 3)).then(|| found.start()..found.end() + rest)
    })
}

impl Highlighter {
    pub fn new(include: &[String], exclude: &[String]) -> Self {
        Self { include: any_of(include), exclude: any_of(exclude) }
    }

    /// One paragraph as lines, each with whether something in it is picked out.
    pub fn lines(
        &self,
        text: &str,
        quote: Option<&Regex>,
        width: u16,
        base: Style,
        theme: &Theme,
    ) -> Vec<(Line<'static>, bool)> {
        let styles =
            [base, base.patch(theme.quote), base.patch(theme.include_term), base.patch(theme.exclude_term)];
        let mut marks = vec![0u8; text.len()];
        quote
            .iter()
            .flat_map(|pattern| pattern.find_iter(text))
            .for_each(|found| marks[found.range()].fill(1));
        for (mark, pattern) in [(2, &self.include), (3, &self.exclude)] {
            pattern
                .iter()
                .flat_map(|pattern| word_matches(pattern, text))
                .for_each(|range| marks[range].fill(mark));
        }
        let mut at = 0;
        let styled = |line: std::borrow::Cow<'_, str>| {
            at += text[at..].find(&*line).unwrap_or(0);
            let own = &marks[at..at + line.len()];
            let span = |run: &[u8]| {
                at += run.len();
                Span::styled(text[at - run.len()..at].to_owned(), styles[usize::from(run[0])])
            };
            (own.chunk_by(|a, b| a == b).map(span).collect::<Line>(), own.iter().any(|&mark| mark > 0))
        };
        textwrap::wrap(text, usize::from(width).max(2)).into_iter().map(styled).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_light_whole_words_from_their_start_and_across_lines() {
        let highlighter =
            Highlighter::new(&["blood test".into(), "AI".into(), "検査".into()], &["mice".into()]);
        let theme = Theme::from_environment();
        let lines = highlighter.lines(
            "Blood-tests aid AI, not pumice or mice 血液検査",
            None,
            8,
            Style::new(),
            &theme,
        );
        let lit = |style| {
            lines
                .iter()
                .flat_map(|(line, _)| &line.spans)
                .filter(|span| span.style == style)
                .map(|span| &*span.content)
                .collect::<Vec<_>>()
        };
        assert_eq!(lit(theme.include_term).concat(), "Blood-testsAI検査");
        assert_eq!(lit(theme.exclude_term), ["mice"]);
    }
}
