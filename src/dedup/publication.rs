//! The evidence that two papers, trials, patents or grants are one, and that they are two.

use super::agreement::Agreement;
use super::identifiers::{self, Proof};
use super::notice::Notice;
use super::title::Likeness;
use super::{Evidence, Fingerprint};
use crate::domain::groups::Rule;
use crate::domain::record::Kind;

/// Many meeting abstracts and letters share a page or two, but two papers do not share this many.
const OWN_RUN: u32 = 3;
/// Enough pages to stand for a title that says nothing, such as a translated one.
const LONG_RUN: u32 = 5;
/// Where each issue begins at page 1, a regular column keeps its page among these.
const FRONT_PAGES: u32 = 20;
/// A higher number is a running one, or something else that a database filed as the issue.
const ISSUES_IN_A_YEAR: u32 = 53;

pub fn weigh(a: &Fingerprint, b: &Fingerprint) -> Evidence {
    let comparison = Comparison::new(a, b);
    if comparison.retracts(a, b) || comparison.retracts(b, a) {
        return Evidence {
            support: Some(Rule::SimilarCitation),
            difference: Some(Rule::Retraction),
        };
    }
    Evidence {
        support: comparison.support(),
        difference: comparison.difference(),
    }
}

/// What each field says.
struct Comparison<'a> {
    a: &'a Fingerprint,
    b: &'a Fingerprint,
    identifiers: identifiers::Comparison,
    titles: Likeness,
    abstracts: Agreement,
    address: Agreement,
    doi: Agreement,
    authors: Agreement,
    journal: Agreement,
    year: Agreement,
    volume: Agreement,
    issue: Agreement,
    pages: Agreement,
}

impl<'a> Comparison<'a> {
    fn new(a: &'a Fingerprint, b: &'a Fingerprint) -> Self {
        let mine = &a.citation;
        let theirs = &b.citation;
        let mut comparison = Self {
            a,
            b,
            identifiers: a.identifiers.compare(&b.identifiers),
            titles: a.title.likeness(&b.title),
            abstracts: a.summary.compare(&b.summary),
            address: Agreement::of(&a.address, &b.address),
            doi: Agreement::of(&mine.doi, &theirs.doi),
            authors: mine.authors.compare(&theirs.authors),
            journal: mine.journal.compare(&theirs.journal),
            year: Agreement::of(&mine.year(), &theirs.year()),
            volume: Agreement::of(&mine.volume, &theirs.volume),
            issue: Agreement::of(&mine.issue, &theirs.issue),
            pages: mine.pages.compare(&theirs.pages),
        };
        let is_no_issue = mine.issue.max(theirs.issue) > Some(ISSUES_IN_A_YEAR);
        let is_no_column =
            a.title.is_long() || b.title.is_long() || comparison.share_pages(OWN_RUN);
        if comparison.issue.differs() && is_no_issue && is_no_column {
            comparison.issue = Agreement::Silent;
        }
        comparison
    }

    fn has_distinctive_title(&self) -> bool {
        self.titles.is_equal() && self.a.title.is_distinctive() && self.b.title.is_distinctive()
    }

    fn is_same_page(&self) -> bool {
        // Where there are no volumes, every paper may begin on page 1.
        let is_same_year =
            self.journal.agrees() && self.year.agrees() && self.a.citation.pages.first > Some(1);
        let is_same_volume = self.volume.agrees() || (!self.volume.differs() && is_same_year);
        self.pages.agrees() && is_same_volume
    }

    fn share_pages(&self, count: u32) -> bool {
        self.is_same_page() && self.a.citation.pages.shared_run(&self.b.citation.pages) >= count
    }

    /// One DOI or one page may still hold several works.
    fn share_doi_or_page(&self) -> bool {
        self.doi.agrees() || self.is_same_page()
    }

    /// Online and print dates can be a year apart.
    fn is_near_in_time(&self) -> bool {
        self.a
            .citation
            .year()
            .zip(self.b.citation.year())
            .is_none_or(|(a, b)| a.abs_diff(b) <= 1)
    }

    /// Proceedings are dated by the meeting in one database and by their printing in another.
    fn is_in_one_meeting(&self) -> bool {
        let both = [&self.a.citation, &self.b.citation];
        self.journal.agrees()
            && self.a.title.is_long()
            && both.iter().any(|citation| citation.journal.is_meeting())
            && both.iter().all(|citation| citation.volume.is_none())
    }

