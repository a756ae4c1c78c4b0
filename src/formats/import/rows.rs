//! Turning the rows of a table into entries.

use super::columns::{Field, Layout, plain_name};
use super::labels::{Meanings, standing_named};
use super::table::{Row, Table};
use super::tagged::page_range;
use super::{Choices, ImportError, detect, listed, notes};
use crate::domain::date::{PartialDate, month_number};
use crate::domain::decision::{Standing, split_tags};
use crate::domain::record::{FullText, Kind, Record, TextStatus};
use crate::domain::text::{clean_line, clean_text};
use crate::formats::dates::{self, DateOrder};
use crate::formats::entry::{Entry, Identity};
use crate::formats::export::columns::{OWN_COLUMNS, SCREENER_PREFIX};
use crate::formats::feed::without_outlet;
use rayon::prelude::*;

pub fn entries(
    mut table: Table,
    choices: &Choices,
    warnings: &mut Vec<String>,
) -> Result<Vec<Entry>, ImportError> {
    let footer = table.rows.pop_if(|row| row.is_footer());
    warnings
        .extend(footer.map(|row| format!("line {} ends the table, and was not read as a record", row.line)));
    let mut layout = Layout::new(&table, choices)?;
    let mut labels = Vec::new();
    for field in [Field::Decision, Field::Label] {
        let Some(column) = layout.get(field) else { continue };
        match Meanings::new(&table, column, choices, warnings)? {
            Some(meanings) => labels.push((column, meanings)),
            None => layout.release(&[field]),
        }
    }
    let order = date_order(&table, &layout, choices, warnings);
    let Table { header, rows } = table;
    let reader = RowReader::new(&header, layout, labels, order, choices);
    // Gathered first, so that the error reported is the first in the file.
    let read: Vec<_> = rows.into_par_iter().map(|row| reader.entry(&row)).collect();
    read.into_iter().collect()
}

/// The order of day and month that the user gave or that the column's own values prove.
fn date_order(
    table: &Table,
    layout: &Layout,
    choices: &Choices,
    warnings: &mut Vec<String>,
) -> Option<DateOrder> {
    let column = layout.get(Field::Date)?;
    let readings = || table.rows.iter().filter_map(|row| Some((row, dates::read(row.cell(column))?)));
    let proven = |order| readings().any(|(_, reading)| reading.proves() == Some(order));
    let order = choices.date_order.or(match (proven(DateOrder::Dmy), proven(DateOrder::Mdy)) {
        (true, false) => Some(DateOrder::Dmy),
        (false, true) => Some(DateOrder::Mdy),
        _ => None,
    });
    if let Some((row, _)) = readings().find(|(_, reading)| order.is_none() && reading.is_ambiguous()) {
        warnings.push(format!(
            "line {}: the date {} is ambiguous (day or month first?), so only the year of such dates was kept; --date-order dmy or mdy settles it",
            row.line,
            listed([row.cell(column)])
        ));
    }
    order
}

enum Other {
    Carried(String),
    Screener(String),
    /// ASReview has a column of ones and zeros for each tag.
    Tag(String),
}

struct RowReader<'a> {
    header: &'a [String],
    layout: Layout,
    labels: Vec<(usize, Meanings)>,
    order: Option<DateOrder>,
    kind: Kind,
    others: Vec<(usize, Other)>,
    /// `key`, `text_status`, `type` and any `duplicate_of` of our own exports.
    own: Option<Vec<usize>>,
    is_scanar: bool,
}

impl<'a> RowReader<'a> {
    fn new(
        header: &'a [String],
        layout: Layout,
        labels: Vec<(usize, Meanings)>,
        order: Option<DateOrder>,
        choices: &Choices,
    ) -> Self {
        let (is_own, is_scanar) = (layout.is_own_export(), layout.is_scanar_export());
        let reads_screeners = !choices.no_labels && choices.label_column.is_none();
        let other = |name: &String| {
            let clashes = OWN_COLUMNS.iter().any(|own| plain_name(own) == plain_name(name));
            if let Some(screener) = name.strip_prefix(SCREENER_PREFIX) {
                reads_screeners.then(|| Other::Screener(screener.to_owned()))
            } else if let Some(tag) = name.strip_prefix("asreview_tag_") {
                Some(Other::Tag(tag.to_owned()))
            } else if clashes {
                (!is_own && !is_scanar).then(|| Other::Carried(format!("original {name}")))
            } else {
                (!is_scanar || name != "column 1").then(|| Other::Carried(name.clone()))
            }
        };
        let unused = header.iter().enumerate().filter(|&(column, _)| !layout.uses(column));
        let others = unused.filter_map(|(column, name)| Some((column, other(name)?))).collect();
        let own = is_own.then(|| layout.named("key textstatus type duplicateof").collect());
        Self { header, kind: layout.kind(), layout, labels, order, others, own, is_scanar }
    }

