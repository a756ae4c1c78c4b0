//! Fictional records and tables.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

pub const TOPICS: [&str; 5] = [
    "wearable sensor patch monitors glucose patients home diagnosis",
    "council budget road repairs parking vote residents tax",
    "football league striker goal match season coach injury",
    "shares profit merger investors quarterly revenue bank dividend",
    "festival film orchestra tickets theatre premiere audience gallery",
];

const COMMON_WORDS: &str = "report local week said people plan town group";

/// Fills the further cells of a row, from its number and whether it is relevant.
type ExtraCells = fn(usize, bool) -> String;

pub struct Fictional {
    pub title: String,
    pub text: String,
}

/// A fictional title and abstract on one of the topics, the same for the same number.
pub fn fictional(topic: usize, number: usize) -> Fictional {
    let rng = &mut StdRng::seed_from_u64(number as u64);
    let title = format!("Fictional {number}: {}", random_words(topic, 3, rng));
    let text = format!("{}.", random_words(topic, 25, rng));
    Fictional { title, text }
}

fn random_words(topic: usize, count: usize, rng: &mut StdRng) -> String {
    let vocabulary: Vec<&str> = TOPICS[topic]
        .split(' ')
        .chain(COMMON_WORDS.split(' '))
        .collect();
    let mut words = Vec::new();
    for _ in 0..count {
        words.push(*vocabulary.choose(rng).unwrap());
    }
    words.join(" ")
}

/// A table whose records take the topics in turn. Those on the first topic are relevant.
pub fn table(count: usize, extra_header: &str, extra_cells: ExtraCells) -> String {
    let mut table = format!("title,abstract,{extra_header}\n");
    for number in 0..count {
        let topic = number % TOPICS.len();
        let Fictional { title, text } = fictional(topic, number);
        let extra = extra_cells(number, topic == 0);
        table += &format!("{title},{text},{extra}\n");
    }
    table
}

pub fn unlabelled(count: usize) -> String {
    table(count, "year", |_, _| "2026".into())
}

pub fn labelled(count: usize) -> String {
    table(count, "label", |_, relevant| u8::from(relevant).to_string())
}

/// One of the files in `tests/fixtures/fault-cases`.
pub fn fault_case(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/fault-cases");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}
