//! Replaying screening on records whose labels are known.

use crate::app::collect::import::parse_file;
use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::ranking::embedding::{Vectoriser, shared_cache, words_alone};
use crate::app::ranking::simulation::Simulation;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::search::SearchRank;
use crate::domain::settings::{NO_MODEL, Ranker, Settings};
use crate::domain::text::{counted, digest};
use crate::domain::vote::voted_text;
use crate::formats::import::Choices;
use crate::learn::features::{Evidence, Features, Vocabulary};
use crate::learn::replay::{Replay, Run};
use crate::learn::terms::Terms;
use crate::learn::triage::DEFAULT_SENSITIVITY;
use anyhow::{Context, Result, bail};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const MAX_RUNS: usize = 1_000;

/// A record with a label. `number` is its row in the file, from 0, or its key in a project.
struct Labelled {
    number: usize,
    document: Document,
    include: bool,
    vote: Option<bool>,
    search_rank: Option<SearchRank>,
}

pub struct Dataset {
    rows: Vec<Labelled>,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The criteria, ranker, model, seed and stopping rule.
    pub settings: Settings,
    pub prior: Vec<usize>,
    pub prior_includes: usize,
    pub runs: usize,
    pub update_after: Option<i16>,
    pub sensitivity: f64,
}

impl Options {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            prior: Vec::new(),
            prior_includes: 0,
            runs: 1,
            update_after: None,
            sensitivity: DEFAULT_SENSITIVITY,
        }
    }
}

impl Dataset {
    pub fn from_file(
        path: &Path,
        mut choices: Choices,
        vote_column: Option<&str>,
        job: &Job,
    ) -> Result<Self> {
        let (parsed, name) = (parse_file(path, &choices)?, || path.display().to_string());
        if choices.label_column.is_none()
            && parsed
                .table()
                .is_some_and(|table| table.column("label").is_ok())
        {
            choices.label_column = Some("label".into());
        }
        let mut votes = Vec::new();
        if let Some(column) = vote_column {
            votes = parsed
                .table()
                .context("only a table has a column of votes")
                .and_then(|table| Ok(table.answers(column)?))
                .with_context(name)?;
        }
        let reading = parsed.into_reading(&choices).with_context(name)?;
        reading
            .warnings
            .iter()
            .for_each(|warning| job.note(format!("{}: {warning}", name())));
        let all = reading.entries.len();
        let labelled = |(number, entry): (usize, crate::formats::entry::Entry)| {
            let (include, vote) = (
                entry.agreed().label()?,
                votes.get(number).copied().flatten(),
            );
            Some(Labelled {
                number,
                include,
                vote,
                search_rank: entry.hits_of_queries.rank(),
                document: entry.document,
            })
        };
        let rows: Vec<_> = reading
            .entries
            .into_iter()
            .enumerate()
            .filter_map(labelled)
            .collect();
        if rows.is_empty() {
            bail!(
                "{}: no row has a label; name the column with --label-column, and the value that includes with --include-value",
                name()
            );
        } else if rows.len() < all {
            job.note(format!(
                "{}: left out {} with no label",
                name(),
                counted(all - rows.len(), "row")
            ));
        }
        Ok(Self { rows })
    }

    /// What has been included or excluded counts as the complete set.
    pub fn from_project(review: &Review) -> Result<Self> {
        let (stories, labels): (Vec<_>, Vec<_>) = review
            .records
            .iter()
            .filter_map(|&story| Some((story, review.standing(story).label()?)))
            .unzip();
        let query_hits = review.query_hits(None)?;
        let votes = review.votes()?;
        let labelled = |((story, include), document): ((&RecordId, bool), Document)| Labelled {
            search_rank: query_hits
                .get(story)
                .and_then(|hits_of_queries| hits_of_queries.rank()),
            number: story.0 as usize,
            vote: votes
                .get(&digest(&voted_text(&document)))
                .and_then(|vote| vote.answer.is_yes()),
            include,
            document,
        };
        Ok(Self {
            rows: stories
                .iter()
                .zip(labels)
                .zip(review.documents(&stories)?)
                .map(labelled)
                .collect(),
        })
    }