    fn get<'r>(&self, row: &'r Row, field: Field) -> &'r str {
        let cell = self.layout.get(field).map_or("", |column| row.cell(column));
        // What R, pandas and SQL write for a missing value.
        if self.own.is_none() && matches!(cell, "NA" | "N/A" | "#N/A" | "NaN" | "nan" | "NULL") {
            ""
        } else {
            cell
        }
    }

    fn entry(&self, row: &Row) -> Result<Entry, ImportError> {
        let get = |field| self.get(row, field);
        let mut entry = Entry {
            standing: self.standing(row)?,
            reason: clean_line(get(Field::Reason)),
            line: Some(row.line),
            ..Entry::default()
        };
        let mut record = self.record(row);
        entry.remarks.tags = split_tags(get(Field::Tags));
        notes::read_note(get(Field::Notes), &mut entry);
        entry.sighting.min_page = get(Field::MinPage).parse().ok().filter(|page| (1..100_000).contains(page));
        for query in queries(get(Field::Queries), self.is_scanar) {
            entry.sighting.add(&query.into(), None);
        }
        for (column, other) in self.others.iter().filter(|(column, _)| !row.cell(*column).is_empty()) {
            let cell = row.cell(*column);
            match other {
                Other::Carried(name) => record.details.extra.push((name.clone(), cell.to_owned())),
                Other::Screener(name) => {
                    entry.screeners.extend(standing_named(cell).map(|said| (name.clone(), said)))
                }
                Other::Tag(tag) if standing_named(cell) == Some(Standing::Include) => {
                    notes::add_tag(tag.clone(), &mut entry)
                }
                Other::Tag(_) => {}
            }
        }
        let body = get(Field::FullText);
        if !matches!(body, "" | "Not retrieved" | "Please see link for full text") {
            entry.document.text =
                FullText { status: TextStatus::Full, body: clean_text(body), ..FullText::default() };
        }
        if let Some(own) = &self.own {
            let cell = |at: usize| own.get(at).map_or("", |&column| row.cell(column));
            entry.identity =
                cell(0).parse().ok().map(|key| Identity { key, duplicate_of: cell(3).parse().ok() });
            entry.document.text.status = cell(1).parse().unwrap_or(entry.document.text.status);
            record.kind = cell(2).parse().unwrap_or(record.kind);
        }
        entry.document.record = record.cleaned();
        Ok(entry)
    }

    fn standing(&self, row: &Row) -> Result<Standing, ImportError> {
        let said = self
            .labels
            .iter()
            .map(|(column, meanings)| (&self.header[*column], meanings.of(row.cell(*column))));
        match said.filter(|(_, standing)| *standing != Standing::Unscreened).collect::<Vec<_>>()[..] {
            [(a, first), (b, second)] if first != second && first.label().is_some() => {
                Err(ImportError::Line {
                    line: row.line,
                    problem: format!(
                        "\"{a}\" says {first} but \"{b}\" says {second}; choose one with --label-column"
                    ),
                })
            }
            [.., (_, standing)] => Ok(standing),
            [] => Ok(Standing::Unscreened),
        }
    }

    fn record(&self, row: &Row) -> Record {
        let get = |field| self.get(row, field);
        // Rayyan glues RIS tags that it does not know onto the field before.
        let first_word = |field| get(field).split("     ").next().unwrap_or_default().to_owned();
        let mut record = Record { kind: self.kind, doi: first_word(Field::Doi), ..Record::default() };
        record.outlet = get(Field::Outlet).to_owned();
        record.title = get(Field::Title).to_owned();
        if record.title.is_empty() && self.own.is_none() {
            record.title.extend(
                self.layout.titles().map(|column| row.cell(column)).find(|title| title.len() > "#N/A".len()),
            );
        }
        if self.is_scanar {
            record.title = without_outlet(&record.title, &record.outlet).to_owned();
        } else {
            record.summary = self.summary(row);
        }
        for field in [Field::Link, Field::Url] {
            match first_word(field) {
                address if detect::is_address(&address) || field == Field::Url => record.set_address(address),
                other => record.details.extra.push(("original link".into(), other)),
            }
        }
        let written = dates::read(get(Field::Date));
        record.date = self.date(row, written.and_then(|reading| reading.date(self.order)));
        let details = &mut record.details;
        if written.is_none_or(|reading| reading.is_ambiguous() && self.order.is_none()) {
            details.extra.push(("date as written".into(), get(Field::Date).to_owned()));
        }
        details.published = get(Field::Date).parse().ok().filter(|_| self.is_scanar);
        details.authors =
            if self.own.is_some() { list(get(Field::Authors), &[';']) } else { authors(get(Field::Authors)) };
        details.keywords = list(get(Field::Keywords), &[';']);
        details.references = list(get(Field::References), &[';', '|']);
        details.author_ids = list(get(Field::AuthorIds), &[';', '|']);
        details.work_id = get(Field::WorkId).to_owned();
        details.volume = get(Field::Volume).to_owned();
        details.issue = get(Field::Issue).to_owned();
        details.pages = match get(Field::Pages) {
            "" => page_range(get(Field::FirstPage), get(Field::LastPage)),
            pages => pages.to_owned(),
        };
        record
    }

    fn summary(&self, row: &Row) -> String {
        let is_text = |cell| !matches!(cell, "" | "NA" | "[No abstract available]") || self.own.is_some();
        let filled = self.layout.text.iter().filter(|&&column| is_text(row.cell(column)));
        let part = |&column: &usize| match self.layout.text.len() {
            1 => row.cell(column).to_owned(),
            _ => format!("{}: {}", self.header[column], row.cell(column).replace('|', "; ")),
        };
        filled.map(part).collect::<Vec<_>>().join("\n")
    }

    /// The date column, unless the year column contradicts it: a citation goes by the year.
    fn date(&self, row: &Row, written: Option<PartialDate>) -> Option<PartialDate> {
        let (month, day) = (self.get(row, Field::Month), self.get(row, Field::Day));
        let month = month.parse().ok().or_else(|| month_number(month));
        let in_parts = dates::parse(self.get(row, Field::Year)).and_then(|date| {
            PartialDate::new(date.year, month.or(date.month), day.parse().ok().or(date.day))
        });
        written.filter(|date| in_parts.is_none_or(|parts| parts.year == date.year)).or(in_parts)
    }
}

