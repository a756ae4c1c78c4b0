//! What a record suggests for the table of technologies. Nothing here changes the project.

mod offers;
mod reading;
pub mod ties;

use crate::app::project::review::Review;
use crate::domain::decision::Standing;
use crate::domain::fields::Field;
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::record::Document;
use crate::domain::technology::{DEVELOPER, MODEL_DRAFTED, STAGE, Stage, Technology, name_key};
use crate::suggest::known::KnownNames;
use crate::suggest::text::Sentence;
use crate::suggest::vocabulary::Vocabulary;
use crate::suggest::{entries, names};
use anyhow::Result;
use reading::Reading;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

// The sample that shows how the project's records write their words. It is read between two keys.
const SAMPLED_RECORDS: usize = 400;
const SAMPLED_WORDS: usize = 16_000;
/// It is read again once this many records have changed, as when their texts arrive.
const CHANGES_FOR_EACH_SAMPLE: i64 = 16;

const MOST_OFFERED: usize = 5;
const RECORDS_FOR_EACH_READ: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SuggestedValue {
    /// The field's id.
    pub field: String,
    pub label: String,
    pub text: String,
}

/// A known technology that a record names, is attached to, or cites a record of.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mention {
    pub id: TechnologyId,
    pub name: String,
    /// Its present stage, or an empty text.
    pub stage: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_stage_drafted: bool,
    pub is_attached: bool,
    pub would_change: Vec<SuggestedValue>,
}

