//! Vectors for texts: from a cache where they are there, and otherwise from the model, fetched if need be.

use crate::app::project::config::Config;
use crate::app::project::job::{Cancelled, Job, Task};
use crate::app::project::{failures, files};
use crate::domain::settings::NO_MODEL;
use crate::domain::text::digest;
use crate::embed::{Download, Embedder, Model, checksum, runtime};
use crate::learn::features::Vector;
use crate::net::client::{Client, Policy, below};
use crate::store::Project;
use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// Each session holds its own copy of the model, so a large server does not get one for every core.
const MAX_SESSIONS: usize = 16;
const TEXTS_FOR_EACH_SESSION: usize = 48;

pub struct Vectoriser {
    pub model: Model,
    config: Config,
    embedder: Option<Embedder>,
}

/// The store for vectors of texts that belong to no project.
pub fn shared_cache(config: &Config) -> Result<Project> {
    std::fs::create_dir_all(&config.cache).with_context(|| {
        format!(
            "{} cannot be made; set LOOKOUT_CACHE_DIR",
            config.cache.display()
        )
    })?;
    let path = config.cache.join("vectors.sqlite");
    Project::open_or_create(&path)
        .and_then(|_| Project::reopen_patiently(&path))
        .with_context(|| format!("{} (a cache: it can be deleted)", path.display()))
}

/// What to say as ranking goes on without the model. Stopping, or a project that fails, is no reason to.
pub fn words_alone(error: anyhow::Error) -> Result<String> {
    if error.is::<Cancelled>() || failures::is_about_project(&error) {
        return Err(error);
    }
    Ok(format!("Ranking on words alone, because {error:#}"))
}

pub struct KnownModel {
    pub name: String,
    pub about: String,
}

pub fn known_models() -> Vec<KnownModel> {
    crate::embed::model_names()
        .into_iter()
        .map(|(name, about)| KnownModel { name, about })
        .collect()
}

/// The name to store for a model, if there is such a model. A folder's is its full path.
pub fn checked_model_name(name: &str, config: &Config) -> Result<String> {
    Ok(match Model::named(name, &config.cache)? {
        None => NO_MODEL.into(),
        Some(model) if model.folder == Path::new(name) => {
            std::path::absolute(name)?.display().to_string()
        }
        Some(_) => name.into(),
    })
}

/// The vectors that `store` already has for these texts.
pub fn cached(store: &Project, model_key: &str, texts: &[String]) -> Result<Vec<Option<Vector>>> {
    let mut vectors = Vec::with_capacity(texts.len());
    for batch in texts.chunks(2_000) {
        store.read(|| {
            batch.iter().try_for_each(|text| {
                store
                    .vector(model_key, digest(text))
                    .map(|vector| vectors.push(vector))
            })
        })?;
    }
    Ok(vectors)
}

impl Vectoriser {
    /// `None` for the name that turns embeddings off. Nothing is loaded until a text needs it.
    pub fn new(model: &str, config: &Config) -> Result<Option<Self>> {
        Ok(Model::named(model, &config.cache)?.map(|model| Self {
            model,
            config: config.clone(),
            embedder: None,
        }))
    }

    /// How many texts keep every core busy for about half a second.
    pub fn batch_size(&self) -> usize {
        self.config.threads.min(MAX_SESSIONS) * TEXTS_FOR_EACH_SESSION
    }

    /// A vector for each text that is not empty. New ones are saved in `store` as they are made.
    pub fn vectors(
        &mut self,
        store: &Project,
        texts: &[String],
        job: &Job,
    ) -> Result<Vec<Option<Vector>>> {
        let digests: Vec<i64> = texts.iter().map(|text| digest(text)).collect();
        let mut known: FxHashMap<i64, Vector> = digests
            .iter()
            .zip(cached(store, &self.model.key, texts)?)
            .filter_map(|(&digest, vector)| Some((digest, vector?)))
            .collect();
        let mut seen = FxHashSet::default();
        let is_wanted = |&at: &usize| {
            !texts[at].is_empty() && !known.contains_key(&digests[at]) && seen.insert(digests[at])
        };
        let wanted: Vec<usize> = (0..texts.len()).filter(is_wanted).collect();
        let (key, size) = (self.model.key.clone(), self.batch_size());
        for (index, batch) in wanted.chunks(size).enumerate() {
            let vectors = self.embedder(job)?.embed(
                &batch
                    .iter()
                    .map(|&at| texts[at].as_str())
                    .collect::<Vec<_>>(),
            )?;
            store.write(|| {
                batch
                    .iter()
                    .zip(&vectors)
                    .try_for_each(|(&at, vector)| store.save_vector(&key, digests[at], vector))
            })?;
            known.extend(
                batch
                    .iter()
                    .zip(vectors)
                    .map(|(&at, vector)| (digests[at], Vector::from(vector))),
            );
            if wanted.len() > size {
                job.step(Task::Embedding, index * size + batch.len(), wanted.len())?;
            }
        }
        Ok(digests
            .iter()
            .map(|digest| known.get(digest).cloned())
            .collect())
    }

    pub fn embedder(&mut self, job: &Job) -> Result<&mut Embedder> {
        let embedder = match self.embedder.take() {
            Some(embedder) => embedder,
            None => self.load(job)?,
        };
        Ok(self.embedder.insert(embedder))
    }

    fn load(&self, job: &Job) -> Result<Embedder> {
        let missing = self.model.missing_files();
        let total = missing.len() + usize::from(runtime::installed(&self.config.cache).is_none());
        let policy = Policy {
            own: Some(self.config.model_hub.clone()),
            timeout: Duration::from_secs(1_800),
            max_bytes: 3 << 30,
            ..Policy::default()
        };
        let client = Client::new(policy);
        job.block_on(async {
            for (done, download) in missing.iter().enumerate() {
                job.step(Task::Downloading, done, total)?;
                self.download(&client, download).await.with_context(|| {
                    let state = if download.file.exists() { "damaged" } else { "missing" };
                    format!(
                        "{} is {state}, and the model could not be downloaded (check the proxy, or copy its files into {})",
                        files::short_name(&download.file),
                        self.model.folder.display()
                    )
                })?;
            }
            Ok(())
        })?;
        if total > missing.len() {
            job.step(Task::Downloading, missing.len(), total)?;
        }
        let embedder = Embedder::load(
            &self.model,
            &self.config.cache,
            self.config.threads.min(MAX_SESSIONS),
        );
        if total > 0 {
            job.step(Task::Downloading, total, total)?;
        }
        Ok(embedder?)
    }

    async fn download(&self, client: &Client, download: &Download) -> Result<()> {
        let body = client
            .get(below(&self.config.model_hub, &download.address))
            .await?
            .successful()?
            .body;
        ensure!(
            download
                .digest
                .is_none_or(|digest| checksum::has_digest(&body, digest)),
            "{} does not match its checksum",
            download.address
        );
        if let Some(folder) = download.file.parent() {
            std::fs::create_dir_all(folder)?;
        }
        if download.digest.is_none() {
            checksum::note(&download.file, &body)?;
        }
        files::write(&download.file, files::Existing::Overwrite, |out| {
            Ok(out.write_all(&body)?)
        })
    }
}
