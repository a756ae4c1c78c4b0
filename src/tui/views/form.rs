//! Forms.

use super::{below, put, rule, wrapped};
use crate::app::table::fit;
use crate::tui::form::{Field, Form, Kind};
use crate::tui::state::App;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

const WIDEST_FIELD: u16 = 110;

pub fn draw(app: &App, form: &Form, area: Rect, frame: &mut Buffer) {
    rule(app, &form.title, "", area.width).render(area, frame);
    let is_single = form.fields.len() == 1;
    let mut rest = below(area, if is_single { 1 } else { 2 });
    let label_width = form.fields.iter().map(|field| field.label.len() as u16 + 4).max().unwrap_or(0);
    // In a short window the fields before the one in use give way.
    let fits =
        |first: &usize| form.fields[*first..=form.focus].iter().map(Field::height).sum::<u16>() < rest.height;
    let first = (0..form.focus).find(fits).unwrap_or(form.focus);
    for (at, field) in form.fields.iter().enumerate().skip(first) {
        let row = Rect { height: field.height().min(rest.height), ..rest };
        let [label, value, _] = Layout::horizontal([
            Constraint::Length(label_width),
            Constraint::Max(WIDEST_FIELD),
            Constraint::Fill(1),
        ])
        .areas(row);
        let (marker, style) = if at == form.focus { ('>', app.theme.accent) } else { (' ', Style::new()) };
        put(vec![Line::styled(format!("{marker} {}", field.label), style)], label, frame);
        match (&field.kind, field.value()) {
            (Kind::Choice(_), text) if at == form.focus => {
                put(vec![Line::styled(format!("< {text} >"), app.theme.accent)], value, frame)
            }
            _ if at == form.focus && !value.is_empty() => field.editor.render(value, frame),
            (_, text) if text.is_empty() => put(vec![Line::styled("…", app.theme.quiet)], value, frame),
            (_, text) if field.height() == 1 => {
                put(vec![Line::from(fit(&text, value.width.into()))], value, frame)
            }
            (_, text) => put(wrapped(&text, value.width, Style::new()), value, frame),
        }
        rest = below(rest, field.height().into());
    }
    let field = &form.fields[form.focus];
    let hint = if matches!(field.kind, Kind::Choice(_)) {
        format!("Left and Right choose. {}", field.hint)
    } else {
        field.hint.clone()
    };
    let mut lines = Vec::from_iter((!is_single).then(Line::default));
    lines.extend(wrapped(&hint, rest.width, app.theme.quiet));
    if !form.preview.is_empty() {
        lines.push(rule(app, "Preview", "", rest.width));
        lines.extend(wrapped(&form.preview, rest.width, Style::new()));
    }
    put(lines, rest, frame);
}
