//! Which records are copies of one another, as an export of another project has it.

use super::Import;
use super::records::{FileRow, RowKind};
use crate::domain::groups::Pair;
use crate::domain::ids::{RecordId, SearchId};
use crate::formats::entry::Identity;
use crate::store::{By, PairVerdict, Project};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// Empty where keys repeat, as in two exports pasted together: then they mean nothing.
fn identities<'a>(rows: impl Iterator<Item = &'a FileRow>) -> FxHashMap<RecordId, Identity> {
    let mut keys = FxHashSet::default();
    let mut identities = FxHashMap::default();
    for row in rows {
        let Some(identity) = row.identity else {
            continue;
        };
        if !keys.insert(identity.key) {
            return FxHashMap::default();
        }
        identities.insert(row.record, identity);
    }
    identities
}

fn new_identities(rows: &[FileRow]) -> FxHashMap<RecordId, Identity> {
    identities(rows.iter().filter(|row| row.kind == RowKind::New))
}

/// Whether the file has the two as copies of one record; `None` if it lacks either.
fn are_copies(identities: &FxHashMap<RecordId, Identity>, Pair(a, b): Pair) -> Option<bool> {
    Some(identities.get(&a)?.kept_key() == identities.get(&b)?.kept_key())
}

/// Links the new records that the file gives as copies.
pub(super) fn restore(import: &Import<'_>, rows: &[FileRow]) -> Result<()> {
    let identities = new_identities(rows);
    let by_key: FxHashMap<i64, RecordId> = identities
        .iter()
        .map(|(record, identity)| (identity.key, *record))
        .collect();
    for row in rows {
        if let Some(key) = identities
            .get(&row.record)
            .and_then(|identity| identity.duplicate_of)
            && let Some(&kept) = by_key.get(&key)
            && kept != row.record
        {
            let link = PairVerdict {
                pair: Pair::new(kept, row.record),
                linked: true,
            };
            import
                .project
                .add_pair_verdict(link, import.importer, By::Import(import.id))?;
        }
    }
    Ok(())
}

/// New records that the rules link, but that the file holds apart, had been separated by hand and stay so.
pub(super) fn keep_apart(
    project: &Project,
    importer: &str,
    import: SearchId,
    rows: &[FileRow],
) -> Result<()> {
    let identities = new_identities(rows);
    if identities.is_empty() {
        return Ok(());
    }
    project.write(|| {
        for (pair, rule) in project.matches()? {
            if rule.is_certain() && are_copies(&identities, pair) == Some(false) {
                let separation = PairVerdict {
                    pair,
                    linked: false,
                };
                project.add_pair_verdict(separation, importer, By::Import(import))?;
            }
        }
        Ok(())
    })
}

/// The links and separations of earlier imports that this file has too.
pub(super) fn shared_pair_verdicts(
    import: &Import<'_>,
    rows: &[FileRow],
) -> Result<Vec<PairVerdict>> {
    let identities = identities(rows.iter().filter(|row| row.kind != RowKind::New));
    let mut pair_verdicts = import.project.imported_pair_verdicts()?;
    pair_verdicts.retain(|verdict| are_copies(&identities, verdict.pair) == Some(verdict.linked));
    Ok(pair_verdicts)
}

pub(super) fn share(import: &Import<'_>, pair_verdicts: &[PairVerdict]) -> Result<()> {
    for verdict in pair_verdicts {
        import
            .project
            .add_pair_verdict(*verdict, import.importer, By::Import(import.id))?;
    }
    Ok(())
}
