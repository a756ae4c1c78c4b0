//! How the table of technologies differs from an earlier one.

use super::change::{Change, ChangeKind};
use super::earlier::EarlierTechnology;
use crate::app::project::review::{Period, Review};
use crate::domain::ids::TechnologyId;
use crate::domain::technology::{DEVELOPER, STAGE, Scheme, Technology, name_key};
use anyhow::Result;
use rustc_hash::FxHashMap;

pub(super) fn compare(
    review: &Review,
    period: &Period,
    earlier: &[EarlierTechnology],
) -> Result<Vec<Change>> {
    let table = review.technologies()?;
    let scheme = &review.settings.technologies;
    let mut changes = Vec::new();
    let mut forerunners: FxHashMap<TechnologyId, Vec<&EarlierTechnology>> = FxHashMap::default();
    let mut owners_of_other_names = FxHashMap::default();
    for old in earlier {
        // One that was removed and then added again under its name is the same one.
        match table.get(old.id).or_else(|| table.named(&old.name)) {
            Some(present) => forerunners.entry(present.id).or_default().push(old),
            None => changes.push(removed(review, old)),
        }
        for name in &old.other_names {
            owners_of_other_names.insert(name_key(name), old);
        }
    }
    for present in table.all() {
        if let Some(forerunners) = forerunners.get(&present.id) {
            changes.extend(differences(scheme, forerunners, present));
        } else if let Some(owner) = owners_of_other_names.get(&name_key(&present.name)) {
            changes.push(name_change(ChangeKind::Split, owner, present));
        } else if present.first_action <= period.start.last_action {
            changes.push(Change::of(ChangeKind::Restored, present));
        } else {
            changes.push(added(scheme, present));
        }
    }
    Ok(changes)
}

fn added(scheme: &Scheme, technology: &Technology) -> Change {
    let mut facts = Vec::new();
    let mut is_drafted = false;
    for field in [DEVELOPER, STAGE] {
        if scheme.field(field).is_some() && !technology.text(field).is_empty() {
            facts.push(technology.text(field));
            is_drafted |= technology.drafted(field).is_some();
        }
    }
    Change {
        to: facts.join(", "),
        is_drafted,
        ..Change::of(ChangeKind::New, technology)
    }
}

fn removed(review: &Review, old: &EarlierTechnology) -> Change {
    let records = old.records.iter();
    Change {
        id: Some(old.id),
        technology: old.name.clone(),
        records: records
            .filter_map(|&key| review.kept_record(key).ok())
            .collect(),
        ..Change::new(ChangeKind::Removed)
    }
}

fn name_change(kind: ChangeKind, old: &EarlierTechnology, present: &Technology) -> Change {
    Change {
        field: "name".to_owned(),
        from: old.name.clone(),
        to: present.name.clone(),
        ..Change::of(kind, present)
    }
}

/// `forerunners` are the one or more earlier technologies that have become `present`.
fn differences(
    scheme: &Scheme,
    forerunners: &[&EarlierTechnology],
    present: &Technology,
) -> Vec<Change> {
    let own = forerunners.iter().find(|old| old.id == present.id);
    let main = own.unwrap_or(&forerunners[0]);
    let mut changes = Vec::new();
    for old in forerunners {
        if old.id == present.id && old.name != present.name {
            changes.push(name_change(ChangeKind::Renamed, old, present));
        } else if old.id != present.id && name_key(&old.name) != name_key(&present.name) {
            changes.push(name_change(ChangeKind::Merged, old, present));
        }
    }
    for field in scheme.fields() {
        // A gap that a merge filled was known before, and is no change.
        let earlier_values = std::iter::once(main).chain(forerunners);
        let from = earlier_values
            .filter_map(|old| old.values.get(&field.id))
            .find(|text| !text.is_empty())
            .map_or("", String::as_str);
        let to = present.text(&field.id);
        if from == to {
            continue;
        }
        let kind = if field.id == STAGE {
            ChangeKind::Stage
        } else {
            ChangeKind::Value
        };
        let mut change = Change {
            field: field.name.clone(),
            from: from.to_owned(),
            to: to.to_owned(),
            is_drafted: present.drafted(&field.id).is_some(),
            ..Change::of(kind, present)
        };
        let sources = present.sources(&field.id);
        if !sources.is_empty() {
            change.records = sources;
        }
        changes.push(change);
    }
    changes
}