    fn retracts(&self, notice: &Fingerprint, paper: &Fingerprint) -> bool {
        let is_paper = matches!(paper.title.notice, None | Some(Notice::Labelled));
        if notice.title.notice != Some(Notice::Retraction) || !is_paper {
            return false;
        }
        if paper
            .identifying_keys()
            .any(|key| notice.retracted_keys.contains(&key))
        {
            return true;
        }
        let is_earlier = notice
            .citation
            .year()
            .zip(paper.citation.year())
            .is_some_and(|(a, b)| a < b);
        let by_title = self.has_distinctive_title() || self.titles == Likeness::Subtitled;
        let by_doi =
            self.doi.agrees() && (!self.titles.differs() || !notice.title.is_distinctive());
        by_doi || (by_title && !self.journal.differs() && !is_earlier)
    }
}

/// Evidence for.
impl Comparison<'_> {
    fn support(&self) -> Option<Rule> {
        let proof = self.identifiers.proof;
        if proof == Proof::Conclusive
            || (proof == Proof::WithTitle && self.titles >= Likeness::Longer)
        {
            Some(Rule::SameIdentifier)
        } else if self.address.agrees() && self.titles == Likeness::Same {
            Some(Rule::SameAddress)
        } else if self.is_same_citation() {
            Some(if self.citation_can_prove() {
                Rule::SameCitation
            } else {
                Rule::SimilarCitation
            })
        } else if self.is_similar_citation()
            || (proof == Proof::WithTitle && self.titles != Likeness::Different)
        {
            Some(Rule::SimilarCitation)
        } else {
            None
        }
    }

    /// Two trials, patents or pages of a site can share a title, authors and abstract.
    fn citation_can_prove(&self) -> bool {
        match (self.a.kind, self.b.kind) {
            (Kind::Other, Kind::Other) => {
                !(self.address.differs() && Agreement::of(&self.a.site(), &self.b.site()).agrees())
            }
            (Kind::Paper | Kind::Other, Kind::Paper | Kind::Other) => true,
            _ => false,
        }
    }

    /// The less the title says, the more the other fields must.
    fn is_same_citation(&self) -> bool {
        let authors = self.authors.agrees();
        let abstracts = self.abstracts.agrees();
        let is_same_issue = self.year.agrees() && self.volume.agrees() && self.issue.agrees();
        // A journal can have two names, but then the rest must show that it is one.
        if self.journal.differs() && !self.share_doi_or_page() && !is_same_issue {
            return false;
        }
        let is_same_journal_year =
            self.year.agrees() && (self.journal.agrees() || self.doi.agrees());
        let is_same_volume = self.journal.agrees() && (self.volume.agrees() || self.year.agrees());
        let is_same_text = self.share_doi_or_page() && abstracts;
        match self.titles {
            _ if self.has_distinctive_title() => {
                let is_published_together =
                    is_same_volume || is_same_issue || self.is_in_one_meeting();
                self.share_doi_or_page() || abstracts || (authors && is_published_together)
            }
            Likeness::Same | Likeness::Spelling => {
                let is_confirmed =
                    authors || (self.pages.agrees() && (self.doi.agrees() || is_same_volume));
                abstracts || (self.share_doi_or_page() && is_confirmed)
            }
            Likeness::Subtitled if authors && self.doi.agrees() && self.pages.agrees() => true,
            Likeness::Subtitled | Likeness::Longer => {
                authors && (self.share_pages(OWN_RUN) || is_same_text)
            }
            Likeness::Reworded => authors && is_same_journal_year && self.share_pages(OWN_RUN),
            Likeness::Different | Likeness::Unknown => {
                authors && is_same_journal_year && self.share_pages(LONG_RUN)
            }
            Likeness::Contrasting => false,
        }
    }

    fn is_similar_citation(&self) -> bool {
        let is_by_same_team = self.authors.agrees() && self.is_near_in_time();
        match self.titles {
            _ if self.has_distinctive_title() => {
                !self.authors.differs() || self.share_doi_or_page()
            }
            Likeness::Different | Likeness::Unknown => false,
            Likeness::Reworded => {
                is_by_same_team && (self.share_doi_or_page() || self.journal.agrees())
            }
            Likeness::Same | Likeness::Spelling => {
                let is_in_one_place = self.share_doi_or_page() || self.volume.agrees();
                (self.authors.agrees() && is_in_one_place)
                    || (self.doi.agrees() && !self.authors.differs())
            }
            Likeness::Contrasting | Likeness::Longer | Likeness::Subtitled => {
                is_by_same_team
                    || self.address.agrees()
                    || (self.share_doi_or_page() && !self.authors.differs())
            }
        }
    }
}

