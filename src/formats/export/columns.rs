//! The columns of exported records and of the search documentation.

use super::Exported;
use super::cell::Cell;
use crate::domain::decision::Standing;
use crate::domain::fields::Field;
use crate::domain::record::{Record, TextStatus};
use crate::domain::search::{Outcome, SearchEntry};
use crate::domain::vote::Voter;
use rustc_hash::FxHashSet;

/// `key` comes first because a byte order mark spoils the first header for ASReview.
pub const OWN_COLUMNS: [&str; 35] = [
    "key",
    "title",
    "authors",
    "journal",
    "date",
    "year",
    "url",
    "link",
    "doi",
    "abstract",
    "fulltext",
    "text_status",
    "rank",
    "score",
    "min_page",
    "appearances",
    "queries",
    "decision",
    "included",
    "reason",
    "tags",
    "notes",
    "type",
    "volume",
    "issue",
    "pages",
    "keywords",
    "openalex_id",
    "author_ids",
    "referenced_works",
    "duplicate_of",
    "llm_vote_model_labelled",
    "llm_quote",
    "llm_model",
    "llm_prompt",
];
const VOTE_COLUMNS: usize = 4;
const USUAL_COLUMNS: usize = OWN_COLUMNS.len() - VOTE_COLUMNS - 1;
pub const RESOLVED_BY_COLUMN: &str = "resolved_by";
/// Followed by a screener's name, it heads that screener's own decisions.
pub const SCREENER_PREFIX: &str = "decision:";

/// The columns that one set of records needs.
pub struct RecordColumns<'a> {
    voter: Option<&'a Voter>,
    /// ASReview refuses a table with a `duplicate_of` column, so it is there only when asked for.
    with_duplicates: bool,
    with_resolutions: bool,
    facts: Vec<Field>,
    screeners: Vec<&'a str>,
    carried: Vec<&'a str>,
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = FxHashSet::default();
    names
        .map(String::as_str)
        .filter(|name| seen.insert(*name))
        .collect()
}

fn joined(items: &[String]) -> Cell<'static> {
    items
        .iter()
        .map(|item| item.replace(';', ","))
        .collect::<Vec<_>>()
        .join("; ")
        .into()
}

/// A carried column that has a fact's very name shares its column.
fn fact_cell(record: &Record, field: Field) -> Cell<'_> {
    let fact = record.details.facts.get(&field).map(String::as_str);
    fact.or_else(|| record.details.carried(field.column()))
        .into()
}

impl<'a> RecordColumns<'a> {
    pub fn new(records: &'a [Exported], voter: Option<&'a Voter>, with_duplicates: bool) -> Self {
        let entries = || records.iter().map(|record| &record.entry);
        let details = || entries().map(|entry| &entry.document.record.details);
        let is_needed = |field: &Field| {
            field.definition().is_always_exported
                || details().any(|details| details.facts.contains_key(field))
        };
        let facts: Vec<Field> = Field::facts().filter(is_needed).collect();
        let mut carried = distinct(
            details()
                .flat_map(|details| &details.extra)
                .map(|(name, _)| name),
        );
        carried.retain(|&name| facts.iter().all(|field| field.column() != name));
        let screeners = distinct(
            entries()
                .flat_map(|entry| &entry.screeners)
                .map(|(name, _)| name),
        );
        let with_resolutions = entries().any(|entry| entry.resolved_by.is_some());
        Self {
            voter,
            with_duplicates,
            with_resolutions,
            facts,
            screeners,
            carried,
        }
    }

    pub fn header(&self) -> Vec<String> {
        let mut names = OWN_COLUMNS[..USUAL_COLUMNS].to_vec();
        names.extend(self.facts.iter().map(|field| field.column()));
        if self.with_duplicates {
            names.push(OWN_COLUMNS[USUAL_COLUMNS]);
        }
        if self.voter.is_some() {
            names.extend(&OWN_COLUMNS[USUAL_COLUMNS + 1..]);
        }
        if self.with_resolutions {
            names.push(RESOLVED_BY_COLUMN);
        }
        let mut header: Vec<String> = names.into_iter().map(str::to_owned).collect();
        header.extend(
            self.screeners
                .iter()
                .map(|name| format!("{SCREENER_PREFIX}{name}")),
        );
        header.extend(self.carried.iter().map(|&name| name.to_owned()));
        header
    }

