//! The tuned numbers.
//!
//! The weights are those of logistic regressions on pairs of reports: for headlines, from ten model-labelled feeds; for
//! texts, from the BASIL and ECB+ articles. Each `base` was then lowered until precision had a margin over 0.95. The
//! features and thresholds for headlines were chosen with each feed scored by weights fitted to the other nine.
//! `docs/benchmarks.md` has the figures.

/// Raise this with any change to the rules or to `Profile`, so that projects are grouped again.
pub const RULES_VERSION: u32 = 2;

/// What two headlines score. Above zero they report one event.
pub(super) struct HeadlineWeights {
    pub base: f32,
    /// For the cosine of their vectors.
    pub meaning: f32,
    /// For ln(1 + the words that they share).
    pub shared: f32,
    /// For ln(1 + the days between them).
    pub days: f32,
    /// For ln(1 + the headlines of other weeks that have all the shared words too).
    pub recurrence: f32,
}

pub(super) const HEADLINES: HeadlineWeights = HeadlineWeights {
    base: -11.45,
    meaning: 11.1,
    shared: 2.75,
    days: -1.8,
    recurrence: -0.44,
};

pub(super) const HEADLINES_BY_WORDS: HeadlineWeights = HeadlineWeights {
    base: -10.75,
    meaning: 0.0,
    shared: 7.0,
    days: -1.64,
    recurrence: -0.5,
};

/// What two texts score.
pub(super) struct TextWeights {
    pub base: f32,
    pub meaning: f32,
    /// For the root of the share of their openings' words that they have in common.
    pub words: f32,
    /// Likewise for their names and numbers.
    pub names: f32,
    pub days: f32,
    /// For how far their likeness to texts of other weeks passes `USUAL_LIKENESS`.
    pub recurrence: f32,
}

pub(super) const TEXTS: TextWeights = TextWeights {
    base: -10.5,
    meaning: 11.2,
    words: 4.8,
    names: 9.1,
    days: -2.44,
    recurrence: -35.0,
};

pub(super) const TEXTS_BY_WORDS: TextWeights = TextWeights {
    base: -11.5,
    meaning: 0.0,
    words: 18.6,
    names: 13.7,
    days: -2.46,
    recurrence: -45.0,
};

/// The median among the BASIL articles. The weights for passing it were chosen on newswire texts (Reuters-21578 and
/// the India police set), so that few texts would match one of another week even if dates were ignored.
pub(super) const USUAL_LIKENESS: f32 = 0.42;

/// With this, the feeds keep their precision when their dates are removed.
pub(super) const HEADLINE_WITHOUT_A_DAY: f32 = -0.6;

/// An outlet seldom reports one event twice.
pub(super) const SAME_OUTLET: f32 = -4.3;

// The labelled sets have few of the pairs that the next six guard against. These were set by judgement, and checked
// for what they cost in recall.

/// The most that two headlines can score if they differ in one detail, or are numbered differently.
pub(super) const ONE_DETAIL_APART: f32 = -3.0;
/// From this cosine on, the word in which two headlines differ is taken for a synonym.
pub(super) const SYNONYM_COSINE: f32 = 0.96;
/// For two groups that each have a capitalised word, perhaps a name, which the other lacks.
pub(super) const POSSIBLE_NAMES_DIFFER: f32 = -1.5;
/// A word is a name if headlines show it as one this many times as often as in lower case.
pub(super) const NAME_TO_LOWER_CASE: u32 = 4;
/// For texts, which can be alike enough to outweigh the logarithm of any gap, as monthly figures are.
pub(super) const EACH_DAY_PAST_A_WEEK: f32 = -0.2;
/// Texts count as at least this many days apart: one day can bring two events of a kind, which read alike.
pub(super) const LEAST_DAYS_BETWEEN_TEXTS: i32 = 4;

/// Reports without an exact date count as at least this many days apart.
pub(super) const DAYS_IF_UNKNOWN: i32 = 4;
/// A headline further off than this many days is of another week.
pub(super) const DAYS_OF_ONE_WEEK: i32 = 7;
/// Two headlines may be alike by chance, and several seldom are. So groups of headlines gain the logarithm of the
/// number of pairs between them, up to this many.
pub(super) const MOST_SUPPORTING_PAIRS: usize = 16;

/// The opening is this many different words, from the headline on. Longer ones did no better.
pub(super) const OPENING_WORDS: usize = 40;
pub(super) const OPENING_CHARS: usize = 600;
/// A report with a shorter opening is judged by its headline.
pub(super) const LEAST_WORDS_OF_A_TEXT: usize = 20;

// These bound the work for each report, so that time grows in step with the number of reports.

/// How many of a report's rarest words are looked up.
pub(super) const WORDS_LOOKED_UP: usize = 16;
/// For each word, how many of the reports that have it are met, before and after in time.
pub(super) const NEIGHBOURS_IN_TIME: usize = 32;
/// Candidates for each report by its headline, and as many by its text.
pub(super) const CANDIDATES: usize = 12;
/// A candidate this many days off needs twice the words in common.
pub(super) const CANDIDATE_HALVING_DAYS: f32 = 14.0;
/// How many reports stand for a large group.
pub(super) const GROUP_SAMPLE: usize = 12;
/// How many headlines are read to estimate a recurrence.
pub(super) const RECURRENCE_SAMPLE: usize = 100;
/// A join waits for its turn again if its score has fallen by more than this.
pub(super) const TOLERATED_FALL: f32 = 0.25;
