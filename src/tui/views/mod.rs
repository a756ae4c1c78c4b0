//! Drawing. Every screen has a header, a body, a line or two of status, and the keys.

pub mod card;
mod form;
pub mod highlight;
mod listing;
mod progress;
mod queue;

use super::keymap::Action;
use super::state::{App, Meter, Page, Tone, View};
use crate::app::project::files::project_name;
use crate::app::project::job::Task;
use crate::app::project::wording::rough_duration;
use crate::app::table::fit;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

/// From this width there is room for a second column.
const WIDE: u16 = 116;
const SMALLEST: (u16, u16) = (40, 12);
const MESSAGE_LINES: usize = 4;

pub fn fits(area: Rect) -> bool {
    area.width >= SMALLEST.0 && area.height >= SMALLEST.1
}

pub fn draw(app: &App, frame: &mut Buffer) {
    let area = frame.area;
    if !fits(area) {
        return put(wrapped("The window is too small for Lookout.", area.width, Style::new()), area, frame);
    }
    let inner = area.inner(Margin::new(1, 0));
    let status = [ignored_lines(app, inner.width), status_lines(app, inner.width)].concat();
    let heights = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(status.len() as u16),
        Constraint::Length(1),
    ];
    let [top, body, below, bottom] = Layout::vertical(heights).areas(inner);
    frame.set_style(Rect { x: area.x, width: area.width, ..top }, app.theme.selected);
    header(app, top.width).render(top, frame);
    draw_view(app, app.stack.len(), body, frame);
    put(status, below, frame);
    footer(app, bottom.width).render(bottom, frame);
}

/// Draws the last of the first `depth` views.
fn draw_view(app: &App, depth: usize, area: Rect, frame: &mut Buffer) {
    match (app.stack[..depth].last(), &app.session) {
        (Some(View::Queue), Some(session)) => {
            queue::draw(app, session, session.queue.current.as_ref(), area, frame)
        }
        (Some(View::Picked(reader)), Some(session)) => queue::draw(app, session, Some(reader), area, frame),
        (Some(View::Progress(scroll)), Some(session)) => progress::draw(app, session, scroll, area, frame),
        (Some(View::Listing(list)), _) => listing::draw(app, list, area, frame),
        (Some(View::Page(page)), _) => draw_page(app, page, area, frame),
        // A note is written with its record in sight.
        (Some(View::Form(shown)), _) if shown.fields.len() == 1 => {
            let [behind, own] =
                Layout::vertical([Constraint::Fill(1), Constraint::Length(shown.fields[0].height() + 2)])
                    .areas(area);
            draw_view(app, depth - 1, behind, frame);
            form::draw(app, shown, own, frame);
        }
        (Some(View::Form(shown)), _) => form::draw(app, shown, area, frame),
        _ => {}
    }
}

fn draw_page(app: &App, page: &Page, area: Rect, frame: &mut Buffer) {
    let lines = wrapped(&page.text, area.width, Style::new());
    let body = below(area, 1);
    let shown = page.scroll.window(lines.len(), body.height.into());
    let more = if shown.end < lines.len() {
        format!("{} for more", app.keymap.key(Action::PageDown))
    } else {
        String::new()
    };
    rule(app, &page.title, &more, area.width).render(area, frame);
    put(lines[shown].to_vec(), body, frame);
}

fn header(app: &App, width: u16) -> Line<'static> {
    let Some(session) = &app.session else { return Line::from("Lookout") };
    let (counts, settings) = (session.snapshot.status.counts, &session.snapshot.settings);
    let unusual = [(counts.conflicts, "conflict"), (counts.set_aside, "set aside")]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    let parts = [(counts.included, "in"), (counts.excluded, "out"), (counts.maybe, "maybe")]
        .into_iter()
        .chain(unusual)
        .chain([(counts.unscreened, "left")]);
    let right = parts.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(" · ");
    let name = project_name(&session.path);
    let left =
        format!("{name} · {}{}", session.config.reviewer, if settings.blind { " (blind)" } else { "" });
    spread(Span::raw(left), Span::raw(right), width)
}

/// `left` and `right` at the two ends of a line. `left` gives way.
fn spread(left: Span<'static>, right: Span<'static>, width: u16) -> Line<'static> {
    let room = usize::from(width).saturating_sub(right.width() + if right.width() > 0 { 2 } else { 0 });
    let left = Span::styled(fit(&left.content, room), left.style);
    let gap = " ".repeat(usize::from(width).saturating_sub(left.width() + right.width()));
    Line::from(vec![left, Span::raw(gap), right])
}

fn meter_text(task: Task, meter: &Meter) -> String {
    let (elapsed, made) = (meter.since.0.elapsed().as_secs_f64(), meter.done - meter.since.1);
    let left = (made > 0 && elapsed > 2.0).then(|| {
        format!(", {} left", rough_duration(elapsed / made as f64 * (meter.total - meter.done) as f64))
    });
    format!("{task} {}/{}{}", meter.done, meter.total, left.unwrap_or_default())
}

