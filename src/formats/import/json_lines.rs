//! JSON Lines: one object on each line, read as the rows of a table.

use super::contents::Contents;
use super::cursor::Cursor;
use super::table::{Row, Table, TechnologySheet};
use super::technologies;
use super::{Choices, Format, ImportError, MAX_COLUMNS, role};
use crate::domain::text::clean_line;
use serde_json::{Deserializer, Map, Value};

type Object = Map<String, Value>;

/// Reads up to the first line that is not JSON.
pub(super) fn read(
    cursor: &mut Cursor<'_>,
    choices: &Choices,
    contents: &mut Contents,
) -> Result<(), ImportError> {
    let mut table = Table {
        line: cursor.number,
        ..Table::default()
    };
    while cursor.line().trim_start().starts_with(['{', '[']) {
        // Files joined without a line break have two objects on one line.
        for object in
            Deserializer::from_str(cursor.line().trim_end().trim_end_matches(',')).into_iter()
        {
            let object: Object = object.map_err(|_| {
                let problem =
                    "JSON Lines needs one whole object on each line; correct or remove this one";
                ImportError::line(cursor.number, problem)
            })?;
            if belongs_elsewhere(&object, &table) {
                let next = Table {
                    line: cursor.number,
                    ..Table::default()
                };
                contents.add_table(Format::JsonLines, std::mem::replace(&mut table, next));
            }
            add_row(&mut table, object, cursor.number)?;
            contents.count_record()?;
        }
        cursor.next_line();
        cursor.skip_blank_lines();
    }
    if contents.technologies.is_none() && technologies::is_header(&table.header, choices) {
        let warnings = Vec::new();
        contents.add_technologies(Format::JsonLines, TechnologySheet { table, warnings });
    } else {
        contents.add_table(Format::JsonLines, table);
    }
    Ok(())
}

/// Whether the object has another name for something that the table holds, as one from another tool would.
fn belongs_elsewhere(object: &Object, table: &Table) -> bool {
    for name in object.keys() {
        if table.header.contains(&clean_line(name)) {
            continue;
        }
        let Some(role) = role::role_of(name) else {
            continue;
        };
        let synonyms: Vec<&String> = table
            .header
            .iter()
            .filter(|known| role::role_of(known) == Some(role))
            .collect();
        if !synonyms.is_empty() && !synonyms.iter().any(|known| object.contains_key(*known)) {
            return true;
        }
    }
    false
}

fn add_row(table: &mut Table, object: Object, line: usize) -> Result<(), ImportError> {
    let mut cells = Vec::new();
    for (name, value) in object {
        let name = clean_line(&name);
        let column = table
            .header
            .iter()
            .position(|known| *known == name)
            .unwrap_or(table.header.len());
        if column == MAX_COLUMNS {
            return Err(ImportError::TooManyColumns);
        } else if column == table.header.len() {
            table.header.push(name);
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = cell(value);
    }
    table.rows.push(Row::new(line, cells));
    Ok(())
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(cell).collect::<Vec<_>>().join("; "),
        // Authors often come as objects.
        Value::Object(object) => match object.get("name").or(object.get("display_name")) {
            Some(Value::String(name)) => name.clone(),
            _ => Value::Object(object).to_string(),
        },
        other => other.to_string(),
    }
}
