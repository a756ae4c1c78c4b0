//! The projects that the user opened last.

use super::Config;
use anyhow::Result;
use std::path::{Path, PathBuf};

const RECENT_FILE: &str = "recent.txt";
const MAX_RECENT: usize = 9;

impl Config {
    /// Those that still exist, latest first.
    pub fn recent_projects(&self) -> Vec<PathBuf> {
        // There is no list until a project has been opened.
        let list = std::fs::read_to_string(self.folder.join(RECENT_FILE)).unwrap_or_default();
        list.lines()
            .map(PathBuf::from)
            .filter(|path| path.is_file())
            .collect()
    }

    pub fn remember_project(&self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        let mut lines = vec![path.display().to_string()];
        for earlier in self.recent_projects() {
            if earlier != path {
                lines.push(earlier.display().to_string());
            }
        }
        lines.truncate(MAX_RECENT);
        self.save(RECENT_FILE, &lines.join("\n"))
    }
}
