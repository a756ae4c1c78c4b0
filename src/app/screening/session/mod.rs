//! Screening: dealing records to a screener, and writing down what they say.

mod annotating;
mod deciding;
mod undoing;

pub use annotating::Annotation;
pub use deciding::{Decided, Ruling, Shown};
pub use undoing::{Direction, Reversed};

use crate::app::project::indexing::index_changes;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::app::screening::card::Card;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::store::Place;
use anyhow::{Result, bail};
use std::sync::Arc;

/// Which records come up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum QueueKind {
    #[default]
    Queue,
    Maybes,
}

/// A record that was put off until the rest are done.
#[derive(Clone, Copy)]
struct Skip {
    record: RecordId,
    /// The screener's last action at the time, which places the skip among what can be undone.
    after_action: Option<i64>,
}

pub struct ScreeningSession {
    pub review: Review,
    pub ranking: Arc<Ranking>,
    pub pile: QueueKind,
    skips: Vec<Skip>,
    undone_skips: Vec<Skip>,
    /// Maybes that were left as maybes in this sitting.
    put_off: Vec<RecordId>,
    /// Which way the last call went, if it changed anything. New work counts as a redo.
    last_done: Option<Direction>,
    claimed: Vec<RecordId>,
}

impl ScreeningSession {
    pub fn new(review: Review) -> Result<Self> {
        Ok(Self {
            ranking: Arc::new(Ranking::saved(&review)?),
            review,
            pile: QueueKind::default(),
            skips: Vec::new(),
            undone_skips: Vec::new(),
            put_off: Vec::new(),
            last_done: None,
            claimed: Vec::new(),
        })
    }

    fn is_waiting(&self, story: RecordId) -> bool {
        let wanted =
            if self.queue_kind == QueueKind::Maybes { Standing::Maybe } else { Standing::Unscreened };
        self.review.is_kept(story) && self.review.standing(story) == wanted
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
        let is_same_place =
            self.queue_kind != QueueKind::Unscreened || place.record == showing.or(hand.first().copied());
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
            if self.queue_kind == QueueKind::Unscreened {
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
        let later = self.left_for_later();
        let order = fresh.filter(|story| !later.contains(story)).chain(later.iter().copied());
        Ok(order
            .filter(|&story| Some(story) != showing && self.is_waiting(story) && !is_taken(story))
            .take(count)
            .collect())
    }

    pub fn skip(&mut self, record: RecordId) -> Result<()> {
        self.last_done = None;
        let after_action = self.review.project.action_to_undo(&self.review.reviewer)?;
        self.skips.push(Skip { record, after_action });
        self.undone_skips.clear();
        self.last_done = Some(Direction::Redo);
        Ok(())
    }

    /// Sends a maybe to the end of the maybes.
    pub fn put_off(&mut self, record: RecordId) {
        self.put_off.push(record);
    }

    /// Each once, the one put off last at the end.
    fn left_for_later(&self) -> Vec<RecordId> {
        let mut later = Vec::new();
        for record in self.put_off.iter().copied().chain(self.skips.iter().map(|skip| skip.record)) {
            later.retain(|&other| other != record);
            later.push(record);
        }
        later
    }

    fn is_skipped(&self, record: RecordId) -> bool {
        self.skips.iter().any(|skip| skip.record == record)
    }

    pub fn skipped_count(&self) -> usize {
        let is_open = |&record: &RecordId| {
            self.review.is_kept(record) && self.review.standing(record) == Standing::Unscreened
        };
        self.left_for_later().into_iter().filter(is_open).count()
    }

    /// Does new work in one transaction, with a view that holds all that others have done up to then.
    pub(super) fn act<T>(&mut self, work: impl Fn(&Self) -> Result<T>) -> Result<T> {
        self.last_done = None;
        loop {
            self.review.refresh()?;
            let done = self
                .review
                .project
                .write(|| if self.review.is_behind_on_work()? { Ok(None) } else { work(self).map(Some) })?;
            if let Some(value) = done {
                self.undone_skips.clear();
                self.last_done = Some(Direction::Redo);
                self.catch_up();
                return Ok(value);
            }
        }
    }

    /// What was written is safe whether or not it can be read back just now.
    fn catch_up(&mut self) {
        let _ = self.review.refresh();
    }

    /// After a change of text. If the file is busy, the next change or opening does it instead.
    fn match_again(&mut self) -> Result<()> {
        match index_changes(&self.review.project, &Job::silent()) {
            Err(error) if !error.is::<crate::store::StoreError>() => return Err(error),
            _ => self.catch_up(),
        }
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
        self.review.project.read(|| Card::new(&self.review, self.review.kept_record(story)?))
    }
}

impl Drop for ScreeningSession {
    fn drop(&mut self) {
        // Claims that stay behind lapse when this process ends.
        if !self.claimed.is_empty() {
            let _ = self.review.project.claim(&self.review.reviewer, &[]);
        }
    }
}
