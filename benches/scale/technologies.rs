//! The table of technologies, in a project that `sizes` has made.

use crate::measure::{Figure, milliseconds, percentile};
use anyhow::Result;
use lookout::app::project::review::Review;
use lookout::app::screening::session::ScreeningSession;
use lookout::app::technologies::editor;
use lookout::domain::technology::{DEVELOPER, STAGE, THEME};
use lookout::store::Project;
use std::path::Path;
use std::time::Instant;

const RECORDS_FOR_EACH_TECHNOLOGY: usize = 50;
const EVIDENCE: usize = 5;
const THEMES: usize = 20;
const SUGGESTIONS: usize = 200;

fn session(path: &Path) -> Result<ScreeningSession> {
    ScreeningSession::new(Review::new(Project::open(path)?, "bench")?)
}

/// Each has five records and three values, and is named after the first words of its first record.
pub fn add(path: &Path) -> Result<()> {
    editor::edit(&mut session(path)?, |editor| {
        let review = editor.review;
        for (number, records) in review
            .records
            .chunks(RECORDS_FOR_EACH_TECHNOLOGY)
            .enumerate()
        {
            let title = review.document(records[0])?.record.title;
            let words: Vec<_> = title.split(' ').take(2).collect();
            let id = editor.find_or_make(&format!("{} {number}", words.join(" ")))?;
            for &record in records.iter().take(EVIDENCE) {
                editor.attach(id, record)?;
            }
            for field in review.settings.technologies.fields() {
                let text = match field.id.as_str() {
                    THEME => format!("Theme {}", number % THEMES),
                    DEVELOPER => format!("Developer {number}"),
                    STAGE => field.choices[number % field.choices.len()].clone(),
                    _ => continue,
                };
                editor.set(id, field, &text, Some(records[0]))?;
            }
        }
        Ok(())
    })
}

/// What the session's thread does before names are offered, timed in this process.
pub fn suggestions(path: &Path) -> Result<[Figure; 2]> {
    let session = session(path)?;
    // The screens have read the table, and shown a card, before anything can be attached.
    session.card(session.review.records[0])?;
    let records = session.review.records.clone();
    let mut times = Vec::new();
    for &record in records.iter().rev().take(SUGGESTIONS) {
        let start = Instant::now();
        session.suggester.for_record(&session.review, record)?;
        times.push(milliseconds(start));
    }
    Ok([
        Figure::time("Suggestions, the first", times[0]),
        Figure::time("Suggestions, 99th percentile", percentile(&mut times, 0.99)),
    ])
}
