//! Writing a project's records, or its search documentation, to a file.

use crate::app::project::files::{self, Existing};
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::app::screening::browse::{Catalogue, Filter};
use crate::domain::decision::{Origin, Standing};
use crate::domain::ids::RecordId;
use crate::domain::ledger::Ledger;
use crate::domain::text::{counted, digest};
use crate::domain::vote::voted_text;
use crate::formats::entry::{Entry, Identity};
use crate::formats::export::columns::{RecordColumns, SEARCH_COLUMNS, search_row};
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
            let (cut, cell, value) = (
                counted(self.cut_values, "long value"),
                cell::MAX_CELL,
                ris::MAX_VALUE,
            );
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

/// The decided stories, includes first, and then the queue.
fn in_export_order(review: &Review, ranking: &Ranking, ledger: &Ledger) -> Vec<RecordId> {
    let mut stories: Vec<_> = ranking.order(review).collect();
    stories.sort_by_cached_key(|&story| match ledger.standing(story) {
        Standing::SetAside => u8::MAX,
        standing => standing as u8,
    });
    stories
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

fn gather(review: &Review, ranking: &Ranking, selection: &Selection) -> Result<Vec<Exported>> {
    let Review {
        project,
        ledger,
        annotations,
        ..
    } = review;
    let (mut query_hits, added) = (review.query_hits(None)?, project.added_times()?);
    let votes = review.votes()?;
    let scores: FxHashMap<_, _> = ranking.scored.iter().copied().collect();
    let reviewers = ledger.reviewers();
    let among: FxHashSet<_> = Catalogue::default()
        .select(review, ranking, &selection.filter)?
        .into_iter()
        .collect();
    let is_taken = |(_, story): &(usize, RecordId)| among.contains(story);
    let (ranks, stories): (Vec<_>, Vec<_>) = (1..)
        .zip(in_export_order(review, ranking, ledger))
        .filter(is_taken)
        .unzip();
    let mut records = Vec::with_capacity(stories.len());
    for ((rank, &story), document) in ranks
        .into_iter()
        .zip(&stories)
        .zip(review.documents(&stories)?)
    {
        let own = |name: &&str| {
            Some(((*name).to_owned(), ledger.own_standing(story, name)))
                .filter(|(_, said)| said.was_read())
        };
        let vote = (!votes.is_empty())
            .then(|| votes.get(&digest(&voted_text(&document))).cloned())
            .flatten();
        let entry = Entry {
            standing: ledger.standing(story),
            screeners: reviewers.iter().filter_map(own).collect(),
            resolved_by: resolver(ledger, story),
            reason: ledger.reason(story).to_owned(),
            hits_of_queries: query_hits.remove(&story).unwrap_or_default(),
            ..Entry::default()
        };
        // Where one screener's copies disagree, each copy's row keeps its own decision.
        let on_copy = |id, (name, said): (String, Standing)| match said {
            Standing::Conflict if selection.duplicates => {
                (name.clone(), ledger.own_standing_on(story, id, &name))
            }
            _ => (name, said),
        };
        let exported = |id: RecordId, entry: Entry| Exported {
            entry: Entry {
                screeners: entry
                    .screeners
                    .into_iter()
                    .map(|own| on_copy(id, own))
                    .filter(|own| own.1.was_read())
                    .collect(),
                identity: Some(Identity {
                    key: id.0,
                    duplicate_of: (id != story).then_some(story.0),
                }),
                ..entry
            },
            rank,
            score: scores.get(&story).copied(),
            found: added
                .get(&id)
                .map(|moment| moment.to_zoned_datetime(TimeZone::UTC).date()),
            vote: vote.clone(),
        };
        records.push(exported(
            story,
            Entry {
                document,
                remarks: annotations.remarks(story),
                ..entry.clone()
            },
        ));
        for &copy in review
            .groups
            .copies(story)
            .iter()
            .filter(|_| selection.duplicates)
        {
            records.push(exported(
                copy,
                Entry {
                    document: project.document(copy)?.unwrap_or_default(),
                    ..entry.clone()
                },
            ));
        }
    }
    Ok(records)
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
            Ok(table::write(
                out,
                kind,
                &columns.header(),
                records.iter().map(|record| columns.row(record)),
            )?)
        }
    })?;
    Ok(Written {
        file: path.to_owned(),
        rows: records.len(),
        cut_values,
        noun: "record",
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
    let (searches, header) = (review.project.searches()?, SEARCH_COLUMNS.map(String::from));
    let cut_values = files::write(path, existing, |out| {
        Ok(table::write(
            out,
            kind,
            &header,
            searches.iter().map(search_row),
        )?)
    })?;
    Ok(Written {
        file: path.to_owned(),
        rows: searches.len(),
        cut_values,
        noun: "row",
        is_blind: false,
    })
}
