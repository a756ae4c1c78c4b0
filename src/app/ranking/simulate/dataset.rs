//! The labelled records that a simulation replays, from a file or from a project.

use crate::app::collect::import::parse_file;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use crate::domain::record::Document;
use crate::domain::search::SearchRank;
use crate::domain::text::counted;
use crate::domain::vote::{HIGHEST_GRADE, Vote};
use crate::formats::import::{Choices, Parsed};
use crate::learn::events::RowEvents;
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
    pub grade: Option<f32>,
    pub search_rank: Option<SearchRank>,
}

pub struct Dataset {
    /// In ascending order of their numbers.
    pub(super) rows: Vec<Labelled>,
    pub(super) events: RowEvents,
}

/// The columns of a table that only a simulation reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExtraColumns<'a> {
    pub vote: Option<&'a str>,
    pub grade: Option<&'a str>,
    /// Rows with the same value in it report one event.
    pub event: Option<&'a str>,
}

/// What is shown on one card in a replay of a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum ReplayBy {
    Event,
    Record,
}

impl Dataset {
    pub fn from_file(
        path: &Path,
        mut choices: Choices,
        extra: ExtraColumns<'_>,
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
        let votes = match extra.vote {
            Some(column) => read_votes(&parsed, column).context(name.clone())?,
            None => Vec::new(),
        };
        let grades = match extra.grade {
            Some(column) => read_grades(&parsed, column).context(name.clone())?,
            None => Vec::new(),
        };
        let event_names = match extra.event {
            Some(column) => read_event_names(&parsed, column).context(name.clone())?,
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
            let grade = grades.get(number).copied().flatten();
            rows.push(Labelled {
                number,
                include,
                vote: match grade {
                    Some(grade) => Vote::graded(grade, String::new()).answer.is_yes(),
                    None => votes.get(number).copied().flatten(),
                },
                grade,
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
        let events = RowEvents::new(rows.iter().map(|row| event_names.get(row.number)?.as_ref()));
        Ok(Self { rows, events })
    }

    /// What has been included or excluded counts as the complete set.
    pub fn from_project(review: &Review, by: ReplayBy) -> Result<Self> {
        let mut records = review.records.clone();
        records.retain(|&record| review.standing(record).label().is_some());
        let query_hits = review.query_hits(None)?;
        let votes = review.votes()?;
        let mut rows = Vec::with_capacity(records.len());
        for (record, document) in records.iter().zip(review.documents(&records)?) {
            let vote = votes.on(&document);
            rows.push(Labelled {
                number: record.0 as usize,
                include: review.standing(*record).label() == Some(true),
                vote: vote.and_then(|vote| vote.answer.is_yes()),
                grade: vote.and_then(|vote| vote.grade),
                search_rank: query_hits.get(record).and_then(|hits| hits.rank()),
                document,
            });
        }
        let events = match by {
            ReplayBy::Event => RowEvents::new(
                records
                    .iter()
                    .map(|&record| Some(review.events.key(record))),
            ),
            ReplayBy::Record => RowEvents::default(),
        };
        Ok(Self { rows, events })
    }

    pub(super) fn event_count(&self) -> usize {
        self.events.all(self.rows.len()).count()
    }

    /// Whether most of the events have no text.
    pub(super) fn is_on_headlines(&self) -> bool {
        let without_text = self.events.all(self.rows.len()).filter(|&event| {
            let mut reports = self.events.reports(event);
            reports.all(|row| self.rows[row].document.body().is_empty())
        });
        without_text.count() * 2 > self.event_count()
    }
}

/// `None` for an empty cell.
fn read_event_names(parsed: &Parsed, column: &str) -> Result<Vec<Option<String>>> {
    let table = parsed
        .table()
        .context("only a table has a column of events")?;
    let column = table.column(column)?;
    let mut names = Vec::new();
    for row in &table.rows {
        names.push(match row.cell(column).trim() {
            "" => None,
            name => Some(name.to_owned()),
        });
    }
    Ok(names)
}

fn read_votes(parsed: &Parsed, column: &str) -> Result<Vec<Option<bool>>> {
    let table = parsed
        .table()
        .context("only a table has a column of votes")?;
    Ok(table.answers(column)?)
}

fn read_grades(parsed: &Parsed, column: &str) -> Result<Vec<Option<f32>>> {
    let table = parsed
        .table()
        .context("only a table has a column of grades")?;
    Ok(table.numbers_up_to(HIGHEST_GRADE as f32, column)?)
}
