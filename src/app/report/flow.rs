//! The numbers of a PRISMA 2020 flow diagram, and the diagram.

use crate::app::review::Review;
use crate::app::status::Counts;
use crate::domain::decision::Standing;
use crate::domain::ledger::Ledger;
use crate::domain::search::{SearchEntry, Source};
use anyhow::Result;
use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::BTreeMap;

/// Identified = duplicates removed + set aside + never screened + screened.
#[derive(Clone, Debug, Serialize)]
pub struct Flow {
    pub identified: usize,
    /// A record counts once for each query or file that brought it, however often that was run.
    pub by_source: BTreeMap<Source, usize>,
    pub duplicates_removed: usize,
    pub counts: Counts,
    pub screened_without_text: usize,
    pub exclusion_reasons: BTreeMap<String, usize>,
}

impl Flow {
    pub fn new(review: &Review, ledger: &Ledger, searches: &[SearchEntry]) -> Result<Self> {
        let searches: FxHashMap<_, _> = searches
            .iter()
            .map(|search| (search.id, (search.source, &search.query, &search.edition)))
            .collect();
        let found: FxHashSet<_> = review
            .project
            .hits(None)?
            .into_iter()
            .filter_map(|hit| Some((*searches.get(&hit.search)?, hit.record)))
            .collect();
        let (mut by_source, mut exclusion_reasons, mut screened_without_text) =
            (BTreeMap::new(), BTreeMap::new(), 0);
        found.iter().for_each(|((source, ..), _)| *by_source.entry(*source).or_default() += 1);
        let with_text = review.stories_with_text()?;
        for (story, standing) in
            ledger.standings().filter(|&(story, standing)| standing.was_read() && review.is_story(story))
        {
            screened_without_text += usize::from(!with_text.contains(&story));
            if standing == Standing::Exclude {
                *exclusion_reasons.entry(ledger.reason(story).to_owned()).or_default() += 1;
            }
        }
        let counts = Counts::new(review, ledger.standings());
        let duplicates_removed = found.len().saturating_sub(counts.records);
        Ok(Self {
            identified: found.len(),
            by_source,
            duplicates_removed,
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
        let is_other =
            |source: Source| matches!(source, Source::GoogleNews | Source::Feed | Source::Citations);
        let sources = |heading: &str, other: bool| {
            let own = self.by_source.iter().filter(|(source, _)| is_other(**source) == other);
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
