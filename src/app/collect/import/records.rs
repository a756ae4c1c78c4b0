//! Giving each row of a file its record.

use super::recognise::{self, Recognised};
use super::summary::{Imported, Place};
use super::{Import, keys, parts};
use crate::app::collect::intake::Intake;
use crate::app::project::review::position_of_page;
use crate::app::project::versions;
use crate::domain::decision::{Remarks, Standing};
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::search::QueryHits;
use crate::formats::entry::{Entry, Identity, Writer};
use crate::formats::import::{Format, Reading};
use anyhow::Result;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    New,
    /// An earlier file or search brought this very row.
    Known,
    /// The row is from an export of this project.
    Returned,
}

/// A row that has found its record, with the screening work that it carries.
pub struct Row {
    pub record: RecordId,
    pub line: Option<usize>,
    pub arrival: Arrival,
    pub standing: Standing,
    pub screeners: Vec<(String, Standing)>,
    pub resolved_by: Option<String>,
    pub reason: String,
    pub remarks: Remarks,
    /// Its place among its copies, where Lookout wrote the whole file.
    pub identity: Option<Identity>,
}

impl Row {
    pub fn place(&self) -> Place {
        Place {
            line: self.line,
            key: self.record,
        }
    }
}

pub fn store(
    import: &Import<'_>,
    reading: Reading,
    intake: &mut Intake,
    summary: &mut Imported,
) -> Result<Vec<Row>> {
    let project = import.project;
    let groups = project.groups()?;
    let keyed = keys::confirm(project, &groups, &reading.entries)?;
    let recognised = recognise::rows(import, &reading.entries, &keyed.records)?;
    summary.wrong_keys = keyed.wrong;
    // Reference managers rewrite and add fields, so a RIS export that returns brings only work.
    let has_columns = reading.format != Format::Ris;
    let mut merged: FxHashMap<RecordId, Document> = FxHashMap::default();
    let mut rows = Vec::with_capacity(recognised.len());
    for (entry, recognised) in reading.entries.into_iter().zip(recognised) {
        let Entry {
            document,
            hits_of_queries,
            line,
            ..
        } = entry;
        let (record, arrival) = match recognised {
            Recognised::New { source_key } => {
                (intake.add(project, &source_key, document)?, Arrival::New)
            }
            Recognised::Known(record) => {
                if parts::add_from_known_row(import, record, &document)? {
                    intake.updated.push(record);
                }
                (record, Arrival::Known)
            }
            Recognised::Returned(record) if has_columns => {
                let kept = groups.kept(record);
                let exported = match merged.remove(&kept) {
                    Some(exported) => exported,
                    None => versions::merged(project, &groups, kept)?,
                };
                let returned = parts::add_from_returned_row(import, record, &exported, &document)?;
                if returned.filled_in {
                    intake.updated.push(record);
                }
                if returned.is_edited {
                    summary.edited.push(Place { line, key: record });
                }
                // Its copies may have rows too.
                if !groups.copies(kept).is_empty() {
                    merged.insert(kept, exported);
                }
                (record, Arrival::Returned)
            }
            Recognised::Returned(record) => (record, Arrival::Returned),
        };
        if arrival == Arrival::Returned {
            summary.returned += 1;
        } else {
            add_hits(import, intake, record, &hits_of_queries)?;
        }
        rows.push(Row {
            record,
            line,
            arrival,
            standing: entry.standing,
            screeners: entry.screeners,
            resolved_by: entry.resolved_by,
            reason: entry.reason,
            remarks: entry.remarks,
            // In a stranger's table, `key` is just a row number.
            identity: if entry.writer == Writer::Lookout {
                entry.identity
            } else {
                None
            },
        });
    }
    summary.added = intake.added.len();
    summary.filled_in = intake.updated.len();
    Ok(rows)
}

fn add_hits(
    import: &Import<'_>,
    intake: &Intake,
    record: RecordId,
    hits_of_queries: &QueryHits,
) -> Result<()> {
    let position = hits_of_queries.min_page.map(position_of_page);
    if hits_of_queries.queries.is_empty() {
        intake.hit(import.project, record, "", position)?;
    }
    for query in &hits_of_queries.queries {
        intake.hit(import.project, record, query, position)?;
    }
    Ok(())
}
