//! What one record says of the known technologies.

use super::{Mention, offers};
use crate::app::project::review::Review;
use crate::domain::fields::{Field, Retraction};
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::technology::{STAGE, Stage, Technology};
use crate::suggest::known::Sighting;
use crate::suggest::text::Sentence;
use crate::suggest::{entries, stage};
use anyhow::Result;

/// A record, and the known technologies that it has to do with.
pub struct Reading<'a> {
    pub review: &'a Review,
    pub kept: RecordId,
    pub document: &'a Document,
    pub sentences: Vec<Sentence<'a>>,
    pub sightings: Vec<Sighting>,
    pub cited: Vec<RecordId>,
    /// Those that it is attached to, then those that it names, then those of the records that it cites.
    pub technologies: Vec<&'a Technology>,
}

impl Reading<'_> {
    /// What the record as a whole says.
    pub fn stage(&self) -> Option<Stage> {
        let record = &self.document.record;
        if entries::never_began(record) {
            None
        } else if entries::is_entry(record) {
            entries::stage(record).or_else(|| stage::of_entry(record.kind, &self.sentences[0]))
        } else {
            stage::of_text(&self.sentences)
        }
    }

    fn stage_of(&self, technology: &Technology) -> Option<Stage> {
        let is_named = self
            .sightings
            .iter()
            .any(|sighting| sighting.id == technology.id);
        if entries::is_entry(&self.document.record) || (!is_named && self.technologies.len() == 1) {
            self.stage()
        } else {
            stage::of_technology(&self.sentences, &self.sightings, technology.id)
        }
    }

    fn mention(&self, technology: &Technology) -> Result<Mention> {
        let scheme = &self.review.settings.technologies;
        let record = &self.document.record;
        let mut would_change = Vec::new();
        let names: Vec<_> = technology.names().collect();
        let is_retracted = record.get(Field::Retraction).parse() == Ok(Retraction::Retracted);
        if !is_retracted && !entries::is_comparator(record, &names) {
            if let Some(said) = self.stage_of(technology)
                && offers::is_news_of_stage(self.review, technology, record, said)?
            {
                would_change.extend(offers::offer(scheme, STAGE, said.into()));
            }
            for value in offers::of_entry(scheme, record, &names) {
                if technology.text(&value.field).is_empty() {
                    would_change.push(value);
                }
            }
        }
        let stage = scheme.field(STAGE).map_or("", |_| technology.text(STAGE));
        Ok(Mention {
            id: technology.id,
            name: technology.name.clone(),
            stage: stage.to_owned(),
            is_stage_drafted: technology.drafted(STAGE).is_some(),
            is_attached: technology.records.contains_key(&self.kept),
            would_change,
        })
    }

    pub fn mentions(&self) -> Result<Vec<Mention>> {
        self.technologies
            .iter()
            .map(|technology| self.mention(technology))
            .collect()
    }
}
