//! The progress screen: counts, recall, the gain curve and background work.

use super::{below, meter_text, put, rule, wrapped};
use crate::app::project::wording::rough_duration;
use crate::app::table::{Tabular, aligned};
use crate::domain::search::SearchEntry;
use crate::domain::text::counted;
use crate::tui::session::Session;
use crate::tui::state::{App, Scroll};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

pub fn draw(app: &App, session: &Session, scroll: &Scroll, area: Rect, frame: &mut Buffer) {
    let (status, width) = (&session.snapshot.status, area.width);
    let (counts, plain) = (status.counts, |text: &str| wrapped(text, width, Style::new()));
    let pace = status.decisions_per_hour.map(|pace| {
        format!(
            "{pace} an hour; the rest would take {}",
            rough_duration(3_600.0 * counts.unscreened as f64 / pace)
        )
    });
    let mut top = vec![rule(app, "Progress", &pace.unwrap_or_default(), width)];
    top.extend(plain(&format!(
        "{} and {}: {counts}.",
        counted(counts.records, "record"),
        counted(counts.duplicates, "duplicate")
    )));
    top.extend(plain(&status.recall_line()));
    top.extend(wrapped(&status.advice(), width, Style::new().bold()));
    let mut rest = below(area, top.len());
    put(top, area, frame);
    if !status.gain.found_at.is_empty() {
        let height = (rest.height * 3 / 5).min(20);
        rule(app, "Includes found against records screened", "dots: at random", width).render(rest, frame);
        status.chart().render(below(Rect { height, width: width.min(110), ..rest }, 1), frame);
        rest = below(rest, height.into());
    }

    let mut lines: Vec<Line<'static>> =
        app.meters.iter().map(|(&task, meter)| Line::from(meter_text(task, meter))).collect();
    for failure in session.model_failure.iter().chain(&session.scrape_failure) {
        lines.extend(wrapped(failure, width, app.theme.bad));
    }
    let is_shown_above = |text: &String| {
        session.model_failure.as_ref() == Some(text) || session.scrape_failure.as_ref() == Some(text)
    };
    let notes = app.log.iter().rev().filter(|text| !is_shown_above(text)).flat_map(|text| plain(text));
    let searches: Vec<_> =
        session.snapshot.last_run.iter().map(|search| search.cells()[2..].to_vec()).collect();
    if !searches.is_empty() {
        let table = aligned(&SearchEntry::HEADER[2..], &searches, width.into()).into_iter().enumerate();
        lines.extend(
            table.map(|(at, text)| Line::styled(text, if at == 0 { app.theme.quiet } else { Style::new() })),
        );
    }
    lines.extend(notes);
    let body = below(rest, 1);
    let shown = scroll.window(lines.len(), body.height.into());
    let state = if shown.end < lines.len() {
        "scroll for more"
    } else if app.meters.is_empty() && app.jobs.is_empty() {
        "idle"
    } else {
        ""
    };
    rule(app, "Background work", state, width).render(rest, frame);
    put(lines[shown].to_vec(), body, frame);
}
