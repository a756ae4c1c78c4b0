//! Writes the fictional articles, the same ones every time.

use super::topics::{CLOSINGS, FIRMS, OUTLETS, PEOPLE, TOPICS, TOWNS, Topic};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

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

fn fill(template: &str, names: &[(&str, &str)], rng: &mut StdRng) -> String {
    let parts = template
        .split(['{', '}'])
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { one_of(part, rng) } else { part });
    let text = names
        .iter()
        .fold(parts.collect::<String>(), |text, (slot, name)| {
            text.replace(slot, name)
        });
    let text = ["e", "i", "o", "a"]
        .iter()
        .fold(format!(" {text}"), |text, vowel| {
            text.replace(&format!(" a {vowel}"), &format!(" an {vowel}"))
                .replace(&format!(" A {vowel}"), &format!(" An {vowel}"))
        });
    let mut letters = text.chars().skip(1);
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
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
    let middle: Vec<_> = topic.sentences[1..].choose_multiple(rng, 4).collect();
    let sentences = [&topic.sentences[0]]
        .into_iter()
        .chain(middle)
        .chain(CLOSINGS.choose(rng));
    Article {
        paragraphs: sentences
            .map(|sentence| fill(sentence, &names, rng))
            .collect(),
        headline: fill(
            topic.headlines.choose(rng).copied().unwrap_or_default(),
            &names,
            rng,
        ),
        outlet: OUTLETS.choose(rng).copied().unwrap_or_default(),
        author: one_of(PEOPLE, rng).to_owned(),
        days_old: rng.random_range(1..170),
        access: match rng.random_range(0..30) {
            0 | 1 => Access::Paywall,
            2 => Access::Challenge,
            _ => Access::Open,
        },
    }
}

pub fn articles() -> Vec<Article> {
    let rng = &mut StdRng::seed_from_u64(7);
    let mut articles: Vec<_> = TOPICS
        .iter()
        .flat_map(|topic| std::iter::repeat_n(topic, topic.articles))
        .map(|topic| write(topic, rng))
        .collect();
    // Some stories are syndicated, so that there are duplicates to find.
    let reprint = |article: &Article| Article {
        outlet: "The Wire Digest",
        access: Access::Open,
        ..article.clone()
    };
    articles.extend(articles.iter().step_by(15).map(reprint).collect::<Vec<_>>());
    articles.shuffle(rng);
    articles
}
