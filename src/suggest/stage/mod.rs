//! How far along a text says that a technology is.

mod cues;

use super::known::Sighting;
use super::text::{Sentence, is_among};
use crate::domain::ids::TechnologyId;
use crate::domain::record::Kind;
use crate::domain::technology::Stage;
use crate::domain::text::{folded, words};
use cues::{CUES, HEADLINE_CUES, HEDGES, LATER_HEDGES, OTHER_OBJECTS, TURNS};
use std::collections::BTreeMap;
use std::ops::Range;

const WORDS_BEFORE: usize = 5;
const WORDS_AFTER: usize = 6;
const WORDS_AFTER_FOR_HEDGES: usize = 2;
const HEADLINE_WEIGHT: f32 = 1.5;
/// A phrase this many sentences down counts half.
const HALVING_PLACE: f32 = 6.0;
const PLANNED_TRIAL_WEIGHT: f32 = 0.4;
/// What each phrase adds after a stage's strongest.
const REPEAT_WEIGHT: f32 = 0.25;
/// A weaker phrase than this is not enough to change what a person entered.
const WEAKEST_FOR_A_CHANGE: f32 = 1.0;
/// A sentence that opens with one of these goes on about the subject of the last.
const REFERRING_WORDS: &str = "it its the this";

struct Passage<'a> {
    text: &'a str,
    place: usize,
}

#[derive(Default)]
struct Support {
    strongest: f32,
    sum: f32,
}

impl Support {
    fn score(&self) -> f32 {
        self.strongest + REPEAT_WEIGHT * (self.sum - self.strongest).min(2.0 * self.strongest)
    }
}

/// From 0 to 1: how far the words around a phrase let it stand.
fn credence(stage: Stage, text: &str, phrase: Range<usize>) -> f32 {
    let before = || {
        text[..phrase.start]
            .split_whitespace()
            .rev()
            .take(WORDS_BEFORE)
    };
    let within = || words(&text[phrase.clone()]);
    let after = |count| words(&text[phrase.end..]).take(count);
    let is_hedge = |word: &str| is_among(word, HEDGES);
    let is_hedged = before().any(is_hedge);
    let is_about_other = after(WORDS_AFTER)
        .chain(within())
        .any(|word| is_among(word, OTHER_OBJECTS));
    let holds = match stage {
        Stage::Approved | Stage::OnMarket => {
            !is_hedged
                && !is_about_other
                && !within().any(is_hedge)
                && !before().take(2).any(|word| ["for", "to"].contains(&word))
                && !after(WORDS_AFTER_FOR_HEDGES).any(|word| is_among(word, LATER_HEDGES))
        }
        Stage::UnderReview => !is_hedged && !is_about_other && before().next() != Some("to"),
        Stage::Discontinued => !is_hedged,
        _ if is_hedged => return PLANNED_TRIAL_WEIGHT,
        _ => true,
    };
    f32::from(holds)
}

fn judge(passages: &[Passage<'_>], weakest: f32) -> Option<Stage> {
    let mut supports: BTreeMap<Stage, Support> = BTreeMap::new();
    for passage in passages {
        let text = folded(passage.text);
        let prominence = match passage.place {
            0 => HEADLINE_WEIGHT,
            place => HALVING_PLACE / (HALVING_PLACE + place as f32 - 1.0),
        };
        let for_headline: &[_] = if passage.place == 0 {
            &HEADLINE_CUES
        } else {
            &[]
        };
        for cue in CUES.iter().chain(for_headline) {
            for found in cue.phrases.find_iter(text.as_bytes()) {
                let weight = cue.weight * prominence * credence(cue.stage, &text, found.range());
                let support = supports.entry(cue.stage).or_default();
                support.strongest = support.strongest.max(weight);
                support.sum += weight;
            }
        }
    }
    // Of two that are equal, this takes the later stage.
    let (stage, support) = supports
        .iter()
        .max_by(|a, b| a.1.score().total_cmp(&b.1.score()))?;
    if support.score() > weakest {
        Some(*stage)
    } else {
        None
    }
}

fn whole<'a>(sentence: &Sentence<'a>) -> Passage<'a> {
    Passage {
        text: sentence.text,
        place: sentence.place,
    }
}

pub fn of_text(sentences: &[Sentence<'_>]) -> Option<Stage> {
    judge(&sentences.iter().map(whole).collect::<Vec<_>>(), 0.0)
}

/// For an entry that has no phase. A trial of a device may be called "pivotal" or "pilot" instead.
pub fn of_entry(kind: Kind, title: &Sentence<'_>) -> Option<Stage> {
    let stage = judge(&[whole(title)], WEAKEST_FOR_A_CHANGE * HEADLINE_WEIGHT)?;
    let is_trial_stage = [Stage::EarlyTrial, Stage::LateTrial].contains(&stage);
    if kind != Kind::Patent && is_trial_stage {
        Some(stage)
    } else {
        None
    }
}

/// The part of a sentence, between two turns, that holds this span.
fn clause<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    // Only ASCII letters change, so every byte keeps its place.
    let lower = text.to_ascii_lowercase();
    let starts = TURNS
        .iter()
        .filter_map(|turn| lower[..span.start].rfind(turn));
    let ends = TURNS.iter().filter_map(|turn| lower[span.end..].find(turn));
    let end = ends.min().map_or(text.len(), |offset| span.end + offset);
    &text[starts.max().unwrap_or(0)..end]
}

/// By the clauses that name it, and the sentences that go on about it.
pub fn of_technology(
    sentences: &[Sentence<'_>],
    sightings: &[Sighting],
    id: TechnologyId,
) -> Option<Stage> {
    let mut passages = Vec::new();
    for sighting in sightings.iter().filter(|sighting| sighting.id == id) {
        let place = sighting.sentence;
        passages.push(Passage {
            text: clause(sentences[place].text, &sighting.span),
            place,
        });
        let has_other = sightings.iter().any(|other| {
            other.sentence == place + 1 || (other.sentence == place && other.id != id)
        });
        if let Some(next) = sentences.get(place + 1)
            && !has_other
            && next
                .words
                .first()
                .is_some_and(|word| is_among(&word.lower, REFERRING_WORDS))
        {
            passages.push(Passage {
                text: clause(next.text, &(0..0)),
                place: next.place,
            });
        }
    }
    judge(&passages, WEAKEST_FOR_A_CHANGE)
}
