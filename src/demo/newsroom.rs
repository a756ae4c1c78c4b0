//! Writes the fictional articles, the same ones every time.

use super::events::{Event, Product, Script};
use super::topics::{
    BYSTANDER, CLOSINGS, FIRMS, OUTLETS, PEOPLE, REMARKS, TOPICS, TOWNS, Topic, VILLAGE,
};
use crate::domain::text::capitalised;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

const SEED: u64 = 7;
const BACKGROUND_SENTENCES: usize = 3;
/// So many outlets report an event on each day, until all have.
const REPORTS_A_DAY: usize = 3;
const MIDDLE_SENTENCES: usize = 3;
const REMARKS_QUOTED: usize = 2;
const BYSTANDER_AGES: std::ops::Range<u8> = 19..90;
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
    /// How many outlets report its event.
    pub coverage: usize,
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

fn remark(template: &str, rng: &mut StdRng) -> String {
    let bystander = fill(BYSTANDER, &[], rng);
    let village = fill(VILLAGE, &[], rng);
    let age = rng.random_range(BYSTANDER_AGES).to_string();
    let names = [
        ("<bystander>", bystander.as_str()),
        ("<village>", &village),
        ("<age>", &age),
    ];
    fill(template, &names, rng)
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
    let mut paragraphs = vec![fill(topic.sentences[0], &names, rng)];
    for template in REMARKS.choose_multiple(rng, REMARKS_QUOTED) {
        paragraphs.push(remark(template, rng));
    }
    for sentence in topic.sentences[1..]
        .choose_multiple(rng, MIDDLE_SENTENCES)
        .chain(CLOSINGS.choose(rng))
    {
        paragraphs.push(fill(sentence, &names, rng));
    }
    Article {
        paragraphs,
        headline: fill(
            topic.headlines.choose(rng).copied().unwrap_or_default(),
            &names,
            rng,
        ),
        outlet: OUTLETS.choose(rng).copied().unwrap_or_default(),
        author: one_of(PEOPLE, rng).to_owned(),
        days_old: rng.random_range(DAYS_OLD),
        access: access(rng),
        coverage: 1,
    }
}

fn access(rng: &mut StdRng) -> Access {
    match rng.random_range(0..30) {
        0 | 1 => Access::Paywall,
        2 => Access::Challenge,
        _ => Access::Open,
    }
}

/// One report's text on a step that a product has taken.
fn product_paragraphs(
    script: &Script,
    product: &Product,
    event: &Event,
    rng: &mut StdRng,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(openings) = event.step.and_then(|step| script.openings.get(&step)) {
        sentences.extend(openings.choose(rng));
    }
    sentences.extend(&event.facts);
    sentences.push(&product.how_it_works);
    sentences.extend(script.background.choose_multiple(rng, BACKGROUND_SENTENCES));
    let mut paragraphs = Vec::new();
    for sentence in sentences {
        let names = [
            ("<name>", product.name.as_str()),
            ("<developer>", &product.developer),
            ("<thing>", &product.thing),
            ("<subject>", &product.subject),
            ("<town>", &product.town),
            ("<person>", one_of(PEOPLE, rng)),
        ];
        paragraphs.push(fill(sentence, &names, rng));
    }
    paragraphs
}

/// A report from a different outlet for each of the event's headlines.
fn reports(
    event: &Event,
    rng: &mut StdRng,
    paragraphs: impl Fn(&mut StdRng) -> Vec<String>,
) -> Vec<Article> {
    let mut outlets = OUTLETS;
    outlets.shuffle(rng);
    let mut articles = Vec::new();
    for (number, (headline, outlet)) in event.headlines.iter().zip(outlets).enumerate() {
        articles.push(Article {
            headline: headline.clone(),
            outlet,
            author: one_of(PEOPLE, rng).to_owned(),
            days_old: event.days_old - number.div_ceil(REPORTS_A_DAY) as i64,
            paragraphs: paragraphs(rng),
            // The outlet that breaks the news wants it read.
            access: if number == 0 {
                Access::Open
            } else {
                access(rng)
            },
            coverage: event.headlines.len(),
        });
    }
    articles
}

pub fn articles(script: &Script) -> Vec<Article> {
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
    for product in &script.products {
        for event in &product.events {
            articles.extend(reports(event, rng, |rng| {
                product_paragraphs(script, product, event, rng)
            }));
        }
    }
    for event in &script.other_events {
        articles.extend(reports(event, rng, |rng| {
            event
                .facts
                .iter()
                .map(|fact| fill(fact, &[], rng))
                .collect()
        }));
    }
    articles.shuffle(rng);
    articles
}
