//! The other headlines of the event on the card, a page at a time. A verdict covers only those that were in sight.
//!
//! The list is fixed when the card comes up, so no headline slips in under a key. Later ones get a card of their own.

use crate::app::screening::card::Card;
use crate::app::screening::events::reports::OtherReport;
use crate::app::screening::session::Shown;
use crate::domain::date::PartialDate;
use crate::domain::decision::Standing;
use crate::domain::ids::RecordId;
use crate::domain::record::TextStatus;
use crate::present::table::fit;
use crate::tui::context::Context;
use crate::tui::keys::common::OPEN;
use crate::tui::keys::{Command, READING_TIME};
use crate::tui::theme::Theme;
use crate::tui::widgets::canvas::{Canvas, Panel, inside, panel_height};
use crate::tui::widgets::text::{Lines, plain};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use std::ops::Range;
use std::time::Instant;
use unicode_width::UnicodeWidthStr;

pub const NEXT_PAGE: Command = Command::new("more-headlines", ">", "The event's next headlines");
pub const PREVIOUS_PAGE: Command =
    Command::new("earlier-headlines", "<", "The event's previous headlines");

/// A card with no text to read needs only its heading.
const SHORTEST_CARD: u16 = 7;
const OUTLET_WIDTH: usize = 20;
const BULLET: &str = "· ";

#[derive(Default)]
pub struct Headlines {
    reports: Vec<OtherReport>,
    /// A verdict covers the reports that stand as the card's record does.
    standing: Standing,
    /// What had been said of the event, where these are late reports of it.
    pub decided_as: Option<Standing>,
    /// That of the card's record.
    year: Option<i16>,
    leaves_room_for_text: bool,
    page: Range<usize>,
    earlier_page_starts: Vec<usize>,
    /// The reports before this one were on pages that have been turned.
    seen_until: usize,
    turned_at: Option<Instant>,
    lines: Lines,
}

impl Headlines {
    pub fn new(card: &Card, cx: &Context) -> Self {
        let is_unscreened = card.decision == Standing::Unscreened;
        let decided_as = if is_unscreened {
            card.event.decided_as
        } else {
            None
        };
        let text_is_coming = card.text_status == Some(TextStatus::NotTried)
            && cx.snapshot.settings.full_text
            && cx.activity.fetch_failure.is_none();
        let has_text = !card.text.is_empty() || text_is_coming;
        Self {
            reports: card.event.others.clone(),
            standing: card.decision,
            decided_as,
            year: card.date.map(|date| date.year),
            leaves_room_for_text: has_text && decided_as.is_none(),
            ..Self::default()
        }
    }

    /// With the card's own.
    pub fn event_size(&self) -> usize {
        self.reports.len() + 1
    }

    fn waiting_before(&self, end: usize) -> impl Iterator<Item = &OtherReport> {
        let is_open = matches!(self.standing, Standing::Unscreened | Standing::Maybe);
        self.reports[..end]
            .iter()
            .filter(move |report| is_open && report.decision == self.standing)
    }

    /// The reports that wait for the same verdict as the card's record.
    pub fn waiting(&self) -> impl Iterator<Item = RecordId> {
        self.waiting_before(self.reports.len())
            .map(|report| report.key)
    }

    fn is_page_just_turned(&self) -> bool {
        self.turned_at.is_some_and(|at| at.elapsed() < READING_TIME)
    }

    /// What a verdict given now covers, besides the card's record.
    pub fn covered(&self) -> Vec<Shown> {
        let mut end = self.seen_until;
        if !self.is_page_just_turned() {
            end = end.max(self.page.end);
        }
        self.waiting_before(end)
            .map(|report| report.shown)
            .collect()
    }

    /// What follows a verdict's name in the footer.
    pub fn reach(&self) -> String {
        let waiting = self.waiting().count() + 1;
        let in_sight = self
            .waiting_before(self.seen_until.max(self.page.end))
            .count()
            + 1;
        match waiting {
            1 => String::new(),
            2 if in_sight == 2 => " both".to_owned(),
            _ if in_sight == waiting => format!(" all {waiting}"),
            _ => format!(" {in_sight} of {waiting}"),
        }
    }

    pub fn has_more_pages(&self) -> bool {
        self.page.end < self.reports.len()
    }

    pub fn turn_page(&mut self, command: Command) {
        // A held key must not rush past headlines that then count as seen.
        if self.is_page_just_turned() {
            return;
        }
        let start = if command == PREVIOUS_PAGE {
            self.earlier_page_starts.pop()
        } else if self.has_more_pages() && !self.page.is_empty() {
            self.earlier_page_starts.push(self.page.start);
            Some(self.page.end)
        } else {
            None
        };
        if let Some(start) = start {
            self.seen_until = self.seen_until.max(self.page.end);
            self.page = start..start;
            self.turned_at = Some(Instant::now());
        }
    }

    /// Fills the page with whole headlines. `area` is shared with the card.
    pub fn fit(&mut self, area: Rect, theme: &Theme) {
        let mut card_height = SHORTEST_CARD;
        if self.leaves_room_for_text {
            card_height = card_height.max(area.height / 2);
        }
        let room = inside(Rect {
            height: area.height.saturating_sub(card_height),
            ..area
        });
        self.lines.clear();
        self.page.end = self.page.start;
        for report in &self.reports[self.page.start..] {
            let lines = headline(report, self.year, room.width, theme);
            if self.lines.len() + lines.len() > room.height.into() {
                break;
            }
            self.lines.extend(lines);
            self.page.end += 1;
        }
    }

    pub fn height(&self) -> u16 {
        panel_height(&self.lines)
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas, cx: &Context) {
        let mut position = String::new();
        if self.page.len() < self.reports.len() {
            let Range { start, end } = self.page;
            position = format!("{} to {end} of {}", start + 1, self.reports.len());
        }
        if self.has_more_pages() {
            position += &format!(" · {} more", cx.key(NEXT_PAGE));
        }
        let footer = format!("{} opens the reports", cx.key(OPEN));
        let panel = Panel::side("Also reported as")
            .remark(&position)
            .footer(&footer);
        canvas.panel_of(&panel, &self.lines, area);
    }
}

/// The whole headline, with its decision, outlet and date at the end of its last line or below that.
fn headline(report: &OtherReport, year: Option<i16>, width: u16, theme: &Theme) -> Lines {
    let mut source = vec![fit(&report.outlet, OUTLET_WIDTH)];
    source.extend(report.date.map(|date| short_date(date, year)));
    let mut ending = Vec::new();
    if report.decision != Standing::Unscreened {
        let style = theme.decision(report.decision);
        ending.push(Span::styled(format!("{}  ", report.decision), style));
    }
    ending.push(Span::styled(source.join("  "), theme.quiet));
    let ending_width: usize = ending.iter().map(Span::width).sum();

    let mut lines = Vec::new();
    let text_width = width.saturating_sub(BULLET.width() as u16);
    for line in plain(&report.title, text_width) {
        let start = if lines.is_empty() { BULLET } else { "  " };
        lines.push(Line::from(format!("{start}{line}")));
    }
    let room = usize::from(width).saturating_sub(ending_width);
    let mut last = lines
        .pop_if(|line| line.width() + 2 <= room)
        .unwrap_or_default();
    last.push_span(" ".repeat(room - last.width()));
    last.spans.extend(ending);
    lines.push(last);
    lines
}

/// "2 Mar", where the card has given the year.
fn short_date(date: PartialDate, year: Option<i16>) -> String {
    match date.exact() {
        Some(day) if Some(date.year) == year => day.strftime("%e %b").to_string(),
        _ => date.to_string(),
    }
}
