//! A person's say on duplicates.

use crate::app::project::review::Review;
use crate::app::screening::card::Fact;
use crate::app::screening::session::ScreeningSession;
use crate::domain::decision::{Decision, Origin, Standing};
use crate::domain::fields::Field;
use crate::domain::groups::Pair;
use crate::domain::ids::RecordId;
use crate::store::{Action, By, Change};
use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct PairRow {
    pub pair: Pair,
    pub why: &'static str,
    pub title: String,
}

fn rows(
    review: &Review,
    pairs: impl Iterator<Item = (Pair, &'static str)>,
) -> Result<Vec<PairRow>> {
    let listings: FxHashMap<_, _> = review.project.listings_since(0)?.into_iter().collect();
    Ok(pairs
        .map(|(pair, why)| PairRow {
            pair,
            why,
            title: listings
                .get(&pair.1)
                .map(|listing| listing.title.clone())
                .unwrap_or_default(),
        })
        .collect())
}

/// The pairs that may be one, and that nobody has ruled on.
pub fn doubtful(review: &Review) -> Result<Vec<PairRow>> {
    let stories = |Pair(a, b)| Pair::new(review.groups.kept(a), review.groups.kept(b));
    let mut settled: FxHashSet<_> = review
        .project
        .ruled(false)?
        .into_iter()
        .map(stories)
        .collect();
    let is_open = |&(pair, _): &(Pair, _)| {
        stories(pair).0 != stories(pair).1 && settled.insert(stories(pair))
    };
    rows(
        review,
        review
            .project
            .matches()?
            .into_iter()
            .filter(is_open)
            .map(|(pair, rule)| (pair, rule.label())),
    )
}

/// Each copy with its story's kept record.
pub fn linked(review: &Review) -> Result<Vec<PairRow>> {
    let certain = review
        .project
        .matches()?
        .into_iter()
        .filter(|(_, rule)| rule.is_certain());
    let rules: FxHashMap<_, _> = certain
        .flat_map(|(Pair(a, b), rule)| [(a, rule), (b, rule)])
        .collect();
    let pairs = review.records.iter().flat_map(|&story| {
        review
            .groups
            .copies(story)
            .iter()
            .map(move |&copy| Pair(story, copy))
    });
    rows(
        review,
        pairs.map(|pair| {
            (
                pair,
                rules
                    .get(&pair.1)
                    .map_or("linked by hand", |rule| rule.label()),
            )
        }),
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Likeness {
    Linked,
    Separate,
}

/// Says that two records are one, or are not. It outranks the rules, now and later.
pub fn judge(session: &mut ScreeningSession, pair: Pair, likeness: Likeness) -> Result<()> {
    let same = likeness == Likeness::Linked;
    if pair.0 == pair.1 {
        bail!("name two different records");
    }
    session.act(|session| {
        let review = &session.review;
        let kept = Pair::new(review.kept_record(pair.0)?, review.kept_record(pair.1)?);
        let action = review
            .project
            .begin_action(&Action::new(&review.reviewer, Origin::Automation))?;
        let implied = if same {
            separations_between(review, kept)?
        } else {
            ties_of_newer(review, pair)?
        };
        for pair in implied.into_iter().chain([pair]) {
            review
                .project
                .rule_on(pair, same, &review.reviewer, By::Action(action))?;
        }
        if same {
            review
                .project
                .add_decisions(action, &restored_by_link(review, kept))?;
        }
        Ok(())
    })
}

/// Earlier separations that would keep two groups apart.
fn separations_between(review: &Review, kept: Pair) -> Result<Vec<Pair>> {
    let mut separations = review.project.ruled(false)?;
    separations
        .retain(|old| Pair::new(review.groups.kept(old.0), review.groups.kept(old.1)) == kept);
    Ok(separations)
}

/// The newer record of a linked pair leaves the whole group, with whatever a person linked to it.
fn ties_of_newer(review: &Review, Pair(older, newer): Pair) -> Result<Vec<Pair>> {
    if review.groups.kept(older) != review.groups.kept(newer) {
        return Ok(Vec::new());
    }
    let by_hand = review.project.ruled(true)?;
    let others = review
        .groups
        .members(newer)
        .filter(|&member| member != newer);
    Ok(others
        .map(|member| Pair::new(member, newer))
        .filter(|tie| !by_hand.contains(tie))
        .collect())
}

/// A record that needs reading must not follow its copy out of the queue.
fn restored_by_link(review: &Review, kept: Pair) -> Vec<Change> {
    let set_aside = match [kept.0, kept.1].map(|record| review.standing(record)) {
        [Standing::SetAside, Standing::Unscreened] => kept.0,
        [Standing::Unscreened, Standing::SetAside] => kept.1,
        _ => return Vec::new(),
    };
    let cleared = |old: &Decision| Change {
        record: old.record,
        verdict: None,
        reason: String::new(),
    };
    review.ledger.in_force(set_aside).map(cleared).collect()
}

/// One record of a pair, as it is set beside the other.
#[derive(Clone, Debug)]
pub struct Side {
    pub key: RecordId,
    pub decision: Standing,
    pub title: String,
    pub facts: Vec<Fact>,
    pub text: String,
}

/// What tells citations apart, besides the title, the text and the facts.
const COMPARED: [Field; 8] = [
    Field::Outlet,
    Field::Date,
    Field::Authors,
    Field::Volume,
    Field::Issue,
    Field::Pages,
    Field::Doi,
    Field::Url,
];

pub fn sides(review: &Review, pair: Pair) -> Result<[Side; 2]> {
    Ok([side(review, pair.0)?, side(review, pair.1)?])
}

fn side(review: &Review, key: RecordId) -> Result<Side> {
    let document = review.project.document(key)?.unwrap_or_default();
    let record = &document.record;
    let mut facts: Vec<_> = COMPARED
        .iter()
        .map(|&field| Fact {
            name: field.label(),
            value: record.get(field).into_owned(),
        })
        .collect();
    facts.retain(|fact| !fact.value.is_empty());
    facts.extend(Fact::all_of(record));
    Ok(Side {
        key,
        decision: review.standing(review.groups.kept(key)),
        title: record.heading().to_owned(),
        facts,
        text: document.body().to_owned(),
    })
}
