//! Reading other tools' exports. The format is told from the content, never from the name.

mod columns;
mod delimited;
mod detect;
mod labels;
mod medline;
mod notes;
mod ris;
mod rows;
mod table;
mod tagged;
mod workbook;
mod wos;

pub use columns::{Choices, Layout};
pub use table::Table;

use super::decode::{decode, numbered_lines};
use super::entry::Entry;
use super::feed::{self, FeedError};
use crate::domain::record::{Document, Kind, Record};
use strum::Display;

pub const MAX_FILE_BYTES: u64 = 2 << 30;
pub const MAX_RECORDS: usize = 1_000_000;
pub const MAX_COLUMNS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[strum(to_string = "RIS")]
    Ris,
    #[strum(to_string = "PubMed/MEDLINE")]
    Medline,
    #[strum(to_string = "Web of Science")]
    WebOfScience,
    #[strum(to_string = "CSV or TSV")]
    Delimited,
    #[strum(to_string = "XLSX")]
    Xlsx,
    #[strum(to_string = "JSON Lines")]
    JsonLines,
    #[strum(to_string = "RSS or Atom")]
    Feed,
    #[strum(to_string = "list of URLs")]
    UrlList,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("it is {name}, which Lookout does not read; {remedy}")]
    Unsupported { name: &'static str, remedy: &'static str },
    #[error("it holds no records; check that the export finished and that this is the right file")]
    Empty,
    #[error("it holds more than {MAX_RECORDS} records; export it in parts")]
    TooManyRecords,
    #[error("it has more than {MAX_COLUMNS} columns; delete the ones that you do not need")]
    TooManyColumns,
    #[error(
        "line {0}: a quotation mark opens a cell and is never closed, so the rows after it would be lost; close or remove it"
    )]
    UnclosedQuote(usize),
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("the workbook cannot be read ({0}); open it in a spreadsheet and save it again as XLSX or CSV")]
    Workbook(String),
    #[error(
        "no column holds a title or an abstract; name them with --title-column and --text-column. The columns are: {0}"
    )]
    NoTitle(String),
    #[error("there is no column \"{wanted}\". The columns are: {columns}")]
    NoSuchColumn { wanted: String, columns: String },
    #[error("no cell of the column \"{column}\" says \"{wanted}\". Its values are: {values}")]
    NoSuchValue { column: String, wanted: String, values: String },
    #[error("{0}; download it again")]
    Feed(#[from] FeedError),
}

/// A file that has been parsed, before any choice of columns.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub format: Format,
    content: Content,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
enum Content {
    Table(Table),
    Entries(Vec<Entry>),
}

/// What a file holds.
#[derive(Debug)]
pub struct Reading {
    pub format: Format,
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

pub fn read(bytes: &[u8], choices: &Choices) -> Result<Reading, ImportError> {
    Parsed::new(bytes, choices)?.into_reading(choices)
}

impl Parsed {
    /// `choices` only helps to find a header row whose names are unusual.
    pub fn new(bytes: &[u8], choices: &Choices) -> Result<Self, ImportError> {
        let mut warnings = Vec::new();
        if detect::is_zip(bytes)? {
            let content = Content::Table(workbook::read(bytes, choices, &mut warnings)?);
            return Ok(Self { format: Format::Xlsx, content, warnings });
        }
        let text = decode(bytes, None);
        let format = detect::text(&text)?;
        let content = match format {
            Format::Ris => Content::Entries(ris::read(&text, &mut warnings)?),
            Format::Medline => Content::Entries(medline::read(&text)?),
            Format::WebOfScience => Content::Entries(wos::read(&text)?),
            Format::Feed => Content::Entries(entries(feed::parse(&text)?.records)),
            Format::UrlList => Content::Entries(entries(url_list(&text)?)),
            Format::JsonLines => Content::Table(Table::from_json_lines(&text)?),
            Format::Delimited | Format::Xlsx => {
                Content::Table(delimited::read(&text, choices, &mut warnings)?)
            }
        };
        Ok(Self { format, content, warnings })
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.content {
            Content::Table(table) => Some(table),
            Content::Entries(_) => None,
        }
    }

    pub fn record_count(&self) -> usize {
        match &self.content {
            Content::Table(table) => table.rows.len(),
            Content::Entries(entries) => entries.len(),
        }
    }

    /// Only the first records, for a preview.
    pub fn sample(&self, count: usize) -> Self {
        let content = match &self.content {
            Content::Table(Table { header, rows }) => Content::Table(Table {
                header: header.clone(),
                rows: rows.iter().take(count).cloned().collect(),
            }),
            Content::Entries(entries) => Content::Entries(entries.iter().take(count).cloned().collect()),
        };
        Self { format: self.format, content, warnings: self.warnings.clone() }
    }

    /// Whether the chosen columns and values are there.
    pub fn check(&self, choices: &Choices) -> Result<(), ImportError> {
        let Some(table) = self.table() else { return Ok(()) };
        let label = Layout::new(table, choices)?.label();
        label
            .map(|column| labels::Meanings::new(table, column, choices, &mut Vec::new()))
            .transpose()
            .map(drop)
    }

    pub fn into_reading(self, choices: &Choices) -> Result<Reading, ImportError> {
        let Self { format, content, mut warnings } = self;
        let entries = match content {
            Content::Table(table) => rows::entries(table, choices, &mut warnings)?,
            Content::Entries(entries) => entries,
        };
        if entries.iter().all(Entry::is_blank) {
            Err(ImportError::Empty)
        } else {
            Ok(Reading { format, entries, warnings })
        }
    }
}

impl Reading {
    /// Drops the entries with nothing to screen, and says which.
    pub fn skip_blank(&mut self) -> usize {
        let places: Vec<_> = (self.entries.iter().enumerate().filter(|(_, entry)| entry.is_blank()))
            .map(|(at, entry)| {
                entry.line.map_or_else(|| format!("record {}", at + 1), |line| format!("line {line}"))
            })
            .collect();
        if !places.is_empty() {
            self.warnings
                .push(format!("skipped for having no title, text, author or address: {}", listed(&places)));
            self.entries.retain(|entry| !entry.is_blank());
        }
        places.len()
    }
}

fn entries(records: Vec<Record>) -> Vec<Entry> {
    records.into_iter().map(|record| Document::from(record).into()).collect()
}

fn url_list(text: &str) -> Result<Vec<Record>, ImportError> {
    let mut records = Vec::new();
    for (line, address) in numbered_lines(text).map(|(line, text)| (line, text.trim())) {
        if address.is_empty() || address.starts_with('#') {
            continue;
        } else if !detect::is_address(address) {
            let problem =
                "a list of URLs has one http(s) address on each line; correct or remove this one".into();
            return Err(ImportError::Line { line, problem });
        }
        let mut record = Record { kind: Kind::News, ..Record::default() };
        record.set_address(address.to_owned());
        push_limited(&mut records, record.cleaned())?;
    }
    Ok(records)
}

fn push_limited<T>(list: &mut Vec<T>, item: T) -> Result<(), ImportError> {
    list.push(item);
    if list.len() > MAX_RECORDS + table::HEADER_SEARCH_ROWS {
        Err(ImportError::TooManyRecords)
    } else {
        Ok(())
    }
}

/// The first few of a list, for a message.
fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    use crate::domain::text::{clean_line, first_chars};
    let mut shown: Vec<_> =
        items.into_iter().take(21).map(|item| clean_line(first_chars(item.as_ref(), 40))).collect();
    if let Some(last) = shown.get_mut(20) {
        *last = "…".into();
    }
    shown.join(", ")
}
