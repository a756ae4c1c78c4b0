//! What a person does to technologies. Each is one action, and returns what to tell them.

use super::editor::{Editor, checked_name, edit};
use crate::app::screening::session::{Decided, NewDecision, ScreeningSession};
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::technology::{Edit, THEME, name_key};
use crate::domain::text::counted;
use anyhow::{Context, Result, bail};

/// A value that a person typed or accepted.
#[derive(Clone, Debug, PartialEq)]
pub struct NewValue {
    /// The field's id.
    pub field: String,
    pub text: String,
    pub source: Option<RecordId>,
}

/// Records to attach to a technology, which is made if it is new, and what they say of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewEvidence {
    pub name: String,
    pub records: Vec<RecordId>,
    pub values: Vec<NewValue>,
}

fn set_values(editor: &Editor<'_>, id: TechnologyId, values: &[NewValue]) -> Result<Vec<String>> {
    let scheme = &editor.review.settings.technologies;
    let mut said = Vec::new();
    for value in values {
        let field = scheme
            .field(&value.field)
            .context("not saved, because a field was removed meanwhile")?;
        if editor.set(id, field, &value.text, value.source)? {
            said.push(match value.text.trim() {
                "" => format!("{} cleared", field.name),
                text => format!("{} is {text}", field.name),
            });
        }
    }
    Ok(said)
}

fn write_evidence(editor: &Editor<'_>, evidence: &NewEvidence) -> Result<String> {
    let id = editor.find_or_make(&evidence.name)?;
    let mut attached = 0;
    for &record in &evidence.records {
        attached += usize::from(editor.attach(id, record)?);
    }
    let name = match editor.before.get(id) {
        Some(known) => known.name.clone(),
        None => format!("{} (new)", checked_name(&evidence.name)?),
    };
    let mut said = vec![format!("{} attached", counted(attached, "record"))];
    said.extend(set_values(editor, id, &evidence.values)?);
    Ok(format!("{name}: {}.", said.join("; ")))
}

pub fn attach(session: &mut ScreeningSession, evidence: &NewEvidence) -> Result<String> {
    edit(session, |editor| write_evidence(editor, evidence))
}

/// Saves a verdict and attaches records, with one undo for both.
pub fn decide_and_attach(
    session: &mut ScreeningSession,
    decision: &NewDecision,
    evidence: &NewEvidence,
) -> Result<(Decided, String)> {
    session.decide_and(decision, |review, action| {
        write_evidence(&Editor::new(review, action)?, evidence)
    })
}

/// Changes to a technology's names and values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    pub name: Option<String>,
    pub names_to_add: Vec<String>,
    pub names_to_remove: Vec<String>,
    pub values: Vec<NewValue>,
}

pub fn revise(
    session: &mut ScreeningSession,
    id: TechnologyId,
    revision: &Revision,
) -> Result<String> {
    edit(session, |editor| {
        let technology = editor.existing(id)?;
        let mut said = Vec::new();
        for name in &revision.names_to_remove {
            let mut others = technology.other_names.iter();
            if !others.any(|other| name_key(other) == name_key(name)) {
                bail!(
                    "\"{name}\" is not among the other names of {}",
                    technology.name
                );
            }
            editor.write(id, &Edit::RemoveOtherName { name: name.clone() })?;
            said.push(format!("no longer called {name}"));
        }
        if let Some(name) = &revision.name {
            editor.rename(id, name)?;
            said.push(format!("now called {}", checked_name(name)?));
        }
        for name in &revision.names_to_add {
            editor.add_other_name(id, name)?;
            said.push(format!("also called {}", checked_name(name)?));
        }
        said.extend(set_values(editor, id, &revision.values)?);
        if said.is_empty() {
            said.push("nothing has changed".to_owned());
        }
        Ok(format!("{}: {}.", technology.name, said.join("; ")))
    })
}

pub fn set(
    session: &mut ScreeningSession,
    id: TechnologyId,
    values: &[NewValue],
) -> Result<String> {
    revise(
        session,
        id,
        &Revision {
            values: values.to_vec(),
            ..Revision::default()
        },
    )
}

pub fn detach(
    session: &mut ScreeningSession,
    id: TechnologyId,
    keys: &[RecordId],
) -> Result<String> {
    edit(session, |editor| {
        write_detach(editor, id, keys)?;
        let name = &editor.existing(id)?.name;
        Ok(format!(
            "{name}: {} detached.",
            counted(keys.len(), "record")
        ))
    })
}

/// Returns the kept records.
fn write_detach(editor: &Editor<'_>, id: TechnologyId, keys: &[RecordId]) -> Result<Vec<RecordId>> {
    let technology = editor.existing(id)?;
    let mut records = Vec::new();
    for &key in keys {
        let record = editor.review.kept_record(key)?;
        if !technology.records.contains_key(&record) {
            bail!("record {key} is not attached to {}", technology.name);
        }
        editor.write(id, &Edit::Detach { record })?;
        records.push(record);
    }
    Ok(records)
}

pub fn merge(
    session: &mut ScreeningSession,
    from: TechnologyId,
    into: TechnologyId,
) -> Result<String> {
    edit(session, |editor| {
        let from = editor.existing(from)?;
        let into = editor.existing(into)?;
        if from.id == into.id {
            bail!("both names are of {} already", into.name);
        }
        editor.write(from.id, &Edit::MergeInto { into: into.id })?;
        let mut said = format!("{} is merged into {}.", from.name, into.name);
        for field in editor.review.settings.technologies.fields() {
            let theirs = from.text(&field.id);
            let own = into.text(&field.id);
            if !theirs.is_empty() && !own.is_empty() && theirs != own {
                said += &format!(
                    " Its {} stays \"{own}\"; \"{theirs}\" is kept as an earlier value.",
                    field.name
                );
            }
        }
        Ok(said)
    })
}

/// Moves records to a new technology, which also gets the theme and the values that they are the source of.
pub fn split(
    session: &mut ScreeningSession,
    id: TechnologyId,
    keys: &[RecordId],
    name: &str,
) -> Result<String> {
    edit(session, |editor| {
        let old = editor.existing(id)?;
        let name = checked_name(name)?;
        // Splitting off what was merged in gives it its name back.
        let is_other_name = old
            .other_names
            .iter()
            .any(|other| name_key(other) == name_key(&name));
        if is_other_name {
            editor.write(id, &Edit::RemoveOtherName { name: name.clone() })?;
        } else if let Some(known) = editor.before.named(&name) {
            bail!(
                "\"{name}\" is a name of {} already; give a new one",
                known.name
            );
        }
        let new = editor.review.project.add_technology(&name)?;
        editor.write(new, &Edit::Name { name: name.clone() })?;
        let moved = write_detach(editor, id, keys)?;
        for &record in &moved {
            editor.attach(new, record)?;
        }
        for (field, history) in &old.values {
            for value in history {
                if field == THEME || value.source.is_some_and(|source| moved.contains(&source)) {
                    let edit = Edit::Set {
                        field: field.clone(),
                        text: value.text.clone(),
                        source: value.source,
                    };
                    editor.write(new, &edit)?;
                }
            }
        }
        Ok(format!(
            "{name} is split from {}, with {}.",
            old.name,
            counted(moved.len(), "record")
        ))
    })
}

pub fn remove(session: &mut ScreeningSession, id: TechnologyId) -> Result<String> {
    edit(session, |editor| {
        let name = &editor.existing(id)?.name;
        editor.write(id, &Edit::Remove)?;
        Ok(format!(
            "{name} is removed. Its records and their decisions stay, and undo brings it back."
        ))
    })
}
