//! Reading a column of labels.

use super::{Choices, ImportError, Table, listed};
use crate::domain::decision::Standing;
use crate::domain::text::{clean_line, folded};
use std::collections::BTreeMap;

/// The decision that a word stands for wherever people write labels.
pub fn standing_named(word: &str) -> Option<Standing> {
    let word = word.trim();
    if let Some(number) = word.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite()) {
        let meanings = [(1.0, Standing::Include), (0.0, Standing::Exclude), (-1.0, Standing::Unscreened)];
        return meanings.into_iter().find(|&(value, _)| value == number).map(|(_, standing)| standing);
    }
    Some(match folded(word).as_str() {
        "" if word.contains('?') => Standing::Maybe,
        "" if word.is_ascii() => Standing::Unscreened,
        "yes" | "y" | "true" | "include" | "included" | "relevant" | "in" | "keep" => Standing::Include,
        "no" | "n" | "false" | "exclude" | "excluded" | "irrelevant" | "not relevant" | "out" => {
            Standing::Exclude
        }
        "maybe" | "unsure" | "unclear" => Standing::Maybe,
        "conflict" => Standing::Conflict,
        "set aside" => Standing::SetAside,
        "unscreened" | "undecided" | "not seen" | "na" | "n a" | "nan" | "null" | "none" => {
            Standing::Unscreened
        }
        _ => return None,
    })
}

/// The distinct values of a column, in lower case, each with the first line that has it.
pub fn values(table: &Table, column: usize) -> BTreeMap<String, usize> {
    let mut values = BTreeMap::new();
    for row in &table.rows {
        values.entry(key(row.cell(column))).or_insert(row.line);
    }
    values
}

fn key(cell: &str) -> String {
    clean_line(cell).to_lowercase()
}

/// What each value of the label column means.
pub struct Meanings(BTreeMap<String, Standing>);

impl Meanings {
    /// `None` where a column that nobody chose turns out not to hold decisions.
    pub fn new(
        table: &Table,
        column: usize,
        choices: &Choices,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>, ImportError> {
        let (name, values) = (&table.header[column], values(table, column));
        let mut meanings = BTreeMap::new();
        let chosen =
            [(&choices.exclude_values, Standing::Exclude), (&choices.include_values, Standing::Include)];
        for (wanted, standing) in
            chosen.iter().flat_map(|(list, standing)| list.iter().map(move |v| (v, *standing)))
        {
            if !values.contains_key(&key(wanted)) {
                let (column, wanted, values) = (name.clone(), wanted.clone(), listed(values.keys()));
                return Err(ImportError::NoSuchValue { column, wanted, values });
            }
            meanings.insert(key(wanted), standing);
        }
        let mut unknown = Vec::new();
        for (value, &line) in
            values.iter().filter(|(value, _)| !meanings.contains_key(*value)).collect::<Vec<_>>()
        {
            // Once the user has said which value includes, a "yes" or a 1 no longer does.
            match standing_named(value)
                .filter(|&s| s != Standing::Include || choices.include_values.is_empty())
            {
                Some(standing) => drop(meanings.insert(value.clone(), standing)),
                None => unknown.push((value, line)),
            }
        }
        let Some(&(value, line)) = unknown.iter().min_by_key(|(_, line)| line) else {
            return Ok(Some(Self(meanings)));
        };
        let (any_excluded, shown) =
            (meanings.values().any(|&s| s == Standing::Exclude), listed(unknown.iter().map(|u| u.0)));
        if !choices.include_values.is_empty() && unknown.len() == 1 && !any_excluded {
            warnings.push(format!("\"{shown}\" in the column \"{name}\" was read as exclude"));
            meanings.insert(value.clone(), Standing::Exclude);
        } else if !choices.include_values.is_empty() {
            warnings.push(format!(
                "records with these values in the column \"{name}\" were left unscreened (--exclude-value excludes them): {shown}"
            ));
        } else if choices.label_column.is_some()
            || meanings.values().any(|standing| standing.label().is_some())
        {
            let problem = format!(
                "\"{}\" in the column \"{name}\" is not a decision; correct it, or say what includes with --include-value",
                listed([value])
            );
            return Err(ImportError::Line { line, problem });
        } else {
            warnings.push(format!(
                "the column \"{name}\" was not read as decisions (--include-value would): {shown}"
            ));
            return Ok(None);
        }
        Ok(Some(Self(meanings)))
    }

    pub fn of(&self, cell: &str) -> Standing {
        self.0.get(&key(cell)).copied().unwrap_or_default()
    }
}
