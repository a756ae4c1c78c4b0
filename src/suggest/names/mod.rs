//! The names of technologies and of their developers, by how a text writes them and what stands around them.

mod lists;
mod runs;
mod signs;

pub(super) use lists::PRODUCT_NOUNS;

use super::text::{Sentence, is_among};
use super::vocabulary::Vocabulary;
use lists::{BYSTANDER_WORDS, PERSONAL_TITLES, SHORT_LEGAL_FORMS};
use runs::{Run, Spelling, is_organisation_word, runs};
use signs::{Role, Sign};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const IN_HEADLINE: f32 = 2.0;
/// For a name in the first sentence. It halves by `HALVING_PLACE`.
const EARLY: f32 = 2.0;
const HALVING_PLACE: f32 = 4.0;
/// Times the logarithm of the number of uses.
const REPEATED: f32 = 1.5;
/// For a name made of everyday words, and for a few capitals.
const PLAIN: f32 = -2.0;
const SHORT_ACRONYM: f32 = -1.5;
const LONGEST_SHORT_ACRONYM: usize = 4;
/// With no sign of what it is, a name must be used this often.
const USES_WITHOUT_A_SIGN: usize = 3;
const SHARE_FOR_A_WEAK_SIGN: f32 = 0.33;
const CLOSE_THING: f32 = 1.5;
const LOWEST_OFFERED: f32 = 2.5;

/// Each best first.
pub struct Found {
    pub technologies: Vec<String>,
    pub developers: Vec<String>,
}

/// One use of a name.
struct Use<'a> {
    run: Run<'a>,
    signs: Vec<Sign>,
}

impl Use<'_> {
    fn is_organisation(&self) -> bool {
        [Sign::Registered, Sign::CompanyWord, Sign::Institution]
            .iter()
            .any(|sign| self.signs.contains(sign))
    }

    /// Uses with the same key are of one name: "Optiva" and "Optiva Health", or "RetiScan" and "RetiScan System".
    fn key(&self, organisations: &[&Run<'_>], spelling: &Spelling<'_>) -> String {
        let words = self.run.words();
        for organisation in organisations {
            let begins_alike = words
                .iter()
                .zip(organisation.words())
                .all(|(a, b)| a.lower == b.lower);
            if begins_alike && (words.len() <= organisation.words().len() || self.is_organisation())
            {
                return organisation.text().to_lowercase();
            }
        }
        let is_brand = |word: &str| {
            organisations
                .iter()
                .any(|other| other.first().lower == word)
        };
        match words.iter().find(|word| !spelling.is_ordinary(word)) {
            Some(word) if !is_brand(&word.lower) => word.lower.replace('-', ""),
            _ => self.run.text().to_lowercase(),
        }
    }
}

struct Candidate<'a> {
    /// In the order of the text.
    uses: Vec<Use<'a>>,
    signs: BTreeSet<Sign>,
    prominence: f32,
}

