//! What the ranker worked out last: each screener's order, and the project's routing profile.

use super::query::SqlRow;
use super::values::Json;
use super::{Project, Result, Stamp};
use crate::domain::decision::RankedBy;
use crate::domain::ids::RecordId;
use rusqlite::params;

/// A screener's order, kept so that the next session starts without waiting for the ranker.
#[derive(Default)]
pub struct SavedRanking {
    pub stamp: Stamp,
    pub on_headlines: bool,
    pub ranked_by: Option<RankedBy>,
    pub scored: Vec<(RecordId, f32)>,
}

/// Each record's id and then its score, both little-endian.
fn scores_to_bytes(scored: &[(RecordId, f32)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (record, score) in scored {
        bytes.extend(record.0.to_le_bytes());
        bytes.extend(score.to_le_bytes());
    }
    bytes
}

fn scores_from_bytes(mut bytes: &[u8]) -> Vec<(RecordId, f32)> {
    let mut scored = Vec::with_capacity(bytes.len() / (size_of::<i64>() + size_of::<f32>()));
    while let Some((id, after_id)) = bytes.split_first_chunk()
        && let Some((score, after_score)) = after_id.split_first_chunk()
    {
        scored.push((
            RecordId(i64::from_le_bytes(*id)),
            f32::from_le_bytes(*score),
        ));
        bytes = after_score;
    }
    scored
}

fn read_ranking(row: &SqlRow<'_>) -> rusqlite::Result<SavedRanking> {
    let ranked_by: Option<Json<RankedBy>> = row.get("ranked_by")?;
    Ok(SavedRanking {
        stamp: row.json("stamp")?,
        on_headlines: row.get("on_headlines")?,
        ranked_by: ranked_by.map(|Json(ranked_by)| ranked_by),
        scored: scores_from_bytes(row.bytes("scored")?),
    })
}

impl Project {
    pub fn save_ranking(&self, reviewer: &str, ranking: &SavedRanking) -> Result<()> {
        let stamp = Json(ranking.stamp);
        let scored = scores_to_bytes(&ranking.scored);
        let ranked_by = ranking.ranked_by.as_ref().map(Json);
        self.run(
            "REPLACE INTO rankings VALUES (?, ?, ?, ?, ?)",
            params![reviewer, stamp, ranking.on_headlines, scored, ranked_by],
        )
    }

    pub fn saved_ranking(&self, reviewer: &str) -> Result<SavedRanking> {
        let sql = "SELECT stamp, on_headlines, ranked_by, scored FROM rankings WHERE reviewer = ?";
        let ranking = self.optional_row(sql, [reviewer], read_ranking)?;
        Ok(ranking.unwrap_or_default())
    }

    pub fn save_profile(&self, stamp: &str, data: &[u8]) -> Result<()> {
        self.run(
            "REPLACE INTO profile VALUES (1, ?, ?)",
            params![stamp, data],
        )
    }

    pub fn saved_profile(&self, stamp: &str) -> Result<Option<Vec<u8>>> {
        self.optional_value("SELECT data FROM profile WHERE stamp = ?", [stamp])
    }
}
