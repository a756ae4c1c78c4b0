//! Telling a whole article from a part of one, and from the walls and notices served in its place.

use super::blocks::{PROSE_LENGTH, is_ideograph, length};
use super::metadata::Metadata;
use super::phrases::{
    CHALLENGE_TITLES, CHALLENGES, CONSENT_WORDS, MISSING_TITLES, PAYWALLS, SCRIPT_NOTICES, count,
    is_consent_notice, lower, mentions_cookies,
};
use super::prune::Pruned;
use super::reading::PageReading;
use crate::domain::record::{FullText, TextStatus};
use crate::domain::text::{first_chars, folded, words};
use crate::formats::markup::to_text;

const SHORTEST_ARTICLE: usize = 120;
/// A paragraph or two.
const BRIEF_LENGTH: usize = 600;
const NOTICE_LENGTH: usize = 1_200;
/// The most that a paywall is taken to let through.
const TEASER_LENGTH: usize = 3_000;
const LONGEST_NOTICE_LINE: usize = 300;
const LONGEST_NOTICE_TITLE: usize = 60;
const SEARCHED_CHARS: usize = 300_000;
/// A text with less than this share of the words that its page declares is not whole.
const DECLARED_SHARE: f64 = 0.7;

pub(super) fn judge(mut reading: PageReading, page: &Pruned, meta: &Metadata) -> FullText {
    let is_about_cookies =
        (meta.is_article || reading.is_marked_up_as_article) && mentions_cookies(&meta.title);
    let had_notice_lines = !is_about_cookies && reading.text.lines().any(is_consent_notice);
    if had_notice_lines {
        reading.has_cookie_notice = true;
        reading.text = without(&reading.text, is_consent_notice);
    }
    let evidence = Evidence::new(&reading, page, meta);
    if evidence.is_challenge() {
        FullText::missing(
            TextStatus::Blocked,
            "the site shows a challenge or a block page",
        )
    } else if evidence.is_gone() {
        FullText::missing(TextStatus::Failed, "the site says that the page is gone")
    } else if evidence.is_listing() {
        FullText::missing(
            TextStatus::NotAnArticle,
            "the page is a list of other pages",
        )
    } else if evidence.is_consent_wall() || (had_notice_lines && evidence.is_rest_of_notice()) {
        FullText::missing(
            TextStatus::Blocked,
            "the site shows a cookie notice instead",
        )
    } else if evidence.is_sign_in_page() {
        FullText::missing(TextStatus::Blocked, "the site asks you to sign in")
    } else if evidence.is_paywalled() {
        partial(evidence.teaser(), "the rest is for subscribers")
    } else if evidence.needs_scripts() {
        FullText::missing(TextStatus::NeedsJavascript, "the page is built by scripts")
    } else if evidence.is_empty() || evidence.has_no_prose() {
        FullText::missing(TextStatus::NotAnArticle, "the page holds no running text")
    } else if evidence.is_stand_in() {
        FullText::missing(
            TextStatus::Blocked,
            "the page's text is not about its headline",
        )
    } else if evidence.is_message() {
        FullText::missing(
            TextStatus::NotAnArticle,
            "the page holds only a message from the site",
        )
    } else if reading.has_other_pages {
        partial(
            reading.text,
            "the article is in several pages, and this is one",
        )
    } else if evidence.breaks_off() {
        partial(reading.text, "the page holds only the start of the article")
    } else {
        FullText {
            status: TextStatus::Full,
            body: reading.text,
            ..FullText::default()
        }
    }
}

fn partial(body: String, why: &str) -> FullText {
    FullText {
        body,
        ..FullText::missing(TextStatus::Partial, why)
    }
}

fn without(text: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    text.lines()
        .filter(|line| !is_unwanted(line))
        .collect::<Vec<_>>()
        .join("\n")
}