fn ignored_lines(app: &App, width: u16) -> Vec<Line<'static>> {
    let subject = app.subject();
    let Some((_, action)) = app.ignored.iter().find(|(target, _)| Some(target) == subject.as_ref()) else {
        return Vec::new();
    };
    let text = format!("Ignored: {}. Press the key again if you meant it.", <&str>::from(action));
    wrapped(&text, width, app.theme.bad)
}

fn status_lines(app: &App, width: u16) -> Vec<Line<'static>> {
    let theme = app.theme;
    if let Some(why) = app.session.as_ref().and_then(|session| session.write_failure.as_ref()) {
        return wrapped(
            &format!("NOT SAVED: {why}. Your change is held and tried again; screening waits."),
            width,
            theme.bad,
        );
    }
    let work = app.meters.iter().next().map(|(&task, meter)| meter_text(task, meter));
    let work =
        work.or_else(|| app.jobs.values().next().map(|(name, _)| format!("{name}…"))).unwrap_or_default();
    let (tone, text) = app.message.clone().unwrap_or((Tone::Plain, String::new()));
    let style = match tone {
        Tone::Good => theme.good,
        Tone::Bad => theme.bad,
        Tone::Plain | Tone::Brief => Style::new(),
    };
    // The line about the last decision never wraps, or the text above it would jump.
    if matches!(tone, Tone::Good | Tone::Brief) || text.width() + work.width() + 2 <= width.into() {
        return vec![spread(Span::styled(text, style), Span::styled(work, theme.quiet), width)];
    }
    let mut lines = wrapped(&text, width, style);
    lines.truncate(MESSAGE_LINES);
    lines
}

/// As many keys as fit. The last few lead to all the others, so they always stay.
fn footer(app: &App, width: u16) -> Line<'static> {
    let mut keys = app.keymap.footer(app.place());
    let enter = app.keymap.key(Action::Open);
    match app.stack.last() {
        Some(View::Page(Page { next: Some((name, _)), .. })) => keys.insert(0, (enter, name)),
        Some(View::Progress(_)) => keys.insert(0, (enter, "screen")),

        Some(View::Form(form)) if !matches!(form.fields[form.focus].kind, super::form::Kind::Lines(_)) => {
            keys.splice(..keys.len().min(1), [("enter", "done")]).for_each(drop)
        }
        _ => {}
    }
    if app.stack.len() == 1 {
        keys.iter_mut().filter(|(_, name)| *name == "back").for_each(|key| key.1 = "quit");
    }
    while keys.len() > 3
        && keys.iter().map(|(key, name)| key.width() + name.width() + 3).sum::<usize>()
            > usize::from(width) + 2
    {
        keys.remove(
            keys.iter().rposition(|(_, name)| !["menu", "help", "back", "quit"].contains(name)).unwrap_or(0),
        );
    }
    keys.into_iter()
        .flat_map(|(key, name)| {
            [Span::styled(key.to_owned(), app.theme.accent), Span::raw(format!(" {name}  "))]
        })
        .collect()
}

/// A horizontal line with a title at its left and a remark at its right.
fn rule(app: &App, title: &str, remark: &str, width: u16) -> Line<'static> {
    let padded = |text: &str, room: usize| {
        if text.is_empty() { String::new() } else { format!(" {} ", fit(text, room)) }
    };
    let remark = padded(remark, usize::from(width) / 2);
    let title = padded(title, usize::from(width).saturating_sub(remark.width() + 5));
    let line = "─".repeat(usize::from(width).saturating_sub(title.width() + remark.width() + 2));
    let quiet = |text: String| Span::styled(text, app.theme.quiet);
    Line::from(vec![
        quiet("─".into()),
        Span::styled(title, Style::new().bold()),
        quiet(line),
        Span::raw(remark),
        quiet("─".into()),
    ])
}

fn wrapped(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    textwrap::wrap(text, usize::from(width).max(2))
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}

/// At most `most` lines, the last ending in an ellipsis if there were more.
fn clipped(mut lines: Vec<Line<'static>>, most: usize, width: u16) -> Vec<Line<'static>> {
    if lines.len() > most && most > 0 {
        let (rest, style) = (format!("{} {}", lines[most - 1], lines[most]), lines[most - 1].style);
        lines[most - 1] =
            Line::styled(fit(&format!("{rest}{}", " ".repeat(width.into())), width.into()), style);
    }
    lines.truncate(most);
    lines
}

fn put(lines: Vec<Line<'_>>, area: Rect, frame: &mut Buffer) {
    lines.into_iter().zip(area.rows()).for_each(|(line, row)| line.render(row, frame));
}

/// What is left of `area` under its first `rows`.
fn below(area: Rect, rows: usize) -> Rect {
    let rows = rows.min(area.height.into()) as u16;
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}