/// Evidence against. Databases mistype numbers and names, so each of those can be outvoted.
impl Comparison<'_> {
    fn difference(&self) -> Option<Rule> {
        if self.one_is_a_notice() {
            Some(Rule::Notice)
        } else if self.identifiers.differ {
            Some(Rule::OtherIdentifier)
        } else if self.are_versions() {
            None
        } else if self.doi.differs() {
            Some(Rule::OtherIdentifier)
        } else if self.titles_differ() {
            Some(Rule::OtherTitle)
        } else if self.abstracts_differ() {
            Some(Rule::OtherText)
        } else if self.locations_differ() {
            Some(Rule::OtherPlace)
        } else if self.dates_differ() {
            Some(Rule::OtherDate)
        } else if self.authors_differ() {
            Some(Rule::OtherAuthors)
        } else {
            None
        }
    }

    fn one_is_a_notice(&self) -> bool {
        match (self.a.title.notice, self.b.title.notice) {
            (mine, theirs) if mine == theirs => false,
            (Some(Notice::Labelled), _) | (_, Some(Notice::Labelled)) => {
                !self.share_doi_or_page() && self.identifiers.proof != Proof::Conclusive
            }
            _ => true,
        }
    }

    /// Under its number a trial or a patent can change in everything. A paper cannot, and
    /// the abstracts of one meeting are sometimes given one PMID.
    fn are_versions(&self) -> bool {
        let has_kind = |kind| self.a.kind == kind || self.b.kind == kind;
        let is_entry = has_kind(Kind::Trial) || has_kind(Kind::Patent);
        let is_another_work =
            self.titles.differs() && (self.authors.differs() || self.abstracts.differs());
        match self.identifiers.proof {
            Proof::Conclusive => is_entry || !is_another_work,
            Proof::WithTitle => self.titles.is_equal() && (is_entry || has_kind(Kind::Funding)),
            Proof::Nothing => false,
        }
    }

    fn titles_differ(&self) -> bool {
        let is_translated = self.share_pages(OWN_RUN) && !self.issue.differs();
        self.titles == Likeness::Contrasting || (self.titles.differs() && !is_translated)
    }

    fn abstracts_differ(&self) -> bool {
        self.abstracts.differs()
            && !(self.share_doi_or_page() && self.a.summary.is_in_another_language(&self.b.summary))
    }

    /// One of volume, issue and pages may be a slip, if the others show it.
    fn locations_differ(&self) -> bool {
        let parts = [self.volume, self.issue, self.pages];
        let differing = parts.iter().filter(|part| part.differs()).count();
        differing > 1 || (differing == 1 && !self.is_location_mistyped())
    }

    /// For a pair that differs in just one of volume, issue and pages.
    fn is_location_mistyped(&self) -> bool {
        let is_same_work = self.has_distinctive_title() && self.authors.agrees();
        if is_same_work && self.doi.agrees() {
            true
        } else if self.volume.differs() {
            is_same_work && self.year.agrees() && self.abstracts.agrees()
        } else if self.issue.differs() {
            let is_no_column = self.a.citation.pages.first > Some(FRONT_PAGES)
                || (self.a.title.is_long() && self.share_pages(LONG_RUN));
            self.is_same_page() && is_no_column
        } else {
            is_same_work && self.is_page_mistyped()
        }
    }

    fn is_page_mistyped(&self) -> bool {
        let mine = &self.a.citation.pages;
        let theirs = &self.b.citation.pages;
        let is_one_issue = self.issue.agrees() || self.abstracts.agrees() || mine.are_near(theirs);
        self.journal.agrees()
            && !self.year.differs()
            && (mine.end_together(theirs) || (is_one_issue && mine.are_a_keystroke_apart(theirs)))
    }

    /// One database gives the day that a paper went online, and another the date of its issue.
    fn dates_differ(&self) -> bool {
        let Some((mine, theirs)) = self.a.citation.date.zip(self.b.citation.date) else {
            return false;
        };
        if mine.first_day() <= theirs.last_day() && theirs.first_day() <= mine.last_day() {
            return false;
        }
        let is_ahead_of_print =
            self.a.citation.volume.is_some() != self.b.citation.volume.is_some();
        let is_shown_one = if self.year.agrees() {
            self.share_doi_or_page()
                || is_ahead_of_print
                || (self.volume.agrees() && (self.issue.agrees() || self.abstracts.agrees()))
        } else {
            self.doi.agrees()
                || self.share_pages(OWN_RUN)
                || (self.abstracts.agrees() && (self.is_same_page() || is_ahead_of_print))
        };
        !(self.is_near_in_time() && (is_shown_one || self.is_in_one_meeting()))
    }

    fn authors_differ(&self) -> bool {
        let is_same_text = self.abstracts.agrees() || self.share_pages(LONG_RUN);
        if self.address.agrees() || (self.doi.agrees() && is_same_text) {
            return false;
        }
        // Two letters on one page can be by namesakes.
        let are_namesakes = !self.a.title.is_distinctive()
            && !is_same_text
            && self
                .a
                .citation
                .authors
                .may_be_namesakes(&self.b.citation.authors);
        self.authors.differs() || are_namesakes
    }
}
