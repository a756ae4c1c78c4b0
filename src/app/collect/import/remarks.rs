//! A file's notes and tags. What a record has, or had until a screener removed it, is not added again.

use super::Import;
use super::records::FileRow;
use super::summary::Imported;
use crate::domain::groups::Groups;
use crate::domain::ids::RecordId;
use crate::domain::text::clean_line;
use crate::formats::export::cell::CUT_MARK;
use crate::store::{By, Note, Tag};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// What people put between an old remark and a new one in the same cell.
const SENTENCE_ENDS: [char; 5] = ['.', ';', '|', '!', '?'];
const MOST_ADDED_SENTENCES: usize = 20;

#[derive(Default)]
pub(super) struct Plan {
    notes: Vec<Note>,
    tags: Vec<Tag>,
    /// What other imports brought, to be stored under this one too.
    shared_notes: Vec<Note>,
    shared_tags: Vec<Tag>,
}

impl Plan {
    pub fn shares_any(&self) -> bool {
        !self.shared_notes.is_empty() || !self.shared_tags.is_empty()
    }

    pub fn store(&self, import: &Import<'_>) -> Result<()> {
        for note in self.shared_notes.iter().chain(&self.notes) {
            import.project.add_note(note, By::Import(import.id))?;
        }
        for tag in self.shared_tags.iter().chain(&self.tags) {
            import.project.add_tag(tag, By::Import(import.id))?;
        }
        Ok(())
    }
}

/// The remarks on one record and its copies, by the form in which they are compared.
/// Each comes with what an import stored of it, where that still stands.
#[derive(Default)]
struct Known {
    lines: FxHashMap<String, Vec<Note>>,
    tags: FxHashMap<String, Vec<Tag>>,
}

pub(super) fn plan(
    import: &Import<'_>,
    groups: &Groups,
    rows: &[FileRow],
    summary: &mut Imported,
) -> Result<Plan> {
    let mut plan = Plan::default();
    if rows
        .iter()
        .all(|row| row.remarks.notes.is_empty() && row.remarks.tags.is_empty())
    {
        return Ok(plan);
    }
    let mut known = load(import, groups)?;
    for row in rows {
        let known = known.entry(groups.kept(row.record)).or_default();
        let reviewer = || import.importer.to_owned();
        let mut lines = Vec::new();
        for line in row.remarks.notes.iter().flat_map(|note| note.lines()) {
            if let Some(new) = known.new_part(line, &mut plan.shared_notes) {
                lines.push(new);
            }
        }
        if !lines.is_empty() {
            summary.notes += 1;
            plan.notes.push(Note {
                record: row.record,
                reviewer: reviewer(),
                text: lines.join("\n"),
            });
        }
        let tags_before = plan.tags.len();
        for name in &row.remarks.tags {
            match known.tags.insert(name.to_lowercase(), Vec::new()) {
                Some(imported) => plan.shared_tags.extend(imported),
                None => plan.tags.push(Tag {
                    record: row.record,
                    reviewer: reviewer(),
                    name: name.clone(),
                }),
            }
        }
        summary.tags += usize::from(plan.tags.len() > tags_before);
    }
    Ok(plan)
}

fn load(import: &Import<'_>, groups: &Groups) -> Result<FxHashMap<RecordId, Known>> {
    let project = import.project;
    let only = if import.is_blind {
        Some(import.importer)
    } else {
        None
    };
    let mut known: FxHashMap<RecordId, Known> = FxHashMap::default();
    let notes = project.notes(only)?;
    let mut standing = FxHashSet::default();
    for note in &notes {
        standing.extend(
            note.text
                .lines()
                .map(|line| (note.record, &note.reviewer, line)),
        );
    }
    let mut imported = FxHashSet::default();
    let logged = project.logged_notes(only)?;
    for version in &logged {
        let note = &version.remark;
        let known = known.entry(groups.kept(note.record)).or_default();
        known.add_note(note, &note.text, &[]);
        for line in note.text.lines() {
            let signed_line = (note.record, &note.reviewer, line);
            if version.is_imported
                && standing.contains(&signed_line)
                && imported.insert(signed_line)
            {
                known.add_note(note, line, &[line_of(note, line)]);
            } else {
                known.add_note(note, line, &[]);
            }
        }
    }
    // RIS gives a whole note on one line.
    for note in notes.iter().filter(|note| note.text.contains('\n')) {
        let mut shared = Vec::new();
        for line in note.text.lines() {
            if imported.contains(&(note.record, &note.reviewer, line)) {
                shared.push(line_of(note, line));
            }
        }
        known
            .entry(groups.kept(note.record))
            .or_default()
            .add_note(note, &note.text, &shared);
    }
    for logged in project.logged_tags(only)? {
        let tag = logged.remark;
        let known = known.entry(groups.kept(tag.record)).or_default();
        let imported = known.tags.entry(tag.name.to_lowercase()).or_default();
        if logged.is_imported {
            imported.push(tag);
        }
    }
    Ok(known)
}

fn line_of(note: &Note, line: &str) -> Note {
    Note {
        text: line.to_owned(),
        ..note.clone()
    }
}

impl Known {
    /// Exports sign a note where several people wrote on the record.
    fn add_note(&mut self, note: &Note, text: &str, imported: &[Note]) {
        for form in [
            comparable(text),
            comparable(&format!("{}: {text}", note.reviewer)),
        ] {
            self.lines
                .entry(form)
                .or_default()
                .extend_from_slice(imported);
        }
    }

    /// The line, less any known remark that it starts with. From now on it is known.
    fn new_part<'a>(&mut self, line: &'a str, shared: &mut Vec<Note>) -> Option<&'a str> {
        if self.knows(line, shared) {
            return None;
        }
        let new = self.after_known_start(line, shared).unwrap_or(line);
        if self.knows(new, shared) {
            return None;
        }
        self.lines.insert(comparable(new), Vec::new());
        Some(new)
    }

    /// If so, moves what imports stored of the text to `shared`.
    fn knows(&mut self, text: &str, shared: &mut Vec<Note>) -> bool {
        let form = comparable(text);
        if let Some(imported) = self.lines.get_mut(&form) {
            shared.append(imported);
            return true;
        }
        form.strip_suffix(CUT_MARK)
            .is_some_and(|start| self.lines.keys().any(|known| known.starts_with(start)))
    }

    /// Only a whole sentence counts as known: "no" is not the start of "no abstract".
    fn after_known_start<'a>(&mut self, line: &'a str, shared: &mut Vec<Note>) -> Option<&'a str> {
        for (at, mark) in line
            .rmatch_indices(SENTENCE_ENDS)
            .take(MOST_ADDED_SENTENCES)
        {
            let (start, rest) = line.split_at(at + mark.len());
            if rest.starts_with(' ')
                && (self.knows(start, shared) || self.knows(&line[..at], shared))
            {
                return Some(rest.trim());
            }
        }
        None
    }
}

/// RIS exports blank the hyphen and the underscore in other tools' markers.
fn comparable(text: &str) -> String {
    clean_line(
        &text
            .replace("RAYYAN-", "RAYYAN ")
            .replace("ASReview_", "ASReview "),
    )
    .to_lowercase()
}
