//! One record: its title and source, then its text.

use super::highlight::{Highlighter, passage};
use super::{below, clipped, put, rule, wrapped};
use crate::app::screening::card::Card;
use crate::domain::record::TextStatus;
use crate::domain::text::shortened;
use crate::tui::keymap::Action;
use crate::tui::screening::Reader;
use crate::tui::session::Session;
use crate::tui::state::App;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use std::sync::Arc;

const TITLE_LINES: usize = 3;
const FACT_CHARS: usize = 120;

/// A record's text as it was wrapped and highlighted, and what that depended on.
pub struct Laid {
    width: u16,
    highlighter: Arc<Highlighter>,
    stand_in: String,
    lines: Vec<Line<'static>>,
    /// The lines with something picked out in them.
    pub matches: Vec<usize>,
}

pub fn facts(app: &App, facts: Vec<(&'static str, String)>, width: u16) -> Vec<Line<'static>> {
    let fact = |(name, value): (&'static str, String)| {
        let mut lines = wrapped(&format!("{name}: {value}"), width, Style::new());
        let rest = lines[0].to_string().get(name.len() + 1..).unwrap_or_default().to_owned();
        lines[0] = Line::from(vec![Span::styled(format!("{name}:"), app.theme.quiet), Span::raw(rest)]);
        lines
    };
    facts.into_iter().flat_map(fact).collect()
}

pub fn heading(
    app: &App,
    highlighter: &Highlighter,
    card: &Card,
    width: u16,
    most: usize,
) -> Vec<Line<'static>> {
    let title = highlighter
        .lines(&card.title, None, width, Style::new().bold(), &app.theme)
        .into_iter()
        .map(|(line, _)| line)
        .collect();
    let source =
        clipped(wrapped(&card.source, width, Style::new()), usize::from(!card.source.is_empty()), width);
    [clipped(title, most, width), source].concat()
}

/// What to say where the text is missing or incomplete.
fn stand_in(app: &App, session: &Session, card: &Card) -> String {
    let (copy, paste) = (app.keymap.key(Action::CopyAddress), app.keymap.key(Action::PasteText));
    match (card.text_status, &session.scrape_failure) {
        (Some(TextStatus::Full), _) => String::new(),
        (None, _) if !card.text.is_empty() => String::new(),
        (None, _) => "This record has no abstract.".into(),
        (Some(TextStatus::NotTried), _) if !session.snapshot.settings.full_text => {
            "Full text is switched off for this scan.".into()
        }
        (Some(TextStatus::NotTried), Some(why)) => why.clone(),
        (Some(TextStatus::NotTried), None) => {
            "Fetching the text. You can decide on the headline meanwhile.".into()
        }
        (Some(_), _) => {
            format!("To read it elsewhere, {copy} copies the address; {paste} then takes its text.")
        }
    }
}

/// The record's identifiers and facts, run together so that they leave room for the text.
fn fact_box(app: &App, card: &Card, width: u16) -> Vec<Line<'static>> {
    let facts: Vec<_> = card
        .facts
        .iter()
        .map(|fact| format!("{}: {}", fact.name, shortened(&fact.value, FACT_CHARS)))
        .collect();
    if facts.is_empty() {
        return Vec::new();
    }
    let mut lines = wrapped(&facts.join(" · "), width.saturating_sub(2), Style::new());
    for line in &mut lines {
        line.spans.insert(0, Span::styled("│ ", app.theme.quiet));
    }
    lines
}

fn lay_out(app: &App, session: &Session, card: &Card, width: u16, stand_in: String) -> Laid {
    let (mut lines, mut matches) = (facts(app, card.remarks(), width), Vec::new());
    lines.extend(fact_box(app, card, width));
    // A title too long for its place is given whole.
    let whole_title =
        (wrapped(&card.title, width, Style::new()).len() > TITLE_LINES).then_some(card.title.as_str());
    let quote = card
        .vote
        .as_ref()
        .filter(|shown| shown.quote_is_in_text)
        .and_then(|shown| passage(&shown.vote.quote));
    let gap = |lines: &mut Vec<Line<'static>>| lines.extend((!lines.is_empty()).then(Line::default));
    for paragraph in whole_title.into_iter().chain(card.text.lines()) {
        gap(&mut lines);
        for (line, is_match) in
            session.highlighter.lines(paragraph, quote.as_ref(), width, Style::new(), &app.theme)
        {
            matches.extend(is_match.then_some(lines.len()));
            lines.push(line);
        }
    }
    let remark =
        if stand_in.is_empty() { Vec::new() } else { wrapped(&stand_in, width, Style::new().italic()) };
    for block in [remark, facts(app, card.provenance(), width)].into_iter().filter(|block| !block.is_empty())
    {
        gap(&mut lines);
        lines.extend(block);
    }
    Laid { width, highlighter: session.highlighter.clone(), stand_in, lines, matches }
}

pub fn draw(app: &App, session: &Session, reader: &Reader, area: Rect, frame: &mut Buffer) {
    let (card, width) = (&reader.card, area.width);
    let heading = heading(app, &session.highlighter, card, width, TITLE_LINES);
    let (line, body) = (below(area, heading.len()), below(area, heading.len() + 1));
    put(heading, area, frame);
    let (mut laid, stand_in) = (reader.laid.borrow_mut(), stand_in(app, session, card));
    laid.take_if(|laid| {
        laid.width != width
            || laid.stand_in != stand_in
            || !Arc::ptr_eq(&laid.highlighter, &session.highlighter)
    });
    let lines = &laid.get_or_insert_with(|| lay_out(app, session, card, width, stand_in)).lines;
    let shown = reader.scroll.window(lines.len(), body.height.into());
    let place = if shown.len() < lines.len() {
        format!("{}% · ", 100 * shown.end / lines.len())
    } else {
        String::new()
    };
    rule(app, &card.text_label(), &format!("{place}record {}", card.key), width).render(line, frame);
    put(lines[shown].to_vec(), body, frame);
}
