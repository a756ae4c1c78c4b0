//! What the import of a sheet of technologies tells the user.

use crate::domain::text::{counted, shortened};
use serde::Serialize;
use std::fmt;
use strum::Display;

/// A summary lists this many rows. The JSON has them all.
const LISTED_ROWS: usize = 40;
const SHOWN_CHARS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    New,
    Changed,
    Unchanged,
    /// Its technology was removed or merged after the export.
    Gone,
}

#[derive(Clone, Debug, Serialize)]
pub struct CellChange {
    pub column: String,
    pub from: String,
    pub to: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WhyUntaken {
    #[strum(to_string = "it was changed in Lookout too, after the export")]
    ChangedOnBothSides,
    #[strum(to_string = "it is an earlier value, and the row has no stamp of this project")]
    EarlierValue,
    #[strum(to_string = "the row was removed or merged in Lookout after the export")]
    Gone,
    #[strum(to_string = "this project's field cannot hold it")]
    DoesNotFit,
}

/// A cell that differs from the project's value, which was kept.
#[derive(Clone, Debug, Serialize)]
pub struct Untaken {
    pub column: String,
    pub in_sheet: String,
    pub in_project: String,
    pub why: WhyUntaken,
}

#[derive(Clone, Debug, Serialize)]
pub struct RowSummary {
    pub row: usize,
    pub name: String,
    pub outcome: Outcome,
    pub changes: Vec<CellChange>,
    pub untaken: Vec<Untaken>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SheetSummary {
    pub file: String,
    pub rows: Vec<RowSummary>,
    pub unknown_columns: Vec<String>,
    pub warnings: Vec<String>,
    /// The project's word for technologies.
    #[serde(skip)]
    pub(super) plural: String,
}

fn shown(value: &str) -> String {
    if value.is_empty() {
        "nothing".to_owned()
    } else {
        format!("\"{}\"", shortened(value, SHOWN_CHARS))
    }
}

impl SheetSummary {
    fn count(&self, outcome: Outcome) -> usize {
        let rows = self.rows.iter();
        rows.filter(|row| row.outcome == outcome).count()
    }

    pub fn changes_something(&self) -> bool {
        self.count(Outcome::New) + self.count(Outcome::Changed) > 0
    }

    pub fn headline(&self) -> String {
        let mut parts = vec![format!("{} read", counted(self.rows.len(), "row"))];
        for (outcome, what) in [
            (Outcome::New, "new"),
            (Outcome::Changed, "changed"),
            (Outcome::Unchanged, "unchanged"),
            (Outcome::Gone, "since removed or merged"),
        ] {
            if self.count(outcome) > 0 {
                parts.push(format!("{} {what}", self.count(outcome)));
            }
        }
        let untaken: usize = self.rows.iter().map(|row| row.untaken.len()).sum();
        if untaken > 0 {
            parts.push(format!("{} not taken", counted(untaken, "cell")));
        }
        format!("{} ({}): {}.", self.file, self.plural, parts.join(", "))
    }
}

impl RowSummary {
    fn description(&self) -> String {
        let mut parts = Vec::new();
        match self.outcome {
            Outcome::New => parts.push("new".to_owned()),
            Outcome::Gone => parts.push("since removed or merged, so left out".to_owned()),
            Outcome::Changed | Outcome::Unchanged => {
                for CellChange { column, from, to } in &self.changes {
                    parts.push(format!("{column} from {} to {}", shown(from), shown(to)));
                }
            }
        }
        parts.join("; ")
    }
}

impl fmt::Display for SheetSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.headline())?;
        if !self.changes_something() {
            write!(f, " Nothing changed.")?;
        }
        // These are all named, and first, since each is somebody's work that may need doing again.
        for row in &self.rows {
            for cell in &row.untaken {
                write!(
                    f,
                    "\n  Row {}, {}: {} stays {}; the sheet's {} is not taken, as {}.",
                    row.row,
                    row.name,
                    cell.column,
                    if cell.in_project.is_empty() {
                        "empty".to_owned()
                    } else {
                        shown(&cell.in_project)
                    },
                    if cell.in_sheet.is_empty() {
                        "empty cell".to_owned()
                    } else {
                        shown(&cell.in_sheet)
                    },
                    cell.why
                )?;
            }
        }
        let rows = self.rows.iter();
        let mut rows = rows.filter(|row| row.outcome != Outcome::Unchanged);
        for row in rows.by_ref().take(LISTED_ROWS) {
            write!(
                f,
                "\n  Row {}, {}: {}.",
                row.row,
                row.name,
                row.description()
            )?;
        }
        match rows.count() {
            0 => Ok(()),
            more => write!(f, "\n  And {more} more."),
        }
    }
}
