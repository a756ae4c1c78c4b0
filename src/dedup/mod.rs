//! Telling when two records are one. A false merge hides evidence, so only certain matches are linked.
//!
//! Records are compared only when they share a key, which keeps the work in step with their number.

mod address;
mod citation;
mod overlap;
mod title;

use crate::domain::groups::Rule;
use crate::domain::record::{Document, Kind, TextStatus};
use crate::domain::text::digest;
use citation::Citation;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use overlap::Shingles;
use title::Title;

/// A record is compared with at most this many of the others that share one key.
pub const MAX_PER_KEY: usize = 40;
/// Copies of a wire story appear within about this many days of each other.
const SYNDICATION_DAYS: i64 = 14;

/// What is compared of one record.
pub struct Fingerprint {
    kind: Kind,
    title: Title,
    outlet: String,
    address: Option<String>,
    canonical: Option<String>,
    is_article: bool,
    published: Option<Timestamp>,
    day: Option<Date>,
    shingles: Option<Shingles>,
    citation: Citation,
}

impl Fingerprint {
    pub fn new(document: &Document) -> Self {
        let (record, text) = (&document.record, &document.text);
        let is_whole = text.status == TextStatus::Full || text.body.is_empty();
        Self {
            kind: record.kind,
            title: Title::new(&record.title, record.kind != Kind::News),
            outlet: title::letters(&record.outlet),
            address: address::canonical(&record.url),
            canonical: address::canonical(&text.canonical_url),
            is_article: text.status != TextStatus::NotAnArticle,
            published: record.details.published,
            day: record.date.and_then(|date| date.exact()),
            shingles: (record.kind == Kind::News && is_whole)
                .then(|| Shingles::new(document.body()))
                .flatten(),
            citation: Citation::new(record),
        }
    }

    pub fn keys(&self) -> Vec<i64> {
        let mut keys: Vec<String> =
            [&self.address, &self.canonical].into_iter().flatten().map(|url| format!("url {url}")).collect();
        if self.kind != Kind::News {
            keys.extend(self.citation.keys(&self.title));
        } else if !self.title.is_empty() {
            // A recurring headline would crowd one key, so neighbouring days share one too.
            let days = self.day.into_iter().flat_map(|day| [day, day.tomorrow().unwrap_or(day)]);
            keys.extend(days.map(|day| format!("day {day} {} {}", self.outlet, self.title.letters)));
        }
        keys.extend((!self.title.is_empty()).then(|| format!("title {}", self.title.letters)));
        let mut keys: Vec<i64> = keys.iter().map(|key| digest(key)).collect();
        keys.extend(self.shingles.iter().flat_map(Shingles::keys));
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// How each of `others` relates to this record.
    pub fn compare(&self, others: &[&Self]) -> Vec<Option<Rule>> {
        let is_other_day =
            |other: &&Self| self.gap(other).is_some_and(|gap| gap >= SignedDuration::from_hours(24));
        let recurs = others.iter().any(|other| self.has_headline_of(other) && is_other_day(other));
        let rule = |other: &&Self| match (self.kind, other.kind) {
            (Kind::News, Kind::News) => self.as_news(other, recurs),
            _ => self.as_publication(other),
        };
        others.iter().map(rule).collect()
    }

    fn has_headline_of(&self, other: &Self) -> bool {
        !self.title.is_empty() && self.title.letters == other.title.letters && self.outlet == other.outlet
    }

    fn gap(&self, other: &Self) -> Option<SignedDuration> {
        let exact = self.published.zip(other.published).map(|(a, b)| a.duration_until(b));
        exact.or_else(|| Some(self.day?.duration_until(other.day?))).map(SignedDuration::abs)
    }

    fn as_news(&self, other: &Self, headline_recurs: bool) -> Option<Rule> {
        let overlap = self.shingles.as_ref().zip(other.shingles.as_ref()).map(|(a, b)| a.overlap(b));
        let (texts_differ, texts_match) =
            (overlap.is_some_and(|o| o.is_slight()), overlap.is_some_and(|o| o.is_copy()));
        let within = |hours| self.gap(other).map(|gap| gap < SignedDuration::from_hours(hours));
        let same_title = !self.title.is_empty() && self.title.letters == other.title.letters;
        let shared = |a: &Option<String>, b: &Option<String>| a.is_some() && a == b;

        // One address can serve a front page, or a column that is rewritten every week.
        let is_rewritten = within(72) == Some(false) && (texts_differ || (!same_title && !texts_match));
        if shared(&self.address, &other.address) {
            let is_one_page = (self.is_article && other.is_article) || same_title;
            return Some(if is_one_page && !is_rewritten { Rule::SameAddress } else { Rule::SimilarAddress });
        }
        // Some sites name one canonical address for all their pages.
        let (mine, theirs) = (&self.canonical, &other.canonical);
        let points_at = shared(mine, theirs) || shared(mine, &other.address) || shared(&self.address, theirs);
        if points_at
            && !texts_differ
            && (same_title || texts_match || self.title.is_empty() || other.title.is_empty())
        {
            return Some(if same_title || texts_match { Rule::SameAddress } else { Rule::SimilarAddress });
        }
        // A daily column is 23 hours apart as often as 25.
        if self.has_headline_of(other)
            && !self.outlet.is_empty()
            && !texts_differ
            && within(if headline_recurs { 6 } else { 24 }) == Some(true)
        {
            return Some(Rule::SameHeadline);
        }
        // One outlet fills one template with different facts, so there the headline must agree too.
        let may_be_syndicated = within(24 * SYNDICATION_DAYS) != Some(false)
            && (self.outlet != other.outlet || self.outlet.is_empty());
        if texts_match && (may_be_syndicated || (same_title && overlap.is_some_and(|o| o.is_identical()))) {
            Some(Rule::SameText)
        } else if overlap.is_some_and(|o| !o.is_slight()) {
            Some(Rule::SimilarText)
        } else {
            (same_title && !texts_differ && self.title.is_distinctive() && within(72) != Some(false))
                .then_some(Rule::SimilarHeadline)
        }
    }

    fn as_publication(&self, other: &Self) -> Option<Rule> {
        let likeness = self.title.likeness(&other.title);
        let is_entry = |kind| matches!(kind, Kind::Trial | Kind::Patent | Kind::Funding);
        let same_address = self.address.is_some() && self.address == other.address;
        // Two trials or patents can share a title, authors and abstract, and differ only in their number.
        let only_address_counts = is_entry(self.kind)
            || is_entry(other.kind)
            || self.kind == Kind::News
            || other.kind == Kind::News;
        let rule = self.citation.compare(&other.citation, &self.title, likeness);
        let other_pages = self
            .address
            .as_ref()
            .zip(other.address.as_ref())
            .is_some_and(|(a, b)| a != b && a.split('/').next() == b.split('/').next());
        if same_address && likeness == title::Likeness::Same && !self.citation.contradicts(&other.citation) {
            Some(Rule::SameAddress)
        } else if only_address_counts
            || (other_pages && self.kind == Kind::Other && other.kind == Kind::Other)
        {
            rule.map(|_| Rule::SimilarCitation)
        } else {
            rule
        }
    }
}

#[cfg(test)]
mod tests;
