//! Which column of a returned sheet holds what.

use crate::domain::technology::{Scheme, TechnologyField, name_key};
use crate::formats::export::scan::technology_column::{
    FLAGS, ID, NAME, OTHER_NAMES, RECORDS, STAMP,
};
use anyhow::{Context, Result, bail};

pub struct Layout<'a> {
    pub name: usize,
    pub other_names: Option<usize>,
    pub records: Option<usize>,
    pub stamp: Option<usize>,
    pub id: Option<usize>,
    pub fields: Vec<(&'a TechnologyField, usize)>,
    pub unknown: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(header: &[String], scheme: &'a Scheme) -> Result<Self> {
        let keys: Vec<String> = header.iter().map(|name| name_key(name)).collect();
        for (column, key) in keys.iter().enumerate() {
            if keys[..column].contains(key) {
                let name = &header[column];
                bail!("two columns are called \"{name}\"; delete or rename one");
            }
        }
        let mut unknown: Vec<usize> = (0..header.len()).collect();
        let mut take = |name: &str| {
            let place = unknown.iter().position(|&at| keys[at] == name_key(name))?;
            Some(unknown.remove(place))
        };
        let name = take(NAME).context("no column is called \"name\"; give one that heading")?;
        let other_names = take(OTHER_NAMES);
        let records = take(RECORDS);
        let stamp = take(STAMP);
        let id = take(ID);
        // Flags are worked out, so there is nothing to read.
        take(FLAGS);
        let by_name: Vec<_> = scheme.fields().map(|field| take(&field.name)).collect();
        let mut fields = Vec::new();
        for (field, column) in scheme.fields().zip(by_name) {
            // A field that was renamed since the export still has its first name as its id.
            if let Some(column) = column.or_else(|| take(&field.id)) {
                fields.push((field, column));
            }
        }
        Ok(Self {
            name,
            other_names,
            records,
            stamp,
            id,
            fields,
            unknown,
        })
    }
}
