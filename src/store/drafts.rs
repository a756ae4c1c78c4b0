//! An LLM's drafts for the table of technologies, and what people made of them.

use super::counters::Counter;
use super::values::Json;
use super::{Project, Result};
use crate::domain::ids::{DraftId, TechnologyId};
use crate::domain::technology::{AnsweredRequest, Draft, DraftOutcome, DraftRequest, Proposal};
use rusqlite::params;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

impl Project {
    pub fn save_drafts(
        &self,
        reviewer: &str,
        request: &DraftRequest,
        proposals: &[Proposal],
    ) -> Result<()> {
        let sql = "INSERT INTO draft_requests (record, technology, reviewer, model, text_digest, fields, at)
                   VALUES (?, ?, ?, ?, ?, ?, unixepoch())";
        self.write(|| {
            let id = self.insert(
                sql,
                params![
                    request.record,
                    request.technology,
                    self.register_screener(reviewer)?,
                    request.model,
                    request.text_digest,
                    Json(&request.fields)
                ],
            )?;
            for proposal in proposals {
                self.add_draft(id, proposal)?;
            }
            self.bump(Counter::Technologies)
        })
    }

    /// Draws seven-digit numbers until one is free.
    fn add_draft(&self, request: i64, proposal: &Proposal) -> Result<()> {
        let sql = "INSERT INTO drafts (number, request, field, text, quote)
                   VALUES (1000000 + abs(random() % 9000000), ?, ?, ?, ?) ON CONFLICT (number) DO NOTHING";
        let Proposal { field, text, quote } = proposal;
        while self.run_counting(sql, params![request, field, text, quote])? == 0 {}
        Ok(())
    }

    pub fn add_draft_outcome(
        &self,
        action: i64,
        draft: DraftId,
        outcome: DraftOutcome,
    ) -> Result<()> {
        let accepted_for = match outcome {
            DraftOutcome::AcceptedFor(technology) => Some(technology),
            DraftOutcome::Rejected => None,
        };
        let sql = "INSERT INTO draft_outcomes (action, draft, accepted_for) VALUES (?, ?, ?)";
        self.run(sql, params![action, draft, accepted_for])?;
        self.bump(Counter::Technologies)
    }

    /// Oldest first: everyone's, or only what the screener `only` asked for and made of it.
    pub fn answered_requests(&self, only: Option<&str>) -> Result<Vec<AnsweredRequest>> {
        self.read(|| {
            let mut requests = self.draft_requests(only)?;
            let outcomes = self.draft_outcomes(only)?;
            let sql = "SELECT number, request, field, text, quote FROM drafts ORDER BY id";
            let drafts: Vec<(i64, Draft)> = self.rows(sql, [], |row| {
                let id = row.get("number")?;
                let proposal = Proposal {
                    field: row.get("field")?,
                    text: row.get("text")?,
                    quote: row.get("quote")?,
                };
                let draft = Draft {
                    id,
                    proposal,
                    outcome: outcomes.get(&id).copied(),
                };
                Ok((row.get("request")?, draft))
            })?;
            for (request, draft) in drafts {
                if let Some(answered) = requests.get_mut(&request) {
                    answered.drafts.push(draft);
                }
            }
            Ok(requests.into_values().collect())
        })
    }

    fn draft_requests(&self, only: Option<&str>) -> Result<BTreeMap<i64, AnsweredRequest>> {
        let sql = "SELECT id, record, technology, model, text_digest, fields FROM draft_requests
                   WHERE reviewer = coalesce(?, reviewer)";
        self.rows(sql, [only], |row| {
            let request = DraftRequest {
                record: row.get("record")?,
                technology: row.get("technology")?,
                model: row.get("model")?,
                text_digest: row.get("text_digest")?,
                fields: row.json("fields")?,
            };
            let drafts = Vec::new();
            Ok((row.get("id")?, AnsweredRequest { request, drafts }))
        })
    }

    /// The last for each draft that was not undone.
    fn draft_outcomes(&self, only: Option<&str>) -> Result<FxHashMap<DraftId, DraftOutcome>> {
        let sql = "SELECT draft, accepted_for FROM draft_outcomes o JOIN actions a ON a.id = action
                   WHERE undone_at IS NULL AND reviewer = coalesce(?, reviewer) ORDER BY o.id";
        self.rows(sql, [only], |row| {
            let technology: Option<TechnologyId> = row.get("accepted_for")?;
            let outcome = technology.map_or(DraftOutcome::Rejected, DraftOutcome::AcceptedFor);
            Ok((row.get("draft")?, outcome))
        })
    }
}
