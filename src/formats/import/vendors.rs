//! The tables that need more than their columns' names, and how names are written in one cell.

use super::role::Role;
use crate::domain::fields::Field;
use crate::formats::dates::DateOrder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Lookout,
    Scanar,
    Springer,
    Eric,
    Espacenet,
    NihReporter,
    GatewayToResearch,
    Ictrp,
}

/// Each is told by having all of these columns.
const SIGNATURES: &[(Vendor, &str)] = &[
    (Vendor::Lookout, "key textstatus type minpage"),
    (Vendor::Scanar, "media resolvedlink minpage"),
    (Vendor::Springer, "itemtitle itemdoi"),
    (Vendor::Eric, "publicationdateyear"),
    (Vendor::Espacenet, "publicationnumber earliestpriority"),
    (Vendor::NihReporter, "contactpiprojectleader"),
    (Vendor::GatewayToResearch, "fundingorgname projectreference"),
    (Vendor::Ictrp, "trialid sourceregister"),
];

/// A capital after one of these is inside a name or a degree, as in McAllister and PhD.
const NAME_PREFIXES: [&str; 15] = [
    "Mc", "Mac", "De", "Del", "Di", "Da", "Du", "La", "Le", "Lo", "Van", "Fitz", "El", "Al", "Ph",
];

impl Vendor {
    /// `names` are the plain names of a table's columns.
    pub fn of(names: &[String]) -> Option<Self> {
        let has_all = |list: &str| {
            list.split(' ')
                .all(|wanted| names.iter().any(|name| name == wanted))
        };
        SIGNATURES
            .iter()
            .find(|(_, list)| has_all(list))
            .map(|&(vendor, _)| vendor)
    }

    /// A column whose name would mean something else, or nothing, in another table.
    pub fn name_of(self, role: Role) -> Option<&'static str> {
        match (self, role) {
            (Self::Eric, Role::Field(Field::Outlet)) => Some("source"),
            (Self::Eric, Role::Field(Field::AccessionNumber)) => Some("id"),
            (Self::NihReporter, Role::Field(Field::Date)) => Some("projectstartdate"),
            _ => None,
        }
    }

    pub fn date_order(self) -> Option<DateOrder> {
        match self {
            Self::NihReporter => Some(DateOrder::Mdy),
            Self::GatewayToResearch | Self::Ictrp => Some(DateOrder::Dmy),
            _ => None,
        }
    }
}

/// The names in the authors' `cell`. `other` gives another cell of the row by its column's plain name.
pub(super) fn authors<'a>(
    vendor: Option<Vendor>,
    cell: &str,
    other: impl Fn(&str) -> &'a str,
) -> Vec<String> {
    match vendor {
        Some(Vendor::Lookout) => split(cell, &[';']),
        Some(Vendor::Springer) => run_together_names(cell)
            .into_iter()
            .flat_map(names)
            .collect(),
        Some(Vendor::Eric) if cell.contains("\\,") => escaped_list(cell),
        // Each inventor's country follows the name.
        Some(Vendor::Espacenet) => cell
            .split(['\n', ';'])
            .map(|name| name.split(" [").next().unwrap_or(name).to_owned())
            .collect(),
        Some(Vendor::NihReporter) => {
            let all = format!("{cell};{}", other("otherpiorprojectleaders"));
            split(&all, &[';'])
                .into_iter()
                .filter(|name| !name.trim().eq_ignore_ascii_case("not applicable"))
                .collect()
        }
        Some(Vendor::GatewayToResearch) if cell.is_empty() => {
            let name = |who: &str| {
                let [family, first, others] = ["surname", "firstname", "othernames"]
                    .map(|part| other(&format!("{who}{part}")));
                format!("{family}, {first} {others}")
                    .trim_matches([',', ' '])
                    .to_owned()
            };
            vec![name("pi"), name("student")]
        }
        _ => names(cell),
    }
}

/// The items of a cell such as keywords.
pub(super) fn items(vendor: Option<Vendor>, cell: &str) -> Vec<String> {
    match vendor {
        Some(Vendor::Lookout) => split(cell, &[';']),
        Some(Vendor::Eric) if !cell.contains(';') => escaped_list(cell),
        _ => split(cell, &[';', '|']),
    }
}

fn split(cell: &str, separators: &[char]) -> Vec<String> {
    cell.split(separators).map(str::to_owned).collect()
}

/// Commas part the items, and a comma inside one has a backslash before it.
fn escaped_list(cell: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for piece in cell.split(',') {
        match items.last_mut() {
            Some(item) if item.ends_with('\\') => {
                item.pop();
                item.extend([",", piece]);
            }
            _ => items.push(piece.to_owned()),
        }
    }
    items
}

/// Semicolons, bars or "and" part the names; failing those, commas do where each part is a whole name.
fn names(cell: &str) -> Vec<String> {
    let is_whole_name = |part: &str| part.trim().contains(' ') && part.contains(char::is_lowercase);
    if cell.contains([';', '|', '\n']) {
        split(cell, &[';', '|', '\n'])
    } else if cell.contains(" and ") {
        cell.split(" and ").map(str::to_owned).collect()
    } else if cell.split(',').all(is_whole_name) {
        split(cell, &[','])
    } else {
        vec![cell.to_owned()]
    }
}

/// "Rudi K. PellamTamsin Oske": a name of two words or more ends where a capital follows a small letter.
fn run_together_names(cell: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut start = 0;
    for (at, letter) in cell.char_indices() {
        if letter.is_uppercase()
            && cell[..at].ends_with(char::is_lowercase)
            && let Some((_, last_word)) = cell[start..at].rsplit_once([' ', '-'])
            && !NAME_PREFIXES.contains(&last_word)
            && cell[start..at].contains(' ')
            && cell[at..].contains(' ')
        {
            names.push(&cell[start..at]);
            start = at;
        }
    }
    names.push(&cell[start..]);
    names
}
