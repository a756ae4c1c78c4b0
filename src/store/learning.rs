//! What is costly to work out again: vectors, votes, rankings and routing profiles.

use super::sessions::Counter;
use super::values::Json;
use super::{Project, Result, Stamp};
use crate::domain::decision::RankedBy;
use crate::domain::ids::RecordId;
use crate::domain::vote::{Vote, Voter};
use rusqlite::params;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A vector's number, the digest of its text, and the vector.
type Numbered = (i64, i64, Arc<[f32]>);

/// A screener's order, kept so that the next session starts without waiting for the ranker.
#[derive(Default)]
pub struct SavedRanking {
    pub stamp: Stamp,
    pub on_headlines: bool,
    pub ranked_by: Option<RankedBy>,
    pub scored: Vec<(RecordId, f32)>,
}

fn floats(bytes: &[u8]) -> Arc<[f32]> {
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes)
        .collect()
}

impl Project {
    pub fn save_vector(&self, model: &str, text_digest: i64, vector: &[f32]) -> Result<()> {
        let bytes: Vec<u8> = vector
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        self.run(
            "INSERT OR IGNORE INTO embeddings (model, text_digest, vector) VALUES (?, ?, ?)",
            params![model, text_digest, bytes],
        )?;
        self.bump(Counter::Vectors).map(drop)
    }

    pub fn vector(&self, model: &str, text_digest: i64) -> Result<Option<Arc<[f32]>>> {
        let sql = "SELECT vector FROM embeddings WHERE model = ? AND text_digest = ?";
        Ok(self
            .optional::<(Vec<u8>,)>(sql, params![model, text_digest])?
            .map(|row| floats(&row.0)))
    }

    /// Up to `limit` vectors stored after the one numbered `after`.
    pub fn vectors_after(&self, model: &str, after: i64, limit: usize) -> Result<Vec<Numbered>> {
        let sql = "SELECT id, text_digest, vector FROM embeddings WHERE id > ? AND +model = ? ORDER BY id LIMIT ?";
        self.mapped(sql, params![after, model, limit as i64], |row| {
            Ok((row.get(0)?, row.get(1)?, floats(row.get_ref(2)?.as_blob()?)))
        })
    }

    pub fn save_vote(&self, voter: &Voter, text_digest: i64, vote: &Vote) -> Result<()> {
        self.write(|| {
            self.run("INSERT OR IGNORE INTO voters (model, instructions) VALUES (?, ?)", [&voter.model, &voter.instructions])?;
            let sql = "REPLACE INTO votes SELECT id, ?, ?, ?, unixepoch() FROM voters WHERE model = ? AND instructions = ?";
            self.run(sql, params![text_digest, vote.answer, vote.quote, voter.model, voter.instructions])?;
            self.bump(Counter::Votes).map(drop)
        })
    }

    /// One voter's votes, by the digest of the text that was voted on; only that on `text_digest`, if given.
    pub fn votes(&self, voter: &Voter, text_digest: Option<i64>) -> Result<FxHashMap<i64, Vote>> {
        let sql = "SELECT text_digest, answer, quote FROM votes JOIN voters ON id = voter
                   WHERE model = ? AND instructions = ? AND text_digest BETWEEN ? AND ?";
        let (low, high) = text_digest.map_or((i64::MIN, i64::MAX), |digest| (digest, digest));
        self.mapped(
            sql,
            params![voter.model, voter.instructions, low, high],
            |row| {
                Ok((
                    row.get(0)?,
                    Vote {
                        answer: row.get(1)?,
                        quote: row.get(2)?,
                    },
                ))
            },
        )
    }

    pub fn save_ranking(&self, reviewer: &str, ranking: &SavedRanking) -> Result<()> {
        let mut bytes = Vec::new();
        for (record, score) in &ranking.scored {
            bytes.extend(record.0.to_le_bytes());
            bytes.extend(score.to_le_bytes());
        }
        let ranked_by = ranking.ranked_by.as_ref().map(Json);
        self.run(
            "REPLACE INTO rankings VALUES (?, ?, ?, ?, ?)",
            params![
                reviewer,
                Json(ranking.stamp),
                ranking.on_headlines,
                bytes,
                ranked_by
            ],
        )?;
        Ok(())
    }

    pub fn saved_ranking(&self, reviewer: &str) -> Result<SavedRanking> {
        let entry = |&[a, b, c, d, e, f, g, h, ref score @ ..]: &[u8; 12]| {
            (
                RecordId(i64::from_le_bytes([a, b, c, d, e, f, g, h])),
                f32::from_le_bytes(*score),
            )
        };
        let mut found: Vec<_> = self.mapped(
            "SELECT * FROM rankings WHERE reviewer = ?",
            [reviewer],
            |row| {
                Ok(SavedRanking {
                    stamp: row.get::<_, Json<_>>("stamp")?.0,
                    on_headlines: row.get("on_headlines")?,
                    ranked_by: row
                        .get::<_, Option<Json<_>>>("ranked_by")?
                        .map(|json| json.0),
                    scored: row
                        .get_ref("scored")?
                        .as_blob()?
                        .as_chunks()
                        .0
                        .iter()
                        .map(entry)
                        .collect(),
                })
            },
        )?;
        Ok(found.pop().unwrap_or_default())
    }

    pub fn save_profile(&self, stamp: &str, data: &[u8]) -> Result<()> {
        self.run(
            "REPLACE INTO profile VALUES (1, ?, ?)",
            params![stamp, data],
        )
        .map(drop)
    }

    pub fn saved_profile(&self, stamp: &str) -> Result<Option<Vec<u8>>> {
        Ok(self
            .optional::<(_,)>("SELECT data FROM profile WHERE stamp = ?", [stamp])?
            .map(|row| row.0))
    }
}
