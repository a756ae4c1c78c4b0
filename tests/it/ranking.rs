//! The rankers, the advice to stop, and the model that they use.

use crate::support::server::{Response, Server, page, redirect};
use crate::support::{PROJECT, Sandbox, labelled, numbers, table, unlabelled};
use lookout::app::project::config::{Config, cache_folder};
use lookout::app::project::review::Review;
use lookout::app::ranking::RankEngine;
use lookout::app::screening::session::{DecidedIn, Direction, ScreeningSession};
use lookout::app::screening::status::Status;
use lookout::domain::decision::Verdict;
use lookout::domain::ids::RecordId;
use lookout::domain::settings::DEFAULT_MODEL;
use lookout::embed::Model;
use lookout::store::Project;
use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};

/// In the sample tables, every fifth row is on the relevant topic.
fn is_relevant(row: usize) -> bool {
    row.is_multiple_of(5)
}

fn open_session(sandbox: &Sandbox) -> ScreeningSession {
    let project = Project::open(&sandbox.path(PROJECT)).unwrap();
    ScreeningSession::new(Review::new(project, "ann").unwrap()).unwrap()
}

/// Screens through the live queue, re-ranking after each decision. Returns the rows in the order shown.
fn screen_until_advised_to_stop(session: &mut ScreeningSession) -> Vec<usize> {
    let config = Config::load(None, None).unwrap();
    let mut engine = RankEngine::synced(&session.review, &config).unwrap();
    let mut order = Vec::new();
    while !can_stop(session) {
        session.ranking = engine.rank(&session.review).into();
        let record = session.ranking.queue(&session.review).next().unwrap();
        let row = record.0 as usize - 1;
        let verdict = if is_relevant(row) {
            Verdict::Include
        } else {
            Verdict::Exclude
        };
        decide(session, record, verdict, DecidedIn::Queue);
        order.push(row);
    }
    order
}

fn decide(
    session: &mut ScreeningSession,
    record: RecordId,
    verdict: Verdict,
    decided_in: DecidedIn,
) {
    let decision = session
        .decision_on(&[record], Some(verdict), decided_in)
        .unwrap();
    session.decide(&decision).unwrap();
}

fn can_stop(session: &ScreeningSession) -> bool {
    Status::new(&session.review, 0).unwrap().stopping.can_stop
}

fn first_order(simulation: &Value) -> Vec<usize> {
    numbers(&simulation["runs"][0]["order"])
}

fn mean_loss(simulation: &Value) -> f64 {
    simulation["mean"]["loss"].as_f64().unwrap()
}

fn default_model_folder(cache: &Path) -> PathBuf {
    Model::named(DEFAULT_MODEL, cache).unwrap().unwrap().folder
}

#[test]
fn the_live_queue_and_a_simulation_give_the_same_order_and_stop() {
    let sandbox = Sandbox::new().with_model();
    sandbox.write("in.csv", labelled(70));
    sandbox.ok("import PROJECT in.csv --no-labels");
    sandbox.ok("rank PROJECT --criteria 'medical devices'");
    let order = screen_until_advised_to_stop(&mut open_session(&sandbox));

    let simulated = sandbox.json("simulate in.csv --criteria 'medical devices'");
    assert_eq!(simulated["model"], DEFAULT_MODEL);
    assert_eq!(simulated["runs"][0]["stop"], order.len());
    assert_eq!(first_order(&simulated)[..order.len()], order);
    // The criteria share no word with the records, so only the model can have put these first.
    assert!(order[..10].iter().all(|&row| is_relevant(row)), "{order:?}");
}

