//! Telling one failure from another, and the log file of failures in background work.

use super::config::Config;
use crate::domain::text::clean_line;
use crate::store::StoreError;
use anyhow::{Context, Error, Result};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A longer log is set aside as `lookout.log.old`, in place of the one before.
const LONGEST_LOG_BYTES: u64 = 1 << 20;

/// Whether it is about the project file, which such an error does not name.
pub fn is_about_project(error: &Error) -> bool {
    error.is::<StoreError>()
}

/// Whether the same write may succeed later.
pub fn may_pass(error: &Error) -> bool {
    error.downcast_ref().is_some_and(StoreError::may_pass)
}

pub fn is_locked(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(StoreError::Locked))
}

/// Whether another process is doing the same work on the project.
pub fn is_running_elsewhere(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(StoreError::Running(..)))
}

pub fn log_file(config: &Config) -> PathBuf {
    config.folder.join("lookout.log")
}

pub fn log(config: &Config, project: Option<&Path>, failure: &str) -> Result<()> {
    let path = log_file(config);
    let project = project
        .map(|path| format!("{}: ", path.display()))
        .unwrap_or_default();
    let line = clean_line(&format!("{:.0} {project}{failure}", jiff::Timestamp::now()));
    append(&path, &line).with_context(|| format!("the log, {}, cannot be written", path.display()))
}

fn append(path: &Path, line: &str) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    if path
        .metadata()
        .is_ok_and(|file| file.len() > LONGEST_LOG_BYTES)
    {
        std::fs::rename(path, path.with_added_extension("old"))?;
    }
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    file.write_all(format!("{line}\n").as_bytes())
}