fn list(cell: &str, separators: &[char]) -> Vec<String> {
    cell.split(separators).map(str::to_owned).collect()
}

/// Semicolons, bars or "and" part the names; failing those, commas do where each part is a whole name.
fn authors(cell: &str) -> Vec<String> {
    let is_whole_name = |part: &str| part.trim().contains(' ') && part.contains(char::is_lowercase);
    if cell.contains([';', '|', '\n']) {
        list(cell, &[';', '|', '\n'])
    } else if cell.contains(" and ") {
        cell.split(" and ").map(str::to_owned).collect()
    } else if cell.split(',').all(is_whole_name) {
        list(cell, &[','])
    } else {
        vec![cell.to_owned()]
    }
}

/// Ours are one to a line; SCANAR's are a Python list.
fn queries(cell: &str, is_scanar: bool) -> Vec<String> {
    let inner = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|_| is_scanar);
    let Some(inner) = inner else {
        return cell.lines().map(clean_line).filter(|query| !query.is_empty()).collect();
    };
    let (mut queries, mut chars) = (Vec::new(), inner.chars());
    while let Some(quote) = chars.find(|c| matches!(c, '\'' | '"')) {
        let mut query = String::new();
        while let Some(c) = chars.next().filter(|&c| c != quote) {
            query.extend(if c == '\\' { chars.next() } else { Some(c) });
        }
        queries.push(clean_line(&query));
    }
    queries
}
