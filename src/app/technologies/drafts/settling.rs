//! Accepting and rejecting drafts. Each call is one action, and returns what to tell the person.

use super::waiting::{WaitingDraft, waiting};
use crate::app::screening::session::ScreeningSession;
use crate::app::technologies::editor::{Editor, checked_name, edit};
use crate::app::technologies::overview::included_with;
use crate::app::technologies::values::checked_value;
use crate::domain::ids::{DraftId, TechnologyId};
use crate::domain::technology::{DraftOutcome, Drafted, Edit, MODEL_DRAFTED, name_key};
use crate::domain::text::counted;
use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;

/// In the order of the list, so that of two for one field the newer record's stands.
fn chosen(editor: &Editor<'_>, ids: &[DraftId]) -> Result<Vec<WaitingDraft>> {
    let mut drafts = waiting(editor.review)?;
    drafts.retain(|draft| ids.contains(&draft.id));
    for id in ids {
        if !drafts.iter().any(|draft| draft.id == *id) {
            bail!(
                "no draft {id} is waiting, so nothing was saved; look at the list of drafts again"
            );
        }
    }
    Ok(drafts)
}

pub fn accept(session: &mut ScreeningSession, ids: &[DraftId]) -> Result<String> {
    edit(session, |editor| {
        let mut accepting = Accepting::new(editor);
        let mut said = Vec::new();
        for draft in chosen(editor, ids)? {
            said.push(accepting.accept(&draft, &draft.text)?);
        }
        Ok(said.join("\n"))
    })
}

/// With the person's own wording in place of the model's.
pub fn accept_as(session: &mut ScreeningSession, id: DraftId, typed: &str) -> Result<String> {
    edit(session, |editor| {
        let drafts = chosen(editor, &[id])?;
        Accepting::new(editor).accept(&drafts[0], typed)
    })
}

pub fn reject(session: &mut ScreeningSession, ids: &[DraftId]) -> Result<String> {
    edit(session, |editor| {
        let drafts = chosen(editor, ids)?;
        for draft in &drafts {
            editor.settle_draft(draft.id, DraftOutcome::Rejected)?;
        }
        Ok(match &drafts[..] {
            [draft] => format!("Rejected \"{}\".", draft.text),
            _ => format!("Rejected {}.", counted(drafts.len(), "draft")),
        })
    })
}

struct Accepting<'a> {
    editor: &'a Editor<'a>,
    /// The technologies that this action has named, by the key of that name.
    named: FxHashMap<String, TechnologyId>,
}

impl<'a> Accepting<'a> {
    fn new(editor: &'a Editor<'a>) -> Self {
        let named = FxHashMap::default();
        Self { editor, named }
    }

    fn accept(&mut self, draft: &WaitingDraft, typed: &str) -> Result<String> {
        match (&draft.field, draft.technology_id) {
            (Some(field), Some(id)) => self.value(draft, id, field, typed),
            _ => self.technology(draft, typed),
        }
    }

    fn value(
        &self,
        draft: &WaitingDraft,
        id: TechnologyId,
        field: &str,
        typed: &str,
    ) -> Result<String> {
        let editor = self.editor;
        let scheme = &editor.review.settings.technologies;
        let field = scheme
            .field(field)
            .context("its field was removed meanwhile")?;
        let text = checked_value(field, typed)?;
        if text.is_empty() {
            bail!("a draft cannot be accepted as empty; give a value, or reject it");
        }
        let edit = Edit::Set {
            field: field.id.clone(),
            text: text.clone(),
            source: Some(draft.record.key),
            drafted: Some(origin(draft, &text)),
        };
        editor.write(id, &edit)?;
        editor.settle_draft(draft.id, DraftOutcome::AcceptedFor(id))?;
        Ok(format!(
            "{}: {} is {text} ({MODEL_DRAFTED}).",
            draft.technology, field.name
        ))
    }

    /// The other included reports of the record's event are attached with it.
    fn technology(&mut self, draft: &WaitingDraft, typed: &str) -> Result<String> {
        let editor = self.editor;
        let name = checked_name(typed)?;
        let id = match self.named.get(&name_key(&name)) {
            Some(&id) => id,
            None => editor.find_or_make(&name)?,
        };
        self.named.insert(name_key(&name), id);
        let mut records = vec![draft.record.key];
        records.extend(included_with(editor.review, draft.record.key));
        for &record in &records {
            editor.attach(id, record)?;
            let drafted = origin(draft, &name);
            editor.write(id, &Edit::MarkDrafted { record, drafted })?;
        }
        editor.settle_draft(draft.id, DraftOutcome::AcceptedFor(id))?;
        let name = match editor.before.get(id) {
            Some(known) => known.name.clone(),
            None => format!("{name} (new)"),
        };
        let attached = counted(records.len(), "record");
        Ok(format!("{name}: {attached} attached ({MODEL_DRAFTED})."))
    }
}

fn origin(draft: &WaitingDraft, accepted: &str) -> Drafted {
    Drafted {
        model: draft.model.clone(),
        quote: draft.quote.clone(),
        is_edited: accepted != draft.text,
    }
}
