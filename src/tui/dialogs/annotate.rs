//! Notes, tags and pasted text.

use crate::app::card::Card;
use crate::domain::decision::split_tags;
use crate::domain::text::counted;
use crate::tui::form::{Field, Form, Kind};
use crate::tui::listing::{Preview, Target};
use crate::tui::state::{App, Tone, View};

impl App {
    /// The record being read, or under the cursor.
    fn card(&self) -> Option<&Card> {
        match self.stack.last()? {
            View::Listing(listing) => match &listing.preview {
                Some(Preview::Story(card)) if listing.target() == Some(&Target::Story(card.key)) => {
                    Some(card)
                }
                _ => None,
            },
            _ => self.reader().map(|reader| &reader.card),
        }
    }

    pub fn note_form(&mut self) {
        let Some(card) = self.card() else { return };
        let (story, field) =
            (card.key, Field::new("Note", Kind::Paragraph(3), card.own_note(&self.config.reviewer)));
        self.open_form(Form::new("Note", [field], move |app, [text]| {
            app.write(
                move |bench| bench.desk.set_note(story, &text),
                |app, ()| app.say(Tone::Plain, "Note saved."),
            );
            Ok(())
        }));
    }

    pub fn tags_form(&mut self) {
        let (Some(card), Some(session), marked) = (self.card(), &self.session, self.marked()) else { return };
        let (title, stories, before) = match marked.len() {
            0 => ("Tags".to_owned(), vec![card.key], card.tags.clone()),
            count => (format!("Add tags to {}", counted(count, "marked record")), marked, Vec::new()),
        };
        let in_use = &session.snapshot.tags;
        let hint = if in_use.is_empty() {
            "Separate tags with ; or ,".into()
        } else {
            format!("Separate with ;  In use: {}", in_use.join("; "))
        };
        let field = Field::new("Tags", Kind::Suggested(in_use.clone()), before.join("; ")).hint(hint);
        self.open_form(Form::new(&title, [field], move |app, [text]| {
            let (tags, stories) = (split_tags(&text), stories.clone());
            let without = |all: &[String], others: &[String]| {
                all.iter().filter(|tag| !others.contains(tag)).cloned().collect::<Vec<_>>()
            };
            let (added, removed) = (without(&tags, &before), without(&before, &tags));
            app.write(
                move |bench| bench.desk.change_tags(&stories, &added, &removed),
                |app, ()| app.say(Tone::Plain, "Tags saved."),
            );
            Ok(())
        }));
    }

    pub fn text_form(&mut self) {
        let Some(story) = self.card().map(|card| card.key) else { return };
        let field = Field::new("Text", Kind::Lines(10), "")
            .hint("Paste the article here. It takes the place of any text that was fetched.");
        self.open_form(Form::new("The article's text", [field], move |app, [text]| {
            anyhow::ensure!(!text.is_empty(), "paste the text first");
            app.write(
                move |bench| bench.desk.set_text(story, &text),
                |app, ()| app.say(Tone::Plain, "Text saved."),
            );
            Ok(())
        }));
    }
}
