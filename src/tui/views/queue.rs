//! The screening screen: the record, with the criteria and advice around it.

use super::card::{self, facts};
use super::{WIDE, below, clipped, put, rule, wrapped};
use crate::app::screening::session::QueueKind;
use crate::tui::keymap::Action;
use crate::tui::screening::Reader;
use crate::tui::session::Session;
use crate::tui::state::App;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

/// Longer lines are hard to read.
const WIDEST_TEXT: u16 = 100;
const CHART_ROWS: u16 = 10;

pub fn draw(app: &App, session: &Session, reader: Option<&Reader>, area: Rect, frame: &mut Buffer) {
    let (is_wide, criteria) = (area.width >= WIDE, &session.snapshot.settings.criteria);
    let mut main = area;
    if is_wide {
        let [text, side, _] = Layout::horizontal([
            Constraint::Length((area.width - 40).min(WIDEST_TEXT)),
            Constraint::Max(60),
            Constraint::Fill(1),
        ])
        .spacing(3)
        .areas(area);
        draw_side(app, session, reader, side, frame);
        main = text;
    }
    let mut top = banners(app, session, main.width);
    if let Some(notice) = reader.and_then(Reader::notice) {
        top.extend(wrapped(&notice, main.width, app.theme.bad));
    }
    if !is_wide && !criteria.is_empty() {
        top.extend(clipped(
            wrapped(&format!("Criteria: {}", criteria.replace('\n', " ")), main.width, app.theme.quiet),
            2,
            main.width,
        ));
    }
    let mut bottom = Vec::new();
    if !is_wide && reader.is_some() {
        bottom = clipped(why(app, session, reader, main.width), 8, main.width);
        let reasons = reasons(app, session);
        bottom.extend((!reasons.is_empty()).then(|| {
            Line::styled(
                crate::app::table::fit(&format!("Exclude as: {}", reasons.join("  ")), main.width.into()),
                app.theme.quiet,
            )
        }));
    }
    top.push(Line::default());
    let [above, middle, under] = Layout::vertical([
        Constraint::Length(top.len() as u16),
        Constraint::Fill(1),
        Constraint::Length(bottom.len() as u16),
    ])
    .areas(main);
    put(top, above, frame);
    put(bottom, under, frame);
    match reader {
        Some(reader) => card::draw(app, session, reader, middle, frame),
        None => put(wrapped(&nothing_to_show(app, session), middle.width, Style::new()), middle, frame),
    }
}

fn reasons(app: &App, session: &Session) -> Vec<String> {
    app.keymap
        .keys(Action::Reason)
        .iter()
        .zip(&session.snapshot.settings.reasons)
        .map(|(key, reason)| format!("{key} {reason}"))
        .collect()
}

fn why(app: &App, session: &Session, reader: Option<&Reader>, width: u16) -> Vec<Line<'static>> {
    let Some(reader) = reader.filter(|_| session.queue.shows_why) else { return Vec::new() };
    let lines = reader.why.as_ref().map(|why| why.lines()).unwrap_or_default();
    let lines = lines.into_iter().flat_map(|fact| {
        clipped(
            facts(app, vec![fact.clone()], width),
            if fact.0 == "Like" && width > 60 { 1 } else { 3 },
            width,
        )
    });
    [rule(app, "Why it came up", "", width)].into_iter().chain(lines).collect()
}

/// What the screener must know now.
fn banners(app: &App, session: &Session, width: u16) -> Vec<Line<'static>> {
    let (status, theme, key) = (&session.snapshot.status, app.theme, |action| app.keymap.key(action));
    let is_open = status.counts.unscreened > 0;
    let banners = [
        (session.queue.queue_kind == QueueKind::Maybes)
            .then(|| (format!("The maybes. {} returns to the queue.", key(Action::Maybes)), theme.accent)),
        session.snapshot.focus_tag.as_ref().map(|tag| {
            (
                format!("Ranking towards the tag \"{tag}\". {} changes that.", key(Action::RankTowardsTag)),
                theme.accent,
            )
        }),
        (is_open && status.stopping.can_stop).then(|| (status.advice(), theme.good)),
        (is_open && !status.stopping.can_stop && status.stopping.no_better_than_chance)
            .then(|| (status.advice(), theme.bad)),
        session.model_failure.as_ref().map(|_| {
            (
                format!("Words alone rank: the model is missing. {} says why.", key(Action::Progress)),
                theme.bad,
            )
        }),
        (app.is_demo() && status.counts.screened() < 12).then(|| {
            (
                format!(
                    "Fictional news. Include ({}) or exclude ({}), and watch the queue learn.",
                    key(Action::Include),
                    key(Action::Exclude)
                ),
                theme.accent,
            )
        }),
    ];
    banners.into_iter().flatten().flat_map(|(text, style)| wrapped(&text, width, style)).collect()
}

fn draw_side(app: &App, session: &Session, reader: Option<&Reader>, area: Rect, frame: &mut Buffer) {
    let (width, status, criteria) =
        (area.width, &session.snapshot.status, &session.snapshot.settings.criteria);
    let section = |title: &str, text: &str| {
        [
            vec![Line::default(), rule(app, title, "", width)],
            clipped(wrapped(text, width, Style::new()), 12, width),
        ]
        .concat()
    };
    let unset = format!("None yet; {} adds them.", app.keymap.key(Action::Criteria));
    let mut lines = section("Criteria", if criteria.is_empty() { &unset } else { criteria });
    lines.extend(section("Exclude as", &reasons(app, session).join("\n")));
    let why = why(app, session, reader, width);
    lines.extend((!why.is_empty()).then(Line::default).into_iter().chain(why));
    lines.extend(section("Progress", &status.recall_line()));
    let rest = below(area, lines.len());
    put(lines, area, frame);
    if rest.height >= 6 && !status.gain.found_at.is_empty() {
        status.chart().render(Rect { height: rest.height.min(CHART_ROWS), ..rest }, frame);
    }
}

fn nothing_to_show(app: &App, session: &Session) -> String {
    let (counts, key) = (session.snapshot.status.counts, |action| app.keymap.key(action));
    if !session.queue.has_been_dealt {
        return String::new();
    } else if session.queue.queue_kind == QueueKind::Maybes {
        return "There are no maybes.".into();
    } else if let Some((name, _)) = app.jobs.values().next().filter(|_| counts.unscreened == 0) {
        return format!("{name}… The first record will appear here.");
    } else if counts.records == 0 {
        return format!(
            "There are no records yet.\n\n{} adds queries, and the menu ({}) imports a file.",
            key(Action::AddQueries),
            key(Action::Menu)
        );
    } else if counts.unscreened > 0 {
        return "Waiting for the next record. Those that are left may be with another screener.".into();
    }
    let next = [
        (counts.maybe > 0)
            .then(|| format!("{} goes through the {} marked maybe.", key(Action::Maybes), counts.maybe)),
        (counts.conflicts > 0)
            .then(|| format!("The menu ({}) lists the {} in conflict.", key(Action::Menu), counts.conflicts)),
        Some(format!(
            "{} exports the results, and the menu ({}) has the report.",
            key(Action::Export),
            key(Action::Menu)
        )),
        Some(format!("{} looks for new records, and {} leaves.", key(Action::Update), key(Action::Back))),
    ];
    format!(
        "Nothing is left in the queue: {counts}.\n\n{}",
        next.into_iter().flatten().collect::<Vec<_>>().join("\n")
    )
}
