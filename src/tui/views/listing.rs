//! Lists, with a preview of the row under the cursor.

use super::card::{facts, heading};
use super::{WIDE, below, clipped, put, rule, wrapped};
use crate::app::screening::duplicates::Side;
use crate::app::table::aligned;
use crate::domain::text::first_chars;
use crate::tui::keymap::{self, Action};
use crate::tui::listing::{Listing, Preview, Rows, Source, Target};
use crate::tui::state::App;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

/// These rows set the columns' widths along with the visible ones, so that scrolling does not shift them.
const MEASURED_ROWS: usize = 60;
const PREVIEW_CHARS: usize = 4_000;
const WELCOME: &str = "\nSearch the news or import an export, then screen the likeliest records first.\n";

fn title(source: &Source) -> String {
    match source {
        Source::Start => "Start".into(),
        Source::Menu => "Menu".into(),
        Source::Overview(_) => "Projects".into(),
        Source::Records(filter, sort) if **filter == Default::default() => format!("Records by {sort}"),
        Source::Records(filter, sort) => format!("Records by {sort} ({filter})"),
        Source::Like(_) => "More like that one".into(),
        Source::History(words) if words.is_empty() => "History".into(),
        Source::History(words) => format!("History (search: {words})"),
        Source::Conflicts => "Conflicts: a decision here is the agreed one".into(),
        Source::Queries => "Each query's yield".into(),
        Source::Runs => "Searches and imports: opening an import takes it back".into(),
        Source::Doubtful => "Doubtful duplicates".into(),
        Source::Linked(_) => "Linked duplicates".into(),
    }
}

fn when_empty(app: &App, source: &Source) -> String {
    let key = |action| app.keymap.key(action);
    match source {
        Source::Records(..) => format!(
            "No record matches. {} changes the filter and {} the search.",
            key(Action::Filter),
            key(Action::Search)
        ),
        Source::History(_) => format!("No decision matches. {} changes the search.", key(Action::Search)),
        Source::Conflicts => "There are no conflicts among the records that you have screened.".into(),
        Source::Queries | Source::Runs => {
            format!("No query has been run. {} adds some.", key(Action::AddQueries))
        }
        Source::Doubtful => "No doubtful pair is waiting. The menu also lists the linked ones.".into(),
        _ => format!("There are none. {} goes back.", key(Action::Back)),
    }
}

pub fn draw(app: &App, listing: &Listing, area: Rect, frame: &mut Buffer) {
    let (place, count) = (listing.source.place(), listing.len());
    let marked = if listing.marked.is_empty() {
        String::new()
    } else {
        format!("{} marked · ", listing.marked.len())
    };
    let position = if count == 0 || place == keymap::START {
        String::new()
    } else {
        format!("{marked}{} of {count}", listing.cursor + 1)
    };
    rule(app, &title(&listing.source), &position, area.width).render(area, frame);
    let mut body = below(area, 1);
    if place == keymap::START {
        let welcome = wrapped(WELCOME, body.width, Style::new());
        let rest = below(body, welcome.len());
        put(welcome, body, frame);
        body = rest;
    }
    let Some(rows) = &listing.rows else { return };
    let remark = if rows.remark.is_empty() {
        Vec::new()
    } else {
        clipped(wrapped(&rows.remark, body.width, app.theme.accent), 4, body.width)
    };
    let [body, under] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(remark.len() as u16)]).areas(body);
    put(remark, under, frame);
    if count == 0 {
        return put(
            wrapped(&when_empty(app, &listing.source), body.width, Style::new()),
            below(body, 1),
            frame,
        );
    }
    let [list, preview] = match place {
        keymap::PAIRS => {
            Layout::vertical([Constraint::Length(count.min(4) as u16 + 1), Constraint::Fill(1)]).areas(body)
        }
        keymap::RECORDS | keymap::DECIDED if body.width >= WIDE + 20 => {
            Layout::horizontal([Constraint::Fill(5), Constraint::Fill(3)]).spacing(2).areas(body)
        }
        keymap::RECORDS | keymap::DECIDED => {
            Layout::vertical([Constraint::Fill(3), Constraint::Fill(2)]).areas(body)
        }
        _ => [body, Rect::ZERO],
    };
    draw_rows(app, listing, rows, list, frame);
    match (&listing.preview, &app.session) {
        (Some(Preview::Story(card)), Some(session)) => {
            let width = preview.width;
            let text = first_chars(&card.text, PREVIEW_CHARS).lines().flat_map(|paragraph| {
                session.highlighter.lines(paragraph, None, width, Style::new(), &app.theme)
            });
            let lines = [
                vec![rule(app, "", &card.text_label(), width)],
                heading(app, &session.highlighter, card, width, 2),
                facts(app, card.remarks(), width),
            ];
            put(lines.concat().into_iter().chain(text.map(|(line, _)| line)).collect(), preview, frame);
        }
        (Some(Preview::Pair(_, sides)), _) => {
            let halves: [Rect; 2] = Layout::horizontal([Constraint::Fill(1); 2]).spacing(2).areas(preview);
            sides
                .iter()
                .zip(halves)
                .for_each(|(side, half)| put(side_lines(app, side, half.width), half, frame));
        }
        _ => {}
    }
}

fn draw_rows(app: &App, listing: &Listing, rows: &Rows, area: Rect, frame: &mut Buffer) {
    let has_header = rows.header.iter().any(|name| !name.is_empty());
    let (height, top) =
        (usize::from(area.height).saturating_sub(has_header.into()).max(1), &listing.scroll.top);
    top.set(top.get().clamp((listing.cursor + 1).saturating_sub(height), listing.cursor));
    let shown = listing.scroll.window(rows.targets.len(), height);
    let measured = MEASURED_ROWS.min(rows.targets.len());
    let cells: Vec<_> = (0..measured).chain(shown.clone()).map(&rows.cells).collect();
    let text = aligned(rows.header, &cells, usize::from(area.width).saturating_sub(2));
    let row = |(at, text): (usize, &String)| {
        let is_marked = matches!(rows.targets[at], Target::Story(story) if listing.marked.contains(&story));
        let line = Line::from(format!(
            "{}{}{text}",
            if at == listing.cursor { '>' } else { ' ' },
            if is_marked { '*' } else { ' ' }
        ));
        if at == listing.cursor { line.style(app.theme.selected) } else { line }
    };
    let header = has_header.then(|| Line::styled(format!("  {}", text[0]), app.theme.quiet));
    put(header.into_iter().chain(shown.zip(&text[1 + measured..]).map(row)).collect(), area, frame);
}

fn side_lines(app: &App, side: &Side, width: u16) -> Vec<Line<'static>> {
    let plain = |text: &str, most| clipped(wrapped(text, width, Style::new()), most, width);
    let title = clipped(wrapped(&side.title, width, Style::new().bold()), 5, width);
    let facts = side.facts.iter().flat_map(|fact| plain(fact, 3)).collect();
    [
        vec![rule(app, "", "", width)],
        title,
        facts,
        wrapped(first_chars(&side.text, PREVIEW_CHARS), width, app.theme.quiet),
    ]
    .concat()
}