#[test]
fn advice_to_stop_is_withdrawn_by_undo_by_a_find_by_hand_and_by_new_records() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&unlabelled(150));
    let mut session = open_session(&sandbox);
    let order = screen_until_advised_to_stop(&mut session);
    assert!(order.len() < 130);
    let with_one_skipped = Status::new(&session.review, 1).unwrap();
    assert!(!with_one_skipped.stopping.can_stop);

    let unread = session.ranking.queue(&session.review).last().unwrap();
    decide(&mut session, unread, Verdict::Include, DecidedIn::List);
    assert!(!can_stop(&session));
    session.reverse(Direction::Undo).unwrap();
    assert!(can_stop(&session));
    session.reverse(Direction::Undo).unwrap();
    assert!(!can_stop(&session));

    let last_shown = RecordId(*order.last().unwrap() as i64 + 1);
    decide(&mut session, last_shown, Verdict::Exclude, DecidedIn::Queue);
    sandbox.ok("status PROJECT").says("You can stop");
    sandbox.write("more.csv", "title\nA late arrival\n");
    sandbox.ok("import PROJECT more.csv");
    sandbox.ok("status PROJECT").says("Keep screening");
}

#[test]
fn the_learning_rankers_run_repeatably_and_beat_chance() {
    let sandbox = Sandbox::new().with_model();
    sandbox.write("in.csv", labelled(70));
    let simulate = |ranker: &str| {
        let options = "--prior 1 --prior-includes 2 --runs 2 --seed 3";
        sandbox.json(&format!("simulate in.csv --ranker {ranker} {options}"))
    };
    assert!(mean_loss(&simulate("random")) > 0.3);
    for ranker in ["hybrid", "aidoc", "aidoc-ensemble", "lerner"] {
        let result = simulate(ranker);
        assert!(mean_loss(&result) < 0.05, "{ranker}: {}", result["mean"]);
        assert_eq!(numbers(&result["runs"][1]["order"]).len(), 67);
        assert_eq!(result, simulate(ranker));
    }
}

#[test]
fn scanar_goes_by_best_page_and_then_by_the_number_of_queries() {
    let sandbox = Sandbox::new();
    let rows = [
        "title,min_page,queries,label",
        "Fictional ferry,3,\"a\nb\nc\",1",
        "Fictional bridge,1,a,0",
        "Fictional tunnel,,,0",
        "Fictional harbour,2,a,1",
        "Fictional canal,1,\"a\nb\",0",
    ];
    sandbox.write("in.csv", rows.join("\n"));
    let simulated = sandbox.json("simulate in.csv --model none --ranker scanar");
    // No query found row 2, so it stands in the middle.
    assert_eq!(first_order(&simulated), [4, 1, 2, 3, 0]);
}

#[test]
fn labels_that_have_not_come_up_change_nothing() {
    let sandbox = Sandbox::new();
    let order_of = |table: &str| {
        sandbox.write("in.csv", table);
        first_order(&sandbox.json("simulate in.csv --model none --prior 0,1"))
    };
    let table = labelled(60);
    let order = order_of(&table);

    // Every row after the first twenty shown becomes an include. The label ends its line.
    let mut lines: Vec<String> = table.lines().map(String::from).collect();
    for row in &order[20..] {
        let line = &mut lines[row + 1];
        line.pop();
        line.push('1');
    }
    assert_eq!(order_of(&lines.join("\n"))[..20], order[..20]);
}

#[test]
fn good_votes_help_where_the_words_cannot() {
    let sandbox = Sandbox::new();
    let label_and_vote = |number: usize, _| format!("{0},{0}", u8::from(number.is_multiple_of(7)));
    sandbox.write("in.csv", table(140, "label,vote", label_and_vote));
    let command = "simulate in.csv --model none --prior 0,1";
    let without_votes = mean_loss(&sandbox.json(command));
    let with_votes = mean_loss(&sandbox.json(&format!("{command} --vote-column vote")));
    assert!(with_votes < 0.3 * without_votes);
}

#[test]
fn a_project_can_be_simulated_into_a_curve_and_raw_runs() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&labelled(30));
    sandbox
        .ok("simulate PROJECT --prior-includes 1 --runs 2 --svg gain.svg --csv runs.csv")
        .says("WSS@95");
    assert_eq!(sandbox.read("gain.svg").matches("<polyline").count(), 2);
    assert_eq!(sandbox.read("runs.csv").lines().count(), 59);
    sandbox
        .run("simulate PROJECT --prior 99")
        .exits(1)
        .says("row 99");
}

