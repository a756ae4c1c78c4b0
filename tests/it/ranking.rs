use crate::support::server::{Response, Server, page};
use crate::support::{PROJECT, Sandbox, labelled, numbers, table, unlabelled};
use lookout::app::project::config::Config;
use lookout::app::project::review::Review;
use lookout::app::ranking::RankEngine;
use lookout::app::screening::session::{DecidedIn, ScreeningSession};
use lookout::app::screening::status::Status;
use lookout::domain::decision::Verdict;
use lookout::domain::ids::RecordId;
use lookout::store::Project;

/// Screens through the live queue, re-ranking after each decision. Returns the rows in the order shown.
fn screen(
    sandbox: &Sandbox,
    until: impl Fn(&ScreeningSession) -> bool,
) -> (ScreeningSession, Vec<usize>) {
    let mut session = ScreeningSession::new(
        Review::new(Project::open(&sandbox.path(PROJECT)).unwrap(), "ann").unwrap(),
    )
    .unwrap();
    let mut engine =
        RankEngine::synced(&session.review, &Config::load(None, None).unwrap()).unwrap();
    let mut order = Vec::new();
    while !until(&session) {
        session.ranking = engine.rank(&session.review).into();
        let story = session.ranking.queue(&session.review).next().unwrap();
        order.push(story.0 as usize - 1);
        decide(
            &mut session,
            story,
            if story.0 % 5 == 1 {
                Verdict::Include
            } else {
                Verdict::Exclude
            },
            DecidedIn::Queue,
        );
    }
    (session, order)
}

fn decide(session: &mut ScreeningSession, record: RecordId, verdict: Verdict, place: DecidedIn) {
    session
        .decide(
            &session
                .decision_on(&[record], Some(verdict), place)
                .unwrap(),
        )
        .unwrap();
}

fn can_stop(session: &ScreeningSession) -> bool {
    Status::new(&session.review, 0).unwrap().stopping.can_stop
}

#[test]
fn the_live_queue_and_a_simulation_give_the_same_order_and_stop() {
    let sandbox = Sandbox::new().with_model();
    sandbox.write("in.csv", labelled(70));
    sandbox.ok("import PROJECT in.csv --no-labels");
    sandbox.ok("rank PROJECT --criteria 'medical devices'");
    let (_, order) = screen(&sandbox, can_stop);
    let simulated = sandbox.json("simulate in.csv --criteria 'medical devices'");
    assert_eq!(
        (&simulated["runs"][0]["stop"], &simulated["model"]),
        (&order.len().into(), &"all-MiniLM-L6-v2".into())
    );
    assert_eq!(
        numbers(&simulated["runs"][0]["order"])[..order.len()],
        order
    );
    // The criteria share no word with the records, so only the model can have put these first.
    assert!(order[..10].iter().all(|row| row % 5 == 0), "{order:?}");
}

#[test]
fn advice_to_stop_is_withdrawn_by_undo_by_a_find_by_hand_and_by_new_records() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&unlabelled(150));
    let (mut session, order) = screen(&sandbox, can_stop);
    assert!(order.len() < 130 && !Status::new(&session.review, 1).unwrap().stopping.can_stop);
    let unread = session.ranking.queue(&session.review).last().unwrap();
    decide(&mut session, unread, Verdict::Include, DecidedIn::List);
    assert!(!can_stop(&session));
    session
        .reverse(lookout::app::screening::session::Direction::Undo)
        .unwrap();
    assert!(can_stop(&session));
    session
        .reverse(lookout::app::screening::session::Direction::Undo)
        .unwrap();
    assert!(!can_stop(&session));
    decide(
        &mut session,
        RecordId(*order.last().unwrap() as i64 + 1),
        Verdict::Exclude,
        DecidedIn::Queue,
    );
    sandbox.ok("status PROJECT").says("You can stop");
    sandbox.write("more.csv", "title\nA late arrival\n");
    sandbox.ok("import PROJECT more.csv");
    sandbox.ok("status PROJECT").says("Keep screening");
}

