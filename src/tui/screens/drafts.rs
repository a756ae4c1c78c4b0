//! An LLM's drafts for the table. Each waits for a key.

pub mod asking;

use super::parts::form_screen::FormScreen;
use super::parts::loaded_table::LoadedTable;
use super::parts::technology_forms::{name_input, value_input};
use super::record;
use crate::app::screening::session::DecidedIn;
use crate::app::technologies::drafts::{self, WaitingDraft};
use crate::domain::ids::DraftId;
use crate::domain::text::counted;
use crate::present::drafts::details;
use crate::tui::context::{Context, Entry, Flow, FooterKey, Opener, Screen, TECHNOLOGIES_TAB};
use crate::tui::keys::common::{DOWN, MOVES, OPEN, TOP, UNDO};
use crate::tui::keys::{Command, Group, Guarded, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, inside, take_bottom};
use crate::tui::widgets::form::Form;
use crate::tui::widgets::text::plain;
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;
use rustc_hash::FxHashSet;

/// Room for the longest quotation at 80 columns, with the value and the record.
const DETAILS_HEIGHT: u16 = 10;

const LIST: Command =
    Command::new("drafts", "", "An LLM's drafts for the table").in_group(Group::Technologies);
const ASK: Command =
    Command::new("ask-for-drafts", "r", "Request drafts from the LLM").in_footer("request");
// A held key must not settle drafts that were never read.
const ACCEPT: Command = Command::new("accept-draft", "y", "Accept this draft")
    .in_footer("accept")
    .guarded(Guarded::Reversal);
const REJECT: Command = Command::new("reject-draft", "n", "Reject this draft")
    .in_footer("reject")
    .guarded(Guarded::Reversal);
const EDIT: Command =
    Command::new("edit-draft", "e", "Change this draft, and accept it").in_footer("edit");

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(LIST, open).under(TECHNOLOGIES_TAB, "Drafts")],
    commands: &[&[ACCEPT, EDIT, REJECT, ASK, OPEN], MOVES],
};

fn open(cx: &mut Context) -> Result<()> {
    let waiting = LoadedTable::new(cx, |session| drafts::waiting(&session.review));
    cx.go_to(Drafts {
        waiting,
        seen: FxHashSet::default(),
    });
    Ok(())
}

fn edit_form(draft: &WaitingDraft, cx: &mut Context) {
    let scheme = &cx.snapshot.settings.technologies;
    let input = match draft.field.as_ref().and_then(|id| scheme.field(id)) {
        Some(field) => value_input(field, &draft.text, &[], cx),
        None => name_input("Name", &draft.text).suggesting(cx.snapshot.in_use.names.clone()),
    };
    let mut form = Form::default();
    let text = form.add(input);
    let id = draft.id;
    let title = format!("Accept for {}", draft.technology);
    cx.open(FormScreen::new(title, form, move |form, cx| {
        let typed = form.get(&text)?;
        cx.write(move |session| Ok(Saved::saying(drafts::accept_as(session, id, &typed)?)));
        Ok(())
    }));
}

struct Drafts {
    waiting: LoadedTable<WaitingDraft>,
    /// Those that have been listed here at any time.
    seen: FxHashSet<DraftId>,
}

impl Drafts {
    /// After an undo, the next key must apply to the draft that has come back.
    fn go_to_restored(&mut self, listed_before: &FxHashSet<DraftId>) {
        let table = &mut self.waiting.table;
        let is_restored = |draft: &WaitingDraft| {
            self.seen.contains(&draft.id) && !listed_before.contains(&draft.id)
        };
        if let Some(place) = table.rows().iter().position(is_restored) {
            table.move_by(TOP);
            for _ in 0..place {
                table.move_by(DOWN);
            }
        }
        self.seen.extend(table.rows().iter().map(|draft| draft.id));
    }

    /// Of the list, and of the chosen draft.
    fn areas(&self, mut list: Rect) -> [Rect; 2] {
        let height = match self.waiting.table.current() {
            Some(_) => DETAILS_HEIGHT.min(list.height / 2),
            None => 0,
        };
        let chosen = take_bottom(&mut list, height);
        [list, chosen]
    }
}

impl Screen for Drafts {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        match self.waiting.table.current() {
            Some(_) => FooterKey::of(&[ACCEPT, EDIT, REJECT, OPEN.in_footer("read"), ASK, UNDO]),
            None => FooterKey::of(&[ASK, UNDO]),
        }
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.waiting.table.current()) {
            (ASK, _) => asking::choose_scope(cx)?,
            (ACCEPT, Some(&WaitingDraft { id, .. })) => {
                cx.write(move |session| Ok(Saved::saying(drafts::accept(session, &[id])?)))
            }
            (REJECT, Some(&WaitingDraft { id, .. })) => {
                cx.write(move |session| Ok(Saved::saying(drafts::reject(session, &[id])?)))
            }
            (EDIT, Some(draft)) => edit_form(draft, cx),
            (OPEN, Some(draft)) => record::open(draft.record.key, DecidedIn::List, cx),
            (movement, _) => self.waiting.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        let rows = self.waiting.table.rows();
        let listed_before = rows.iter().map(|draft| draft.id).collect();
        if self.waiting.update(event, cx, |draft| draft.id) {
            self.go_to_restored(&listed_before);
        }
        Flow::Stay
    }

    fn opened_by(&self) -> Option<Command> {
        Some(LIST)
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        let [list, _] = self.areas(area);
        self.waiting.table.fit(list);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let [list, chosen] = self.areas(area);
        let table = &self.waiting.table;
        let title = format!("{} waiting", counted(table.rows().len(), "draft"));
        let when_empty = format!(
            "An LLM can read your records and draft values for the table, each with a quotation. \
             {} shows what that would cost. Nothing enters the table until you accept it.",
            cx.key(ASK)
        );
        table.draw(&title, &when_empty, list, canvas);
        if let Some(draft) = table.current() {
            let lines = plain(&details(draft).join("\n"), inside(chosen).width);
            let model = format!("drafted by {}", draft.model);
            canvas.panel_of(
                &Panel::side(&draft.technology).remark(&model),
                &lines,
                chosen,
            );
        }
    }
}
