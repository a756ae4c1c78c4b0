//! Which column holds what, by the names that databases and registries use.

use super::{ImportError, Table, listed};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Title,
    Abstract,
    Authors,
    Outlet,
    Date,
    Year,
    Month,
    Day,
    Url,
    Link,
    Doi,
    Volume,
    Issue,
    Pages,
    FirstPage,
    LastPage,
    Keywords,
    References,
    AuthorIds,
    WorkId,
    FullText,
    Decision,
    Label,
    Reason,
    Notes,
    Tags,
    MinPage,
    Queries,
}

/// Names in order of preference, as [`plain_name`] spells them.
const NAMES: &[(Field, &str)] = &[
    (
        Field::Title,
        "title articletitle documenttitle primarytitle titleprimary studytitle brieftitle publictitle \
        scientifictitle officialtitle projecttitle granttitle awardtitle patenttitle inventiontitle itemtitle \
        papertitle opportunitytitle calltitle headline displayname titel titre título ti t1",
    ),
    (
        Field::Abstract,
        "abstract abstractnote abstracttext briefsummary summary projectabstract technicalabstract \
        projectsummary description detaileddescription notesabstract résumé resumen zusammenfassung ab n2",
    ),
    (
        Field::Authors,
        "authors author authornames authorsprimary authorfullnames inventors creator au af \
        principalinvestigator firstauthors",
    ),
    (
        Field::Outlet,
        "journal sourcetitle publicationtitle journaltitle journalbook periodicalfull journalname pubtitle \
        secondarytitle media outlet newspaper publication so sponsor primarysponsor fundingorgname funder applicants source",
    ),
    (
        Field::Date,
        "date publicationdate dateofpublication datepublished published pubdate firstposted \
        dateregistration registrationdate startdate openingdate",
    ),
    (Field::Year, "year publicationyear pubyear publishedyear yearpublished py"),
    (Field::Month, "month"),
    (Field::Day, "day"),
    (
        Field::Url,
        "url resolvedlink studyurl webaddress gtrprojecturl articleurl plink documenturl fulltextlink",
    ),
    (Field::Link, "link links"),
    (Field::Doi, "doi di digitalobjectidentifier"),
    (Field::Volume, "volume vl"),
    (Field::Issue, "issue is"),
    (Field::Pages, "pages pagination"),
    (Field::FirstPage, "firstpage startpage pagestart bp"),
    (Field::LastPage, "lastpage endpage pageend otherpages ep"),
    (Field::Keywords, "keywords authorkeywords meshterms subjects de"),
    (Field::References, "referencedworks"),
    (Field::AuthorIds, "authorids"),
    (Field::WorkId, "openalexid"),
    (Field::FullText, "fulltext"),
    (Field::Decision, "decision"),
    (
        Field::Label,
        "asreviewlabel included label finalincluded labelincluded includedlabel includedfinal includedflag include",
    ),
    (Field::Reason, "reason exclusionreason"),
    (Field::Notes, "notes note asreviewnote"),
    (Field::Tags, "tags manualtags"),
    (Field::MinPage, "minpage"),
    (Field::Queries, "queries"),
];

/// What describes a trial, a patent or a grant where there is no abstract.
const DESCRIPTIVE: &str = "text body content articletext snippet scientifictitle officialtitle conditions condition \
    interventions intervention primaryoutcomemeasures primaryoutcome secondaryoutcomemeasures secondaryoutcome \
    inclusioncriteria objective objectives aims scope claims cpcclassifications projectcategory";

const KINDS: &[(Kind, &str)] = &[
    (Kind::Trial, "nctnumber nctid trialid"),
    (Kind::Patent, "inventors patentnumber simplefamilysize"),
    (Kind::Funding, "fundingorgname projectreference grantnumber awardamount opportunitytitle"),
    (Kind::News, "media outlet headline newspaper"),
    (Kind::Paper, "doi volume journal sourcetitle pmid"),
];

