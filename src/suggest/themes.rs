//! Themes for the technologies that have none.

use super::vocabulary::is_general;
use crate::domain::ids::TechnologyId;
use crate::domain::text::words;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

const SHORTEST_TERM: usize = 3;
/// Cosines below these offer no theme.
const NEAREST_BY_VECTOR: f32 = 0.35;
const NEAREST_BY_WORDS: f32 = 0.08;
const MOST_NEW_THEMES: usize = 25;
/// A term that a larger share of the technologies have is the scan's subject, and not a theme within it.
const LARGEST_THEME_SHARE: f32 = 0.67;
/// "Blood test" names a theme better than "blood".
const PHRASE_WEIGHT: f32 = 1.5;
const TERMS_GIVEN: usize = 3;

/// What is known of one technology's subject.
pub struct Subject {
    pub id: TechnologyId,
    /// Empty where it has none.
    pub theme: String,
    pub terms: BTreeSet<String>,
    /// The sum of its records' stored vectors. Empty where they have none.
    pub vector: Vec<f32>,
}

pub struct Placing {
    pub id: TechnologyId,
    pub theme: String,
    pub why: String,
}

/// The words of a line that tell of its subject, and each two that stand together. `names` are left out.
pub fn terms(line: &str, names: &BTreeSet<String>) -> Vec<String> {
    let lower = line.to_lowercase();
    let mut terms = Vec::new();
    let mut previous = None;
    for word in words(&lower) {
        if word.len() < SHORTEST_TERM
            || word.contains(char::is_numeric)
            || is_general(word)
            || names.contains(word)
        {
            previous = None;
            continue;
        }
        terms.push(word.to_owned());
        if let Some(previous) = previous.replace(word) {
            terms.push(format!("{previous} {word}"));
        }
    }
    terms
}

/// Adds a vector to a sum, which may be empty so far.
pub fn add_vector(sum: &mut Vec<f32>, vector: &[f32]) {
    sum.resize(sum.len().max(vector.len()), 0.0);
    for (total, value) in sum.iter_mut().zip(vector) {
        *total += value;
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

fn count_terms<'a>(subjects: &[&'a Subject]) -> FxHashMap<&'a str, f32> {
    let mut counts = FxHashMap::default();
    for term in subjects.iter().flat_map(|subject| &subject.terms) {
        *counts.entry(term.as_str()).or_default() += 1.0;
    }
    counts
}

/// What the members of a theme have in common.
struct Centre<'a> {
    theme: &'a str,
    vector: Vec<f32>,
    vector_length: f32,
    weights: FxHashMap<&'a str, f32>,
    weights_length: f32,
}

impl<'a> Centre<'a> {
    fn new(members: &[&'a Subject], rarity: &FxHashMap<&str, f32>) -> Self {
        let mut vector = Vec::new();
        for member in members {
            add_vector(&mut vector, &member.vector);
        }
        let mut weights = count_terms(members);
        for (term, weight) in &mut weights {
            *weight *= rarity[term];
        }
        Self {
            theme: &members[0].theme,
            vector_length: dot(&vector, &vector).sqrt(),
            vector,
            weights_length: weights
                .values()
                .map(|weight| weight * weight)
                .sum::<f32>()
                .sqrt(),
            weights,
        }
    }
}

/// A cosine with nothing is not a number, and so is never near enough.
fn nearest<'a>(
    centres: &'a [Centre<'a>],
    least: f32,
    cosine: impl Fn(&Centre<'_>) -> f32,
) -> Option<&'a Centre<'a>> {
    let scored = centres.iter().map(|centre| (centre, cosine(centre)));
    let best = scored
        .filter(|(_, cosine)| *cosine >= least)
        .max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(centre, _)| centre)
}

fn place(
    subject: &Subject,
    centres: &[Centre<'_>],
    rarity: &FxHashMap<&str, f32>,
) -> Option<Placing> {
    let placing = |centre: &Centre<'_>, why| Placing {
        id: subject.id,
        theme: centre.theme.to_owned(),
        why,
    };
    // A theme without vectors could never win by them.
    if !subject.vector.is_empty() && centres.iter().all(|centre| !centre.vector.is_empty()) {
        let length = dot(&subject.vector, &subject.vector).sqrt();
        let centre = nearest(centres, NEAREST_BY_VECTOR, |centre| {
            dot(&subject.vector, &centre.vector) / (length * centre.vector_length)
        })?;
        return Some(placing(
            centre,
            "its records are nearest in meaning to that theme's".into(),
        ));
    }
    let mut own: Vec<_> = subject
        .terms
        .iter()
        .map(|term| (term.as_str(), rarity[term.as_str()]))
        .collect();
    let length = own
        .iter()
        .map(|(_, weight)| weight * weight)
        .sum::<f32>()
        .sqrt();
    let centre = nearest(centres, NEAREST_BY_WORDS, |centre| {
        let products = own
            .iter()
            .filter_map(|(term, weight)| Some(weight * centre.weights.get(term)?));
        products.sum::<f32>() / (length * centre.weights_length)
    })?;
    own.retain(|(term, _)| centre.weights.contains_key(term));
    own.sort_by(|a, b| centre.weights[b.0].total_cmp(&centre.weights[a.0]));
    let shared: Vec<_> = own
        .iter()
        .take(TERMS_GIVEN)
        .map(|(term, _)| *term)
        .collect();
    Some(placing(
        centre,
        format!("it shares words with that theme: {}", shared.join(", ")),
    ))
}

/// Again and again, the term that most of those left have in common becomes a theme.
fn new_themes(mut left: Vec<&Subject>) -> Vec<Placing> {
    let largest = (left.len() as f32 * LARGEST_THEME_SHARE).max(2.0);
    let everyones = count_terms(&left);
    let mut placings = Vec::new();
    for _ in 0..MOST_NEW_THEMES {
        let mut counts = count_terms(&left);
        counts.retain(|term, count| *count > 1.0 && everyones[term] <= largest);
        let score = |term: &str| {
            counts[term]
                * if term.contains(' ') {
                    PHRASE_WEIGHT
                } else {
                    1.0
                }
        };
        let Some(&term) = counts
            .keys()
            .max_by(|a, b| score(a).total_cmp(&score(b)).then(b.cmp(a)))
        else {
            break;
        };
        let mut letters = term.chars();
        let initial = letters.next().unwrap_or_default().to_uppercase();
        let theme: String = initial.chain(letters).collect();
        for subject in left.extract_if(.., |subject| subject.terms.contains(term)) {
            placings.push(Placing {
                id: subject.id,
                theme: theme.clone(),
                why: format!("one of {} that speak of \"{term}\"", counts[term]),
            });
        }
    }
    placings
}

/// The nearest theme for each that has none, if any is near. With no themes yet, new ones.
pub fn placings(subjects: &[Subject]) -> Vec<Placing> {
    let all: Vec<_> = subjects.iter().collect();
    let mut by_theme: BTreeMap<String, Vec<&Subject>> = BTreeMap::new();
    for subject in subjects {
        by_theme
            .entry(subject.theme.to_lowercase())
            .or_default()
            .push(subject);
    }
    let without = by_theme.remove("").unwrap_or_default();
    if by_theme.is_empty() {
        return new_themes(without);
    }
    let mut rarity = count_terms(&all);
    for count in rarity.values_mut() {
        *count = ((all.len() + 1) as f32 / *count).ln();
    }
    let centres: Vec<_> = by_theme
        .values()
        .map(|members| Centre::new(members, &rarity))
        .collect();
    without
        .iter()
        .filter_map(|subject| place(subject, &centres, &rarity))
        .collect()
}
