//! Suggestions for the table as a whole: technologies that look like one, and themes.

use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::domain::ids::TechnologyId;
use crate::domain::technology::{DEVELOPER, THEME, Technology};
use crate::domain::text::{digest, words};
use crate::embed::Model;
use crate::suggest::alike;
use crate::suggest::themes::{Subject, add_vector, placings, terms};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeSet;

/// A few records say what a technology is about.
const RECORDS_READ: usize = 3;
const DESCRIBING_FIELDS: [&str; 3] = ["type", "indication", "description"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LookAlike {
    /// The older of the two.
    pub first: TechnologyId,
    pub second: TechnologyId,
    pub first_name: String,
    pub second_name: String,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ThemeSuggestion {
    pub id: TechnologyId,
    pub name: String,
    pub theme: String,
    pub why: String,
}

/// The surest first.
pub fn look_alikes(review: &Review) -> Result<Vec<LookAlike>> {
    let table = review.technologies()?;
    let mut found = Vec::new();
    for pair in alike::pairs(table, &review.events) {
        if let (Some(first), Some(second)) = (table.get(pair.first), table.get(pair.second)) {
            found.push(LookAlike {
                first: first.id,
                second: second.id,
                first_name: first.name.clone(),
                second_name: second.name.clone(),
                why: pair.likeness.to_string(),
            });
        }
    }
    Ok(found)
}

fn subject(review: &Review, technology: &Technology, model: Option<&Model>) -> Result<Subject> {
    let mut lines: Vec<String> = DESCRIBING_FIELDS
        .map(|field| technology.text(field).to_owned())
        .into();
    let mut vector = Vec::new();
    for &record in technology.records.keys().take(RECORDS_READ) {
        let document = review.document(record)?;
        if let Some(model) = model
            && let Some(stored) = review
                .project
                .vector(&model.key, digest(&document.embedding_input()))?
        {
            add_vector(&mut vector, &stored);
        }
        lines.push(document.record.title);
    }
    let mut names: BTreeSet<_> = words(technology.text(DEVELOPER))
        .map(str::to_lowercase)
        .collect();
    names.extend(technology.names().map(|name| name.to_lowercase()));
    Ok(Subject {
        id: technology.id,
        theme: technology.text(THEME).to_owned(),
        terms: lines.iter().flat_map(|line| terms(line, &names)).collect(),
        vector,
    })
}

/// For those that have no theme, by theme. Nothing is embedded for it.
pub fn themes(review: &Review, config: &Config) -> Result<Vec<ThemeSuggestion>> {
    let table = review.technologies()?;
    // Words will do where the project's model is not on this machine.
    let model = Model::named(&review.settings.model, &config.cache).unwrap_or_default();
    let mut subjects = Vec::new();
    review.project.read(|| {
        for technology in table.all() {
            subjects.push(subject(review, technology, model.as_ref())?);
        }
        anyhow::Ok(())
    })?;
    let mut found = Vec::new();
    for placing in placings(&subjects) {
        if let Some(technology) = table.get(placing.id) {
            found.push(ThemeSuggestion {
                id: placing.id,
                name: technology.name.clone(),
                theme: placing.theme,
                why: placing.why,
            });
        }
    }
    found.sort_by(|a, b| a.theme.cmp(&b.theme));
    Ok(found)
}
