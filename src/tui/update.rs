//! From keys to changes of state.

use super::guard::Ruled;
use super::keymap::{self, Action};
use super::listing::{Source, Target};
use super::state::{App, Effect, Scroll, Tone, View};
use crate::app::project::files;
use crate::app::screening::browse::{Filter, Sort};
use crate::app::screening::session::{Direction, ScreeningSession};
use crate::domain::decision::Origin;
use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};
use std::time::Instant;
use strum::IntoEnumIterator;

fn is_verdict(action: Action) -> bool {
    use Action::{Clear, Different, Exclude, Include, Maybe, Reason, Same, Skip};
    matches!(action, Include | Exclude | Maybe | Reason | Clear | Skip | Same | Different)
}

fn is_reversal(action: Action) -> bool {
    matches!(action, Action::Undo | Action::Redo)
}

/// Where a movement key takes a position.
fn moved(action: Action, at: usize, page: usize) -> usize {
    let page = page.saturating_sub(1).max(1);
    match action {
        Action::Down => at.saturating_add(1),
        Action::Up => at.saturating_sub(1),
        Action::PageDown => at.saturating_add(page),
        Action::PageUp => at.saturating_sub(page),
        Action::Top => 0,
        _ => usize::MAX,
    }
}

impl App {
    /// `events` were read together, at `at`.
    pub fn input(&mut self, events: Vec<Event>, at: Instant) {
        // Without bracketed paste, a paste shows only as a burst of different characters.
        let characters = events.iter().filter_map(|event| event.as_key_press_event()?.code.as_char());
        let is_other = |character| {
            !self
                .keymap
                .action(self.place(), KeyCode::Char(character).into())
                .is_some_and(|(action, _)| is_verdict(action) || is_reversal(action))
        };
        let is_pasted = events.len() > 2 && characters.clone().any(is_other);
        for event in events {
            match (event, self.stack.last_mut()) {
                (Event::Key(key), _) if key.kind != KeyEventKind::Release => self.key(key, at, is_pasted),
                (Event::Paste(text), Some(View::Form(form))) => form.paste(&text),
                (Event::Paste(_), _) => self.say(
                    Tone::Plain,
                    format!(
                        "Pasted text decides nothing. For an article's text, press {} first.",
                        self.keymap.key(Action::PasteText)
                    ),
                ),
                _ => {}
            }
        }
        self.start_watching();
    }

    fn key(&mut self, key: KeyEvent, at: Instant, is_pasted: bool) {
        let found = self.keymap.action(self.place(), key);
        let message = self.message.clone();
        if !matches!(found, Some((Action::Down | Action::Up | Action::PageDown | Action::PageUp, _)))
            || self.place() != keymap::QUEUE
        {
            self.message = None;
        }
        if self.place() == keymap::FORM {
            return self.form_key(key, found.map(|(action, _)| action));
        }
        let Some((action, which)) = found else { return };
        let confirms = action == Action::Open && matches!(self.stack.last(), Some(View::Page(_)));
        let is_guarded = is_verdict(action) || is_reversal(action);
        if is_pasted && (is_guarded || confirms) {
            return self.ignore(action, "Ignored: those keys arrived all at once, like a paste.");
        } else if !is_guarded {
            return self.act(action, which);
        } else if self.session.as_ref().is_some_and(|session| session.write_failure.is_some()) {
            return self.ignore(action, "Ignored: an earlier change is not saved yet.");
        }
        let subject = self.subject();
        let ruled = match &subject {
            Some(subject) if is_verdict(action) => self.guard.press(action, subject, at),
            _ => self.guard.press_blindly(action, at),
        };
        match ruled {
            Ruled::Accept => {
                let unsaved = |app: &Self| app.session.as_ref().map(|session| session.unsaved);
                let before = unsaved(self);
                self.act(action, which);
                if unsaved(self) == before {
                    self.guard.had_no_effect();
                } else if is_verdict(action) && action != Action::Skip {
                    self.ignored.retain(|(target, _)| Some(target) != subject.as_ref());
                }
            }
            Ruled::TakeBack => self.reverse("The key was held down. ", ScreeningSession::take_back_repeat),
            Ruled::TooSoon if is_reversal(action) => self.message = message,
            Ruled::TooSoon => self.ignore(action, "Ignored: that key came before this record could be read."),
        }
    }

