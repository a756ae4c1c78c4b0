//! Brings duplicate matches and the search index up to date with the records.

use crate::app::project::job::{Job, Task};
use crate::dedup::Fingerprint;
use crate::domain::groups::{Effect, Pair, Rule};
use crate::domain::ids::RecordId;
use crate::domain::record::Document;
use crate::store::{Project, StoreError};
use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Small enough that a screener's decision never waits long for the file.
const BATCH: usize = 2_500;
/// A few matches tie a record to its group; hundreds of equal records need no more each.
const MAX_MATCHES: usize = 6;
/// How many of the records that a chain of links would join are checked against each other.
const MAX_CHAIN: usize = 40;
/// Fingerprints hold the openings of texts, so only this many stay in memory between batches.
const MAX_REMEMBERED: usize = 20_000;

type Fingerprints = FxHashMap<RecordId, Fingerprint>;

pub fn index_changes(project: &Project, job: &Job) -> Result<()> {
    match reindex(project, job) {
        // A project that can only be read gets no new records, and its old words are still found.
        Err(error) if matches!(error.downcast_ref(), Some(StoreError::ReadOnly)) => {}
        result => result?,
    }
    let changed = project.changed_since(project.settled()?)?;
    let mut known = Fingerprints::default();
    for (index, batch) in changed.chunks(BATCH).enumerate() {
        if known.len() > MAX_REMEMBERED {
            known.clear();
        }
        let ids: Vec<RecordId> = batch.iter().map(|&(id, _)| id).collect();
        let documents = project.read(|| documents(project, &ids))?;
        known.par_extend(fingerprints(&documents));
        let revision = batch.last().map_or(0, |&(_, revision)| revision);
        project.write(|| {
            // Another process may have come here first, and perhaps with newer texts.
            if project.settled()? < revision {
                let present = still_present(project, documents)?;
                let keys = index_records(project, &present, &known)?;
                let linked = match_records(project, &keys, &mut known)?;
                veto_within_chains(project, &linked, &mut known)?;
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

/// Makes the keys and words that a migration asked for. No pair is judged again, so the groups stay as they were.
fn reindex(project: &Project, job: &Job) -> Result<()> {
    let waiting = project.awaiting_reindexing()?;
    for (index, batch) in waiting.chunks(BATCH).enumerate() {
        project.write(|| {
            let mut claimed = Vec::new();
            for &id in batch {
                if project.claim_reindexing(id)? {
                    claimed.push(id);
                }
            }
            let documents = documents(project, &claimed)?;
            index_records(project, &documents, &fingerprints(&documents).collect())
        })?;
        if waiting.len() > BATCH {
            job.step(Task::Matching, index * BATCH + batch.len(), waiting.len())?;
        }
    }
    Ok(())
}

fn documents(project: &Project, ids: &[RecordId]) -> Result<Vec<(RecordId, Document)>> {
    let mut documents = Vec::with_capacity(ids.len());
    for &id in ids {
        if let Some(document) = project.document(id)? {
            documents.push((id, document));
        }
    }
    Ok(documents)
}

/// Another process may have taken an import back since these were read.
fn still_present(
    project: &Project,
    documents: Vec<(RecordId, Document)>,
) -> Result<Vec<(RecordId, Document)>> {
    let mut present = Vec::with_capacity(documents.len());
    for (id, document) in documents {
        if project.arrival(id)?.is_some() {
            present.push((id, document));
        }
    }
    Ok(present)
}

fn fingerprints(
    documents: &[(RecordId, Document)],
) -> impl ParallelIterator<Item = (RecordId, Fingerprint)> {
    documents
        .par_iter()
        .map(|(id, document)| (*id, Fingerprint::new(document)))
}

fn learn(
    project: &Project,
    ids: impl Iterator<Item = RecordId>,
    known: &mut Fingerprints,
) -> Result<()> {
    let mut unread: Vec<RecordId> = ids.filter(|id| !known.contains_key(id)).collect();
    unread.sort_unstable();
    unread.dedup();
    known.par_extend(fingerprints(&documents(project, &unread)?));
    Ok(())
}

/// Stores each record's words and keys, and returns the keys.
fn index_records(
    project: &Project,
    documents: &[(RecordId, Document)],
    known: &Fingerprints,
) -> Result<Vec<(RecordId, Vec<i64>)>> {
    for (id, document) in documents {
        project.index_words(*id, document)?;
    }
    let keys: Vec<_> = documents
        .par_iter()
        .map(|(id, _)| (*id, known[id].keys()))
        .collect();
    project.set_match_keys(&keys)?;
    Ok(keys)
}

/// One record, and those to compare it with.
struct Candidates {
    record: RecordId,
    /// Oldest first.
    others: Vec<RecordId>,
    /// Those that it was matched with before it changed.
    earlier: FxHashSet<RecordId>,
}

fn candidates(project: &Project, keys: &[(RecordId, Vec<i64>)]) -> Result<Vec<Candidates>> {
    let mut distinct: Vec<i64> = keys.iter().flat_map(|(_, keys)| keys).copied().collect();
    distinct.sort_unstable();
    distinct.dedup();
    let mut holders = FxHashMap::default();
    for key in distinct {
        holders.insert(key, project.with_match_key(key)?);
    }
    let mut all = Vec::new();
    for &(record, ref keys) in keys {
        let earlier = project.matched_with(record)?;
        let mut others: Vec<RecordId> = keys
            .iter()
            .flat_map(|key| &holders[key])
            .chain(&earlier)
            .copied()
            .collect();
        others.retain(|&other| other != record);
        others.sort_unstable();
        others.dedup();
        all.push(Candidates {
            record,
            others,
            earlier: earlier.into_iter().collect(),
        });
    }
    Ok(all)
}

/// Compares each record with those that share a key. Returns the records that have a certain match.
fn match_records(
    project: &Project,
    keys: &[(RecordId, Vec<i64>)],
    known: &mut Fingerprints,
) -> Result<Vec<RecordId>> {
    let mut work = candidates(project, keys)?;
    learn(
        project,
        work.iter()
            .flat_map(|candidates| &candidates.others)
            .copied(),
        known,
    )?;
    for candidates in &mut work {
        candidates.others.retain(|other| known.contains_key(other));
    }
    let verdicts: Vec<_> = work
        .par_iter()
        .map(|candidates| judge(candidates, known))
        .collect();
    let mut linked = Vec::new();
    for (candidates, verdicts) in work.iter().zip(verdicts) {
        if verdicts
            .iter()
            .any(|(_, rule)| rule.is_some_and(Rule::is_certain))
        {
            linked.push(candidates.record);
        }
        for (pair, rule) in verdicts {
            project.set_match(pair, rule)?;
        }
    }
    Ok(linked)
}

/// The matches to store for one record, and the earlier ones that no longer hold.
fn judge(candidates: &Candidates, known: &Fingerprints) -> Vec<(Pair, Option<Rule>)> {
    let Candidates {
        record,
        others,
        earlier,
    } = candidates;
    let rules =
        known[record].compare(&others.iter().map(|other| &known[other]).collect::<Vec<_>>());
    let mut counts: FxHashMap<Effect, usize> = FxHashMap::default();
    let mut verdicts = Vec::new();
    for (other, rule) in others.iter().zip(rules) {
        let mut is_wanted = earlier.contains(other);
        if let Some(rule) = rule {
            let count = counts.entry(rule.effect()).or_default();
            *count += 1;
            is_wanted |= *count <= MAX_MATCHES || rule == Rule::Retraction;
        }
        if is_wanted {
            verdicts.push((Pair::new(*record, *other), rule));
        }
    }
    verdicts
}

/// Two works that differ can each match a third that says little, and may share no key themselves.
fn veto_within_chains(
    project: &Project,
    linked: &[RecordId],
    known: &mut Fingerprints,
) -> Result<()> {
    let mut pairs = FxHashSet::default();
    let mut reached = FxHashSet::default();
    for &record in linked {
        if reached.contains(&record) {
            continue;
        }
        let chain = chain_from(project, record)?;
        // A chain of two is the pair that has just been judged.
        if chain.len() > 2 {
            for (at, &a) in chain.iter().enumerate() {
                pairs.extend(chain[..at].iter().map(|&b| Pair::new(a, b)));
            }
        }
        reached.extend(chain);
    }
    learn(
        project,
        pairs.iter().flat_map(|pair| [pair.0, pair.1]),
        known,
    )?;
    let veto = |&pair: &Pair| Some((pair, known.get(&pair.0)?.difference(known.get(&pair.1)?)?));
    let vetoes: Vec<(Pair, Rule)> = pairs.par_iter().filter_map(veto).collect();
    for (pair, veto) in vetoes {
        // A link that an earlier version made stands until one of its records changes.
        if !project.rule_of(pair)?.is_some_and(Rule::is_certain) {
            project.set_match(pair, Some(veto))?;
        }
    }
    Ok(())
}

/// The record and the nearest of those that certain matches lead to.
fn chain_from(project: &Project, record: RecordId) -> Result<Vec<RecordId>> {
    let mut chain = vec![record];
    let mut next = 0;
    while next < chain.len() && chain.len() < MAX_CHAIN {
        for other in project.linked_with(chain[next])? {
            if !chain.contains(&other) {
                chain.push(other);
            }
        }
        next += 1;
    }
    chain.truncate(MAX_CHAIN);
    Ok(chain)
}
