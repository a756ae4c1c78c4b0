//! What a round of fetching came to.

use crate::domain::text::counted;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, Default, Serialize)]
pub struct ScrapeSummary {
    pub resolved: usize,
    /// How many pages ended with each status, by its label.
    pub statuses: BTreeMap<&'static str, usize>,
    /// Reports that were not fetched, since another report of their event has a text.
    pub passed_over: usize,
    /// Links that wait for Google.
    pub waiting: usize,
    /// Why they wait.
    pub stopped: Option<String>,
}

impl ScrapeSummary {
    pub(super) fn pages_tried(&self) -> usize {
        self.statuses.values().sum()
    }

    pub fn passed_over_sentence(&self) -> Option<String> {
        match self.passed_over {
            0 => None,
            1 => Some("1 report was passed over, since its event has a text.".to_owned()),
            count => Some(format!(
                "{count} reports were passed over, since their events have a text."
            )),
        }
    }
}

impl fmt::Display for ScrapeSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let links = counted(self.resolved, "link");
        let pages = counted(self.pages_tried(), "page");
        write!(f, "{links} resolved; {pages} tried")?;
        let mut separator = ':';
        for (status, count) in &self.statuses {
            write!(f, "{separator} {count} {status}")?;
            separator = ',';
        }
        write!(f, ".")?;
        if let Some(passed_over) = self.passed_over_sentence() {
            write!(f, " {passed_over}")?;
        }
        if let Some(why) = &self.stopped {
            write!(f, " {} left. {why}", counted(self.waiting, "link"))?;
        }
        Ok(())
    }
}
