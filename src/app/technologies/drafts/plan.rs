//! Which records the model is to read, one for each event, and what that would cost.

use super::answered::Answered;
use super::question::{Excerpt, Question};
use crate::app::project::review::Review;
use crate::app::screening::events::reports::best_report;
use crate::app::technologies::overview::{included_with, unattached};
use crate::app::technologies::profile::Evidence;
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::technology::{DraftRequest, Technology};
use crate::domain::text::{counted, digest};
use crate::net::llm::Endpoint;
use anyhow::{Context, Result};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftScope {
    One(TechnologyId),
    /// The evidence of every technology.
    Table,
    /// The includes that are attached to none.
    Unattached,
}

/// What a run would ask, to be shown before anything is sent.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DraftPlan {
    /// Their fields are chosen when they are sent.
    #[serde(skip)]
    pub(super) to_ask: Vec<DraftRequest>,
    pub requests: usize,
    pub tokens: usize,
    pub already_read: usize,
    pub beyond_limit: usize,
    pub model: String,
    pub endpoint: String,
}

impl fmt::Display for DraftPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let requests = counted(self.requests, "request");
        write!(
            f,
            "{requests}, about {} tokens, to {} at {}. {} read already.",
            self.tokens, self.model, self.endpoint, self.already_read
        )?;
        if self.beyond_limit > 0 {
            write!(f, " The limit leaves {} for later.", self.beyond_limit)?;
        }
        Ok(())
    }
}

/// The reports of one event that speak for one technology, or for none yet.
struct Reports<'a> {
    technology: Option<&'a Technology>,
    records: Vec<RecordId>,
}

pub fn plan(
    review: &Review,
    endpoint: &Endpoint,
    scope: DraftScope,
    limit: Option<usize>,
) -> Result<DraftPlan> {
    let answered = Answered::read(review)?;
    let mut plan = DraftPlan {
        model: endpoint.model.clone(),
        endpoint: endpoint.url.origin().ascii_serialization(),
        ..DraftPlan::default()
    };
    for reports in in_scope(review, scope)? {
        let Some(request) = request_for(review, &answered, &reports, &plan.model)? else {
            continue;
        };
        let question = Question {
            scheme: &review.settings.technologies,
            technology: reports.technology,
            fields: answered.unasked_fields(&request),
        };
        if question.fields.is_empty() {
            plan.already_read += 1;
        } else if limit.is_some_and(|limit| plan.requests >= limit) {
            plan.beyond_limit += 1;
        } else {
            let text = Excerpt::of(&review.document(request.record)?).text();
            plan.tokens += question.likely_tokens(&text);
            plan.requests += 1;
            plan.to_ask.push(request);
        }
    }
    Ok(plan)
}

fn in_scope(review: &Review, scope: DraftScope) -> Result<Vec<Reports<'_>>> {
    let table = review.technologies()?;
    let mut all = Vec::new();
    match scope {
        DraftScope::One(id) => {
            let technology = table.get(id).context("that entry was removed meanwhile")?;
            all = by_event(review, technology);
        }
        DraftScope::Table => {
            for technology in table.all() {
                all.extend(by_event(review, technology));
            }
        }
        DraftScope::Unattached => {
            for record in unattached(review)? {
                let mut records = vec![record];
                records.extend(included_with(review, record));
                all.push(Reports {
                    technology: None,
                    records,
                });
            }
        }
    }
    Ok(all)
}

fn by_event<'a>(review: &Review, technology: &'a Technology) -> Vec<Reports<'a>> {
    let mut events = BTreeMap::new();
    for &record in technology.records.keys() {
        let reports = events.entry(review.events.key(record)).or_insert(Reports {
            technology: Some(technology),
            records: Vec::new(),
        });
        reports.records.push(record);
    }
    events.into_values().collect()
}

/// On a report that was read already, unless that was a headline and a text has come since. Otherwise on the best.
/// `None` if all are excluded or retracted.
fn request_for(
    review: &Review,
    answered: &Answered<'_>,
    reports: &Reports<'_>,
    model: &str,
) -> Result<Option<DraftRequest>> {
    let mut sound = Vec::new();
    for &record in &reports.records {
        if Evidence::of(review, record)?.flag().is_none() {
            sound.push(record);
        }
    }
    let Some((&first, others)) = sound.split_first() else {
        return Ok(None);
    };
    let best = best_report(review, first, others.iter().copied())?;
    let has_text = !review.document(best)?.body().is_empty();
    let mut chosen = None;
    for &record in &sound {
        let document = review.document(record)?;
        let request = DraftRequest {
            record,
            technology: reports.technology.map(|technology| technology.id),
            model: model.to_owned(),
            text_digest: digest(&Excerpt::of(&document).text()),
            fields: Vec::new(),
        };
        let is_outdated = has_text && document.body().is_empty();
        if !is_outdated && !answered.like(&request).is_empty() {
            return Ok(Some(request));
        }
        if record == best {
            chosen = Some(request);
        }
    }
    Ok(chosen)
}
