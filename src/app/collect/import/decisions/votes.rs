//! What a row says about its record: who decided what.

use crate::app::collect::import::Import;
use crate::app::collect::import::records::Row;
use crate::domain::decision::{Standing, Verdict};
use anyhow::Result;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    /// As the project spells the name.
    pub screener: String,
    pub verdict: Verdict,
    pub kind: VoteKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VoteKind {
    /// From a column with the screener's name.
    Own,
    /// The row's decision, which none of its screeners' columns accounts for.
    Unsigned,
    /// The row's decision, with the name of whoever resolved the conflict.
    Resolution,
}

/// Reads rows, spelling each screener's name one way.
pub struct VoteReader<'a> {
    import: &'a Import<'a>,
    /// By the name in lower case.
    names: FxHashMap<String, String>,
}

impl<'a> VoteReader<'a> {
    pub fn new(import: &'a Import<'a>) -> Self {
        let mut names = FxHashMap::default();
        names.insert(import.importer.to_lowercase(), import.importer.to_owned());
        Self { import, names }
    }

    /// The screeners' own votes come first.
    pub fn votes(&mut self, row: &Row) -> Result<Vec<Vote>> {
        let mut votes = Vec::new();
        for (name, said) in &row.screeners {
            if let Some(verdict) = said.verdict() {
                votes.push(Vote {
                    screener: self.spelling(name)?,
                    verdict,
                    kind: VoteKind::Own,
                });
            }
        }
        let Some(verdict) = row.standing.verdict() else {
            return Ok(votes);
        };
        if let Some(name) = &row.resolved_by
            && row.standing != Standing::SetAside
        {
            votes.push(Vote {
                screener: self.spelling(name)?,
                verdict,
                kind: VoteKind::Resolution,
            });
        } else if votes.iter().all(|vote| vote.verdict != verdict) {
            // It counts as the importer's. If their own column disagrees, the file speaks for itself.
            let Import { importer, file, .. } = *self.import;
            let screener = if votes.iter().any(|vote| vote.screener == importer) {
                file
            } else {
                importer
            };
            votes.push(Vote {
                screener: screener.to_owned(),
                verdict,
                kind: VoteKind::Unsigned,
            });
        }
        Ok(votes)
    }

    fn spelling(&mut self, name: &str) -> Result<String> {
        let name = name.trim();
        let folded = name.to_lowercase();
        if let Some(known) = self.names.get(&folded) {
            return Ok(known.clone());
        }
        let spelt = self.import.project.screener(name)?;
        self.names.insert(folded, spelt.clone());
        Ok(spelt)
    }
}
