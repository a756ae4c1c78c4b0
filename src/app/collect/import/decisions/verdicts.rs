//! What a row says about its record: who decided what.

use crate::app::collect::import::Import;
use crate::app::collect::import::records::FileRow;
use crate::domain::decision::{Standing, Verdict};
use anyhow::Result;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FileVerdict {
    /// As the project spells the name.
    pub screener: String,
    pub verdict: Verdict,
    pub kind: VerdictKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum VerdictKind {
    /// From a column with the screener's name.
    Own,
    /// The row's decision, which none of its screeners' columns accounts for.
    Unsigned,
    /// The row's decision, with the name of whoever resolved the conflict.
    Resolution,
}

/// Reads rows, spelling each screener's name one way.
pub(super) struct VerdictReader<'a> {
    import: &'a Import<'a>,
    /// By the name in lower case.
    names: FxHashMap<String, String>,
}

impl<'a> VerdictReader<'a> {
    pub fn new(import: &'a Import<'a>) -> Self {
        let mut names = FxHashMap::default();
        names.insert(import.importer.to_lowercase(), import.importer.to_owned());
        Self { import, names }
    }

    /// The screeners' own verdicts come first.
    pub fn verdicts(&mut self, row: &FileRow) -> Result<Vec<FileVerdict>> {
        let mut verdicts = Vec::new();
        for (name, said) in &row.screeners {
            if let Some(verdict) = said.verdict() {
                verdicts.push(FileVerdict {
                    screener: self.spelling(name)?,
                    verdict,
                    kind: VerdictKind::Own,
                });
            }
        }
        let Some(verdict) = row.standing.verdict() else {
            return Ok(verdicts);
        };
        if let Some(name) = &row.resolved_by
            && row.standing != Standing::SetAside
        {
            verdicts.push(FileVerdict {
                screener: self.spelling(name)?,
                verdict,
                kind: VerdictKind::Resolution,
            });
        } else if verdicts.iter().all(|stated| stated.verdict != verdict) {
            // It counts as the importer's. If their own column disagrees, the file speaks for itself.
            let Import { importer, file, .. } = *self.import;
            let screener = if verdicts.iter().any(|stated| stated.screener == importer) {
                file
            } else {
                importer
            };
            verdicts.push(FileVerdict {
                screener: screener.to_owned(),
                verdict,
                kind: VerdictKind::Unsigned,
            });
        }
        Ok(verdicts)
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
