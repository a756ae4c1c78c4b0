//! Adding the recommended records to a project.

use super::batch::Batch;
use crate::app::collect::intake::{Intake, service_key};
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use crate::app::screening::events::grouping::bring_up_to_date;
use crate::domain::record::Document;
use crate::domain::search::{Outcome, Source};
use crate::learn::routing::Offer;
use crate::store::{Project, SearchResult};
use anyhow::Result;
use std::path::Path;

/// Adds the records that the project does not have yet, in one transaction, and says how many are new.
pub(super) fn deliver(path: &Path, batch: &Batch, offers: &[Offer]) -> Result<usize> {
    let project = Project::open(&files::project_path(path))?;
    project.write(|| {
        let mut unknown = Vec::new();
        for offer in offers {
            let document = &batch.documents[offer.row];
            let is_blank = *document == Document::default();
            let key = service_key(&document.record);
            if !is_blank && project.record_with_key(&key)?.is_none() {
                unknown.push(offer);
            }
        }
        if unknown.is_empty() {
            return Ok(0);
        }
        let search = project.plan_import(project.next_run()?, Source::Routed, &batch.name)?;
        let mut intake = Intake::new(search);
        for offer in unknown {
            let document = batch.documents[offer.row].clone();
            let record = intake.record(&project, &service_key(&document.record), document)?;
            intake.hit(&project, record, "", None)?;
            project.recommend(record, offer.score, &reasons_for(offer))?;
        }
        let mut result = SearchResult {
            results: batch.documents.len(),
            retrieved: intake.added.len(),
            new_unique: intake.added.len(),
            ..SearchResult::new(Outcome::Ok, "")
        };
        project.finish_search(search, &result)?;
        intake.index_changes(&project, &mut result, &Job::silent())?;
        Ok(result.new_unique)
    })
}

pub(super) fn group_news(path: &Path, config: &Config) -> Result<()> {
    let job = Job::silent();
    bring_up_to_date(&mut Review::open(path, config, &job)?, config, &job)
}

fn reasons_for(offer: &Offer) -> String {
    if offer.properties.is_empty() {
        return "no one property stood out".into();
    }
    let names: Vec<_> = offer.properties.iter().map(ToString::to_string).collect();
    names.join(", ")
}
