//! Adding other tools' files to a project, and taking an import back.

use super::files;
use super::intake::{Intake, content_key, recognise, source_key};
use super::job::Job;
use super::review::{Annotations, position_of_page};
use crate::domain::decision::{Origin, Remarks, Standing, Verdict};
use crate::domain::groups::{Groups, Pair};
use crate::domain::ids::{RecordId, SearchId};
use crate::domain::ledger::Ledger;
use crate::domain::search::{Outcome, Source};
use crate::domain::text::counted;
use crate::formats::entry::{Entry, Identity};
use crate::formats::import::{self, Choices, Format, Parsed, Reading};
use crate::store::{Action, By, Change, Note, Project, SearchResult, Tag};
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

pub fn parse_file(path: &Path, choices: &Choices) -> Result<Parsed> {
    Parsed::new(&files::read(path, import::MAX_FILE_BYTES)?, choices)
        .with_context(|| path.display().to_string())
}

pub fn read_file(path: &Path, choices: &Choices) -> Result<Reading> {
    parse_file(path, choices)?.into_reading(choices).with_context(|| path.display().to_string())
}

#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    pub file: String,
    pub format: Format,
    /// The number that takes this import back; none if it changed nothing.
    pub import: Option<SearchId>,
    pub read: usize,
    pub skipped: usize,
    /// Records that were not in the project, and how many of those are not duplicates either.
    pub added: usize,
    pub new_unique: usize,
    pub decisions: usize,
    pub warnings: Vec<String>,
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {} read", self.file, self.format, counted(self.read, "record"))?;
        let counts = [
            (self.skipped, "skipped"),
            (self.new_unique, "new"),
            (self.added - self.new_unique, "linked as duplicates"),
            (self.read - self.added, "already there"),
            (self.decisions, "with a decision"),
        ];
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {count} {what}"))?;
        match self.import {
            Some(number) => write!(f, ". This is import {number}."),
            None => write!(f, ". Nothing changed."),
        }
    }
}

/// What a file says about a record besides the record itself.
struct Work {
    record: RecordId,
    standing: Standing,
    screeners: Vec<(String, Standing)>,
    reason: String,
    remarks: Remarks,
    identity: Option<Identity>,
}

/// Adds every file, or none.
pub fn import(
    project: &Project,
    reviewer: &str,
    files: Vec<(String, Reading)>,
    job: &Job,
) -> Result<Vec<Imported>> {
    let add = |(name, reading)| add_file(project, reviewer, name, reading);
    let mut added = project.write(|| files.into_iter().map(add).collect::<Result<Vec<_>>>())?;
    super::settle::settle(project, job)?;
    for (summary, intake, identities) in &mut added {
        keep_stories_apart(project, reviewer, identities, intake.search)?;
        let mut result = documented(summary);
        intake.settle(project, &mut result, job)?;
        summary.new_unique = result.new_unique;
    }
    Ok(added.into_iter().map(|(summary, ..)| summary).collect())
}

fn documented(summary: &Imported) -> SearchResult {
    let (results, retrieved, new_unique) = (summary.read + summary.skipped, summary.read, summary.added);
    SearchResult {
        results,
        retrieved,
        new_unique,
        ..SearchResult::new(Outcome::Ok, &summary.format.to_string())
    }
}

/// Equal rows of one file stay apart, to be linked as duplicates where they can be seen.
fn keys(entries: &[Entry]) -> Vec<String> {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let keys: Vec<_> = entries.par_iter().map(|entry| source_key(&entry.document.record)).collect();
    let distinct = |(key, entry): (String, &Entry)| match *seen
        .entry(key.clone())
        .and_modify(|count| *count += 1)
        .or_default()
    {
        0 => key,
        count => format!("{}#{count}", content_key(&entry.document.record)),
    };
    keys.into_iter().zip(entries).map(distinct).collect()
}

