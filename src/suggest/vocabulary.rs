//! Telling ordinary words from coined ones, by a short list, by their endings, and by how the project's records write them.

use super::text::{self, Sentence, is_among};
use crate::domain::record::Document;
use crate::domain::text::{digest, first_chars};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

// Enough of everyday English for a project that has too few records to learn from.
static GENERAL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("general_words.txt")
        .split_ascii_whitespace()
        .collect()
});
static SUBJECTS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("subject_words.txt")
        .split_ascii_whitespace()
        .collect()
});
const INFLECTIONS: [(&str, &str); 12] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("d", ""),
    ("ed", ""),
    ("ied", "y"),
    ("r", ""),
    ("er", ""),
    ("ers", ""),
    ("est", ""),
    ("ing", ""),
    ("ing", "e"),
];
const ORDINARY_ENDINGS: &str = "ing ings tion tions sion sions ment ments ness ity ities ive ives ical ional ous able ible \
    ally ely ted sed zed ized izes ises ates ology ologies therapy ance ence ancy ency ship less ful tory ular atic etic \
    stic tric ental ently antly ially ively ously ingly edly oma itis osis emia omy pathy";
/// The stems of the World Health Organization's non-proprietary names, which are written in lower case.
const DRUG_ENDINGS: &str = "mab nib parib ciclib lisib zomib rasib degib coxib tide stat statin vir cept gene leucel cel \
    siran rsen imod sartan pril olol gliptin flozin formin oxetine azole mycin cillin floxacin cycline platin taxel rubicin \
    lutamide domide xaban gatran grel gepant triptan orexant serin anserin olone sterone afil lukast caftor tecan dotin \
    glipron azepam apine idone amine caine parin setron fentanil prazan sentan ciguat trexed limus tant meran vec";
/// Shorter words end in a drug's stem by chance: "accept", "parcel".
const SHORTEST_DRUG_NAME: usize = 8;
const NOT_DRUGS: &str = "important resistant assistant consultant constant reluctant irritant pollutant inhabitant \
    disinfectant accountant concomitant expectant combatant contestant surfactant oncogene transgene intercept thermostat \
    peptide polypeptide neuropeptide nucleotide oligonucleotide dopamine histamine antihistamine";
const SHORTEST_STEM: usize = 3;

/// News says what it is about early on, and a limit keeps a long PDF from holding up a key.
const CHARS_READ: usize = 12_000;
const CHARS_LEARNT: usize = 1_000;
const FEWEST_WITH_BOILERPLATE: usize = 5;
const BOILERPLATE_SHARE: f32 = 0.5;

pub fn has_ending(word: &str, endings: &str) -> bool {
    endings.split_ascii_whitespace().any(|ending| {
        word.strip_suffix(ending)
            .is_some_and(|stem| stem.len() >= SHORTEST_STEM)
    })
}

/// These functions all take a word in lower case.
pub fn is_drug_name(word: &str) -> bool {
    word.len() >= SHORTEST_DRUG_NAME
        && !word.contains('-')
        && has_ending(word, DRUG_ENDINGS)
        && !is_among(word, NOT_DRUGS)
}

pub fn is_everyday(word: &str) -> bool {
    is_general(word) || is_listed(word, &SUBJECTS)
}

/// An everyday word that says nothing of a text's subject.
pub fn is_general(word: &str) -> bool {
    is_listed(word, &GENERAL)
}

fn is_listed(word: &str, list: &FxHashSet<&str>) -> bool {
    list.contains(word)
        || INFLECTIONS.iter().any(|(ending, restored)| {
            word.strip_suffix(ending).is_some_and(|stem| {
                stem.len() >= SHORTEST_STEM && list.contains(format!("{stem}{restored}").as_str())
            })
        })
}

#[derive(Clone, Copy, Default)]
struct Usage {
    in_lower_case: u32,
    /// With a capital that its place does not call for.
    as_name: u32,
}

/// How some records write their words.
#[derive(Default)]
pub struct Vocabulary {
    usage: FxHashMap<String, Usage>,
    /// How many texts hold each paragraph, by its digest.
    paragraphs: FxHashMap<i64, usize>,
    texts: usize,
}

impl Vocabulary {
    /// Returns how many words it read.
    pub fn learn_record(&mut self, document: &Document) -> usize {
        let lines = first_chars(document.body(), CHARS_READ).lines();
        let paragraphs: FxHashSet<i64> = lines.map(digest).collect();
        self.texts += usize::from(!paragraphs.is_empty());
        for paragraph in paragraphs {
            *self.paragraphs.entry(paragraph).or_default() += 1;
        }
        let sentences = text::sentences(document, CHARS_LEARNT, |_| true);
        self.learn(&sentences);
        sentences.iter().map(|sentence| sentence.words.len()).sum()
    }

    /// Without the paragraphs that many records have word for word, such as a wire's disclaimer.
    pub fn sentences<'a>(&self, document: &'a Document) -> Vec<Sentence<'a>> {
        let many = FEWEST_WITH_BOILERPLATE.max((self.texts as f32 * BOILERPLATE_SHARE) as usize);
        text::sentences(document, CHARS_READ, |line| {
            self.paragraphs
                .get(&digest(line))
                .is_none_or(|&count| count < many)
        })
    }

    pub fn learn(&mut self, sentences: &[Sentence<'_>]) {
        for word in sentences.iter().flat_map(|sentence| &sentence.words) {
            let is_lower_case = word.is_lower_case();
            if !is_lower_case && word.needs_capital {
                continue;
            }
            let usage = match self.usage.get_mut(&word.lower) {
                Some(usage) => usage,
                None => self.usage.entry(word.lower.clone()).or_default(),
            };
            usage.in_lower_case += u32::from(is_lower_case);
            usage.as_name += u32::from(!is_lower_case);
        }
    }

    fn usage(&self, word: &str) -> Usage {
        self.usage.get(word).copied().unwrap_or_default()
    }

    pub fn writes_as_name(&self, word: &str) -> bool {
        let usage = self.usage(word);
        usage.as_name > usage.in_lower_case
    }

    pub fn writes_in_lower_case(&self, word: &str) -> bool {
        word.contains(char::is_alphabetic)
            && self.usage(word).in_lower_case > 0
            && !self.writes_as_name(word)
    }

    pub fn is_ordinary(&self, word: &str) -> bool {
        if is_drug_name(word) {
            return false;
        }
        if let Some((_, last)) = word.rsplit_once('-')
            && last.len() >= SHORTEST_STEM
            && last.chars().all(char::is_alphabetic)
        {
            return self.is_ordinary(last);
        }
        is_everyday(word) || has_ending(word, ORDINARY_ENDINGS) || self.writes_in_lower_case(word)
    }
}
