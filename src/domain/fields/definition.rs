//! What one row of the field table says, and how a field is found by its name or tag.

use super::Field;
use crate::domain::kind::Kind;
use std::sync::LazyLock;

/// Longer headers are prose, not names.
const MAX_NAME_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Line,
    Paragraphs,
    /// Items that are written with semicolons between them.
    List,
    /// `2025`, `2025-03` or `2025-03-09`. A fact that could not be read as a date stays as written.
    Date,
    /// A web address or a DOI, in which `<` opens no tag.
    Address,
}

/// What a record takes from its copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    FillGap,
    /// It changes over time, so the newest copy's value stands.
    Newest,
    Union,
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// Its header in exported tables.
    pub column: &'static str,
    pub label: &'static str,
    pub shape: Shape,
    pub merge: Merge,
    /// Kept in `Details::facts` and shown in the fact box. The others are members of the record.
    pub is_fact: bool,
    pub is_identifier: bool,
    pub is_searched: bool,
    /// Other facts get a column only where some record has them.
    pub is_always_exported: bool,
    /// Tags in order of preference. The first RIS tag is the one written.
    pub ris: &'static [&'static str],
    pub medline: &'static [&'static str],
    pub wos: &'static [&'static str],
    /// A RIS tag that means this field in a patent, whatever it means elsewhere.
    pub ris_in_patents: Option<&'static str>,
    aliases: &'static str,
    /// Gives a value, or one item of a list, its usual spelling.
    pub(super) spelling: fn(&str) -> String,
}

pub(super) const fn core(column: &'static str, label: &'static str) -> Definition {
    Definition {
        column,
        label,
        shape: Shape::Line,
        merge: Merge::FillGap,
        is_fact: false,
        is_identifier: false,
        is_searched: true,
        is_always_exported: true,
        ris: &[],
        medline: &[],
        wos: &[],
        ris_in_patents: None,
        aliases: "",
        spelling: str::to_owned,
    }
}

pub(super) const fn fact(column: &'static str, label: &'static str) -> Definition {
    Definition {
        is_fact: true,
        is_always_exported: false,
        ..core(column, label)
    }
}

impl Definition {
    pub(super) const fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub(super) const fn merge(self, merge: Merge) -> Self {
        Self { merge, ..self }
    }

    pub(super) const fn identifier(self) -> Self {
        Self {
            is_identifier: true,
            ..self
        }
    }

    pub(super) const fn not_searched(self) -> Self {
        Self {
            is_searched: false,
            ..self
        }
    }

    pub(super) const fn always_exported(self) -> Self {
        Self {
            is_always_exported: true,
            ..self
        }
    }

    /// Other headers for it, best first, as [`plain_name`] spells them.
    pub(super) const fn aliases(self, aliases: &'static str) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn ris(self, ris: &'static [&'static str]) -> Self {
        Self { ris, ..self }
    }

    pub(super) const fn ris_in_patents(self, tag: &'static str) -> Self {
        Self {
            ris_in_patents: Some(tag),
            ..self
        }
    }

    pub(super) const fn medline(self, medline: &'static [&'static str]) -> Self {
        Self { medline, ..self }
    }

    pub(super) const fn wos(self, wos: &'static [&'static str]) -> Self {
        Self { wos, ..self }
    }

    pub(super) const fn spelling(self, spelling: fn(&str) -> String) -> Self {
        Self { spelling, ..self }
    }
}

/// A header without case, spaces or punctuation.
pub fn plain_name(header: &str) -> String {
    let mut name = String::with_capacity(header.len().min(MAX_NAME_CHARS));
    for character in header.chars().take(MAX_NAME_CHARS) {
        if character.is_ascii_alphanumeric() {
            name.push(character.to_ascii_lowercase());
        } else if character.is_alphanumeric() {
            name.extend(character.to_lowercase());
        }
    }
    name
}

impl Field {
    pub fn facts() -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|field| field.definition().is_fact)
    }

    pub fn column(self) -> &'static str {
        self.definition().column
    }

    pub fn label(self) -> &'static str {
        self.definition().label
    }

    /// The headers that mean this field, best first, as [`plain_name`] spells them.
    pub fn names(self) -> &'static [String] {
        static NAMES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
            let mut by_field = Vec::new();
            for field in Field::ALL {
                let mut names = vec![plain_name(field.column())];
                names.extend(
                    field
                        .definition()
                        .aliases
                        .split_whitespace()
                        .map(plain_name),
                );
                by_field.push(names);
            }
            by_field
        });
        &NAMES[self as usize]
    }

    /// The fact that a RIS tag holds in this kind of record.
    pub fn fact_in_ris(tag: &str, kind: Kind) -> Option<Self> {
        if kind == Kind::Patent
            && let Some(field) =
                Self::facts().find(|field| field.definition().ris_in_patents == Some(tag))
        {
            return Some(field);
        }
        Self::facts().find(|field| field.definition().ris.contains(&tag))
    }

    pub fn fact_in_medline(tag: &str) -> Option<Self> {
        Self::facts().find(|field| field.definition().medline.contains(&tag))
    }

    pub fn fact_in_wos(tag: &str) -> Option<Self> {
        Self::facts().find(|field| field.definition().wos.contains(&tag))
    }
}
