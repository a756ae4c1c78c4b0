//! Joining events and taking reports out. Neither changes a decision.

use crate::app::project::review::Review;
use crate::app::screening::session::ScreeningSession;
use crate::domain::decision::Origin;
use crate::domain::events::EventEdit;
use crate::domain::ids::RecordId;
use crate::domain::record::Kind;
use crate::domain::text::counted;
use crate::store::Action;
use anyhow::{Result, bail};

/// Makes one event of these records' events, as one action. Returns what to tell the screener.
pub fn join(session: &mut ScreeningSession, keys: &[RecordId]) -> Result<String> {
    let first = session.act(|session| {
        let review = &session.review;
        let records = news_records(review, keys)?;
        let [first, others @ ..] = &records[..] else {
            bail!("name the records to join");
        };
        if others.iter().all(|other| other == first) {
            bail!("it takes two records to join; copies count as one");
        }
        let edits = others.iter().map(|&other| EventEdit::Join(*first, other));
        save(review, edits)?;
        Ok(*first)
    })?;
    let size = session.review.events.size(first);
    Ok(format!(
        "Joined: the event has {}.",
        counted(size, "report")
    ))
}

/// Takes each record out of its event, as one action. Returns what to tell the screener.
pub fn split(session: &mut ScreeningSession, keys: &[RecordId]) -> Result<String> {
    session.act(|session| {
        let review = &session.review;
        let records = news_records(review, keys)?;
        for &record in &records {
            if review.events.size(record) == 1 {
                bail!("record {record} is the only report of its event");
            }
        }
        save(review, records.into_iter().map(EventEdit::Split))
    })?;
    Ok(match keys {
        [only] => format!("Record {only} is now an event of its own."),
        _ => format!("{} records are now events of their own.", keys.len()),
    })
}

fn news_records(review: &Review, keys: &[RecordId]) -> Result<Vec<RecordId>> {
    if !review.settings.events {
        bail!("grouping by event is switched off in this project's settings");
    }
    let mut records = Vec::new();
    for &key in keys {
        let kept = review.kept_record(key)?;
        if review.project.listing(kept)?.kind != Kind::News {
            bail!("record {key} is not news, and only news is grouped by event");
        }
        records.push(kept);
    }
    Ok(records)
}

fn save(review: &Review, edits: impl Iterator<Item = EventEdit>) -> Result<()> {
    let project = &review.project;
    let action = project.begin_action(&Action::new(&review.reviewer, Origin::Picked))?;
    for edit in edits {
        project.add_event_edit(action, edit)?;
    }
    Ok(())
}
