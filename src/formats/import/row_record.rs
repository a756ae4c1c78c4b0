//! The record in one row of a table.

use super::columns::Layout;
use super::line_warnings::LineWarnings;
use super::role::Role;
use super::table::{Row, Table};
use super::table_dates::DateColumn;
use super::values::{AFTER_ADDRESS, DATE_AS_WRITTEN, TextFormat, carry, page_range, read_date};
use super::vendors::{self, Vendor};
use super::{Choices, detect};
use crate::domain::date::PartialDate;
use crate::domain::fields::{Field, Shape, is_placeholder};
use crate::domain::record::{Kind, Record};
use crate::formats::feed::without_outlet;
use rustc_hash::FxHashMap;

/// What R, pandas and SQL write for a missing value. "None" and "Nil" can be titles or names.
const MISSING: [&str; 6] = ["NA", "N/A", "#N/A", "NaN", "nan", "NULL"];
/// Rayyan glues RIS tags that it does not know onto the field before, with this between them.
const RAYYAN_GLUE: &str = "     ";

pub(super) struct RecordReader<'a> {
    header: Vec<String>,
    layout: &'a Layout,
    kind: Kind,
    date_columns: FxHashMap<usize, DateColumn>,
    pub text: TextFormat,
}

impl<'a> RecordReader<'a> {
    pub fn new(table: &Table, layout: &'a Layout, choices: &Choices) -> Self {
        let usual_order = layout.vendor.and_then(Vendor::date_order);
        let mut columns = Vec::from_iter(layout.get(Role::Field(Field::Date)));
        for (fact, fact_columns) in &layout.facts {
            if fact.definition().shape == Shape::Date {
                columns.extend(fact_columns);
            }
        }
        let mut date_columns = FxHashMap::default();
        for column in columns {
            date_columns.insert(
                column,
                DateColumn::new(table, column, choices.date_order, usual_order),
            );
        }
        Self {
            header: table.header.clone(),
            layout,
            kind: layout.kind(),
            date_columns,
            text: if layout.is_own_export() {
                TextFormat::Plain
            } else {
                TextFormat::Markup
            },
        }
    }

