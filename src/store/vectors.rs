//! The vectors that a model made of texts, by the digest of each text.

use super::counters::Counter;
use super::{Project, Result};
use rusqlite::params;
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct StoredVector {
    /// Rises with each vector that is stored.
    pub id: i64,
    pub text_digest: i64,
    pub vector: Arc<[f32]>,
}

fn vector_from_bytes(bytes: &[u8]) -> Arc<[f32]> {
    let (numbers, _) = bytes.as_chunks();
    numbers.iter().copied().map(f32::from_le_bytes).collect()
}

impl Project {
    pub fn save_vector(&self, model: &str, text_digest: i64, vector: &[f32]) -> Result<()> {
        let bytes: Vec<u8> = vector.iter().copied().flat_map(f32::to_le_bytes).collect();
        let sql = "INSERT OR IGNORE INTO embeddings (model, text_digest, vector) VALUES (?, ?, ?)";
        self.run(sql, params![model, text_digest, bytes])?;
        self.bump(Counter::Vectors)
    }

    pub fn vector(&self, model: &str, text_digest: i64) -> Result<Option<Arc<[f32]>>> {
        let sql = "SELECT vector FROM embeddings WHERE model = ? AND text_digest = ?";
        self.optional_row(sql, params![model, text_digest], |row| {
            Ok(vector_from_bytes(row.bytes("vector")?))
        })
    }

    /// The digests of the texts that the model has embedded.
    pub fn embedded_digests(&self, model: &str) -> Result<FxHashSet<i64>> {
        self.column(
            "SELECT text_digest FROM embeddings WHERE model = ?",
            [model],
        )
    }

    /// Up to `limit` vectors stored after the one whose id is `after`.
    pub fn stored_vectors(
        &self,
        model: &str,
        after: i64,
        limit: usize,
    ) -> Result<Vec<StoredVector>> {
        // The plus sign keeps SQLite from using the index on the model, which is not in this order.
        let sql = "SELECT id, text_digest, vector FROM embeddings
                   WHERE id > ? AND +model = ? ORDER BY id LIMIT ?";
        self.rows(sql, params![after, model, limit as i64], |row| {
            Ok(StoredVector {
                id: row.get("id")?,
                text_digest: row.get("text_digest")?,
                vector: vector_from_bytes(row.bytes("vector")?),
            })
        })
    }
}
