//! Screening: dealing records to a screener, and writing down what they say.

use super::card::Card;
use super::ranking::Ranking;
use super::review::Review;
use crate::domain::decision::{Origin, Standing, Verdict};
use crate::domain::ids::RecordId;
use crate::domain::record::{FullText, TextStatus};
use crate::domain::text::{clean_line, clean_text, first_chars};
use crate::formats::article::MAX_TEXT_CHARS;
use crate::store::{Action, Change, Note, Place};
use anyhow::{Result, bail};
use serde::Serialize;
use std::sync::Arc;

/// Which records come up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pile {
    #[default]
    Queue,
    Maybes,
}

/// A verdict on some stories. It names them, so it can never land on whatever is at some position by then.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub stories: Vec<RecordId>,
    pub verdict: Option<Verdict>,
    pub reason: String,
    pub origin: Origin,
}

#[derive(Clone, Debug, Serialize)]
pub struct Undone {
    pub stories: Vec<RecordId>,
    pub verdict: Option<Verdict>,
    pub origin: Origin,
}

impl std::fmt::Display for Undone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let what = if let [only] = self.stories[..] {
            format!("record {only}")
        } else {
            format!("{} records", self.stories.len())
        };
        write!(f, "Undone: {} for {what}.", self.verdict.map_or("clearing", Into::into))
    }
}

pub struct Desk {
    pub review: Review,
    pub ranking: Arc<Ranking>,
    pub pile: Pile,
    /// Put off until the rest are done, in this order.
    pub skipped: Vec<RecordId>,
    claimed: Vec<RecordId>,
}

impl Desk {
    pub fn new(review: Review) -> Result<Self> {
        Ok(Self {
            ranking: Arc::new(Ranking::saved(&review)?),
            review,
            pile: Pile::default(),
            skipped: Vec::new(),
            claimed: Vec::new(),
        })
    }

    fn is_waiting(&self, story: RecordId) -> bool {
        let wanted = if self.pile == Pile::Maybes { Standing::Maybe } else { Standing::Unscreened };
        self.review.is_story(story) && self.review.standing(story) == wanted
    }

    /// The next `count` stories after those that the screener `holds`, the first of which is on the screen.
    /// They are claimed, so that no other session is dealt them.
    pub fn deal(
        &mut self,
        holds: &[RecordId],
        showing: Option<RecordId>,
        count: usize,
    ) -> Result<Vec<RecordId>> {
        self.review.refresh()?;
        let hand = self.next(showing, count)?;
        let place = self.review.project.place(&self.review.reviewer)?;
        let is_same_place = self.pile != Pile::Queue || place.record == showing.or(hand.first().copied());
        if is_same_place && hand.iter().all(|story| self.claimed.contains(story)) {
            return Ok(hand);
        }
        let (project, reviewer) = (&self.review.project, &self.review.reviewer);
        let (hand, claims) = project.write(|| {
            // Chosen again under the lock, in case another screener has just taken or decided one.
            let decided = project
                .decisions_from(self.review.next_action())?
                .into_iter()
                .filter(|decision| self.review.may_see(decision));
            let decided: Vec<_> = decided.map(|decision| self.review.groups.kept(decision.record)).collect();
            let hand: Vec<_> = self
                .next(showing, count + decided.len())?
                .into_iter()
                .filter(|story| !decided.contains(story))
                .take(count)
                .collect();
            let claims = [holds, &hand].concat();
            project.claim(reviewer, &claims)?;
            if self.pile == Pile::Queue {
                project.set_place(reviewer, &Place { record: showing.or(hand.first().copied()), ..place })?;
            }
            anyhow::Ok((hand, claims))
        })?;
        self.claimed = claims;
        Ok(hand)
    }

    pub fn forget_place(&self) -> Result<()> {
        let Review { project, reviewer, focus_tag, .. } = &self.review;
        Ok(project.set_place(reviewer, &Place { record: None, focus_tag: focus_tag.clone() })?)
    }

