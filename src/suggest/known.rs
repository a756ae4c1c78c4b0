//! Finding the names of known technologies in a text.

use super::text::{Sentence, Word, is_word_letter};
use super::vocabulary::{Vocabulary, is_drug_name, is_everyday};
use crate::domain::ids::TechnologyId;
use crate::domain::technology::{DEVELOPER, Technologies, name_key};
use crate::domain::text::words;
use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};
use std::ops::Range;

/// In another letter case, a shorter name in capitals is probably another word: "MET" and "met".
const LONGEST_ACRONYM: usize = 5;
/// A word this long with one of these endings is a substance, which prose writes in lower case.
const SHORTEST_SUBSTANCE: usize = 9;
const SUBSTANCE_ENDINGS: [&str; 3] = ["in", "ol", "um"];

struct KnownName {
    id: TechnologyId,
    name: String,
    /// The first word of its developer's name.
    developer: Option<String>,
}

pub struct KnownNames {
    /// It is given each name and each sentence without spaces or punctuation, so "ENV-105" finds "ENV105".
    finder: AhoCorasick,
    names: Vec<KnownName>,
}

pub struct Sighting {
    pub id: TechnologyId,
    /// The place of its sentence.
    pub sentence: usize,
    /// In bytes, within that sentence.
    pub span: Range<usize>,
}

/// A part of a word between hyphens, and where it lies in the sentence's key.
struct Part<'a> {
    key: Range<usize>,
    span: Range<usize>,
    word: &'a Word<'a>,
}

fn key_and_parts<'a>(sentence: &'a Sentence<'a>) -> (String, Vec<Part<'a>>) {
    let mut key = String::new();
    let mut parts = Vec::new();
    for word in &sentence.words {
        // No name runs over a comma or into a bracket.
        if word.before.contains([',', ';', ':', '(', ')']) {
            key.push(' ');
        }
        let mut start = word.start;
        for piece in word.text.split_inclusive(['-', '‑', '&']) {
            let text = piece.trim_end_matches(|letter| !is_word_letter(letter) && letter != '+');
            let key_start = key.len();
            key += &name_key(text);
            parts.push(Part {
                key: key_start..key.len(),
                span: start..start + text.len(),
                word,
            });
            start += piece.len();
        }
    }
    (key, parts)
}

impl KnownName {
    /// Whether these words are the name, and not everyday words that are spelt like it.
    fn is_meant(&self, written: &str, word: &Word<'_>, context: &Context<'_>) -> bool {
        let name = self.name.as_str();
        let lower = written.to_lowercase();
        let is_lower_case = written == lower;
        if name.contains(char::is_numeric) || words(name).count() > 1 {
            return true;
        }
        if name.chars().skip(1).any(char::is_uppercase) {
            let is_acronym = name.len() <= LONGEST_ACRONYM;
            let is_one_word = words(written).count() == 1;
            if written == name || is_acronym {
                return written == name;
            }
            if !is_one_word {
                return !is_lower_case && !word.needs_capital;
            }
            if name.contains(char::is_lowercase) {
                return !is_everyday(&lower);
            }
        } else if words(written).count() > 1 {
            return false;
        }
        let is_substance = lower.len() >= SHORTEST_SUBSTANCE
            && SUBSTANCE_ENDINGS
                .iter()
                .any(|ending| lower.ends_with(ending));
        if is_drug_name(&lower) || is_substance {
            true
        } else if is_lower_case {
            name == lower && !is_everyday(&lower)
        } else {
            !word.needs_capital
                || !context.vocabulary.is_ordinary(&lower)
                || (name == lower && !is_everyday(&lower))
                || self
                    .developer
                    .as_ref()
                    .is_some_and(|developer| context.has_word(developer))
        }
    }
}

struct Context<'a> {
    sentences: &'a [Sentence<'a>],
    vocabulary: &'a Vocabulary,
}

impl Context<'_> {
    fn has_word(&self, text: &str) -> bool {
        let mut words = self.sentences.iter().flat_map(|sentence| &sentence.words);
        words.any(|word| word.text == text)
    }
}

impl KnownNames {
    pub fn new(technologies: &Technologies) -> Result<Self, BuildError> {
        let mut names = Vec::new();
        for technology in technologies.all() {
            let developer = words(technology.text(DEVELOPER)).next();
            let developer = developer.filter(|word| !is_everyday(&word.to_lowercase()));
            for name in technology.names() {
                names.push(KnownName {
                    id: technology.id,
                    name: name.clone(),
                    developer: developer.map(str::to_owned),
                });
            }
        }
        // This kind is the quickest to build, and it is built again after each edit.
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(names.iter().map(|known| name_key(&known.name)))?;
        Ok(Self { finder, names })
    }

    /// In the order of the text. A name inside a longer one ("RetiScan" in "RetiScan Pro") does not count.
    pub fn sightings(&self, sentences: &[Sentence<'_>], vocabulary: &Vocabulary) -> Vec<Sighting> {
        let context = Context {
            sentences,
            vocabulary,
        };
        let mut sightings = Vec::new();
        for sentence in sentences {
            let mut found = self.in_sentence(sentence, &context);
            found.sort_by_key(|sighting| (sighting.span.start, usize::MAX - sighting.span.end));
            let mut longest = 0..0;
            for sighting in found {
                if sighting.span.end > longest.end || sighting.span == longest {
                    longest = sighting.span.clone();
                    sightings.push(sighting);
                }
            }
        }
        sightings
    }

    fn in_sentence(&self, sentence: &Sentence<'_>, context: &Context<'_>) -> Vec<Sighting> {
        let (key, parts) = key_and_parts(sentence);
        let mut sightings = Vec::new();
        for found in self.finder.find_overlapping_iter(&key) {
            let first = parts.binary_search_by_key(&found.start(), |part| part.key.start);
            let last = parts.binary_search_by_key(&found.end(), |part| part.key.end);
            if let (Ok(first), Ok(last)) = (first, last)
                && first <= last
            {
                let known = &self.names[found.pattern()];
                let span = parts[first].span.start..parts[last].span.end;
                if known.is_meant(&sentence.text[span.clone()], parts[first].word, context) {
                    sightings.push(Sighting {
                        id: known.id,
                        sentence: sentence.place,
                        span,
                    });
                }
            }
        }
        sightings
    }
}
