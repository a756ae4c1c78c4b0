//! Keeping the stored grouping by event up to date with the news.

mod profiles;

use crate::app::project::config::Config;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use crate::domain::events::EventMember;
use crate::domain::ids::RecordId;
use crate::domain::settings::DEFAULT_MODEL;
use crate::embed::Model;
use crate::events::{Regrouping, Vectors};
use crate::store::{Project, Stamp, StoreError};
use anyhow::Result;
use profiles::{Profiles, Report};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

/// How often to start again because another process grouped meanwhile. After that it is left to the other.
const ATTEMPTS: usize = 3;
const VECTORS_PER_TRANSACTION: usize = 2_000;

/// The project holds all that is needed to go on. One that is kept alive saves reading that again.
pub struct EventGrouper {
    cache: PathBuf,
    last: Option<Finished>,
}

/// What the last update left.
struct Finished {
    inputs: Inputs,
    /// The project's counter of changes to events, afterwards.
    events: i64,
    profiles: Profiles,
}

/// While these stay the same, so does the grouping.
#[derive(Clone, PartialEq)]
struct Inputs {
    records: i64,
    links: i64,
    vectors: i64,
    model: String,
}

/// The vectors that the project has from the model for which the rules are tuned. Other models' cosines lie on
/// other scales, so with those the words decide alone.
#[derive(Default)]
struct Embedded {
    model_key: String,
    digests: FxHashSet<i64>,
}

impl EventGrouper {
    pub fn new(config: &Config) -> Self {
        Self {
            cache: config.cache.clone(),
            last: None,
        }
    }

    /// Groups the kept news records, with the vectors and texts that there are now.
    pub fn update(&mut self, review: &Review, job: &Job) -> Result<()> {
        for _ in 0..ATTEMPTS {
            match self.try_update(review, job) {
                Ok(Attempt::Overtaken) => {}
                Ok(Attempt::Done) => break,
                // A project that can only be read keeps the events that it has.
                Err(error) if matches!(error.downcast_ref(), Some(StoreError::ReadOnly)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn try_update(&mut self, review: &Review, job: &Job) -> Result<Attempt> {
        let project = &review.project;
        let stamp = project.stamp()?;
        let inputs = Inputs::of(review, stamp);
        let mut profiles = match self.last.take() {
            Some(last) if last.inputs == inputs => {
                self.last = Some(last);
                return Ok(Attempt::Done);
            }
            Some(last) if last.events == stamp.events => last.profiles,
            _ => Profiles::load(project)?,
        };
        let embedded = self.embedded(review)?;
        let changes = profiles.refresh(review, &embedded.digests, job)?;
        let mut events = stamp.events;
        if !changes.is_empty() {
            let before = project.event_members()?;
            let after = regroup(
                project,
                profiles.reports(),
                &changes.changed,
                &before,
                &embedded,
            )?;
            match save_members(project, &before, &after, stamp)? {
                Some(saved) => events = saved.events,
                None => return Ok(Attempt::Overtaken),
            }
            // These go last: should it stop before, the same records are found changed next time.
            profiles.save(project, &changes)?;
        }
        self.last = Some(Finished {
            inputs,
            events,
            profiles,
        });
        Ok(Attempt::Done)
    }

    fn embedded(&self, review: &Review) -> Result<Embedded> {
        let key_of = |name: &str| Some(Model::named(name, &self.cache).ok()??.key);
        match key_of(&review.settings.model) {
            Some(model_key) if key_of(DEFAULT_MODEL).as_ref() == Some(&model_key) => Ok(Embedded {
                digests: review.project.embedded_digests(&model_key)?,
                model_key,
            }),
            _ => Ok(Embedded::default()),
        }
    }
}

enum Attempt {
    Done,
    /// Another process changed the events meanwhile, so nothing was saved.
    Overtaken,
}

impl Inputs {
    /// The review's own stamp tells which records it knows; vectors are read from the file.
    fn of(review: &Review, file: Stamp) -> Self {
        Self {
            records: review.stamp.records,
            links: review.stamp.links,
            vectors: file.vectors,
            model: review.settings.model.clone(),
        }
    }
}

/// Groups what has arrived, with the vectors and texts that there are. For commands, which have no thread for it.
pub fn bring_up_to_date(review: &mut Review, config: &Config, job: &Job) -> Result<()> {
    review.refresh()?;
    if review.settings.events {
        EventGrouper::new(config).update(review, job)?;
        review.refresh()?;
    }
    Ok(())
}

/// Each event's label is its lowest record.
fn regroup(
    project: &Project,
    reports: &[Report],
    changed: &[usize],
    before: &[EventMember],
    embedded: &Embedded,
) -> Result<Vec<EventMember>> {
    let mut by_label: FxHashMap<i64, Vec<usize>> = FxHashMap::default();
    for member in before {
        if let Ok(position) = reports.binary_search_by_key(&member.record, |report| report.record) {
            by_label.entry(member.label).or_default().push(position);
        }
    }
    let profiles: Vec<_> = reports.iter().map(|report| &report.profile).collect();
    let regrouping = Regrouping::new(&profiles, by_label.into_values().collect(), changed);
    let vectors = read_vectors(project, reports, &regrouping.compared(), embedded)?;
    let mut members = Vec::new();
    for mut event in regrouping.finish(&vectors) {
        event.sort_unstable();
        let label = reports[event[0]].record.0;
        for position in event {
            let record = reports[position].record;
            members.push(EventMember { record, label });
        }
    }
    Ok(members)
}

fn read_vectors(
    project: &Project,
    reports: &[Report],
    positions: &[usize],
    embedded: &Embedded,
) -> Result<FxHashMap<usize, Vectors>> {
    let read = |digest: Option<i64>| match digest {
        Some(digest) if embedded.digests.contains(&digest) => {
            project.vector(&embedded.model_key, digest)
        }
        _ => Ok(None),
    };
    let mut vectors = FxHashMap::default();
    for batch in positions.chunks(VECTORS_PER_TRANSACTION) {
        project.read(|| {
            for &position in batch {
                let report = &reports[position];
                let whole = read(Some(report.whole_digest))?;
                let headline = read(report.headline_digest)?;
                vectors.insert(position, Vectors { whole, headline });
            }
            anyhow::Ok(())
        })?;
    }
    Ok(vectors)
}

/// Writes what differs, all at once, since half of it could put two events under one label.
/// Returns the stamp afterwards, or nothing if the events have changed since `started`.
fn save_members(
    project: &Project,
    before: &[EventMember],
    after: &[EventMember],
    started: Stamp,
) -> Result<Option<Stamp>> {
    let mut old_labels: FxHashMap<RecordId, i64> = before
        .iter()
        .map(|member| (member.record, member.label))
        .collect();
    let mut moved = Vec::new();
    for &member in after {
        if old_labels.remove(&member.record) != Some(member.label) {
            moved.push(member);
        }
    }
    let alone: Vec<RecordId> = old_labels.into_keys().collect();
    project.write(|| {
        if project.stamp()?.events != started.events {
            return Ok(None);
        }
        if !moved.is_empty() || !alone.is_empty() {
            project.save_event_members(&moved, &alone)?;
        }
        Ok(Some(project.stamp()?))
    })
}
