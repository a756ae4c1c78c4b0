//! What one use of a name says about it.

use super::lists::{
    COMPANY_NOUNS, COMPANY_VERBS, COMPANY_WORDS, ILLNESS_WORDS, INSTITUTION_WORDS, LEGAL_FORMS,
    MAKING_WORDS, NAMING_WORDS, NAMING_WORDS_WITH_AS, OTHER_NOUNS, PERSONAL_TITLES, PRODUCT_EVENTS,
    PRODUCT_NOUNS, RESEARCHERS, SHARED_VERBS, TAKES_A_PRODUCT, TAKES_A_PRODUCT_AFTER_A_LINK,
};
use super::runs::{Run, has_coined_shape, is_marked};
use crate::suggest::text::{Word, is_among};
use crate::suggest::vocabulary::{is_drug_name, is_everyday, is_general};
use strum::{EnumIter, IntoEnumIterator};

/// How far "…, a maker of hearing aids" may run before its noun.
const APPOSITION_WORDS: usize = 7;
const LONGEST_GENE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter)]
pub enum Sign {
    TradeMark,
    /// "a test called X".
    Introduced,
    DrugName,
    /// "OPT-101".
    Code,
    /// "RetiScan".
    InnerCapital,
    /// "the X stent", "the drug X".
    BesideProductNoun,
    /// "approves X", "a trial of X", "Optiva's X".
    Object,
    /// "X, a blood test".
    DescribedAsProduct,
    /// It has a capital of its own, in a headline about some product.
    InHeadline,
    /// A legal form or a stock ticker.
    Registered,
    CompanyWord,
    Institution,
    /// "made by X", "X, a start-up".
    DescribedAsMaker,
    /// "scientists at X".
    HasResearchers,
    /// "X announced".
    Acts,
    /// "X's".
    Owns,
    /// "X wins", which a product can too.
    Gains,
    /// "from X", "X to open a plant".
    Source,
    /// "the X trial", "X inhibitor".
    OtherThing,
    /// "(COPD)".
    Abbreviation,
    Person,
    Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Technology,
    Developer,
}

/// By the first noun of either kind in "X, a drug made by a Swiss company".
fn is_described_as(run: &Run<'_>, nouns: &str) -> bool {
    let rest = run.last().rest.trim_start_matches(['®', '™']);
    let opens = rest.starts_with(',') || run.after(1) == "is";
    if !opens || !(1..=2).any(|distance| is_among(run.after(distance), "a an its")) {
        return false;
    }
    let description: Vec<_> = (2..=APPOSITION_WORDS)
        .map(|distance| run.after(distance))
        .collect();
    let is_noun = |word: &str| is_among(word, PRODUCT_NOUNS) || is_among(word, COMPANY_NOUNS);
    // Of two nouns together, the second counts: "a device maker".
    let from_noun = description.iter().skip_while(|word| !is_noun(word));
    from_noun
        .take_while(|word| is_noun(word))
        .last()
        .is_some_and(|word| is_among(word, nouns))
}

fn has_ticker(run: &Run<'_>) -> bool {
    let rest = run.last().rest.trim_start_matches(['.', ' ']);
    let bracket = rest
        .strip_prefix('(')
        .and_then(|inner| inner.split_once(')'));
    bracket.is_some_and(|(inner, _)| inner.contains(':') && inner.starts_with(char::is_uppercase))
}

fn is_introduced(run: &Run<'_>) -> bool {
    match run.before(1) {
        "as" => is_among(run.before(2), NAMING_WORDS_WITH_AS),
        "name" => is_among(run.before(2), "brand trade"),
        word => is_among(word, NAMING_WORDS),
    }
}

/// Genes and proteins have a digit too, but shorter names: "HER2".
fn is_code(text: &str) -> bool {
    let digits = text.matches(char::is_numeric).count();
    digits > 1 || (digits == 1 && text.len() > LONGEST_GENE)
}

fn is_beside_product_noun(run: &Run<'_>) -> bool {
    let next = run.next();
    // As "heart" does in "the X heart stent".
    let may_qualify = next.len() > 3 || is_everyday(next) && !is_general(next);
    let is_verb = next.ends_with('s') || next.ends_with("ed");
    is_among(run.before(1), PRODUCT_NOUNS)
        || is_among(next, PRODUCT_NOUNS)
        || run.ends_among(PRODUCT_NOUNS)
        || (may_qualify && !is_verb && is_among(run.after(2), PRODUCT_NOUNS))
}

fn follows_possessive(run: &Run<'_>) -> bool {
    ["'s ", "’s "].contains(&run.first().before)
}

fn is_object(run: &Run<'_>) -> bool {
    let before = run.before(1);
    let is_linked =
        is_among(before, "of for with") && is_among(run.before(2), TAKES_A_PRODUCT_AFTER_A_LINK);
    // In "clears Optiva's test" the object is the test.
    !run.last().is_possessive()
        && (is_among(before, TAKES_A_PRODUCT) || is_linked || follows_possessive(run))
}

/// How far before the name its preposition would stand.
fn link(run: &Run<'_>) -> usize {
    if run.before(1) == "the" { 2 } else { 1 }
}

fn has_researchers(run: &Run<'_>) -> bool {
    is_among(run.next(), RESEARCHERS)
        || (is_among(run.before(link(run)), "at from")
            && is_among(run.before(link(run) + 1), RESEARCHERS))
}

