use crate::support::news::{Item, News, WINDOW, item};
use crate::support::server::{Request, Response, Server, page, status};
use crate::support::{PROJECT, Sandbox, column, fictional, labelled, numbers, table};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const UPDATE: &str = "update PROJECT --delay 0";

#[test]
fn an_update_shows_only_what_is_new_and_makes_up_a_missed_period() {
    let news = News::start([item(30, "health")]);
    let sandbox = news.searched();
    sandbox.ok("decide PROJECT include 1");
    news.state().items.extend([11, 15].map(|number| Item {
        day: jiff::civil::date(2026, 5, 1),
        ..item(number, "health")
    }));
    news.state().failing = vec![("health", 503)];
    sandbox.run(UPDATE).exits(3).says("made up next time");
    news.state().failing.clear();
    let digest = sandbox.json(UPDATE)["projects"][0].take();
    assert_eq!(
        (&digest["new"], digest["likeliest"][0]["title"].as_str()),
        (&json!(2), Some(&*fictional(0, 15).0))
    );
    sandbox.ok(UPDATE).says("0 new records");
    let runs = sandbox.exported("--searches");
    assert_eq!(
        (&column(&runs, "from")[1..3], &*runs[1]["outcome"]),
        (&["2026-03-28"; 2][..], "refused")
    );
    assert!(runs[3]["from"] > runs[2]["from"] && sandbox.json("status PROJECT")["with_text"] == 3);
}

#[test]
fn two_updates_never_overlap_but_screening_goes_on() {
    let sandbox = News::start([item(1, "health")]).searched();
    let project = lookout::store::Project::open(&sandbox.path(PROJECT)).unwrap();
    let lease = project.lease(lookout::store::Stage::Update).unwrap();
    sandbox.run(UPDATE).exits(1).says("another update");
    sandbox.ok("decide PROJECT include 1");
    drop(lease);
    sandbox.ok(UPDATE);
}

#[test]
fn triage_is_advice_until_asked_spares_the_unknown_and_can_be_taken_back() {
    let off_topic = |number| Item {
        title: fictional(number % 5, number).1,
        ..item(number, "health")
    };
    let news = News::start((201..205).chain(206..210).map(off_topic));
    let sandbox = news.sandbox();
    sandbox.project_of(&table(
        130,
        ("included", |number, relevant| {
            if number < 100 {
                u8::from(relevant).to_string()
            } else {
                String::new()
            }
        }),
    ));
    sandbox.ok(&format!("search PROJECT --query health {WINDOW}"));
    let threshold = sandbox.json("triage PROJECT")["threshold"].take();
    let spared = numbers(&threshold["could_set_aside"]);
    assert!(
        spared.len() > 15 && spared.iter().all(|&key| key % 5 != 1 && key <= 130),
        "{threshold}"
    );
    assert!(threshold["protected"].as_u64() > Some(0), "{threshold}");
    assert_eq!(sandbox.counts()[3], 38);
    sandbox.ok("triage PROJECT --set-aside");
    assert_eq!(sandbox.counts(), [20, 80, 0, 38 - spared.len() as u64]);
    assert!(
        column(&sandbox.exported("--only set-aside"), "included")
            .iter()
            .all(|label| label.is_empty())
    );
    sandbox
        .ok("report PROJECT report.html")
        .says(&format!("{}  removed by automation", spared.len()));
    sandbox.ok("triage PROJECT --restore");
    assert_eq!(sandbox.counts()[3], 38);
}

