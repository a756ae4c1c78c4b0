//! The signatures that Google gave for links, kept until they are exchanged for addresses.

use super::{Project, Result};
use crate::domain::ids::RecordId;
use crate::domain::record::Signature;
use rusqlite::params;
use rustc_hash::FxHashMap;

impl Project {
    pub fn signatures(&self) -> Result<FxHashMap<RecordId, Signature>> {
        self.rows("SELECT record, issued, value FROM signatures", [], |row| {
            let signature = Signature {
                issued: row.get("issued")?,
                value: row.get("value")?,
            };
            Ok((row.get("record")?, signature))
        })
    }

    /// Does nothing if the record has been deleted meanwhile.
    pub fn save_signature(&self, id: RecordId, signature: &Signature) -> Result<()> {
        let sql = "REPLACE INTO signatures SELECT id, ?, ? FROM records WHERE id = ?";
        self.run(sql, params![signature.issued, signature.value, id])
    }

    pub fn forget_signature(&self, id: RecordId) -> Result<()> {
        self.run("DELETE FROM signatures WHERE record = ?", [id])
    }
}
