//! The technologies that updates follow.

use super::counters::Counter;
use super::{Project, Result};
use crate::domain::ids::TechnologyId;
use rustc_hash::FxHashSet;

impl Project {
    /// As they were when they were watched: some may have been merged or removed since.
    pub fn watches(&self) -> Result<Vec<TechnologyId>> {
        self.column("SELECT technology FROM watches ORDER BY technology", [])
    }

    pub fn add_watch(&self, technology: TechnologyId) -> Result<()> {
        self.run("INSERT OR IGNORE INTO watches VALUES (?)", [technology])?;
        self.bump(Counter::Technologies)
    }

    pub fn remove_watch(&self, technology: TechnologyId) -> Result<()> {
        self.run("DELETE FROM watches WHERE technology = ?", [technology])?;
        self.bump(Counter::Technologies)
    }

    /// Every query that a watch has ever given.
    pub fn watch_queries(&self) -> Result<FxHashSet<String>> {
        self.column("SELECT query FROM watch_queries", [])
    }

    pub fn add_watch_query(&self, query: &str) -> Result<()> {
        self.run("INSERT OR IGNORE INTO watch_queries VALUES (?)", [query])
    }
}
