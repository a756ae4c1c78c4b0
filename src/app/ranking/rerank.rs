//! Embedding the records that lack a vector, and ranking with them.

use super::embedding::{Vectoriser, words_alone};
use super::engine::RankEngine;
use super::order::Ranking;
use crate::app::project::config::Config;
use crate::app::project::job::{Job, Task};
use crate::app::project::review::Review;
use crate::app::screening::events::grouping;
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use anyhow::Result;

/// Embeds these records and the criteria, where the project has no vectors for them.
pub fn embed_records(
    review: &Review,
    vectoriser: &mut Vectoriser,
    records: &[RecordId],
    job: &Job,
) -> Result<()> {
    let documents = review.documents(records)?;
    let mut texts: Vec<_> = documents.iter().map(Document::embedding_input).collect();
    texts.push(review.settings.criteria.clone());
    vectoriser.vectors(&review.project, &texts, job)?;
    Ok(())
}

/// Embeds what is missing, groups the news by event, ranks, and saves the order. Without the model, the words alone rank.
pub fn embed_and_rank(
    review: &mut Review,
    config: &Config,
    job: &Job,
) -> Result<(RankEngine, Ranking)> {
    review.refresh()?;
    let mut engine = RankEngine::synced(review, config)?;
    let first_ranking = engine.rank(review);
    let unembedded = engine.unembedded(review, &first_ranking);
    let records: Vec<_> = unembedded.iter().map(|item| item.record).collect();
    if let Err(error) = embed_in_batches(review, &records, config, job) {
        job.note(words_alone(error)?);
    }
    grouping::bring_up_to_date(review, config, job)?;
    engine.sync(review)?;
    let ranking = engine.rank(review);
    ranking.save(review)?;
    Ok((engine, ranking))
}

fn embed_in_batches(
    review: &Review,
    records: &[RecordId],
    config: &Config,
    job: &Job,
) -> Result<()> {
    let Some(mut vectoriser) = Vectoriser::new(&review.settings.model, config)? else {
        return Ok(());
    };
    if !review.settings.ranker.uses_embeddings() {
        return Ok(());
    }
    // The criteria may be new even where no record is.
    embed_records(review, &mut vectoriser, &[], job)?;
    // Each batch leaves room for the criteria.
    let size = vectoriser.batch_size() - 1;
    let mut done = 0;
    for batch in records.chunks(size) {
        embed_records(review, &mut vectoriser, batch, job)?;
        done += batch.len();
        job.step(Task::Embedding, done, records.len())?;
    }
    Ok(())
}