    pub fn row(&self, exported: &'a Exported) -> Vec<Cell<'a>> {
        let entry = &exported.entry;
        let record = &entry.document.record;
        let text = &entry.document.text;
        let details = &record.details;
        let word = |standing: Standing| {
            Cell::from((standing != Standing::Unscreened).then(|| <&str>::from(standing)))
        };
        let has_status = record.has_page() || text.status != TextStatus::NotTried;
        let mut row = vec![
            entry.identity.map(|identity| identity.key).into(),
            (&record.title).into(),
            joined(&details.authors),
            (&record.outlet).into(),
            record.date.map(|date| date.to_string()).into(),
            record.year().map(i64::from).into(),
            (&record.url).into(),
            (&record.link).into(),
            (&record.doi).into(),
            (&record.summary).into(),
            (&text.body).into(),
            has_status.then(|| <&str>::from(text.status)).into(),
            exported.rank.into(),
            exported.score.map_or(Cell::Empty, |score| {
                Cell::Number((f64::from(score) * 1e4).round() / 1e4)
            }),
            entry.hits_of_queries.min_page.map(i64::from).into(),
            Some(entry.hits_of_queries.queries.len())
                .filter(|&count| count > 0)
                .into(),
            entry.hits_of_queries.queries.join("\n").into(),
            word(entry.standing),
            entry.standing.label().map(i64::from).into(),
            (&entry.reason).into(),
            joined(&entry.remarks.tags),
            entry.remarks.notes.join("\n").into(),
            <&str>::from(record.kind).into(),
            (&details.volume).into(),
            (&details.issue).into(),
            (&details.pages).into(),
            joined(&details.keywords),
            (&details.work_id).into(),
            joined(&details.author_ids),
            joined(&details.references),
        ];
        row.extend(self.facts.iter().map(|&field| fact_cell(record, field)));
        if self.with_duplicates {
            row.push(
                entry
                    .identity
                    .and_then(|identity| identity.duplicate_of)
                    .into(),
            );
        }
        match (self.voter, &exported.vote) {
            (Some(voter), Some(vote)) => {
                row.extend(
                    [
                        vote.answer.into(),
                        &*vote.quote,
                        &*voter.model,
                        &*voter.instructions,
                    ]
                    .map(Cell::from),
                );
            }
            (Some(_), None) => row.extend(vec![Cell::Empty; VOTE_COLUMNS]),
            (None, _) => {}
        }
        if self.with_resolutions {
            row.push(entry.resolved_by.as_ref().into());
        }
        let said = |wanted: &&str| {
            entry
                .screeners
                .iter()
                .find(|(name, _)| name == wanted)
                .map(|(_, said)| *said)
        };
        row.extend(
            self.screeners
                .iter()
                .map(|name| word(said(name).unwrap_or_default())),
        );
        row.extend(
            self.carried
                .iter()
                .map(|name| Cell::from(details.carried(name))),
        );
        row
    }
}

pub const SEARCH_COLUMNS: [&str; 14] = [
    "query",
    "searched_at",
    "from",
    "to",
    "edition",
    "results",
    "retrieved",
    "new_unique",
    "outcome",
    "source",
    "run",
    "max",
    "query_as_sent",
    "note",
];

pub fn search_row(search: &SearchEntry) -> Vec<Cell<'_>> {
    let note = if search.outcome.is_some() {
        search.note.as_str()
    } else {
        "not sent: the run had not reached it"
    };
    vec![
        (&search.query).into(),
        format!("{:.0}", search.searched_at).into(),
        search.window.map(|window| window.from.to_string()).into(),
        search.window.map(|window| window.to.to_string()).into(),
        (&search.edition).into(),
        search.results.into(),
        search.retrieved.into(),
        search.new_unique.into(),
        <&str>::from(search.outcome.unwrap_or(Outcome::Failed)).into(),
        search.source.label().into(),
        search.run.0.into(),
        Some(search.max).filter(|&max| max > 0).into(),
        (&search.sent).into(),
        note.into(),
    ]
}
