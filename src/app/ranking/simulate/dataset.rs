//! The labelled records that a simulation replays, from a file or from a project.

use crate::app::collect::import::parse_file;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use crate::domain::record::Document;
use crate::domain::search::SearchRank;
use crate::domain::text::counted;
use crate::formats::import::{Choices, Parsed};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

/// The column that holds the labels, unless another is chosen.
const LABEL_COLUMN: &str = "label";

#[derive(Debug, thiserror::Error)]
#[error("{}: no row has a label", .0.display())]
pub struct NoLabels(PathBuf);

pub(super) struct Labelled {
    /// Its row in the file, from 0, or its key in a project.
    pub number: usize,
    pub document: Document,
    pub include: bool,
    pub vote: Option<bool>,
    pub search_rank: Option<SearchRank>,
}

pub struct Dataset {
    /// In ascending order of their numbers.
    pub(super) rows: Vec<Labelled>,
}

impl Dataset {
    pub fn from_file(
        path: &Path,
        mut choices: Choices,
        vote_column: Option<&str>,
        job: &Job,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let parsed = parse_file(path, &choices)?;
        if choices.label_column.is_none()
            && let Some(table) = parsed.table()
            && table.column(LABEL_COLUMN).is_ok()
        {
            choices.label_column = Some(LABEL_COLUMN.into());
        }
        let votes = match vote_column {
            Some(column) => read_votes(&parsed, column).context(name.clone())?,
            None => Vec::new(),
        };
        let reading = parsed.into_reading(&choices).context(name.clone())?;
        for warning in &reading.warnings {
            job.note(format!("{name}: {warning}"));
        }
        let mut rows = Vec::new();
        let mut unlabelled = 0;
        for (number, entry) in reading.entries.into_iter().enumerate() {
            let Some(include) = entry.agreed().label() else {
                unlabelled += 1;
                continue;
            };
            rows.push(Labelled {
                number,
                include,
                vote: votes.get(number).copied().flatten(),
                search_rank: entry.hits_of_queries.rank(),
                document: entry.document,
            });
        }
        if rows.is_empty() {
            bail!(NoLabels(path.to_owned()));
        }
        if unlabelled > 0 {
            let left_out = counted(unlabelled, "row");
            job.note(format!("{name}: left out {left_out} with no label"));
        }
        Ok(Self { rows })
    }

    /// What has been included or excluded counts as the complete set.
    pub fn from_project(review: &Review) -> Result<Self> {
        let mut records = review.records.clone();
        records.retain(|&record| review.standing(record).label().is_some());
        let query_hits = review.query_hits(None)?;
        let votes = review.votes()?;
        let mut rows = Vec::with_capacity(records.len());
        for (record, document) in records.iter().zip(review.documents(&records)?) {
            rows.push(Labelled {
                number: record.0 as usize,
                include: review.standing(*record).label() == Some(true),
                vote: votes.on(&document).and_then(|vote| vote.answer.is_yes()),
                search_rank: query_hits.get(record).and_then(|hits| hits.rank()),
                document,
            });
        }
        Ok(Self { rows })
    }

    /// Whether most of the records have no text.
    pub(super) fn is_on_headlines(&self) -> bool {
        let without_text = self
            .rows
            .iter()
            .filter(|row| row.document.body().is_empty());
        without_text.count() * 2 > self.rows.len()
    }
}

fn read_votes(parsed: &Parsed, column: &str) -> Result<Vec<Option<bool>>> {
    let table = parsed
        .table()
        .context("only a table has a column of votes")?;
    Ok(table.answers(column)?)
}
