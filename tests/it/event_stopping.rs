//! Ranking, stopping, triage and simulation count an event once, however many reports it has.

use crate::support::{PROJECT, Sandbox, numbers, table};
use lookout::app::project::config::Config;
use lookout::app::project::review::Review;
use lookout::app::ranking::RankEngine;
use lookout::app::screening::events::editing;
use lookout::app::screening::session::{DecidedIn, ScreeningSession};
use lookout::app::screening::status::Status;
use lookout::domain::decision::{Standing, Verdict};
use lookout::domain::ids::RecordId;
use lookout::store::Project;
use serde_json::Value;

/// The sample tables take five topics in turn, of which the first is relevant.
const TOPICS: usize = 5;
const REPORTS: usize = 3;
const EVENTS: usize = 120;

/// Each event has three rows on one topic: 0, 5 and 10 are one, and 1, 6 and 11 another.
fn event_of(row: usize) -> usize {
    row / (TOPICS * REPORTS) * TOPICS + row % TOPICS
}

fn row_of(record: RecordId) -> usize {
    record.0 as usize - 1
}

fn news(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = table(count, "outlet,label,happening", |row, relevant| {
        format!("Coast Daily,{},e{}", u8::from(relevant), event_of(row))
    });
    sandbox.write("in.csv", rows);
    sandbox.ok("import PROJECT in.csv --no-labels");
    // Only the events that a test makes are wanted, and not those of the rules.
    let forget = "DELETE FROM event_members";
    sandbox.database().execute(forget, []).unwrap();
    sandbox
}

fn open_session(sandbox: &Sandbox) -> ScreeningSession {
    let project = Project::open(&sandbox.path(PROJECT)).unwrap();
    ScreeningSession::new(Review::new(project, "ann").unwrap()).unwrap()
}

fn join_all(session: &mut ScreeningSession) {
    for event in 0..session.review.records.len() / REPORTS {
        let mut reports = session.review.records.clone();
        reports.retain(|&record| event_of(row_of(record)) == event);
        editing::join(session, &reports).unwrap();
    }
}

fn engine(session: &ScreeningSession) -> RankEngine {
    RankEngine::synced(&session.review, &Config::load(None, None).unwrap()).unwrap()
}

fn status(session: &ScreeningSession) -> Status {
    Status::new(&session.review, 0).unwrap()
}

/// Decides a record from the queue, with the unscreened reports of its event.
fn decide_card(session: &mut ScreeningSession, record: RecordId, verdict: Verdict) {
    let mut decision = session.decision_on_events(&[record], verdict).unwrap();
    decision.place = DecidedIn::Queue;
    session.decide(&decision).unwrap();
}

/// Returns the rows that were read.
fn screen_until_advised_to_stop(session: &mut ScreeningSession) -> Vec<usize> {
    let mut engine = engine(session);
    let mut order = Vec::new();
    while !status(session).stopping.can_stop {
        session.ranking = engine.rank(&session.review).into();
        let record = session.ranking.queue(&session.review).next().unwrap();
        let verdict = match row_of(record) % TOPICS {
            0 => Verdict::Include,
            _ => Verdict::Exclude,
        };
        decide_card(session, record, verdict);
        order.push(row_of(record));
    }
    order
}

#[test]
fn the_live_queue_and_a_replay_by_event_read_the_same_cards_and_stop_together() {
    let sandbox = news(EVENTS * REPORTS);
    let mut session = open_session(&sandbox);
    join_all(&mut session);
    let order = screen_until_advised_to_stop(&mut session);
    assert!(order.len() < EVENTS);
    assert_eq!(status(&session).gain.total, order.len());

    let shown = sandbox.json("status PROJECT");
    assert_eq!(shown["events"], EVENTS);
    assert_eq!(shown["included_events"], EVENTS / TOPICS);
    assert_eq!(shown["cards_left"], EVENTS - order.len());
    sandbox
        .ok("status PROJECT")
        .says("You can stop: recall of events is at least 95%");

    let replayed = sandbox.json("simulate in.csv --event-column happening");
    assert_eq!(replayed["runs"][0]["stop"], order.len());
    assert_eq!(numbers(&replayed["runs"][0]["order"])[..order.len()], order);
    assert_eq!(sandbox.json("simulate PROJECT")["events"], order.len());
    let by_record = sandbox.json("simulate PROJECT --by-record");
    assert_eq!(by_record["events"], order.len() * REPORTS);
    sandbox
        .run("simulate in.csv --event-column nothing")
        .exits(1)
        .says("happening");
}