fn add_file(
    project: &Project,
    reviewer: &str,
    file: String,
    mut reading: Reading,
) -> Result<(Imported, Intake, FxHashMap<RecordId, i64>)> {
    let skipped = reading.skip_blank();
    let Reading { format, entries, mut warnings, .. } = reading;
    let before = project.stamp()?;
    let mut intake = Intake::new(project.plan_import(project.next_run()?, Source::File, &file)?);
    let (read, mut work) = (entries.len(), Vec::new());
    let mut keys = keys(&entries);
    recognise(project, &mut keys, entries.iter().map(|entry| &entry.document.record))?;
    for (key, entry) in keys.into_iter().zip(entries) {
        let Entry { document, standing, screeners, reason, remarks, sighting, identity, .. } = entry;
        let record = intake.record(project, &key, document)?;
        let position = sighting.min_page.map(position_of_page);
        let unnamed = sighting.queries.is_empty().then_some("");
        sighting
            .queries
            .iter()
            .map(|query| &**query)
            .chain(unnamed)
            .try_for_each(|query| intake.hit(project, record, query, position))?;
        work.push(Work { record, standing, screeners, reason, remarks, identity });
    }
    let identities = link_copies(project, reviewer, &work, &intake.added, intake.search)?;
    let (decisions, overruled) = add_decisions(project, reviewer, &work, intake.search)?;
    add_remarks(project, reviewer, &work, intake.search)?;
    if overruled > 0 {
        warnings.push(format!(
            "{} had been decided otherwise in the project, and those decisions were kept",
            counted(overruled, "record")
        ));
    }
    let added = intake.added.len();
    let mut summary = Imported {
        file,
        format,
        import: Some(intake.search),
        read,
        skipped,
        added,
        new_unique: added,
        decisions,
        warnings,
    };
    if project.stamp()? == before {
        project.forget_import(intake.search)?;
        summary.import = None;
    } else {
        project.finish_search(intake.search, &documented(&summary))?;
    }
    Ok((summary, intake, identities))
}

/// Restores the duplicate links of one of our own exports, and returns the story of each new record in it.
fn link_copies(
    project: &Project,
    reviewer: &str,
    work: &[Work],
    added: &[RecordId],
    import: SearchId,
) -> Result<FxHashMap<RecordId, i64>> {
    let new = work.iter().filter(|item| added.binary_search(&item.record).is_ok());
    let identified: Vec<_> = new.filter_map(|item| Some((item.record, item.identity?))).collect();
    let by_key: FxHashMap<i64, RecordId> =
        identified.iter().map(|(record, identity)| (identity.key, *record)).collect();
    // Two exports pasted together repeat their keys, and then the keys mean nothing.
    if by_key.len() < identified.len() {
        return Ok(FxHashMap::default());
    }
    for (record, identity) in &identified {
        if let Some(&kept) =
            identity.duplicate_of.and_then(|key| by_key.get(&key)).filter(|&kept| kept != record)
        {
            project.rule_on(Pair::new(kept, *record), true, reviewer, By::Import(import))?;
        }
    }
    Ok(identified.into_iter().map(|(record, identity)| (record, identity.story())).collect())
}

/// Records that one of our exports holds apart had been separated by hand, and stay so.
fn keep_stories_apart(
    project: &Project,
    reviewer: &str,
    stories: &FxHashMap<RecordId, i64>,
    import: SearchId,
) -> Result<()> {
    let were_apart = |Pair(a, b): Pair| stories.get(&a).zip(stories.get(&b)).is_some_and(|(a, b)| a != b);
    let wrong: Vec<_> = project
        .matches()?
        .into_iter()
        .filter(|&(pair, rule)| rule.is_certain() && were_apart(pair))
        .collect();
    Ok(project.write(|| {
        wrong.into_iter().try_for_each(|(pair, _)| project.rule_on(pair, false, reviewer, By::Import(import)))
    })?)
}

