//! Offering a batch of new records to many projects.

use crate::app::collect::import;
use crate::app::collect::intake::{Intake, service_key};
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::ranking::embedding::{Vectoriser, shared_cache, words_alone};
use crate::domain::date::Window;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::search::{Outcome, Source};
use crate::domain::text::counted;
use crate::domain::text::digest;
use crate::formats::import::Choices;
use crate::learn::routing::{
    MAX_INCLUDES, MIN_INCLUDES, Offer, Profile, Properties, Property, Router,
};
use crate::net::openalex::{FIRST_PAGE, Selection};
use crate::store::{Project, SearchResult};
use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const DEFAULT_RECALL: f64 = 0.99;
pub const DEFAULT_OPENALEX_MAX: usize = 5_000;
const BATCH_TO_JUDGE_BY: usize = 20;
/// Delivery mostly waits for the disk, so it uses more threads than there are cores.
const DELIVERIES_FOR_EACH_CORE: usize = 4;

/// New records, and what to call where they came from.
pub struct Batch {
    name: String,
    documents: Vec<Document>,
}

impl Batch {
    pub fn from_file(path: &Path, choices: Choices, job: &Job) -> Result<Self> {
        let reading = import::read_file(
            path,
            &Choices {
                no_labels: true,
                ..choices
            },
        )?;
        reading
            .warnings
            .iter()
            .for_each(|warning| job.note(format!("{}: {warning}", path.display())));
        Ok(Self {
            name: files::short_name(path),
            documents: reading
                .entries
                .into_iter()
                .map(|entry| entry.document)
                .collect(),
        })
    }

