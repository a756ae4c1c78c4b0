//! Notes, tags and pasted text.

use crate::app::screening::card::Card;
use crate::app::screening::session::{Annotation, Shown};
use crate::domain::decision::split_tags;
use crate::domain::text::counted;
use crate::tui::form::{Field, Form, Kind};
use crate::tui::listing::{Preview, Target};
use crate::tui::state::{App, Tone, View};
use crate::tui::workers::session::Bench;
use anyhow::Context;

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

    fn annotate(&mut self, records: Vec<Shown>, annotation: Annotation, saved: &'static str) {
        let write = move |bench: &mut Bench| {
            let result = bench.desk.annotate(&records, &annotation);
            match &annotation.note {
                // What was typed is shown again, so that it is not lost.
                Some(note) => result.with_context(|| format!("the note \"{note}\" was not saved")),
                None => result,
            }
        };
        self.write(write, move |app, ()| app.say(Tone::Plain, saved));
    }

    pub fn note_form(&mut self) {
        let Some(card) = self.card() else { return };
        let shown = card.shown;
        let reviewer = self.session.as_ref().map_or("", |session| &session.snapshot.reviewer);
        let field = Field::new("Note", Kind::Paragraph(3), card.own_note(reviewer));
        self.open_form(Form::new("Note", [field], move |app, [text]| {
            app.annotate(
                vec![shown],
                Annotation { note: Some(text), ..Annotation::default() },
                "Note saved.",
            );
            Ok(())
        }));
    }

    pub fn tags_form(&mut self) {
        let (Some(card), Some(session), marked) = (self.card(), &self.session, self.marked()) else { return };
        let (title, stories, before) = match self.stack.last() {
            Some(View::Listing(listing)) if !marked.is_empty() => (
                format!("Add tags to {}", counted(marked.len(), "marked record")),
                listing.shown(&marked),
                Vec::new(),
            ),
            _ => ("Tags".to_owned(), vec![card.shown], card.tags.clone()),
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
            let annotation = Annotation {
                add_tags: without(&tags, &before),
                remove_tags: without(&before, &tags),
                ..Annotation::default()
            };
            app.annotate(stories, annotation, "Tags saved.");
            Ok(())
        }));
    }

    pub fn text_form(&mut self) {
        let Some(shown) = self.card().map(|card| card.shown) else { return };
        let field = Field::new("Text", Kind::Lines(10), "")
            .hint("Paste the article here. It takes the place of any text that was fetched.");
        self.open_form(Form::new("The article's text", [field], move |app, [text]| {
            anyhow::ensure!(!text.is_empty(), "paste the text first");
            app.annotate(
                vec![shown],
                Annotation { text: Some(text), ..Annotation::default() },
                "Text saved.",
            );
            Ok(())
        }));
    }
}
