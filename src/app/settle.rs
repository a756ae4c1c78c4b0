//! Brings duplicate matches and the search index up to date with the records.

use super::job::{Job, Task};
use crate::dedup::{Fingerprint, MAX_PER_KEY};
use crate::domain::groups::{Pair, Rule};
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::store::Project;
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Small enough that a screener's decision never waits long for the file.
const BATCH: usize = 2_500;
/// A few matches tie a record to its group; hundreds of equal records need no more each.
const MAX_MATCHES: usize = 6;

pub fn settle(project: &Project, job: &Job) -> Result<()> {
    let changed = project.changed_since(project.settled()?)?;
    let mut known = FxHashMap::default();
    for (index, batch) in changed.chunks(BATCH).enumerate() {
        let documents = project.read(|| documents(project, batch.iter().map(|&(id, _)| id)))?;
        known.par_extend(documents.par_iter().map(|(id, document)| (*id, Fingerprint::new(document))));
        let revision = batch.last().map_or(0, |&(_, revision)| revision);
        project.write(|| {
            // Another process may have come here first, and perhaps with newer texts.
            if project.settled()? < revision {
                documents.iter().try_for_each(|(id, document)| project.index_words(*id, document))?;
                match_batch(project, &documents, &mut known)?;
                project.set_settled(revision)?;
            }
            anyhow::Ok(())
        })?;
        if changed.len() > BATCH {
            job.step(Task::Matching, index * BATCH + batch.len(), changed.len())?;
        }
    }
    Ok(())
}

fn documents(project: &Project, ids: impl Iterator<Item = RecordId>) -> Result<Vec<(RecordId, Document)>> {
    ids.filter_map(|id| project.document(id).map(|found| Some((id, found?))).map_err(Into::into).transpose())
        .collect()
}

fn match_batch(
    project: &Project,
    batch: &[(RecordId, Document)],
    known: &mut FxHashMap<RecordId, Fingerprint>,
) -> Result<()> {
    let keys_of = |(id, _): &(RecordId, Document)| {
        known[id].keys().into_iter().map(|key| (key, *id)).collect::<Vec<_>>()
    };
    let mut keys: Vec<(i64, RecordId)> = batch.par_iter().flat_map_iter(keys_of).collect();
    keys.sort_unstable();
    let mut candidates: FxHashMap<RecordId, Vec<RecordId>> = FxHashMap::default();
    for sharing in keys.chunk_by(|a, b| a.0 == b.0) {
        sharing.iter().try_for_each(|&(key, id)| project.add_match_key(key, id))?;
        let others = project.with_match_key(sharing[0].0, MAX_PER_KEY)?;
        for &(_, id) in sharing {
            candidates.entry(id).or_default().extend(others.iter().filter(|&&other| other != id));
        }
    }
    let mut work = Vec::new();
    for &(id, _) in batch {
        let earlier = project.matched_with(id)?;
        let mut others = [candidates.remove(&id).unwrap_or_default(), earlier.clone()].concat();
        others.sort_unstable();
        others.dedup();
        let unread = documents(project, others.iter().copied().filter(|other| !known.contains_key(other)))?;
        known.extend(unread.iter().map(|(id, document)| (*id, Fingerprint::new(document))));
        others.retain(|other| known.contains_key(other));
        work.push((id, others, earlier));
    }
    let verdicts: Vec<_> =
        work.par_iter().flat_map_iter(|(id, others, earlier)| judge(*id, others, earlier, known)).collect();
    Ok(verdicts.into_iter().try_for_each(|(pair, rule)| project.set_match(pair, rule))?)
}

/// The matches to store for one record, and the `earlier` ones that no longer hold.
fn judge(
    id: RecordId,
    others: &[RecordId],
    earlier: &[RecordId],
    known: &FxHashMap<RecordId, Fingerprint>,
) -> Vec<(Pair, Option<Rule>)> {
    let rules = known[&id].compare(&others.iter().map(|other| &known[other]).collect::<Vec<_>>());
    let mut stored = [0; 2];
    let mut has_room = |rule: Rule| {
        stored[usize::from(rule.is_certain())] += 1;
        stored[usize::from(rule.is_certain())] <= MAX_MATCHES
    };
    let keep = |(other, rule): &(&RecordId, Option<Rule>)| {
        rule.is_some_and(&mut has_room) || earlier.contains(other)
    };
    others.iter().zip(rules).filter(keep).map(|(&other, rule)| (Pair::new(id, other), rule)).collect()
}
