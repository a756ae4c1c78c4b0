//! How processes share one file: change counters, leases, claims, places and pauses.

use super::values::Time;
use super::{Project, Result, StoreError};
use crate::domain::ids::RecordId;
use jiff::Timestamp;
use rusqlite::params;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Counter {
    Records,
    Links,
    Hits,
    Actions,
    Undos,
    Remarks,
    Vectors,
    Votes,
    Settings,
    Settled,
}

/// The state of the file. A part that is unchanged needs no reading again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub records: i64,
    pub links: i64,
    pub hits: i64,
    pub actions: i64,
    pub undos: i64,
    pub remarks: i64,
    pub vectors: i64,
    pub votes: i64,
    pub settings: i64,
}

/// Work that only one process may do at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Search,
    Scrape,
    Vote,
    Update,
}

#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Service {
    Google,
    Openalex,
}

pub struct Lease<'a>(&'a Project, Stage);

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        // A lease that stays behind lapses when this process ends.
        let _ = self
            .0
            .run("DELETE FROM leases WHERE stage = ?", [<&str>::from(self.1)]);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub record: Option<RecordId>,
    /// The tag that this screener's queue is ranked towards.
    pub focus_tag: Option<String>,
}

/// Names a living process: its id and, where the system tells, its start time, since ids are reused.
fn process_name(id: i32) -> Option<String> {
    // SAFETY: signal 0 only asks whether the process exists.
    let lives = id > 0
        && (unsafe { libc::kill(id, 0) } == 0
            || std::io::Error::last_os_error().raw_os_error() == Some(libc::EPERM));
    let facts = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    let fields: Vec<_> = facts
        .rsplit(") ")
        .next()
        .unwrap_or_default()
        .split(' ')
        .collect();
    (lives && fields[0] != "Z").then(|| format!("{id}@{}", fields.get(19).unwrap_or(&"")))
}

fn this_process() -> String {
    process_name(std::process::id().cast_signed()).unwrap_or_default()
}

fn is_alive(process: &str) -> bool {
    let id = process.split('@').next().and_then(|id| id.parse().ok());
    // Some systems hide the start times of other users' processes.
    id.and_then(process_name)
        .is_some_and(|name| process.starts_with(&name))
}

impl Project {
    pub(super) fn bump(&self, counter: Counter) -> Result<i64> {
        self.run(
            "INSERT INTO counters VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1",
            [<&str>::from(counter)],
        )?;
        self.counter(counter)
    }

    pub(super) fn counter(&self, counter: Counter) -> Result<i64> {
        Ok(self
            .optional::<(i64,)>(
                "SELECT value FROM counters WHERE name = ?",
                [<&str>::from(counter)],
            )?
            .map_or(0, |row| row.0))
    }

    pub fn stamp(&self) -> Result<Stamp> {
        Ok(self
            .value::<(super::values::Json<Stamp>,)>(
                "SELECT json_group_object(name, value) FROM counters",
                [],
            )?
            .0
            .0)
    }

    pub fn lease(&self, stage: Stage) -> Result<Lease<'_>> {
        let name = <&str>::from(stage);
        self.write(|| {
            match self
                .optional::<(String,)>("SELECT process FROM leases WHERE stage = ?", [name])?
            {
                Some((holder,)) if is_alive(&holder) => Err(StoreError::Running(
                    name,
                    holder.split('@').take(1).collect(),
                )),
                _ => self.run("REPLACE INTO leases VALUES (?, ?)", [name, &this_process()]),
            }
        })?;
        Ok(Lease(self, stage))
    }

    /// The records that other running sessions have on or near their screens; only one screener's, if given.
    pub fn claimed_by_others(&self, only: Option<&str>) -> Result<FxHashSet<RecordId>> {
        let sql =
            "SELECT record, process FROM claims WHERE process != ? AND coalesce(reviewer = ?, 1)";
        let claims = self.rows::<(RecordId, String)>(sql, params![this_process(), only])?;
        Ok(claims
            .into_iter()
            .filter(|(_, process)| is_alive(process))
            .map(|(record, _)| record)
            .collect())
    }

    /// Replaces this session's claims.
    pub fn claim(&self, reviewer: &str, records: &[RecordId]) -> Result<()> {
        let process = this_process();
        self.run("DELETE FROM claims WHERE process = ?", [&process])?;
        for record in records {
            self.run(
                "REPLACE INTO claims VALUES (?, ?, ?)",
                params![record, reviewer, process],
            )?;
        }
        Ok(())
    }

    pub fn place(&self, reviewer: &str) -> Result<Place> {
        let row = self.optional(
            "SELECT record, focus_tag FROM places WHERE reviewer = ?",
            [reviewer],
        )?;
        Ok(row
            .map(|(record, focus_tag)| Place { record, focus_tag })
            .unwrap_or_default())
    }

    pub fn set_place(&self, reviewer: &str, place: &Place) -> Result<()> {
        self.write(|| {
            let before = self.place(reviewer)?;
            if before.focus_tag != place.focus_tag {
                self.bump(Counter::Settings)?;
            }
            if before != *place {
                self.run(
                    "REPLACE INTO places VALUES (?, ?, ?)",
                    params![reviewer, place.record, place.focus_tag],
                )?;
            }
            Ok(())
        })
    }

    /// When a service that refused may be asked again, if that is still to come.
    pub fn paused_until(&self, service: Service) -> Result<Option<Timestamp>> {
        // No pause lasts two days, so a later end was written under a wrong clock.
        let sql = "SELECT until FROM pauses WHERE service = ? AND until - unixepoch() BETWEEN 1 AND 2 * 86400";
        Ok(self
            .optional::<(Time,)>(sql, [<&str>::from(service)])?
            .map(|row| row.0.0))
    }

    /// Stores a pause. `seconds` is given the number of refusals in a row before this one.
    pub fn pause(&self, service: Service, seconds: impl FnOnce(u32) -> u32) -> Result<Timestamp> {
        let name = <&str>::from(service);
        let earlier = self
            .optional::<(u32,)>("SELECT refusals FROM pauses WHERE service = ?", [name])?
            .map_or(0, |row| row.0);
        self.run(
            "REPLACE INTO pauses VALUES (?, unixepoch() + ?, ?)",
            params![name, seconds(earlier), earlier + 1],
        )?;
        Ok(self
            .value::<(Time,)>("SELECT until FROM pauses WHERE service = ?", [name])?
            .0
            .0)
    }

    pub fn end_pause(&self, service: Service) -> Result<()> {
        self.run(
            "DELETE FROM pauses WHERE service = ?",
            [<&str>::from(service)],
        )
        .map(drop)
    }
}
