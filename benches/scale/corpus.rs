//! Made-up records whose words are as unevenly common as real ones, and stand-ins for their vectors.

use anyhow::Result;
use lookout::domain::record::{Details, Document, Kind, Record};
use lookout::domain::settings::DEFAULT_MODEL;
use lookout::domain::text::digest;
use lookout::store::Project;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::path::Path;

const VOCABULARY: f64 = 60_000.0;
const TOPIC_WORDS: usize = 60;
const DIMENSIONS: usize = 384;
pub const TOPICS: usize = 25;

fn word(mut number: usize) -> String {
    let mut word = String::new();
    while number > 0 {
        word.extend([b"bdfgklmnprstv"[number % 13], b"aeiou"[number / 13 % 5]].map(char::from));
        number /= 65;
    }
    word
}

/// Zipf's law, with one word in eight from the topic's own.
pub fn prose(topic: usize, words: usize, rng: &mut StdRng) -> String {
    let mut pick = || match rng.random_ratio(1, 8) {
        true => 500 + topic * TOPIC_WORDS / 2 + rng.random_range(0..TOPIC_WORDS),
        false => VOCABULARY.powf(rng.random()) as usize,
    };
    (0..words)
        .map(|_| word(pick()))
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn paper(number: usize, topic: usize) -> Document {
    let rng = &mut StdRng::seed_from_u64(number as u64);
    let (title, summary, page) = (
        prose(topic, 12, rng),
        prose(topic, 200, rng),
        rng.random_range(1..900),
    );
    let details = Details {
        authors: (0..4)
            .map(|_| format!("{}, A.", word(rng.random_range(5_000..90_000))))
            .collect(),
        volume: rng.random_range(1..80).to_string(),
        pages: format!("{page}-{}", page + 9),
        ..Details::default()
    };
    let (outlet, date) = (
        format!("Journal of {}", word(rng.random_range(100..900))),
        rng.random_range(2000..2026).to_string().parse().ok(),
    );
    Record {
        kind: Kind::Paper,
        title,
        summary,
        outlet,
        date,
        details,
        ..Record::default()
    }
    .into()
}

/// One row in thirty repeats an earlier one. The first topic is the relevant one, and `labelled` rows say so.
pub fn write_table(
    path: &Path,
    rows: impl Iterator<Item = (usize, usize)>,
    labelled: usize,
) -> Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    writer.write_record([
        "title", "abstract", "authors", "journal", "year", "volume", "pages", "label",
    ])?;
    for (row, (number, topic)) in rows.enumerate() {
        let Record {
            title,
            summary,
            outlet,
            date,
            details,
            ..
        } = paper(number, topic).record;
        let label = if row < labelled {
            u8::from(topic == 0).to_string()
        } else {
            String::new()
        };
        let year = date.map(|date| date.to_string()).unwrap_or_default();
        writer.write_record([
            title,
            summary,
            details.authors.join("; "),
            outlet,
            year,
            details.volume,
            details.pages,
            label,
        ])?;
    }
    Ok(writer.flush()?)
}

pub fn review_rows(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count)
        .map(|row| if row % 30 == 29 { row / 2 } else { row })
        .map(|number| (number, number % TOPICS))
}

/// Stores a vector near its topic's, so that nothing but embedding is left out of a timing.
pub fn store_vector(store: &Project, document: &Document, topic: usize) -> Result<()> {
    static MODEL: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        lookout::embed::Model::named(DEFAULT_MODEL, Path::new(""))
            .ok()
            .flatten()
            .map(|model| model.key)
            .unwrap_or_default()
    });
    let text = digest(&document.embedding_input());
    let noise = |seed: u64| {
        StdRng::seed_from_u64(seed)
            .random_iter::<f32>()
            .map(|value| (value - 0.5) / 8.0)
    };
    let vector: Vec<f32> = noise(topic as u64)
        .zip(noise(text.cast_unsigned()))
        .map(|(a, b)| a + b)
        .take(DIMENSIONS)
        .collect();
    Ok(store.save_vector(&MODEL, text, &vector)?)
}
