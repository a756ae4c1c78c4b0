//! Projects' names, wrong clocks, the LLM setting and the cache.

use crate::support::news::{News, item};
use crate::support::server::{Server, page};
use crate::support::{PROJECT, Sandbox, unlabelled};
use jiff::ToSpan;
use jiff::civil::Date;

#[test]
fn a_dot_is_part_of_a_projects_name() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", unlabelled(3));
    for name in ["devices-2026.1", "devices-2026.2", "St. Mary"] {
        sandbox.ok(&format!("import '{name}' in.csv"));
        assert!(sandbox.path(&format!("{name}.lookout")).is_file(), "{name}");
        sandbox.ok("projects .").says(name);
    }
    sandbox.ok("backup 'St. Mary' v1.2");
    assert_eq!(sandbox.json("status v1.2")["unscreened"], 3);
    assert!(sandbox.path("v1.2.lookout").is_file());
    sandbox
        .run("import in.csv in.csv")
        .exits(1)
        .says("not a Lookout project");
}

#[test]
fn a_project_without_the_ending_opens_and_is_found_but_a_spare_copy_is_not() {
    let sandbox = Sandbox::with_project(&unlabelled(3));
    for name in ["devices-2026.1", "scan.lookout.1", "scan.bak"] {
        std::fs::copy(sandbox.path(PROJECT), sandbox.path(name)).unwrap();
    }
    sandbox.ok("decide devices-2026.1 include 1");
    assert!(!sandbox.path("devices-2026.1.lookout").exists());
    let listed = sandbox.json("projects .")["projects"].take();
    let names: Vec<_> = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &row["project"])
        .collect();
    assert_eq!(
        names,
        ["./scan.lookout", "./devices-2026.1"],
        "the one with more that is new comes first"
    );
}

fn in_days(days: i64) -> Date {
    jiff::Timestamp::now()
        .to_zoned_datetime(jiff::tz::TimeZone::UTC)
        .date()
        .saturating_add(days.days())
}

/// A project searched 100 days ago, and then updated while the clock showed each of these days from now.
fn updated_on(news: &News, days: &[i64]) -> Sandbox {
    let sandbox = news.searched();
    let database = sandbox.database();
    let first = "UPDATE searches SET first_day = ?1, last_day = ?2, searched_at = unixepoch(?2)";
    database
        .execute(
            first,
            [in_days(-280).to_string(), in_days(-100).to_string()],
        )
        .unwrap();
    for &day in days {
        sandbox.ok("update PROJECT --delay 0");
        let last = "UPDATE searches SET first_day = min(first_day, ?1), last_day = ?1,
                    searched_at = unixepoch(?1) WHERE id = (SELECT max(id) FROM searches)";
        database.execute(last, [in_days(day).to_string()]).unwrap();
    }
    sandbox
}

#[test]
fn an_update_goes_on_from_the_last_real_one_whatever_the_clock_said_between() {
    let news = News::start([item(1, "health")]);
    let cases: [(&[i64], i64); 5] = [
        (&[-30, 3_650], -30),
        (&[-3_650], -100),
        (&[-60, -30, -200], -30),
        // The clock was ahead, and the day that it showed has since passed.
        (&[-60, -10, -50], -50),
        (&[3_650, -20], -20),
    ];
    for (days, last_real) in cases {
        let sandbox = updated_on(&news, days);
        let said = sandbox.ok("update PROJECT --delay 0").stdout;
        assert_eq!(
            said.contains("clock"),
            days.last() > Some(&0),
            "{days:?}: {said}"
        );
        let run = sandbox.exported("--searches").pop().unwrap();
        assert_eq!(run["from"], in_days(last_real - 3).to_string(), "{days:?}");
    }
}

#[test]
fn the_llm_that_is_shown_is_the_one_in_use_and_a_variable_is_never_saved() {
    let sandbox = Sandbox::new().with("LOOKOUT_LLM_URL", "http://127.0.0.1:9/variable");
    sandbox
        .ok("llm --model small")
        .says("small at http://127.0.0.1:9/variable");
    assert!(!sandbox.read("config/llm.toml").contains("variable"));
    sandbox
        .ok("llm --url http://127.0.0.1:9/saved")
        .says("9/variable")
        .says("LOOKOUT_LLM_URL is set");
    sandbox
        .with("LOOKOUT_LLM_URL", "")
        .ok("llm")
        .says("small at http://127.0.0.1:9/saved");
}

#[test]
fn the_vote_form_refuses_an_address_that_a_variable_would_override() {
    let server = Server::start(crate::votes::sensible);
    let sandbox = crate::votes::asking(&server, &unlabelled(3));
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ")
        .press("W\t\t\t/other\r", "LOOKOUT_LLM_URL sets");
    assert!(server.requests("/").is_empty());
    assert!(!sandbox.path("config/llm.toml").exists());
}

#[test]
fn votes_go_to_the_address_on_the_screen_though_the_setting_changes_meanwhile() {
    let shown = Server::start(crate::votes::sensible);
    let other = Server::start(crate::votes::sensible);
    let sandbox = Sandbox::with_project(&unlabelled(3));
    sandbox.ok("settings PROJECT --relevant Sport");
    sandbox.ok(&format!("llm --url {} --model small", shown.address));
    let tui = sandbox.tui("PROJECT");
    tui.sees("record 1 ").press("W\t\t\t\t\r", "3 requests");
    sandbox.ok(&format!("llm --url {}", other.address));
    tui.press("\r", "Model-labelled");
    assert_eq!(
        [shown.requests("/").len(), other.requests("/").len()],
        [3, 0]
    );
}

#[test]
fn a_runtime_that_is_cut_short_is_named_and_never_loaded() {
    // With no python3 to be found, the library cannot be fetched again.
    let sandbox = Sandbox::new().with("PATH", "").with("ORT_DYLIB_PATH", "");
    let library = "cache/runtime/libonnxruntime-1.32.0.so";
    let mut start = std::fs::read(crate::support::BINARY).unwrap();
    start.truncate(1 << 16);
    sandbox.write(library, start);
    sandbox
        .run("doctor")
        .exits(1)
        .says("libonnxruntime-1.32.0.so is damaged");
    sandbox
        .with("ORT_DYLIB_PATH", library)
        .run("doctor")
        .exits(1)
        .says("is cut short");
}

#[test]
fn a_damaged_file_of_any_model_is_fetched_again() {
    let hub = Server::start(|_| page("a stand-in for a model's file"));
    let sandbox = Sandbox::new()
        .with("HF_ENDPOINT", &hub.address)
        .with("ORT_DYLIB_PATH", "absent.so");
    sandbox.project_of(&unlabelled(3));
    sandbox.ok("settings PROJECT --model BGESmallENV15");
    sandbox.run("rank PROJECT");
    let fetched = hub.requests("/").len();
    let folder = std::fs::read_dir(sandbox.path("cache/models"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    std::fs::write(folder.join("snapshots/main/tokenizer.json"), "a stand-in").unwrap();
    sandbox.run("rank PROJECT");
    let again = &hub.requests("/")[fetched..];
    assert_eq!(again.len(), 1, "{again:?}");
    assert!(again[0].path.ends_with("/tokenizer.json"), "{again:?}");
}
