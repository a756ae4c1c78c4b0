//! The report's lists of included and undecided records.

use crate::app::project::review::Review;
use crate::app::project::votes::Votes;
use crate::app::screening::card;
use crate::domain::decision::Standing;
use crate::domain::fields::Field;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, Record};
use crate::formats::document::{Block, Item, Text};
use anyhow::Result;
use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lists {
    ByRecord,
    ByEvent,
}

pub(super) struct Listed {
    pub key: RecordId,
    pub record: Record,
    pub address: String,
    /// An include's tags and notes, or why an undecided record is listed.
    pub remark: String,
    /// In a list by event, the other reports that stand as this one does.
    pub others: Vec<Listed>,
    /// In a list by event, how many reports there are, and how the rest of them stand.
    pub about_event: String,
}

impl Listed {
    fn new(review: &Review, votes: &Votes, key: RecordId, document: Document) -> Self {
        let mut parts = Vec::new();
        if review.standing(key) != Standing::Include {
            parts.push(review.ledger.verdicts(key).join(", "));
        }
        if review.ledger.is_decided_with_event(key) {
            parts.push("decided with its event".to_owned());
        }
        let retraction = document.record.get(Field::Retraction);
        if !retraction.is_empty() {
            parts.push(retraction.into_owned());
        }
        let remarks = review.annotations.remarks(key);
        parts.extend(remarks.tags);
        parts.extend(remarks.notes);
        if let Some(vote) = votes.on(&document) {
            parts.push(format!("LLM vote (model-labelled): {vote}"));
        }
        Self {
            key,
            address: card::address(&document),
            record: document.record,
            remark: parts.join(" · "),
            others: Vec::new(),
            about_event: String::new(),
        }
    }

    /// Itself, and the other reports that it stands for.
    pub fn reports(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    fn item(&self) -> Item {
        let mut lines = vec![
            Text::new().strong(self.record.heading()),
            card::source_line(&self.record).into(),
            Text::from(self.address.as_str()).linked_to(&self.address),
            Text::new().quiet(&self.remark),
            self.about_event.as_str().into(),
        ];
        lines.retain(|line| !line.is_empty());
        let mut bullets = Vec::new();
        for other in &self.others {
            let mut line = Text::from(other.record.heading()).linked_to(&other.address);
            for part in [&card::source_line(&other.record), &other.remark] {
                if !part.is_empty() {
                    line = line.quiet(format!(" · {part}"));
                }
            }
            bullets.push(line);
        }
        Item { lines, bullets }
    }
}

pub(super) fn numbered<'a>(entries: impl IntoIterator<Item = &'a Listed>) -> Block {
    Block::Numbered(entries.into_iter().map(Listed::item).collect())
}

/// The line under a list of `count` entries that a preview has cut short at `most`.
pub(super) fn left_out(count: usize, most: usize) -> Option<Block> {
    if count <= most {
        return None;
    }
    Some(Block::Caption(format!(
        "The written report has the other {}.",
        count - most
    )))
}

/// Newest first.
pub(super) fn listed(review: &Review, lists: Lists, records: &[RecordId]) -> Result<Vec<Listed>> {
    let votes = review.votes()?;
    let mut all = Vec::new();
    for (&key, document) in records.iter().zip(review.documents(records)?) {
        all.push(Listed::new(review, &votes, key, document));
    }
    if lists == Lists::ByEvent {
        all = by_event(review, all);
    }
    all.sort_by_key(|item| std::cmp::Reverse(item.record.date));
    Ok(all)
}

/// The report that was read leads each event. Reports that stand differently keep an entry each.
fn by_event(review: &Review, mut reports: Vec<Listed>) -> Vec<Listed> {
    reports.sort_by_key(|report| review.ledger.is_decided_with_event(report.key));
    let mut events: Vec<Listed> = Vec::new();
    let mut places = FxHashMap::default();
    for mut report in reports {
        let entry = (
            review.events.key(report.key),
            review.standing(report.key) as u8,
        );
        let place = *places.entry(entry).or_insert(events.len());
        if let Some(event) = events.get_mut(place) {
            event.others.push(report);
        } else {
            report.about_event = about_event(review, report.key);
            events.push(report);
        }
    }
    events
}

/// "3 reports of this event (include: records 1, 2; exclude: record 3)"
fn about_event(review: &Review, kept: RecordId) -> String {
    let size = review.events.size(kept);
    if size == 1 {
        return String::new();
    }
    let mut parts = Vec::new();
    for standing in Standing::iter() {
        let reports = review.events.reports(kept);
        let keys: Vec<_> = reports
            .filter(|&report| review.standing(report) == standing)
            .map(|report| report.to_string())
            .collect();
        match &keys[..] {
            [] => {}
            [only] => parts.push(format!("{standing}: record {only}")),
            _ => parts.push(format!("{standing}: records {}", keys.join(", "))),
        }
    }
    format!("{size} reports of this event ({})", parts.join("; "))
}
