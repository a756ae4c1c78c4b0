//! Reading a record and deciding it.
//!
//! The record on the screen is pinned: a new ranking changes only what follows it. Those that follow are
//! already in hand, so a key never waits for the disk or the ranker.

use super::keymap::Action;
use super::listing::Target;
use super::state::{App, Effect, Scroll, Tone, View};
use super::views::card::Laid;
use crate::app::ranking::Why;
use crate::app::screening::card::Card;
use crate::app::screening::session::{Direction, QueueKind, Reversed, Ruling, ScreeningSession, Shown};
use crate::domain::decision::{Origin, Standing, Verdict};
use crate::domain::ids::RecordId;
use crate::domain::text::{counted, shortened};
use std::cell::RefCell;
use std::collections::VecDeque;

const CARDS_IN_HAND: usize = 2;

pub struct Reader {
    pub card: Card,
    pub scroll: Scroll,
    /// How a decision made here came about.
    pub origin: Origin,
    /// The record as it first came up. A verdict replaces no decision that has appeared since.
    pub shown: Shown,
    first_decision: Standing,
    first_copies: usize,
    pub why: Option<Why>,
    /// The text as it was last wrapped.
    pub laid: RefCell<Option<Laid>>,
}

impl Reader {
    pub fn new(card: Card, origin: Origin) -> Self {
        Self {
            shown: card.shown,
            first_decision: card.decision,
            first_copies: card.copies.len(),
            card,
            scroll: Scroll::default(),
            origin,
            why: None,
            laid: RefCell::default(),
        }
    }

    /// `card` is what has become of `record`.
    pub fn renew(&mut self, record: RecordId, card: Card) {
        if self.shown.record == record && self.card != card {
            self.card = card;
            self.laid = RefCell::default();
        }
    }

    /// What has happened to the record while it was being read.
    pub fn notice(&self) -> Option<String> {
        let card = &self.card;
        let is_linked = card.key != self.shown.record || card.copies.len() > self.first_copies;
        let other = if card.key == self.shown.record {
            card.copies.last().map(|copy| copy.key)
        } else {
            Some(card.key)
        };
        let link = match other {
            Some(other) if is_linked => {
                format!("Record {} was just linked to record {other}. ", self.shown.record)
            }
            _ => String::new(),
        };
        if card.decision != self.first_decision && card.decision.was_read() {
            return Some(format!(
                "{link}It is decided already ({}); another verdict makes a conflict.",
                card.verdicts.join(", ")
            ));
        }
        is_linked.then_some(link)
    }
}

#[derive(Default)]
pub struct Queue {
    pub current: Option<Reader>,
    upcoming: VecDeque<Card>,
    pub pile: QueueKind,
    pub last_decided: Option<RecordId>,
    pub shows_why: bool,
    pub has_been_dealt: bool,
    /// A search is filling the queue behind another screen, so its first record has not been seen.
    pub is_unwatched: bool,
    /// One deal is asked for at a time, so that what the screener holds is always claimed.
    is_dealing: bool,
    wants_deal: bool,
    /// What has left the screen since the deal under way was asked for.
    gone: Vec<RecordId>,
    /// Rises when the hand is thrown in, so that a deal under way is thrown in too.
    round: u64,
}

impl Queue {
    fn show(&mut self, card: Option<Card>) {
        let origin = if self.queue_kind == QueueKind::Unscreened { Origin::Queue } else { Origin::Picked };
        self.current = card.map(|card| Reader::new(card, origin));
    }

    fn pass(&mut self, stories: &[RecordId]) {
        self.upcoming.retain(|card| !stories.contains(&card.key));
        self.gone.extend(stories);
        if self.current.as_ref().is_some_and(|reader| stories.contains(&reader.shown.record)) {
            let next = self.upcoming.pop_front();
            self.show(next);
        }
    }

    pub fn throw_in(&mut self) {
        self.upcoming.clear();
        (self.current, self.round, self.has_been_dealt) = (None, self.round + 1, false);
    }
}

