//! What the rules knew of each news record when they last grouped it. It can be rebuilt.

use super::{Project, Result};
use crate::domain::ids::RecordId;
use crate::domain::record::Kind;
use rusqlite::params;
use rustc_hash::FxHashSet;

pub struct StoredProfile {
    pub record: RecordId,
    pub data: Vec<u8>,
}

impl Project {
    pub fn news_records(&self) -> Result<FxHashSet<RecordId>> {
        let sql = "SELECT id FROM records INDEXED BY records_listing WHERE kind = ?";
        self.column(sql, [Kind::News])
    }

    /// In the order of their records.
    pub fn event_profiles(&self) -> Result<Vec<StoredProfile>> {
        let sql = "SELECT record, data FROM event_profiles ORDER BY record";
        self.rows(sql, [], |row| {
            Ok(StoredProfile {
                record: row.get("record")?,
                data: row.get("data")?,
            })
        })
    }

    /// Passes over records that have gone meanwhile.
    pub fn save_event_profiles(&self, profiles: &[StoredProfile]) -> Result<()> {
        self.write(|| {
            for profile in profiles {
                let sql = "REPLACE INTO event_profiles SELECT id, ? FROM records WHERE id = ?";
                self.run(sql, params![profile.data, profile.record])?;
            }
            Ok(())
        })
    }

    pub fn forget_event_profiles(&self, records: &[RecordId]) -> Result<()> {
        self.write(|| {
            for record in records {
                self.run("DELETE FROM event_profiles WHERE record = ?", [record])?;
            }
            Ok(())
        })
    }
}
