//! Writes the fictional articles, the same ones every time.

use super::topics::{CLOSINGS, FIRMS, OUTLETS, PEOPLE, TOPICS, TOWNS, Topic};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

const SEED: u64 = 7;
const MIDDLE_SENTENCES: usize = 4;
/// Within the window that a search has by default.
const DAYS_OLD: std::ops::Range<i64> = 1..170;
/// One article in so many is syndicated, so that there are duplicates to find.
const SYNDICATED_EVERY: usize = 15;

/// What a reader meets at an article's address.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Open,
    Paywall,
    Challenge,
}

#[derive(Clone)]
pub struct Article {
    pub headline: String,
    pub outlet: &'static str,
    pub author: String,
    pub days_old: i64,
    pub paragraphs: Vec<String>,
    pub access: Access,
}

fn one_of<'a>(choices: &'a str, rng: &mut StdRng) -> &'a str {
    choices
        .split('|')
        .collect::<Vec<_>>()
        .choose(rng)
        .copied()
        .unwrap_or_default()
}

/// Makes each `{a|b}` choice, and puts the names in their slots.
fn fill(template: &str, names: &[(&str, &str)], rng: &mut StdRng) -> String {
    // The space lets an "A" at the start be found like any other.
    let mut text = String::from(" ");
    for (position, part) in template.split(['{', '}']).enumerate() {
        let is_choice = position % 2 == 1;
        text.push_str(if is_choice { one_of(part, rng) } else { part });
    }
    for (slot, name) in names {
        text = text.replace(slot, name);
    }
    for vowel in ['e', 'i', 'o', 'a'] {
        text = text.replace(&format!(" a {vowel}"), &format!(" an {vowel}"));
        text = text.replace(&format!(" A {vowel}"), &format!(" An {vowel}"));
    }
    capitalised(&text[1..])
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

fn write(topic: &Topic, rng: &mut StdRng) -> Article {
    let lists = [
        ("<thing>", topic.things),
        ("<subject>", topic.subjects),
        ("<town>", TOWNS),
        ("<firm>", FIRMS),
        ("<person>", PEOPLE),
    ];
    let names = lists.map(|(slot, choices)| (slot, one_of(choices, rng)));
    let mut sentences = vec![&topic.sentences[0]];
    sentences.extend(topic.sentences[1..].choose_multiple(rng, MIDDLE_SENTENCES));
    sentences.extend(CLOSINGS.choose(rng));
    Article {
        paragraphs: sentences
            .iter()
            .map(|sentence| fill(sentence, &names, rng))
            .collect(),
        headline: fill(
            topic.headlines.choose(rng).copied().unwrap_or_default(),
            &names,
            rng,
        ),
        outlet: OUTLETS.choose(rng).copied().unwrap_or_default(),
        author: one_of(PEOPLE, rng).to_owned(),
        days_old: rng.random_range(DAYS_OLD),
        access: match rng.random_range(0..30) {
            0 | 1 => Access::Paywall,
            2 => Access::Challenge,
            _ => Access::Open,
        },
    }
}

pub fn articles() -> Vec<Article> {
    let rng = &mut StdRng::seed_from_u64(SEED);
    let mut articles = Vec::new();
    for topic in TOPICS.iter() {
        for _ in 0..topic.articles {
            articles.push(write(topic, rng));
        }
    }
    let reprint = |article: &Article| Article {
        outlet: "The Wire Digest",
        access: Access::Open,
        ..article.clone()
    };
    let reprints: Vec<Article> = articles
        .iter()
        .step_by(SYNDICATED_EVERY)
        .map(reprint)
        .collect();
    articles.extend(reprints);
    articles.shuffle(rng);
    articles
}