    fn cell<'r>(&self, row: &'r Row, column: Option<usize>) -> &'r str {
        let cell = column.map_or("", |column| row.cell(column));
        if !self.layout.is_own_export() && MISSING.contains(&cell) {
            ""
        } else {
            cell
        }
    }

    pub fn get<'r>(&self, row: &'r Row, role: Role) -> &'r str {
        self.cell(row, self.layout.get(role))
    }

    /// The cell in the column with this plain name.
    pub fn named<'r>(&self, row: &'r Row, name: &str) -> &'r str {
        self.cell(row, self.layout.column(name))
    }

    pub fn record(&self, row: &Row, line_warnings: &mut LineWarnings) -> Record {
        let mut record = Record {
            kind: self.kind_of(row),
            summary: self.summary(row),
            ..Record::default()
        };
        self.read_lines(row, &mut record);
        let mut later_title_lines = self.get(row, Role::TITLE).lines().skip(1);
        if row.last_line > row.line && later_title_lines.any(|line| line.contains([',', ';'])) {
            line_warnings.note(
                row.line,
                "a title runs over several lines; check that a quotation mark has not joined rows",
            );
        }
        self.read_date(row, &mut record, line_warnings);
        let mut record = self.text.record_to_text(record);
        self.read_lists(row, &mut record);
        self.read_facts(row, &mut record);
        record
    }

    /// What the row's `type` says, or else what the table's columns suggest.
    fn kind_of(&self, row: &Row) -> Kind {
        let cell = self.named(row, "type");
        match cell.parse() {
            // In another tool's list of types, "Other" says less than the columns do.
            Ok(Kind::Other) if !self.layout.is_own_export() => self.kind,
            Ok(kind) => kind,
            Err(_) if cell.eq_ignore_ascii_case("grant") => Kind::Funding,
            Err(_) => self.kind,
        }
    }

    fn read_lines(&self, row: &Row, record: &mut Record) {
        // The aggregator's link goes before the publisher's address, which then has the last word.
        for &field in Field::ALL.iter().rev() {
            let definition = field.definition();
            if definition.is_fact {
                continue;
            }
            let cell = self.get(row, Role::Field(field));
            if cell.is_empty() {
                continue;
            }
            let unglued = cell.split(RAYYAN_GLUE).next().unwrap_or_default();
            match (field, definition.shape) {
                (Field::Link, _) if !detect::is_address(unglued) => {
                    record
                        .details
                        .extra
                        .push(("original link".into(), cell.to_owned()));
                }
                (Field::Url | Field::Link, _) => set_first_address(record, unglued),
                (_, Shape::Address) => record.set(field, unglued),
                // Several applicants have a line each.
                (Field::Outlet, _) if self.kind == Kind::Patent => {
                    record.set(field, &cell.replace('\n', "; ").replace(" ;", ";"))
                }
                (_, Shape::Line) => record.set(field, cell),
                (_, Shape::Paragraphs | Shape::List | Shape::Date) => {}
            }
        }
        if record.title.is_empty() && !self.layout.is_own_export() {
            let mut titles = self.layout.titles().map(|column| row.cell(column));
            record.set(
                Field::Title,
                titles
                    .find(|title| !is_placeholder(title))
                    .unwrap_or_default(),
            );
        }
        if self.layout.vendor == Some(Vendor::Scanar) {
            record.title = without_outlet(&record.title, &record.outlet).to_owned();
        }
        if record.details.pages.is_empty() {
            record.details.pages = page_range(
                self.get(row, Role::FirstPage),
                self.get(row, Role::LastPage),
            );
        }
    }

    /// Markup goes first, since the semicolon of an entity would part a list.
    fn read_lists(&self, row: &Row, record: &mut Record) {
        let vendor = self.layout.vendor;
        let text = |field| self.text.to_text(self.get(row, Role::Field(field)));
        let details = &mut record.details;
        details.authors =
            vendors::authors(vendor, &text(Field::Authors), |name| self.named(row, name));
        details.keywords = vendors::items(vendor, &text(Field::Keywords));
        details.author_ids = vendors::items(vendor, &text(Field::AuthorIds));
        details.references = vendors::items(vendor, &text(Field::References));
    }

    fn read_facts(&self, row: &Row, record: &mut Record) {
        for (fact, columns) in &self.layout.facts {
            for column in columns {
                if row.cell(*column).is_empty() || !record.get(*fact).is_empty() {
                    continue;
                }
                let cell = self.text.to_text(row.cell(*column));
                match self
                    .date_columns
                    .get(column)
                    .and_then(|dates| dates.whole_date(row))
                {
                    Some(date) => record.set(*fact, &date.to_string()),
                    None if fact.definition().shape == Shape::List => {
                        record.set(*fact, &vendors::items(self.layout.vendor, &cell).join("\n"));
                    }
                    None => record.set(*fact, &cell),
                }
            }
        }
    }

    fn summary(&self, row: &Row) -> String {
        if self.layout.vendor == Some(Vendor::Scanar) {
            // Its description only repeats the headline.
            return String::new();
        }
        if let [column] = self.layout.text[..] {
            return row.cell(column).to_owned();
        }
        let mut lines = Vec::new();
        for &column in &self.layout.text {
            let cell = row.cell(column);
            if !is_placeholder(cell) {
                lines.push(format!(
                    "{}: {}",
                    self.header[column],
                    cell.replace('|', "; ")
                ));
            }
        }
        lines.join("\n")
    }

    /// The date column, unless the year column contradicts it: a citation goes by the year.
    fn read_date(&self, row: &Row, record: &mut Record, line_warnings: &mut LineWarnings) {
        let in_parts = self.date_in_parts(row, record, line_warnings);
        record.date = in_parts;
        let Some(index) = self.layout.get(Role::Field(Field::Date)) else {
            return;
        };
        let column = self.date_columns[&index];
        let whole_date = column.whole_date(row);
        if let Some(date) = whole_date.or_else(|| column.date(row))
            && in_parts.is_none_or(|parts| parts.year == date.year)
        {
            record.date = Some(date);
        }
        if whole_date.is_none() && !is_placeholder(column.written(row)) {
            column.warn_if_cut(row, line_warnings);
            carry(record, DATE_AS_WRITTEN, column.written(row));
        }
        if self.layout.vendor == Some(Vendor::Scanar) {
            record.details.published = column.written(row).parse().ok();
        }
    }

    /// From the columns for the year, the month and the day.
    fn date_in_parts(
        &self,
        row: &Row,
        record: &mut Record,
        line_warnings: &mut LineWarnings,
    ) -> Option<PartialDate> {
        let part = |role| self.get(row, role).trim_end_matches(".0");
        let year = read_date(part(Role::Year), record, row.line, line_warnings)?;
        let month = part(Role::Month);
        if month.is_empty() || year.month.is_some() {
            return Some(year);
        }
        let written = format!("{}-{month}-{}", year.year, part(Role::Day));
        read_date(
            written.trim_end_matches('-'),
            record,
            row.line,
            line_warnings,
        )
        .or(Some(year))
    }
}

/// A cell may list several addresses. The others are carried.
fn set_first_address(record: &mut Record, cell: &str) {
    match cell.split_once(char::is_whitespace) {
        Some((first, rest)) if rest.split_whitespace().any(detect::is_address) => {
            record.set_address(first.trim_end_matches([';', ',']).to_owned());
            carry(record, AFTER_ADDRESS, rest);
        }
        _ => record.set_address(cell.to_owned()),
    }
}
