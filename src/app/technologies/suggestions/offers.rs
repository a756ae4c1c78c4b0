//! The values that a record offers for a technology's fields.

use super::SuggestedValue;
use crate::app::project::review::Review;
use crate::app::technologies::values::checked_value;
use crate::domain::fields::Field;
use crate::domain::record::Record;
use crate::domain::technology::{DEVELOPER, STAGE, Scheme, Stage, Technology};
use crate::suggest::entries;
use anyhow::Result;

/// `None` unless the project has that field, and the field takes that text.
pub fn offer(scheme: &Scheme, field: &str, text: &str) -> Option<SuggestedValue> {
    let field = scheme.field(field)?;
    let text = checked_value(field, text).ok()?;
    if text.is_empty() {
        return None;
    }
    Some(SuggestedValue {
        field: field.id.clone(),
        label: field.label(),
        text,
    })
}

/// The fields of a trial, a patent or a grant, for the technology of one of these names.
pub fn of_entry(scheme: &Scheme, record: &Record, names: &[&String]) -> Vec<SuggestedValue> {
    let mut values = Vec::new();
    if !entries::is_entry(record) || entries::is_comparator(record, names) {
        return values;
    }
    if let Some(organisation) = record.items(Field::Organisation).first() {
        values.extend(offer(scheme, DEVELOPER, organisation));
    }
    values.extend(offer(scheme, "country", &record.get(Field::Countries)));
    if let Some(intervention) = entries::interventions(record).first() {
        values.extend(offer(scheme, "type", &intervention.kind));
    }
    values.extend(offer(scheme, "indication", &record.get(Field::Conditions)));
    values
}

/// Whether this record is later than every record that the present stage rests on, where the dates tell.
fn is_later(review: &Review, technology: &Technology, record: &Record) -> Result<Option<bool>> {
    let mut latest = None;
    for source in technology.sources(STAGE) {
        if review.is_kept(source) {
            latest = latest.max(review.document(source)?.record.date);
        }
    }
    Ok(match (record.date, latest) {
        (Some(own), Some(latest)) => Some(own.first_day() > latest.last_day()),
        _ => None,
    })
}

/// News of an early trial is no reason to think that an approved product has gone back.
pub fn is_news_of_stage(
    review: &Review,
    technology: &Technology,
    record: &Record,
    said: Stage,
) -> Result<bool> {
    let text = technology.text(STAGE);
    let Ok(present) = text.parse::<Stage>() else {
        return Ok(text.is_empty());
    };
    Ok(if said == present {
        false
    } else if entries::was_stopped(record) {
        // A trial keeps the date of its registration, so that says nothing here.
        present < Stage::UnderReview
    } else if said == Stage::Discontinued {
        is_later(review, technology, record)? != Some(false)
    } else if present == Stage::Discontinued {
        is_later(review, technology, record)? == Some(true)
    } else {
        said > present
    })
}
