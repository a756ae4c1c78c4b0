//! Writing checked edits to the log of technologies, under one action.

use super::values::checked_value;
use crate::app::project::review::Review;
use crate::app::screening::session::ScreeningSession;
use crate::domain::decision::Origin;
use crate::domain::ids::{DraftId, RecordId, TechnologyId};
use crate::domain::technology::{
    DraftOutcome, Edit, Technologies, Technology, TechnologyField, name_key,
};
use crate::domain::text::clean_line;
use crate::store::Action;
use anyhow::{Context, Result, bail};

pub const LONGEST_NAME: usize = 200;

pub struct Editor<'a> {
    pub review: &'a Review,
    /// As they were before this action.
    pub before: &'a Technologies,
    action: i64,
}

/// Does `work` as one action, with one undo. If it fails, nothing is saved.
pub fn edit<T>(
    session: &mut ScreeningSession,
    work: impl Fn(&Editor<'_>) -> Result<T>,
) -> Result<T> {
    session.act(|session| {
        let review = &session.review;
        let action = review
            .project
            .begin_action(&Action::new(&review.reviewer, Origin::Picked))?;
        work(&Editor::new(review, action)?)
    })
}

pub fn checked_name(typed: &str) -> Result<String> {
    let name = clean_line(typed);
    if name_key(&name).is_empty() {
        bail!("a name needs a letter or a digit");
    }
    if name.chars().count() > LONGEST_NAME {
        bail!("a name has at most {LONGEST_NAME} characters; put the rest in the description");
    }
    Ok(name)
}

/// The technology of this name, or an error that names the closest one.
pub fn find<'a>(review: &'a Review, name: &str) -> Result<&'a Technology> {
    let table = review.technologies()?;
    if let Some(technology) = table.named(name) {
        return Ok(technology);
    }
    let word = &review.settings.technologies.word;
    let distance =
        |known: &&Technology| strsim::levenshtein(&name_key(&known.name), &name_key(name));
    match table.all().min_by_key(distance) {
        Some(closest) => bail!(
            "there is no {word} \"{name}\"; the closest is \"{}\"",
            closest.name
        ),
        None => bail!("there is no {word} yet; add \"{name}\" first"),
    }
}

impl<'a> Editor<'a> {
    /// Adds to an action that has begun, inside its transaction.
    pub fn new(review: &'a Review, action: i64) -> Result<Self> {
        Ok(Self {
            review,
            before: review.technologies()?,
            action,
        })
    }

    pub fn write(&self, id: TechnologyId, edit: &Edit) -> Result<()> {
        let id = self.before.present_id(id);
        Ok(self
            .review
            .project
            .add_technology_edit(self.action, id, edit)?)
    }

    pub fn settle_draft(&self, draft: DraftId, outcome: DraftOutcome) -> Result<()> {
        let project = &self.review.project;
        Ok(project.add_draft_outcome(self.action, draft, outcome)?)
    }

    pub fn existing(&self, id: TechnologyId) -> Result<&'a Technology> {
        self.before
            .get(id)
            .context("not saved, because that entry was removed meanwhile")
    }

    /// Call it once for each new name in an action.
    pub fn find_or_make(&self, name: &str) -> Result<TechnologyId> {
        let name = checked_name(name)?;
        if let Some(known) = self.before.named(&name) {
            return Ok(known.id);
        }
        let id = self.review.project.add_technology(&name)?;
        self.write(id, &Edit::Name { name })?;
        Ok(id)
    }

    /// Returns whether the record is new to it.
    pub fn attach(&self, id: TechnologyId, key: RecordId) -> Result<bool> {
        let kept = self.review.kept_record(key)?;
        let attachment = self
            .before
            .get(id)
            .and_then(|known| known.records.get(&kept));
        if attachment.is_none_or(|attachment| !attachment.copies.contains(&key)) {
            self.write(id, &Edit::Attach { record: key })?;
        }
        Ok(attachment.is_none())
    }

    /// Detaches the record with its copies, and returns those that were attached.
    pub fn detach(&self, id: TechnologyId, key: RecordId) -> Result<&'a [RecordId]> {
        let technology = self.existing(id)?;
        let Some(attachment) = technology.records.get(&self.review.kept_record(key)?) else {
            bail!("record {key} is not attached to {}", technology.name);
        };
        for &record in &attachment.copies {
            self.write(id, &Edit::Detach { record })?;
        }
        Ok(&attachment.copies)
    }

    /// Returns whether that says anything new. The source becomes part of its evidence.
    pub fn set(
        &self,
        id: TechnologyId,
        field: &TechnologyField,
        typed: &str,
        source: Option<RecordId>,
    ) -> Result<bool> {
        let text = checked_value(field, typed)?;
        let kept = source.map(|key| self.review.kept_record(key)).transpose()?;
        let is_known = match self.before.get(id) {
            Some(known) => {
                let has_source = kept.is_none_or(|kept| known.sources(&field.id).contains(&kept));
                known.text(&field.id) == text && has_source
            }
            None => text.is_empty(),
        };
        if is_known {
            return Ok(false);
        }
        if let Some(source) = source {
            self.attach(id, source)?;
        }
        self.write(
            id,
            &Edit::Set {
                field: field.id.clone(),
                text,
                source,
                drafted: None,
            },
        )?;
        Ok(true)
    }

    /// Refuses a name that another technology has.
    fn free_name(&self, id: TechnologyId, typed: &str) -> Result<String> {
        let name = checked_name(typed)?;
        match self.before.named(&name) {
            Some(other) if other.id != self.before.present_id(id) => {
                bail!(
                    "\"{name}\" is a name of {} already; merge the two if they are one",
                    other.name
                )
            }
            _ => Ok(name),
        }
    }

    pub fn rename(&self, id: TechnologyId, typed: &str) -> Result<()> {
        self.write(
            id,
            &Edit::Name {
                name: self.free_name(id, typed)?,
            },
        )
    }

    pub fn add_other_name(&self, id: TechnologyId, typed: &str) -> Result<()> {
        self.write(
            id,
            &Edit::AddOtherName {
                name: self.free_name(id, typed)?,
            },
        )
    }
}
