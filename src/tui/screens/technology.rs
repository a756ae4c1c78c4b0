//! One technology: each value with its history, and each record of its evidence.

use super::parts::loaded_profile::{self, DRAFT, EDIT, LoadedProfile};
use super::parts::record_list::MARK;
use super::parts::technology_forms;
use super::record;
use crate::app::screening::session::DecidedIn;
use crate::app::technologies::editing;
use crate::app::technologies::profile::{Evidence, FieldValue, Profile};
use crate::domain::ids::{RecordId, TechnologyId};
use crate::present::table::{Cell, Column, Tabular};
use crate::present::technologies::{evidence_title, marked_if, origin, sources, stated};
use crate::tui::context::{Context, Entry, Flow, FooterKey, Screen};
use crate::tui::keys::common::{DOWN, MOVES, OPEN, UNDO};
use crate::tui::keys::{Command, Press};
use crate::tui::widgets::canvas::{Canvas, Panel, inside, take_bottom};
use crate::tui::widgets::table::Table;
use crate::tui::widgets::text::{Lines, plain, wrapped};
use crate::tui::workers::{Event, Saved};
use anyhow::Result;
use ratatui::layout::Rect;
use std::collections::BTreeSet;

const DETACH: Command =
    Command::new("detach", "d", "Detach this record, or the marked ones").in_footer("detach");
const SPLIT: Command = Command::new(
    "split-technology",
    "s",
    "Move this record, or the marked ones, to a new technology",
)
.in_footer("split");

pub const ENTRY: Entry = Entry {
    openers: &[],
    commands: &[
        &[OPEN, MARK, DETACH, SPLIT],
        loaded_profile::COMMANDS,
        MOVES,
    ],
};

pub fn open(id: TechnologyId, cx: &mut Context) {
    let mut loaded = LoadedProfile::default();
    loaded.load(Some(id), cx);
    cx.open(TechnologyScreen {
        id,
        loaded,
        table: Table::default(),
        marked: BTreeSet::new(),
    });
}

enum Part {
    Value(FieldValue),
    Evidence(Evidence),
}

impl Part {
    fn record(&self) -> Option<RecordId> {
        match self {
            Self::Value(_) => None,
            Self::Evidence(item) => Some(item.key),
        }
    }

    fn identity(&self) -> String {
        match self {
            Self::Value(value) => value.field.clone(),
            Self::Evidence(item) => item.key.to_string(),
        }
    }

    fn details(&self, width: u16, cx: &Context) -> Lines {
        match self {
            Self::Value(value) => {
                let mut lines = Vec::new();
                if value.flag.is_some() {
                    lines.extend(wrapped(&sources(value), width, cx.theme.attention));
                }
                for old in value.history.iter().rev() {
                    lines.extend(plain(&stated(old), width));
                }
                lines
            }
            Self::Evidence(item) => {
                let mut text = format!(
                    "{}\n{}\n{}",
                    evidence_title(item),
                    item.outlet,
                    item.address
                );
                if let Some(drafted) = &item.drafted {
                    text = format!("Attaching it: {}\n{text}", origin(drafted));
                }
                plain(&text, width)
            }
        }
    }
}

impl Tabular for Part {
    fn columns() -> Vec<Column> {
        vec![Column::new(""), Column::main(""), Column::new("")]
    }

    fn cells(&self) -> Vec<Cell> {
        match self {
            Self::Value(value) => vec![
                Cell::Heading(value.label.clone()),
                Cell::text(&value.text),
                Cell::text(sources(value)),
            ],
            Self::Evidence(item) => {
                let date = item.date.map(|date| date.to_string()).unwrap_or_default();
                vec![
                    Cell::Text(format!("{date:10} {}", item.kind)),
                    Cell::text(evidence_title(item)),
                    Cell::text(format!("record {}", item.key)),
                ]
            }
        }
    }
}

fn parts(profile: &Profile) -> Vec<Part> {
    let values = profile.values.iter().cloned().map(Part::Value);
    values
        .chain(profile.evidence.iter().cloned().map(Part::Evidence))
        .collect()
}

