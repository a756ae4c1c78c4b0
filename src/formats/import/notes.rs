//! Decisions that travel inside notes and keywords: ASReview's, Rayyan's and our own.

use super::contents::Oddities;
use super::labels::{edited_decision, standing_named};
use crate::domain::decision::{Standing, split_tags};
use crate::domain::text::{clean_line, clean_text};
use crate::formats::entry::{Entry, Identity, Writer};
use crate::formats::export::ris::PROVENANCE;
use regex::Regex;
use std::sync::LazyLock;

pub const UNREAD_DECISION: &str =
    "a note or keyword gives a decision in words that Lookout does not know; it was not read";
pub const DECISIONS_DIFFER: &str = "notes and keywords give different decisions, so none was read";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static ASREVIEW: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"ASReview_(relevant|irrelevant|not_seen|prior)\.? ?"));
static RAYYAN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)RAYYAN-(INCLUSION|LABELS|EXCLUSION-REASONS):(.*?)(?: \| |$)"));
static RAYYAN_VOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]*)"\s*=>\s*"([^"]*)""#));
static WRAPPED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^<(?:p|div)(?: [^<>]*)?>.*</(?:p|div)>$"));
static PARAGRAPH: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?(?:p|div|br)(?: [^<>]*)?/?>"));

/// A note without the paragraphs that Zotero wraps it in. Anything else in angle brackets is the user's.
pub fn unwrapped(note: &str) -> String {
    if WRAPPED.is_match(note.trim()) {
        html_escape::decode_html_entities(&PARAGRAPH.replace_all(note, "\n")).into_owned()
    } else {
        note.to_owned()
    }
}

pub fn has_rayyan_part(note: &str) -> bool {
    RAYYAN.is_match(note)
}

pub fn is_provenance(note: &str) -> bool {
    provenance_key(note).is_some()
}

fn provenance_key(note: &str) -> Option<i64> {
    note.trim()
        .strip_prefix(PROVENANCE)?
        .split(" | ")
        .next()?
        .parse()
        .ok()
}

/// What one record's notes and keywords say of its decision.
#[derive(Default)]
pub struct Notes {
    decisions: Vec<Standing>,
    has_unread: bool,
}

impl Notes {
    pub fn read(&mut self, note: &str, entry: &mut Entry) {
        let note = note.trim();
        if let Some(key) = provenance_key(note) {
            read_provenance(key, note, entry);
        } else if !read_asreview_field(note, entry) {
            self.decisions.extend(
                ASREVIEW
                    .captures_iter(note)
                    .filter_map(|found| standing_named(&found[1])),
            );
            let note = ASREVIEW.replace_all(note, "");
            for part in RAYYAN.captures_iter(&note) {
                self.read_rayyan(&part[1], &part[2], entry);
            }
            if RAYYAN.is_match(&note) {
                add_note(
                    RAYYAN
                        .replace_all(&note, "")
                        .trim_end()
                        .trim_end_matches(" |"),
                    entry,
                );
            } else {
                add_note(&note, entry);
            }
        }
    }

    fn read_rayyan(&mut self, name: &str, value: &str, entry: &mut Entry) {
        if name == "INCLUSION" {
            for vote in RAYYAN_VOTE.captures_iter(value) {
                match standing_named(&vote[2]) {
                    Some(Standing::Unscreened) => {}
                    Some(said) => entry.screeners.push((clean_line(&vote[1]), said)),
                    None => self.has_unread = true,
                }
            }
        } else if name == "LABELS" {
            for tag in split_tags(value) {
                add_tag(tag, entry);
            }
        } else if entry.reason.is_empty() {
            entry.reason = clean_line(value);
        }
    }

    pub fn read_keyword(&mut self, keyword: String, entry: &mut Entry) {
        let (name, value) = keyword.split_once(':').unwrap_or_default();
        let value = clean_line(value);
        match (name, standing_named(&value)) {
            ("decision", Some(said)) => self.decisions.push(said),
            ("reason", _) => entry.reason = value,
            ("tag", _) => add_tag(value, entry),
            ("query", _) => entry.hits_of_queries.add(&value.into(), None),
            _ => {
                self.has_unread |= name == "decision";
                entry.document.record.details.keywords.push(keyword);
            }
        }
    }

    /// Gives the entry the decision that was found, unless it has one from a column.
    pub fn finish(self, entry: &mut Entry, oddities: &mut Oddities) {
        let line = entry.line.unwrap_or(0);
        if self.has_unread {
            oddities.note(line, UNREAD_DECISION);
        }
        if entry.standing == Standing::Unscreened {
            match edited_decision(self.decisions, entry.screeners_standing()) {
                Some(standing) => entry.standing = standing,
                None => oddities.note(line, DECISIONS_DIFFER),
            }
        }
    }
}

pub fn add_note(note: &str, entry: &mut Entry) {
    let note = clean_text(note);
    if !note.is_empty() {
        entry.remarks.notes.push(note);
    }
}

pub fn add_tag(tag: String, entry: &mut Entry) {
    if !tag.is_empty() && !entry.remarks.tags.contains(&tag) {
        entry.remarks.tags.push(tag);
    }
}

/// ASReview writes its other columns as `asreview_name: <JSON>`. Says whether the note is one.
fn read_asreview_field(note: &str, entry: &mut Entry) -> bool {
    let Some((name, value)) = note
        .strip_prefix("asreview_")
        .and_then(|rest| rest.split_once(": "))
    else {
        return false;
    };
    let json = serde_json::from_str::<serde_json::Value>(value);
    if name == "note" {
        add_note(
            json.as_ref()
                .map_or(value, |json| json.as_str().unwrap_or_default()),
            entry,
        );
    } else if let Some(tag) = name.strip_prefix("tag_") {
        if matches!(value, "1" | "1.0" | "true") {
            add_tag(clean_line(tag), entry);
        }
    } else {
        return json.is_ok();
    }
    true
}

fn read_provenance(key: i64, note: &str, entry: &mut Entry) {
    let mut identity = Identity {
        key,
        duplicate_of: None,
    };
    for (name, value) in note.split(" | ").filter_map(|part| part.split_once(": ")) {
        match name {
            "Duplicate of" => identity.duplicate_of = value.parse().ok(),
            "Type" => entry.document.record.kind = value.parse().unwrap_or_default(),
            "Best page" => entry.hits_of_queries.min_page = value.parse().ok(),
            "Google News link" => value.clone_into(&mut entry.document.record.link),
            "Resolved by" => entry.resolved_by = Some(clean_line(value)),
            _ => {}
        }
    }
    entry.identity = Some(identity);
    entry.writer = Writer::Lookout;
}
