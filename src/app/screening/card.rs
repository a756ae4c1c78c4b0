//! One story with all that a screener is shown of it.

use super::shown::Shown;
use crate::app::project::review::Review;
use crate::app::project::versions::{Change, changes_of};
use crate::app::project::wording::local_day;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::record::{Document, Kind, Record, TextStatus};
use crate::domain::text::{counted, digest};
use crate::domain::vote::{Vote, voted_text};
use crate::store::Note;
use anyhow::Result;
use serde::Serialize;

const COPIES_SHOWN: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Card {
    pub key: RecordId,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub title: String,
    /// Outlet, date and authors on one line.
    pub source: String,
    pub address: String,
    pub text: String,
    /// `None` where there is no page to fetch.
    pub text_status: Option<TextStatus>,
    pub text_detail: String,
    pub keywords: Vec<String>,
    /// Identifiers and facts, such as a trial's phase.
    pub facts: Vec<Fact>,
    /// What newer versions have changed, oldest change first.
    pub changes: Vec<Change>,
    pub copies: Vec<Copy>,
    pub found_by: String,
    pub decision: Standing,
    pub reason: String,
    /// Who said what, as far as this screener may know.
    pub verdicts: Vec<String>,
    pub notes: Vec<Note>,
    pub tags: Vec<String>,
    pub vote: Option<ShownVote>,
    #[serde(skip)]
    pub shown: Shown,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fact {
    pub name: &'static str,
    pub value: String,
}

impl Fact {
    pub(super) fn all_of(record: &Record) -> Vec<Self> {
        record
            .fact_lines()
            .into_iter()
            .map(|(name, value)| Self { name, value })
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Copy {
    pub key: RecordId,
    pub outlet: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShownVote {
    pub model: String,
    #[serde(flatten)]
    pub vote: Vote,
    pub quote_is_in_text: bool,
}

impl std::fmt::Display for ShownVote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} (model-labelled by {})", self.vote.answer, self.model)?;
        match (self.vote.quote.as_str(), self.quote_is_in_text) {
            ("", _) => Ok(()),
            (quote, true) => write!(f, ": “{quote}”"),
            (quote, false) => write!(f, "; its quote is NOT in the text: “{quote}”"),
        }
    }
}

pub fn source_line(record: &Record) -> String {
    let authors = &record.details.authors;
    let by = authors
        .iter()
        .take(3)
        .cloned()
        .chain((authors.len() > 3).then(|| "et al.".into()))
        .collect::<Vec<_>>()
        .join("; ");
    let parts = [
        record.outlet.clone(),
        record.date.map(|date| date.to_string()).unwrap_or_default(),
        by,
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" · ")
}

pub fn address(document: &Document) -> String {
    let record = &document.record;
    let by_doi = if record.doi.starts_with("10.") {
        format!("https://doi.org/{}", record.doi)
    } else {
        String::new()
    };
    [&record.url, &by_doi, &record.link]
        .into_iter()
        .find(|address| !address.is_empty())
        .cloned()
        .unwrap_or_default()
}

impl Card {
    pub fn new(review: &Review, story: RecordId) -> Result<Self> {
        let (project, document, decision) = (
            &review.project,
            review.document(story)?,
            review.standing(story),
        );
        let mut copies = Vec::new();
        for &key in review.groups.copies(story).iter().take(COPIES_SHOWN) {
            copies.extend(project.document(key)?.map(|copy| Copy {
                key,
                title: copy.record.heading().to_owned(),
                outlet: copy.record.outlet,
            }));
        }
        let hits_of_queries = review
            .query_hits(Some(story))?
            .remove(&story)
            .unwrap_or_default();
        let page = hits_of_queries
            .min_page
            .map(|page| format!(" (best page {page})"))
            .unwrap_or_default();
        let found_by = match (
            project.recommendation(story)?,
            hits_of_queries.queries.len(),
        ) {
            (Some((score, properties)), _) => {
                format!("routing, with a score of {score:.2} ({properties})")
            }
            (None, 0) => String::new(),
            (None, count) => {
                format!(
                    "{}{page}: {}",
                    counted(count, "query"),
                    hits_of_queries.queries.join("; ")
                )
            }
        };
        // Seen before deciding, a vote would sway the screener.
        let mut vote = None;
        if let Some(voter) = review
            .settings
            .voter
            .as_ref()
            .filter(|_| review.settings.show_votes || decision.was_read())
        {
            let text = voted_text(&document);
            let shown = |vote: Vote| ShownVote {
                model: voter.model.clone(),
                quote_is_in_text: vote.quotes(&text),
                vote,
            };
            vote = project
                .votes(voter, Some(digest(&text)))?
                .into_values()
                .next()
                .map(shown);
        }
        let agreed = review
            .settled
            .standing(story)
            .verdict()
            .filter(|_| decision.was_read());
        let has_status = document.record.has_page() || document.text.status != TextStatus::NotTried;
        Ok(Self {
            key: story,
            kind: document.record.kind,
            changes: changes_of(project, &review.groups, story)?,
            facts: Fact::all_of(&document.record),
            title: document.record.heading().to_owned(),
            source: source_line(&document.record),
            address: address(&document),
            text: document.body().to_owned(),
            text_status: has_status.then_some(document.text.status),
            text_detail: document.text.detail,
            keywords: document.record.details.keywords,
            copies,
            found_by,
            decision,
            reason: review.ledger.reason(story).to_owned(),
            verdicts: review
                .ledger
                .verdicts(story)
                .into_iter()
                .chain(agreed.map(|verdict| format!("agreed: {verdict}")))
                .collect(),
            notes: review.annotations.notes_on(story).to_vec(),
            tags: review.annotations.tags_on(story).to_vec(),
            vote,
            shown: Shown::now(review, story),
        })
    }

    pub fn own_note(&self, reviewer: &str) -> String {
        self.notes
            .iter()
            .filter(|note| note.reviewer == reviewer)
            .map(|note| note.text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn text_label(&self) -> String {
        match (self.text_status, self.text_detail.as_str()) {
            (None, _) if self.text.is_empty() => "title only".into(),
            (None, _) => "abstract".into(),
            (Some(status), "") => status.label().into(),
            (Some(status), detail) => format!("{}: {detail}", status.label()),
        }
    }

    /// What has been said about the story, to show above its text.
    pub fn remarks(&self) -> Vec<(&'static str, String)> {
        let decided = (self.decision != Standing::Unscreened)
            .then(|| format!("{} · {}", self.decision, self.verdicts.join(", ")));
        let outlets = self.copies.iter().map(|copy| {
            if copy.outlet.is_empty() {
                format!("record {}", copy.key)
            } else {
                copy.outlet.clone()
            }
        });
        let changes: Vec<_> = self
            .changes
            .iter()
            .map(|change| format!("{change} (seen {})", local_day(change.seen)))
            .collect();
        let lines = [
            ("Changed", changes.join("; ")),
            ("Also in", outlets.collect::<Vec<_>>().join("; ")),
            ("Decision", decided.unwrap_or_default()),
            ("Tags", self.tags.join(", ")),
            (
                "LLM vote",
                self.vote
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            ),
        ];
        let notes = self.notes.iter().map(|note| {
            (
                "Note",
                format!("{} ({})", note.text.replace('\n', " / "), note.reviewer),
            )
        });
        lines
            .into_iter()
            .chain(notes)
            .filter(|(_, value)| !value.is_empty())
            .collect()
    }

    pub fn fact_lines(&self) -> Vec<(&'static str, String)> {
        self.facts
            .iter()
            .map(|fact| (fact.name, fact.value.clone()))
            .collect()
    }

    /// Where the story came from, to show below its text.
    pub fn provenance(&self) -> Vec<(&'static str, String)> {
        let lines = [
            ("Keywords", self.keywords.join("; ")),
            ("Found by", self.found_by.clone()),
        ];
        lines
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .collect()
    }
}
