//! What one frame is drawn on.

use super::scroll::Scroll;
use crate::present::table::fit;
use crate::tui::theme::Theme;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::UnicodeWidthStr;
use url::Url;

/// From this width there is room for a second column.
pub const WIDE: u16 = 116;
/// Terminals ignore longer addresses.
const LONGEST_LINK: usize = 2_000;

/// Cells on one row that lead to an address.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub area: Rect,
    /// Parsed, so that it holds no control character.
    pub url: Url,
}

pub struct Canvas {
    pub buffer: Buffer,
    pub links: Vec<Link>,
    pub theme: Theme,
}

/// A border, with words at its corners.
#[derive(Default)]
pub struct Panel<'a> {
    title: &'a str,
    remark: &'a str,
    footer: &'a str,
    is_main: bool,
}

impl<'a> Panel<'a> {
    /// The panel that the keys act on.
    pub fn main(title: &'a str) -> Self {
        Self {
            title,
            is_main: true,
            ..Self::default()
        }
    }

    pub fn side(title: &'a str) -> Self {
        Self {
            title,
            ..Self::default()
        }
    }

    pub fn remark(self, remark: &'a str) -> Self {
        Self { remark, ..self }
    }

    pub fn footer(self, footer: &'a str) -> Self {
        Self { footer, ..self }
    }
}

/// The room inside a panel that fills `area`.
pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(2, 1))
}

/// The height of a panel around these lines.
pub fn panel_height(lines: &[Line<'_>]) -> u16 {
    if lines.is_empty() {
        0
    } else {
        u16::try_from(lines.len() + 2).unwrap_or(u16::MAX)
    }
}

/// Cuts the first `rows` off `area`, and returns them.
pub fn take_top(area: &mut Rect, rows: impl TryInto<u16>) -> Rect {
    let height = rows.try_into().unwrap_or(u16::MAX).min(area.height);
    let top = Rect { height, ..*area };
    area.y += height;
    area.height -= height;
    top
}

/// Cuts the last `rows` off `area`, and returns them.
pub fn take_bottom(area: &mut Rect, rows: impl TryInto<u16>) -> Rect {
    let height = rows.try_into().unwrap_or(u16::MAX).min(area.height);
    area.height -= height;
    Rect {
        y: area.bottom(),
        height,
        ..*area
    }
}

/// Cuts the last `columns` off `area`, and returns them.
pub fn take_right(area: &mut Rect, columns: u16) -> Rect {
    let width = columns.min(area.width);
    area.width -= width;
    Rect {
        x: area.right(),
        width,
        ..*area
    }
}

impl Canvas {
    pub fn new(area: Rect, theme: Theme) -> Self {
        Self {
            buffer: Buffer::empty(area),
            links: Vec::new(),
            theme,
        }
    }

    pub fn put(&mut self, lines: &[Line<'_>], area: Rect) {
        for (line, row) in lines.iter().zip(area.rows()) {
            line.render(row, &mut self.buffer);
        }
    }

    /// Takes the colour and emphasis out of what has been drawn, so that a dialog stands out from it.
    pub fn fade(&mut self, area: Rect) {
        self.buffer.set_style(area, Style::reset().dim());
    }

    /// Draws a panel over whatever was there, and returns the room inside it.
    pub fn panel(&mut self, panel: &Panel<'_>, area: Rect) -> Rect {
        let room = usize::from(area.width).saturating_sub(6);
        let padded = |text: &str, room: usize, style: Style| match text {
            "" => Line::default(),
            _ => Line::from(Span::styled(format!(" {} ", fit(text, room)), style)),
        };
        let remark = fit(panel.remark, room / 2);
        let title_style = if panel.is_main {
            self.theme.accent
        } else {
            self.theme.strong
        };
        Clear.render(area, &mut self.buffer);
        self.links.retain(|link| !link.area.intersects(area));
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.quiet)
            .title_style(Style::new().not_dim())
            .title_top(padded(
                panel.title,
                room.saturating_sub(remark.width()),
                title_style,
            ))
            .title_top(padded(&remark, room, Style::new()).right_aligned())
            .title_bottom(padded(panel.footer, room, Style::new()))
            .render(area, &mut self.buffer);
        inside(area)
    }

    /// A panel around lines that need no scrolling.
    pub fn panel_of(&mut self, panel: &Panel<'_>, lines: &[Line<'_>], area: Rect) {
        if area.height > 2 {
            let inner = self.panel(panel, area);
            self.put(lines, inner);
        }
    }

    /// The part of `lines` that `scroll` shows, inside a panel, with its place marked on the border.
    pub fn put_scrolled(&mut self, lines: &[Line<'_>], scroll: &Scroll, area: Rect) {
        self.put(lines.get(scroll.shown()).unwrap_or_default(), area);
        self.scrollbar(scroll, area);
    }

    pub fn scrollbar(&mut self, scroll: &Scroll, area: Rect) {
        for row in scroll.thumb() {
            if let Some(cell) = self.buffer.cell_mut((area.right() + 1, area.y + row)) {
                cell.set_symbol("┃").set_style(self.theme.accent.not_dim());
            }
        }
    }

    /// Writes `label` on the first row of `area`. It leads to `address`, if that is one of the web.
    pub fn link(&mut self, label: &str, address: &str, area: Rect) {
        let label = fit(label, area.width.into());
        let row = Rect {
            width: label.width() as u16,
            height: area.height.min(1),
            ..area
        };
        self.put(&[Line::styled(label, self.theme.link)], row);
        if let Ok(url) = Url::parse(address)
            && matches!(url.scheme(), "http" | "https")
            && url.as_str().len() <= LONGEST_LINK
            && !row.is_empty()
        {
            self.links.push(Link { area: row, url });
        }
    }
}
