//! A record as counted terms: its words and pairs of words, its authors and its references.

use crate::domain::record::{Document, Record};
use crate::domain::text::{first_chars, words};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Far into a long article, so that a mention on its second page still counts.
const MAX_CHARS: usize = 12_000;
const MAX_NAMES: usize = 300;
const TITLE_WEIGHT: u32 = 2;
const COUNT_BITS: u32 = 3;
pub const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;

/// The kinds of term. Each is weighed, and trusted, on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Words,
    Authors,
    References,
}

impl Block {
    pub const ALL: [Self; 3] = [Self::Words, Self::Authors, Self::References];
}

/// A term's number and its count in one word, since there are hundreds for every record.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Counted(u32);

impl Counted {
    pub fn new(term: u32, count: u32) -> Self {
        Self(term << COUNT_BITS | count.min(MAX_COUNT))
    }

    pub fn term(self) -> u32 {
        self.0 >> COUNT_BITS
    }

    pub fn count(self) -> u32 {
        self.0 & MAX_COUNT
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms([Box<[Counted]>; 3]);

fn term_of(hash: u64) -> u32 {
    (hash >> (32 + COUNT_BITS)) as u32
}

/// Calls `visit` with each word of lower-case `text`, and with each word and the one before it.
pub fn each_term<'a>(text: &'a str, mut visit: impl FnMut(u32, Option<&'a str>, &'a str)) {
    let mut previous = None;
    for word in words(text).flat_map(pieces).filter(|word| word.len() > 1) {
        let hash = xxh3_64(word.as_bytes());
        visit(term_of(hash), None, word);
        if let Some((seed, before)) = previous.replace((hash, word)) {
            visit(
                term_of(xxh3_64_with_seed(word.as_bytes(), seed)),
                Some(before),
                word,
            );
        }
    }
}

/// Chinese, Japanese and Thai put no spaces between words, so there each character stands for one.
fn pieces(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(
        |c| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'),
    )
}

fn counted(mut found: Vec<Counted>) -> Box<[Counted]> {
    found.sort_unstable();
    let runs = found.chunk_by(|a, b| a.term() == b.term());
    runs.map(|run| Counted::new(run[0].term(), run.iter().map(|each| each.count()).sum()))
        .collect()
}

/// The texts whose words are counted, each with its weight.
pub fn texts(document: &Document) -> impl Iterator<Item = (String, u32)> {
    let record = &document.record;
    let keywords = record.details.keywords.join(" ");
    let parts = [
        (record.title.as_str(), TITLE_WEIGHT),
        (document.body(), 1),
        (&keywords, 1),
    ];
    parts
        .map(|(text, weight)| (first_chars(text, MAX_CHARS).to_lowercase(), weight))
        .into_iter()
}

fn word_terms(texts: impl Iterator<Item = (String, u32)>) -> Box<[Counted]> {
    let mut found = Vec::new();
    for (text, weight) in texts {
        each_term(&text, |term, _, _| found.push(Counted::new(term, weight)));
    }
    counted(found)
}

/// The words of a text, without their pairs.
pub fn single_words(text: &str) -> Box<[Counted]> {
    let mut found = Vec::new();
    each_term(&text.to_lowercase(), |term, before, _| {
        found.extend(before.is_none().then(|| Counted::new(term, 1)))
    });
    counted(found)
}

fn name_terms<'a>(block: Block, names: impl Iterator<Item = &'a String>) -> Box<[Counted]> {
    let hash = |name: &String| xxh3_64_with_seed(name.to_lowercase().as_bytes(), block as u64);
    let mut terms: Vec<_> = names
        .filter(|name| !name.is_empty())
        .take(MAX_NAMES)
        .map(|name| Counted::new(term_of(hash(name)), 1))
        .collect();
    terms.sort_unstable();
    terms.dedup();
    terms.into()
}

impl Terms {
    pub fn of(document: &Document) -> Self {
        let mut terms = Self::of_names(&document.record);
        terms.0[Block::Words as usize] = word_terms(texts(document));
        terms
    }

    /// Only the authors and the references.
    pub fn of_names(record: &Record) -> Self {
        let details = &record.details;
        // A work counts as citing itself, which ties it to the works that cite it.
        let references = std::iter::once(&details.work_id).chain(&details.references);
        let authors = details.authors.iter().chain(&details.author_ids);
        Self([
            Box::default(),
            name_terms(Block::Authors, authors),
            name_terms(Block::References, references),
        ])
    }

    pub fn of_text(text: &str) -> Self {
        Self([
            word_terms(std::iter::once((
                first_chars(text, MAX_CHARS).to_lowercase(),
                1,
            ))),
            Box::default(),
            Box::default(),
        ])
    }

    pub fn block(&self, block: Block) -> &[Counted] {
        &self.0[block as usize]
    }
}
