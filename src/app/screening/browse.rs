//! Finding records and past decisions.

use crate::app::project::review::Review;
use crate::app::project::wording::local_time;
use crate::app::ranking::Ranking;
use crate::app::table::Tabular;
use crate::domain::date::PartialDate;
use crate::domain::decision::Standing;
use crate::domain::decision::history::Step;
use crate::domain::ids::RecordId;
use crate::domain::record::TextStatus;
use crate::store::{Listing, Stamp};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;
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
    pub decisions: Vec<Standing>,
    pub tag: String,
    pub query: String,
    pub outlet: String,
    pub from: Option<PartialDate>,
    pub to: Option<PartialDate>,
    pub text_status: Option<TextStatus>,
    /// Words to find in the records or their notes.
    pub words: String,
    /// Only what the latest run brought.
    pub new: bool,
}

impl std::fmt::Display for Filter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shown = |date: Option<PartialDate>| date.map(|date| date.to_string()).unwrap_or_default();
        let parts = [
            ("", self.decisions.iter().map(ToString::to_string).collect::<Vec<_>>().join("/")),
            ("", if self.new { "new".into() } else { String::new() }),
            ("search: ", self.words.clone()),
            ("tag: ", self.tag.clone()),
            ("query: ", self.query.clone()),
            ("outlet: ", self.outlet.clone()),
            ("from ", shown(self.from)),
            ("to ", shown(self.to)),
            ("text: ", self.text_status.map(|status| status.label().into()).unwrap_or_default()),
        ];
        let set: Vec<_> = parts
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{name}{value}"))
            .collect();
        f.write_str(&set.join(", "))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ListRow {
    pub key: RecordId,
    pub decision: Standing,
    pub date: Option<String>,
    pub outlet: String,
    pub title: String,
}

impl Tabular for ListRow {
    const HEADER: &[&str] = &["Key", "Decision", "Date", "Outlet", "Title"];

