//! The words around a name, or in it, that say what it is the name of.

pub const LEGAL_FORMS: &str = "inc incorporated ltd limited corp corporation llc plc co ag gmbh sa nv bv ab oy pty holding holdings";
/// A name is offered without these.
pub const SHORT_LEGAL_FORMS: &str = "inc ltd corp llc plc ag";
pub const COMPANY_WORDS: &str = "therapeutics pharmaceuticals pharmaceutical pharma biopharma biosciences bioscience sciences \
    biotech biotechnology biotechnologies biologics bio biomed biomedical medical diagnostics genetics genomics health healthcare \
    laboratories labs technologies scientific robotics therapies industries group company medtech products life energy motors";
pub const INSTITUTION_WORDS: &str = "university universität institute institutes institutet institut college hospital clinic school center centre";
/// These name a body that reports on a technology or judges it, or an occasion.
pub const BYSTANDER_WORDS: &str = "journal association society academy administration agency commission committee council \
    congress conference meeting sessions annual department ministry news times post press wire newswire reporter editor \
    designation act award nasdaq nyse exchange phase syndrome disease disorder";
/// Regulators, kinds of application, places and everyday abbreviations.
pub const NOT_NAMES: &str = "fda ema mhra nhs nice nih cdc who tga nmpa pmda chmp cms medicare ce ukca ind ide nda bla pma maa pdufa \
    us usa uk eu america american americans britain british england europe european canada canadian china chinese japan japanese \
    india indian australia australian germany german france french israel israeli korea korean swiss dutch swedish \
    ceo cto cfo md phd ai dna rna mrna mri ct pet ecg eeg hiv covid covid-19 sars-cov-2 alzheimer parkinson crohn huntington \
    tm ii iii iv 3d 5g q1 q2 q3 q4 otc otcqb otcqx tsx asx lse";

pub const PRODUCT_NOUNS: &str = "drug pill tablet medicine medication therapy treatment vaccine jab antibody injection compound candidate \
    product device system platform test assay kit tool app software algorithm implant stent valve catheter pump patch sensor monitor \
    scanner scan robot wearable headset technology battery chip";
pub const PRODUCT_EVENTS: &str =
    "approves approved approval clears cleared clearance launch launched recall trial pilot";
pub const NAMING_WORDS: &str = "called named dubbed branded";
/// Before "as", these give a name too.
pub const NAMING_WORDS_WITH_AS: &str = "known marketed sold";
pub const TAKES_A_PRODUCT: &str = "its approves approved clears cleared launches unveils introduces evaluating testing investigational \
    experimental new novel proprietary received receiving took taking using recommends backs";
/// Before "of", "for" or "with", these take a product too.
pub const TAKES_A_PRODUCT_AFTER_A_LINK: &str = "trial trials study approval clearance designation mark launch efficacy safety \
    dose doses treated treatment data results application development use";
/// A name before one of these is a study's or a drug target's.
pub const OTHER_NOUNS: &str = "trial trials study studies cohort registry disease syndrome patients gene genes protein proteins \
    receptor receptors inhibitor inhibitors agonist antagonist mutation mutations pathway levels cells score scale infection";
pub const ILLNESS_WORDS: &str = "disease disorder syndrome cancer carcinoma injury failure infection sclerosis leukemia leukaemia lymphoma";

pub const COMPANY_NOUNS: &str = "company firm startup start-up maker drugmaker manufacturer developer subsidiary spinout spin-out giant";
/// Before "by".
pub const MAKING_WORDS: &str =
    "developed made manufactured marketed sold created built designed produced owned sponsored";
pub const COMPANY_VERBS: &str = "announces announced launches launched unveils unveiled introduces raises reports reported presents \
    submits files acquires develops developed makes sells initiates begins starts completes provides expands partners halts says \
    seeks applies confirms";
/// A product does these too.
pub const SHARED_VERBS: &str = "receives wins gets secures gains earns";
pub const RESEARCHERS: &str = "researchers scientists engineers team";
pub const PERSONAL_TITLES: &str = "dr mr mrs ms prof professor ceo president author director";