    pub fn from_openalex(
        query: &str,
        window: Window,
        max: usize,
        config: &Config,
        job: &Job,
    ) -> Result<Self> {
        let (openalex, selection) = (config.openalex(), Selection::search(query, window));
        let (mut documents, mut cursor) = (Vec::new(), Some(FIRST_PAGE.to_owned()));
        job.block_on(async {
            while let Some(here) = cursor.take() {
                let page = openalex.page(&selection, &here).await?;
                documents.extend(page.records.into_iter().take(max - documents.len()).map(Document::from));
                job.step(Task::Searching, documents.len(), page.total.min(max))?;
                cursor = page.next_cursor.filter(|_| documents.len() < max);
                if cursor.is_none() && page.total > max {
                    job.note(format!(
                        "OpenAlex has {} works for this query, and only {max} were taken; raise the maximum",
                        page.total
                    ));
                }
            }
            Ok(())
        })?;
        Ok(Self {
            name: format!("OpenAlex: {query}, {window}"),
            documents,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub model: String,
    pub recall: f64,
    /// The properties to go by; all, if empty.
    pub properties: Vec<Property>,
    pub dry_run: bool,
    /// Keep every score. That is a number for each record and project.
    pub with_scores: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: crate::domain::settings::DEFAULT_MODEL.into(),
            recall: DEFAULT_RECALL,
            properties: Vec::new(),
            dry_run: false,
            with_scores: false,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Delivery {
    pub project: String,
    pub recommended: usize,
    /// Recommended records that the project did not have.
    pub delivered: usize,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Routing {
    pub records: usize,
    pub projects: Vec<Delivery>,
    pub recommended: BTreeMap<String, Vec<usize>>,
    pub scores: BTreeMap<String, Vec<f32>>,
}

/// The projects' includes in one model's space. Without the model, the other properties serve.
struct Profiler<'a> {
    config: &'a Config,
    model_key: String,
    vectoriser: Mutex<Option<Vectoriser>>,
}

impl Profiler<'_> {
    fn properties(
        &self,
        store: &Project,
        documents: &[Document],
        job: &Job,
    ) -> Result<Vec<Properties>> {
        let texts: Vec<_> = documents.iter().map(Document::embedding_input).collect();
        let mut vectors = crate::app::ranking::embedding::cached(store, &self.model_key, &texts)?;
        if vectors
            .iter()
            .zip(&texts)
            .any(|(vector, text)| vector.is_none() && !text.is_empty())
        {
            let mut vectoriser = self
                .vectoriser
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner);
            vectors = vectoriser
                .as_mut()
                .map(|vectoriser| vectoriser.vectors(store, &texts, job))
                .transpose()?
                .unwrap_or(vectors);
        }
        Ok(documents
            .iter()
            .zip(vectors)
            .map(|(document, vector)| Properties::new(document, vector.as_deref()))
            .collect())
    }

    fn profile(&self, path: &Path) -> Result<Profile> {
        let review = Review::new(
            Project::open(&files::project_path(path))?,
            &self.config.reviewer,
        )?;
        // In a blind project this ledger holds only the screener's own decisions.
        let is_include = |record: &RecordId| review.ledger.standing(*record) == Standing::Include;
        let includes: Vec<_> = review
            .records
            .iter()
            .rev()
            .copied()
            .filter(is_include)
            .take(MAX_INCLUDES)
            .collect();
        if includes.len() < MIN_INCLUDES {
            bail!("it has fewer than {MIN_INCLUDES} includes, so there is nothing to go by");
        }
        let is_included = |record| includes.contains(&review.groups.kept(record));
        let revisions: Vec<_> = review
            .project
            .changed_since(0)?
            .into_iter()
            .filter(|&(record, _)| is_included(record))
            .collect();
        let stamp = format!(
            "{} {} {:x}",
            env!("CARGO_PKG_VERSION"),
            self.model_key,
            digest(&format!("{revisions:?}"))
        );
        if let Some(profile) = review
            .project
            .saved_profile(&stamp)?
            .and_then(|bytes| postcard::from_bytes(&bytes).ok())
        {
            return Ok(profile);
        }
        let profile = Profile {
            includes: self.properties(
                &review.project,
                &review.documents(&includes)?,
                &Job::silent(),
            )?,
        };
        review
            .project
            .save_profile(&stamp, &postcard::to_stdvec(&profile)?)?;
        Ok(profile)
    }
}

/// A damaged or locked project is reported in its own row, and stops no other.
pub fn route(
    batch: &Batch,
    projects: &[PathBuf],
    options: &Options,
    config: &Config,
    job: &Job,
) -> Result<Routing> {
    let vectoriser = Vectoriser::new(&options.model, config)?;
    let model_key = vectoriser
        .as_ref()
        .map(|vectoriser| vectoriser.model.key.clone())
        .unwrap_or_default();
    let (mut profiler, cache) = (
        Profiler {
            config,
            model_key,
            vectoriser: Mutex::new(vectoriser),
        },
        shared_cache(config)?,
    );
    let records = match profiler.properties(&cache, &batch.documents, job) {
        Err(error) => {
            job.note(words_alone(error)?);
            profiler = Profiler {
                config,
                model_key: String::new(),
                vectoriser: Mutex::new(None),
            };
            profiler.properties(&cache, &batch.documents, job)?
        }
        records => records?,
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(config.threads * DELIVERIES_FOR_EACH_CORE)
        .build()?;
    let done = AtomicUsize::new(0);
    let step = || {
        job.step(
            Task::Routing,
            done.fetch_add(1, Ordering::Relaxed) + 1,
            2 * projects.len(),
        )
    };
    let loaded: Vec<_> = pool.install(|| {
        projects
            .par_iter()
            .map(|path| step().map(|()| profiler.profile(path)))
            .collect::<Result<_, _>>()
    })?;
    let mut profiles = Vec::new();
    let places: Vec<Result<usize>> = loaded
        .into_iter()
        .map(|profile| {
            profile
                .map(|profile| profiles.push(profile))
                .map(|()| profiles.len() - 1)
        })
        .collect();
    let router = (!profiles.is_empty())
        .then(|| Router::new(&profiles, &records, &options.properties, options.recall))
        .transpose()?;

    let serve = |(path, place): (&PathBuf, Result<usize>)| {
        let mut delivery = Delivery {
            project: path.display().to_string(),
            ..Delivery::default()
        };
        let (mut rows, mut scores) = (None, None);
        let delivered = place.and_then(|place| {
            let Some(routed) = router.as_ref().map(|router| router.route(place)) else {
                return Ok(0);
            };
            delivery.recommended = routed.offers.len();
            (rows, scores) = (
                Some(
                    routed
                        .offers
                        .iter()
                        .map(|offer| offer.row)
                        .collect::<Vec<_>>(),
                ),
                Some(routed.scores).filter(|_| options.with_scores),
            );
            if options.dry_run {
                Ok(0)
            } else {
                deliver(path, batch, &routed.offers)
            }
        });
        (delivery.error, delivery.delivered) = (
            delivered.as_ref().err().map(|error| format!("{error:#}")),
            delivered.unwrap_or(0),
        );
        step().map(|()| (delivery, rows, scores))
    };
    let served: Vec<_> = pool.install(|| {
        projects
            .par_iter()
            .zip(places)
            .map(serve)
            .collect::<Result<_, _>>()
    })?;
    let mut routing = Routing {
        records: records.len(),
        ..Routing::default()
    };
    for (delivery, rows, scores) in served {
        routing
            .recommended
            .extend(rows.map(|rows| (delivery.project.clone(), rows)));
        routing
            .scores
            .extend(scores.map(|scores| (delivery.project.clone(), scores)));
        routing.projects.push(delivery);
    }
    let passes_all = |project: &&Delivery| project.recommended * 10 >= records.len() * 9;
    let unsifted = routing.projects.iter().filter(passes_all).count();
    if records.len() >= BATCH_TO_JUDGE_BY && unsifted > 0 {
        job.note(format!("Nearly all {} records were recommended to {}: either they are on its topic, or there is too little to go by.", records.len(), counted(unsifted, "project")));
    }
    Ok(routing)
}

/// Adds the records that the project does not have yet, in one transaction.
fn deliver(path: &Path, batch: &Batch, offers: &[Offer]) -> Result<usize> {
    let project = Project::open(&files::project_path(path))?;
    project.write(|| {
        let mut fresh = Vec::new();
        for offer in offers
            .iter()
            .filter(|offer| batch.documents[offer.row] != Document::default())
        {
            let key = service_key(&batch.documents[offer.row].record);
            fresh.extend(
                project
                    .record_with_key(&key)?
                    .is_none()
                    .then_some((key, offer)),
            );
        }
        if fresh.is_empty() {
            return Ok(0);
        }
        let mut intake =
            Intake::new(project.plan_import(project.next_run()?, Source::Routed, &batch.name)?);
        for (key, offer) in &fresh {
            let record = intake.record(&project, key, batch.documents[offer.row].clone())?;
            intake.hit(&project, record, "", None)?;
            let properties: Vec<_> = offer.properties.iter().map(ToString::to_string).collect();
            project.recommend(
                record,
                offer.score,
                &if properties.is_empty() {
                    "no one property stood out".into()
                } else {
                    properties.join(", ")
                },
            )?;
        }
        let (results, retrieved) = (batch.documents.len(), intake.added.len());
        let mut result = SearchResult {
            results,
            retrieved,
            new_unique: retrieved,
            ..SearchResult::new(Outcome::Ok, "")
        };
        project.finish_search(intake.search, &result)?;
        intake.index_changes(&project, &mut result, &Job::silent())?;
        Ok(result.new_unique)
    })
}
