//! Every number that shapes an order, a threshold or the advice to stop, and where it came from.
//!
//! - **Published**: taken from the paper named.
//! - **Tuned**: chosen by trying values on the labelled sets of docs/benchmarks.md, in the way that
//!   its module says. No script here repeats that search, so check a change with `lookout simulate`.
//! - **By judgement**: no comparison with other values is on record.

/// The default ranker. Tuned values were chosen for loss on the 22 labelled sets, which were split
/// in two: only what helped both halves was kept.
pub mod hybrid {
    /// A weight that falls as includes are found. It is in standard deviations of the SVM's score.
    pub struct FadingWeight {
        pub first: f32,
        pub includes_to_halve: f32,
    }

    /// By judgement. The weight of SCANAR's order.
    pub const SEARCH_PRIOR: FadingWeight = FadingWeight {
        first: 3.0,
        includes_to_halve: 1.0,
    };
    /// By judgement. What each doubling of an event's reports adds to SCANAR's order, in its standard deviations.
    pub const DOUBLED_REPORTS: f32 = 0.2;
    /// Tuned. The weight of likeness to the criteria.
    pub const CRITERIA_PRIOR: FadingWeight = FadingWeight {
        first: 5.0,
        includes_to_halve: 3.0,
    };
    /// Tuned. Criteria seldom use the records' own words, so their meaning has the larger share.
    pub const WORDS_IN_CRITERIA_PRIOR: f32 = 0.15;
    /// Tuned. Until there is an include, the SVM knows only what to avoid, and that can look like
    /// the topic.
    pub const SVM_WEIGHT_WITHOUT_INCLUDES: f32 = 0.3;
    /// By judgement. How much of the votes' log odds ratio is added to a score.
    pub const VOTE_WEIGHT: f32 = 0.75;
    /// By judgement. The model is fitted afresh when the labels have grown by one part in this many.
    pub const REFIT_GROWTH_DIVISOR: usize = 12;
    /// By judgement. Between fits, only this many of the best events are scored again, beyond
    /// those that will soon be shown.
    pub const SHORTLIST: usize = 64;
    /// By judgement. The weight of meaning against words, in the likeness of two records.
    pub const MEANING_IN_LIKENESS: f32 = 0.3;
}

/// An LLM's grades in the default ranker. Tuned values were chosen for loss on the six graded sets,
/// with their real grades and with spoilt ones. docs/benchmarks.md has the check that leaves each set out.
pub mod grades {
    /// Tuned. At a trust of 1, what a point adds to a score, in the other scores' standard deviations.
    pub const WEIGHT: f32 = 2.2;
    /// Tuned. The weight goes as this power of trust: a middling judge adds little to what the
    /// decisions teach, and each include that it marks down costs much.
    pub const TRUST_POWER: i32 = 4;
    /// Tuned. Trust in wholly coherent grades before any decision, in log odds for each point.
    pub const FIRST_TRUST: f32 = 2.0;
    /// Tuned. How far that may be out, and so how soon the decisions overrule it.
    pub const TRUST_SD: f32 = 0.3;
    /// Tuned, both. The log odds of an include at the middle grade, and how far that may be out.
    /// They are higher than is usual, so that a run of highly graded excludes soon lowers trust.
    pub const MIDDLE_LOG_ODDS: f32 = -0.5;
    pub const MIDDLE_LOG_ODDS_SD: f32 = 1.5;
    /// Tuned. The weight of likeness to the criteria, against that of similar records' grades. It
    /// tells a good judge from one that is steady but answers another question.
    pub const CRITERIA_IN_EXPECTATION: f32 = 1.5;
    /// By judgement. This many standard errors of the grades' coherence are put down to chance.
    pub const CHANCE_COHERENCE: f32 = 1.0;
}