impl<'a> Candidate<'a> {
    fn new(uses: Vec<Use<'a>>, spelling: &Spelling<'_>) -> Self {
        let mut signs: BTreeSet<Sign> = uses.iter().flat_map(|one| &one.signs).copied().collect();
        // A product too is followed by "trial" or "patients" now and then.
        for weak in [Sign::OtherThing, Sign::Place, Sign::Person] {
            let count = uses.iter().filter(|one| one.signs.contains(&weak)).count();
            if (count as f32) < uses.len() as f32 * SHARE_FOR_A_WEAK_SIGN {
                signs.remove(&weak);
            }
        }
        let first = &uses[0].run;
        let mut prominence = REPEATED * (uses.len() as f32).ln();
        prominence += EARLY * HALVING_PLACE / (HALVING_PLACE + first.sentence.place as f32);
        if first.sentence.place == 0 {
            prominence += IN_HEADLINE;
        }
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

    fn score(&self, role: Role) -> f32 {
        self.prominence + self.signs.iter().map(|sign| sign.weight(role)).sum::<f32>()
    }

    fn may_be(&self, role: Role) -> bool {
        let has_sign = self.signs.iter().any(|sign| sign.weight(role) > 0.0);
        let is_repeated = role == Role::Technology && self.uses.len() >= USES_WITHOUT_A_SIGN;
        (has_sign || is_repeated) && self.score(role) >= LOWEST_OFFERED
    }

    /// How much better it fits as a developer than as a technology.
    fn leaning(&self) -> f32 {
        self.score(Role::Developer) - self.score(Role::Technology)
    }

    /// The commonest spelling, and of those the shortest. Prose outranks a headline, whose capitals say little.
    fn usual_spelling(&self) -> String {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for Use { run, .. } in &self.uses {
            *counts.entry(run.text()).or_default() += if run.first().needs_capital { 1 } else { 2 };
        }
        let best = counts
            .into_iter()
            .max_by_key(|&(text, count)| (count, Reverse(text.len())));
        best.map_or("", |(text, _)| text).replace(['®', '™'], "")
    }

    /// "Optiva Health", where the text also has "Optiva" and "Optiva Health Ltd".
    fn organisation_spelling(&self) -> String {
        let in_full = self
            .uses
            .iter()
            .filter(|one| one.is_organisation())
            .map(|one| &one.run);
        let Some(run) = in_full.min_by_key(|run| (run.words().len() == 1, run.sentence.place == 0))
        else {
            return self.usual_spelling();
        };
        let last = run.last();
        let has_legal_form = run.ends_among(SHORT_LEGAL_FORMS) && last.before == " ";
        let end = if has_legal_form {
            last.start
        } else {
            last.end()
        };
        run.sentence.text[run.first().start..end]
            .trim_end()
            .replace(['®', '™'], "")
    }
}

/// In the order of their first uses.
fn candidates<'a>(sentences: &'a [Sentence<'a>], spelling: &Spelling<'_>) -> Vec<Candidate<'a>> {
    let mut uses = Vec::new();
    for run in sentences
        .iter()
        .flat_map(|sentence| runs(sentence, spelling))
    {
        if !run.has_word_among(BYSTANDER_WORDS) && !run.words().iter().all(is_organisation_word) {
            let signs = Sign::all_in(&run);
            uses.push(Use { run, signs });
        }
    }
    // "Dr Ann Pell" is "Pell" from then on.
    let titled = uses
        .iter()
        .filter(|one| is_among(one.run.before(1), PERSONAL_TITLES) && !one.is_organisation());
    let surnames: BTreeSet<&str> = titled.map(|one| one.run.last().text).collect();
    uses.retain(|one| !surnames.contains(one.run.text()));
    let mut organisations: Vec<_> = uses
        .iter()
        .filter(|one| one.is_organisation())
        .map(|one| &one.run)
        .collect();
    organisations.sort_by_key(|run| Reverse(run.words().len()));
    let keys: Vec<_> = uses
        .iter()
        .map(|one| one.key(&organisations, spelling))
        .collect();
    let mut by_key: BTreeMap<String, Vec<Use<'a>>> = BTreeMap::new();
    for (key, one) in keys.into_iter().zip(uses) {
        by_key.entry(key).or_default().push(one);
    }
    let mut candidates: Vec<_> = by_key
        .into_values()
        .map(|uses| Candidate::new(uses, spelling))
        .collect();
    candidates.sort_by_key(|candidate| {
        let first = &candidate.uses[0].run;
        (first.sentence.place, first.places.start)
    });
    candidates
}

fn best_first<'a>(candidates: &'a [Candidate<'a>], role: Role) -> Vec<&'a Candidate<'a>> {
    let mut best: Vec<_> = candidates
        .iter()
        .filter(|candidate| candidate.may_be(role))
        .collect();
    best.sort_by(|a, b| b.score(role).total_cmp(&a.score(role)));
    best
}

/// Each name is offered in the role that fits it better, and in both where that is a close thing.
pub fn find(sentences: &[Sentence<'_>], project: &Vocabulary) -> Found {
    let mut own = Vocabulary::default();
    own.learn(sentences);
    let spelling = Spelling { own, project };
    let candidates = candidates(sentences, &spelling);
    let mut technologies = Vec::new();
    for candidate in best_first(&candidates, Role::Technology) {
        let allowed = if technologies.is_empty() {
            CLOSE_THING
        } else {
            0.0
        };
        if candidate.leaning() <= allowed {
            technologies.push(candidate.usual_spelling());
        }
    }
    let mut developers = Vec::new();
    for candidate in best_first(&candidates, Role::Developer) {
        if candidate.leaning() > 0.0 {
            developers.push(candidate.organisation_spelling());
        }
    }
    // A name that opens both lists gives way to the next developer.
    if developers.len() > 1 && developers.first() == technologies.first() {
        developers.swap(0, 1);
    }
    Found {
        technologies,
        developers,
    }
}
