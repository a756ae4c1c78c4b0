//! What a project calls its technologies, and the fields that it keeps for each.

use super::Stage;
use super::names::name_key;
use crate::domain::text::capitalised;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

// The ids of the starting fields that Lookout itself reads.
pub const THEME: &str = "theme";
pub const DEVELOPER: &str = "developer";
pub const STAGE: &str = "stage";

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, Serialize, Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum ValueKind {
    Text,
    Number,
    Date,
    PickList,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TechnologyField {
    /// Values are stored under this, so it stays when the field is renamed.
    pub id: String,
    pub name: String,
    pub kind: ValueKind,
    /// Only for a pick-list.
    pub choices: Vec<String>,
    /// Its values stay in the log, and return if a field of this name is added again.
    pub is_removed: bool,
}

impl TechnologyField {
    /// Its heading in an exported table: `regulatory_status`.
    pub fn column(&self) -> String {
        let words: Vec<_> = self.name.split_whitespace().collect();
        words.join("_").to_lowercase()
    }

    /// Its heading for a reader: "Regulatory status".
    pub fn label(&self) -> String {
        capitalised(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheme {
    /// The word for one technology, such as "signal".
    pub word: String,
    pub plural: String,
    /// Removed ones too.
    pub all_fields: Vec<TechnologyField>,
}

impl Default for Scheme {
    fn default() -> Self {
        let field = |name: &str, kind, choices: &[&str]| TechnologyField {
            id: name.to_owned(),
            name: name.to_owned(),
            kind,
            choices: choices.iter().map(ToString::to_string).collect(),
            is_removed: false,
        };
        let stages: Vec<&str> = Stage::iter().map(Into::into).collect();
        Self {
            word: "technology".to_owned(),
            plural: "technologies".to_owned(),
            all_fields: vec![
                field(THEME, ValueKind::Text, &[]),
                field(DEVELOPER, ValueKind::Text, &[]),
                field("country", ValueKind::Text, &[]),
                field("type", ValueKind::Text, &[]),
                field("indication", ValueKind::Text, &[]),
                field(STAGE, ValueKind::PickList, &stages),
                field("regulatory status", ValueKind::Text, &[]),
                field("expected launch", ValueKind::Date, &[]),
                field("priority", ValueKind::PickList, &["high", "medium", "low"]),
                field("description", ValueKind::Text, &[]),
            ],
        }
    }
}

impl Scheme {
    /// Those in use. The theme is among them, and cannot be removed.
    pub fn fields(&self) -> impl Iterator<Item = &TechnologyField> {
        self.all_fields.iter().filter(|field| !field.is_removed)
    }

    pub fn field(&self, id: &str) -> Option<&TechnologyField> {
        self.fields().find(|field| field.id == id)
    }

    /// Letter case, spaces and punctuation do not matter.
    pub fn field_named(&self, name: &str) -> Option<&TechnologyField> {
        let key = name_key(name);
        self.fields().find(|field| name_key(&field.name) == key)
    }

    /// "1 technology", "12 technologies".
    pub fn counted(&self, count: usize) -> String {
        let noun = if count == 1 { &self.word } else { &self.plural };
        format!("{count} {noun}")
    }

    /// "Technologies".
    pub fn heading(&self) -> String {
        capitalised(&self.plural)
    }
}
