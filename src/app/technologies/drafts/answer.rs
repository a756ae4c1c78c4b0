//! Keeping, of the model's answer, only what a quotation bears out and a field can hold.

use super::question::{Excerpt, NAME_KEY, Question};
use crate::app::technologies::editor::checked_name;
use crate::app::technologies::values::checked_value;
use crate::domain::technology::{Proposal, TechnologyField, name_key};
use crate::domain::text::clean_line;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How many proposals were dropped, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Dropped {
    /// The quotation is missing, or is not in the record.
    pub unquoted: usize,
    /// The value does not fit its field.
    pub unfit: usize,
    /// They are values of a technology for which no name was kept.
    pub nameless: usize,
}

/// A model with no schema to follow may give a number for a text, or null for either.
#[derive(Deserialize)]
struct Said {
    #[serde(default)]
    value: Value,
    quote: Option<String>,
}

/// `None` if the reply is not the JSON object that was asked for.
pub fn read(
    reply: &str,
    question: &Question<'_>,
    excerpt: &Excerpt,
    dropped: &mut Dropped,
) -> Option<Vec<Proposal>> {
    let answer: Map<String, Value> = serde_json::from_str(reply).ok()?;
    let mut asked: Vec<Option<&TechnologyField>> = Vec::new();
    if question.technology.is_none() {
        asked.push(None);
    }
    asked.extend(question.fields.iter().copied().map(Some));
    let mut proposals = Vec::new();
    let mut has_an_asked_key = answer.is_empty();
    for field in asked {
        let wanted = name_key(field.map_or(NAME_KEY, |field| &field.name));
        if let Some((_, said)) = answer.iter().find(|(key, _)| name_key(key) == wanted) {
            has_an_asked_key = true;
            proposals.extend(checked(said, field, excerpt, dropped));
        }
    }
    if !has_an_asked_key {
        return None;
    }
    if question.technology.is_none() && proposals.iter().all(|kept| kept.field.is_some()) {
        dropped.nameless += proposals.len();
        proposals.clear();
    }
    Some(proposals)
}

/// With no field, it is the technology's name.
fn checked(
    said: &Value,
    field: Option<&TechnologyField>,
    excerpt: &Excerpt,
    dropped: &mut Dropped,
) -> Option<Proposal> {
    let said = Said::deserialize(said).unwrap_or_else(|_| Said {
        value: said.clone(),
        quote: None,
    });
    let text = match said.value {
        Value::Null => return None,
        Value::String(text) => clean_line(&text),
        Value::Number(number) => number.to_string(),
        Value::Bool(_) | Value::Array(_) | Value::Object(_) => {
            dropped.unfit += 1;
            return None;
        }
    };
    if text.is_empty() {
        return None;
    }
    let quote = clean_line(&said.quote.unwrap_or_default());
    let quote = quote.trim_matches(['"', '“', '”', '…', '.', ' ']);
    if !stands_in(quote, excerpt) {
        dropped.unquoted += 1;
        return None;
    }
    let fitted = match field {
        Some(field) => checked_value(field, &text),
        None => checked_name(&text),
    };
    let Ok(text) = fitted else {
        dropped.unfit += 1;
        return None;
    };
    Some(Proposal {
        field: field.map(|field| field.id.clone()),
        text,
        quote: quote.to_owned(),
    })
}

/// Letter case, spacing and the shape of quotation marks and dashes aside. Signs and decimal points count.
fn comparable(text: &str) -> String {
    clean_line(text)
        .to_lowercase()
        .replace(['‘', '’', '“', '”', '"'], "'")
        .replace(['‐', '‑', '–', '—', '−'], "-")
}

fn stands_in(quote: &str, excerpt: &Excerpt) -> bool {
    let quote = comparable(quote);
    excerpt.passages.iter().any(|passage| {
        let label = format!("{}: ", passage.label.to_lowercase());
        let quote = quote.strip_prefix(&label).unwrap_or(&quote);
        quote.contains(char::is_alphanumeric) && has_whole(&comparable(&passage.text), quote)
    })
}

/// "approved" does not stand in "unapproved". Scripts without letter case often have no spaces either.
fn has_whole(text: &str, quote: &str) -> bool {
    let is_in_a_word = |letter: char| letter.is_lowercase() || letter.is_numeric();
    text.match_indices(quote).any(|(start, _)| {
        let cuts_first = quote.starts_with(is_in_a_word) && text[..start].ends_with(is_in_a_word);
        let after = &text[start + quote.len()..];
        let cuts_last = quote.ends_with(is_in_a_word) && after.starts_with(is_in_a_word);
        !cuts_first && !cuts_last
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::technologies::drafts::question::Passage;

    #[test]
    fn a_quotation_is_whole_words_of_the_record() {
        let passages = vec![Passage {
            label: "Text".to_owned(),
            text: "Optiva’s unapproved test\ncosts 1.5 euros. 該装置は承認された".to_owned(),
        }];
        let excerpt = Excerpt { passages };
        for quote in ["optiva's unapproved", "Text: test costs 1.5", "承認"] {
            assert!(stands_in(quote, &excerpt), "{quote}");
        }
        for quote in ["approved test", "costs 1,5", "Text", "", "."] {
            assert!(!stands_in(quote, &excerpt), "{quote}");
        }
    }
}