impl App {
    pub fn queue(&mut self) -> Option<&mut Queue> {
        self.session.as_mut().map(|session| &mut session.queue)
    }

    /// Asks for the records that follow, and for any news of the one on the screen.
    pub fn deal(&mut self) {
        let Some(session) = &mut self.session else { return };
        let queue = &mut session.queue;
        queue.wants_deal = queue.is_dealing;
        if std::mem::replace(&mut queue.is_dealing, true) {
            return;
        }
        queue.gone.clear();
        let (showing, round, pile) =
            (queue.current.as_ref().map(|reader| reader.shown.record), queue.round, queue.queue_kind);
        let holds: Vec<_> = showing.into_iter().chain(queue.upcoming.iter().map(|card| card.key)).collect();
        let count = CARDS_IN_HAND + usize::from(showing.is_none());
        session.workers.desk.try_ask(
            move |bench| bench.deal(pile, &holds, showing, count),
            move |app, dealt| app.take_deal(dealt, showing, round),
        );
    }

    /// Starts from the best record there is now, not the best of the first query to return.
    pub fn start_watching(&mut self) {
        let is_showing = matches!(self.stack.last(), Some(View::Queue));
        let Some(queue) = self.queue().filter(|queue| is_showing && queue.is_unwatched) else { return };
        queue.is_unwatched = false;
        queue.throw_in();
        self.desk().inspect(|desk| desk.ask(|bench| bench.desk.forget_place(), |_, ()| {}));
        self.deal();
    }

    fn take_deal(
        &mut self,
        dealt: anyhow::Result<(Option<Card>, Vec<Card>)>,
        asked_at: Option<RecordId>,
        round: u64,
    ) {
        let Some(queue) = self.queue() else { return };
        queue.is_dealing = false;
        match dealt {
            Ok((renewed, hand)) if round == queue.round => {
                queue.has_been_dealt = true;
                match (&mut queue.current, renewed) {
                    (Some(reader), Some(card)) => reader.renew(asked_at.unwrap_or_default(), card),
                    // It was taken back with its import.
                    (Some(reader), None) if Some(reader.shown.record) == asked_at => queue.current = None,
                    _ => {}
                }
                let showing = queue.current.as_ref().map(|reader| reader.card.key);
                queue.upcoming = hand
                    .into_iter()
                    .filter(|card| Some(card.key) != showing && !queue.gone.contains(&card.key))
                    .collect();
                if showing.is_none() {
                    let next = queue.upcoming.pop_front();
                    queue.show(next);
                }
                let wants_deal = queue.wants_deal;
                self.ask_why();
                if wants_deal {
                    self.deal();
                }
            }
            Ok(_) => self.deal(),
            Err(error) if self.session.as_ref().is_some_and(|session| session.write_failure.is_none()) => {
                self.fail(&error)
            }
            Err(_) => {}
        }
    }

    pub fn pick(&mut self, story: RecordId, origin: Origin) {
        let depth = self.stack.len();
        let show = move |app: &mut Self, card| {
            if app.stack.len() == depth {
                app.stack.push(View::Picked(Reader::new(card, origin).into()));
                app.ask_why();
            }
        };
        self.desk().inspect(|desk| desk.ask(move |bench| bench.desk.card(story), show));
    }

    fn readers(&mut self) -> impl Iterator<Item = &mut Reader> {
        let picked = self
            .stack
            .iter_mut()
            .filter_map(|view| if let View::Picked(reader) = view { Some(&mut **reader) } else { None });
        picked.chain(self.session.as_mut().and_then(|session| session.queue.current.as_mut()))
    }

    pub fn reload_picked(&mut self) {
        let (Some(View::Picked(reader)), Some(desk)) = (self.stack.last(), self.desk()) else { return };
        let story = reader.shown.record;
        desk.ask(
            move |bench| bench.desk.card(story),
            move |app, card| app.readers().for_each(|reader| reader.renew(story, card.clone())),
        );
    }

