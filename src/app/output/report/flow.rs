//! The numbers of a PRISMA 2020 flow diagram, and the diagram.

use crate::app::project::review::Review;
use crate::app::screening::status::Counts;
use crate::domain::decision::Standing;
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
    pub(super) fn new(review: &Review, searches: &[SearchEntry]) -> Result<Self> {
        let ledger = &review.ledger;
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

    /// The sources of one of PRISMA's two columns, with their total.
    fn sources(&self, column: Column) -> Markup {
        let mut sources = self.by_source.clone();
        sources.retain(|&source, _| Column::of(source) == column);
        let heading = match column {
            Column::Databases => "From databases and registers",
            Column::OtherMethods => "From other methods",
        };
        html! {
            b { (heading) (n(sources.values().sum())) }
            ul { @for (source, count) in sources { li { (source.label()) (n(count)) } } }
        }
    }

    pub(super) fn diagram(&self) -> Markup {
        let counts = &self.counts;
        let identified = html! {
            (self.sources(Column::Databases))
            (self.sources(Column::OtherMethods))
            @if self.repeat_hits > 0 {
                "Each is counted once. Other queries or files brought them again "
                (counted(self.repeat_hits, "time")) "."
            }
        };
        let removed = html! {
            b { "Removed before screening" }
            ul {
                li { "Duplicates" (n(self.duplicates_removed)) }
                li { "Removed by automation" (n(counts.set_aside)) }
            }
        };
        let queued = html! { b { "Records in the queue" (n(counts.records - counts.set_aside)) } };
        let unread = html! {
            b { "Never screened" (n(counts.unscreened)) } br;
            "Not read, and not excluded"
        };
        let screened = html! {
            b { "Records screened" (n(counts.screened())) }
            ul {
                li { "With text or an abstract" (n(counts.screened() - self.screened_without_text)) }
                li { "Text not retrieved" (n(self.screened_without_text)) }
            }
        };
        let not_included = html! {
            b { "Excluded" (n(counts.excluded)) }
            ul {
                @for (reason, count) in &self.exclusion_reasons {
                    li { @if reason.is_empty() { "No reason given" } @else { (reason) } (n(*count)) }
                }
            }
            b { "Awaiting a decision" (n(counts.maybe + counts.conflicts)) }
        };
        let included = html! { b { "Records included" (n(counts.included)) } };
        let down = html! { div.stage { div {} div.arrow { "↓" } } };
        html! {
            div.flow {
                (stage("Identification", identified, Some(removed)))
                (down)
                (stage("", queued, Some(unread)))
                (down)
                (stage("Screening", screened, Some(not_included)))
                (down)
                (stage("Included", included, None))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Databases,
    OtherMethods,
}

impl Column {
    fn of(source: Source) -> Self {
        match source {
            Source::GoogleNews | Source::Feed | Source::Citations => Self::OtherMethods,
            _ => Self::Databases,
        }
    }
}

/// A count as PRISMA writes it: "(n = 12)".
fn n(count: usize) -> Markup {
    html! { span.n { " (n = " (count) ")" } }
}

/// One row of the diagram: the records that go on, and beside them those that leave.
fn stage(name: &str, going_on: Markup, leaving: Option<Markup>) -> Markup {
    html! {
        div.stage {
            div.name { (name) }
            div.box.main { (going_on) }
            @if let Some(leaving) = leaving {
                div.arrow { "→" }
                div.box { (leaving) }
            }
        }
    }
}