    fn ignore(&mut self, action: Action, why: &str) {
        if let Some(subject) = self.subject()
            && is_verdict(action)
            && action != Action::Skip
        {
            self.ignored.retain(|(target, _)| *target != subject);
            self.ignored.push((subject, action));
        }
        self.say(Tone::Bad, why);
    }

    /// `which` is the place of the pressed key among the action's keys.
    pub fn act(&mut self, action: Action, which: usize) {
        if self.place() == keymap::MENU && self.keymap.menu().any(|binding| binding.action == action) {
            self.stack.pop();
        }
        if let Err(error) = self.try_act(action, which) {
            self.say(Tone::Bad, format!("{error:#}"));
        }
    }

    fn try_act(&mut self, action: Action, which: usize) -> Result<()> {
        use Action as A;
        match action {
            A::Include | A::Exclude | A::Maybe | A::Reason | A::Clear => self.decide(action, which),
            A::Skip => self.skip(),
            A::Undo => self.reverse("", |desk| desk.reverse(Direction::Undo)),
            A::Redo => self.reverse("", |desk| desk.reverse(Direction::Redo)),
            A::Note => self.note_form(),
            A::Tags => self.tags_form(),
            A::PasteText => self.text_form(),
            A::NextMatch => self.next_match(),
            A::Why => self.toggle_why(),
            A::CopyAddress => self.copy_address(),
            A::MoreLikeThis => self.list_similar(),
            A::Copies => {
                if let Some(Target::Story(story)) = self.subject() {
                    self.open_listing(Source::Linked(Some(story)));
                }
            }
            A::LastRecord => match self.queue().and_then(|queue| queue.last_decided) {
                Some(story) => self.pick(story, Origin::Picked),
                None => self.say(Tone::Plain, "Nothing has been decided in this sitting."),
            },
            A::Maybes => self.switch_pile(),
            A::Same | A::Different => self.rule_on_pair(action == A::Same),
            A::Open => self.go_on()?,
            A::Filter => self.filter_form(),
            A::Sort => self.next_sort(),
            A::Mark | A::MarkAll => self.mark(action == A::MarkAll),
            A::Down | A::Up | A::PageDown | A::PageUp | A::Top | A::Bottom => self.move_by(action),
            A::Search => self.search_form(),
            A::Records => self.go_to(|app| app.open_listing(Source::records(Filter::default()))),
            A::Progress => self.go_to(Self::show_progress),
            A::History => self.go_to(|app| app.open_listing(Source::History(String::new()))),
            A::Queries => self.go_to(|app| app.open_listing(Source::Queries)),
            A::Runs => self.go_to(|app| app.open_listing(Source::Runs)),
            A::Duplicates => self.go_to(|app| app.open_listing(Source::Doubtful)),
            A::Linked => self.go_to(|app| app.open_listing(Source::Linked(None))),
            A::Conflicts => self.go_to(|app| app.open_listing(Source::Conflicts)),
            A::Criteria => self.criteria_form(),
            A::Settings => self.settings_form(),
            A::RankTowardsTag => self.focus_form(),
            A::NewScan | A::AddQueries => self.scan_form(""),
            A::Import | A::ImportNew => self.import_form(),
            A::Export => self.export_form(),
            A::Report => self.report_form(),
            A::Backup => self.backup_form(),
            A::Update => self.run_update(),
            A::FetchAll => self.fetch_all()?,
            A::RetryFailed => self.retry_failed(),
            A::Vote => self.vote_form()?,
            A::Triage => self.triage_form(),
            A::Restore => self.restore(),
            A::Enrich => self.run_enrich(),
            A::Simulate => self.simulate_form(),
            A::StopJobs => self.stop_jobs(),
            A::OpenProject => self.open_project_form(),
            A::Overview => self.open_listing(Source::Overview(files::projects_in(&[".".into()])?)),
            A::Route => self.route_form(),
            A::UpdateAll => self.update_all(),
            A::Demo => self.start_demo()?,
            A::Menu => self.open_listing(Source::Menu),
            A::Help => self.show_help(),
            A::Cancel if self.stack.len() == 1 || self.place() == keymap::QUEUE => {}
            A::Back if self.place() == keymap::QUEUE => self.leave(self.stack.len() == 1),
            A::Back if self.stack.len() == 1 => self.leave(true),
            A::Back | A::Cancel => self.go_back(),
            A::Quit => self.leave(true),
            A::Repaint => self.effects.push(Effect::Repaint),
            A::Suspend => self.effects.push(Effect::Suspend),
            A::Save | A::NextField | A::PreviousField => {}
        }
        Ok(())
    }

