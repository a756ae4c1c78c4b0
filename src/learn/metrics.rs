//! How well an order finds the includes: the AIDOC paper's measures, and ASReview's loss.

use serde::Serialize;

/// Where the includes came up among `total` records, counting from 1, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Gain {
    pub found_at: Vec<usize>,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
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

impl Gain {
    pub fn new(includes: impl IntoIterator<Item = bool>) -> Self {
        let mut gain = Self::default();
        includes.into_iter().for_each(|include| gain.push(include));
        gain
    }

    pub fn push(&mut self, include: bool) {
        self.total += 1;
        self.found_at.extend(include.then_some(self.total));
    }

    pub fn found_within(&self, screened: usize) -> usize {
        self.found_at.partition_point(|&at| at <= screened)
    }

    /// Recall once this share of the records has been screened.
    pub fn recall_at(&self, share: f64) -> f64 {
        self.found_within((share * self.total as f64).round() as usize) as f64
            / self.found_at.len().max(1) as f64
    }

    /// Undefined without both an include and an exclude.
    pub fn measures(&self) -> Option<Measures> {
        let last = *self
            .found_at
            .last()
            .filter(|_| self.found_at.len() < self.total)?;
        let (found, total) = (self.found_at.len() as f64, self.total as f64);
        let needed = (self.found_at.len() * 95).div_ceil(100);
        let at_95 = self.found_at[needed - 1] as f64;
        let places = || {
            self.found_at
                .iter()
                .zip(1..)
                .map(|(&at, count)| (at as f64, f64::from(count)))
        };
        Some(Measures {
            wss_95: (total - at_95) / total - 0.05,
            tnr_95: 1.0 - (at_95 - needed as f64) / (total - found),
            average_precision: places().map(|(at, count)| count / at).sum::<f64>() / found,
            recall_at_50: self.recall_at(0.5),
            recall_at_75: self.recall_at(0.75),
            recall_at_90: self.recall_at(0.9),
            recall_at_95: self.recall_at(0.95),
            last_include: last as f64 / total,
            loss: places().map(|(at, count)| at - count).sum::<f64>() / (found * (total - found)),
        })
    }
}

impl Measures {
    /// Each measure with its key in files and its name for people.
    pub fn named(&self) -> [(&'static str, &'static str, f64); 9] {
        [
            ("wss_95", "WSS@95", self.wss_95),
            ("tnr_95", "TNR@95", self.tnr_95),
            (
                "average_precision",
                "Average precision",
                self.average_precision,
            ),
            ("recall_at_50", "Recall at 50% screened", self.recall_at_50),
            ("recall_at_75", "Recall at 75% screened", self.recall_at_75),
            ("recall_at_90", "Recall at 90% screened", self.recall_at_90),
            ("recall_at_95", "Recall at 95% screened", self.recall_at_95),
            (
                "last_include",
                "Screened at last include",
                self.last_include,
            ),
            ("loss", "Loss", self.loss),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        let measures = Gain {
            found_at: vec![1, 4],
            total: 10,
        }
        .measures()
        .unwrap();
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
