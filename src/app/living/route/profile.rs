//! What routing knows of a project: the properties of its newest includes.

use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use crate::app::ranking::embedding::{self, Vectoriser};
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::domain::text::digest;
use crate::learn::routing::{MAX_INCLUDES, MIN_INCLUDES, Profile, Properties};
use crate::store::Project;
use anyhow::{Result, bail};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// Describes every project with the same model. Without one, the other properties serve.
pub(super) struct Profiler<'a> {
    config: &'a Config,
    model_key: String,
    vectoriser: Option<Mutex<Vectoriser>>,
}

impl<'a> Profiler<'a> {
    pub fn new(vectoriser: Option<Vectoriser>, config: &'a Config) -> Self {
        let model_key = match &vectoriser {
            Some(vectoriser) => vectoriser.model.key.clone(),
            None => String::new(),
        };
        Self {
            config,
            model_key,
            vectoriser: vectoriser.map(Mutex::new),
        }
    }

    /// `store` holds the documents' vectors, and gains those that it lacks.
    pub fn properties(
        &self,
        store: &Project,
        documents: &[Document],
        job: &Job,
    ) -> Result<Vec<Properties>> {
        let texts: Vec<_> = documents.iter().map(Document::embedding_input).collect();
        // Threads wait for the one model only when they have something to embed.
        let mut vectors = embedding::cached(store, &self.model_key, &texts)?;
        let lacks_a_vector = vectors
            .iter()
            .zip(&texts)
            .any(|(vector, text)| vector.is_none() && !text.is_empty());
        if lacks_a_vector && let Some(vectoriser) = &self.vectoriser {
            let mut vectoriser = vectoriser.lock().unwrap_or_else(PoisonError::into_inner);
            vectors = vectoriser.vectors(store, &texts, job)?;
        }
        let mut properties = Vec::with_capacity(documents.len());
        for (document, vector) in documents.iter().zip(vectors) {
            properties.push(Properties::new(document, vector.as_deref()));
        }
        Ok(properties)
    }

    /// In a blind project it goes by the screener's own includes.
    pub fn profile(&self, path: &Path) -> Result<Profile> {
        let project = Project::open(&files::project_path(path))?;
        let review = Review::new(project, &self.config.reviewer)?;
        let project = &review.project;
        let mut includes = review.includes_without_repeats();
        includes.reverse();
        includes.truncate(MAX_INCLUDES);
        if includes.len() < MIN_INCLUDES {
            bail!(
                "it has fewer than {MIN_INCLUDES} includes, counting each event once, so there is nothing to go by"
            );
        }
        let stamp = self.stamp(&review, &includes)?;
        // A saved profile that cannot be read is simply made again.
        if let Some(bytes) = project.saved_profile(&stamp)?
            && let Ok(profile) = postcard::from_bytes(&bytes)
        {
            return Ok(profile);
        }
        let documents = review.documents(&includes)?;
        let profile = Profile {
            includes: self.properties(project, &documents, &Job::silent())?,
        };
        project.save_profile(&stamp, &postcard::to_stdvec(&profile)?)?;
        Ok(profile)
    }

    /// Changes with the program, the model, and any of the includes or their copies.
    fn stamp(&self, review: &Review, includes: &[RecordId]) -> Result<String> {
        let mut revisions = review.project.revised_since(0)?;
        revisions.retain(|revised| includes.contains(&review.groups.kept(revised.record)));
        let revisions = digest(&format!("{revisions:?}"));
        let version = env!("CARGO_PKG_VERSION");
        Ok(format!("{version} {} {revisions:x}", self.model_key))
    }
}
