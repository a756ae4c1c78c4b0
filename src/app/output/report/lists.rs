//! The report's lists of included and undecided records.

use crate::app::project::review::Review;
use crate::app::project::votes::Votes;
use crate::app::ranking::Ranking;
use crate::app::screening::browse::{Catalogue, Filter};
use crate::app::screening::card;
use crate::domain::decision::Standing;
use crate::domain::fields::Field;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, Record};
use anyhow::Result;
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
            parts.push(format!("LLM vote (model-labelled): {}", vote.answer));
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
}

/// The records with any of these standings, newest first.
pub(super) fn listed(review: &Review, lists: Lists, standings: &[Standing]) -> Result<Vec<Listed>> {
    let votes = review.votes()?;
    let read = |records: &[RecordId]| -> Result<Vec<Listed>> {
        let documents = records.iter().zip(review.documents(records)?);
        Ok(documents
            .map(|(&key, document)| Listed::new(review, &votes, key, document))
            .collect())
    };
    let mut all;
    if lists == Lists::ByEvent {
        let filter = Filter {
            decisions: standings.to_vec(),
            ..Filter::default()
        };
        let mut catalogue = Catalogue::default();
        let records = catalogue.select(review, &Ranking::default(), &filter)?;
        let folded = catalogue.fold(review, &records);
        all = read(&folded.records)?;
        for item in &mut all {
            let mut others = folded.reports(item.key);
            others.retain(|&other| other != item.key);
            item.others = read(&others)?;
            item.about_event = about_event(review, item.key);
        }
    } else {
        let mut records = review.records.clone();
        records.retain(|&record| standings.contains(&review.standing(record)));
        all = read(&records)?;
    }
    all.sort_by_key(|item| std::cmp::Reverse(item.record.date));
    Ok(all)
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