/// The default ranker's SVM, tuned together with [`hybrid`].
pub mod svm {
    /// Tuned. The share of the kernel that words, authors, references and the embedding have,
    /// before the decisions have said anything about them.
    pub const FIRST_TRUST: [f32; 4] = [1.0, 0.05, 0.35, 0.04];
    /// Tuned. With this many includes, what they say about a source counts by half.
    pub const INCLUDES_FOR_HALF_EVIDENCE: f32 = 8.0;
    /// Tuned. A source keeps its trust if it separates the classes this much worse than words do.
    pub const SEPARATION_ALLOWANCE: f32 = 0.2;
    /// Tuned. How much the logarithm of a source's trust grows with each unit of separation.
    pub const TRUST_RATE: f32 = 1.5;
    /// By judgement. The limits on that change in the logarithm.
    pub const MIN_TRUST_CHANGE: f32 = -3.0;
    pub const MAX_TRUST_CHANGE: f32 = 2.0;
    /// Tuned. The mean cost of a mistake, which is usually called C.
    pub const COST: f32 = 0.5;
    /// Tuned. All the includes together weigh this many times as much as all the excludes.
    pub const INCLUDE_RATIO: f32 = 60.0;
    /// Tuned. Passes over the excludes, before trust is learnt and again afterwards.
    pub const ROUNDS: usize = 2;
    /// By judgement. A smaller step is not worth its pass over the terms.
    pub const MIN_STEP: f32 = 0.01;
    /// Tuned. How much a term gains by being commoner in the includes than in the excludes.
    pub const TELLING_BOOST: f32 = 20.0;
    /// Tuned. A term's rate among few records is drawn towards its rate among all, as if by this
    /// many more records.
    pub const RATE_PRIOR: f32 = 5.0;
}

/// How a text becomes weighted terms.
pub mod terms {
    /// By judgement. Far into a long article, so that a mention on its second page still counts.
    pub const MAX_CHARS: usize = 12_000;
    /// By judgement. The most authors, and the most references, that count for one record.
    pub const MAX_NAMES: usize = 300;
    /// By judgement. A word in the title counts this many times.
    pub const TITLE_WEIGHT: u32 = 2;
    /// Published: the customary k1 of BM25, by which repeats count for less and less.
    pub const SATURATION: f32 = 1.2;
    /// Tuned together with the default ranker. How much of a text's length, as a power, survives
    /// scaling.
    pub const LENGTH_KEPT: f32 = 0.15;
}

/// The rankers of Schmidt et al. (2025) and Lerner et al. (2019).
pub mod published {
    /// Published (Schmidt et al.). AIDOC compares with at most this many includes.
    pub const AIDOC_INCLUDES: usize = 10;
    /// Published (Schmidt et al.). One ranking in this many is by the ensemble's word classifier.
    pub const ENSEMBLE_PERIOD: usize = 5;
    /// Published (Schmidt et al.). The word classifier's sample.
    pub const EXCLUDES_FOR_EACH_INCLUDE: usize = 3;
    /// By judgement. SCANAR's order is divided by this so that, as in the paper, a vote outweighs it.
    pub const SEARCH_PRIOR_DIVISOR: f32 = 100.0;
    /// By judgement. The word classifier's L2 penalty.
    pub const WORD_PENALTY: f32 = 1e-4;
    /// By judgement. Passes of gradient descent, in both classifiers.
    pub const EPOCHS: usize = 12;
    /// By judgement. The bias learns at this share of the weights' rate.
    pub const BIAS_RATE: f32 = 0.1;
}

/// The test of Callaghan and Müller-Hansen (2020). None of these numbers is theirs.
pub mod stopping {
    /// Tuned on the 22 labelled sets, where all 66 runs reach 95% recall with it. How many times
    /// likelier than an exclude a working ranker is taken to draw any one include. Real queues do
    /// far better early on; this has to hold for the hard includes at the end.
    pub const BIAS: f64 = 1.75;
    /// By judgement. The bias is granted from this excess of early includes, in standard
    /// deviations, and in full from one more.
    pub const EXCESS_FOR_BIAS: f64 = 2.0;
    /// By judgement. The stretches tested start after each of this many of the last includes.
    pub const STRETCHES: usize = 12;
    /// Trying many stretches after every record finds a dry one by luck. In a random order that is
    /// taken to be worth this many independent tests. How it was chosen is not on record; with it,
    /// 63 of 66 randomly ordered runs reach 95% recall.
    pub const LOOKS: f64 = 3.0;

    /// By judgement. The estimate of recall takes the rate of includes after t draws to be in
    /// proportion to (1 + t / scale) to minus this power, which dies slower than an exponential.
    pub const THINNING_POWER: i32 = 3;
    /// By judgement. With fewer includes, no such curve is fitted.
    pub const INCLUDES_TO_EXTRAPOLATE: usize = 10;

    /// By judgement, as are the next two. The warning that ranking is no better than chance waits
    /// for this many draws. It showed in all 66 random runs, and in 3 of 66 of the default ranker's.
    pub const DRAWS_TO_WARN: usize = 50;
    pub const INCLUDES_TO_WARN: usize = 8;
    /// It shows while the excess of early includes is under this many standard deviations.
    pub const EXCESS_TO_WARN: f64 = 1.0;
}

