//! A record as sentences and words, with the capitals and punctuation that show what is a name.

use crate::domain::record::Document;
use crate::domain::text::first_chars;

const HEADLINE_CHARS: usize = 500;
/// A full stop after one of these ends no sentence.
const ABBREVIATIONS: &str =
    "inc corp ltd co dr mr mrs ms prof st mt vs no jan feb aug sept oct nov dec";
/// Shorter words stay in lower case even in Title Case.
const SHORTEST_TITLE_WORD: usize = 4;
const TITLE_CASE_SHARE: f32 = 0.8;

/// Whether a list of words, parted by white space, holds this one.
pub fn is_among(word: &str, list: &str) -> bool {
    // The first test is much the quicker, and seldom passes.
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Letters and digits, with any hyphens between them.
#[derive(Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub lower: String,
    /// Its place in the sentence, in bytes.
    pub start: usize,
    /// The spaces and punctuation since the last word.
    pub before: &'a str,
    /// All the rest of the sentence.
    pub rest: &'a str,
    /// It opens a sentence or a quotation, or stands in Title Case, so any word would have a capital here.
    pub needs_capital: bool,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn has_capital(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn is_lower_case(&self) -> bool {
        self.text == self.lower
    }

    pub fn is_possessive(&self) -> bool {
        possessive_length(self.rest) > 0
    }
}

#[derive(Debug)]
pub struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    /// The headline is 0, and the text's first sentence 1.
    pub place: usize,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, place: usize) -> Self {
        let mut words = split_words(text);
        let mut long = 0.0;
        let mut capitalised = 0.0;
        for word in &words {
            if word.text.len() >= SHORTEST_TITLE_WORD && word.text.starts_with(char::is_alphabetic)
            {
                long += 1.0;
                capitalised += f32::from(!word.is_lower_case());
            }
        }
        if capitalised >= long * TITLE_CASE_SHARE {
            for word in &mut words {
                word.needs_capital = true;
            }
        }
        Self { text, words, place }
    }
}

/// The headline, then those paragraphs of the text's opening that are wanted.
pub fn sentences(
    document: &Document,
    chars: usize,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Sentence<'_>> {
    let headline = first_chars(&document.record.title, HEADLINE_CHARS);
    let mut sentences = vec![Sentence::new(headline, 0)];
    for line in first_chars(document.body(), chars)
        .lines()
        .filter(|line| is_wanted(line))
    {
        for text in split_sentences(line) {
            let sentence = Sentence::new(text, sentences.len());
            if !sentence.words.is_empty() {
                sentences.push(sentence);
            }
        }
    }
    sentences
}

fn split_sentences(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, _) in line.match_indices(['.', '!', '?']) {
        let rest = line[at + 1..].trim_start_matches(['"', '”', '’']);
        let last_word = line[..at]
            .rsplit(|letter: char| !letter.is_alphanumeric())
            .next()
            .unwrap_or_default();
        let is_initial = last_word.len() == 1 && last_word.starts_with(char::is_alphabetic);
        if rest.starts_with(char::is_whitespace)
            && !is_initial
            && !is_among(&last_word.to_lowercase(), ABBREVIATIONS)
        {
            let end = line.len() - rest.len();
            sentences.push(&line[start..end]);
            start = end;
        }
    }
    sentences.push(&line[start..]);
    sentences
}

/// Unicode counts the circled R of a trade mark as a letter.
pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() && letter != 'Ⓡ'
}

fn possessive_length(rest: &str) -> usize {
    for ending in ["'s", "’s", "'S", "’S"] {
        if let Some(after) = rest.strip_prefix(ending)
            && !after.starts_with(is_word_letter)
        {
            return ending.len();
        }
    }
    0
}

fn word_length(text: &str) -> usize {
    for (at, letter) in text.char_indices() {
        let joins = ['-', '‑', '&'].contains(&letter)
            && text[at + letter.len_utf8()..].starts_with(is_word_letter);
        if !is_word_letter(letter) && !joins && letter != '+' {
            return at;
        }
    }
    text.len()
}

/// Web addresses are left out, since they spell names in lower case.
fn split_words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut last_end = 0;
    let mut from = 0;
    while let Some(offset) = text[from..].find(is_word_letter) {
        let start = from + offset;
        if ["http://", "https://", "www."]
            .iter()
            .any(|opening| text[start..].starts_with(opening))
        {
            from = text[start..]
                .find(char::is_whitespace)
                .map_or(text.len(), |length| start + length);
            continue;
        }
        let end = start + word_length(&text[start..]);
        let before = &text[last_end..start];
        words.push(Word {
            text: &text[start..end],
            lower: text[start..end].to_lowercase(),
            start,
            before,
            rest: &text[end..],
            needs_capital: words.is_empty()
                || before.contains([':', '-', '–', '—', '“', '"', '|', '?']),
        });
        last_end = end;
        from = end + possessive_length(&text[end..]);
    }
    words
}
