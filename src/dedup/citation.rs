//! Matching papers by DOI, title, authors, year, journal and pages together. No one of them is proof.

use super::overlap::shared_count;
use super::title::{Likeness, Title, letters};
use crate::domain::date::month_number;
use crate::domain::groups::Rule;
use crate::domain::record::Record;
use crate::domain::text::{digest, first_chars, words};

const JOURNAL_FILLER: &[&str] =
    &["the", "of", "and", "in", "on", "for", "de", "fur", "proceedings", "annual"];

pub struct Citation {
    doi: Option<String>,
    first_author: String,
    /// The letters with which the parts of the first author's name begin, as bits.
    initials: u32,
    /// Sorted digests of the longer words in the authors' names.
    names: Vec<i64>,
    year: Option<i16>,
    journal: Vec<String>,
    volume: Option<u32>,
    issue: Option<u32>,
    first_page: Option<u32>,
    last_page: Option<u32>,
    abstract_opening: Option<i64>,
    whole_abstract: Option<i64>,
}

/// Whether two fields agree; `None` where either is absent.
type Agreement = Option<bool>;
const YES: Agreement = Some(true);
const NO: Agreement = Some(false);

fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> Agreement {
    Some(a.as_ref()? == b.as_ref()?)
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty())
}

fn first_number(text: &str) -> Option<u32> {
    numbers(text).next()?.parse().ok()
}

/// Reads `127-39` as 127 to 139. A range that a spreadsheet turned into a date says nothing.
fn page_range(pages: &str) -> (Option<u32>, Option<u32>) {
    if words(pages).any(|word| month_number(word).is_some()) {
        return (None, None);
    }
    let mut parts = numbers(pages);
    let (first, last) = (parts.next().unwrap_or_default(), parts.next());
    let last = last
        .and_then(|last| format!("{}{last}", &first[..first.len().saturating_sub(last.len())]).parse().ok());
    (first.parse().ok(), last)
}

