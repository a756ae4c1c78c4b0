//! All that a returned sheet would change, checked before anything is written.

use super::comparing::Comparer;
use super::layout::Layout;
use super::matching::{Matched, Provenance, Target, matched};
use super::summary::{Outcome, RowSummary, SheetSummary};
use super::{SheetFile, spellings};
use crate::app::project::review::Review;
use crate::domain::ids::TechnologyId;
use crate::domain::technology::{Edit, Technologies, ValueKind, name_key};
use crate::domain::text::counted;
use crate::formats::import::Table;
use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;
use std::fmt::Display;

/// An error lists this many bad cells.
const LISTED_PROBLEMS: usize = 10;

pub struct PlannedRow {
    /// `None` for a new one.
    pub id: Option<TechnologyId>,
    pub name: String,
    pub edits: Vec<Edit>,
}

pub struct Plan {
    /// Only those that change something.
    pub rows: Vec<PlannedRow>,
    pub summary: SheetSummary,
}

pub fn plan(review: &Review, file: &SheetFile) -> Result<Plan> {
    let table = &file.sheet.table;
    let scheme = &review.settings.technologies;
    let layout = Layout::new(&table.header, scheme).with_context(|| file.name.clone())?;
    let technologies = review.technologies()?;
    let tokens = review.project.technology_tokens()?;
    let mut checks = Checks::new(table, technologies);
    let mut rows = Vec::new();
    for row in &table.rows {
        match matched(row, &layout, technologies, &tokens) {
            Ok(matched) => rows.push(matched),
            Err(problem) => checks.refuse(row.line, layout.stamp.unwrap_or_default(), problem),
        }
    }
    let comparer = Comparer {
        review,
        layout: &layout,
        date_order: file
            .date_order
            .or_else(|| spellings::proven_order(date_cells(table, &layout))),
        is_own_sheet: rows
            .iter()
            .any(|row| matches!(row.provenance, Provenance::Ours(_))),
    };
    let mut plan = Plan {
        rows: Vec::new(),
        summary: empty_summary(review, file, &layout),
    };
    let mut has_unread_keys = false;
    let mut out_of_date = 0;
    for matched in &rows {
        let found = comparer.compare(matched);
        has_unread_keys |= found.has_unread_keys;
        out_of_date += usize::from(found.is_out_of_date);
        for (column, problem) in found.problems {
            checks.refuse(matched.row.line, column, problem);
        }
        checks.check_names(matched, &found.edits, &layout);
        let outcome = plan.add(matched, found.edits);
        plan.summary.rows.push(RowSummary {
            row: matched.row.line,
            name: matched.name.clone(),
            outcome,
            changes: found.changes,
            untaken: found.untaken,
        });
    }
    checks.finish(&file.name)?;
    if out_of_date > 0 {
        plan.summary.warnings.push(format!(
            "the sheet is behind the project in {}, where the project's newer values were kept",
            counted(out_of_date, "row")
        ));
    }
    if has_unread_keys {
        plan.summary.warnings.push(
            "no records were attached to rows that this project did not export, since their keys may be another project's"
                .to_owned(),
        );
    }
    Ok(plan)
}

impl Plan {
    fn add(&mut self, matched: &Matched<'_>, edits: Vec<Edit>) -> Outcome {
        let id = match matched.target {
            Target::Gone(_) => return Outcome::Gone,
            Target::Known(_) if edits.is_empty() => return Outcome::Unchanged,
            Target::Known(known) => Some(known.id),
            Target::New => None,
        };
        let name = matched.name.clone();
        self.rows.push(PlannedRow { id, name, edits });
        if id.is_some() {
            Outcome::Changed
        } else {
            Outcome::New
        }
    }
}

fn date_cells<'a>(table: &'a Table, layout: &'a Layout<'_>) -> impl Iterator<Item = &'a str> {
    let fields = layout.fields.iter();
    let dates = fields.filter(|(field, _)| field.kind == ValueKind::Date);
    dates.flat_map(|&(_, column)| table.rows.iter().map(move |row| row.cell(column)))
}

