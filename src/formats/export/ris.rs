//! RIS that Zotero, EndNote, Rayyan, Covidence and ASReview all read.

use super::Exported;
use super::cell::cut;
use crate::domain::date::PartialDate;
use crate::domain::decision::Standing;
use crate::domain::record::Kind;
use crate::domain::text::clean_line;
use crate::domain::vote::Voter;
use crate::formats::entry::Entry;
use std::io::{self, Write};

/// EndNote's fields end at about 64,000 characters.
pub const MAX_VALUE: usize = 60_000;
/// Opens the note that says where a record came from.
pub const PROVENANCE: &str = "Lookout record ";
/// The carried column for a reference type that is finer than [`Kind`].
pub const TYPE_COLUMN: &str = "ris_type";
/// Tags that pass through a project as columns. Rayyan mangles any tag that it does not know.
pub const CARRIED_TAGS: &[(&str, &str)] = &[
    ("SN", "issn"),
    ("PB", "publisher"),
    ("LA", "language"),
    ("DB", "database"),
    ("AN", "accession_number"),
];

pub fn type_code(kind: Kind) -> &'static str {
    match kind {
        Kind::News => "NEWS",
        Kind::Paper => "JOUR",
        Kind::Patent => "PAT",
        Kind::Funding => "GRANT",
        Kind::Trial | Kind::Other => "GEN",
    }
}

/// Writes the records and returns how many values were cut.
pub fn write(mut out: impl Write, records: &[Exported], voter: Option<&Voter>) -> io::Result<usize> {
    let mut cuts = 0;
    for record in records {
        for (tag, value) in fields(record, voter) {
            // One physical line a value: a paragraph that began like a tag would split the record.
            let line = clean_line(&value);
            if !line.is_empty() {
                write!(out, "{tag}  - {}\r\n", cut(&line, MAX_VALUE).inspect(|_| cuts += 1).unwrap_or(line))?;
            }
        }
        out.write_all(b"ER  - \r\n\r\n")?;
    }
    Ok(cuts)
}

fn slashed(date: PartialDate) -> String {
    let part = |part: Option<i8>| part.map(|part| format!("{part:02}")).unwrap_or_default();
    format!("{}/{}/{}/", date.year, part(date.month), part(date.day))
}

fn fields(exported: &Exported, voter: Option<&Voter>) -> Vec<(&'static str, String)> {
    let entry = &exported.entry;
    let (record, details) = (&entry.document.record, &entry.document.record.details);
    let carried = |wanted: &str| {
        details.extra.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, v)| v)
    };
    let mut fields =
        vec![("TY", carried(TYPE_COLUMN).map_or(type_code(record.kind), String::as_str).to_owned())];
    let mut add = |tag, value: &str| fields.push((tag, value.to_owned()));
    add("TI", &record.title);
    details.authors.iter().for_each(|author| add("AU", author));
    add("T2", &record.outlet);
    if let Some(date) = record.date {
        add("PY", &date.year.to_string());
        date.month.inspect(|_| add("DA", &slashed(date)));
        // Rayyan would take the access date for the date of an undated record.
        exported
            .found
            .filter(|_| record.kind == Kind::News)
            .inspect(|&found| add("Y2", &slashed(found.into())));
    }
    add("VL", &details.volume);
    add("IS", &details.issue);
    let range = details.pages.split_once('-').filter(|(first, last)| {
        [first, last].iter().all(|page| !page.is_empty() && page.chars().all(char::is_alphanumeric))
    });
    let (first_page, last_page) = range.unwrap_or((&details.pages, ""));
    add("SP", first_page);
    add("EP", last_page);
    add("AB", entry.document.body());
    add("UR", if record.url.is_empty() { &record.link } else { &record.url });
    add("DO", &record.doi);
    for (tag, name) in CARRIED_TAGS {
        carried(name).into_iter().flat_map(|values| values.lines()).for_each(|value| add(tag, value));
    }
    if !record.link.is_empty() && carried("database").is_none() {
        add("DB", "Google News");
    }
    details.keywords.iter().for_each(|keyword| add("KW", keyword));
    keywords(entry).for_each(|keyword| add("KW", &keyword));
    notes(exported, voter).iter().for_each(|note| add("N1", note));
    fields
}

/// Reference managers can filter on keywords.
fn keywords(entry: &Entry) -> impl Iterator<Item = String> {
    let decision = (entry.standing != Standing::Unscreened).then(|| format!("decision:{}", entry.standing));
    let reason = (!entry.reason.is_empty()).then(|| format!("reason:{}", entry.reason));
    let tags = entry.remarks.tags.iter().map(|tag| format!("tag:{tag}"));
    let queries = entry.sighting.queries.iter().map(|query| format!("query:{query}"));
    decision.into_iter().chain(reason).chain(tags).chain(queries)
}

fn notes(exported: &Exported, voter: Option<&Voter>) -> Vec<String> {
    let entry = &exported.entry;
    let mut notes = vec![rayyan_note(entry)];
    notes.extend(entry.remarks.notes.iter().map(|note| note.replace("RAYYAN-", "RAYYAN ")));
    notes.push(provenance(exported, voter));
    // ASReview takes the first label word that it finds in any note.
    notes.iter_mut().for_each(|note| *note = note.replace("ASReview_", "ASReview "));
    let label =
        entry.standing.label().map_or("not_seen", |include| if include { "relevant" } else { "irrelevant" });
    notes.insert(0, format!("ASReview_{label}"));
    notes
}

fn rayyan_note(entry: &Entry) -> String {
    let vote = |(name, standing): &(String, Standing)| {
        let word = match standing {
            Standing::Include => "Included",
            Standing::Exclude => "Excluded",
            Standing::Maybe => "Maybe",
            _ => return None,
        };
        Some(format!("\"{}\"=>\"{word}\"", name.replace(['"', '|'], "'")))
    };
    let votes = entry.screeners.iter().filter_map(vote).collect::<Vec<_>>().join(", ");
    let votes = if votes.is_empty() { votes } else { format!("{{{votes}}}") };
    let tags: Vec<_> =
        entry.remarks.tags.iter().filter(|tag| !tag.contains('|')).map(String::as_str).collect();
    let parts = [
        ("INCLUSION", votes),
        ("LABELS", tags.join(",")),
        ("EXCLUSION-REASONS", entry.reason.replace('|', "/")),
    ];
    let filled = parts.iter().filter(|(_, value)| !value.is_empty());
    filled.map(|(name, value)| format!("RAYYAN-{name}: {value}")).collect::<Vec<_>>().join(" | ")
}

fn provenance(exported: &Exported, voter: Option<&Voter>) -> String {
    let (entry, record) = (&exported.entry, &exported.entry.document.record);
    let Some(identity) = entry.identity else { return String::new() };
    let vote = exported.vote.as_ref().zip(voter).map(|(vote, voter)| {
        format!("{} (model-labelled by {}; prompt: {})", vote.answer, voter.model, voter.instructions)
            .replace('|', "/")
    });
    let parts = [
        ("Duplicate of", identity.duplicate_of.map(|key| key.to_string())),
        ("Type", (record.kind == Kind::Trial).then(|| record.kind.to_string())),
        ("Best page", entry.sighting.min_page.map(|page| page.to_string())),
        ("Google News link", Some(record.link.clone()).filter(|link| !link.is_empty())),
        ("LLM vote", vote),
    ];
    let parts: String =
        parts.into_iter().filter_map(|(name, value)| Some(format!(" | {name}: {}", value?))).collect();
    format!("{PROVENANCE}{}{parts}", identity.key)
}
