//! Decisions that travel inside notes and keywords: ASReview's, Rayyan's and our own.

use super::labels::standing_named;
use crate::domain::decision::{Standing, split_tags};
use crate::domain::text::{clean_line, clean_text};
use crate::formats::entry::{Entry, Identity};
use crate::formats::export::ris::PROVENANCE;
use crate::formats::feed::strip_tags;
use regex::Regex;
use std::sync::LazyLock;

static ASREVIEW: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"ASReview_(relevant|irrelevant|not_seen|prior)\.? ?").expect("a valid pattern")
});
static RAYYAN_VOTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""([^"]*)"\s*=>\s*"([^"]*)""#).expect("a valid pattern"));

pub fn read_note(note: &str, entry: &mut Entry) {
    let note = note.trim();
    if let Some(parts) = note.strip_prefix(PROVENANCE) {
        return read_provenance(parts, entry);
    } else if let Some((name, value)) = note.strip_prefix("asreview_").and_then(|rest| rest.split_once(": "))
    {
        return read_asreview_field(name, value, entry);
    }
    // Zotero wraps notes in HTML.
    let note =
        if note.starts_with("<p") || note.starts_with("<div") { strip_tags(note) } else { note.to_owned() };
    let label = ASREVIEW.captures_iter(&note).find_map(|found| standing_named(&found[1]));
    if entry.standing == Standing::Unscreened {
        entry.standing = label.unwrap_or_default();
    }
    let note = ASREVIEW.replace_all(&note, "");
    let mut parts = note.split("RAYYAN-");
    let mut own_words = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (part, rest) = part.split_once(" | ").unwrap_or((part, ""));
        match part.split_once(':') {
            Some(("INCLUSION", votes)) => entry.screeners.extend(
                (RAYYAN_VOTE.captures_iter(votes))
                    .filter_map(|vote| Some((clean_line(&vote[1]), standing_named(&vote[2])?))),
            ),
            Some(("LABELS", labels)) => split_tags(labels).into_iter().for_each(|tag| add_tag(tag, entry)),
            Some(("EXCLUSION-REASONS", reasons)) if entry.reason.is_empty() => {
                entry.reason = clean_line(reasons)
            }
            Some(("EXCLUSION-REASONS", _)) => {}
            _ => own_words.extend(["RAYYAN-", part]),
        }
        own_words.push_str(rest);
    }
    add_note(own_words.trim_end().trim_end_matches(" |"), entry);
}

fn add_note(note: &str, entry: &mut Entry) {
    entry.remarks.notes.extend(Some(clean_text(note)).filter(|note| !note.is_empty()));
}

pub fn add_tag(tag: String, entry: &mut Entry) {
    if !entry.remarks.tags.contains(&tag) {
        entry.remarks.tags.push(tag);
    }
}

/// ASReview writes its other columns as `asreview_name: <JSON>`.
fn read_asreview_field(name: &str, value: &str, entry: &mut Entry) {
    if name == "note" {
        add_note(
            &serde_json::from_str::<Option<String>>(value).unwrap_or(Some(value.into())).unwrap_or_default(),
            entry,
        );
    } else if let Some(tag) = name.strip_prefix("tag_").filter(|_| matches!(value, "1" | "1.0" | "true")) {
        add_tag(clean_line(tag), entry);
    }
}

fn read_provenance(parts: &str, entry: &mut Entry) {
    let mut parts = parts.split(" | ");
    entry.identity =
        parts.next().and_then(|key| key.parse().ok()).map(|key| Identity { key, duplicate_of: None });
    for (name, value) in parts.filter_map(|part| part.split_once(": ")) {
        match (name, &mut entry.identity) {
            ("Duplicate of", Some(identity)) => identity.duplicate_of = value.parse().ok(),
            ("Type", _) => entry.document.record.kind = value.parse().unwrap_or_default(),
            ("Best page", _) => entry.sighting.min_page = value.parse().ok(),
            ("Google News link", _) => value.clone_into(&mut entry.document.record.link),
            _ => {}
        }
    }
}

pub fn read_keyword(keyword: String, entry: &mut Entry) {
    match keyword.split_once(':').map(|(name, value)| (name, clean_line(value))) {
        Some(("decision", value)) if standing_named(&value).is_some() => {
            entry.standing = standing_named(&value).unwrap_or_default();
        }
        Some(("reason", reason)) => entry.reason = reason,
        Some(("tag", tag)) => add_tag(tag, entry),
        Some(("query", query)) => entry.sighting.add(&query.into(), None),
        _ => entry.document.record.details.keywords.push(keyword),
    }
}
