//! What a column can hold, and the names by which it is known.

use crate::domain::fields::{Field, plain_name};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// What a column holds: a field of the record, a part of one, or the screening work on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Field(Field),
    Year,
    Month,
    Day,
    FirstPage,
    LastPage,
    FullText,
    Decision,
    Label,
    ResolvedBy,
    Reason,
    Notes,
    Tags,
    MinPage,
    Queries,
}

impl Role {
    pub const TITLE: Self = Self::Field(Field::Title);
    pub const ABSTRACT: Self = Self::Field(Field::Abstract);

    /// Whether it gives something to screen.
    pub fn is_readable(self) -> bool {
        matches!(
            self,
            Self::Field(Field::Title | Field::Abstract | Field::Url | Field::Link)
        )
    }
}

/// Names in order of preference, as [`plain_name`] spells them.
const OTHER_NAMES: &[(Role, &str)] = &[
    (
        Role::Year,
        "year publicationyear pubyear publishedyear yearpublished publicationdateyear py",
    ),
    (Role::Month, "month"),
    (Role::Day, "day"),
    (Role::FirstPage, "firstpage startpage pagestart bp"),
    (Role::LastPage, "lastpage endpage pageend otherpages ep"),
    (Role::FullText, "fulltext"),
    (Role::Decision, "decision"),
    (
        Role::Label,
        "asreviewlabel included label finalincluded labelincluded includedlabel includedfinal includedflag include",
    ),
    (Role::ResolvedBy, "resolvedby"),
    (Role::Reason, "reason exclusionreason reasonforexclusion"),
    (Role::Notes, "notes note asreviewnote"),
    (Role::Tags, "tags manualtags"),
    (Role::MinPage, "minpage"),
    (Role::Queries, "queries"),
];

/// Every role with its names, the record's fields first.
pub(super) fn roles() -> Vec<(Role, Vec<&'static str>)> {
    let mut roles = Vec::new();
    for &field in Field::ALL {
        let names = field.names().iter().map(String::as_str).collect();
        roles.push((Role::Field(field), names));
    }
    for &(role, names) in OTHER_NAMES {
        roles.push((role, names.split(' ').collect()));
    }
    roles
}

pub(super) fn role_of(header: &str) -> Option<Role> {
    static BY_NAME: LazyLock<FxHashMap<&str, Role>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::default();
        for (role, names) in roles() {
            for name in names {
                by_name.entry(name).or_insert(role);
            }
        }
        by_name
    });
    BY_NAME.get(plain_name(header).as_str()).copied()
}
