use super::{Gain, Sample, StopRule, Stretch};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

fn sample(found_at: impl Iterator<Item = usize>, total: usize, unread: usize) -> Sample {
    let found_at: Vec<usize> = found_at.collect();
    Sample {
        found: found_at.len(),
        drawn: Gain { found_at, total },
        unread,
        ..Sample::default()
    }
}

fn ranked_well() -> Sample {
    sample(1..=60, 500, 500)
}

fn steady_trickle(unread: usize) -> Sample {
    sample((10..=200).step_by(10), 200, unread)
}

/// Half of the records were drawn, so each of four includes came up with a chance of 1/2. At most
/// one does in 5 cases of 16, and that happens in one of three looks with a chance of 1 - (11/16)³.
#[test]
fn the_chance_of_a_stretch_is_as_worked_by_hand() {
    let sample = sample([7].into_iter(), 100, 100);
    let chance = sample.chance_of(
        &Stretch {
            start: 0,
            includes: 1,
        },
        3,
        0.0,
    );
    assert!((chance - 2765.0 / 4096.0).abs() < 1e-12, "{chance}");
}

#[test]
fn a_long_dry_stretch_allows_stopping_and_the_interval_agrees() {
    let assessment = ranked_well().assess(StopRule::default());
    assert!(assessment.can_stop);
    assert!(assessment.recall_at_least >= Some(0.95));
    assert!(!assessment.no_better_than_chance);
}

#[test]
fn new_records_and_headline_ranking_withdraw_the_advice() {
    let with_new_records = Sample {
        valid_from: 490,
        ..ranked_well()
    };
    assert!(!with_new_records.can_stop(StopRule::default()));
    let on_headlines = Sample {
        on_headlines_until: 500,
        ..ranked_well()
    };
    assert!(!on_headlines.can_stop(StopRule::default()));
}

fn found_at_stop(answers: &[bool]) -> usize {
    let mut sample = Sample {
        unread: answers.len(),
        ..Sample::default()
    };
    for &include in answers {
        sample.add_draw(include);
        if sample.can_stop(StopRule::default()) {
            break;
        }
    }
    sample.found
}

#[test]
fn the_confidence_holds_when_the_order_is_random() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut answers = [vec![true; 45], vec![false; 355]].concat();
    let mut runs_on_target = 0;
    for _ in 0..200 {
        answers.shuffle(&mut rng);
        if found_at_stop(&answers) >= 43 {
            runs_on_target += 1;
        }
    }
    assert!(runs_on_target >= 190, "{runs_on_target}");
}

#[test]
fn the_estimate_follows_a_thinning_stream_and_not_a_steady_one() {
    let thinning = sample((1..=20).map(|n: usize| n + n.pow(3) / 60), 200, 800);
    assert!((0.75..0.99).contains(&thinning.estimated_recall().unwrap()));
    assert!((0.15..0.25).contains(&steady_trickle(800).estimated_recall().unwrap()));
}

#[test]
fn a_steady_trickle_of_includes_draws_the_warning() {
    assert!(steady_trickle(200).no_better_than_chance());
}