#[test]
fn what_is_set_aside_yields_to_a_label_a_link_and_taking_the_import_back() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&labelled(100));
    let all = table(
        130,
        ("label", |number, _| {
            if number == 101 {
                "1".into()
            } else {
                String::new()
            }
        }),
    );
    sandbox.write("labels.csv", &all);
    sandbox.ok("import PROJECT labels.csv --no-labels");
    sandbox.ok("triage PROJECT --set-aside");
    sandbox.ok("triage PROJECT").says("set aside earlier");
    let standing =
        |key: u64| sandbox.json(&format!("show PROJECT {key}"))["record"]["decision"].take();
    assert_eq!(
        [standing(102), standing(103), standing(106)],
        ["set-aside", "set-aside", "unscreened"]
    );
    sandbox.ok("duplicates PROJECT --link 103 106");
    sandbox.ok("import PROJECT labels.csv");
    assert_eq!([standing(102), standing(106)], ["include", "unscreened"]);
    sandbox.ok("import PROJECT --undo 3");
    // The two that were linked by hand stay.
    sandbox
        .ok("import PROJECT --undo 2")
        .says("28 records removed");
    sandbox.ok("show PROJECT 103");
    sandbox.ok("show PROJECT 106");
}

#[test]
fn an_update_says_when_it_was_capped_and_a_replay_needs_later_records() {
    let news = News::start([item(1, "health")]);
    let sandbox = news.searched();
    sandbox.ok("settings PROJECT --full-text off");
    news.state().items.extend((2..120).map(|number| Item {
        day: jiff::civil::date(2026, 5, 1),
        ..item(number, "health")
    }));
    sandbox
        .ok(UPDATE)
        .says("search from 2026-03-28 with a higher maximum");
    sandbox.write("in.csv", labelled(20));
    sandbox
        .run("simulate in.csv --model none --update-after 2020")
        .exits(1)
        .says("no record is dated after 2020");
    sandbox
        .run("search PROJECT --query health --from 2999-01-01 --to 2999-02-01")
        .exits(2)
        .says("in the future");
}

#[test]
fn with_too_few_includes_no_threshold_is_offered() {
    let sandbox = Sandbox::new();
    sandbox.project_of(&table(
        60,
        ("label,year", |number, relevant| {
            format!("{},{}", u8::from(relevant), 2020 + number / 40)
        }),
    ));
    sandbox
        .ok("triage PROJECT --set-aside")
        .says("No threshold");
    let run = sandbox.json("simulate in.csv --model none --update-after 2020")["runs"][0].take();
    assert!(run["stop"].is_null() && numbers(&run["order"]).iter().all(|&row| row >= 40));
}

fn works(request: &Request) -> Response {
    let work = |number: usize| {
        json!({
            "id": format!("https://openalex.org/W{number}"), "doi": format!("https://doi.org/10.5555/w{number}"), "title": format!("Fictional work {number}"),
            "publication_date": "2026-03-05", "abstract_inverted_index": {"caps": [1, 3], "Cooling": [0], "beat": [2]},
            "authorships": [{"author": {"id": "https://openalex.org/A1", "display_name": "Una Hesk"}}], "referenced_works": ["https://openalex.org/W99"],
        })
    };
    let (filter, is_first) = (
        request.parameter("filter"),
        request.parameter("cursor") == "*",
    );
    let (numbers, count, next) = match () {
        () if filter.starts_with("doi:") => (vec![7], 1, None),
        () if filter.ends_with("cites:W7") => (vec![8], 1, None),
        () if is_first => (vec![1, 2], 3, Some("page+2=")),
        () => (vec![3], 3, None),
    };
    page(json!({"meta": {"count": count, "next_cursor": next}, "results": numbers.into_iter().map(work).collect::<Vec<_>>()}).to_string())
}

