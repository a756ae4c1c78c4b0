//! How well an order finds the includes: the AIDOC paper's measures, and ASReview's loss.

use serde::{Deserialize, Serialize};

/// Where the includes came up among `total` records, counting from 1, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Gain {
    pub found_at: Vec<usize>,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    pub wss_95: f64,
    pub tnr_95: f64,
    pub average_precision: f64,
    pub recall_at_50: f64,
    pub recall_at_75: f64,
    pub recall_at_90: f64,
    pub recall_at_95: f64,
    /// The share screened when the last include came up.
    pub last_include: f64,
    pub loss: f64,
}

/// One figure about a run.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// What files call it.
    pub key: &'static str,
    /// What people call it.
    pub name: &'static str,
    pub value: f64,
}

impl Measure {
    pub(super) fn new(key: &'static str, name: &'static str, value: f64) -> Self {
        Self { key, name, value }
    }
}

impl Gain {
    /// From whether each record, in the order shown, was an include.
    pub fn new(answers: impl IntoIterator<Item = bool>) -> Self {
        let mut gain = Self::default();
        for include in answers {
            gain.push(include);
        }
        gain
    }

    pub fn push(&mut self, include: bool) {
        self.total += 1;
        if include {
            self.found_at.push(self.total);
        }
    }

    pub fn found_within(&self, screened: usize) -> usize {
        self.found_at
            .partition_point(|&position| position <= screened)
    }

    /// Recall once this share of the records has been screened.
    fn recall_at(&self, share: f64) -> f64 {
        let screened = (share * self.total as f64).round() as usize;
        self.found_within(screened) as f64 / self.found_at.len().max(1) as f64
    }

    /// Undefined without both an include and an exclude.
    pub fn measures(&self) -> Option<Measures> {
        let last = *self.found_at.last()?;
        if self.found_at.len() >= self.total {
            return None;
        }
        let total = self.total as f64;
        let includes = self.found_at.len() as f64;
        let excludes = total - includes;
        let needed_for_95 = (self.found_at.len() * 95).div_ceil(100);
        let screened_at_95 = self.found_at[needed_for_95 - 1] as f64;

        let mut precision_sum = 0.0;
        let mut excludes_before_sum = 0.0;
        for (index, &position) in self.found_at.iter().enumerate() {
            let found = (index + 1) as f64;
            precision_sum += found / position as f64;
            excludes_before_sum += position as f64 - found;
        }
        Some(Measures {
            wss_95: (total - screened_at_95) / total - 0.05,
            tnr_95: 1.0 - (screened_at_95 - needed_for_95 as f64) / excludes,
            average_precision: precision_sum / includes,
            recall_at_50: self.recall_at(0.5),
            recall_at_75: self.recall_at(0.75),
            recall_at_90: self.recall_at(0.9),
            recall_at_95: self.recall_at(0.95),
            last_include: last as f64 / total,
            loss: excludes_before_sum / (includes * excludes),
        })
    }
}

impl Measures {
    pub(super) fn listed(&self) -> [Measure; 9] {
        [
            Measure::new("wss_95", "WSS@95", self.wss_95),
            Measure::new("tnr_95", "TNR@95", self.tnr_95),
            Measure::new(
                "average_precision",
                "Average precision",
                self.average_precision,
            ),
            Measure::new("recall_at_50", "Recall at 50% screened", self.recall_at_50),
            Measure::new("recall_at_75", "Recall at 75% screened", self.recall_at_75),
            Measure::new("recall_at_90", "Recall at 90% screened", self.recall_at_90),
            Measure::new("recall_at_95", "Recall at 95% screened", self.recall_at_95),
            Measure::new(
                "last_include",
                "Screened at last include",
                self.last_include,
            ),
            Measure::new("loss", "Loss", self.loss),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        let gain = Gain {
            found_at: vec![1, 4],
            total: 10,
        };
        let measures = gain.measures().unwrap();
        let read = [
            measures.wss_95,
            measures.tnr_95,
            measures.average_precision,
            measures.last_include,
            measures.loss,
        ];
        for (got, wanted) in read.into_iter().zip([0.55, 0.75, 0.75, 0.4, 0.125]) {
            assert!((got - wanted).abs() < 1e-9, "{got} is not {wanted}");
        }
        assert_eq!(Gain::new([true, true]).measures(), None);
    }
}
