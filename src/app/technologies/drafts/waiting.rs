//! The drafts that a person has yet to accept or reject.

use super::answered::Answered;
use crate::app::project::review::Review;
use crate::app::technologies::overview::unattached;
use crate::app::technologies::profile::Evidence;
use crate::app::technologies::values::checked_value;
use crate::domain::decision::Standing;
use crate::domain::ids::{DraftId, RecordId, TechnologyId};
use crate::domain::technology::{AnsweredRequest, Draft, Technology, TechnologyField, name_key};
use crate::domain::text::capitalised;
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WaitingDraft {
    pub id: DraftId,
    /// The technology's name, or the one that is proposed.
    pub technology: String,
    /// `None` if accepting would make a new one.
    pub technology_id: Option<TechnologyId>,
    /// The field's id. `None` where the technology itself is proposed.
    pub field: Option<String>,
    pub label: String,
    pub text: String,
    /// What it would replace, or an empty text.
    pub present: String,
    pub quote: String,
    pub model: String,
    pub record: Evidence,
    /// How many values come up once the proposed technology is accepted.
    pub values_to_follow: usize,
}

/// Drafts that agree in this are one draft, whichever request gave them.
#[derive(PartialEq, Eq, Hash)]
struct Claim {
    technology: Option<TechnologyId>,
    field: Option<String>,
    text: String,
}

impl Claim {
    fn new(draft: &Draft, technology: Option<&Technology>) -> Self {
        let proposal = &draft.proposal;
        match proposal.field {
            Some(_) => Self {
                technology: technology.map(|technology| technology.id),
                field: proposal.field.clone(),
                text: proposal.text.to_lowercase(),
            },
            None => Self {
                technology: None,
                field: None,
                text: name_key(&proposal.text),
            },
        }
    }
}

/// By technology, and then by the record's date, so that accepting them in order leaves the newest standing.
pub fn waiting(review: &Review) -> Result<Vec<WaitingDraft>> {
    let answered = Answered::read(review)?;
    let mut unattached_events = FxHashSet::default();
    for record in unattached(review)? {
        unattached_events.insert(review.events.key(record));
    }
    let mut all = Vec::new();
    for (&kept, requests) in &answered.by_record {
        let unsettled = unsettled(&answered, requests);
        if unsettled.is_empty() || !review.is_kept(kept) {
            continue;
        }
        let record = Evidence::of(review, kept)?;
        if record.flag().is_some() {
            continue;
        }
        let needs_a_technology =
            record.decision == Standing::Include && unattached_events.contains(&record.event);
        for (request, draft) in unsettled {
            let proposal = &draft.proposal;
            let mut row = WaitingDraft {
                id: draft.id,
                technology: proposal.text.clone(),
                technology_id: None,
                field: proposal.field.clone(),
                label: capitalised(&review.settings.technologies.word),
                text: proposal.text.clone(),
                present: String::new(),
                quote: proposal.quote.clone(),
                model: request.request.model.clone(),
                record: record.clone(),
                values_to_follow: 0,
            };
            let technology = if let Some(id) = &proposal.field {
                let Some(technology) = answered.technology_of(request) else {
                    continue;
                };
                let Some(field) = review.settings.technologies.field(id) else {
                    continue;
                };
                if !would_change(technology, field, &proposal.text, kept) {
                    continue;
                }
                row.label = field.label();
                row.present = technology.text(id).to_owned();
                Some(technology)
            } else if needs_a_technology {
                row.values_to_follow = request.drafts.len() - 1;
                answered.table.named(&proposal.text)
            } else {
                continue;
            };
            if let Some(technology) = technology {
                row.technology = technology.name.clone();
                row.technology_id = Some(technology.id);
            }
            all.push(row);
        }
    }
    all.sort_by_cached_key(|draft| (name_key(&draft.technology), draft.record.date));
    Ok(all)
}

/// Of one record. What was accepted or rejected once does not come up again when another request repeats it.
fn unsettled<'r>(
    answered: &Answered<'_>,
    requests: &'r [AnsweredRequest],
) -> Vec<(&'r AnsweredRequest, &'r Draft)> {
    let mut seen = FxHashSet::default();
    let mut open = Vec::new();
    for request in requests {
        for draft in &request.drafts {
            if draft.outcome.is_some() {
                seen.insert(Claim::new(draft, answered.technology_of(request)));
            } else {
                open.push((request, draft));
            }
        }
    }
    open.retain(|(request, draft)| seen.insert(Claim::new(draft, answered.technology_of(request))));
    open
}

/// Whether the record is still its evidence, and the value still fits and is news to the table.
fn would_change(
    technology: &Technology,
    field: &TechnologyField,
    text: &str,
    kept: RecordId,
) -> bool {
    let mut history = technology.history(&field.id).iter();
    let was_taken_from_it = history.any(|old| old.text == text && old.source == Some(kept));
    technology.records.contains_key(&kept)
        && checked_value(field, text).is_ok()
        && technology.text(&field.id).to_lowercase() != text.to_lowercase()
        && !was_taken_from_it
}
