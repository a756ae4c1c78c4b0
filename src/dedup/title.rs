//! Titles, compared past the ways in which databases spell them.

use super::notice::{self, Notice};
use super::plain::{MAX_CHARS, plain};
use super::spelling::{self, Unshared};
use crate::domain::record::Record;
use crate::domain::text::{first_chars, words};
use regex::Regex;
use std::sync::LazyLock;

/// A bracket before this position is part of the title.
const EARLIEST_NOTE: usize = 15;
/// A title is different if the longer one lacks more of its words than this.
const MAX_PERCENT_LOST: usize = 40;
/// Shorter titles ("Editorial", "Reply to Smith") are shared by different works.
const DISTINCTIVE_LETTERS: usize = 30;
/// Less than this is a heading, which says little of a longer title that begins with it.
const MAIN_TITLE_LETTERS: usize = 20;
/// Exports cut off titles, even in the middle of a word, but not before this.
const CUT_OFF_LETTERS: usize = 120;
/// The name of a journal's section, such as "Case report", is no longer than this.
const SECTION_WORDS: usize = 3;
/// Words that make another work of a title by being added to it.
const DISTINGUISHING: &[&str] = &["not", "no", "non", "without", "part", "protocol", "update"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    /// Most words agree, but each title has some of its own.
    Reworded,
    /// The same but for what tells two works apart: "males" and "females", 5 mg and 10 mg, part I and part II.
    Contrasting,
    /// One record has no title.
    Unknown,
    /// One has words that the other lacks, or garbles.
    Longer,
    /// One has a subtitle that the other lacks.
    Subtitled,
    /// The same but for slips of spelling, or the name of a section before it.
    Spelling,
    Same,
}

impl Likeness {
    /// Whether each title says something that the other does not.
    pub fn differs(self) -> bool {
        self < Self::Unknown
    }

    pub fn is_equal(self) -> bool {
        self >= Self::Spelling
    }
}

pub struct Title {
    /// Lower-case ASCII letters and digits, and decimal points.
    pub letters: String,
    pub notice: Option<Notice>,
    /// Lower-case ASCII, with its punctuation.
    text: String,
}

/// In order, the marks that tell "HER2+" from "HER2-" and "<65" from ">65".
fn signs(text: &str) -> String {
    static SIGN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[<>+]|[a-z0-9(](-)(?:[ )/,.:]|$)").expect("a valid pattern"));
    SIGN.captures_iter(text)
        .filter_map(|found| Some(found.get(1).or(found.get(0))?.as_str()))
        .collect()
}

/// Databases append notes in brackets: a language, "[Review]", a count of references, an erratum.
fn without_notes(title: &str) -> &str {
    let inner = title.trim_start_matches(['"', '[', ' ']);
    let is_translation = title.trim_start_matches(['"', ' ']).starts_with('[');
    let ends_in_note = inner.trim_end_matches(['.', '"', ' ']).ends_with(']');
    for (at, bracket) in inner.match_indices(['[', ']']) {
        let (before, after) = inner.split_at(at);
        let ends_title = if bracket == "]" {
            is_translation && !before.contains('[')
        } else if let Some((note, rest)) = after.split_once(']') {
            let is_last = ends_in_note && !rest.trim_start().starts_with(char::is_alphanumeric);
            is_last && before.ends_with([' ', '.']) && !note.starts_with("[part ")
        } else {
            false
        };
        if ends_title && at >= EARLIEST_NOTE {
            return before;
        }
    }
    inner
}

impl Title {
    pub fn of_news(headline: &str) -> Self {
        Self::new(plain(first_chars(headline, MAX_CHARS)), None)
    }

    pub fn of_citation(record: &Record) -> Self {
        let heading = notice::read(&plain(first_chars(&record.title, MAX_CHARS)));
        Self::new(
            without_notes(&heading.subject).to_owned(),
            notice::of_record(record, heading.notice),
        )
    }

    fn new(text: String, notice: Option<Notice>) -> Self {
        Self {
            letters: spelling::terms(&text).concat(),
            notice,
            text,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn is_distinctive(&self) -> bool {
        self.letters.len() >= DISTINCTIVE_LETTERS
    }

    /// Longer than most headings that a journal repeats from issue to issue.
    pub fn is_long(&self) -> bool {
        self.letters.len() >= 2 * DISTINCTIVE_LETTERS
    }

    /// The words that only this title has, and those that only the other has.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> Unshared<'a> {
        spelling::unshared(&self.text, &other.text)
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        if self.letters.len() <= other.letters.len() {
            Self::likeness_of(self, other)
        } else {
            Self::likeness_of(other, self)
        }
    }

    fn likeness_of(short: &Self, long: &Self) -> Likeness {
        if short.is_empty() {
            return Likeness::Unknown;
        }
        if short.text == long.text {
            return Likeness::Same;
        }
        if short.letters == long.letters {
            return if short.has_other_signs(long) {
                Likeness::Contrasting
            } else {
                Likeness::Same
            };
        }
        let unshared = short.unshared(long);
        let lost = unshared.first.len();
        let gained = unshared.second.len();
        let is_distinguished = unshared
            .second
            .iter()
            .any(|word| DISTINGUISHING.contains(word));
        if short.letters.len() >= CUT_OFF_LETTERS
            && long.letters.starts_with(&short.letters)
            && !is_distinguished
        {
            Likeness::Longer
        } else if lost * 100 > unshared.words_in_first * MAX_PERCENT_LOST {
            Likeness::Different
        } else if short.has_other_signs(long) || (lost == 0 && is_distinguished) {
            Likeness::Contrasting
        } else if lost > 0 && gained > 0 {
            if unshared.is_exchange() {
                Likeness::Contrasting
            } else {
                Likeness::Reworded
            }
        } else if unshared.is_reordered {
            // The effect of sleep on pain is not that of pain on sleep.
            Likeness::Reworded
        } else if lost + gained + unshared.garbled == 0 || long.is_section_name_and(short) {
            Likeness::Spelling
        } else if short.letters.len() >= MAIN_TITLE_LETTERS && long.has_main_title(short) {
            Likeness::Subtitled
        } else {
            Likeness::Longer
        }
    }

    /// Databases drop signs or spell them out, but do not swap one for another.
    fn has_other_signs(&self, other: &Self) -> bool {
        let mine = signs(&self.text);
        let theirs = signs(&other.text);
        mine.len() == theirs.len() && mine != theirs
    }

    fn is_section_name_and(&self, title: &Self) -> bool {
        let Some((section, rest)) = self.text.split_once([':', '.']) else {
            return false;
        };
        title.is_distinctive()
            && words(section).count() <= SECTION_WORDS
            && !section.contains(|character: char| character.is_ascii_digit())
            && spelling::terms(rest).concat() == title.letters
    }

    fn has_main_title(&self, main: &Self) -> bool {
        let breaks = self
            .text
            .match_indices([':', '.', '?', '(', '['])
            .chain(self.text.match_indices(" -"));
        breaks
            .into_iter()
            .any(|(at, _)| spelling::terms(&self.text[..at]).concat() == main.letters)
    }
}
