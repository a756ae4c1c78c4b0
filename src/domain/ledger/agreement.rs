//! How far two screeners agree.

use crate::domain::decision::Standing;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub reviewers: [String; 2],
    pub both_screened: usize,
    pub agreed: usize,
    /// Undefined while both have only ever given the same one answer.
    pub kappa: Option<f64>,
}

impl Agreement {
    /// `both_read` has what each of them said of each record. `None` if there is no such record.
    pub(super) fn new(reviewers: [&str; 2], both_read: &[[Standing; 2]]) -> Option<Self> {
        if both_read.is_empty() {
            return None;
        }
        let share = |count: usize| count as f64 / both_read.len() as f64;
        let agreed = both_read.iter().filter(|[a, b]| a == b).count();
        let mut by_chance = 0.0;
        for standing in [Standing::Include, Standing::Exclude, Standing::Maybe] {
            let by_first = both_read.iter().filter(|[a, _]| *a == standing).count();
            let by_second = both_read.iter().filter(|[_, b]| *b == standing).count();
            by_chance += share(by_first) * share(by_second);
        }
        let kappa = if by_chance < 1.0 {
            Some((share(agreed) - by_chance) / (1.0 - by_chance))
        } else {
            None
        };
        Some(Self {
            reviewers: reviewers.map(str::to_owned),
            both_screened: both_read.len(),
            agreed,
            kappa,
        })
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = &self.reviewers;
        write!(
            f,
            "{first} and {second} agreed on {} of {}; Cohen's kappa ",
            self.agreed, self.both_screened
        )?;
        match self.kappa {
            Some(kappa) => write!(f, "{kappa:.2}"),
            None => f.write_str("undefined"),
        }
    }
}