    fn ask_why(&mut self) {
        let (Some(reader), Some(session)) = (self.reader(), &self.session) else { return };
        let story = reader.card.key;
        if reader.why.is_none() && session.queue.shows_why {
            let show = move |app: &mut Self, why: Why| {
                app.readers()
                    .filter(|reader| reader.card.key == story)
                    .for_each(|reader| reader.why = Some(why.clone()))
            };
            session.workers.ranker.ask(move |engine, review| engine.why(review, story), show);
        }
    }

    pub fn toggle_why(&mut self) {
        self.queue().into_iter().for_each(|queue| queue.shows_why = !queue.shows_why);
        self.reader().inspect(|reader| reader.scroll.top.set(0));
        self.ask_why();
    }

    /// `key` is which of the action's keys was pressed.
    pub fn decide(&mut self, action: Action, key: usize) {
        let (Some(session), Some(Target::Story(story))) = (&self.session, self.subject()) else { return };
        let (verdict, reason) = match action {
            Action::Include => (Some(Verdict::Include), String::new()),
            Action::Maybe => (Some(Verdict::Maybe), String::new()),
            Action::Clear => (None, String::new()),
            Action::Reason => match session.snapshot.settings.reasons.get(key) {
                Some(reason) => (Some(Verdict::Exclude), reason.clone()),
                None => {
                    return self.say(
                        Tone::Bad,
                        format!(
                            "That key has no reason yet; {} edits the reasons.",
                            self.keymap.key(Action::Criteria)
                        ),
                    );
                }
            },
            _ => (Some(Verdict::Exclude), String::new()),
        };
        let origin = match self.stack.last() {
            Some(View::Listing(listing)) => listing.source.origin(),
            _ => self.reader().map_or(Origin::Picked, |reader| reader.origin),
        };
        let marked = self.marked();
        let shown: Vec<Shown> = match (self.reader(), self.stack.last()) {
            (Some(reader), _) => vec![reader.shown],
            (_, Some(View::Listing(listing))) if marked.is_empty() => listing.shown(&[story]),
            (_, Some(View::Listing(listing))) => listing.shown(&marked),
            _ => return,
        };
        let ruling =
            Ruling { stories: shown.iter().map(|shown| shown.record).collect(), verdict, reason, origin };
        if ruling.stories.is_empty() {
            return;
        } else if marked.is_empty() {
            return self.rule(ruling, shown);
        }
        let question = format!(
            "{} {}? One undo takes it all back.",
            verdict.map_or("clear", Into::into),
            counted(shown.len(), "marked record")
        );
        self.confirm(
            format!("Do you want to {}", question.replace("maybe", "say maybe to")),
            "decide them",
            move |app| {
                app.listing().into_iter().for_each(|listing| listing.marked.clear());
                app.rule(Ruling { origin: Origin::Bulk, ..ruling }, shown);
            },
        );
    }

    fn rule(&mut self, ruling: Ruling, shown: Vec<Shown>) {
        let (first, count) = (ruling.stories[0], ruling.stories.len());
        let word = match (ruling.verdict, ruling.reason.as_str()) {
            (Some(Verdict::Include), _) => "Included".to_owned(),
            (Some(Verdict::Exclude), "") => "Excluded".to_owned(),
            (Some(Verdict::Exclude), reason) => format!("Excluded ({reason})"),
            (Some(_), _) => "Maybe".to_owned(),
            (None, _) => "Cleared".to_owned(),
        };
        let tone = if ruling.verdict == Some(Verdict::Include) { Tone::Good } else { Tone::Brief };
        let puts_off = ruling.verdict == Some(Verdict::Maybe)
            && self.queue().is_some_and(|queue| queue.queue_kind == QueueKind::Maybes);
        if let Some(queue) = self.queue().filter(|_| ruling.verdict.is_some()) {
            queue.pass(&ruling.stories);
            queue.last_decided = Some(first);
        }
        match self.stack.last_mut() {
            Some(View::Picked(_)) => drop(self.stack.pop()),
            Some(View::Listing(listing)) if count == 1 => listing.advance(),
            _ => {}
        }
        self.say(Tone::Plain, format!("{word}, saving…"));
        let write = move |bench: &mut super::workers::session::Bench| {
            let decided = bench.desk.decide_shown(&ruling, &shown)?;
            if puts_off {
                bench.desk.put_off(first);
            }
            Ok((decided, bench.desk.card(first).unwrap_or_default()))
        };
        self.write(write, move |app, (decided, card)| {
            if decided.needs_attention() {
                return app.note(Tone::Bad, format!("{word}, saved.{decided}"));
            }
            let what = if count == 1 { shortened(&card.title, 200) } else { counted(count, "record") };
            let vote = card
                .vote
                .filter(|_| count == 1)
                .map(|shown| format!(" (LLM: {})", shown.vote.answer))
                .unwrap_or_default();
            app.say(tone, format!("{word}, saved{vote}: {what}"));
        });
    }

