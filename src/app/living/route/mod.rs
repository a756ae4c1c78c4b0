//! Offering a batch of new records to many projects.

mod batch;
mod deliver;
mod profile;

pub use crate::learn::routing::Property;
pub use batch::Batch;

use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task};
use crate::app::ranking::embedding::{Vectoriser, shared_cache, words_alone};
use crate::domain::record::Kind;
use crate::domain::settings::DEFAULT_MODEL;
use crate::domain::text::counted;
use crate::learn::routing::Router;
use anyhow::Result;
use deliver::{deliver, group_news};
use profile::Profiler;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub const DEFAULT_RECALL: f64 = 0.99;
pub const DEFAULT_OPENALEX_MAX: usize = 5_000;
/// Recommending this much of a batch earns a warning, unless the batch is too small to judge by.
const NEARLY_ALL_PERCENT: usize = 90;
const SMALLEST_BATCH_TO_JUDGE: usize = 20;
/// Delivery mostly waits for the disk, so it uses more threads than there are cores.
const DELIVERIES_FOR_EACH_CORE: usize = 4;
/// Reading its profile, and delivering to it.
const STEPS_FOR_EACH_PROJECT: usize = 2;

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
            model: DEFAULT_MODEL.into(),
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

/// One project's part of the `Routing`.
struct Served {
    delivery: Delivery,
    /// The rows of the batch that were recommended; `None` where the project has no profile.
    rows: Option<Vec<usize>>,
    scores: Option<Vec<f32>>,
}

impl Served {
    fn new(path: &Path) -> Self {
        Self {
            delivery: Delivery {
                project: path.display().to_string(),
                ..Delivery::default()
            },
            rows: None,
            scores: None,
        }
    }

    /// `profile` is the index of the project's profile in the router.
    fn offer(
        &mut self,
        router: &Router,
        profile: usize,
        path: &Path,
        batch: &Batch,
        options: &Options,
    ) {
        let routed = router.route(profile);
        self.delivery.recommended = routed.offers.len();
        self.rows = Some(routed.offers.iter().map(|offer| offer.row).collect());
        if options.with_scores {
            self.scores = Some(routed.scores);
        }
        if !options.dry_run {
            match deliver(path, batch, &routed.offers) {
                Ok(delivered) => self.delivery.delivered = delivered,
                Err(error) => self.fail(&error),
            }
        }
    }

    fn group_delivered_news(&mut self, path: &Path, batch: &Batch, config: &Config) {
        let mut kinds = batch.documents.iter().map(|document| document.record.kind);
        if self.delivery.delivered > 0
            && kinds.any(|kind| kind == Kind::News)
            && let Err(error) = group_news(path, config)
        {
            self.fail(&error.context("the records were delivered, but not grouped by event"));
        }
    }

    fn fail(&mut self, error: &anyhow::Error) {
        self.delivery.error = Some(format!("{error:#}"));
    }
}

impl Routing {
    fn new(records: usize, all_served: Vec<Served>) -> Self {
        let mut routing = Self {
            records,
            ..Self::default()
        };
        for served in all_served {
            let name = &served.delivery.project;
            if let Some(rows) = served.rows {
                routing.recommended.insert(name.clone(), rows);
            }
            if let Some(scores) = served.scores {
                routing.scores.insert(name.clone(), scores);
            }
            routing.projects.push(served.delivery);
        }
        routing
    }

    fn warning(&self) -> Option<String> {
        let got_nearly_all =
            |project: &&Delivery| project.recommended * 100 >= self.records * NEARLY_ALL_PERCENT;
        let count = self.projects.iter().filter(got_nearly_all).count();
        if self.records < SMALLEST_BATCH_TO_JUDGE || count == 0 {
            return None;
        }
        Some(format!(
            "Nearly all {} records were recommended to {}: either they are on its topic, \
             or there is too little to go by.",
            self.records,
            counted(count, "project")
        ))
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
    let mut profiler = Profiler::new(Vectoriser::new(&options.model, config)?, config);
    let cache = shared_cache(config)?;
    let records = match profiler.properties(&cache, &batch.documents, job) {
        Ok(records) => records,
        Err(error) => {
            job.note(words_alone(error)?);
            profiler = Profiler::new(None, config);
            profiler.properties(&cache, &batch.documents, job)?
        }
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(config.threads * DELIVERIES_FOR_EACH_CORE)
        .build()?;
    let steps_done = AtomicUsize::new(0);
    let step = || {
        let done = steps_done.fetch_add(1, Ordering::Relaxed) + 1;
        job.step(Task::Routing, done, STEPS_FOR_EACH_PROJECT * projects.len())
    };

    // The outer error is the job's being stopped, and the inner one the project's own.
    let load = |path: &PathBuf| {
        step()?;
        Ok(profiler.profile(path))
    };
    let loaded: Result<Vec<_>> = pool.install(|| projects.par_iter().map(load).collect());
    let mut profiles = Vec::new();
    let mut profile_indices = Vec::new();
    for profile in loaded? {
        match profile {
            Ok(profile) => {
                profile_indices.push(Ok(profiles.len()));
                profiles.push(profile);
            }
            Err(error) => profile_indices.push(Err(error)),
        }
    }
    let router = if profiles.is_empty() {
        None
    } else {
        Some(Router::new(
            &profiles,
            &records,
            &options.properties,
            options.recall,
        )?)
    };

    let serve = |(path, profile): (&PathBuf, Result<usize>)| {
        let mut served = Served::new(path);
        if let Err(error) = &profile {
            served.fail(error);
        }
        if let Ok(profile) = profile
            && let Some(router) = &router
        {
            served.offer(router, profile, path, batch, options);
            served.group_delivered_news(path, batch, config);
        }
        step()?;
        Ok(served)
    };
    let served: Result<_> = pool.install(|| {
        projects
            .par_iter()
            .zip(profile_indices)
            .map(serve)
            .collect()
    });
    let routing = Routing::new(records.len(), served?);
    if let Some(warning) = routing.warning() {
        job.note(warning);
    }
    Ok(routing)
}
