//! The chart of technologies by theme and stage.

use crate::app::technologies::profile::Profile;
use crate::domain::technology::{STAGE, Scheme, Stage, THEME};
use crate::domain::text::capitalised;
use crate::formats::document::{Block, Cell, Column, Orientation, Row, Section, Table, Text};
use std::collections::BTreeSet;

const THEME_WIDTH: usize = 20;
const NARROWEST_STAGE: usize = 11;
const MOST_STAGES_IN_PORTRAIT: usize = 9;
/// Word allows a table 63 columns, and fewer can be read.
const MOST_STAGES: usize = 20;

/// Profiles come sorted by theme, whatever its letter case.
pub(super) fn by_theme(profiles: &[Profile]) -> impl Iterator<Item = &[Profile]> {
    profiles.chunk_by(|a, b| a.text(THEME).to_lowercase() == b.text(THEME).to_lowercase())
}

pub(super) fn theme_name(theme: &[Profile]) -> &str {
    match theme[0].text(THEME) {
        "" => "No theme",
        name => name,
    }
}

/// "late trial" for `late-trial`. A project's own stages stay as they were typed.
pub(super) fn name(stage: &str) -> String {
    if stage.is_empty() {
        "not stated".to_owned()
    } else if stage.parse::<Stage>().is_ok() {
        stage.replace('-', " ")
    } else {
        stage.to_owned()
    }
}

pub(super) fn count(profiles: &[Profile], stage: &str) -> usize {
    profiles
        .iter()
        .filter(|profile| profile.text(STAGE) == stage)
        .count()
}

/// In the pick-list's order, then those no longer on it, then the empty one. None if no stage is stated.
pub(super) fn in_use<'a>(scheme: &Scheme, profiles: &'a [Profile]) -> Vec<&'a str> {
    let used: BTreeSet<_> = profiles.iter().map(|profile| profile.text(STAGE)).collect();
    let mut stages = Vec::from_iter(used);
    let Some(field) = scheme.field(STAGE) else {
        return Vec::new();
    };
    if stages == [""] {
        return Vec::new();
    }
    stages.sort_by_key(|stage| {
        let place = field.choices.iter().position(|choice| choice == stage);
        (stage.is_empty(), place.unwrap_or(usize::MAX))
    });
    stages
}

pub(super) fn chart(scheme: &Scheme, profiles: &[Profile]) -> Option<Section> {
    let stages = in_use(scheme, profiles);
    if stages.is_empty() || stages.len() > MOST_STAGES {
        return None;
    }
    let theme_field = scheme.field(THEME)?;
    let mut most = 0;
    for theme in by_theme(profiles) {
        for stage in &stages {
            most = most.max(count(theme, stage));
        }
    }
    let total = |count: usize| Cell::new(Text::new().strong(count.to_string()));
    let mut rows = Vec::new();
    for theme in by_theme(profiles) {
        let mut cells = vec![Cell::new(theme_name(theme))];
        cells.extend(
            stages
                .iter()
                .map(|stage| Cell::shaded(count(theme, stage), most)),
        );
        cells.push(total(theme.len()));
        rows.push(Row::new(cells));
    }
    if rows.len() > 1 {
        let mut cells = vec![Cell::new(Text::new().strong("All"))];
        cells.extend(stages.iter().map(|stage| total(count(profiles, stage))));
        cells.push(total(profiles.len()));
        rows.push(Row::new(cells));
    }
    let mut columns = vec![Column::text(theme_field.label(), THEME_WIDTH)];
    for stage in &stages {
        let mut column = Column::number(capitalised(&name(stage)));
        if stages.len() < MOST_STAGES_IN_PORTRAIT {
            column.width = column.width.max(NARROWEST_STAGE);
        }
        columns.push(column);
    }
    columns.push(Column::number("All"));
    let heading = format!(
        "{} by {} and {}",
        scheme.heading(),
        theme_field.name,
        scheme.field(STAGE)?.name
    );
    let mut section = Section::new(heading, vec![Block::Table(Table { columns, rows })]);
    if stages.len() > MOST_STAGES_IN_PORTRAIT {
        section.orientation = Orientation::Landscape;
    }
    Some(section)
}
