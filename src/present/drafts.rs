//! An LLM's drafts as both front ends show them.

use super::table::{Cell, Column, Tabular};
use crate::app::technologies::drafts::WaitingDraft;
use crate::domain::text::counted;

impl Tabular for WaitingDraft {
    fn columns() -> Vec<Column> {
        vec![
            Column::new("Name"),
            Column::new("Field"),
            Column::main("Draft"),
            Column::optional("In the table"),
            Column::new("Record"),
        ]
    }

    fn cells(&self) -> Vec<Cell> {
        vec![
            Cell::text(&self.technology),
            Cell::text(&self.label),
            Cell::text(&self.text),
            Cell::text(&self.present),
            Cell::Number(self.record.key.0),
        ]
    }
}

/// What a person needs in order to judge it, a line for each thing.
pub fn details(draft: &WaitingDraft) -> Vec<String> {
    let mut proposed = format!("{}: {}", draft.label, draft.text);
    if !draft.present.is_empty() {
        proposed += &format!(" (in place of {})", draft.present);
    }
    if draft.field.is_none() {
        proposed += match draft.technology_id {
            Some(_) => " (known; the record would be attached)",
            None => " (new)",
        };
    }
    if draft.values_to_follow > 0 {
        let values = counted(draft.values_to_follow, "value");
        proposed += &format!(", with {values} to judge afterwards");
    }
    let record = &draft.record;
    let mut source = vec![format!("Record {}", record.key)];
    source.extend(record.date.map(|date| date.to_string()));
    source.push(record.title.clone());
    vec![proposed, format!("“{}”", draft.quote), source.join(" · ")]
}