    fn next(&self, showing: Option<RecordId>, count: usize) -> Result<Vec<RecordId>> {
        let (review, project) = (&self.review, &self.review.project);
        let taken = project.claimed_by_others(review.only_own())?;
        let is_taken = |story| review.groups.members(story).any(|member| taken.contains(&member));
        let left_at = project.place(&review.reviewer)?.record.filter(|_| showing.is_none());
        let fresh =
            left_at.into_iter().chain(self.ranking.order(review).filter(|&story| Some(story) != left_at));
        let order = fresh.filter(|story| !self.skipped.contains(story)).chain(self.skipped.iter().copied());
        Ok(order
            .filter(|&story| Some(story) != showing && self.is_waiting(story) && !is_taken(story))
            .take(count)
            .collect())
    }

    pub fn skip(&mut self, story: RecordId) {
        self.skipped.retain(|&other| other != story);
        self.skipped.push(story);
    }

    pub fn skipped_count(&self) -> usize {
        self.skipped.iter().filter(|&&story| self.review.standing(story) == Standing::Unscreened).count()
    }

    /// Returns once the ruling is on disk.
    pub fn decide(&mut self, ruling: &Ruling) -> Result<()> {
        self.review.refresh()?;
        let review = &self.review;
        let mut changes = Vec::new();
        let mut overrules = false;
        for &shown in &ruling.stories {
            let in_force: Vec<_> = review.ledger.in_force(review.story_of(shown)?).collect();
            overrules |= in_force.iter().any(|decision| {
                // Any verdict outranks automation, and one that agrees is a second opinion.
                let stands_against = decision.verdict != ruling.verdict
                    && (decision.origin != Origin::Automation || ruling.verdict.is_none());
                stands_against
                    && (decision.reviewer != review.reviewer || decision.origin == Origin::Resolution)
            });
            // The screener's earlier word on a copy would otherwise stand against this one.
            let copies = in_force
                .iter()
                .filter(|decision| decision.reviewer == review.reviewer)
                .map(|decision| decision.record);
            let change =
                |record| Change { record, verdict: ruling.verdict, reason: clean_line(&ruling.reason) };
            changes.extend([shown].into_iter().chain(copies).map(change));
        }
        let is_drawn =
            review.focus_tag.is_none() && !ruling.stories.iter().any(|story| self.skipped.contains(story));
        let origin = match ruling.origin {
            Origin::Queue if !is_drawn => Origin::Picked,
            // In the queue or in bulk, nobody else's decision was in sight, so a disagreement is a conflict.
            Origin::Picked if overrules => Origin::Resolution,
            Origin::Bulk if overrules && ruling.verdict.is_none() => Origin::Resolution,
            origin => origin,
        };
        let ranker = format!("{} (embedding model: {})", review.settings.ranker, review.settings.model);
        let (newest_record, on_headlines) = (self.ranking.newest, self.ranking.on_headlines);
        review.project.append(
            &Action { ranker: &ranker, newest_record, on_headlines, ..Action::new(&review.reviewer, origin) },
            &changes,
        )?;
        self.catch_up();
        Ok(())
    }

    /// Refuses to settle what nobody has disagreed on.
    pub fn check_disputed(&self, stories: &[RecordId]) -> Result<()> {
        let ledger = self.review.whole_ledger()?;
        for &key in stories {
            let story = self.review.story_of(key)?;
            let was_settled = ledger.in_force(story).any(|decision| decision.origin == Origin::Resolution);
            if ledger.standing(story) != Standing::Conflict && !was_settled {
                bail!(
                    "record {key} has no conflict to settle; leave out --resolve to give your own decision"
                );
            }
        }
        Ok(())
    }

    /// What was written is safe whether or not it can be read back just now.
    fn catch_up(&mut self) {
        let _ = self.review.refresh();
    }

