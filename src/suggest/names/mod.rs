//! The names of technologies and of their developers, by how a text writes them and what stands around them.

mod lists;
mod runs;
mod signs;

pub(super) use lists::PRODUCT_NOUNS;

use super::text::{Sentence, is_among};
use super::vocabulary::Vocabulary;
use lists::{BYSTANDER_WORDS, LEGAL_FORMS};
use runs::{Run, Spelling, is_organisation_word, runs};
use signs::{Sign, Weights};
use std::collections::{BTreeMap, BTreeSet};

const IN_HEADLINE: f32 = 2.0;
/// For a name in the first sentence. It halves by `HALVING_PLACE`.
const EARLY: f32 = 2.0;
const HALVING_PLACE: f32 = 4.0;
/// Times the logarithm of the number of uses.
const REPEATED: f32 = 1.5;
/// For a name made of everyday words, and for a few capitals.
const PLAIN: f32 = -2.0;
const SHORT_ACRONYM: f32 = -1.0;
const LONGEST_SHORT_ACRONYM: usize = 4;
/// With no sign of what it is, a name must be used this often.
const USES_WITHOUT_A_SIGN: usize = 3;
const LOWEST_OFFERED: f32 = 2.5;

/// Each best first.
pub struct Found {
    pub technologies: Vec<String>,
    pub developers: Vec<String>,
}

/// All the uses of one name, in the order of the text.
struct Candidate<'a> {
    uses: Vec<Run<'a>>,
    signs: BTreeSet<Sign>,
    prominence: f32,
}

fn is_organisation(run: &Run<'_>) -> bool {
    Sign::all_in(run).any(|sign| {
        matches!(
            sign,
            Sign::Registered | Sign::CompanyWord | Sign::Institution
        )
    })
}

/// Uses with the same key are of one name: "Optiva" and "Optiva Health", or "RetiScan" and "RetiScan System".
fn key(run: &Run<'_>, organisations: &[&Run<'_>], spelling: &Spelling<'_>) -> String {
    let whole = run.text().to_lowercase();
    let begins_alike = |other: &Run<'_>| {
        run.words()
            .iter()
            .zip(other.words())
            .all(|(a, b)| a.lower == b.lower)
    };
    for organisation in organisations {
        let is_shortened = run.words().len() <= organisation.words().len();
        if begins_alike(organisation) && (is_shortened || is_organisation(run)) {
            return organisation.text().to_lowercase();
        }
    }
    let is_brand = |word: &str| {
        organisations
            .iter()
            .any(|other| other.first().lower == word)
    };
    match run.words().iter().find(|word| !spelling.is_ordinary(word)) {
        Some(word) if !is_brand(&word.lower) => word.lower.replace('-', ""),
        _ => whole,
    }
}

impl<'a> Candidate<'a> {
    fn new(uses: Vec<Run<'a>>, spelling: &Spelling<'_>) -> Self {
        let mut signs: BTreeSet<Sign> = uses.iter().flat_map(Sign::all_in).collect();
        // A product too is followed by "trial" or "patients" now and then.
        for weak in [Sign::OtherThing, Sign::Place, Sign::Person] {
            let count = uses
                .iter()
                .filter(|run| Sign::all_in(run).any(|sign| sign == weak))
                .count();
            if count * USES_WITHOUT_A_SIGN < uses.len() {
                signs.remove(&weak);
            }
        }
        let mut prominence = REPEATED * (uses.len() as f32).ln();
        let first = &uses[0];
        if first.sentence.place == 0 {
            prominence += IN_HEADLINE;
        }
        prominence += EARLY * HALVING_PLACE / (HALVING_PLACE + first.sentence.place as f32);
        if first.words().iter().all(|word| spelling.is_ordinary(word)) {
            prominence += PLAIN;
        }
        if first.text().len() <= LONGEST_SHORT_ACRONYM && !first.text().contains(char::is_lowercase)
        {
            prominence += SHORT_ACRONYM;
        }
        Self {
            uses,
            signs,
            prominence,
        }
    }