/// A project whose one include has the key 3, and whose model is to come from `hub`.
fn project_with_hub(hub: &Server) -> Sandbox {
    let sandbox = Sandbox::new().with("HF_ENDPOINT", &hub.address);
    let label = |number, _| if number == 2 { "1" } else { "" }.to_owned();
    sandbox.write("in.csv", table(20, "included", label));
    sandbox.ok("import PROJECT in.csv");
    sandbox
}

#[track_caller]
fn assert_words_alone_rank(hub: &Server, cause: &str) {
    let sandbox = project_with_hub(hub);
    let ran = sandbox
        .ok("rank PROJECT --json")
        .says("words alone")
        .says(cause);
    assert_eq!(ran.json()["top"][0]["key"].as_u64().unwrap() % 5, 3);
    assert!(
        !sandbox.path("cache/models").exists(),
        "nothing damaged is kept"
    );
}

#[test]
fn a_model_download_that_is_cut_short_or_corrupt_leaves_the_words_to_rank() {
    let cut_short = Server::start(|_| {
        Response::Raw(|stream| stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{"))
    });
    assert_words_alone_rank(&cut_short, "connection failed");
    assert_words_alone_rank(&Server::start(|_| page("corrupt")), "checksum");
}

#[test]
fn the_default_model_is_downloaded_from_its_commit_through_a_redirect() {
    const COMMIT: &str = "/resolve/751bff37182d3f1213fa05d7196b954e230abad9/";
    const WEIGHTS: &str = "onnx/model_quantized.onnx";
    // This fills the user's cache, from which the hub below serves.
    Sandbox::new().with_model();
    let original = default_model_folder(&cache_folder());
    let runtime = lookout::embed::runtime::installed(&cache_folder()).unwrap();
    let served = original.clone();
    let hub = Server::start(move |request| {
        if let Some((_, name)) = request.path.split_once(COMMIT) {
            return redirect(302, &format!("/files/{name}"));
        }
        let name = request.path.trim_start_matches("/files/");
        page(std::fs::read(served.join(name)).unwrap_or_default())
    });

    let sandbox = project_with_hub(&hub).with("ORT_DYLIB_PATH", runtime.to_str().unwrap());
    let ran = sandbox.ok("rank PROJECT");
    assert!(!ran.stderr.contains("words alone"), "{}", ran.stderr);
    let downloaded = default_model_folder(&sandbox.path("cache"));
    let weights_in = |folder: &Path| std::fs::read(folder.join(WEIGHTS)).unwrap();
    assert!(weights_in(&downloaded) == weights_in(&original));
}

#[test]
fn a_model_folder_serves_and_a_multilingual_model_is_suggested() {
    let sandbox = Sandbox::new().with_model();
    let spanish = "Los pacientes del hospital probaron un nuevo dispositivo que permite medir la \
                   glucosa en casa sin ayuda.";
    let rows: String = (0..6)
        .map(|number| format!("Noticia ficticia {number},{spanish}\n"))
        .collect();
    sandbox.write("in.csv", format!("title,abstract\n{rows}"));
    sandbox.ok("import PROJECT in.csv");
    sandbox.ok("rank PROJECT").says("not in English");

    let folder = default_model_folder(&cache_folder());
    let ran = sandbox.ok(&format!("rank PROJECT --model '{}'", folder.display()));
    assert_eq!(ran.stderr, "");
    let count = "SELECT count(*) FROM embeddings";
    let vectors: i64 = sandbox
        .database()
        .query_row(count, [], |row| row.get(0))
        .unwrap();
    assert_eq!(vectors, 12, "each record has one from each model");
    sandbox
        .run("rank PROJECT --model nonesuch")
        .exits(1)
        .says("lookout models");
}
