//! What one use of a name says about it.

use super::lists::{
    COMPANY_NOUNS, COMPANY_VERBS, COMPANY_WORDS, ILLNESS_WORDS, INSTITUTION_WORDS, LEGAL_FORMS,
    MAKING_WORDS, NAMING_WORDS, NAMING_WORDS_WITH_AS, OTHER_NOUNS, PERSONAL_TITLES, PRODUCT_NOUNS,
    RESEARCHERS, SHARED_VERBS, TAKES_A_PRODUCT, TAKES_A_PRODUCT_AFTER_A_LINK,
};
use super::runs::{Run, has_coined_shape, is_marked};
use crate::suggest::text::is_among;
use crate::suggest::vocabulary::is_drug_name;
use strum::{EnumIter, IntoEnumIterator};

/// How far "…, a maker of hearing aids" may run before its noun.
const APPOSITION_WORDS: usize = 7;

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
    /// A legal form or a stock ticker.
    Registered,
    CompanyWord,
    Institution,
    /// "made by X", "X, a start-up".
    DescribedAsMaker,
    /// "X announced", "X's".
    Acts,
    /// "X wins", which a product can too.
    Gains,
    /// "the X trial", "X inhibitor".
    OtherThing,
    /// "(COPD)".
    Abbreviation,
    Person,
    Place,
}

pub struct Weights {
    pub technology: f32,
    pub developer: f32,
}

fn is_described_as(run: &Run<'_>, nouns: &str) -> bool {
    let opens = run
        .last()
        .rest
        .trim_start_matches(['®', '™'])
        .starts_with(',')
        || run.after(1) == "is";
    opens
        && (1..=2).any(|distance| is_among(run.after(distance), "a an its"))
        && (2..=APPOSITION_WORDS).any(|distance| is_among(run.after(distance), nouns))
}

fn has_ticker(run: &Run<'_>) -> bool {
    let rest = run.last().rest.trim_start_matches(['.', ' ']);
    let bracket = rest
        .strip_prefix('(')
        .and_then(|inner| inner.split_once(')'));
    bracket.is_some_and(|(inner, _)| inner.contains(':') && inner.starts_with(char::is_uppercase))
}

impl Sign {
    pub fn weights(self) -> Weights {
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
            Self::Acts => (-1.0, 2.0),
            Self::Gains => (0.0, 1.0),
            Self::OtherThing => (-3.0, -0.5),
            Self::Abbreviation => (-3.0, -2.0),
            Self::Person => (-4.0, -4.0),
            Self::Place => (-1.0, -0.5),
        };
        Weights {
            technology,
            developer,
        }
    }

    fn shows_in(self, run: &Run<'_>) -> bool {
        let first = run.first();
        let last = run.last();
        let before = run.before(1);
        // Past punctuation, the next word is about something else.
        let next = if last.rest.trim_start_matches(['®', '™']).starts_with(' ') {
            run.after(1)
        } else {
            ""
        };
        let is_long = run.words().len() > 1;
        match self {
            Self::TradeMark => is_marked(last),
            Self::Introduced => {
                is_among(before, NAMING_WORDS)
                    || (before == "as" && is_among(run.before(2), NAMING_WORDS_WITH_AS))
                    || (before == "name" && is_among(run.before(2), "brand trade"))
            }
            Self::DrugName => is_drug_name(&first.lower),
            Self::Code => {
                first.text.matches(char::is_numeric).count() > 1
                    || (first.text.contains(char::is_numeric) && first.text.len() > 5)
            }
            Self::InnerCapital => run.words().iter().any(|word| {
                has_coined_shape(word.text) && word.text.matches(char::is_lowercase).count() > 1
            }),
            Self::BesideProductNoun => {
                is_among(before, PRODUCT_NOUNS)
                    || is_among(next, PRODUCT_NOUNS)
                    || (is_long && is_among(&last.lower, PRODUCT_NOUNS))
                    || (next.len() > 2
                        && !is_among(next, COMPANY_VERBS)
                        && !next.ends_with('s')
                        && is_among(run.after(2), PRODUCT_NOUNS))
            }
            Self::Object => {
                is_among(before, TAKES_A_PRODUCT)
                    || first.before.starts_with(['\'', '’']) && first.before.ends_with("s ")
                    || (is_among(before, "of for with")
                        && is_among(run.before(2), TAKES_A_PRODUCT_AFTER_A_LINK))
            }
            Self::DescribedAsProduct => {
                is_described_as(run, PRODUCT_NOUNS) && !is_described_as(run, COMPANY_NOUNS)
            }
            Self::Registered => {
                (is_long && is_among(&last.lower, LEGAL_FORMS))
                    || is_among(run.after(1), LEGAL_FORMS)
                    || has_ticker(run)
            }
            Self::CompanyWord => is_long && is_among(&last.lower, COMPANY_WORDS),
            Self::Institution => is_long && run.has_word_among(INSTITUTION_WORDS),
            Self::DescribedAsMaker => {
                let link = if before == "the" { 2 } else { 1 };
                (is_among(before, COMPANY_NOUNS) && !first.before.contains(['\'', '’']))
                    || (run.before(link) == "by" && is_among(run.before(link + 1), MAKING_WORDS))
                    || (is_among(run.before(link), "at from")
                        && is_among(run.before(link + 1), RESEARCHERS))
                    || is_among(next, RESEARCHERS)
                    || (is_among(run.after(1), "which")
                        && is_among(run.after(2), "makes sells developed markets"))
                    || is_described_as(run, COMPANY_NOUNS)
            }
            Self::Acts => {
                last.is_possessive()
                    || is_among(next, COMPANY_VERBS)
                    || (next == "today" && is_among(run.after(2), COMPANY_VERBS))
            }
            Self::Gains => {
                is_among(next, SHARED_VERBS)
                    || is_among(before, "from by")
                    || (run.sentence.place == 0 && next == "to")
            }
            Self::OtherThing => {
                is_among(next, OTHER_NOUNS)
                    || is_among(&last.lower, OTHER_NOUNS)
                    || is_among(before, "protein gene enzyme receptor with")
                        && run.before(2) != "treated"
                        && run.before(2) != "treatment"
                        && !first.is_lower_case()
            }
            Self::Abbreviation => {
                let is_acronym = !is_long
                    && first.text.matches(char::is_lowercase).count() <= 1
                    && !first.text.contains(char::is_numeric);
                let is_spelt_out = first.before.contains('(') && !is_among(before, PRODUCT_NOUNS);
                (is_acronym && is_spelt_out && !is_marked(last))
                    || (is_spelt_out && is_among(before, ILLNESS_WORDS))
            }
            Self::Person => {
                is_among(before, PERSONAL_TITLES)
                    && !last.is_possessive()
                    && !has_coined_shape(first.text)
                    && (is_long || !is_among(before, "said says"))
                    || is_among(run.after(1), "md phd ceo chief professor who")
            }
            Self::Place => before == "in",
        }
    }

    pub fn all_in<'a>(run: &'a Run<'a>) -> impl Iterator<Item = Self> {
        Self::iter().filter(move |sign| sign.shows_in(run))
    }
}
