//! An LLM's votes, by the digest of the text that it was shown.

use super::counters::Counter;
use super::{Project, Result};
use crate::domain::vote::{Question, Vote, Voter};
use rusqlite::params;
use rustc_hash::FxHashMap;

impl Project {
    fn voter_id(&self, voter: &Voter) -> Result<i64> {
        let names = [&voter.model, &voter.instructions];
        self.run(
            "INSERT OR IGNORE INTO voters (model, instructions) VALUES (?, ?)",
            names,
        )?;
        self.value(
            "SELECT id FROM voters WHERE model = ? AND instructions = ?",
            names,
        )
    }

    pub fn save_vote(&self, voter: &Voter, text_digest: i64, vote: &Vote) -> Result<()> {
        let sql = "REPLACE INTO votes (voter, text_digest, answer, grade, quote, at)
                   VALUES (?, ?, ?, ?, ?, unixepoch())";
        self.write(|| {
            let id = self.voter_id(voter)?;
            self.run(
                sql,
                params![id, text_digest, vote.answer, vote.grade, vote.quote],
            )?;
            self.bump(Counter::Votes)
        })
    }

    /// One voter's votes; only that on the text with the digest `only`, if given.
    ///
    /// Answers to the yes-or-no wording of its prompt count too. The unclear ones among them do not,
    /// because replies that had been cut off were stored as such.
    pub fn votes(&self, voter: &Voter, only: Option<i64>) -> Result<FxHashMap<i64, Vote>> {
        let sql = "SELECT text_digest, answer, grade, quote, instructions = ?3 AS is_yes_or_no
                   FROM votes JOIN voters ON id = voter
                   WHERE model = ?1 AND instructions IN (?2, ?3) AND text_digest BETWEEN ?4 AND ?5
                   AND NOT (instructions = ?3 AND answer = 'unclear')
                   ORDER BY is_yes_or_no DESC";
        let lowest = only.unwrap_or(i64::MIN);
        let highest = only.unwrap_or(i64::MAX);
        let yes_or_no = voter.instructions_for(Question::YesOrNo);
        let params = params![voter.model, voter.instructions, yes_or_no, lowest, highest];
        self.rows(sql, params, |row| {
            let question = if row.get("is_yes_or_no")? {
                Question::YesOrNo
            } else {
                Question::Grade
            };
            let vote = Vote {
                answer: row.get("answer")?,
                grade: row.get("grade")?,
                quote: row.get("quote")?,
                question,
            };
            Ok((row.get("text_digest")?, vote))
        })
    }

    /// The voter of the newest vote, which may be that of a trial.
    pub fn latest_voter(&self) -> Result<Option<Voter>> {
        let sql = "SELECT model, instructions FROM votes JOIN voters ON id = voter
                   ORDER BY at DESC, id DESC LIMIT 1";
        let mut voters: Vec<_> = self.rows(sql, [], |row| {
            Ok(Voter {
                model: row.get("model")?,
                instructions: row.get("instructions")?,
            })
        })?;
        Ok(voters.pop())
    }

    pub fn note_unanswered(&self, voter: &Voter, text_digest: i64) -> Result<()> {
        let sql = "REPLACE INTO unanswered VALUES (?, ?, unixepoch())";
        self.write(|| {
            self.run(sql, [self.voter_id(voter)?, text_digest])?;
            Ok(())
        })
    }

    /// When each text was last refused or cut off, in seconds, by its digest.
    pub fn unanswered(&self, voter: &Voter) -> Result<FxHashMap<i64, i64>> {
        let sql = "SELECT text_digest, at FROM unanswered JOIN voters ON id = voter
                   WHERE model = ? AND instructions = ?";
        self.rows(sql, [&voter.model, &voter.instructions], |row| {
            Ok((row.get("text_digest")?, row.get("at")?))
        })
    }
}