    /// `None` for a name that is not worth offering in that role.
    fn score(&self, role: fn(Weights) -> f32) -> Option<f32> {
        let weights: Vec<f32> = self.signs.iter().map(|sign| role(sign.weights())).collect();
        let score = self.prominence + weights.iter().sum::<f32>();
        let has_sign = weights.iter().any(|&weight| weight > 0.0);
        let has_grounds = has_sign || self.uses.len() >= USES_WITHOUT_A_SIGN;
        if has_grounds && score >= LOWEST_OFFERED {
            Some(score)
        } else {
            None
        }
    }

    /// The commonest spelling, and of those the shortest. Prose outranks a headline, whose capitals say little.
    fn usual_spelling(&self) -> &'a str {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for run in &self.uses {
            *counts.entry(run.text()).or_default() += if run.first().needs_capital { 1 } else { 2 };
        }
        let best = counts
            .into_iter()
            .max_by_key(|&(text, count)| (count, usize::MAX - text.len()));
        best.map_or("", |(text, _)| text)
    }

    /// "Optiva Health", where the text also has "Optiva" and "Optiva Health Ltd".
    fn organisation_spelling(&self) -> &'a str {
        let in_full = self.uses.iter().filter(|run| is_organisation(run));
        let Some(run) = in_full.min_by_key(|run| (run.words().len() == 1, run.sentence.place == 0))
        else {
            return self.usual_spelling();
        };
        let last = run.last();
        if run.words().len() > 1 && last.before == " " && is_among(&last.lower, LEGAL_FORMS) {
            run.sentence.text[run.first().start..last.start].trim_end()
        } else {
            run.text()
        }
    }
}

fn candidates<'a>(sentences: &'a [Sentence<'a>], spelling: &Spelling<'_>) -> Vec<Candidate<'a>> {
    let mut all: Vec<Run<'a>> = sentences
        .iter()
        .flat_map(|sentence| runs(sentence, spelling))
        .collect();
    all.retain(|run| {
        !run.has_word_among(BYSTANDER_WORDS) && !run.words().iter().all(is_organisation_word)
    });
    let mut organisations: Vec<_> = all.iter().filter(|run| is_organisation(run)).collect();
    organisations.sort_by_key(|run| usize::MAX - run.words().len());
    let keys: Vec<_> = all
        .iter()
        .map(|run| key(run, &organisations, spelling))
        .collect();
    let mut by_key: BTreeMap<String, Vec<Run<'a>>> = BTreeMap::new();
    for (key, run) in keys.into_iter().zip(all) {
        by_key.entry(key).or_default().push(run);
    }
    let mut candidates: Vec<_> = by_key
        .into_values()
        .map(|uses| Candidate::new(uses, spelling))
        .collect();
    candidates.sort_by_key(|candidate| {
        (
            candidate.uses[0].sentence.place,
            candidate.uses[0].places.start,
        )
    });
    candidates
}

fn best_first(mut scored: Vec<(f32, &str)>) -> Vec<String> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
        .into_iter()
        .map(|(_, name)| name.to_owned())
        .collect()
}

/// Each name is offered in the role that fits it better.
pub fn find(sentences: &[Sentence<'_>], project: &Vocabulary) -> Found {
    let mut own = Vocabulary::default();
    own.learn(sentences);
    let spelling = Spelling { own, project };
    let mut technologies = Vec::new();
    let mut developers = Vec::new();
    for candidate in candidates(sentences, &spelling) {
        let as_technology = candidate.score(|weights| weights.technology);
        let as_developer = candidate.score(|weights| weights.developer);
        if let Some(score) = as_developer
            && as_developer > as_technology
        {
            if candidate
                .signs
                .iter()
                .any(|sign| sign.weights().developer > 0.0)
            {
                developers.push((score, candidate.organisation_spelling()));
            }
        } else if let Some(score) = as_technology {
            technologies.push((score, candidate.usual_spelling()));
        }
    }
    Found {
        technologies: best_first(technologies),
        developers: best_first(developers),
    }
}
