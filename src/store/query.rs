//! Running statements, and reading their rows by column name.

use super::values::{Json, Time};
use super::{Project, Result, StoreError};
use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Params, Statement};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::sync::Arc;

/// The names of each statement's columns, by its SQL. rusqlite would ask SQLite for them again
/// for every value that is read by name.
#[derive(Default)]
pub(super) struct ColumnNames(RefCell<FxHashMap<String, Arc<[String]>>>);

impl ColumnNames {
    fn of(&self, sql: &str, statement: &Statement<'_>) -> Arc<[String]> {
        let mut known = self.0.borrow_mut();
        if let Some(names) = known.get(sql) {
            return Arc::clone(names);
        }
        let names = statement.column_names();
        let names: Arc<[String]> = names.into_iter().map(str::to_owned).collect();
        known.insert(sql.to_owned(), Arc::clone(&names));
        names
    }
}

/// One row of a statement's result.
pub(super) struct SqlRow<'a> {
    values: &'a rusqlite::Row<'a>,
    names: &'a [String],
}

impl SqlRow<'_> {
    #[inline]
    fn position(&self, name: &str) -> rusqlite::Result<usize> {
        let position = self.names.iter().position(|column| column == name);
        position.ok_or_else(|| rusqlite::Error::InvalidColumnName(name.to_owned()))
    }

    #[inline]
    pub fn get<T: FromSql>(&self, name: &str) -> rusqlite::Result<T> {
        self.values.get(self.position(name)?)
    }

    pub fn count(&self, name: &str) -> rusqlite::Result<usize> {
        Ok(self.get::<i64>(name)? as usize)
    }

    pub fn time(&self, name: &str) -> rusqlite::Result<Timestamp> {
        let Time(time) = self.get(name)?;
        Ok(time)
    }

    pub fn optional_time(&self, name: &str) -> rusqlite::Result<Option<Timestamp>> {
        let stored: Option<Time> = self.get(name)?;
        Ok(stored.map(|Time(time)| time))
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> rusqlite::Result<T> {
        let Json(value) = self.get(name)?;
        Ok(value)
    }

    pub fn bytes(&self, name: &str) -> rusqlite::Result<&[u8]> {
        Ok(self.values.get_ref(self.position(name)?)?.as_blob()?)
    }
}

impl Project {
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.run_counting(sql, params)?;
        Ok(())
    }

    /// Returns how many rows the statement changed.
    pub(super) fn run_counting(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Returns the new row's id.
    pub(super) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.run(sql, params)?;
        Ok(self.connection.last_insert_rowid())
    }

    /// Reads every row into memory, since an open cursor would block other processes' commits.
    pub(super) fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        mut read: impl FnMut(&SqlRow<'_>) -> rusqlite::Result<T>,
    ) -> Result<C> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let names = &self.column_names.of(sql, &statement);
        let rows = statement.query_map(params, |values| read(&SqlRow { values, names }))?;
        Ok(rows.collect::<rusqlite::Result<C>>()?)
    }

    /// For a statement that gives one row at most.
    pub(super) fn optional_row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&SqlRow<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let names = &self.column_names.of(sql, &statement);
        let mut rows = statement.query(params)?;
        match rows.next()? {
            Some(values) => Ok(Some(read(&SqlRow { values, names })?)),
            None => Ok(None),
        }
    }

    /// For a statement that gives a row in any sound project.
    pub(super) fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&SqlRow<'_>) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.optional_row(sql, params, read)?
            .ok_or(StoreError::Damaged)
    }

    /// For a statement with one column.
    pub(super) fn column<T: FromSql, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<C> {
        self.rows(sql, params, only_value)
    }

    /// For a statement with one column, and one row at most.
    pub(super) fn optional_value<T: FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Option<T>> {
        self.optional_row(sql, params, only_value)
    }

    /// For a statement with one column and one row.
    pub(super) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.row(sql, params, only_value)
    }
}

fn only_value<T: FromSql>(row: &SqlRow<'_>) -> rusqlite::Result<T> {
    row.values.get(0)
}
