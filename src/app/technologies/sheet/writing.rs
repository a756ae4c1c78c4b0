//! The rows of the sheets of technologies and of evidence.

use super::stamp::Stamp;
use crate::app::project::review::Review;
use crate::app::technologies::profile::{Evidence, Profile};
use crate::domain::fields::join_items;
use crate::domain::ids::{RecordId, TechnologyId};
use crate::domain::technology::{MODEL_DRAFTED, Scheme, TechnologyField, ValueKind};
use crate::formats::export::cell::Cell;
use crate::formats::export::scan::EVIDENCE_COLUMNS;
use crate::formats::export::scan::technology_column::{
    FLAGS, ID, NAME, OTHER_NAMES, RECORDS, STAMP,
};
use crate::formats::export::sheet::{Column, Look, RowHeight, Sheet, width};
use crate::formats::export::workbook::is_sheet_name;
use anyhow::Result;
use rustc_hash::FxHashMap;

pub const EVIDENCE_SHEET: &str = "Evidence";
pub const RECORDS_SHEET: &str = "Records";
pub const SEARCHES_SHEET: &str = "Searches";
const USUAL_SHEET: &str = "Technologies";

pub struct TechnologyTable<'a> {
    scheme: &'a Scheme,
    pub profiles: Vec<Profile>,
    tokens: FxHashMap<TechnologyId, i64>,
}

/// In rising order.
pub(super) fn listed_keys(keys: impl IntoIterator<Item = RecordId>) -> String {
    let mut keys = Vec::from_iter(keys);
    keys.sort_unstable();
    keys.dedup();
    let keys: Vec<_> = keys.iter().map(ToString::to_string).collect();
    keys.join("; ")
}

impl<'a> TechnologyTable<'a> {
    pub fn new(review: &'a Review) -> Result<Self> {
        Ok(Self {
            scheme: &review.settings.technologies,
            profiles: Profile::all(review)?,
            tokens: review.project.technology_tokens()?,
        })
    }

    pub fn sheet(&self) -> Sheet<'_> {
        let mut columns = vec![
            Column::new(NAME, width::WIDE, Look::Prose),
            Column::new(OTHER_NAMES, width::USUAL, Look::Prose),
        ];
        columns.extend(self.scheme.fields().map(|field| self.column(field)));
        columns.extend([
            Column::new(RECORDS, width::USUAL, Look::Prose),
            Column::new(FLAGS, width::WIDE, Look::Prose),
            // Before `id`, whose cell stops the stamp from running on across the screen.
            Column::new(STAMP, width::NARROW, Look::Faint),
            Column::new(ID, width::NARROW, Look::Faint),
        ]);
        Sheet {
            name: self.sheet_name(),
            columns,
            row_height: RowHeight::Fitted,
            rows: Box::new(self.profiles.iter().map(|profile| self.row(profile))),
        }
    }

    fn sheet_name(&self) -> String {
        let name = self.scheme.heading();
        let is_taken = [EVIDENCE_SHEET, RECORDS_SHEET, SEARCHES_SHEET]
            .iter()
            .any(|other| other.to_lowercase() == name.to_lowercase());
        if is_sheet_name(&name) && !is_taken {
            name
        } else {
            USUAL_SHEET.to_owned()
        }
    }

    fn column(&self, field: &TechnologyField) -> Column {
        const LINES_WANTED: usize = 3;
        let texts = self.profiles.iter().map(|profile| profile.text(&field.id));
        let longest = texts.map(|text| text.chars().count()).max().unwrap_or(0);
        let width = if longest > LINES_WANTED * usize::from(width::WIDE) {
            width::PROSE
        } else if longest > usize::from(width::USUAL) {
            width::WIDE
        } else {
            width::USUAL
        };
        let look = match field.kind {
            ValueKind::Text => Look::Prose,
            ValueKind::Number => Look::Plain,
            ValueKind::Date => Look::AsTyped,
            ValueKind::PickList => Look::PickList(field.choices.clone()),
        };
        Column::new(field.column(), width, look)
    }

    fn row<'p>(&self, profile: &'p Profile) -> Vec<Cell<'p>> {
        let other_names = join_items(&profile.other_names);
        let records = listed_keys(profile.evidence.iter().map(|item| item.key));
        let token = self.tokens.get(&profile.id).copied().unwrap_or_default();
        let mut stamp = Stamp::new(profile.id, token);
        stamp.add(NAME, &profile.name);
        stamp.add(OTHER_NAMES, &other_names);
        stamp.add(RECORDS, &records);
        let mut row = vec![(&profile.name).into(), other_names.into()];
        let mut flags = Vec::new();
        if profile.drafted_name.is_some() {
            flags.push(format!("{NAME}: {MODEL_DRAFTED}"));
        }
        for (field, value) in self.scheme.fields().zip(&profile.values) {
            stamp.add(&field.id, &value.text);
            row.push(value_cell(field, &value.text));
            if value.drafted.is_some() {
                flags.push(format!("{}: {MODEL_DRAFTED}", field.name));
            }
            if let Some(flag) = value.flag {
                flags.push(format!("{}: {flag}", field.name));
            }
        }
        row.extend([
            records.into(),
            flags.join("; ").into(),
            stamp.to_string().into(),
            profile.id.0.into(),
        ]);
        row
    }

    pub fn evidence_sheet(&self) -> Sheet<'_> {
        let rows = self.profiles.iter().flat_map(|profile| {
            let evidence = profile.evidence.iter();
            evidence.map(move |item| evidence_row(profile, item))
        });
        Sheet::new(EVIDENCE_SHEET, &EVIDENCE_COLUMNS, rows)
    }
}

fn value_cell<'a>(field: &TechnologyField, text: &'a str) -> Cell<'a> {
    if field.kind != ValueKind::Number {
        return text.into();
    }
    if let Ok(whole) = text.parse() {
        return Cell::Whole(whole);
    }
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Cell::Number(number),
        _ if text.is_empty() => Cell::Empty,
        _ => text.into(),
    }
}

fn evidence_row<'a>(profile: &'a Profile, item: &'a Evidence) -> Vec<Cell<'a>> {
    let mut source_of = Vec::new();
    if item.drafted.is_some() {
        source_of.push(format!("Its attachment is {MODEL_DRAFTED}"));
    }
    for value in &profile.values {
        if value.sources.contains(&item.key) {
            let mut line = format!("{}: {}", value.label, value.text);
            if value.drafted.is_some() {
                line += &format!(" ({MODEL_DRAFTED})");
            }
            source_of.push(line);
        }
    }
    let standing = if item.is_retracted {
        "retracted"
    } else {
        item.decision.into()
    };
    vec![
        (&profile.name).into(),
        item.key.0.into(),
        item.date.map(|date| date.to_string()).into(),
        <&str>::from(item.kind).into(),
        (&item.title).into(),
        (&item.outlet).into(),
        (&item.address).into(),
        source_of.join("\n").into(),
        (&item.status).into(),
        standing.into(),
    ]
}
