//! Which column holds what. A record's own fields go by the names in the field table.

use super::role::{Role, roles};
use super::vendors::Vendor;
use super::{ImportError, Table, listed};
use crate::domain::fields::{Field, plain_name};
use crate::domain::record::Kind;
use crate::formats::dates::DateOrder;

/// What the user said about a table. Whatever they left open is found by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub title_column: Option<String>,
    pub text_columns: Vec<String>,
    pub label_column: Option<String>,
    pub include_values: Vec<String>,
    pub exclude_values: Vec<String>,
    pub date_order: Option<DateOrder>,
    /// Read no decisions at all.
    pub no_labels: bool,
}

impl Choices {
    /// Those that apply to one of several tables in a file.
    pub(super) fn for_table(&self, table: &Table) -> Self {
        let is_there = |name: &String| table.column(name).is_ok();
        let mut choices = self.clone();
        choices.title_column = choices.title_column.filter(is_there);
        choices.text_columns.retain(is_there);
        if let Some(name) = &self.label_column
            && !is_there(name)
        {
            choices.label_column = None;
            choices.include_values.clear();
            choices.exclude_values.clear();
        }
        choices
    }
}

/// What describes a trial, a patent or a grant where there is no abstract.
const DESCRIPTIVE: &str = "text body content articletext snippet scientifictitle officialtitle conditions condition \
    interventions intervention primaryoutcomemeasures primaryoutcome secondaryoutcomemeasures secondaryoutcome \
    inclusioncriteria objective objectives aims scope claims cpcclassifications projectcategory \
    publichealthrelevance";

const KINDS: &[(Kind, &str)] = &[
    (Kind::Trial, "nctnumber nctid trialid"),
    (
        Kind::Patent,
        "inventors patentnumber simplefamilysize earliestpriority",
    ),
    (
        Kind::Funding,
        "fundingorgname projectreference grantnumber awardamount opportunitytitle contactpiprojectleader \
        administeringic",
    ),
    (Kind::News, "media outlet headline newspaper"),
    (
        Kind::Paper,
        "doi itemdoi volume journal sourcetitle pmid publicationdateyear",
    ),
];

/// The columns of one table, assigned.
#[derive(Clone, Debug)]
pub struct Layout {
    names: Vec<String>,
    roles: Vec<(Role, usize)>,
    /// The columns that together make the abstract.
    pub text: Vec<usize>,
    /// For each fact, the columns that may hold it, best first. They are carried through as well.
    pub(super) facts: Vec<(Field, Vec<usize>)>,
    pub(super) vendor: Option<Vendor>,
}

impl Layout {
    /// The layout that the names alone suggest.
    pub fn by_name(table: &Table) -> Self {
        let names: Vec<String> = table.header.iter().map(|name| plain_name(name)).collect();
        let vendor = Vendor::of(&names);
        let mut layout = Self {
            names,
            roles: Vec::new(),
            text: Vec::new(),
            facts: Vec::new(),
            vendor,
        };
        let is_own = layout.is_own_export();
        let is_filled = |&column: &usize| table.rows.iter().any(|row| !row.cell(column).is_empty());
        for (role, mut names) in roles() {
            if let Some(own_name) = vendor.and_then(|vendor| vendor.name_of(role)) {
                names.insert(0, own_name);
            }
            let found: Vec<usize> = names
                .iter()
                .filter_map(|name| layout.column(name))
                .collect();
            let Some(&first) = found.first() else {
                continue;
            };
            match role {
                Role::Field(fact) if fact.definition().is_fact => {
                    let own = table.header.iter().position(|name| name == fact.column());
                    let columns = match own {
                        Some(column) if is_own => vec![column],
                        _ => found,
                    };
                    layout.facts.push((fact, columns));
                }
                // An empty label column means "not screened yet", and must not hand over to another.
                _ if is_own || role == Role::Label => layout.roles.push((role, first)),
                _ => layout
                    .roles
                    .push((role, found.into_iter().find(is_filled).unwrap_or(first))),
            }
        }
        layout.text = match layout.get(Role::ABSTRACT) {
            Some(column) if is_own || is_filled(&column) => vec![column],
            _ => layout
                .named(DESCRIPTIVE)
                .filter(|&column| Some(column) != layout.title())
                .filter(is_filled)
                .collect(),
        };
        layout
    }

    pub fn new(table: &Table, choices: &Choices) -> Result<Self, ImportError> {
        let mut layout = Self::by_name(table);
        if !choices.text_columns.is_empty() {
            layout.text = choices
                .text_columns
                .iter()
                .map(|name| table.column(name))
                .collect::<Result<_, _>>()?;
        }
        if choices.label_column.is_some() || choices.no_labels {
            layout.release(&[Role::Decision, Role::Label]);
        }
        for (role, name) in [
            (Role::TITLE, &choices.title_column),
            (Role::Label, &choices.label_column),
        ] {
            if let Some(name) = name {
                layout.release(&[role]);
                layout.roles.push((role, table.column(name)?));
            }
        }
        layout.release(&[Role::ABSTRACT]);
        let has_text = layout
            .roles
            .iter()
            .any(|&(role, _)| role.is_readable() || role == Role::FullText);
        if layout.text.is_empty() && !has_text {
            return Err(ImportError::NoTitle(listed(&table.header)));
        }
        Ok(layout)
    }

    /// The column with this plain name.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// The columns with any of these plain names, in the order of the names.
    fn named<'a>(&'a self, list: &'a str) -> impl Iterator<Item = usize> + 'a {
        list.split(' ').filter_map(|name| self.column(name))
    }

    pub(super) fn get(&self, role: Role) -> Option<usize> {
        self.roles
            .iter()
            .find(|(known, _)| *known == role)
            .map(|&(_, column)| column)
    }

    pub(super) fn release(&mut self, roles: &[Role]) {
        self.roles.retain(|(role, _)| !roles.contains(role));
    }

    pub fn title(&self) -> Option<usize> {
        self.get(Role::TITLE)
    }

    /// The columns that can stand in for a row's empty title.
    pub(super) fn titles(&self) -> impl Iterator<Item = usize> {
        Field::Title
            .names()
            .iter()
            .filter_map(|name| self.column(name))
    }

    pub fn label(&self) -> Option<usize> {
        self.get(Role::Decision).or(self.get(Role::Label))
    }

    pub(super) fn is_own_export(&self) -> bool {
        self.vendor == Some(Vendor::Lookout)
    }

    pub(super) fn kind(&self) -> Kind {
        let only_links = self.title().is_none() && self.text.is_empty();
        match KINDS
            .iter()
            .find(|(_, list)| self.named(list).next().is_some())
        {
            Some(&(kind, _)) => kind,
            None if only_links => Kind::News,
            None => Kind::Other,
        }
    }

    /// Whether a column is already in a field. Combined columns are also carried through apart.
    pub(super) fn uses(&self, column: usize) -> bool {
        self.text == [column] || self.roles.iter().any(|&(_, used)| used == column)
    }
}