fn is_sentence(line: &str) -> bool {
    const FULL_STOPS: [char; 8] = ['.', '。', '।', '۔', '։', '።', '။', '។'];
    // Thai and Lao have no full stop.
    let has_no_stops = line.ends_with(|character| matches!(character, '\u{e00}'..='\u{eff}'));
    let longest_label = if has_no_stops {
        PROSE_LENGTH / 2
    } else {
        2 * PROSE_LENGTH
    };
    length(line) > longest_label
        || line
            .trim_end_matches(['"', '”', '»', '」'])
            .ends_with(FULL_STOPS)
}

struct Evidence<'a> {
    reading: &'a PageReading,
    page: &'a Pruned,
    meta: &'a Metadata,
    length: usize,
    /// The start of the text, in lower case.
    opening: String,
    /// A wall often lies outside the text that was picked out, so a short page is searched whole.
    visible: String,
}

impl<'a> Evidence<'a> {
    fn new(reading: &'a PageReading, page: &'a Pruned, meta: &'a Metadata) -> Self {
        let length = length(&reading.text);
        let opening = lower(first_chars(&reading.text, TEASER_LENGTH));
        let visible = if length < NOTICE_LENGTH {
            lower(&to_text(first_chars(&page.content, SEARCHED_CHARS)))
        } else {
            opening.clone()
        };
        Self {
            reading,
            page,
            meta,
            length,
            opening,
            visible,
        }
    }

    fn is_empty(&self) -> bool {
        self.length < SHORTEST_ARTICLE
    }

    fn nearby(&self) -> &str {
        if self.is_empty() {
            &self.visible
        } else {
            &self.opening
        }
    }

    /// Short, and with nothing in its head to say that it is an article.
    fn may_be_notice(&self) -> bool {
        self.is_empty() || (self.length < NOTICE_LENGTH && !self.meta.is_article)
    }

    /// Neither its head nor its markup says that it is an article.
    fn is_unmarked(&self) -> bool {
        !self.meta.is_article && !self.reading.is_marked_up_as_article
    }

    fn may_be_message(&self) -> bool {
        self.is_unmarked() && self.length < BRIEF_LENGTH && !self.reading.is_on_subject
    }

    fn is_titled(&self, says: impl Fn(&str) -> bool) -> bool {
        let titles = [&self.meta.window_title, &self.reading.headline];
        titles
            .into_iter()
            .any(|title| length(title) < LONGEST_NOTICE_TITLE && says(&lower(title)))
    }

    fn is_challenge(&self) -> bool {
        self.may_be_notice()
            && (self.is_titled(|title| count(title, CHALLENGE_TITLES) > 0)
                || count(self.nearby(), CHALLENGES) > 0
                || (self.reading.controls.captcha && self.may_be_message()))
    }

    fn is_consent_wall(&self) -> bool {
        let controls = &self.reading.controls;
        let asks = controls.consent || (controls.button && mentions_cookies(&self.opening));
        (asks && self.is_unmarked() && self.length < TEASER_LENGTH)
            || (self.reading.has_cookie_notice && (self.is_empty() || self.is_stand_in()))
    }

    fn is_rest_of_notice(&self) -> bool {
        self.length < TEASER_LENGTH
            && count(&self.opening, CONSENT_WORDS) > 1 + usize::from(self.meta.is_article)
    }

    fn is_sign_in_page(&self) -> bool {
        self.reading.controls.password && self.may_be_message()
    }

    fn is_gone(&self) -> bool {
        let is_brief = self.length < BRIEF_LENGTH;
        // "404 patients join trial" is a headline; the code stands alone or beside a word for "error".
        let is_code = |title: &str| {
            let mut parts = title.split(['|', '-', '–', '—', ':', '(', ')']);
            parts.any(|part| words(part).any(|word| word == "404") && words(part).count() <= 2)
        };
        let says_so = self.is_titled(|title| is_code(title) || count(title, MISSING_TITLES) > 0);
        let may_be_error = self.is_empty()
            || (self.may_be_notice() && (is_brief || !self.reading.is_marked_up_as_article));
        self.reading.is_styled_as_missing || (may_be_error && says_so)
    }

