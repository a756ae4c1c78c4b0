//! The default ranker: the SVM's score, plus priors that fade as includes arrive, plus votes as far as
//! they have proved right.

use super::features::Features;
use super::svm::Svm;
use super::{Label, mean_and_sd};
use rayon::prelude::*;

/// Between full fits, only this many of the best records, beyond those soon to be shown, are scored again.
const SHORTLIST: usize = 64;
/// A prior's first weight, in standard deviations of the SVM's score, and the includes that halve it.
const SEARCH_PRIOR: (f32, f32) = (3.0, 1.0);
const CRITERIA_PRIOR: (f32, f32) = (5.0, 3.0);

pub struct Hybrid {
    pub svm: Svm,
    pub scores: Vec<f32>,
    /// What the priors and the vote add to each row.
    offsets: Vec<f32>,
    /// Turns the SVM's score into a weighted standard score.
    centre: f32,
    scale: f32,
    shortlist: Vec<usize>,
}

/// How many of the labels the last full fit takes: all up to the last include, and otherwise
/// one fit each time that they grow by a twelfth. Later excludes update that fit one by one.
pub fn fitted_count(labels: &[Label]) -> usize {
    let steps = std::iter::successors(Some(0), |&count| Some(next_fit(count)));
    let by_growth = steps
        .take_while(|&count| count <= labels.len())
        .last()
        .unwrap_or(0);
    by_growth.max(
        labels
            .iter()
            .rposition(|label| label.include)
            .map_or(0, |at| at + 1),
    )
}

fn next_fit(count: usize) -> usize {
    count + 1 + count / 12
}

impl Hybrid {
    pub fn fit(features: &Features, labels: &[Label]) -> Self {
        let found = labels.iter().filter(|label| label.include).count() as f32;
        let svm = Svm::fit(features, labels, features.criteria_prior.is_some());
        let raw: Vec<f32> = (0..features.rows())
            .into_par_iter()
            .with_min_len(8_192)
            .map(|row| svm.score(features, row))
            .collect();
        let mut unread = vec![true; features.rows()];
        labels.iter().for_each(|label| unread[label.row] = false);
        let mut shortlist: Vec<usize> = (0..features.rows()).filter(|&row| unread[row]).collect();
        let (centre, sd) = mean_and_sd(shortlist.iter().map(|&row| f64::from(raw[row])));

        // Until there is a real include the SVM knows only what to avoid, and that can look like the topic.
        let svm_weight = if found == 0.0 { 0.3 } else { 1.0 };
        let [search_weight, criteria_weight] = [SEARCH_PRIOR, CRITERIA_PRIOR]
            .map(|(first, halved_at)| first / (1.0 + found / halved_at));
        let [no, yes] = vote_offsets(features, labels);
        let offset = |row: usize| {
            let criteria = features
                .criteria_prior
                .as_ref()
                .map_or(0.0, |prior| prior[row]);
            let vote = features.votes[row].map_or(0.0, |vote| if vote { yes } else { no });
            search_weight * features.search_prior[row] + criteria_weight * criteria + vote
        };
        let offsets: Vec<f32> = (0..features.rows()).map(offset).collect();
        let (centre, scale) = (
            centre as f32,
            if sd > 1e-7 {
                svm_weight / sd as f32
            } else {
                0.0
            },
        );
        let scores: Vec<f32> = raw
            .iter()
            .zip(&offsets)
            .map(|(raw, offset)| (raw - centre) * scale + offset)
            .collect();

        let length = SHORTLIST + 2 * (next_fit(labels.len()) - labels.len());
        if length < shortlist.len() {
            shortlist
                .select_nth_unstable_by(length, |&a, &b| super::cycle::better_first(&scores, a, b));
            shortlist.truncate(length);
        }
        Self {
            svm,
            scores,
            offsets,
            centre,
            scale,
            shortlist,
        }
    }

    pub fn add_excludes(&mut self, features: &Features, excludes: &[Label]) {
        for label in excludes {
            self.svm.add_exclude(features, label.row);
            self.shortlist.retain(|&row| row != label.row);
        }
        for &row in self.shortlist.iter().filter(|_| !excludes.is_empty()) {
            self.scores[row] =
                (self.svm.score(features, row) - self.centre) * self.scale + self.offsets[row];
        }
    }
}

/// What a no and a yes add. They average zero, so a record with no vote is not treated as a no, and they
/// are as far apart as the log odds of a yes among the includes exceed those among all records.
fn vote_offsets(features: &Features, labels: &[Label]) -> [f32; 2] {
    let tally = |votes: &mut dyn Iterator<Item = bool>| {
        votes.fold((0.0, 0.0), |(yes, all), vote| {
            (yes + f32::from(vote), all + 1.0)
        })
    };
    let (yes, all) = tally(&mut features.votes.iter().flatten().copied());
    let overall = (yes + 0.5) / (all + 1.0);
    let (yes, all) = tally(
        &mut labels
            .iter()
            .filter(|label| label.include)
            .filter_map(|label| features.votes[label.row]),
    );
    // Before any evidence, a vote is given the benefit of two includes' worth of doubt.
    let among_includes = (yes + 1.0 + overall) / (all + 2.0);
    let log_odds = |share: f32| (share / (1.0 - share)).ln();
    let gap = 0.75 * (log_odds(among_includes) - log_odds(overall)).max(0.0);
    [-gap * overall, gap * (1.0 - overall)]
}