impl Citation {
    pub fn new(record: &Record) -> Self {
        let details = &record.details;
        let authors = deunicode::deunicode(first_chars(&details.authors.join(" "), 1_000));
        let is_initials = |word: &str| {
            word.len() == 1 || (word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_uppercase()))
        };
        let names: Vec<_> = (words(&authors).filter(|word| !is_initials(word)).map(str::to_ascii_lowercase))
            .filter(|name| {
                !["and", "et", "al", "anonymous", "unknown", "null", "jr", "de", "van"]
                    .contains(&name.as_str())
            })
            .collect();
        let first =
            deunicode::deunicode(first_chars(details.authors.first().map_or("", String::as_str), 100));
        let initials = words(&first)
            .filter_map(|word| word.chars().next()?.to_digit(36)?.checked_sub(10))
            .fold(0, |bits, letter| bits | 1 << letter);
        let mut digests: Vec<_> = names.iter().map(|name| digest(name)).collect();
        digests.sort_unstable();
        digests.dedup();
        let journal = deunicode::deunicode(first_chars(&record.outlet, 200)).to_ascii_lowercase();
        let (first_page, last_page) = page_range(&details.pages);
        let opening = letters(first_chars(&record.summary, 500));
        let doi = record.doi.to_lowercase().replace("%2f", "/").replace("%28", "(").replace("%29", ")");
        Self {
            doi: doi.starts_with("10.").then(|| letters(doi.split(' ').next().unwrap_or_default())),
            first_author: names.into_iter().next().unwrap_or_default(),
            initials,
            names: digests,
            year: record.year(),
            journal: words(&journal)
                .filter(|word| !JOURNAL_FILLER.contains(word) && first_number(word).is_none())
                .map(str::to_owned)
                .collect(),
            volume: first_number(&details.volume),
            issue: first_number(&details.issue),
            first_page,
            last_page,
            abstract_opening: opening.get(..200).map(digest),
            whole_abstract: (opening.len() >= 200).then(|| digest(&record.summary)),
        }
    }

    /// Several keys, so that a slip in one field cannot keep two copies apart.
    pub fn keys(&self, title: &Title) -> Vec<String> {
        let (author, text) = (&self.first_author, &title.letters);
        let (start, end) = (&text[..text.len().min(20)], &text[text.len().saturating_sub(25)..]);
        let keys = [
            self.doi.as_ref().map(|doi| format!("doi {doi} {:?}", start.get(..1))),
            self.first_page.map(|page| format!("page {author} {page} {:?}", self.year)),
            self.first_page.zip(self.volume).map(|place| format!("place {place:?} {start}")),
            (!text.is_empty()).then(|| format!("start {start} {author} {:?}", self.year)),
            title.is_distinctive().then(|| format!("end {end} {:?}", self.year)),
        ];
        keys.into_iter().flatten().collect()
    }

    fn authors_agree(&self, other: &Self) -> Agreement {
        let fewest = self.names.len().min(other.names.len());
        let (a, b) = (&self.first_author, &other.first_author);
        let first_alike = a == b || (a.len() > 4 && b.len() > 4 && strsim::osa_distance(a, b) <= 1);
        (fewest > 0).then(|| shared_count(&self.names, &other.names) * 2 > fewest || first_alike)
    }

    /// "Am J Cardiol" and "AJC" agree with "American Journal of Cardiology".
    fn journals_agree(&self, other: &Self) -> Agreement {
        let (short, long) = if self.journal.len() <= other.journal.len() {
            (&self.journal, &other.journal)
        } else {
            (&other.journal, &self.journal)
        };
        let abbreviates = |a: &str, b: &str| {
            let mut rest = b.chars();
            a.chars().next() == b.chars().next() && a.chars().all(|letter| rest.any(|c| c == letter))
        };
        let mut rest = long.iter();
        let in_order =
            short.iter().all(|word| rest.any(|other| abbreviates(word, other) || abbreviates(other, word)));
        let initials =
            |name: &[String]| name.iter().filter_map(|word| word.chars().next()).collect::<String>();
        (!short.is_empty()).then(|| {
            in_order
                || [short, long]
                    .iter()
                    .any(|name| name[0].len() > 2 && [initials(short), initials(long)].contains(&name[0]))
                || short.concat() == long.concat()
        })
    }

    fn pages_agree(&self, other: &Self) -> Agreement {
        // An online-first or electronic article counts its own pages from 1.
        let counts_own = |citation: &Self| citation.first_page == Some(1) && citation.last_page > Some(2);
        agree(&self.first_page, &other.first_page)
            .filter(|&same| same || !(counts_own(self) || counts_own(other)))
    }

    pub fn contradicts(&self, other: &Self) -> bool {
        [agree(&self.doi, &other.doi), agree(&self.year, &other.year), self.pages_agree(other)].contains(&NO)
    }

    pub fn compare(&self, other: &Self, title: &Title, likeness: Likeness) -> Option<Rule> {
        let pages_spanned = self.first_page.zip(self.last_page).filter(|_| self.last_page == other.last_page);
        let fields = Fields {
            doi: agree(&self.doi, &other.doi),
            year: agree(&self.year, &other.year),
            volume: agree(&self.volume, &other.volume),
            issue: agree(&self.issue, &other.issue),
            authors: self.authors_agree(other),
            journal: self.journals_agree(other),
            pages: self.pages_agree(other),
            opening: agree(&self.abstract_opening, &other.abstract_opening),
            whole_abstract: agree(&self.whole_abstract, &other.whole_abstract),
            near_in_time: self.year.zip(other.year).is_none_or(|(a, b)| a.abs_diff(b) <= 1),
            span: pages_spanned.map_or(0, |(first, last)| last.saturating_sub(first)),
            opens_issue: self.first_page.is_some_and(|page| page <= 3),
            has_no_volumes: self.volume.is_none() && other.volume.is_none(),
        };
        let is_equal = likeness >= Likeness::Spelling;
        let is_certain = match likeness {
            _ if is_equal && title.is_distinctive() => fields.confirm_distinctive(title.is_long(), likeness),
            // Two letters on one page can be by namesakes.
            _ if is_equal => {
                fields.confirm_common()
                    && (fields.opening == YES
                        || [self.initials, other.initials].contains(&(self.initials & other.initials)))
            }
            _ => fields.confirm_unequal(likeness),
        };
        let is_doubtful = match likeness {
            _ if is_equal && title.is_distinctive() => fields.authors != NO || fields.is_pinned(),
            Likeness::Different => false,
            _ => {
                fields.authors == YES
                    && (fields.is_pinned() || (likeness == Likeness::Close && fields.near_in_time))
            }
        };
        if is_certain { Some(Rule::SameCitation) } else { is_doubtful.then_some(Rule::SimilarCitation) }
    }
}

