//! Writing a project's records, or its search documentation, to a file.

use crate::app::project::event_votes;
use crate::app::project::files::{self, Existing};
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::app::screening::browse::{Catalogue, Filter};
use crate::domain::decision::{Origin, Remarks, Standing};
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use crate::domain::text::counted;
use crate::formats::entry::{Entry, Identity};
use crate::formats::export::columns::{RecordColumns, SEARCH_COLUMNS, search_row};
use crate::formats::export::event::ExportedEvent;
use crate::formats::export::{Exported, FileType, cell, ris, table};
use anyhow::{Context, Result, bail};
use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::path::{Path, PathBuf};

pub const ONLY_OWN: &str = "The project is blind, so this holds only your own work.";

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub filter: Filter,
    pub duplicates: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Written {
    pub file: PathBuf,
    pub rows: usize,
    pub cut_values: usize,
    #[serde(skip)]
    noun: &'static str,
    #[serde(skip)]
    is_blind: bool,
}

impl std::fmt::Display for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Wrote {} to {}.",
            counted(self.rows, self.noun),
            self.file.display()
        )?;
        if self.is_blind {
            write!(f, " {ONLY_OWN}")?;
        }
        if self.cut_values > 0 {
            let cut = counted(self.cut_values, "long value");
            let cell = cell::MAX_CELL;
            let value = ris::MAX_VALUE;
            write!(
                f,
                " Cut {cut} (a cell holds {cell} characters, a RIS field {value}); .jsonl keeps everything."
            )?;
        }
        Ok(())
    }
}

/// Checks the name before any work is done.
pub fn file_type(path: &Path) -> Result<FileType> {
    FileType::of(path).with_context(|| path.display().to_string())
}

/// The decided records, includes first, and then the queue.
fn in_export_order(review: &Review, ranking: &Ranking, ledger: &Ledger) -> Vec<RecordId> {
    let mut records: Vec<_> = ranking.order(review).collect();
    records.sort_by_cached_key(|&record| match ledger.standing(record) {
        Standing::SetAside => u8::MAX,
        standing => standing as u8,
    });
    records
}

/// Who resolved the record's conflict, unless a later decision has opened it again.
fn resolver(ledger: &Ledger, record: RecordId) -> Option<String> {
    let first = ledger.in_force(record).next()?;
    let stands =
        first.origin == Origin::Resolution && ledger.standing(record) != Standing::Conflict;
    if stands {
        Some(first.reviewer.clone())
    } else {
        None
    }
}

/// The decision of each screener who has read the record, for the row of one of its copies.
fn screeners_on(
    ledger: &Ledger,
    reviewers: &[&str],
    kept: RecordId,
    copy: RecordId,
    selection: &Selection,
) -> Vec<(String, Standing)> {
    let mut screeners = Vec::new();
    for &name in reviewers {
        let mut standing = ledger.own_standing(kept, name);
        // Where one screener's copies disagree, each copy's row keeps its own decision.
        if standing == Standing::Conflict && selection.duplicates {
            standing = ledger.own_standing_on(kept, copy, name);
        }
        if standing.was_read() {
            screeners.push((name.to_owned(), standing));
        }
    }
    screeners
}

fn gather(review: &Review, ranking: &Ranking, selection: &Selection) -> Result<Vec<Exported>> {
    let ledger = &review.ledger;
    let mut query_hits = review.query_hits(None)?;
    let added_times = review.project.added_times()?;
    let votes = review.votes()?;
    let scores: FxHashMap<_, _> = ranking.scored.iter().copied().collect();
    let reviewers: Vec<_> = ledger.reviewers().into_iter().collect();
    let event_votes = event_votes::all(review, &votes)?;
    let mut catalogue = Catalogue::default();
    let selected = catalogue.select(review, ranking, &selection.filter)?;
    let selected: FxHashSet<_> = selected.into_iter().collect();

    // A record's rank is its place among all records, selected or not.
    let mut records = in_export_order(review, ranking, ledger);
    let ranks: FxHashMap<_, _> = records.iter().copied().zip(1..).collect();
    records.retain(|record| selected.contains(record));
    let mut folded = None;
    if selection.filter.by_event {
        let events = catalogue.fold(review, &records);
        records.clone_from(&events.records);
        folded = Some(events);
    }

    let mut rows = Vec::with_capacity(records.len());
    for (index, document) in review.documents(&records)?.into_iter().enumerate() {
        let kept = records[index];
        let vote = votes.on(&document);
        let event_key = review.events.key(kept);
        let event = ExportedEvent {
            key: event_key.0,
            has_other_reports: review.events.size(kept) > 1,
            is_decided_with_event: ledger.is_decided_with_event(kept),
            report_keys: folded
                .as_ref()
                .map_or_else(Vec::new, |folded| folded.reports(kept)),
            vote: match vote {
                Some(_) => None,
                None => event_votes.get(&event_key).copied(),
            },
        };
        let hits = query_hits.remove(&kept).unwrap_or_default();
        let row = |id: RecordId, document, remarks| Exported {
            entry: Entry {
                document,
                remarks,
                standing: ledger.standing(kept),
                screeners: screeners_on(ledger, &reviewers, kept, id, selection),
                resolved_by: resolver(ledger, kept),
                reason: ledger.reason(kept).to_owned(),
                hits_of_queries: hits.clone(),
                identity: Some(Identity {
                    key: id.0,
                    duplicate_of: (id != kept).then_some(kept.0),
                }),
                ..Entry::default()
            },
            rank: ranks[&kept],
            score: scores.get(&kept).copied(),
            found: added_times
                .get(&id)
                .map(|moment| moment.to_zoned_datetime(TimeZone::UTC).date()),
            vote: vote.cloned(),
            event: event.clone(),
        };
        rows.push(row(kept, document, review.annotations.remarks(kept)));
        if selection.duplicates {
            for &copy in review.groups.copies(kept) {
                let document = review.project.document(copy)?.unwrap_or_default();
                rows.push(row(copy, document, Remarks::default()));
            }
        }
    }
    Ok(rows)
}

pub fn records(
    review: &Review,
    ranking: &Ranking,
    selection: &Selection,
    path: &Path,
    existing: Existing,
) -> Result<Written> {
    let kind = file_type(path)?;
    let records = gather(review, ranking, selection)?;
    let voter = review.settings.voter.as_ref();
    let cut_values = files::write(path, existing, |out| match kind {
        FileType::Ris => Ok(ris::write(out, &records, voter)?),
        FileType::Table(kind) => {
            let columns = RecordColumns::new(&records, voter, selection.duplicates);
            let rows = records.iter().map(|record| columns.row(record));
            Ok(table::write(out, kind, &columns.header(), rows)?)
        }
    })?;
    Ok(Written {
        file: path.to_owned(),
        rows: records.len(),
        cut_values,
        noun: if selection.filter.by_event {
            "row"
        } else {
            "record"
        },
        is_blind: review.settings.blind,
    })
}

pub fn searches(review: &Review, path: &Path, existing: Existing) -> Result<Written> {
    let FileType::Table(kind) = file_type(path)? else {
        bail!(
            "{}: the search documentation is a table; end the name in .csv, .xlsx or .jsonl",
            path.display()
        );
    };
    let searches = review.project.searches()?;
    let header = SEARCH_COLUMNS.map(String::from);
    let rows = searches.iter().map(search_row);
    let cut_values = files::write(path, existing, |out| {
        Ok(table::write(out, kind, &header, rows)?)
    })?;
    Ok(Written {
        file: path.to_owned(),
        rows: searches.len(),
        cut_values,
        noun: "row",
        is_blind: false,
    })
}