/// Update triage. Tuned values were chosen so that the sensitivity asked for, from 50 to 99.5%, is
/// kept on the later includes of 11 reviews, each cut at several years, and on six undated sets.
/// docs/benchmarks.md has the check that leaves each review out.
pub mod triage {
    /// Published: the sensitivity that Lerner et al. (2019) reached, with 121 of 124.
    pub const DEFAULT_SENSITIVITY: f64 = 0.98;
    /// By judgement. With fewer includes or excludes, a threshold would rest on too little.
    pub const MIN_EXAMPLES: usize = 15;
    /// By judgement.
    pub const FOLDS: usize = 10;
    /// By judgement. Above this share of the excludes, it no longer matters how far above.
    pub const MAX_SHARE_BELOW: f64 = 0.997;
    /// Tuned. How much lower the normal scores of later includes are than those of held-back ones.
    pub const DRIFT: f64 = 0.2;
    /// Tuned. Their spread, where the ranker cannot tell includes from excludes.
    pub const WIDEST_SPREAD: f64 = 2.5;
    /// Tuned. How fast that spread narrows as their mean rises: a well-defined topic has fewer
    /// unusual includes.
    pub const NARROWING: f64 = 0.65;
    /// Tuned. Unusual includes are commoner than a normal curve allows: as in Student's t with
    /// these degrees of freedom.
    pub const TAIL_FREEDOM: f64 = 12.0;
}

/// Routing, after ContReviews (Tenti et al.). Tuned values were chosen on the 16 reviews of
/// docs/benchmarks.md, and on smaller collections drawn from them.
pub mod routing {
    /// Published. The most includes in a profile.
    pub const MAX_INCLUDES: usize = 75;
    /// Published. The sample of records from elsewhere that a review is compared with.
    pub const OUTSIDERS_FOR_EACH_INCLUDE: usize = 10;
    /// By judgement. That sample's least size.
    pub const MIN_OUTSIDERS: usize = 100;

    // By judgement: limits on time and memory.
    pub const MAX_OUTSIDERS: usize = 2_000;
    pub const MAX_OUTSIDERS_FROM_BATCH: usize = 500;
    pub const MAX_SPACE_SAMPLE: usize = 30_000;
    pub const MAX_TRAINING_REVIEWS: usize = 200;
    pub const MAX_TEXT_CHARS: usize = 4_000;
    /// By judgement. Records are scored in blocks, closest first, until a block brings no offer.
    pub const BLOCK: usize = 128;

    /// Tuned. The trees' threshold was steady among eight reviews, but among six or fewer it
    /// sometimes let through eight wrong records for each right one.
    pub const MIN_REVIEWS_FOR_TREES: usize = 8;
    /// Tuned. Records on other topics reach about this share of the includes' cosine. A batch that
    /// comes closer is on the review's own topic, and is no measure of what lies outside it.
    pub const MAX_OUTSIDER_LIKENESS: f32 = 0.25;

    /// Tuned. For title, abstract, authors, references and meaning. Most includes share no author
    /// or reference with the others, so lacking one says little.
    pub const CLOSENESS_WEIGHTS: [f32; 5] = [0.5, 1.0, 0.05, 0.1, 3.0];
    /// By judgement. A cap on a scaled cosine, so that no one property outweighs the rest.
    pub const MAX_SCALED_COSINE: f32 = 1.5;
    /// By judgement. The least gap between the includes' and the outsiders' mean cosines.
    pub const MIN_COSINE_GAP: f32 = 0.02;

    // Tuned.
    pub const TREES: usize = 60;
    pub const TREE_DEPTH: usize = 3;
    // By judgement.
    pub const LEARNING_RATE: f32 = 0.15;
    pub const BINS: u16 = 64;
    pub const FOLDS: usize = 4;

    /// Tuned, both. The trees' steps would tie many records, so closeness adds a slope to their
    /// log odds.
    pub const TREES_WEIGHT: f64 = 0.5;
    pub const CLOSENESS_SLOPE: f64 = 4.0;
    /// By judgement. The closeness that counts neither way.
    pub const NEUTRAL_CLOSENESS: f64 = 0.6;

    /// Tuned, both. The standard deviation of held-back includes' closeness was near these in
    /// collections of every size.
    pub const USUAL_SPREAD: f64 = 0.2;
    pub const USUAL_SPREAD_WITHOUT_MEANING: f64 = 0.3;
    /// Tuned. A collection's own spread is drawn towards the usual one, which weighs as much as
    /// this many includes.
    pub const USUAL_SPREAD_WEIGHT: f64 = 50.0;
    /// Tuned. Held-back includes thin out exponentially below their mean, by a factor of e in this
    /// many standard deviations. That fits their quantiles from 0.5% to 20%.
    pub const TAIL_LENGTH: f64 = 0.8;
}
