//! Telling an article from the walls and notices that are served in its place.

use super::metadata::Metadata;
use super::prune::Pruned;
use crate::domain::record::{FullText, TextStatus};
use crate::domain::text::first_chars;
use crate::formats::feed::strip_tags;

/// In bytes, so that scripts written without spaces are measured fairly.
const NOTICE_LENGTH: usize = 1_200;
const SHORTEST_ARTICLE: usize = 120;
const TEASER_LENGTH: usize = 3_000;

const CHALLENGE_TITLES: &[&str] = &[
    "just a moment",
    "attention required",
    "access denied",
    "access to this page has been denied",
    "are you a robot",
    "pardon our interruption",
    "security check",
    "403 forbidden",
    "request rejected",
    "human verification",
    "bot verification",
    "before you continue",
    "verifying",
    "captcha",
];
const CHALLENGES: &[&str] = &[
    "verify you are human",
    "verify you are a human",
    "verify that you are human",
    "verifying you are human",
    "checking your browser",
    "checking if the site connection is secure",
    "you're not a robot",
    "you are not a robot",
    "are you a robot",
    "unusual traffic from your",
    "complete the captcha",
    "complete the security check",
    "press & hold",
    "you have been blocked",
    "you don't have permission to access",
    "enable javascript and cookies to continue",
    "incapsula incident",
    "disable any ad blocker",
    "not available in your region",
    "unavailable in your location",
];
const CONSENT_WORDS: &[&str] = &[
    "cookies",
    "consent",
    "accept all",
    "reject all",
    "privacy settings",
    "our partners",
    "personalised",
    "personalized",
    "privacy policy",
    "cookie policy",
    "datenschutz",
    "zustimm",
    "einwillig",
    "akzeptier",
    "accepter",
    "partenaires",
    "aceptar",
    "privacidad",
    "accetta",
    "toestemming",
];
const FIRST_PERSON: &[&str] = &[
    "we use",
    "we and our",
    "our partners",
    "uses cookies",
    "your consent",
    "you agree",
    "accept all",
    "wir ",
    "nous ",
    "utilizamos",
    "usamos",
    "utilizziamo",
    "wij ",
];
const PAYWALLS: &[&str] = &[
    "subscribe to continue",
    "subscribe to read",
    "subscribe now to",
    "to continue reading",
    "already a subscriber",
    "subscribers only",
    "for subscribers",
    "sign in to read",
    "log in to read",
    "register to read",
    "unlock this article",
    "réservé aux abonnés",
    "réservée aux abonnés",
    "para suscriptores",
    "para assinantes",
    "jetzt abonnieren",
];
const SCRIPT_NOTICES: &[&str] = &[
    "enable javascript",
    "javascript is required",
    "javascript is disabled",
    "requires javascript",
    "turn on javascript",
    "javascript enabled",
];
const MISSING_TITLES: &[&str] = &["404", "not found", "page unavailable"];

fn count(text: &str, phrases: &[&str]) -> usize {
    phrases.iter().filter(|phrase| text.contains(*phrase)).count()
}

fn lower(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

/// A notice speaks to the reader about cookies; an article about cookies does not.
fn is_consent_notice(line: &str) -> bool {
    line.contains("ookie") && {
        let line = lower(line);
        count(&line, FIRST_PERSON) > 0 && count(&line, CONSENT_WORDS) > 0 && !line.contains(" said")
    }
}

pub fn judge(found: String, page: &Pruned, meta: &Metadata) -> FullText {
    let has_notice = found.lines().any(is_consent_notice);
    let body = match has_notice {
        true => found.lines().filter(|line| !is_consent_notice(line)).collect::<Vec<_>>().join("\n"),
        false => found,
    };
    let is_short = body.len() < NOTICE_LENGTH;
    let (title, opening) = (lower(&meta.window_title), lower(first_chars(&body, TEASER_LENGTH)));
    // A wall often lies outside the text that was picked out, so a short page is searched whole.
    let visible =
        if is_short { lower(&strip_tags(first_chars(&page.content, 300_000))) } else { opening.clone() };
    let is_empty = body.len() < SHORTEST_ARTICLE;
    let nearby = if is_empty { &visible } else { &opening };
    let is_plain_page = is_empty || !meta.is_article;
    let titled = |phrases: &[&str]| title.len() < 50 && phrases.iter().any(|phrase| title.contains(phrase));

    let missing = FullText::missing;
    if is_short && is_plain_page && (titled(CHALLENGE_TITLES) || count(nearby, CHALLENGES) > 0) {
        return missing(TextStatus::Blocked, "the site shows a challenge or a block page");
    } else if has_notice
        && (is_empty
            || (body.len() < TEASER_LENGTH
                && count(&opening, CONSENT_WORDS) > 1 + usize::from(meta.is_article)))
    {
        return missing(TextStatus::Blocked, "the site shows a cookie notice instead");
    } else if body.len() < TEASER_LENGTH && (!meta.is_free || count(&visible, PAYWALLS) > 0) {
        let teaser = body.lines().filter(|line| line.len() > 300 || count(&lower(line), PAYWALLS) == 0);
        return FullText {
            body: teaser.collect::<Vec<_>>().join("\n"),
            ..missing(TextStatus::Partial, "the rest is for subscribers")
        };
    } else if is_short && is_plain_page && titled(MISSING_TITLES) {
        return missing(TextStatus::Failed, "the site says that the page is gone");
    }
    let asks_for_scripts = |text: &str| count(text, SCRIPT_NOTICES) > 0;
    let is_shell = is_empty
        && (asks_for_scripts(&lower(&page.noscript))
            || (page.scripts > 0 && visible.trim().len() < NOTICE_LENGTH / 4));
    if is_shell || (body.len() < NOTICE_LENGTH / 2 && asks_for_scripts(nearby)) {
        missing(TextStatus::NeedsJavascript, "the page is built by scripts")
    } else if is_empty || (!meta.is_article && is_listing(&body)) {
        missing(TextStatus::NotAnArticle, "the page holds no running text")
    } else {
        FullText { status: TextStatus::Full, body, ..FullText::default() }
    }
}

/// A section's front page is headlines and teasers: short lines, few of them sentences.
fn is_listing(body: &str) -> bool {
    let is_prose =
        |line: &&str| line.len() > 150 || line.trim_end_matches(['"', '”']).ends_with(['.', '。', '।']);
    body.lines().filter(is_prose).map(str::len).sum::<usize>() < (body.len() / 4).min(NOTICE_LENGTH / 2)
}