#[test]
fn an_openalex_search_goes_on_from_its_cursor_once_the_budget_is_back() {
    let is_spent = Arc::new(AtomicBool::new(true));
    let spent = is_spent.clone();
    let server = Server::start(move |request| match request.parameter("cursor").as_str() {
        "page+2=" if spent.load(Ordering::Relaxed) => status(429)
            .with("X-RateLimit-Remaining: 0")
            .with("X-RateLimit-Reset: 0"),
        _ => works(request),
    });
    let sandbox = Sandbox::new()
        .with("LOOKOUT_OPENALEX_URL", &server.address)
        .with("OPENALEX_API_KEY", "free-key");
    let search = format!("search PROJECT --query caps --openalex {WINDOW}");
    sandbox.run(&search).exits(3).says("budget is spent");
    is_spent.store(false, Ordering::Relaxed);
    sandbox.ok(&search);
    let (rows, requests) = (sandbox.exported(""), server.requests("/works"));
    assert_eq!(
        requests
            .iter()
            .map(|request| request.parameter("cursor"))
            .collect::<Vec<_>>(),
        ["*", "page+2=", "page+2="]
    );
    assert_eq!(
        ["abstract", "author_ids", "referenced_works", "doi"].map(|name| &*rows[2][name]),
        ["Cooling caps beat caps", "A1", "W99", "10.5555/w3"]
    );
    assert!(
        requests[0].headers.contains("bearer free-key")
            && !sandbox.read(PROJECT).contains("free-key")
    );
}

#[test]
fn records_are_filled_in_from_their_dois_and_citing_works_are_found() {
    let server = Server::start(works);
    let sandbox = Sandbox::new().with("LOOKOUT_OPENALEX_URL", &server.address);
    sandbox.project_of("title,doi,included\nMy own title,10.5555/W7,1\n");
    sandbox.ok("enrich PROJECT").says("Filled in 1 of 1");
    sandbox.ok(&format!("search PROJECT --citing {WINDOW}"));
    let rows = sandbox.exported("");
    assert_eq!(
        (column(&rows, "title"), &*rows[0]["abstract"]),
        (
            vec!["My own title", "Fictional work 8"],
            "Cooling caps beat caps"
        )
    );
}

/// Four reviews with five includes each and no excludes, and a batch with three new records for each topic.
pub fn reviews(sandbox: &Sandbox) {
    let rows = |numbers: Vec<usize>| {
        numbers
            .into_iter()
            .map(|number| fictional(number % 5, number))
            .map(|(title, text)| format!("{title},{text},1\n"))
            .collect::<String>()
    };
    std::fs::create_dir(sandbox.path("reviews")).unwrap();
    for topic in 0..4 {
        sandbox.write(
            "in.csv",
            format!(
                "title,abstract,included\n{}",
                rows((0..5).map(|at| 5 * at + topic).collect())
            ),
        );
        sandbox.ok(&format!("import reviews/{topic}.lookout in.csv"));
    }
    sandbox.write(
        "new.csv",
        format!("title,abstract,included\n{}", rows((100..115).collect())),
    );
}

#[test]
fn routed_records_land_once_in_the_right_queues_and_a_damaged_project_stops_no_other() {
    let sandbox = Sandbox::new().with_model();
    reviews(&sandbox);
    let dry = sandbox
        .json("route new.csv reviews/1.lookout reviews/2.lookout reviews/3.lookout --dry-run");
    let mut recommended = numbers(&dry["recommended"]["reviews/2.lookout"]);
    recommended.sort_unstable();
    assert_eq!(
        (
            recommended,
            dry["scores"]["reviews/2.lookout"].as_array().unwrap().len()
        ),
        (vec![2, 7, 12], 15)
    );
    sandbox.write(
        "reviews/damaged.lookout",
        "not a database, though long enough to look like the start of one".repeat(9),
    );
    sandbox
        .run("route new.csv reviews")
        .exits(3)
        .says("damaged.lookout: this is not a Lookout project");
    let again = sandbox.run("route new.csv reviews --json").exits(3).json();
    let (first, second) = (&again["projects"][0], &again["projects"][1]);
    assert!(
        first["recommended"].as_u64() >= Some(3) && first["delivered"] == 0,
        "{first}"
    );
    sandbox
        .ok("show reviews/0.lookout")
        .says("routing, with a score of")
        .says("abstract, meaning");
    assert_eq!(
        sandbox.json("projects reviews")["projects"][1]["new"],
        second["recommended"]
    );
    assert_eq!(
        numbers(
            &sandbox.json("route new.csv reviews/0.lookout --dry-run")["recommended"]["reviews/0.lookout"]
        )
        .len(),
        3,
        "one review alone"
    );
}
