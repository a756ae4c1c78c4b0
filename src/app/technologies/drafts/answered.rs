//! The requests that were answered, as one screener may see them.

use super::question::field_digest;
use crate::app::project::review::Review;
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::technology::{
    AnsweredRequest, DraftOutcome, DraftRequest, Technologies, Technology, TechnologyField,
};
use anyhow::Result;
use std::collections::BTreeMap;

pub struct Answered<'a> {
    review: &'a Review,
    pub table: &'a Technologies,
    /// By kept record, oldest first.
    pub by_record: BTreeMap<RecordId, Vec<AnsweredRequest>>,
}

impl<'a> Answered<'a> {
    /// In a blind project a colleague's request is left out, since it tells what they have included.
    pub fn read(review: &'a Review) -> Result<Self> {
        let mut by_record: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for answered in review.project.answered_requests(review.only_own())? {
            let kept = review.groups.kept(answered.request.record);
            by_record.entry(kept).or_default().push(answered);
        }
        Ok(Self {
            review,
            table: review.technologies()?,
            by_record,
        })
    }

    /// The one that was asked about, or else the one that the proposed name has become.
    pub fn technology_of(&self, answered: &AnsweredRequest) -> Option<&'a Technology> {
        if let Some(id) = answered.request.technology {
            return self.table.get(id);
        }
        let name = answered.name()?;
        match name.outcome {
            Some(DraftOutcome::AcceptedFor(id)) => self.table.get(id),
            // A person may have attached the record under that name themselves.
            Some(DraftOutcome::Rejected) | None => {
                let named = self.table.named(&name.proposal.text)?;
                let kept = self.review.groups.kept(answered.request.record);
                named.records.contains_key(&kept).then_some(named)
            }
        }
    }

    /// The earlier requests that put this text to this model, about the same technology.
    pub fn like(&self, request: &DraftRequest) -> Vec<&DraftRequest> {
        let kept = self.review.groups.kept(request.record);
        let mut found = Vec::new();
        for answered in self.by_record.get(&kept).into_iter().flatten() {
            let earlier = &answered.request;
            if earlier.model == request.model
                && earlier.text_digest == request.text_digest
                && self.is_about(answered, request.technology)
            {
                found.push(earlier);
            }
        }
        found
    }

    fn is_about(&self, answered: &AnsweredRequest, technology: Option<TechnologyId>) -> bool {
        match technology {
            None => answered.request.technology.is_none(),
            Some(id) => self
                .technology_of(answered)
                .is_some_and(|own| own.id == self.table.present_id(id)),
        }
    }

    /// The project's fields that have not been paid for yet.
    pub fn unasked_fields(&self, request: &DraftRequest) -> Vec<&'a TechnologyField> {
        let earlier = self.like(request);
        if request.technology.is_none() && !earlier.is_empty() {
            // Fields that were added since can wait until the record has its technology.
            return Vec::new();
        }
        let mut fields: Vec<_> = self.review.settings.technologies.fields().collect();
        fields.retain(|field| {
            let digest = field_digest(field);
            !earlier.iter().any(|asked| asked.fields.contains(&digest))
        });
        fields
    }
}
