//! Lists of records, and the filters that narrow them.

use super::shown::Shown;
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::domain::date::PartialDate;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::record::{Kind, TextStatus};
use crate::store::Listing;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt;
use strum::{Display, EnumIter, EnumString};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Sort {
    #[default]
    Rank,
    Date,
    Title,
    Outlet,
    Decision,
}

/// Every part that is set must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Any of these.
    pub decisions: Vec<Standing>,
    /// All of these.
    pub tags: Vec<String>,
    pub query: String,
    pub outlet: String,
    pub from: Option<PartialDate>,
    pub to: Option<PartialDate>,
    pub text_status: Option<TextStatus>,
    /// Words to find in the records, their notes or their tags.
    pub words: String,
    /// Only what the latest run brought.
    pub new: bool,
}

impl Filter {
    fn looks_at_listings(&self) -> bool {
        !self.outlet.is_empty()
            || self.from.is_some()
            || self.to.is_some()
            || self.text_status.is_some()
    }

    fn admits(&self, listing: &Listing) -> bool {
        let is_late_enough = |from: PartialDate| {
            listing
                .date
                .is_some_and(|date| date.last_day() >= from.first_day())
        };
        let is_early_enough = |to: PartialDate| {
            listing
                .date
                .is_some_and(|date| date.first_day() <= to.last_day())
        };
        contains(&listing.outlet, &self.outlet.to_lowercase())
            && self
                .text_status
                .is_none_or(|status| listing.status == Some(status))
            && self.from.is_none_or(is_late_enough)
            && self.to.is_none_or(is_early_enough)
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let day = |date: Option<PartialDate>| date.map(|date| date.to_string()).unwrap_or_default();
        let mut parts = Vec::new();
        for (name, value) in [
            (
                "",
                self.decisions
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join("/"),
            ),
            (
                "",
                if self.new {
                    "new".into()
                } else {
                    String::new()
                },
            ),
            ("search: ", self.words.clone()),
            ("tag: ", self.tags.join(" and ")),
            ("query: ", self.query.clone()),
            ("outlet: ", self.outlet.clone()),
            ("from ", day(self.from)),
            ("to ", day(self.to)),
            (
                "text: ",
                self.text_status
                    .map(|status| status.label().into())
                    .unwrap_or_default(),
            ),
        ] {
            if !value.is_empty() {
                parts.push(format!("{name}{value}"));
            }
        }
        f.write_str(&parts.join(", "))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ListRow {
    pub key: RecordId,
    pub decision: Standing,
    pub date: Option<PartialDate>,
    pub outlet: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub tags: Vec<String>,
    pub title: String,
    #[serde(skip)]
    pub shown: Shown,
}

impl ListRow {
    fn new(review: &Review, key: RecordId, listing: Listing) -> Self {
        Self {
            key,
            decision: review.standing(key),
            date: listing.date,
            outlet: listing.outlet,
            kind: listing.kind,
            tags: review.annotations.tags_on(key).to_vec(),
            title: title_or_placeholder(listing.title),
            shown: Shown::now(review, key),
        }
    }
}

fn title_or_placeholder(title: String) -> String {
    if title.is_empty() {
        "(no title)".to_owned()
    } else {
        title
    }
}

pub(super) fn contains(text: &str, lower_case_part: &str) -> bool {
    lower_case_part.is_empty() || text.to_lowercase().contains(lower_case_part)
}

/// The records that no run before the latest one had brought.
pub fn new_records(review: &Review) -> Result<FxHashSet<RecordId>> {
    let Some(first) = review.project.first_record_of_last_run()? else {
        return Ok(FxHashSet::default());
    };
    Ok(review
        .records
        .iter()
        .copied()
        .filter(|&record| record >= first)
        .collect())
}

/// The rows of a few records, read one by one.
pub fn few_rows(review: &Review, records: impl Iterator<Item = RecordId>) -> Result<Vec<ListRow>> {
    review.project.read(|| {
        records
            .map(|key| Ok(ListRow::new(review, key, review.project.listing(key)?)))
            .collect()
    })
}

/// A whole query means that one; a part means every query that has it.
fn found_by(review: &Review, query: &str) -> Result<FxHashSet<RecordId>> {
    let wanted = query.to_lowercase();
    let is_whole = review
        .project
        .searches()?
        .iter()
        .any(|search| search.query.to_lowercase() == wanted);
    let is_meant = |query: &str| {
        if is_whole {
            query.to_lowercase() == wanted
        } else {
            contains(query, &wanted)
        }
    };
    let mut hits = review.query_hits(None)?;
    hits.retain(|_, hits| hits.queries.iter().any(|query| is_meant(query)));
    Ok(hits.into_keys().collect())
}

fn mentioning(review: &Review, words: &str) -> Result<FxHashSet<RecordId>> {
    let mut found: FxHashSet<_> = review
        .project
        .matching(words)?
        .into_iter()
        .map(|record| review.groups.kept(record))
        .collect();
    let words = words.trim().to_lowercase();
    for (&record, notes) in &review.annotations.notes {
        if notes.iter().any(|note| contains(&note.text, &words)) {
            found.insert(record);
        }
    }
    for (&record, tags) in &review.annotations.tags {
        if tags.iter().any(|tag| contains(tag, &words)) {
            found.insert(record);
        }
    }
    Ok(found)
}

/// What lists show of each record, kept between one list and the next.
#[derive(Default)]
pub struct Catalogue {
    listings: FxHashMap<RecordId, Listing>,
    revision: i64,
}

impl Catalogue {
    pub(super) fn refresh(&mut self, review: &Review) -> Result<()> {
        if self.revision != review.stamp.records {
            self.listings
                .extend(review.project.listings_since(self.revision)?);
            self.revision = review.stamp.records;
        }
        Ok(())
    }

    pub(super) fn title(&self, record: RecordId) -> String {
        title_or_placeholder(
            self.listings
                .get(&record)
                .map(|listing| listing.title.clone())
                .unwrap_or_default(),
        )
    }

    /// The records that pass the filter, best-ranked first.
    pub fn select(
        &mut self,
        review: &Review,
        ranking: &Ranking,
        filter: &Filter,
    ) -> Result<Vec<RecordId>> {
        self.refresh(review)?;
        let mut records: Vec<_> = ranking.order(review).collect();
        if !filter.decisions.is_empty() {
            records.retain(|&record| filter.decisions.contains(&review.standing(record)));
        }
        for tag in &filter.tags {
            records.retain(|&record| review.annotations.has_tag(record, tag));
        }
        if filter.looks_at_listings() {
            let is_admitted = |copy| {
                self.listings
                    .get(&copy)
                    .is_some_and(|listing| filter.admits(listing))
            };
            records.retain(|&record| review.groups.members(record).any(is_admitted));
        }
        let mut keep_only =
            |wanted: FxHashSet<RecordId>| records.retain(|record| wanted.contains(record));
        if !filter.query.is_empty() {
            keep_only(found_by(review, &filter.query)?);
        }
        if !filter.words.trim().is_empty() {
            keep_only(mentioning(review, &filter.words)?);
        }
        if filter.new {
            keep_only(new_records(review)?);
        }
        Ok(records)
    }

    pub(super) fn sort(&self, records: &mut [RecordId], sort: Sort, review: &Review) {
        let listing = |record: &RecordId| self.listings.get(record);
        match sort {
            Sort::Rank => records
                .sort_by_cached_key(|&record| review.standing(record) != Standing::Unscreened),
            Sort::Date => records.sort_by_cached_key(|record| {
                Reverse(listing(record).and_then(|listing| listing.date))
            }),
            Sort::Title => records.sort_by_cached_key(|record| {
                listing(record).map(|listing| listing.title.to_lowercase())
            }),
            Sort::Outlet => records.sort_by_cached_key(|record| {
                listing(record).map(|listing| listing.outlet.to_lowercase())
            }),
            Sort::Decision => records.sort_by_cached_key(|&record| review.standing(record) as u8),
        }
    }

    /// The rows of those of `records` that are still kept records, in that order.
    pub(super) fn rows(&mut self, review: &Review, records: &[RecordId]) -> Result<Vec<ListRow>> {
        self.refresh(review)?;
        let mut rows = Vec::with_capacity(records.len());
        for &key in records {
            if let Some(listing) = self.listings.get(&key)
                && review.is_kept(key)
            {
                rows.push(ListRow::new(review, key, listing.clone()));
            }
        }
        Ok(rows)
    }
}