fn empty_summary(review: &Review, file: &SheetFile, layout: &Layout<'_>) -> SheetSummary {
    let table = &file.sheet.table;
    let mut unknown_columns = Vec::new();
    for &column in &layout.unknown {
        if table.rows.iter().any(|row| !row.cell(column).is_empty()) {
            unknown_columns.push(table.header[column].clone());
        }
    }
    let mut warnings = file.sheet.warnings.clone();
    if layout.id.is_some() && layout.stamp.is_none() {
        warnings.push("with no column \"stamp\" the ids may be another project's, so rows were matched by name".to_owned());
    }
    if !unknown_columns.is_empty() {
        warnings.push(format!(
            "these columns are not fields, so they were not read: {}. To keep one, add a field of its name (`lookout technology fields PROJECT --add NAME`), and import the sheet again",
            unknown_columns.join(", ")
        ));
    }
    SheetSummary {
        file: file.name.clone(),
        rows: Vec::new(),
        unknown_columns,
        warnings,
        plural: review.settings.technologies.plural.clone(),
    }
}

/// Gathers all that is wrong with a sheet, so that it can be mended in one go.
struct Checks<'a> {
    table: &'a Table,
    technologies: &'a Technologies,
    row_of_technology: FxHashMap<TechnologyId, usize>,
    row_of_name: FxHashMap<String, usize>,
    problems: Vec<String>,
}

impl<'a> Checks<'a> {
    fn new(table: &'a Table, technologies: &'a Technologies) -> Self {
        Self {
            table,
            technologies,
            row_of_technology: FxHashMap::default(),
            row_of_name: FxHashMap::default(),
            problems: Vec::new(),
        }
    }

    fn refuse(&mut self, row: usize, column: usize, problem: impl Display) {
        let column = &self.table.header[column];
        self.problems
            .push(format!("row {row}, column \"{column}\": {problem:#}"));
    }

    /// No technology may have two rows, and no name two technologies.
    fn check_names(&mut self, matched: &Matched<'_>, edits: &[Edit], layout: &Layout<'_>) {
        let row = matched.row.line;
        match matched.target {
            Target::Known(known) => {
                if let Some(first) = self.row_of_technology.insert(known.id, row) {
                    let problem = format!(
                        "row {first} is about {} too; delete one, or give a new row its own name and no id or stamp",
                        known.name
                    );
                    self.refuse(row, layout.name, problem);
                }
            }
            Target::New => self.claim(&matched.name, matched, layout.name),
            Target::Gone(_) => {}
        }
        for edit in edits {
            match (edit, layout.other_names) {
                (Edit::Name { name }, _) => self.claim(name, matched, layout.name),
                (Edit::AddOtherName { name }, Some(column)) => self.claim(name, matched, column),
                _ => {}
            }
        }
    }

    fn claim(&mut self, name: &str, matched: &Matched<'_>, column: usize) {
        let row = matched.row.line;
        let is_own = |id| matches!(matched.target, Target::Known(known) if known.id == id);
        let first = *self.row_of_name.entry(name_key(name)).or_insert(row);
        if let Some(other) = self.technologies.named(name)
            && !is_own(other.id)
        {
            let problem = format!(
                "\"{name}\" is a name of {} already; choose another, or merge the two in Lookout",
                other.name
            );
            self.refuse(row, column, problem);
        } else if first != row && !name.is_empty() {
            let problem = format!("row {first} has the name \"{name}\" too; delete or rename one");
            self.refuse(row, column, problem);
        }
    }

    fn finish(mut self, file: &str) -> Result<()> {
        if self.problems.is_empty() {
            return Ok(());
        }
        if self.problems.len() > LISTED_PROBLEMS {
            let more = self.problems.split_off(LISTED_PROBLEMS).len();
            self.problems.push(format!("and {more} more"));
        }
        let place = match &self.table.sheet {
            Some(sheet) => format!("{file}, sheet \"{sheet}\""),
            None => file.to_owned(),
        };
        bail!(
            "{place}: nothing was saved. Mend this, and import it again:\n  {}",
            self.problems.join("\n  ")
        )
    }
}
