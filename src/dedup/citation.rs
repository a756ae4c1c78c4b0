//! Who published a work, when and where, read past the ways in which databases write it.

use super::agreement::Agreement;
use super::overlap::shared_count;
use super::title::{Title, letters};
use crate::domain::date::{PartialDate, month_number};
use crate::domain::record::Record;
use crate::domain::text::{digest, first_chars, words};

const JOURNAL_FILLER: &[&str] = &[
    "the",
    "of",
    "and",
    "in",
    "on",
    "for",
    "de",
    "fur",
    "proceedings",
    "annual",
];
const NAME_FILLER: &[&str] = &[
    "and",
    "et",
    "al",
    "anonymous",
    "unknown",
    "null",
    "jr",
    "de",
    "van",
];
const MEETINGS: &[&str] = &["conference", "congress", "symposium", "workshop"];

pub struct Citation {
    pub doi: Option<String>,
    pub authors: Authors,
    pub date: Option<PartialDate>,
    pub journal: Journal,
    pub volume: Option<u32>,
    pub issue: Option<u32>,
    pub pages: Pages,
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
}

fn first_number(text: &str) -> Option<u32> {
    numbers(text).next()?.parse().ok()
}

/// A range such as "1-2" that a spreadsheet turned into a date says nothing.
fn is_mangled(range: &str) -> bool {
    range.contains('-') && words(range).any(|word| month_number(word).is_some())
}

/// One spelling for each DOI.
pub fn comparable_doi(doi: &str) -> Option<String> {
    let doi = doi.split(' ').next().filter(|doi| doi.starts_with("10."))?;
    let escapes = ["%2f", "%28", "%29", "%3c", "%3e", "%3a", "%3b"];
    Some(letters(
        &escapes
            .iter()
            .fold(doi.to_lowercase(), |doi, escape| doi.replace(escape, "")),
    ))
}

impl Citation {
    pub fn new(record: &Record) -> Self {
        let details = &record.details;
        // What is left of "61 (Suppl. 1)" in some exports, and a year, are not the volume.
        let is_fragment = details.volume.contains(')') && !details.volume.contains('(');
        let year = record.year().and_then(|year| u32::try_from(year).ok());
        let volume = first_number(&details.volume);
        // In "16 (1)" the volume holds the issue, and the field for the issue may hold anything.
        let issue = details
            .volume
            .split_once('(')
            .and_then(|(_, issue)| first_number(issue));
        Self {
            doi: comparable_doi(&record.doi),
            authors: Authors::new(&details.authors),
            date: record.date,
            journal: Journal::new(&record.outlet),
            volume: if is_fragment || volume == year {
                None
            } else {
                volume
            },
            issue: if is_mangled(&details.issue) {
                issue
            } else {
                issue.or(first_number(&details.issue))
            },
            pages: Pages::new(&details.pages),
        }
    }

    pub fn year(&self) -> Option<i16> {
        self.date.map(|date| date.year)
    }

    /// Several keys, so that a slip in one field cannot keep two copies apart.
    pub fn keys(&self, title: &Title) -> Vec<String> {
        let author = &self.authors.first;
        let year = self.year();
        let text = &title.letters;
        let start = &text[..text.len().min(20)];
        let mut keys = Vec::new();
        if let Some(issue) = self.issue {
            keys.push(format!("issue {year:?} {issue} {author} {start}"));
        }
        if let Some(page) = self.pages.first {
            keys.push(format!("page {author} {page} {year:?}"));
            if let Some(volume) = self.volume {
                keys.push(format!("place {volume} {page} {start}"));
            }
        }
        if !title.is_empty() {
            keys.push(format!("start {start} {author} {year:?}"));
        }
        if title.is_distinctive() {
            keys.push(format!("end {} {year:?}", &text[text.len() - 25..]));
        }
        keys
    }
}

pub struct Authors {
    first: String,
    /// Some exports write `?` for each letter with an unusual accent.
    lost_letters: usize,
    /// The letters with which the parts of the first author's name begin, as bits.
    initials: u32,
    /// Sorted digests of the longer words in the names.
    names: Vec<i64>,
}

