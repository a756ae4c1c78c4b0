//! Running the saved searches again.

use super::parts::page::{Findings, Page};
use super::records;
use crate::app::fulltext::scrape::Reports;
use crate::app::living::update::update;
use crate::app::screening::browse::Filter;
use crate::tui::context::{Context, Entry, Opener};
use crate::tui::keys::{Command, Group};
use anyhow::Result;

pub const UPDATE: Command = Command::new("update", "U", "Update: run the saved searches again")
    .in_footer("update")
    .in_group(Group::Update);

pub const ENTRY: Entry = Entry {
    openers: &[Opener::new(UPDATE, open)],
    commands: &[],
};

fn open(cx: &mut Context) -> Result<()> {
    Page::of_project_job("Update", cx, |review, config, job| {
        let updated = update(review, Reports::OneForEachEvent, config, job)?;
        let findings = Findings::new(&updated);
        if updated.new == 0 {
            return Ok(findings);
        }
        Ok(findings.offering("list the new records", |cx| {
            records::open(
                Filter {
                    new: true,
                    ..Filter::default()
                },
                cx,
            )
        }))
    });
    Ok(())
}
