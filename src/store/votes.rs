//! An LLM's votes, by the digest of the text that it was shown.

use super::counters::Counter;
use super::{Project, Result};
use crate::domain::vote::{Vote, Voter};
use rusqlite::params;
use rustc_hash::FxHashMap;

impl Project {
    pub fn save_vote(&self, voter: &Voter, text_digest: i64, vote: &Vote) -> Result<()> {
        let add_voter = "INSERT OR IGNORE INTO voters (model, instructions) VALUES (?, ?)";
        let add_vote = "REPLACE INTO votes SELECT id, ?, ?, ?, unixepoch() FROM voters
                        WHERE model = ? AND instructions = ?";
        let model = &voter.model;
        let instructions = &voter.instructions;
        self.write(|| {
            self.run(add_voter, [model, instructions])?;
            self.run(
                add_vote,
                params![text_digest, vote.answer, vote.quote, model, instructions],
            )?;
            self.bump(Counter::Votes)
        })
    }

    /// One voter's votes; only that on the text with the digest `only`, if given.
    pub fn votes(&self, voter: &Voter, only: Option<i64>) -> Result<FxHashMap<i64, Vote>> {
        let sql = "SELECT text_digest, answer, quote FROM votes JOIN voters ON id = voter
                   WHERE model = ? AND instructions = ? AND text_digest BETWEEN ? AND ?";
        let lowest = only.unwrap_or(i64::MIN);
        let highest = only.unwrap_or(i64::MAX);
        let params = params![voter.model, voter.instructions, lowest, highest];
        self.rows(sql, params, |row| {
            let vote = Vote {
                answer: row.get("answer")?,
                quote: row.get("quote")?,
            };
            Ok((row.get("text_digest")?, vote))
        })
    }
}