    pub fn skip(&mut self) {
        let Some(story) = self.reader().map(|reader| reader.shown.record) else { return };
        if let Some(queue) = self.queue() {
            queue.pass(&[story]);
        }
        let put_off = move |bench: &mut super::workers::session::Bench| {
            bench.desk.skip(story)?;
            bench.publish();
            Ok(())
        };
        self.write(put_off, |app, ()| app.say(Tone::Plain, "Skipped; it comes back at the end."));
    }

    /// Undoes or redoes something. A record that returns to the queue is shown again.
    pub fn reverse(
        &mut self,
        prefix: &'static str,
        how: fn(&mut ScreeningSession) -> anyhow::Result<Option<Reversed>>,
    ) {
        let reverse = move |bench: &mut super::workers::session::Bench| {
            let Some(reversed) = how(&mut bench.desk)? else { return Ok(None) };
            bench.publish();
            let card = reversed.single_verdict().and_then(|(record, _)| bench.desk.card(record).ok());
            Ok(Some((reversed, card)))
        };
        self.write(reverse, move |app, result| {
            let Some((reversed, card)) = result else {
                return app.say(Tone::Plain, "There is nothing more to undo or redo.");
            };
            app.say(Tone::Plain, format!("{prefix}{reversed}"));
            let in_queue = matches!(app.stack.last(), Some(View::Queue));
            let Some(queue) = app.queue() else { return };
            let (Some((record, origin)), Some(card)) = (reversed.single_verdict(), card) else { return };
            if reversed.direction == Direction::Redo {
                queue.pass(&[record]);
            } else if in_queue || origin == Origin::Queue {
                queue.throw_in();
                let origin = if origin == Origin::Queue { origin } else { Origin::Picked };
                queue.current = Some(Reader::new(card, origin));
            }
        });
    }

    pub fn switch_pile(&mut self) {
        let Some(queue) = self.queue() else { return };
        queue.queue_kind =
            if queue.queue_kind == QueueKind::Unscreened { QueueKind::Maybes } else { QueueKind::Unscreened };
        queue.throw_in();
        self.deal();
    }

    pub fn next_match(&mut self) {
        let Some(reader) = self.reader() else { return };
        let lines = reader.laid.borrow().as_ref().map(|laid| laid.matches.clone()).unwrap_or_default();
        let Some(&first) = lines.first() else {
            return self.say(Tone::Plain, "No highlighted term is in this text.");
        };
        let (top, page) = (reader.scroll.top.get(), reader.scroll.page.get());
        // The first one that is not on the screen yet, a little below the top so that its sentence shows.
        let next = lines.iter().copied().find(|&line| line >= top + page);
        reader.scroll.top.set(next.unwrap_or(first).saturating_sub(2));
        if next.is_none() {
            self.say(Tone::Plain, "No more matches below; this is the first.");
        }
    }

    pub fn copy_address(&mut self) {
        match self.reader().map(|reader| reader.card.address.clone()).filter(|address| !address.is_empty()) {
            Some(address) => {
                let hint = "It was sent to the clipboard. If it did not arrive, select it above; in tmux, `set -g set-clipboard on` lets it through.";
                self.show_page("Address", format!("{address}\n\n{hint}"));
                self.effects.push(Effect::Copy(address));
            }
            None => self.say(Tone::Plain, "This record has no address."),
        }
    }
}