/// A header without case, spaces or punctuation.
pub fn plain_name(header: &str) -> String {
    header.chars().take(80).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// How many fields a row names; none unless one of them is something to screen.
pub fn header_score(cells: &[String], choices: &Choices) -> usize {
    let names: Vec<_> = cells.iter().take(super::MAX_COLUMNS).map(|cell| plain_name(cell)).collect();
    let named = |list: &str| list.split(' ').any(|known| names.iter().any(|name| name == known));
    let fields: Vec<_> = NAMES.iter().filter(|(_, list)| named(list)).map(|(field, _)| field).collect();
    let chosen = choices.title_column.iter().chain(&choices.text_columns);
    let chosen = chosen.filter(|name| names.contains(&plain_name(name))).count();
    let readable =
        fields.iter().any(|field| matches!(field, Field::Title | Field::Abstract | Field::Url | Field::Link));
    if chosen > 0 || readable { fields.len() + 2 * chosen } else { 0 }
}

/// The columns of one table, assigned.
#[derive(Clone, Debug)]
pub struct Layout {
    names: Vec<String>,
    fields: Vec<(Field, usize)>,
    /// The columns that together make the abstract.
    pub text: Vec<usize>,
}

impl Layout {
    /// The layout that the names alone suggest.
    pub fn by_name(table: &Table) -> Self {
        let names = table.header.iter().map(|name| plain_name(name)).collect();
        let mut layout = Self { names, fields: Vec::new(), text: Vec::new() };
        let filled = |&column: &usize| table.rows.iter().any(|row| !row.cell(column).is_empty());
        let own = layout.is_own_export();
        for &(field, list) in NAMES {
            let found: Vec<_> = layout.named(list).collect();
            // An empty label column means "not screened yet", and must not hand over to another.
            let column = found.iter().copied().find(|column| own || field == Field::Label || filled(column));
            layout.fields.extend(column.or(found.first().copied()).map(|column| (field, column)));
        }
        layout.text = match layout.get(Field::Abstract).filter(|column| own || filled(column)) {
            Some(column) => vec![column],
            None => layout
                .named(DESCRIPTIVE)
                .filter(|&column| Some(column) != layout.title())
                .filter(filled)
                .collect(),
        };
        layout
    }

    pub fn new(table: &Table, choices: &Choices) -> Result<Self, ImportError> {
        let mut layout = Self::by_name(table);
        if !choices.text_columns.is_empty() {
            layout.text =
                choices.text_columns.iter().map(|name| table.column(name)).collect::<Result<_, _>>()?;
        }
        if choices.label_column.is_some() || choices.no_labels {
            layout.release(&[Field::Decision, Field::Label]);
        }
        for (field, name) in [(Field::Title, &choices.title_column), (Field::Label, &choices.label_column)] {
            if let Some(name) = name {
                layout.release(&[field]);
                layout.fields.push((field, table.column(name)?));
            }
        }
        layout.release(&[Field::Abstract]);
        if layout.text.is_empty()
            && [Field::Title, Field::Url, Field::Link, Field::FullText]
                .iter()
                .all(|&f| layout.get(f).is_none())
        {
            return Err(ImportError::NoTitle(listed(&table.header)));
        }
        Ok(layout)
    }

    /// The columns with any of these plain names, in the order of the names.
    pub(super) fn named<'a>(&'a self, list: &'a str) -> impl Iterator<Item = usize> + 'a {
        list.split(' ').filter_map(|known| self.names.iter().position(|name| name == known))
    }

    pub(super) fn get(&self, field: Field) -> Option<usize> {
        self.fields.iter().find(|(known, _)| *known == field).map(|&(_, column)| column)
    }

    pub(super) fn release(&mut self, fields: &[Field]) {
        self.fields.retain(|(field, _)| !fields.contains(field));
    }

    pub fn title(&self) -> Option<usize> {
        self.get(Field::Title)
    }

    /// The columns that can stand in for a row's empty title.
    pub(super) fn titles(&self) -> impl Iterator<Item = usize> {
        NAMES.iter().filter(|(field, _)| *field == Field::Title).flat_map(|(_, list)| self.named(list))
    }

    pub fn label(&self) -> Option<usize> {
        self.get(Field::Decision).or(self.get(Field::Label))
    }

    pub(super) fn is_own_export(&self) -> bool {
        self.named("key textstatus type minpage").count() == 4
    }

    pub(super) fn is_scanar_export(&self) -> bool {
        self.named("media resolvedlink minpage").count() == 3
    }

    pub(super) fn kind(&self) -> Kind {
        let only_links = self.title().is_none() && self.text.is_empty();
        let named = KINDS.iter().find(|(_, list)| self.named(list).next().is_some());
        named.map_or(if only_links { Kind::News } else { Kind::Other }, |&(kind, _)| kind)
    }

    /// Whether a column is already in a field. Combined columns are also carried through apart.
    pub(super) fn uses(&self, column: usize) -> bool {
        self.text == [column] || self.fields.iter().any(|&(_, used)| used == column)
    }
}