/// Adds the file's decisions where their screener has made none. Returns how many records got one,
/// and how many had been decided otherwise already.
fn add_decisions(
    project: &Project,
    reviewer: &str,
    work: &[Work],
    import: SearchId,
) -> Result<(usize, usize)> {
    let groups = project.groups()?;
    let ledger = Ledger::new(project.decisions_from(0)?, &groups);
    // Resolutions sort last, and so outrank the rest.
    let mut actions: BTreeMap<(Origin, &str), Vec<Change>> = BTreeMap::new();
    let (mut decided, mut overruled) = (0, 0);
    for item in work {
        let (story, is_unnamed) = (groups.kept(item.record), item.screeners.is_empty());
        let known = ledger.standing(story);
        let own = item
            .screeners
            .iter()
            .map(|(name, said)| (Origin::Imported, name.as_str(), *said, ledger.own_standing(story, name)));
        let differs = item.screeners.iter().any(|(_, said)| *said != item.standing);
        let origin = match item.standing {
            Standing::SetAside => Origin::Automation,
            _ if is_unnamed => Origin::Imported,
            _ => Origin::Resolution,
        };
        let agreed = (is_unnamed || differs).then_some((origin, reviewer, item.standing, known));
        let (mut added, mut clashed) = (false, false);
        for (origin, name, said, known) in own.chain(agreed) {
            let Some(verdict) = said.verdict() else { continue };
            // A person's label outranks automation.
            let known =
                if known == Standing::SetAside && said.was_read() { Standing::Unscreened } else { known };
            if known == Standing::Unscreened {
                let reason = if verdict == Verdict::Exclude || said == item.standing {
                    item.reason.clone()
                } else {
                    String::new()
                };
                actions.entry((origin, name)).or_default().push(Change {
                    record: item.record,
                    verdict: Some(verdict),
                    reason,
                });
            }
            added |= known == Standing::Unscreened;
            clashed |= known != Standing::Unscreened && known != said;
        }
        decided += usize::from(added);
        overruled += usize::from(clashed);
    }
    for ((origin, reviewer), changes) in actions {
        project.append(&Action { import: Some(import), ..Action::new(reviewer, origin) }, &changes)?;
    }
    Ok((decided, overruled))
}

fn add_remarks(project: &Project, reviewer: &str, work: &[Work], import: SearchId) -> Result<()> {
    let known = Annotations::load(project, &Groups::default(), None)?;
    for Work { record, remarks, .. } in work {
        let (record, notes) = (*record, known.notes_on(*record));
        for tag in remarks.tags.iter().filter(|tag| !known.tags_on(record).contains(tag)) {
            project.add_tag(
                &Tag { record, reviewer: reviewer.to_owned(), name: tag.clone() },
                By::Import(import),
            )?;
        }
        let written = known.remarks(record).notes.join("\n");
        let new: Vec<&str> =
            remarks.notes.iter().map(String::as_str).filter(|text| !written.contains(text)).collect();
        if !new.is_empty() {
            let own = notes.iter().find(|note| note.reviewer == reviewer).map(|note| note.text.as_str());
            let text = own.into_iter().chain(new).collect::<Vec<_>>().join("\n");
            project.add_note(&Note { record, reviewer: reviewer.to_owned(), text }, By::Import(import))?;
        }
    }
    Ok(())
}

#[derive(Clone, Debug, Serialize)]
pub struct TakenBack {
    pub file: String,
    pub removed: usize,
    /// Records that another source also brought, or that someone has worked on.
    pub kept: usize,
}

impl fmt::Display for TakenBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was taken back: {} removed", self.file, counted(self.removed, "record"))?;
        if self.kept > 0 {
            write!(
                f,
                "; {} kept, because they were screened here or came from another source too",
                self.kept
            )?;
        }
        write!(f, ".")
    }
}

/// Removes an import's records, decisions and remarks. Nothing that a screener did here is lost.
pub fn take_back(project: &Project, reviewer: &str, import: SearchId) -> Result<TakenBack> {
    project.write(|| {
        let Some(entry) =
            project.searches()?.into_iter().find(|entry| entry.id == import && entry.source.is_import())
        else {
            bail!("there is no import {import}; `lookout queries --runs` lists them");
        };
        let untouched = project.untouched_records_of(import)?;
        untouched.iter().try_for_each(|&record| project.delete_record(record))?;
        project
            .actions_of_import(import)?
            .into_iter()
            .try_for_each(|action| project.undo(action, reviewer))?;
        project.remove_remarks_of(import)?;
        let kept = entry.retrieved.saturating_sub(untouched.len());
        let left = project.drop_shared_hits(import)?;
        if left == 0 {
            project.forget_import(import)?;
        } else {
            let note = "taken back, except for records that were screened here";
            let result = SearchResult {
                results: left,
                retrieved: left,
                new_unique: entry.new_unique.min(left),
                ..SearchResult::new(Outcome::Ok, note)
            };
            project.finish_search(import, &result)?;
        }
        Ok(TakenBack { file: entry.query, removed: untouched.len(), kept })
    })
}