/// "RetiScan (late-trial), suggests: approved".
impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if !self.stage.is_empty() {
            write!(f, " ({}", self.stage)?;
            if self.is_stage_drafted {
                write!(f, ", {MODEL_DRAFTED}")?;
            }
            f.write_str(")")?;
        }
        if self.is_attached {
            f.write_str(", attached")?;
        }
        for (place, value) in self.would_change.iter().enumerate() {
            f.write_str(if place == 0 { ", suggests: " } else { ", " })?;
            if value.field != STAGE {
                write!(f, "{} ", value.label.to_lowercase())?;
            }
            f.write_str(&value.text)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Suggestions {
    pub key: RecordId,
    pub known: Vec<Mention>,
    /// Those that no technology has yet, best first.
    pub names: Vec<String>,
    /// Known or not, best first.
    #[serde(skip)]
    pub all_names: Vec<String>,
    pub developers: Vec<String>,
    pub stage: Option<Stage>,
    /// What it would fill in for a new technology.
    pub values: Vec<SuggestedValue>,
    /// The records whose registry number or DOI it cites.
    pub cited: Vec<RecordId>,
}

/// A value, and the state of the project that it was worked out from.
struct Cached<State, T>(RefCell<Option<(State, Arc<T>)>>);

impl<State, T> Default for Cached<State, T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<State: PartialEq, T> Cached<State, T> {
    fn get(&self, now: State, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut held = self.0.borrow_mut();
        if let Some((then, value)) = &*held
            && *then == now
        {
            return Ok(Arc::clone(value));
        }
        let value = Arc::new(make()?);
        *held = Some((now, Arc::clone(&value)));
        Ok(value)
    }
}

/// It serves one project.
#[derive(Default)]
pub struct Suggester {
    /// By the number of records, and by how far they have changed.
    vocabulary: Cached<(usize, i64), Vocabulary>,
    /// By the count of edits, and by whether the project is blind.
    known_names: Cached<(i64, bool), KnownNames>,
}

fn sample_vocabulary(review: &Review) -> Result<Vocabulary> {
    let step = review.records.len().div_ceil(SAMPLED_RECORDS).max(1);
    let mut vocabulary = Vocabulary::default();
    let mut words = 0;
    for &record in review.records.iter().step_by(step) {
        if words >= SAMPLED_WORDS {
            break;
        }
        if let Some(document) = review.project.document(record)? {
            words += vocabulary.learn_record(&document);
        }
    }
    Ok(vocabulary)
}

/// Those of `first`, then the others, each once.
fn best_of(first: Vec<String>, others: Vec<String>) -> Vec<String> {
    let mut best: Vec<String> = Vec::new();
    for name in first.into_iter().chain(others) {
        if best.len() < MOST_OFFERED && !best.iter().any(|known| name_key(known) == name_key(&name))
        {
            best.push(name);
        }
    }
    best
}

impl Suggester {
    fn vocabulary(&self, review: &Review) -> Result<Arc<Vocabulary>> {
        let state = (
            review.records.len(),
            review.stamp.records / CHANGES_FOR_EACH_SAMPLE,
        );
        self.vocabulary.get(state, || sample_vocabulary(review))
    }

    fn read<'a>(
        &self,
        review: &'a Review,
        kept: RecordId,
        document: &'a Document,
    ) -> Result<Reading<'a>> {
        let table = review.technologies()?;
        let vocabulary = self.vocabulary(review)?;
        let mut sentences = vocabulary.sentences(document);
        let interventions = document.record.details.facts.get(&Field::Interventions);
        if let Some(interventions) = interventions {
            sentences.push(Sentence::new(interventions, sentences.len()));
        }
        let mut sightings = Vec::new();
        if table.all().len() > 0 {
            let state = (review.stamp.technologies, review.settings.blind);
            let known_names = self
                .known_names
                .get(state, || Ok(KnownNames::new(table)?))?;
            sightings = known_names.sightings(&sentences, &vocabulary);
        }
        let cited = ties::cited(review, kept, document)?;
        let named = sightings
            .iter()
            .filter_map(|sighting| table.get(sighting.id));
        let through_citations = cited.iter().flat_map(|&other| table.of_record(other));
        let mut technologies: Vec<&Technology> = Vec::new();
        for technology in table.of_record(kept).chain(named).chain(through_citations) {
            if !technologies.iter().any(|listed| listed.id == technology.id) {
                technologies.push(technology);
            }
        }
        Ok(Reading {
            review,
            kept,
            document,
            sentences,
            sightings,
            cited,
            technologies,
        })
    }

    /// The cheap part of `for_record`, for every card.
    pub fn mentions(&self, review: &Review, kept: RecordId) -> Result<Vec<Mention>> {
        if review.technologies()?.all().len() == 0 {
            return Ok(Vec::new());
        }
        review
            .project
            .read(|| self.read(review, kept, &review.document(kept)?)?.mentions())
    }

    pub fn for_record(&self, review: &Review, kept: RecordId) -> Result<Suggestions> {
        review
            .project
            .read(|| self.suggest(&self.read(review, kept, &review.document(kept)?)?))
    }

    fn suggest(&self, reading: &Reading<'_>) -> Result<Suggestions> {
        let review = reading.review;
        let table = review.technologies()?;
        let scheme = &review.settings.technologies;
        let record = &reading.document.record;
        let found = names::find(&reading.sentences, &*self.vocabulary(review)?);
        let interventions = entries::interventions(record)
            .into_iter()
            .map(|item| item.name);
        let conditions = name_key(&record.get(Field::Conditions));
        let mut from_text = found.technologies;
        from_text.retain(|name| !conditions.contains(&name_key(name)));
        let all_names = best_of(interventions.collect(), from_text);
        let developers = best_of(record.items(Field::Organisation), found.developers);
        let mut names = all_names.clone();
        names.retain(|name| table.named(name).is_none());

        let stage = reading.stage();
        let mut values = offers::of_entry(scheme, record, names.first().as_slice());
        let mut known = reading.mentions()?;
        if !entries::is_entry(record)
            && let Some(developer) = developers.first()
            && all_names.first() != Some(developer)
            && let Some(value) = offers::offer(scheme, DEVELOPER, developer)
        {
            // The developer that an article names is that of its main subject.
            if let Some(subject) = all_names.first().and_then(|name| table.named(name))
                && subject.text(DEVELOPER).is_empty()
                && let Some(mention) = known.iter_mut().find(|mention| mention.id == subject.id)
            {
                mention.would_change.push(value.clone());
            }
            values.push(value);
        }
        if let Some(stage) = stage {
            values.extend(offers::offer(scheme, STAGE, stage.into()));
        }
        Ok(Suggestions {
            key: reading.kept,
            known,
            names,
            all_names,
            developers,
            stage,
            values,
            cited: reading.cited.clone(),
        })
    }
}

/// For each technology, the unscreened records among these that name it or cite one of its records.
pub fn unscreened_mentions(
    review: &Review,
    among: &[RecordId],
) -> Result<Vec<(TechnologyId, Vec<RecordId>)>> {
    if review.technologies()?.all().len() == 0 {
        return Ok(Vec::new());
    }
    let suggester = Suggester::default();
    let mut found: BTreeMap<TechnologyId, Vec<RecordId>> = BTreeMap::new();
    for batch in among.chunks(RECORDS_FOR_EACH_READ) {
        review.project.read(|| {
            for &kept in batch {
                if review.is_kept(kept) && review.standing(kept) == Standing::Unscreened {
                    let document = review.document(kept)?;
                    for technology in suggester.read(review, kept, &document)?.technologies {
                        found.entry(technology.id).or_default().push(kept);
                    }
                }
            }
            anyhow::Ok(())
        })?;
    }
    Ok(found.into_iter().collect())
}