struct TechnologyScreen {
    id: TechnologyId,
    loaded: LoadedProfile,
    table: Table<Part>,
    marked: BTreeSet<RecordId>,
}

/// Of the table, and of the details of its chosen row.
fn areas(mut table: Rect) -> [Rect; 2] {
    let height = table.height / 4;
    let details = take_bottom(&mut table, height);
    [table, details]
}

impl TechnologyScreen {
    /// The marked records, or else the one under the cursor.
    fn take_records(&mut self) -> Vec<RecordId> {
        let mut records: Vec<_> = std::mem::take(&mut self.marked).into_iter().collect();
        if records.is_empty() {
            records.extend(self.table.current().and_then(Part::record));
        }
        records
    }

    fn move_records(&mut self, command: Command, cx: &mut Context) {
        let records = self.take_records();
        let id = self.id;
        match self.loaded.profile() {
            _ if records.is_empty() => cx.say("Move down to one of its records first."),
            Some(profile) if command == SPLIT => technology_forms::split_form(profile, records, cx),
            _ => {
                cx.write(move |session| Ok(Saved::saying(editing::detach(session, id, &records)?)))
            }
        }
    }
}

impl Screen for TechnologyScreen {
    fn commands(&self) -> Vec<Command> {
        ENTRY.commands.concat()
    }

    fn footer(&self, _: &Context) -> Vec<FooterKey> {
        match self.table.current() {
            Some(Part::Evidence(_)) => {
                FooterKey::of(&[OPEN.in_footer("read"), DETACH, SPLIT, MARK, UNDO])
            }
            _ => FooterKey::of(&[
                OPEN.in_footer("change"),
                EDIT.in_footer("edit all"),
                DRAFT,
                UNDO,
            ]),
        }
    }

    fn run(&mut self, press: Press, cx: &mut Context) -> Result<Flow> {
        match (press.command, self.table.current(), self.loaded.profile()) {
            (OPEN, Some(Part::Value(value)), Some(profile)) => {
                technology_forms::value_form(profile, &value.field, cx)
            }
            (OPEN, Some(Part::Evidence(item)), _) => record::open(item.key, DecidedIn::List, cx),
            (MARK, Some(Part::Evidence(item)), _) => {
                if !self.marked.remove(&item.key) {
                    self.marked.insert(item.key);
                }
                self.table.move_by(DOWN);
            }
            (DETACH | SPLIT, ..) => self.move_records(press.command, cx),
            (command, ..) if loaded_profile::COMMANDS.contains(&command) => {
                self.loaded.run(command, cx)
            }
            (movement, ..) => self.table.move_by(movement),
        }
        Ok(Flow::Stay)
    }

    fn update(&mut self, event: &Event, cx: &mut Context) -> Flow {
        if self.loaded.take_answer() {
            let Some(profile) = self.loaded.profile() else {
                return Flow::Close;
            };
            self.table.fill(parts(profile), Part::identity);
        }
        if matches!(event, Event::Changed) {
            self.loaded.load(Some(self.id), cx);
        }
        Flow::Stay
    }

    fn fit(&mut self, area: Rect, _: &Context) {
        self.table.fit(areas(area)[0]);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let (Some(profile), Some(part)) = (self.loaded.profile(), self.table.current()) else {
            return;
        };
        let [table, details] = areas(area);
        let mut title = marked_if(profile.drafted_name.is_some(), &profile.name);
        if !profile.other_names.is_empty() {
            title += &format!(" (also {})", profile.other_names.join("; "));
        }
        let is_marked = |part: &Part| {
            part.record()
                .is_some_and(|record| self.marked.contains(&record))
        };
        self.table.draw_marked(
            &Panel::main(&title).remark(self.loaded.remark()),
            "",
            is_marked,
            table,
            canvas,
        );
        let heading = match part {
            Part::Value(value) => format!("{}, newest first", value.label),
            Part::Evidence(item) => format!("Record {}", item.key),
        };
        canvas.panel_of(
            &Panel::side(&heading),
            &part.details(inside(details).width, cx),
            details,
        );
    }
}