#[test]
fn a_latecomer_is_no_draw_and_only_its_include_counts_against_stopping() {
    let sandbox = news(EVENTS * REPORTS);
    let mut session = open_session(&sandbox);
    join_all(&mut session);
    let order = screen_until_advised_to_stop(&mut session);
    let draws = status(&session).gain.total;
    let excluded = RecordId(*order.last().unwrap() as i64 + 1);

    sandbox.write(
        "more.csv",
        "title,outlet\nA late arrival,Echo\nOne more on it,Echo\n",
    );
    sandbox.ok("import PROJECT more.csv");
    sandbox
        .database()
        .execute("DELETE FROM event_members", [])
        .unwrap();
    session.review.refresh().unwrap();
    session.ranking = engine(&session).rank(&session.review).into();
    let late = RecordId((EVENTS * REPORTS + 1) as i64);
    let later = RecordId(late.0 + 1);
    editing::join(&mut session, &[excluded, late]).unwrap();
    editing::join(&mut session, &[excluded, later]).unwrap();
    assert!(!status(&session).stopping.can_stop);
    sandbox
        .ok("status PROJECT")
        .says("reports wait on 1 event already read");

    decide_card(&mut session, late, Verdict::Exclude);
    assert!(status(&session).stopping.can_stop);
    assert_eq!(status(&session).gain.total, draws);

    let changed = session.decision_on(&[later], Some(Verdict::Include), DecidedIn::List);
    session.decide(&changed.unwrap()).unwrap();
    let after = status(&session);
    assert!(!after.stopping.can_stop);
    assert_eq!(after.counts.included_events, EVENTS / TOPICS + 1);
}

#[test]
fn regrouping_after_the_verdict_adds_no_evidence_for_stopping() {
    let sandbox = news(EVENTS * REPORTS);
    let mut session = open_session(&sandbox);
    join_all(&mut session);
    let order = screen_until_advised_to_stop(&mut session);
    let before = status(&session);
    let last: Vec<_> = order[order.len() - 10..]
        .iter()
        .map(|&row| RecordId(row as i64 + 1))
        .collect();

    // Reports that were decided from their headlines do not become draws.
    let unread: Vec<_> = session.review.events.others(last[0]).collect();
    editing::split(&mut session, &unread).unwrap();
    assert_eq!(status(&session).stopping, before.stopping);

    // Ten cards that turn out to be one event are one draw.
    editing::join(&mut session, &last).unwrap();
    let joined = status(&session);
    assert_eq!(joined.gain.total, before.gain.total - 9);
    assert!(!joined.stopping.can_stop);
}

#[test]
fn the_ranker_learns_from_the_report_that_was_read_and_from_one_decided_otherwise() {
    let sandbox = news(30);
    let mut session = open_session(&sandbox);
    let mut engine = engine(&session);
    join_all(&mut session);
    decide_card(&mut session, RecordId(6), Verdict::Include);
    engine.sync(&session.review).unwrap();
    let learnt = |session: &ScreeningSession| -> Vec<_> {
        let labels = engine.decisions(&session.review);
        labels
            .iter()
            .map(|label| (label.row, label.include))
            .collect()
    };
    assert_eq!(learnt(&session), [(5, true)]);
    let changed = session.decision_on(&[RecordId(11)], Some(Verdict::Exclude), DecidedIn::List);
    session.decide(&changed.unwrap()).unwrap();
    assert_eq!(learnt(&session), [(5, true), (10, false)]);

    // An engine that took in the events alone ranks as a new one does.
    let afresh = self::engine(&session).rank(&session.review);
    assert_eq!(engine.rank(&session.review).scored, afresh.scored);
}

#[test]
fn a_widely_reported_event_starts_higher_except_in_the_published_orders() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "title,event,label\nOne,,1\nTwo,a,0\nThree,a,0\n");
    let first = |ranker: &str| -> Value {
        let line = format!("simulate in.csv --event-column event --ranker {ranker}");
        sandbox.json(&line)["runs"][0]["order"][0].clone()
    };
    assert_eq!(first("hybrid"), 1);
    assert_eq!(first("scanar"), 0);
}

#[test]
fn triage_counts_events_and_sets_aside_only_whole_unread_ones() {
    let sandbox = news(EVENTS * REPORTS);
    let mut session = open_session(&sandbox);
    join_all(&mut session);
    let mut read_up_to = |end: usize| {
        for record in session.review.records.clone().into_iter().take(end) {
            if session.review.standing(record) == Standing::Unscreened {
                let verdict = match row_of(record) % TOPICS {
                    0 => Verdict::Include,
                    _ => Verdict::Exclude,
                };
                decide_card(&mut session, record, verdict);
            }
        }
    };
    // Eighteen includes would be enough, but they are six events.
    read_up_to(90);
    sandbox.ok("triage PROJECT").says("No threshold is offered");

    read_up_to(270);
    sandbox.ok("decide PROJECT exclude 272");
    let advice = sandbox.json("triage PROJECT");
    let spare = numbers(&advice["threshold"]["could_set_aside"]);
    assert!(!spare.is_empty());
    for key in &spare {
        let same_event = spare
            .iter()
            .filter(|&other| event_of(other - 1) == event_of(key - 1));
        assert_eq!(same_event.count(), REPORTS, "record {key}");
    }
}

#[test]
fn an_estimate_of_next_to_nothing_is_too_early() {
    let mut status = Status::default();
    status.counts.unscreened = 500;
    status.stopping.recall = Some(0.004);
    status.stopping.recall_at_least = Some(0.002);
    assert_eq!(status.recall_line(), "It is too early to estimate recall.");
}