    /// The features, and the model that they were in fact made with.
    fn features(
        &self,
        settings: &Settings,
        review: Option<&Review>,
        config: &Config,
        job: &Job,
    ) -> Result<(Features, String)> {
        let texts: Vec<_> = self
            .rows
            .iter()
            .map(|row| row.document.embedding_input())
            .chain([settings.criteria.clone()])
            .collect();
        let (mut vectors, mut model) = (vec![None; texts.len()], NO_MODEL.to_owned());
        if let Some(mut vectoriser) =
            Vectoriser::new(&settings.model, config)?.filter(|_| settings.ranker.uses_embeddings())
        {
            let embedded = match review {
                Some(review) => vectoriser.vectors(&review.project, &texts, job),
                None => {
                    shared_cache(config).and_then(|cache| vectoriser.vectors(&cache, &texts, job))
                }
            };
            match embedded {
                Ok(found) => (vectors, model) = (found, settings.model.clone()),
                Err(error) if settings.ranker == Ranker::Hybrid => job.note(words_alone(error)?),
                Err(error) => return Err(error),
            }
        }
        let terms: Vec<_> = self
            .rows
            .par_iter()
            .map(|row| Terms::of(&row.document))
            .collect();
        let vocabulary = Vocabulary::new(&terms.iter().collect::<Vec<_>>(), &settings.criteria);
        let criteria = vectors.pop().flatten();
        let evidence = self.rows.iter().zip(vectors).map(|(row, vector)| Evidence {
            vector,
            vote: row.vote,
            search_rank: row.search_rank,
        });
        Ok((
            Features::new(&vocabulary, evidence.collect(), criteria),
            model,
        ))
    }

    fn known_at_start(&self, options: &Options, seed: u64) -> Result<Vec<usize>> {
        let mut known = Vec::new();
        for &number in &options.prior {
            let at = self
                .rows
                .binary_search_by_key(&number, |row| row.number)
                .ok();
            known.push(at.with_context(|| {
                format!(
                    "--prior names row {number}, but no such row has a label (rows count from 0)"
                )
            })?);
        }
        let is_old = |&at: &usize| {
            options.update_after.is_some_and(|last| {
                self.rows[at]
                    .document
                    .record
                    .year()
                    .is_none_or(|year| year <= last)
            })
        };
        if let Some(year) = options
            .update_after
            .filter(|_| (0..self.rows.len()).all(|at| is_old(&at)))
        {
            bail!(
                "no record is dated after {year}, so there is no update to replay; check the year and the date column"
            );
        }
        known.extend((0..self.rows.len()).filter(is_old));
        let mut seen = vec![false; self.rows.len()];
        known.retain(|&at| !std::mem::replace(&mut seen[at], true));
        let includes: Vec<_> = (0..self.rows.len())
            .filter(|&at| self.rows[at].include && !seen[at])
            .collect();
        if options.prior_includes > 0 && options.prior_includes >= includes.len() {
            bail!(
                "there are only {}, so none would be left to find; start from fewer",
                counted(includes.len(), "include")
            );
        }
        known.extend(
            includes.choose_multiple(&mut StdRng::seed_from_u64(seed), options.prior_includes),
        );
        Ok(known)
    }
}

/// `review` is the project that the records came from, whose vectors then serve.
pub fn simulate(
    dataset: &Dataset,
    options: &Options,
    review: Option<&Review>,
    config: &Config,
    job: &Job,
) -> Result<Simulation> {
    let (settings, rows) = (&options.settings, &dataset.rows);
    if !(1..=MAX_RUNS).contains(&options.runs) {
        bail!("the number of runs must be from 1 to {MAX_RUNS}");
    } else if rows.iter().all(|row| row.include) || !rows.iter().any(|row| row.include) {
        bail!("a simulation needs at least one include and one exclude");
    }
    let seeds = (0..options.runs as u64).map(|run| settings.seed.wrapping_add(run));
    let starts: Vec<_> = seeds
        .map(|seed| Ok((seed, dataset.known_at_start(options, seed)?)))
        .collect::<Result<_>>()?;
    let (features, model) = dataset.features(settings, review, config, job)?;
    let labels: Vec<_> = rows.iter().map(|row| row.include).collect();
    let on_headlines = rows
        .iter()
        .filter(|row| row.document.body().is_empty())
        .count()
        * 2
        > rows.len();
    let replay = Replay {
        features: Arc::new(features),
        labels: &labels,
        ranker: settings.ranker,
        rule: settings.stop,
        on_headlines,
    };
    let done = AtomicUsize::new(0);
    let one_run = |(seed, known): (u64, Vec<usize>)| {
        let mut run: Run = match options.update_after {
            Some(_) => replay.update(known, seed, options.sensitivity),
            None => replay.screen(known, seed),
        };
        run.order
            .iter_mut()
            .chain(&mut run.prior)
            .for_each(|at| *at = rows[*at].number);
        job.step(
            Task::Simulating,
            done.fetch_add(1, Ordering::Relaxed) + 1,
            options.runs,
        )
        .map(|()| run)
    };
    let runs = starts
        .into_par_iter()
        .map(one_run)
        .collect::<Result<_, _>>()?;
    Ok(Simulation::new(runs, &labels, settings.ranker, model))
}