/// How two citations agree, field by field.
struct Fields {
    doi: Agreement,
    year: Agreement,
    volume: Agreement,
    issue: Agreement,
    authors: Agreement,
    journal: Agreement,
    pages: Agreement,
    opening: Agreement,
    whole_abstract: Agreement,
    /// Online and print dates can be a year apart.
    near_in_time: bool,
    /// From the first page to the last, where both end on the same one.
    span: u32,
    opens_issue: bool,
    has_no_volumes: bool,
}

fn all(fields: &[Agreement]) -> bool {
    fields.iter().all(|&field| field == YES)
}

fn none_differs(fields: &[Agreement]) -> bool {
    !fields.contains(&NO)
}

impl Fields {
    fn is_same_place(&self) -> bool {
        self.pages == YES
            && (self.volume == YES || (self.volume.is_none() && all(&[self.journal, self.year])))
    }

    fn is_pinned(&self) -> bool {
        self.doi == YES || self.is_same_place()
    }

    /// Many meeting abstracts share a DOI and a page, but two papers in one issue never share a run of pages.
    fn is_same_run(&self) -> bool {
        self.is_same_place() && self.span >= 2
    }

    /// Nothing speaks against one publication. A journal's other name, or the next year, is excused by an exact place.
    fn is_undisputed(&self) -> bool {
        let is_excused = self.is_pinned()
            && self.near_in_time
            && (self.year != NO || self.doi == YES || self.is_same_run());
        let is_renamed = all(&[self.year, self.volume, self.issue]);
        none_differs(&[self.authors, self.doi, self.pages, self.volume])
            && (none_differs(&[self.journal, self.year]) || is_excused || is_renamed)
    }

    /// For equal titles that different works are unlikely to share.
    fn confirm_distinctive(&self, is_long: bool, likeness: Likeness) -> bool {
        let Self { doi, year, volume, issue, authors, journal, pages, opening, whole_abstract, .. } = *self;
        // A regular column has one title and one author in every issue.
        let may_be_column = issue == NO && !self.is_pinned() && !is_long;
        let is_placed = (journal == YES && (volume == YES || year == YES)) || all(&[year, volume, issue]);
        let plainly = self.is_undisputed()
            && !may_be_column
            && (self.is_pinned()
                || (authors == YES && is_placed)
                || (opening == YES && likeness == Likeness::Same));
        // One field is garbled, and the others outvote it.
        let by_doi = doi == YES
            && self.near_in_time
            && journal != NO
            && (all(&[authors, year]) || all(&[pages, volume]) && (opening == YES || self.span >= 4));
        let by_abstract =
            all(&[authors, journal, year, opening]) && (pages == YES || none_differs(&[pages, doi]));
        let is_reprint =
            all(&[authors, journal, whole_abstract]) && self.near_in_time && !(may_be_column && volume != NO);
        // Proceedings are dated by the meeting in one database and by their printing in another.
        let by_meeting = is_long
            && self.has_no_volumes
            && self.near_in_time
            && all(&[authors, journal])
            && none_differs(&[doi, pages, opening, issue]);
        plainly || by_doi || by_abstract || is_reprint || by_meeting
    }

    /// For equal titles such as "Editorial".
    fn confirm_common(&self) -> bool {
        let Self { doi, issue, authors, journal, pages, opening, .. } = *self;
        let is_confirmed = authors == YES || all(&[doi, pages]) || (self.is_same_place() && journal == YES);
        let by_place = self.is_pinned() && is_confirmed && (issue != NO || !self.opens_issue);
        self.is_undisputed() && (by_place || (opening == YES && issue != NO))
    }

    /// For a title that has lost its subtitle, or has been translated.
    fn confirm_unequal(&self, likeness: Likeness) -> bool {
        let Self { doi, year, issue, authors, journal, pages, opening, .. } = *self;
        let by_run = self.is_same_run() && year == YES && (journal == YES || doi == YES);
        let by_abstract = self.is_same_place() && opening == YES;
        let is_confirmed = match likeness {
            Likeness::Close => {
                self.is_same_run() || by_abstract || (doi == YES && (pages == YES || opening == YES))
            }
            Likeness::Related => (by_run && (issue != NO || opening != NO)) || (by_abstract && issue == YES),
            _ => by_run && issue != NO && self.span >= 4,
        };
        self.is_undisputed() && authors == YES && is_confirmed
    }
}
