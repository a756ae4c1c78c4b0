//! A technology in a few lines: its values with their sources, and the timeline of its evidence.

use super::text::{Lines, clipped, plain, spread, wrapped};
use crate::app::project::wording::local_day;
use crate::app::technologies::profile::{Evidence, FieldValue, Profile};
use crate::domain::technology::{MODEL_DRAFTED, THEME, Value};
use crate::present::table::fit;
use crate::present::technologies::{evidence_title, marked_if, sources};
use crate::tui::theme::Theme;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

const WIDEST_LABEL: usize = 18;
const VALUE_LINES: usize = 3;

/// As much as fits in `height`. Where the timeline does not, its oldest part is left out.
pub fn lines(profile: &Profile, width: u16, height: u16, theme: &Theme) -> Lines {
    let mut lines = Vec::new();
    if profile.drafted_name.is_some() {
        lines.push(Line::styled(
            format!("Its name is {MODEL_DRAFTED}"),
            theme.quiet,
        ));
    }
    if !profile.other_names.is_empty() {
        let names = format!("Also called {}", profile.other_names.join("; "));
        lines.push(Line::styled(fit(&names, width.into()), theme.quiet));
    }
    let filled = || {
        profile.values.iter().filter(|value| {
            !value.text.is_empty() && (value.field != THEME || value.drafted.is_some())
        })
    };
    let label_width = filled()
        .map(|value| value.label.width())
        .max()
        .unwrap_or(0)
        .min(WIDEST_LABEL);
    for value in filled() {
        lines.extend(value_lines(profile, value, label_width, width, theme));
    }
    let mut events = timeline(profile, width, theme);
    if !lines.is_empty() && lines.len() + events.len() < height.into() {
        lines.push(Line::default());
    }
    let room = usize::from(height).saturating_sub(lines.len());
    if events.len() > room && room > 0 {
        let left_out = events.len() - room + 1;
        events.splice(
            ..left_out,
            [Line::styled(format!("… {left_out} earlier"), theme.quiet)],
        );
    }
    lines.extend(events);
    lines
}

fn value_lines(
    profile: &Profile,
    value: &FieldValue,
    label_width: usize,
    width: u16,
    theme: &Theme,
) -> Lines {
    let room = width.saturating_sub(label_width as u16 + 2);
    let source = sources(value);
    let mut lines = clipped(plain(&value.text, room), VALUE_LINES, room);
    if value.flag.is_some() {
        lines.extend(wrapped(&source, room, theme.attention));
    } else if lines.len() == 1 && value.text.width() + source.width() + 2 <= room.into() {
        lines[0] = spread(
            Span::raw(value.text.clone()),
            vec![Span::styled(source, theme.quiet)],
            room,
        );
    } else if value.drafted.is_some() {
        lines.extend(wrapped(&source, room, theme.quiet));
    }
    if let Some(at) = value
        .history
        .iter()
        .rposition(|old| old.text != value.text && !old.text.is_empty())
    {
        let was = format!(
            "was {}, until {}",
            marked_if(value.history[at].drafted.is_some(), &value.history[at].text),
            day_of(&value.history[at + 1], profile)
        );
        lines.push(Line::styled(fit(&was, room.into()), theme.quiet));
    }
    let mut label = fit(&value.label, label_width);
    for line in &mut lines {
        let padding = " ".repeat(label_width + 2 - label.width());
        line.spans.insert(
            0,
            Span::styled(std::mem::take(&mut label) + &padding, theme.quiet),
        );
    }
    lines
}

/// That of its source, or else the day on which it was entered.
fn day_of(value: &Value, profile: &Profile) -> String {
    let source = profile
        .evidence
        .iter()
        .find(|item| Some(item.key) == value.source);
    match source.and_then(|item| item.date) {
        Some(date) => date.to_string(),
        None => local_day(value.at),
    }
}

/// A line for each event, oldest first.
fn timeline(profile: &Profile, width: u16, theme: &Theme) -> Lines {
    let mut events: Vec<Vec<&Evidence>> = Vec::new();
    for item in &profile.evidence {
        let is_alike =
            |first: &Evidence| first.event == item.event && first.decision == item.decision;
        match events.iter_mut().rfind(|reports| is_alike(reports[0])) {
            Some(reports) => reports.push(item),
            None => events.push(vec![item]),
        }
    }
    let mut lines = Vec::new();
    for reports in events {
        let first = reports[0];
        let date = first.date.map(|date| date.to_string()).unwrap_or_default();
        let start = format!("{date:10}  {:6} ", first.kind.to_string());
        let count = if reports.len() > 1 {
            format!(" ({})", reports.len())
        } else {
            String::new()
        };
        let room = usize::from(width).saturating_sub(start.width() + count.width());
        let title = Span::raw(fit(&evidence_title(first), room));
        let title = if first.is_retracted {
            title.style(theme.attention)
        } else {
            title
        };
        lines.push(Line::from_iter([
            Span::styled(start, theme.quiet),
            title,
            Span::styled(count, theme.quiet),
        ]));
    }
    lines
}
