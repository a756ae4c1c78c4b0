//! Opening, creating and copying the file, and the transactions that everything else runs in.

use super::values::Json;
use super::{Result, StoreError};
use crate::domain::settings::Settings;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row, Transaction, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// "LOOK" in ASCII.
const APPLICATION_ID: i64 = 0x4c4f_4f4b;
const MIGRATIONS: &[&str] = &[include_str!("migrations/001.sql")];

pub struct Project {
    connection: Connection,
    path: PathBuf,
}

impl Project {
    pub fn open(path: &Path) -> Result<Self> {
        if path.exists() { Self::connect(path, false) } else { Err(StoreError::Missing) }
    }

    pub fn open_or_create(path: &Path) -> Result<Self> {
        Self::connect(path, true)
    }

    fn connect(path: &Path, create: bool) -> Result<Self> {
        if path.is_dir() {
            return Err(StoreError::NotAProject);
        }
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, create);
        // Absolute, so that SQLite finds no meaning in a name such as ":memory:" or "file:x".
        let absolute = std::path::absolute(path).map_err(|_| StoreError::Missing)?;
        let connection = Connection::open_with_flags(absolute, flags)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        connection.set_prepared_statement_cache_capacity(64);
        // The default rollback journal stays: WAL fails on network homes, and leaves a copied file incomplete.
        connection.execute_batch(
            "PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA cache_size = -32000",
        )?;
        let project = Self { connection, path: path.to_owned() };
        if project.version(create)? < MIGRATIONS.len() {
            project.migrate(create)?;
        }
        Ok(project)
    }

    fn version(&self, may_be_new: bool) -> Result<usize> {
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        match self.value::<(i64, i64, i64)>(sql, [])? {
            (0, 0, 0) if may_be_new => Ok(0),
            (APPLICATION_ID, version, _) if version > MIGRATIONS.len() as i64 => {
                Err(StoreError::Newer(version))
            }
            (APPLICATION_ID, version @ 1.., _) => Ok(version as usize),
            _ => Err(StoreError::NotAProject),
        }
    }

    fn migrate(&self, may_be_new: bool) -> Result<()> {
        self.write(|| {
            // Another process may have done it while this one waited for the lock.
            for migration in &MIGRATIONS[self.version(may_be_new)?..] {
                self.connection.execute_batch(migration)?;
            }
            self.connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            Ok(self.connection.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?)
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Another connection, for another thread. Background work can afford to wait out a long import.
    pub fn reopen_patiently(path: &Path) -> Result<Self> {
        let project = Self::open(path)?;
        project.connection.busy_timeout(Duration::from_secs(120))?;
        Ok(project)
    }

    /// Writes a consistent copy into the empty file at `target`.
    pub fn copy_into(&self, target: &Path) -> Result<()> {
        self.connection.execute("VACUUM INTO ?", [target.to_string_lossy()])?;
        Ok(())
    }

    /// Runs `work` as one transaction, or as part of the one under way. The write lock is taken at once,
    /// because upgrading a read lock fails without waiting.
    pub fn write<T, E: From<StoreError>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.transaction(TransactionBehavior::Immediate, work)
    }

    /// Runs `work` on one state of the file. Keep it short: it holds up other processes' commits.
    pub fn read<T, E: From<StoreError>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.transaction(TransactionBehavior::Deferred, work)
    }

    fn transaction<T, E: From<StoreError>>(
        &self,
        kind: TransactionBehavior,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if !self.connection.is_autocommit() {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.connection, kind).map_err(StoreError::from)?;
        let value = work()?;
        transaction.commit().map_err(StoreError::from)?;
        Ok(value)
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(self.value::<(Json<Settings>,)>("SELECT settings FROM project", [])?.0.0)
    }

    /// Changes settings without losing what another session changed meanwhile.
    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<Settings> {
        self.write(|| {
            let before = self.settings()?;
            let mut settings = before.clone();
            change(&mut settings);
            if settings != before {
                self.run("UPDATE project SET settings = ?", [Json(&settings)])?;
                self.bump(super::sessions::Counter::Settings)?;
            }
            Ok(settings)
        })
    }

    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    pub(super) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.run(sql, params).map(|_| self.connection.last_insert_rowid())
    }

    /// Reads every row into memory, since an open cursor would block other processes' commits.
    pub(super) fn mapped<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<C>>()?)
    }

    pub(super) fn rows<T: Tuple>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.mapped(sql, params, |row| T::try_from(row))
    }

    pub(super) fn column<T: rusqlite::types::FromSql, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<C> {
        self.mapped(sql, params, |row| row.get(0))
    }

    pub(super) fn optional<T: Tuple>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, |row| T::try_from(row)).optional()?)
    }

    pub(super) fn value<T: Tuple>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.optional(sql, params)?.ok_or(StoreError::Damaged)
    }
}

pub(super) trait Tuple: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error> {}
impl<T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>> Tuple for T {}
