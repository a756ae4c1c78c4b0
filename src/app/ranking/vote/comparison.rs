//! A trial's grades against the screener's decisions.

use super::opinion::{Opinion, place_on_scale};
use crate::app::project::review::Review;
use crate::domain::ids::RecordId;
use crate::domain::vote::{HIGHEST_GRADE, Vote};
use anyhow::Result;
use serde::Serialize;
use std::fmt;

/// Of each kind.
const DISAGREEMENTS_SHOWN: usize = 5;

/// How many records got each grade, rounded.
type ByGrade = [usize; HIGHEST_GRADE + 1];

#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    includes_by_grade: ByGrade,
    excludes_by_grade: ByGrade,
    /// Includes that got a no, and excludes that got a yes, the worst first.
    lowest_includes: Vec<Opinion>,
    highest_excludes: Vec<Opinion>,
}

impl Comparison {
    pub(super) fn add(&mut self, review: &Review, record: RecordId, vote: &Vote) -> Result<()> {
        let Some(is_include) = review.standing(record).label() else {
            return Ok(());
        };
        let (by_grade, worst) = if is_include {
            (&mut self.includes_by_grade, &mut self.lowest_includes)
        } else {
            (&mut self.excludes_by_grade, &mut self.highest_excludes)
        };
        if let Some(grade) = vote.grade {
            by_grade[HIGHEST_GRADE.min(grade.round() as usize)] += 1;
        }
        if vote.answer.is_yes() != Some(!is_include) {
            return Ok(());
        }
        let right_grade = if is_include {
            HIGHEST_GRADE as f32
        } else {
            0.0
        };
        let miss = |vote: &Vote| (place_on_scale(vote) - right_grade).abs();
        let place = worst.partition_point(|other| miss(&other.vote) >= miss(vote));
        if place < DISAGREEMENTS_SHOWN {
            worst.insert(place, Opinion::new(review, record, record, vote)?);
            worst.truncate(DISAGREEMENTS_SHOWN);
        }
        Ok(())
    }
}

fn write_row(f: &mut fmt::Formatter<'_>, name: &str, cells: ByGrade) -> fmt::Result {
    write!(f, "\n{name:8}")?;
    for cell in cells {
        write!(f, " {cell:5}")?;
    }
    Ok(())
}

fn write_list(f: &mut fmt::Formatter<'_>, heading: &str, opinions: &[Opinion]) -> fmt::Result {
    if !opinions.is_empty() {
        write!(f, "\n\n{heading}")?;
    }
    for opinion in opinions {
        let Opinion {
            key, title, vote, ..
        } = opinion;
        write!(
            f,
            "\nRecord {key} ({vote}): {title}\n  {}",
            opinion.quotation()
        )?;
    }
    Ok(())
}

/// Each part begins with a blank line, and is left out where it would be empty.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = self.includes_by_grade.iter().chain(&self.excludes_by_grade);
        if counts.any(|&count| count > 0) {
            writeln!(f)?;
            write_row(f, "Grade", std::array::from_fn(|grade| grade))?;
            write_row(f, "Includes", self.includes_by_grade)?;
            write_row(f, "Excludes", self.excludes_by_grade)?;
        }
        write_list(
            f,
            "Your includes that it graded lowest:",
            &self.lowest_includes,
        )?;
        write_list(
            f,
            "Your excludes that it graded highest:",
            &self.highest_excludes,
        )
    }
}