    /// Cancels the screener's last action, from this session or an earlier one.
    pub fn undo(&mut self) -> Result<Option<Undone>> {
        let (project, review) = (&self.review.project, &self.review);
        let undone = project.write(|| {
            let Some(action) = project.last_action(&review.reviewer)? else { return anyhow::Ok(None) };
            let decisions: Vec<_> = project
                .decisions_from(action)?
                .into_iter()
                .take_while(|decision| decision.action == action)
                .collect();
            project.undo(action, &review.reviewer)?;
            let mut stories: Vec<_> =
                decisions.iter().map(|decision| review.groups.kept(decision.record)).collect();
            stories.sort_unstable();
            stories.dedup();
            Ok(decisions.first().map(|first| Undone {
                stories,
                verdict: first.verdict,
                origin: first.origin,
            }))
        })?;
        self.catch_up();
        Ok(undone)
    }

    pub fn set_note(&mut self, story: RecordId, text: &str) -> Result<()> {
        let (review, project) = (&self.review, &self.review.project);
        let note = |record, text| Note { record, reviewer: review.reviewer.clone(), text };
        // The editor showed the screener's notes on all the copies as one text.
        let on_copies = review
            .annotations
            .notes_on(story)
            .iter()
            .filter(|note| note.reviewer == review.reviewer && note.record != story);
        let mut notes =
            on_copies.map(|old| note(old.record, String::new())).chain([note(story, clean_text(text))]);
        project.write(|| notes.try_for_each(|note| project.set_note(&note, None)))?;
        self.catch_up();
        Ok(())
    }

    pub fn change_tags(&mut self, stories: &[RecordId], add: &[String], remove: &[String]) -> Result<()> {
        let (review, project) = (&self.review, &self.review.project);
        project.write(|| {
            for &story in stories {
                for (member, tag) in review
                    .groups
                    .members(story)
                    .flat_map(|member| remove.iter().map(move |tag| (member, tag)))
                {
                    project.remove_tag(member, review.only_own(), tag)?;
                }
                add.iter().try_for_each(|tag| project.add_tag(story, &review.reviewer, tag, None))?;
            }
            anyhow::Ok(())
        })?;
        self.catch_up();
        Ok(())
    }

    /// Stores the text of an article that could not be scraped.
    pub fn set_text(&mut self, story: RecordId, text: &str) -> Result<()> {
        let body = clean_text(first_chars(text, MAX_TEXT_CHARS));
        if body.is_empty() {
            bail!("the text is empty, so the record was left as it was");
        }
        let text = FullText {
            status: TextStatus::Full,
            body,
            detail: format!("{} {}", FullText::SUPPLIED_BY, self.review.reviewer),
            ..FullText::default()
        };
        self.review.project.change_record(story, |document| document.text = text)?;
        super::settle::settle(&self.review.project, &super::job::Job::silent())?;
        self.catch_up();
        Ok(())
    }

    /// Ranks this screener's queue towards a tag, or with `None` towards the includes again.
    pub fn focus(&mut self, tag: Option<String>) -> Result<()> {
        let review = &self.review;
        if let Some(tag) = tag.as_ref().filter(|tag| {
            !review.annotations.tags.keys().any(|&story| review.annotations.has_tag(story, tag))
        }) {
            bail!("no record has the tag \"{tag}\"; tag a few examples first");
        }
        if review.focus_tag != tag {
            review.project.set_place(&review.reviewer, &Place { record: None, focus_tag: tag })?;
        }
        self.review.refresh().map(drop)
    }

    pub fn card(&self, story: RecordId) -> Result<Card> {
        self.review.project.read(|| Card::new(&self.review, self.review.story_of(story)?))
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        // Claims that stay behind lapse when this process ends.
        if !self.claimed.is_empty() {
            let _ = self.review.project.claim(&self.review.reviewer, &[]);
        }
    }
}
