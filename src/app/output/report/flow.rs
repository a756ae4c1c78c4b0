//! The numbers of a PRISMA 2020 flow diagram, and the diagram.

use crate::app::project::review::Review;
use crate::app::screening::status::Counts;
use crate::domain::decision::Standing;
use crate::domain::ledger::Ledger;
use crate::domain::search::{SearchEntry, Source};
use crate::domain::text::counted;
use anyhow::Result;
use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::BTreeMap;

/// Identified = duplicates removed + set aside + never screened + screened.
#[derive(Clone, Debug, Serialize)]
pub struct Flow {
    /// Each record and each linked copy, once.
    pub identified: usize,
    /// By the source that brought it first.
    pub by_source: BTreeMap<Source, usize>,
    /// How often another query or file brought the very same record again. These are outside the sum.
    pub repeat_hits: usize,
    /// The linked copies, as the status counts them.
    pub duplicates_removed: usize,
    pub counts: Counts,
    pub screened_without_text: usize,
    pub exclusion_reasons: BTreeMap<String, usize>,
}

impl Flow {
    pub fn new(review: &Review, ledger: &Ledger, searches: &[SearchEntry]) -> Result<Self> {
        let searches: FxHashMap<_, _> = searches.iter().map(|search| (search.id, search)).collect();
        let mut by_source = BTreeMap::new();
        for first in review.project.first_sources()?.values() {
            if let Some(search) = searches.get(first) {
                *by_source.entry(search.source).or_default() += 1;
            }
        }
        // A query that is run again finds nothing twice.
        let mut hits = FxHashSet::default();
        for hit in review.project.hits(None)? {
            if let Some(search) = searches.get(&hit.search) {
                hits.insert((search.source, &search.query, &search.edition, hit.record));
            }
        }
        let with_text = review.records_with_text()?;
        let mut exclusion_reasons = BTreeMap::new();
        let mut screened_without_text = 0;
        for (record, standing) in ledger.standings() {
            if !standing.was_read() || !review.is_kept(record) {
                continue;
            }
            screened_without_text += usize::from(!with_text.contains(&record));
            if standing == Standing::Exclude {
                *exclusion_reasons
                    .entry(ledger.reason(record).to_owned())
                    .or_default() += 1;
            }
        }
        let counts = Counts::new(review, ledger.standings());
        let identified = counts.records + counts.duplicates;
        Ok(Self {
            identified,
            by_source,
            repeat_hits: hits.len().saturating_sub(identified),
            duplicates_removed: counts.duplicates,
            counts,
            screened_without_text,
            exclusion_reasons,
        })
    }

    pub fn lines(&self) -> [(&'static str, usize); 8] {
        let counts = &self.counts;
        [
            ("identified", self.identified),
            ("removed as duplicates", self.duplicates_removed),
            ("removed by automation", counts.set_aside),
            ("never screened", counts.unscreened),
            ("screened", counts.screened()),
            ("excluded", counts.excluded),
            ("awaiting a decision", counts.maybe + counts.conflicts),
            ("included", counts.included),
        ]
    }

    pub fn diagram(&self) -> Markup {
        let counts = &self.counts;
        let n = |count: usize| html! { span.n { " (n = " (count) ")" } };
        let is_other = |source: Source| {
            matches!(
                source,
                Source::GoogleNews | Source::Feed | Source::Citations
            )
        };
        let sources = |heading: &str, other: bool| {
            let own = self
                .by_source
                .iter()
                .filter(|(source, _)| is_other(**source) == other);
            html! { b { (heading) (n(own.clone().map(|(_, count)| count).sum())) } ul { @for (source, count) in own { li { (source.label()) (n(*count)) } } } }
        };
        let stage = |name: &str, main: Markup, aside: Option<Markup>| {
            html! { div.stage { div.name { (name) } div.box.main { (main) } @if let Some(aside) = aside { div.arrow { "→" } div.box { (aside) } } } }
        };
        let down = html! { div.stage { div {} div.arrow { "↓" } } };
        html! { div.flow {
            (stage("Identification", html! {
                (sources("From databases and registers", false))
                (sources("From other methods", true))
                @if self.repeat_hits > 0 {
                    "Each is counted once. Other queries or files brought them again " (counted(self.repeat_hits, "time")) "."
                }
            }, Some(html! { b { "Removed before screening" } ul {
                li { "Duplicates" (n(self.duplicates_removed)) }
                li { "Removed by automation" (n(counts.set_aside)) }
            } })))
            (down)
            (stage("", html! { b { "Records in the queue" (n(counts.records - counts.set_aside)) } },
                Some(html! { b { "Never screened" (n(counts.unscreened)) } br; "Not read, and not excluded" })))
            (down)
            (stage("Screening", html! { b { "Records screened" (n(counts.screened())) } ul {
                li { "With text or an abstract" (n(counts.screened() - self.screened_without_text)) }
                li { "Text not retrieved" (n(self.screened_without_text)) }
            } }, Some(html! {
                b { "Excluded" (n(counts.excluded)) }
                ul { @for (reason, count) in &self.exclusion_reasons { li { @if reason.is_empty() { "No reason given" } @else { (reason) } (n(*count)) } } }
                b { "Awaiting a decision" (n(counts.maybe + counts.conflicts)) }
            })))
            (down)
            (stage("Included", html! { b { "Records included" (n(counts.included)) } }, None))
        } }
    }
}
