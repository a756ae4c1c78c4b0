//! Text as Word's paragraphs and runs. No outside text ever becomes a field code.

use super::styles::{LINK_STYLE, QUIET, Style, WARNING};
use crate::formats::document::{Emphasis, Span, Text};
use docx_rs::{BreakType, Hyperlink, HyperlinkType, Paragraph, Run};

pub fn paragraph(style: Style, text: &Text) -> Paragraph {
    add_text(Paragraph::new().style(style.into()), text)
}

pub fn add_text(mut paragraph: Paragraph, text: &Text) -> Paragraph {
    for span in text.spans() {
        paragraph = match span.link() {
            Some(link) => {
                let link = Hyperlink::new(link, HyperlinkType::External);
                paragraph.add_hyperlink(link.add_run(run(span).style(LINK_STYLE)))
            }
            None => paragraph.add_run(run(span)),
        };
    }
    paragraph
}

fn run(span: &Span) -> Run {
    let mut run = match span.emphasis {
        Emphasis::Plain => Run::new(),
        Emphasis::Strong => Run::new().bold(),
        Emphasis::Quiet => Run::new().color(QUIET),
        Emphasis::Warning => Run::new().bold().color(WARNING),
    };
    for (number, line) in span.text().split('\n').enumerate() {
        if number > 0 {
            run = run.add_break(BreakType::TextWrapping);
        }
        run = run.add_text(line.replace('\t', " "));
    }
    run
}