    fn cells(&self) -> Vec<String> {
        let decision =
            if self.decision == Standing::Unscreened { "-".into() } else { self.decision.to_string() };
        vec![
            self.key.to_string(),
            decision,
            self.date.clone().unwrap_or_default(),
            self.outlet.clone(),
            self.title.clone(),
        ]
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct HistoryRow {
    #[serde(flatten)]
    pub step: Step,
    pub title: String,
}

impl Tabular for HistoryRow {
    const HEADER: &[&str] = &["When", "Who", "What", "Key", "Title"];

    fn cells(&self) -> Vec<String> {
        let key = self.step.record.map(|record| record.to_string()).unwrap_or_default();
        vec![
            local_time(self.step.at),
            self.step.reviewer.clone(),
            self.step.to_string(),
            key,
            self.title.clone(),
        ]
    }
}

/// What lists show of each record, kept between one list and the next.
#[derive(Default)]
pub struct Catalogue {
    listings: FxHashMap<RecordId, Listing>,
    stamp: Stamp,
}

fn contains(text: &str, lower_case_part: &str) -> bool {
    lower_case_part.is_empty() || text.to_lowercase().contains(lower_case_part)
}

/// The stories that no run before the latest one had brought.
pub fn new_records(review: &Review) -> Result<FxHashSet<RecordId>> {
    let first = review.project.first_record_of_last_run()?;
    Ok(review.records.iter().copied().filter(|&story| first.is_some_and(|first| story >= first)).collect())
}

impl Catalogue {
    fn refresh(&mut self, review: &Review) -> Result<()> {
        if self.stamp.records != review.stamp.records {
            self.listings.extend(review.project.listings_since(self.stamp.records)?);
            self.stamp = review.stamp;
        }
        Ok(())
    }

    fn title(&self, record: RecordId) -> String {
        let title = self
            .listings
            .get(&record)
            .map(|listing| listing.title.as_str())
            .filter(|title| !title.is_empty());
        title.unwrap_or("(no title)").to_owned()
    }

    fn row(&self, review: &Review, key: RecordId) -> ListRow {
        let Listing { outlet, date, .. } = self.listings.get(&key).cloned().unwrap_or_default();
        ListRow {
            key,
            decision: review.standing(key),
            date: date.map(|date| date.to_string()),
            outlet,
            title: self.title(key),
        }
    }

    pub fn rows(&mut self, review: &Review, stories: impl Iterator<Item = RecordId>) -> Result<Vec<ListRow>> {
        self.refresh(review)?;
        Ok(stories.map(|story| self.row(review, story)).collect())
    }

    pub fn select(
        &mut self,
        review: &Review,
        ranking: &Ranking,
        filter: &Filter,
        sort: Sort,
    ) -> Result<Vec<RecordId>> {
        self.refresh(review)?;
        let mut stories: Vec<_> = ranking.order(review).collect();
        let (outlet, query, words) =
            (filter.outlet.to_lowercase(), filter.query.to_lowercase(), filter.words.to_lowercase());
        stories.retain(|&story| {
            filter.decisions.is_empty() || filter.decisions.contains(&review.standing(story))
        });
        stories.retain(|&story| filter.tag.is_empty() || review.annotations.has_tag(story, &filter.tag));
        if !outlet.is_empty() || filter.from.is_some() || filter.to.is_some() || filter.text_status.is_some()
        {
            let fits = |listing: &Listing| {
                contains(&listing.outlet, &outlet)
                    && filter.text_status.is_none_or(|status| listing.status == Some(status))
                    && filter.from.is_none_or(|from| {
                        listing.date.is_some_and(|date| date.last_day() >= from.first_day())
                    })
                    && filter
                        .to
                        .is_none_or(|to| listing.date.is_some_and(|date| date.first_day() <= to.last_day()))
            };
            stories.retain(|&story| {
                review.groups.members(story).any(|member| self.listings.get(&member).is_some_and(fits))
            });
        }
        if !query.is_empty() {
            let query_hits = review.query_hits(None)?;
            let found_by = |story, is_it: &dyn Fn(&str) -> bool| {
                query_hits.get(&story).is_some_and(|seen| seen.queries.iter().any(|text| is_it(text)))
            };
            // A whole query means that one; a part means every query that has it.
            let is_whole = |text: &str| text.to_lowercase() == query;
            let names_one = review.project.searches()?.iter().any(|search| is_whole(&search.query));
            stories.retain(|&story| {
                if names_one {
                    found_by(story, &is_whole)
                } else {
                    found_by(story, &|text| contains(text, &query))
                }
            });
        }
        if !words.trim().is_empty() {
            let found: FxHashSet<_> = review
                .project
                .matching(&filter.words)?
                .into_iter()
                .map(|record| review.groups.kept(record))
                .collect();
            stories.retain(|&story| {
                found.contains(&story)
                    || review.annotations.notes_on(story).iter().any(|note| contains(&note.text, &words))
            });
        }
        if filter.new {
            let new = new_records(review)?;
            stories.retain(|story| new.contains(story));
        }
        let listing = |story: &RecordId| self.listings.get(story);
        match sort {
            Sort::Rank => stories.sort_by_cached_key(|&story| review.standing(story) != Standing::Unscreened),
            Sort::Date => {
                stories.sort_by_cached_key(|story| Reverse(listing(story).and_then(|listing| listing.date)))
            }
            Sort::Title => {
                stories.sort_by_cached_key(|story| listing(story).map(|listing| listing.title.to_lowercase()))
            }
            Sort::Outlet => stories
                .sort_by_cached_key(|story| listing(story).map(|listing| listing.outlet.to_lowercase())),
            Sort::Decision => stories.sort_by_cached_key(|&story| review.standing(story) as u8),
        }
        Ok(stories)
    }

    /// Every change that this screener may see, newest first; only those that mention `words`, if any.
    pub fn history(&mut self, review: &Review, words: &str) -> Result<Vec<HistoryRow>> {
        self.refresh(review)?;
        let in_text = review.project.matching(words)?;
        let words = words.trim().to_lowercase();
        let mentions = |record: RecordId| {
            let notes = review.annotations.notes_on(review.groups.kept(record));
            in_text.contains(&record) || notes.iter().any(|note| contains(&note.text, &words))
        };
        let mut rows = Vec::new();
        for step in review.project.steps(0..=i64::MAX)?.into_iter().rev() {
            let is_wanted = words.is_empty()
                || step.record.is_some_and(mentions)
                || contains(&format!("{} {step}", step.reviewer), &words);
            if is_wanted && review.may_see_step(&step) {
                let title = step.record.map(|record| self.title(record)).unwrap_or_default();
                rows.push(HistoryRow { step, title });
            }
        }
        Ok(rows)
    }

    /// The stories on which screeners, or copies, disagree. A blind screener sees only those that they have read.
    pub fn conflicts(&mut self, review: &Review) -> Result<Conflicts> {
        self.refresh(review)?;
        let ledger = review.whole_ledger()?;
        let is_open = |story: &RecordId| {
            ledger.standing(*story) == Standing::Conflict && review.standing(*story).was_read()
        };
        let row = |key| ConflictRow { key, verdicts: ledger.verdicts(key), title: self.title(key) };
        let conflicts = review.records.iter().copied().filter(is_open).map(row).collect();
        let mut agreements = ledger.agreements();
        if let Some(own) = review.only_own() {
            agreements.retain(|agreement| agreement.reviewers.iter().any(|name| name == own));
        }
        Ok(Conflicts { conflicts, agreements })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Conflicts {
    pub conflicts: Vec<ConflictRow>,
    pub agreements: Vec<crate::domain::ledger::Agreement>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ConflictRow {
    pub key: RecordId,
    pub verdicts: Vec<String>,
    pub title: String,
}

impl Tabular for ConflictRow {
    const HEADER: &[&str] = &["Key", "Decisions", "Title"];

    fn cells(&self) -> Vec<String> {
        vec![self.key.to_string(), self.verdicts.join(", "), self.title.clone()]
    }
}