fn is_described_as_maker(run: &Run<'_>) -> bool {
    (is_among(run.before(1), COMPANY_NOUNS) && !follows_possessive(run))
        || (run.before(link(run)) == "by" && is_among(run.before(link(run) + 1), MAKING_WORDS))
        || (is_among(run.before(1), "by from") && is_among(run.before(2), PRODUCT_NOUNS))
        || (run.after(1) == "which" && is_among(run.after(2), "makes sells developed markets"))
        || is_described_as(run, COMPANY_NOUNS)
}

fn is_named_in_headline(run: &Run<'_>) -> bool {
    let tells_of_product = |word: &Word<'_>| {
        is_among(&word.lower, PRODUCT_NOUNS) || is_among(&word.lower, PRODUCT_EVENTS)
    };
    run.sentence.place == 0
        && !run.first().needs_capital
        && run.text().contains(char::is_lowercase)
        && !is_among(run.before(1), "in to at near across")
        && run.sentence.words.iter().any(tells_of_product)
}

fn is_other_thing(run: &Run<'_>) -> bool {
    let noun = if is_among(run.before(1), NAMING_WORDS) {
        run.before(2)
    } else {
        run.before(1)
    };
    is_among(run.next(), OTHER_NOUNS)
        || run.ends_among(OTHER_NOUNS)
        || is_among(noun, "protein gene enzyme receptor hormone condition")
        || (noun == "with" && is_among(run.before(2), "patients people adults children"))
}

fn is_abbreviation(run: &Run<'_>) -> bool {
    let text = run.text();
    let before = run.before(1);
    let is_acronym =
        text.matches(char::is_lowercase).count() <= 1 && !text.contains(char::is_numeric);
    let is_spelt_out = run.first().before.contains('(') && !is_among(before, PRODUCT_NOUNS);
    is_spelt_out && !is_marked(run.last()) && (is_acronym || is_among(before, ILLNESS_WORDS))
}

fn is_person(run: &Run<'_>) -> bool {
    let is_quoted = is_among(run.before(1), "said says") && run.words().len() > 1;
    let is_byline = run.places.start == 1 && run.before(1) == "by";
    is_quoted
        || is_byline
        || is_among(run.before(1), PERSONAL_TITLES)
        || is_among(run.after(1), "md phd ceo chief professor who")
}

impl Sign {
    pub fn weight(self, role: Role) -> f32 {
        let (technology, developer) = match self {
            Self::TradeMark => (4.0, -3.0),
            Self::Introduced => (3.0, -1.0),
            Self::DrugName => (3.5, -5.0),
            Self::Code => (2.5, -3.0),
            Self::InnerCapital => (1.0, 0.0),
            Self::BesideProductNoun => (2.0, 0.0),
            Self::Object => (1.5, -0.5),
            Self::DescribedAsProduct => (1.5, -0.5),
            Self::Registered => (-8.0, 5.0),
            Self::CompanyWord => (-6.0, 3.0),
            Self::Institution => (-8.0, 1.5),
            Self::DescribedAsMaker => (-3.0, 3.5),
            Self::HasResearchers => (-3.0, 1.5),
            Self::Acts => (-1.0, 2.0),
            Self::Owns => (-0.5, 1.5),
            Self::InHeadline => (0.1, 0.0),
            Self::Gains => (0.1, 1.3),
            Self::Source => (-0.5, 1.2),
            Self::OtherThing => (-3.0, -0.5),
            Self::Abbreviation => (-3.0, -2.0),
            Self::Person => (-4.0, -4.0),
            Self::Place => (-1.0, -0.5),
        };
        match role {
            Role::Technology => technology,
            Role::Developer => developer,
        }
    }

    fn shows_in(self, run: &Run<'_>) -> bool {
        let first = run.first();
        let last = run.last();
        let next = run.next();
        match self {
            Self::TradeMark => run.words().iter().any(is_marked),
            Self::Introduced => is_introduced(run),
            Self::DrugName => is_drug_name(&first.lower),
            Self::Code => is_code(first.text),
            Self::InnerCapital => run.words().iter().any(|word| {
                has_coined_shape(word.text) && word.text.matches(char::is_lowercase).count() > 1
            }),
            Self::BesideProductNoun => is_beside_product_noun(run),
            Self::Object => is_object(run),
            Self::DescribedAsProduct => is_described_as(run, PRODUCT_NOUNS),
            Self::Registered => {
                run.ends_among(LEGAL_FORMS)
                    || is_among(run.after(1), LEGAL_FORMS)
                    || has_ticker(run)
            }
            Self::CompanyWord => run.ends_among(COMPANY_WORDS),
            Self::Institution => run.words().len() > 1 && run.has_word_among(INSTITUTION_WORDS),
            Self::DescribedAsMaker => is_described_as_maker(run),
            Self::Acts => {
                let verb = if next == "today" { run.after(2) } else { next };
                is_among(verb, COMPANY_VERBS)
            }
            Self::Owns => last.is_possessive(),
            Self::HasResearchers => has_researchers(run),
            Self::InHeadline => is_named_in_headline(run),
            Self::Gains => is_among(next, SHARED_VERBS),
            Self::Source => {
                is_among(run.before(1), "from by says")
                    || (run.sentence.place == 0 && run.places == (0..1) && next == "to")
            }
            Self::OtherThing => is_other_thing(run),
            Self::Abbreviation => is_abbreviation(run),
            Self::Person => is_person(run),
            Self::Place => run.before(1) == "in",
        }
    }

    pub fn all_in(run: &Run<'_>) -> Vec<Self> {
        Self::iter().filter(|sign| sign.shows_in(run)).collect()
    }
}
