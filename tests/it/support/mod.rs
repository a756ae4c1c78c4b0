//! A folder to work in, and ways to run Lookout there.

pub mod news;
pub mod pty;
pub mod server;

use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_lookout");
pub const PROJECT: &str = "scan.lookout";
/// A loopback port that nothing listens on.
const NOWHERE: &str = "http://127.0.0.1:9";

pub type Row = BTreeMap<String, String>;

pub struct Sandbox {
    folder: tempfile::TempDir,
    pub environment: BTreeMap<&'static str, String>,
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON: {}\n{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no \"{text}\" in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

/// Splits a command line at spaces, except inside single quotes.
pub fn arguments(line: &str) -> Vec<String> {
    let part = |(at, text): (usize, &str)| match at % 2 {
        0 => text
            .split_whitespace()
            .map(|word| word.replace("PROJECT", PROJECT))
            .collect(),
        _ => vec![text.to_owned()],
    };
    line.split('\'').enumerate().flat_map(part).collect()
}

impl Sandbox {
    /// No default address is left that could lead off this machine, and there is no model.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let inside = |name| folder.path().join(name).display().to_string();
        let services = ["LOOKOUT_NEWS_URL", "LOOKOUT_OPENALEX_URL", "HF_ENDPOINT"]
            .map(|name| (name, NOWHERE.to_owned()));
        let unset = [
            "LOOKOUT_LLM_URL",
            "LOOKOUT_LLM_MODEL",
            "LOOKOUT_LLM_KEY",
            "OPENALEX_API_KEY",
            "NO_COLOR",
            "TMUX",
        ]
        .map(|name| (name, String::new()));
        let own = [
            ("LOOKOUT_CONFIG_DIR", inside("config")),
            ("LOOKOUT_CACHE_DIR", inside("cache")),
            ("TMPDIR", inside("")),
            ("USER", "ann".into()),
            ("TZ", "UTC".into()),
        ];
        Self {
            environment: services.into_iter().chain(unset).chain(own).collect(),
            folder,
        }
    }

    /// Uses the real model from the user's cache, where it is downloaded once.
    pub fn with_model(mut self) -> Self {
        static FETCHED: std::sync::Once = std::sync::Once::new();
        self.environment
            .retain(|name, _| !["LOOKOUT_CACHE_DIR", "HF_ENDPOINT"].contains(name));
        FETCHED.call_once(|| drop(self.run("doctor").exits(0)));
        self
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.environment.insert(name, value.to_owned());
        self
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into_owned()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(arguments(line))
            .current_dir(self.folder())
            .envs(&self.environment)
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        finish(self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.run(line).exits(0)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.ok(&format!("{line} --json")).json()
    }

    /// Included, excluded, maybe and unscreened.
    pub fn counts(&self) -> [u64; 4] {
        let status = self.json("status PROJECT");
        ["included", "excluded", "maybe", "unscreened"].map(|name| status[name].as_u64().unwrap())
    }

    /// The rows of a CSV export, in the order of their keys.
    #[track_caller]
    pub fn exported(&self, options: &str) -> Vec<Row> {
        self.ok(&format!("export PROJECT out.csv --force {options}"));
        let mut rows: Vec<Row> = csv::Reader::from_path(self.path("out.csv"))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect();
        rows.sort_by_key(|row| row.get("key").map(|key| key.parse::<u64>().unwrap()));
        rows
    }

    /// Makes the project from a table, with embeddings off.
    pub fn project_of(&self, table: &str) {
        self.write("in.csv", table);
        self.ok("import PROJECT in.csv");
        self.ok("settings PROJECT --model none");
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(PROJECT)).unwrap()
    }
}

pub fn finish(mut command: Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

pub fn numbers(list: &Value) -> Vec<usize> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|number| number.as_u64().unwrap() as usize)
        .collect()
}

/// Waits, generously, for something that another process does.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool, what: impl Fn() -> String) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "gave up waiting: {}",
            what()
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub const TOPICS: [&str; 5] = [
    "wearable sensor patch monitors glucose patients home diagnosis",
    "council budget road repairs parking vote residents tax",
    "football league striker goal match season coach injury",
    "shares profit merger investors quarterly revenue bank dividend",
    "festival film orchestra tickets theatre premiere audience gallery",
];

/// A fictional title and abstract on one of the topics, the same for the same number.
pub fn fictional(topic: usize, number: usize) -> (String, String) {
    use rand::seq::IndexedRandom;
    let rng = &mut <rand::rngs::StdRng as rand::SeedableRng>::seed_from_u64(number as u64);
    let words: Vec<_> = TOPICS[topic]
        .split(' ')
        .chain("report local week said people plan town group".split(' '))
        .collect();
    let mut some = |count| {
        (0..count)
            .map(|_| *words.choose(rng).unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    (
        format!("Fictional {number}: {}", some(3)),
        format!("{}.", some(25)),
    )
}

/// A table in which every fifth record is on the first topic. `extra` names and fills further columns.
pub fn table(count: usize, extra: (&str, fn(usize, bool) -> String)) -> String {
    let row = |number: usize| {
        let (title, text) = fictional(number % 5, number);
        format!(
            "{title},{text},{}\n",
            extra.1(number, number.is_multiple_of(5))
        )
    };
    format!(
        "title,abstract,{}\n{}",
        extra.0,
        (0..count).map(row).collect::<String>()
    )
}

pub fn unlabelled(count: usize) -> String {
    table(count, ("year", |_, _| "2026".into()))
}

pub fn labelled(count: usize) -> String {
    table(
        count,
        ("label", |_, relevant| u8::from(relevant).to_string()),
    )
}
