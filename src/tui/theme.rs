//! Styles. Backgrounds stay the terminal's own, and each colour comes with words or an attribute.

use ratatui::style::{Color, Style};

#[derive(Clone, Copy)]
pub struct Theme {
    pub accent: Style,
    pub good: Style,
    pub bad: Style,
    pub quiet: Style,
    pub selected: Style,
    pub include_term: Style,
    pub exclude_term: Style,
    pub quote: Style,
}

impl Theme {
    pub fn from_environment() -> Self {
        // Under NO_COLOR a change of colour would also erase bold and reverse, so none is asked for.
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let tinted = |colour| if has_colour { Style::new().fg(colour) } else { Style::new() };
        Self {
            accent: tinted(Color::Cyan).bold(),
            good: tinted(Color::Green).bold(),
            bad: tinted(Color::Red).bold(),
            quiet: Style::new().dim(),
            selected: Style::new().reversed(),
            include_term: tinted(Color::Green).bold().underlined(),
            exclude_term: tinted(Color::Red).reversed(),
            quote: tinted(Color::Magenta).italic().underlined(),
        }
    }
}