impl Authors {
    fn new(authors: &[String]) -> Self {
        let all = deunicode::deunicode(first_chars(&authors.join(" "), 1_000)).replace('?', "");
        let is_initials = |word: &str| {
            word.len() == 1
                || (word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_uppercase()))
        };
        let mut names: Vec<_> = words(&all)
            .filter(|word| !is_initials(word))
            .map(str::to_ascii_lowercase)
            .collect();
        names.retain(|name| !NAME_FILLER.contains(&name.as_str()));
        let first =
            deunicode::deunicode(first_chars(authors.first().map_or("", String::as_str), 100));
        let lost_letters = first
            .split([',', ' '])
            .next()
            .map_or(0, |name| name.matches('?').count());
        let mut initials = 0;
        for letter in words(&first)
            .filter_map(|word| word.bytes().next())
            .filter(u8::is_ascii_alphabetic)
        {
            initials |= 1 << (letter.to_ascii_lowercase() - b'a');
        }
        let mut digests: Vec<_> = names.iter().map(|name| digest(name)).collect();
        digests.sort_unstable();
        digests.dedup();
        Self {
            first: names.into_iter().next().unwrap_or_default(),
            lost_letters,
            initials,
            names: digests,
        }
    }

    pub fn compare(&self, other: &Self) -> Agreement {
        let fewest = self.names.len().min(other.names.len());
        if fewest == 0 {
            return Agreement::Silent;
        }
        let is_misspelt = self.first.len().min(other.first.len()) > 4
            && strsim::osa_distance(&self.first, &other.first)
                <= 1 + self.lost_letters + other.lost_letters;
        let share_most = shared_count(&self.names, &other.names) * 2 > fewest;
        Agreement::from(self.first == other.first || is_misspelt || share_most)
    }

    /// "Wang, Y" and "Wang, L".
    pub fn may_be_namesakes(&self, other: &Self) -> bool {
        let shared = self.initials & other.initials;
        shared != self.initials && shared != other.initials
    }
}

/// The telling words of a journal's name.
pub struct Journal(Vec<String>);

fn abbreviates(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    short.chars().next() == long.chars().next()
        && short.chars().all(|letter| rest.any(|c| c == letter))
}

impl Journal {
    fn new(name: &str) -> Self {
        let name = deunicode::deunicode(first_chars(name, 200)).to_ascii_lowercase();
        let is_telling =
            |word: &&str| !JOURNAL_FILLER.contains(word) && first_number(word).is_none();
        Self(words(&name).filter(is_telling).map(str::to_owned).collect())
    }

    pub fn is_meeting(&self) -> bool {
        self.0.iter().any(|word| MEETINGS.contains(&word.as_str()))
    }

    /// "Am J Cardiol" and "AJC" agree with "American Journal of Cardiology".
    pub fn compare(&self, other: &Self) -> Agreement {
        let (short, long) = if self.0.len() <= other.0.len() {
            (&self.0, &other.0)
        } else {
            (&other.0, &self.0)
        };
        if short.is_empty() {
            return Agreement::Silent;
        }
        let mut rest = long.iter();
        let is_abbreviated = short
            .iter()
            .all(|word| rest.any(|other| abbreviates(word, other) || abbreviates(other, word)));
        let is_acronym = |word: &str, name: &[String]| {
            word.len() > 2
                && word
                    .chars()
                    .eq(name.iter().filter_map(|word| word.chars().next()))
        };
        Agreement::from(
            is_abbreviated
                || is_acronym(&short[0], long)
                || is_acronym(&long[0], short)
                || short.concat() == long.concat(),
        )
    }
}

#[derive(Default)]
pub struct Pages {
    pub first: Option<u32>,
    last: Option<u32>,
}

impl Pages {
    /// Reads `127-39` as 127 to 139.
    fn new(pages: &str) -> Self {
        if is_mangled(pages) {
            return Self::default();
        }
        let mut parts = numbers(pages);
        let first = parts.next().unwrap_or_default();
        let in_full =
            |last: &str| format!("{}{last}", &first[..first.len().saturating_sub(last.len())]);
        Self {
            first: first.parse().ok(),
            last: parts.next().and_then(|last| in_full(last).parse().ok()),
        }
    }

    /// An online-first or electronic article counts its own pages from 1.
    fn counts_its_own(&self) -> bool {
        self.first == Some(1) && self.last > Some(2)
    }

    pub fn compare(&self, other: &Self) -> Agreement {
        if self.first != other.first && (self.counts_its_own() || other.counts_its_own()) {
            return Agreement::Silent;
        }
        Agreement::of(&self.first, &other.first)
    }

    /// How many pages both cover, if they begin together.
    pub fn shared_run(&self, other: &Self) -> u32 {
        if self.counts_its_own() && self.last != other.last {
            return 0;
        }
        match (self.first, self.last.min(other.last)) {
            (Some(first), Some(last)) if self.first == other.first => {
                last.saturating_sub(first).saturating_add(1)
            }
            _ => 0,
        }
    }

    pub fn end_together(&self, other: &Self) -> bool {
        Agreement::of(&self.last, &other.last).agrees()
    }

    /// Too near to be in two issues.
    pub fn are_near(&self, other: &Self) -> bool {
        self.first
            .zip(other.first)
            .is_some_and(|(a, b)| a.abs_diff(b) < 10)
    }

    /// Whether one keystroke turns one into the other: 101 for 107, or 101-10 for 201-10.
    pub fn are_a_keystroke_apart(&self, other: &Self) -> bool {
        let (Some(mine), Some(theirs)) = (self.first, other.first) else {
            return false;
        };
        let last_digits = |pages: &Self| pages.last.map(|last| last % 100);
        strsim::osa_distance(&mine.to_string(), &theirs.to_string()) == 1
            && !Agreement::of(&last_digits(self), &last_digits(other)).differs()
    }
}
