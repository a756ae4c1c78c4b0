//! The verdict keys, wherever a record is in sight.

use crate::app::screening::session::{DecidedIn, NewDecision, Shown};
use crate::domain::decision::Verdict;
use crate::domain::text::counted;
use crate::tui::context::{Context, ShellRequest};
use crate::tui::keys::{Command, Guarded, Press};
use crate::tui::workers::{Event, Notice, Saved, Tone};
use anyhow::{Context as _, Result};

const fn verdict(name: &'static str, keys: &'static str, help: &'static str) -> Command {
    Command::new(name, keys, help).guarded(Guarded::Verdict)
}

pub const INCLUDE: Command = verdict("include", "i", "Include").in_footer("include");
pub const EXCLUDE: Command = verdict("exclude", "e", "Exclude").in_footer("exclude");
pub const MAYBE: Command = verdict("maybe", "m", "Maybe").in_footer("maybe");
pub const REASON: Command = verdict("reason", "1 2 3 4 5 6 7 8 9", "Exclude with that reason");
pub const CLEAR: Command = verdict("clear", "r", "Clear the decision");
pub const COMMANDS: &[Command] = &[INCLUDE, EXCLUDE, MAYBE, REASON];

/// What a verdict key says about these records.
pub fn decision_for(
    press: Press,
    records: Vec<Shown>,
    place: DecidedIn,
    cx: &Context,
) -> Result<NewDecision> {
    let verdict = match press.command {
        INCLUDE => Some(Verdict::Include),
        MAYBE => Some(Verdict::Maybe),
        CLEAR => None,
        _ => Some(Verdict::Exclude),
    };
    let mut reason = String::new();
    if press.command == REASON {
        let numbered = cx.snapshot.settings.reasons.get(press.key_index);
        reason.clone_from(
            numbered
                .context("That key has no reason yet. Reasons are edited with the criteria.")?,
        );
    }
    Ok(NewDecision {
        records,
        with_event: Vec::new(),
        verdict,
        reason,
        place,
    })
}

fn past_tense(decision: &NewDecision) -> String {
    match (decision.verdict, decision.reason.as_str()) {
        (Some(Verdict::Include), _) => "Included".to_owned(),
        (Some(Verdict::Exclude), "") => "Excluded".to_owned(),
        (Some(Verdict::Exclude), reason) => format!("Excluded ({reason})"),
        (Some(_), _) => "Maybe".to_owned(),
        (None, _) => "Cleared".to_owned(),
    }
}

/// The screens move on at once, and the status line says when the decision is on disk.
pub fn save(decision: NewDecision, cx: &mut Context) {
    let word = past_tense(&decision);
    let records = decision.all_records();
    if decision.verdict.is_some() {
        cx.request(ShellRequest::Tell(Event::Decided(records.clone())));
    }
    cx.notice = Some(Notice::new(Tone::Verdict, format!("{word}, saving…")));
    cx.write(move |session| {
        let decided = session.decide(&decision)?;
        if decided.needs_attention() {
            return Ok(Saved::new(
                Tone::Attention,
                format!("{word}, saved.{decided}"),
            ));
        }
        let tone = if decision.verdict == Some(Verdict::Include) {
            Tone::Included
        } else {
            Tone::Verdict
        };
        // The decision is safe by now, so failing to read the title must not make it be written again.
        let text = match (&records[..], session.card(records[0])) {
            ([_], Ok(card)) => {
                let vote = card
                    .vote
                    .map(|shown| format!(" (LLM: {})", shown.vote.answer))
                    .unwrap_or_default();
                format!("{word}, saved{vote}: {}", card.title)
            }
            (_, Ok(card)) if !decision.with_event.is_empty() => {
                format!("{word} {} reports, saved: {}", records.len(), card.title)
            }
            _ => format!("{word}, saved: {}", counted(records.len(), "record")),
        };
        Ok(Saved::new(tone, text))
    });
}