    fn is_listing(&self) -> bool {
        if self.meta.has_article_data {
            return false;
        }
        let paragraphs = self
            .reading
            .text
            .lines()
            .filter(|line| length(line) >= PROSE_LENGTH)
            .count();
        let is_only_introduction = paragraphs < 2 && !self.reading.is_marked_up_as_article;
        self.meta.is_listing
            || (self.reading.is_styled_as_listing && self.is_unmarked())
            || (self.reading.has_teasers && (self.is_empty() || is_only_introduction))
    }

    /// The text's share of the words that the page declares. An ideograph counts as a word.
    fn declared_share(&self) -> Option<f64> {
        let count = |text: &str| -> usize {
            words(text)
                .map(|word| {
                    word.chars()
                        .filter(|&character| is_ideograph(character))
                        .count()
                        .max(1)
                })
                .sum()
        };
        let declared = self
            .meta
            .declared_words
            .unwrap_or(0)
            .max(count(&self.meta.declared_body));
        if declared == 0 {
            None
        } else {
            Some(count(&self.reading.text) as f64 / declared as f64)
        }
    }

    fn is_paywalled(&self) -> bool {
        let is_locked = !self.meta.is_free || self.reading.ends_at_paywall;
        if self.length >= TEASER_LENGTH {
            return is_locked
                && self
                    .declared_share()
                    .is_some_and(|share| share < DECLARED_SHARE);
        }
        is_locked
            || count(&self.visible, PAYWALLS) > 0
            || (self.reading.ends_at_offer
                && !self.is_empty()
                && (self.length < BRIEF_LENGTH || self.breaks_off()))
    }

    fn teaser(&self) -> String {
        if self.is_stand_in() {
            return String::new();
        }
        without(&self.reading.text, |line| {
            length(line) <= LONGEST_NOTICE_LINE && count(&lower(line), PAYWALLS) > 0
        })
    }

    fn needs_scripts(&self) -> bool {
        let asks = |text: &str| count(text, SCRIPT_NOTICES) > 0;
        let is_bare = self.page.scripts > 0 && length(&self.visible) < LONGEST_NOTICE_LINE;
        let is_shell = self.is_empty() && (is_bare || asks(&lower(&self.page.noscript)));
        is_shell || (self.length < BRIEF_LENGTH && asks(self.nearby()))
    }

    /// Headlines and labels: short lines, few of them sentences.
    fn has_no_prose(&self) -> bool {
        let prose: usize = self
            .reading
            .text
            .lines()
            .filter(|line| is_sentence(line))
            .map(length)
            .sum();
        !self.meta.is_article && prose < (self.length / 4).min(BRIEF_LENGTH)
    }

    /// An article's head over some other text.
    fn is_stand_in(&self) -> bool {
        self.meta.is_article && self.reading.is_off_subject && self.length < NOTICE_LENGTH
    }

    /// A few lines that send the reader elsewhere.
    fn is_message(&self) -> bool {
        let controls = &self.reading.controls;
        let is_unlisted = self.meta.is_unlisted && self.is_unmarked() && self.length < BRIEF_LENGTH;
        let sends_away = self.may_be_message() && (controls.button || controls.home_link);
        self.meta.date.is_none() && (is_unlisted || sends_away)
    }

    fn breaks_off(&self) -> bool {
        if self.length >= NOTICE_LENGTH {
            return false;
        }
        let text = &self.reading.text;
        let last = text.lines().last().unwrap_or_default();
        let trails_off = length(last) >= PROSE_LENGTH
            && ["…", "...", "[…]", "[...]", "(…)"]
                .iter()
                .any(|dots| last.ends_with(dots));
        let is_only_summary =
            self.meta.is_article && folded(text) == folded(&self.meta.description);
        let falls_short = self
            .declared_share()
            .is_some_and(|share| share < DECLARED_SHARE / 2.0);
        trails_off || is_only_summary || falls_short
    }
}
