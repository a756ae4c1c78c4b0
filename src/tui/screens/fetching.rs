//! Fetching what records lack: articles' text, and OpenAlex's details.

use super::parts::page::Page;
use crate::app::collect::enrich::enrich;
use crate::app::fulltext::scrape::{self, Reports};
use crate::tui::context::{Context, Entry, Opener};
use crate::tui::keys::{Command, Group};
use crate::tui::workers::Saved;
use anyhow::{Result, ensure};

const FETCH_ALL: Command =
    Command::new("fetch-all", "F", "Fetch every event's text").in_group(Group::Collect);
const FETCH_EVERY_REPORT: Command =
    Command::new("fetch-every-report", "", "Fetch every report's text").in_group(Group::Collect);
const RETRY: Command =
    Command::new("retry-failed", "", "Retry failed pages and the model").in_group(Group::Collect);
const ENRICH: Command =
    Command::new("enrich", "", "Fill in records from OpenAlex").in_group(Group::Collect);

pub const ENTRY: Entry = Entry {
    openers: &[
        Opener::new(FETCH_ALL, |cx| fetch_all(Reports::OneForEachEvent, cx)),
        Opener::new(FETCH_EVERY_REPORT, |cx| fetch_all(Reports::Every, cx)),
        Opener::new(RETRY, retry),
        Opener::new(ENRICH, ask_to_enrich),
    ],
    commands: &[],
};

fn fetch_all(reports: Reports, cx: &mut Context) -> Result<()> {
    ensure!(
        cx.snapshot.settings.full_text,
        "full text is switched off; switch it on in the settings first"
    );
    if let Some(workers) = cx.workers() {
        workers.scraper.fetch_everything(reports);
    }
    cx.say("Fetching the texts, best-ranked first. Google may stop this after about 80 links.");
    Ok(())
}

fn retry(cx: &mut Context) -> Result<()> {
    if let Some(workers) = cx.workers() {
        workers.ranker.retry_model();
    }
    cx.write(|session| {
        scrape::forget_failures(&session.review)?;
        Ok(Saved::saying(
            "Pages that failed will be tried again as they come up.",
        ))
    });
    Ok(())
}

fn ask_to_enrich(cx: &mut Context) -> Result<()> {
    let question =
        "Send the records' DOIs to OpenAlex, to fill in missing abstracts, authors and references?";
    cx.open(Page::question(question, "send", |cx| {
        cx.run_project_job("Filling in from OpenAlex", |review, config, job| {
            enrich(review, config, job)
        });
        Ok(())
    }));
    Ok(())
}
