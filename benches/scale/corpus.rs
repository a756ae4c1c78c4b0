//! Made-up records whose words are as unevenly common as real ones, and stand-ins for their vectors.

use anyhow::Result;
use lookout::domain::record::{Details, Document, Kind, Record};
use lookout::domain::settings::DEFAULT_MODEL;
use lookout::domain::text::digest;
use lookout::store::Project;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::path::Path;
use std::sync::LazyLock;

const VOCABULARY: f64 = 60_000.0;
/// The topics' own words start here, past the commonest words.
const FIRST_TOPIC_WORD: usize = 500;
/// Each topic shares half of its words with the next.
const TOPIC_WORDS: usize = 60;
const DIMENSIONS: usize = 384;
const ROWS_PER_COPY: usize = 30;
const RELEVANT_TOPIC: usize = 0;
pub const TOPICS: usize = 25;

pub static MODEL_KEY: LazyLock<String> = LazyLock::new(|| {
    let model = lookout::embed::Model::named(DEFAULT_MODEL, Path::new(""));
    let Ok(Some(model)) = model else {
        panic!("the default model is unknown");
    };
    model.key
});

/// Stands for a made-up paper. The same number and topic always give the same text.
#[derive(Clone, Copy)]
pub struct Paper {
    pub number: usize,
    pub topic: usize,
}

/// Spells a number in syllables.
fn word(mut number: usize) -> String {
    const CONSONANTS: &[u8] = b"bdfgklmnprstv";
    const VOWELS: &[u8] = b"aeiou";
    let mut word = String::new();
    while number > 0 {
        word.push(CONSONANTS[number % CONSONANTS.len()].into());
        number /= CONSONANTS.len();
        word.push(VOWELS[number % VOWELS.len()].into());
        number /= VOWELS.len();
    }
    word
}

/// Zipf's law, with one word in eight from the topic's own.
pub fn prose(topic: usize, length: usize, rng: &mut StdRng) -> String {
    let mut words = Vec::new();
    for _ in 0..length {
        let number = if rng.random_ratio(1, 8) {
            FIRST_TOPIC_WORD + topic * TOPIC_WORDS / 2 + rng.random_range(0..TOPIC_WORDS)
        } else {
            VOCABULARY.powf(rng.random()) as usize
        };
        words.push(word(number));
    }
    words.join(" ")
}

pub fn document(paper: Paper) -> Document {
    let rng = &mut StdRng::seed_from_u64(paper.number as u64);
    let title = prose(paper.topic, 12, rng);
    let summary = prose(paper.topic, 200, rng);
    let page = rng.random_range(1..900);
    let details = Details {
        authors: (0..4)
            .map(|_| format!("{}, A.", word(rng.random_range(5_000..90_000))))
            .collect(),
        volume: rng.random_range(1..80).to_string(),
        pages: format!("{page}-{}", page + 9),
        ..Details::default()
    };
    let outlet = format!("Journal of {}", word(rng.random_range(100..900)));
    let date = rng.random_range(2000..2026).to_string().parse().ok();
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

/// Writes the papers as CSV. The first `labelled` rows say whether they are relevant.
pub fn write_table(path: &Path, papers: &[Paper], labelled: usize) -> Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    writer.write_record([
        "title", "abstract", "authors", "journal", "year", "volume", "pages", "label",
    ])?;
    for (row, &paper) in papers.iter().enumerate() {
        let record = document(paper).record;
        let label = if row < labelled {
            u8::from(paper.topic == RELEVANT_TOPIC).to_string()
        } else {
            String::new()
        };
        let year = record.date.map(|date| date.to_string()).unwrap_or_default();
        writer.write_record([
            record.title,
            record.summary,
            record.details.authors.join("; "),
            record.outlet,
            year,
            record.details.volume,
            record.details.pages,
            label,
        ])?;
    }
    Ok(writer.flush()?)
}

/// The papers of one review, among which some are copies of earlier ones.
pub fn review_papers(count: usize) -> Vec<Paper> {
    let mut papers = Vec::new();
    for row in 0..count {
        let is_copy = (row + 1).is_multiple_of(ROWS_PER_COPY);
        let number = if is_copy { row / 2 } else { row };
        papers.push(Paper {
            number,
            topic: number % TOPICS,
        });
    }
    papers
}

/// Stores for each paper a vector near its topic's, so that a timing leaves out only embedding.
pub fn store_vectors(project: &Project, papers: &[Paper]) -> Result<()> {
    project.write(|| {
        for &paper in papers {
            let text_digest = digest(&document(paper).embedding_input());
            let of_topic = noise(paper.topic as u64);
            let of_text = noise(text_digest.cast_unsigned());
            let vector: Vec<f32> = of_topic.zip(of_text).map(|(a, b)| a + b).collect();
            project.save_vector(&MODEL_KEY, text_digest, &vector)?;
        }
        Ok(())
    })
}

pub fn noise(seed: u64) -> impl Iterator<Item = f32> {
    StdRng::seed_from_u64(seed)
        .random_iter::<f32>()
        .map(|value| (value - 0.5) / 8.0)
        .take(DIMENSIONS)
}