    pub fn go_back(&mut self) {
        if matches!(self.stack.pop(), Some(View::Listing(_) | View::Picked(_))) {
            self.reload_listing();
        }
    }

    /// A project's main screens replace one another, so that one step back is always the queue.
    pub fn go_to(&mut self, open: impl FnOnce(&mut Self)) {
        self.stack.truncate(
            self.stack.iter().position(|view| matches!(view, View::Queue)).map_or(usize::MAX, |at| at + 1),
        );
        open(self);
    }

    pub fn show_progress(&mut self) {
        self.stack.push(View::Progress(Scroll::default()));
    }

    fn go_on(&mut self) -> Result<()> {
        match self.stack.last_mut() {
            Some(View::Listing(_)) => return self.open_row(),
            Some(View::Page(page)) => {
                let next = page.next.take();
                self.stack.pop();
                next.into_iter().for_each(|(_, step)| step(self));
            }
            Some(View::Progress(_)) => self.go_back(),
            _ => self.deal(),
        }
        Ok(())
    }

    /// Closes the project, and with `quits` the program, asking first if that would cost anything.
    fn leave(&mut self, quits: bool) {
        let end = move |app: &mut Self| {
            if quits {
                app.effects.push(Effect::Quit);
            } else if !app.close_project(super::session::SAVE_WAIT) {
                app.say(Tone::Bad, "The last changes, which were not shown as saved, could not be written.");
            }
            app.reload_listing();
        };
        let is_asking = matches!(self.stack.last(), Some(View::Page(page)) if page.next.as_ref().is_some_and(|(name, _)| *name == "leave"));
        let failure = self
            .session
            .as_ref()
            .and_then(|session| session.write_failure.as_ref().map(|why| (session.unsaved, why)));
        match (failure, self.jobs.values().next().filter(|_| !self.is_demo())) {
            _ if is_asking => end(self),
            (Some((unsaved, why)), _) => self.confirm(
                format!("Changes not saved yet: {unsaved}, because {why}. Leaving now may lose them."),
                "leave",
                end,
            ),
            (_, Some((name, _))) => self.confirm(
                format!("{name} is still under way. Leaving stops it; what it has done is saved."),
                "leave",
                end,
            ),
            _ => end(self),
        }
    }

    fn move_by(&mut self, action: Action) {
        if let Some(listing) = self.listing() {
            listing.cursor =
                moved(action, listing.cursor, listing.scroll.page.get()).min(listing.len().saturating_sub(1));
            return self.load_preview();
        }
        let scroll = match self.stack.last() {
            Some(View::Page(page)) => Some(&page.scroll),
            Some(View::Progress(scroll)) => Some(scroll),
            _ => self.reader().map(|reader| &reader.scroll),
        };
        scroll.inspect(|scroll| scroll.top.set(moved(action, scroll.top.get(), scroll.page.get())));
    }

    fn next_sort(&mut self) {
        let Some(Source::Records(filter, sort)) = self.listing().map(|listing| listing.source.clone()) else {
            return;
        };
        let next = Sort::iter().cycle().skip_while(|&other| other != sort).nth(1).unwrap_or_default();
        self.replace_listing(Source::Records(filter, next));
    }

    fn show_help(&mut self) {
        let line = |binding: &keymap::Binding| {
            format!("{:15} {:46} {}", binding.key_label(), binding.help, <&str>::from(binding.action))
        };
        let mut lines: Vec<_> =
            self.keymap.at(self.place()).filter(|binding| !binding.keys.is_empty()).map(line).collect();
        let unbound: Vec<&str> = self
            .keymap
            .at(self.place())
            .filter(|binding| binding.keys.is_empty())
            .map(|binding| binding.action.into())
            .collect();
        lines.extend((!unbound.is_empty()).then(|| format!("\nOnly in the menu: {}.", unbound.join(", "))));
        lines.push(format!(
            "\nTo change a key, name its action (the last column) in {}:\n[keys]\ninclude = \"right i\"",
            self.config.keys_file().display()
        ));
        self.show_page("Keys", lines.join("\n"));
    }
}
