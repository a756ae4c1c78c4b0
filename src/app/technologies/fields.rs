//! Changing which fields a project keeps, and its word for a technology. No value is ever deleted.

use super::editor::checked_name;
use crate::app::project::review::Review;
use crate::domain::technology::{Scheme, THEME, TechnologyField, ValueKind, choice_key, name_key};
use crate::domain::text::clean_line;
use anyhow::{Result, bail};

pub const MOST_FIELDS: usize = 50;
/// Exported tables use these for other columns.
const RESERVED_NAMES: [&str; 6] = ["id", "name", "othernames", "records", "flags", "stamp"];

#[derive(Clone, Debug)]
pub enum FieldChange {
    Add {
        name: String,
        kind: ValueKind,
        choices: Vec<String>,
    },
    Rename {
        name: String,
        to: String,
    },
    /// Values that are no longer among them stay as they are.
    SetChoices {
        name: String,
        choices: Vec<String>,
    },
    Remove {
        name: String,
    },
    /// Takes another project's word and fields, in place of this one's.
    Copy(Scheme),
    Word {
        word: String,
        plural: String,
    },
}

/// Makes all the changes, or none.
pub fn change(review: &mut Review, changes: &[FieldChange]) -> Result<()> {
    let mut outcome = Ok(());
    review.change_settings(
        |settings| match changed(settings.technologies.clone(), changes) {
            Ok(scheme) => settings.technologies = scheme,
            Err(error) => outcome = Err(error),
        },
    )?;
    outcome
}

/// The field of this name, or an error that lists them.
pub fn find<'a>(scheme: &'a Scheme, name: &str) -> Result<&'a TechnologyField> {
    if let Some(field) = scheme.field_named(name) {
        return Ok(field);
    }
    let names: Vec<_> = scheme.fields().map(|field| field.name.as_str()).collect();
    bail!(
        "there is no field \"{name}\"; the fields are {}",
        names.join(", ")
    )
}

fn find_mut<'a>(scheme: &'a mut Scheme, name: &str) -> Result<&'a mut TechnologyField> {
    let id = find(scheme, name)?.id.clone();
    let place = scheme
        .all_fields
        .iter()
        .take_while(|field| field.id != id)
        .count();
    Ok(&mut scheme.all_fields[place])
}

pub fn changed(mut scheme: Scheme, changes: &[FieldChange]) -> Result<Scheme> {
    for change in changes {
        apply(&mut scheme, change)?;
    }
    Ok(scheme)
}

fn apply(scheme: &mut Scheme, change: &FieldChange) -> Result<()> {
    match change {
        FieldChange::Add {
            name,
            kind,
            choices,
        } => add(scheme, name, *kind, choices)?,
        FieldChange::Rename { name, to } => {
            let to = if name_key(name) == name_key(to) {
                checked_name(to)?
            } else {
                free_name(scheme, to)?
            };
            find_mut(scheme, name)?.name = to;
        }
        FieldChange::SetChoices { name, choices } => {
            let field = find_mut(scheme, name)?;
            field.choices = checked_choices(field.kind, choices)?;
        }
        FieldChange::Remove { name } => {
            let field = find_mut(scheme, name)?;
            if field.id == THEME {
                bail!("the table is grouped by {name}, so that can be renamed but not removed");
            }
            field.is_removed = true;
            // It goes to the end, so that of several with its name it is the first to come back.
            let id = field.id.clone();
            scheme.all_fields.sort_by_key(|field| field.id == id);
        }
        FieldChange::Copy(other) => copy(scheme, other),
        FieldChange::Word { word, plural } => {
            scheme.word = checked_name(word)?;
            scheme.plural = checked_name(plural)?;
        }
    }
    Ok(())
}

fn free_name(scheme: &Scheme, typed: &str) -> Result<String> {
    let name = checked_name(typed)?;
    if scheme.field_named(&name).is_some() || RESERVED_NAMES.contains(&name_key(&name).as_str()) {
        bail!("the table has a column \"{name}\" already; choose another name");
    }
    Ok(name)
}

fn checked_choices(kind: ValueKind, typed: &[String]) -> Result<Vec<String>> {
    let mut choices: Vec<String> = Vec::new();
    for choice in typed.iter().map(|choice| clean_line(choice)) {
        if !choice.is_empty()
            && !choices
                .iter()
                .any(|known| choice_key(known) == choice_key(&choice))
        {
            choices.push(choice);
        }
    }
    match kind {
        ValueKind::PickList if choices.is_empty() => bail!("a pick-list needs its choices"),
        ValueKind::PickList => Ok(choices),
        _ if choices.is_empty() => Ok(choices),
        _ => bail!("only a pick-list has choices"),
    }
}

fn add(scheme: &mut Scheme, name: &str, kind: ValueKind, choices: &[String]) -> Result<()> {
    if scheme.fields().count() >= MOST_FIELDS {
        bail!("a project has at most {MOST_FIELDS} fields; remove one first");
    }
    let name = free_name(scheme, name)?;
    let choices = checked_choices(kind, choices)?;
    put(
        scheme,
        TechnologyField {
            id: name.clone(),
            name,
            kind,
            choices,
            is_removed: false,
        },
    );
    Ok(())
}

/// Adds a field at the end. One that was removed under that name hands it its values.
fn put(scheme: &mut Scheme, mut field: TechnologyField) {
    let fields = &mut scheme.all_fields;
    let is_same =
        |old: &TechnologyField| old.is_removed && name_key(&old.name) == name_key(&field.name);
    if let Some(place) = fields.iter().rposition(is_same) {
        field.id = fields.remove(place).id;
    }
    // A field that was renamed may still have this id, and its values must not show in the new one.
    while fields.iter().any(|other| other.id == field.id) {
        field.id.push('+');
    }
    fields.push(field);
}

/// Removes every field and adds the other's, so that fields of the same name get their values back.
fn copy(scheme: &mut Scheme, other: &Scheme) {
    let starting = Scheme::default();
    for field in &mut scheme.all_fields {
        field.is_removed = true;
        // A starting field is the same field in both, whatever either has renamed it to.
        if starting.field(&field.id).is_some()
            && let Some(theirs) = other.field(&field.id)
        {
            field.name.clone_from(&theirs.name);
        }
    }
    for field in other.fields() {
        put(scheme, field.clone());
    }
    scheme.word.clone_from(&other.word);
    scheme.plural.clone_from(&other.plural);
}
