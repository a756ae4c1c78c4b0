//! What changed since the last round, and what changed in records since they were found.

use super::lists::left_out;
use super::stages;
use crate::app::project::review::Review;
use crate::app::project::versions::FactChange;
use crate::app::project::wording::local_day;
use crate::app::technologies::changes::{Change, ChangeKind, Changes};
use crate::app::technologies::profile::{Evidence, Profile};
use crate::domain::technology::{DEVELOPER, STAGE, capitalised};
use crate::domain::text::counted;
use crate::formats::document::{Block, Cell, Column, Row, Section, Table, Text};
use anyhow::Result;
use rustc_hash::FxHashMap;

pub(super) fn since_last_time(
    review: &Review,
    changes: &Changes,
    profiles: &[Profile],
    most: usize,
) -> Result<Section> {
    let heading = format!("What changed {}", changes.since);
    if changes.all.is_empty() {
        return Ok(Section::new(
            heading,
            vec![Block::paragraph(changes.headline())],
        ));
    }
    let profiles: FxHashMap<_, _> = profiles
        .iter()
        .map(|profile| (profile.id, profile))
        .collect();
    let mut rows = Vec::new();
    for change in changes.all.iter().take(most) {
        let profile = change.id.and_then(|id| profiles.get(&id).copied());
        let name = match change.technology.as_str() {
            "" => Text::new().quiet("An included record"),
            name => Text::new().strong(name),
        };
        rows.push(Row::new(vec![
            Cell::new(name),
            Cell::new(what(change, profile)),
            source(review, change)?,
        ]));
    }
    let columns = vec![
        Column::text("Name", 20),
        Column::text("Change", 36),
        Column::text("Evidence", 44),
    ];
    let mut blocks = vec![Block::Table(Table { columns, rows })];
    blocks.extend(left_out(changes.all.len(), most));
    Ok(Section::new(heading, blocks))
}

fn what(change: &Change, profile: Option<&Profile>) -> Text {
    match (change.kind, profile) {
        (ChangeKind::New, Some(profile)) => {
            let mut text = Text::new().strong("New");
            if !profile.text(DEVELOPER).is_empty() {
                text = text.plain(format!(", from {}", profile.text(DEVELOPER)));
            }
            if !profile.text(STAGE).is_empty() {
                text = text.plain(format!(" ({})", stages::name(profile.text(STAGE))));
            }
            text
        }
        (ChangeKind::Stage, _) => {
            let before = format!(
                "{}: {} → ",
                capitalised(&change.field),
                stages::name(&change.from)
            );
            Text::from(before).strong(stages::name(&change.to))
        }
        // The record's title is in the next column.
        (ChangeKind::Status, _) => {
            Text::from(format!("Status of a record: {} → ", change.from)).strong(&change.to)
        }
        (ChangeKind::Retraction, _) if !change.to.is_empty() => {
            Text::new().warning("A record was retracted")
        }
        (ChangeKind::News, _) => format!(
            "Named in {}",
            counted(change.records.len(), "unscreened record")
        )
        .into(),
        _ => capitalised(&change.what()).into(),
    }
}

fn source(review: &Review, change: &Change) -> Result<Cell> {
    let Some((&first, others)) = change.records.split_first() else {
        return Ok(Cell::default());
    };
    let record = Evidence::of(review, first)?;
    let mut text = Text::from(record.title).linked_to(&record.address);
    if !others.is_empty() {
        text = text.quiet(format!(" and {}", counted(others.len(), "more record")));
    }
    Ok(Cell::new(text))
}

pub(super) fn since_found(changes: &[FactChange], most: usize) -> Option<Section> {
    if changes.is_empty() {
        return None;
    }
    let mut rows = Vec::new();
    for change in changes.iter().take(most) {
        let what = if change.is_retraction() {
            Text::new().warning(change.to_string())
        } else {
            change.to_string().into()
        };
        rows.push(Row::new(vec![
            Cell::new(local_day(change.seen)),
            Cell::new(what),
            Cell::new(change.title.as_str()),
        ]));
    }
    let columns = vec![
        Column::text("Seen", 13),
        Column::text("Change", 37),
        Column::text("Record", 50),
    ];
    let mut blocks = vec![Block::Table(Table { columns, rows })];
    blocks.extend(left_out(changes.len(), most));
    Some(Section::new("Changed since they were found", blocks))
}
