//! What a person does to technologies. Each is one action, and returns what to tell them.

use super::editor::{Editor, checked_name, edit};
use super::values::checked_value;
use crate::app::screening::session::{Decided, NewDecision, ScreeningSession};
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::technology::{Edit, name_key};
use crate::domain::text::counted;
use anyhow::{Result, bail};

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

pub struct Attached {
    pub message: String,
    /// Some value was left out, which the message names.
    pub is_partial: bool,
}

/// Returns what to say of it, unless the technology says that already.
fn set_value(editor: &Editor<'_>, id: TechnologyId, value: &NewValue) -> Result<Option<String>> {
    let Some(field) = editor.review.settings.technologies.field(&value.field) else {
        bail!("the field \"{}\" was removed meanwhile", value.field);
    };
    let text = checked_value(field, &value.text)?;
    if !editor.set(id, field, &text, value.source)? {
        return Ok(None);
    }
    Ok(Some(match text.as_str() {
        "" => format!("{} cleared", field.name),
        text => format!("{} is {text}", field.name),
    }))
}

fn write_evidence(editor: &Editor<'_>, evidence: &NewEvidence) -> Result<Attached> {
    let id = editor.find_or_make(&evidence.name)?;
    let mut attached = 0;
    for &record in &evidence.records {
        attached += usize::from(editor.attach(id, record)?);
    }
    let known = editor.before.get(id);
    let name = match known {
        Some(known) => known.name.clone(),
        None => format!("{} (new)", checked_name(&evidence.name)?),
    };
    let mut said = vec![match (attached, known) {
        (0, Some(_)) => "in the table already".to_owned(),
        (0, None) => "added".to_owned(),
        _ => format!("{} attached", counted(attached, "record")),
    }];
    let mut is_partial = false;
    for value in &evidence.values {
        // A field that a colleague has changed meanwhile must not cost the verdict that goes with this.
        let field = editor.review.settings.technologies.field(&value.field);
        if field.is_some_and(|field| checked_value(field, &value.text).is_ok()) {
            said.extend(set_value(editor, id, value)?);
        } else {
            is_partial = true;
            said.push(format!(
                "\"{}\" NOT saved, as its field has changed",
                value.text
            ));
        }
    }
    Ok(Attached {
        message: format!("{name}: {}.", said.join("; ")),
        is_partial,
    })
}

pub fn attach(session: &mut ScreeningSession, evidence: &NewEvidence) -> Result<Attached> {
    edit(session, |editor| write_evidence(editor, evidence))
}

/// Saves a verdict and attaches records, with one undo for both.
pub fn decide_and_attach(
    session: &mut ScreeningSession,
    decision: &NewDecision,
    evidence: &NewEvidence,
) -> Result<(Decided, Attached)> {
    session.decide_and(decision, |review, action, decided| {
        let mut evidence = evidence.clone();
        evidence
            .records
            .retain(|record| !decided.left_alone.contains(record));
        write_evidence(&Editor::new(review, action)?, &evidence)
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
        for value in &revision.values {
            said.extend(set_value(editor, id, value)?);
        }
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
        for &key in keys {
            editor.detach(id, key)?;
        }
        let name = &editor.existing(id)?.name;
        Ok(format!(
            "{name}: {} detached.",
            counted(keys.len(), "record")
        ))
    })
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
        for &key in keys {
            for &copy in editor.detach(id, key)? {
                editor.attach(new, copy)?;
            }
        }
        editor.write(new, &Edit::SplitFrom { from: old.id })?;
        Ok(format!(
            "{name} is split from {}, with {}.",
            old.name,
            counted(keys.len(), "record")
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
