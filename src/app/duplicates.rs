//! A person's say on duplicates.

use super::card::source_line;
use super::review::Review;
use super::table::Tabular;
use crate::domain::decision::{Origin, Standing};
use crate::domain::groups::Pair;
use crate::domain::ids::RecordId;
use crate::store::{Action, Change};
use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct PairRow {
    pub pair: Pair,
    pub why: &'static str,
    pub title: String,
}

impl Tabular for PairRow {
    const HEADER: &[&str] = &["Keys", "Why", "Title"];

    fn cells(&self) -> Vec<String> {
        vec![format!("{} {}", self.pair.0, self.pair.1), self.why.into(), self.title.clone()]
    }
}

fn rows(review: &Review, pairs: impl Iterator<Item = (Pair, &'static str)>) -> Result<Vec<PairRow>> {
    let listings: FxHashMap<_, _> = review.project.listings_since(0)?.into_iter().collect();
    Ok(pairs
        .map(|(pair, why)| PairRow {
            pair,
            why,
            title: listings.get(&pair.1).map(|listing| listing.title.clone()).unwrap_or_default(),
        })
        .collect())
}

/// The pairs that may be one, and that nobody has ruled on.
pub fn doubtful(review: &Review) -> Result<Vec<PairRow>> {
    let stories = |Pair(a, b)| Pair::new(review.groups.kept(a), review.groups.kept(b));
    let mut settled: FxHashSet<_> = review.project.ruled(false)?.into_iter().map(stories).collect();
    let is_open =
        |&(pair, _): &(Pair, _)| stories(pair).0 != stories(pair).1 && settled.insert(stories(pair));
    rows(
        review,
        review.project.matches()?.into_iter().filter(is_open).map(|(pair, rule)| (pair, rule.label())),
    )
}

/// Each copy with its story's kept record.
pub fn linked(review: &Review) -> Result<Vec<PairRow>> {
    let certain = review.project.matches()?.into_iter().filter(|(_, rule)| rule.is_certain());
    let rules: FxHashMap<_, _> = certain.flat_map(|(Pair(a, b), rule)| [(a, rule), (b, rule)]).collect();
    let pairs = review
        .stories
        .iter()
        .flat_map(|&story| review.groups.copies(story).iter().map(move |&copy| Pair(story, copy)));
    rows(review, pairs.map(|pair| (pair, rules.get(&pair.1).map_or("linked by hand", |rule| rule.label()))))
}

/// Says that two records are one, or are not. It outranks the rules, now and later.
pub fn rule(review: &mut Review, pair: Pair, same: bool) -> Result<()> {
    review.refresh()?;
    let (project, groups, Pair(a, b)) = (&review.project, &review.groups, pair);
    let stories = Pair::new(review.story_of(a)?, review.story_of(b)?);
    if a == b {
        bail!("name two different records");
    }
    let pairs: Vec<Pair> = match (same, stories.0 == stories.1) {
        // Earlier separations between the two stories would keep them apart.
        (true, _) => project
            .ruled(false)?
            .into_iter()
            .filter(|old| Pair::new(groups.kept(old.0), groups.kept(old.1)) == stories)
            .collect(),
        // The newer record leaves the whole group, with whatever a person linked to it.
        (false, true) => {
            let by_hand = project.ruled(true)?;
            let others = groups.members(b).filter(|&member| member != b).map(|member| Pair::new(member, b));
            others.filter(|other| !by_hand.contains(other)).collect()
        }
        (false, false) => Vec::new(),
    };
    // A record that needs reading must not follow its copy out of the queue.
    let (ledger, both) = (&review.ledger, [stories.0, stories.1]);
    let needs_reading = same && both.iter().any(|&story| ledger.standing(story) == Standing::Unscreened);
    let set_aside: Vec<_> = both
        .into_iter()
        .filter(|&story| needs_reading && ledger.standing(story) == Standing::SetAside)
        .flat_map(|story| ledger.in_force(story))
        .collect();
    project.write(|| {
        set_aside.iter().try_for_each(|old| {
            let cleared = Change { record: old.record, verdict: None, reason: String::new() };
            project.append(&Action::new(&old.reviewer, Origin::Automation), &[cleared])
        })?;
        pairs.into_iter().chain([pair]).try_for_each(|pair| project.rule_on(pair, same, &review.reviewer))
    })?;
    review.refresh().map(drop)
}

/// One record of a pair, as it is set beside the other.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Side {
    pub title: String,
    pub facts: Vec<String>,
    pub text: String,
}

pub fn side(review: &Review, id: RecordId) -> Result<Side> {
    let document = review.project.document(id)?.unwrap_or_default();
    let (record, details) = (&document.record, &document.record.details);
    let place = [
        ("vol. ", &details.volume),
        ("no. ", &details.issue),
        ("pp. ", &details.pages),
        ("doi ", &record.doi),
    ];
    let place = place
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name}{value}"))
        .collect::<Vec<_>>()
        .join(", ");
    let decision = format!("Record {id}, {}", review.standing(review.groups.kept(id)));
    let facts = [source_line(record), place, record.url.clone(), decision]
        .into_iter()
        .filter(|fact| !fact.is_empty())
        .collect();
    Ok(Side { title: record.heading().to_owned(), facts, text: document.body().to_owned() })
}