#[test]
fn every_ranker_runs_repeatably_and_the_learners_beat_chance() {
    let sandbox = Sandbox::new().with_model();
    sandbox.write("in.csv", labelled(70));
    let simulate = |ranker: &str| {
        sandbox.json(&format!(
            "simulate in.csv --ranker {ranker} --prior 1 --prior-includes 2 --runs 2 --seed 3"
        ))
    };
    let chance = simulate("random");
    for ranker in ["hybrid", "aidoc", "aidoc-ensemble", "lerner"] {
        let result = simulate(ranker);
        assert!(
            result["mean"]["loss"].as_f64() < Some(0.05)
                && chance["mean"]["loss"].as_f64() > Some(0.3),
            "{ranker}: {}",
            result["mean"]
        );
        assert_eq!(
            (numbers(&result["runs"][1]["order"]).len(), &result),
            (67, &simulate(ranker))
        );
    }
    assert!(numbers(&simulate("scanar")["runs"][0]["order"]).is_sorted());
}

#[test]
fn labels_that_have_not_come_up_change_nothing() {
    let sandbox = Sandbox::new();
    let order = |table: &str| {
        sandbox.write("in.csv", table);
        numbers(&sandbox.json("simulate in.csv --model none --prior 0,1")["runs"][0]["order"])
    };
    let (table, first) = (labelled(60), order(&labelled(60)));
    let flip = |(at, line): (usize, &str)| {
        if at > 0 && first[20..].contains(&(at - 1)) {
            format!("{}1\n", &line[..line.len() - 1])
        } else {
            format!("{line}\n")
        }
    };
    assert_eq!(
        order(&table.lines().enumerate().map(flip).collect::<String>())[..20],
        first[..20]
    );
}

#[test]
fn good_votes_help_where_the_words_cannot() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.csv",
        table(140, "label,vote", |number, _| {
            format!("{0},{0}", u8::from(number % 7 == 0))
        }),
    );
    let loss = |options| {
        sandbox.json(&format!(
            "simulate in.csv --model none --prior 0,1 {options}"
        ))["mean"]["loss"]
            .as_f64()
            .unwrap()
    };
    assert!(loss("--vote-column vote") < 0.3 * loss(""));
}

#[test]
fn a_project_can_be_simulated_into_a_curve_and_raw_runs() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&labelled(30));
    sandbox
        .ok("simulate PROJECT --prior-includes 1 --runs 2 --svg gain.svg --csv runs.csv")
        .says("WSS@95");
    assert_eq!(
        (
            sandbox.read("gain.svg").matches("<polyline").count(),
            sandbox.read("runs.csv").lines().count()
        ),
        (2, 59)
    );
    sandbox
        .run("simulate PROJECT --prior 99")
        .exits(1)
        .says("row 99");
}

#[test]
fn a_model_download_that_is_cut_short_or_corrupt_leaves_the_words_to_rank() {
    use std::io::Write;
    let cut_short = Server::start(|_| {
        Response::Raw(|stream| stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{"))
    });
    for (hub, cause) in [
        (cut_short, "connection failed"),
        (Server::start(|_| page("corrupt")), "checksum"),
    ] {
        let sandbox = Sandbox::new().with("HF_ENDPOINT", &hub.address);
        sandbox.write(
            "in.csv",
            table(20, "included", |number, _| {
                if number == 2 { "1" } else { "" }.into()
            }),
        );
        sandbox.ok("import PROJECT in.csv");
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
}

#[test]
fn a_model_folder_serves_and_a_multilingual_model_is_suggested() {
    let sandbox = Sandbox::new().with_model();
    let rows: String = (0..6).map(|at| format!("Noticia ficticia {at},Los pacientes del hospital probaron un nuevo dispositivo que permite medir la glucosa en casa sin ayuda.\n")).collect();
    sandbox.write("in.csv", format!("title,abstract\n{rows}"));
    sandbox.ok("import PROJECT in.csv");
    sandbox.ok("rank PROJECT").says("not in English");
    let model = lookout::embed::Model::named(
        "all-MiniLM-L6-v2",
        &lookout::app::project::config::cache_folder(),
    )
    .unwrap()
    .unwrap();
    assert_eq!(
        sandbox
            .ok(&format!(
                "rank PROJECT --model '{}'",
                model.folder.display()
            ))
            .stderr,
        ""
    );
    assert_eq!(
        sandbox
            .database()
            .query_row("SELECT count(*) FROM embeddings", [], |row| row
                .get::<_, i64>(0))
            .unwrap(),
        12
    );
    sandbox
        .run("rank PROJECT --model nonesuch")
        .exits(1)
        .says("lookout models");
}
