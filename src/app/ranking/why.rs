//! The explanation of a record's rank.

use serde::Serialize;

/// Why a record is where it is in the queue.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Why {
    pub terms_for: Vec<String>,
    pub terms_against: Vec<String>,
    pub nearest_includes: Vec<String>,
}

impl Why {
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let mut lines = vec![
            ("For", self.terms_for.join(", ")),
            ("Against", self.terms_against.join(", ")),
        ];
        lines.retain(|(_, terms)| !terms.is_empty());
        for title in &self.nearest_includes {
            lines.push(("Like", title.clone()));
        }
        if lines.is_empty() {
            lines.push((
                "Why",
                "nothing has been learnt yet, so this is the searches' order".into(),
            ));
        }
        lines
    }
}
