//! Asking OpenAlex for works, page by page and within its daily budget.

use super::{Batch, Unanswered};
use crate::app::project::config::Config;
use crate::app::project::wording::local_time;
use crate::domain::search::Outcome;
use crate::net::openalex::{FIRST_PAGE, OpenAlex, OpenAlexError, Selection, WorksPage};
use crate::store::{Project, Service};
use anyhow::Result;
use jiff::Timestamp;

/// How far a paged search has come.
pub(in crate::app) struct Bookmark {
    /// How many works have been taken.
    taken: usize,
    /// OpenAlex's name for the next page.
    cursor: String,
}

impl Bookmark {
    pub fn start() -> Self {
        Self {
            taken: 0,
            cursor: FIRST_PAGE.into(),
        }
    }

    pub(super) fn from_stored(text: &str) -> Option<Self> {
        let (taken, cursor) = text.split_once(' ')?;
        Some(Self {
            taken: taken.parse().ok()?,
            cursor: cursor.to_owned(),
        })
    }

    fn to_stored(&self) -> String {
        format!("{} {}", self.taken, self.cursor)
    }
}

pub(in crate::app) struct Pager<'a> {
    openalex: OpenAlex,
    /// The project that remembers a spent budget, where the works are for one project.
    project: Option<&'a Project>,
}

impl<'a> Pager<'a> {
    pub fn new(config: &Config, project: Option<&'a Project>) -> Self {
        Self {
            openalex: config.openalex(),
            project,
        }
    }

    /// Gives `keep` at most `max` works of the selections, a page at a time. Until the last page a batch says
    /// that the search failed, and where to go on, so that a spent budget or a crash costs nothing twice.
    pub async fn take(
        &self,
        selections: &[Selection],
        max: usize,
        mut bookmark: Bookmark,
        mut keep: impl FnMut(Batch) -> Result<()>,
    ) -> Result<()> {
        let sent = selections
            .first()
            .map(ToString::to_string)
            .unwrap_or_default();
        let mut found = 0;
        let mut current = 0;
        while let Some(selection) = selections.get(current) {
            let mut page = match self.page(selection, &bookmark.cursor).await? {
                Ok(page) => page,
                Err(Unanswered { outcome, why }) => {
                    let mut batch = Batch::whole(Vec::new(), &sent, found, outcome, &why);
                    batch.result.cursor = Some(bookmark.to_stored());
                    return keep(batch);
                }
            };
            // Every page repeats its selection's total, and a resumed search has not seen the first.
            if bookmark.cursor == FIRST_PAGE || found == 0 {
                found += page.total;
            }
            let first_position = bookmark.taken;
            let room = max.saturating_sub(bookmark.taken);
            let is_cut = page.records.len() > room;
            page.records.truncate(room);
            bookmark.taken += page.records.len();
            if page.next_cursor.is_none() {
                current += 1;
            }
            bookmark.cursor = page.next_cursor.unwrap_or_else(|| FIRST_PAGE.into());

            let has_more_pages =
                current < selections.len() && (bookmark.taken < found || selections.len() > 1);
            let mut batch = Batch::whole(page.records, &sent, found, Outcome::Ok, "");
            batch.first_position = first_position;
            if !is_cut && !has_more_pages {
                return keep(batch);
            }
            if bookmark.taken >= max {
                batch.result.outcome = Outcome::Capped;
                return keep(batch);
            }
            batch.result.outcome = Outcome::Failed;
            batch.result.note = "interrupted between two pages".into();
            batch.result.cursor = Some(bookmark.to_stored());
            keep(batch)?;
        }
        Ok(())
    }

    /// Sends one request, unless the budget is known to be spent. The outer error is the project's.
    pub(in crate::app::collect) async fn page(
        &self,
        selection: &Selection,
        cursor: &str,
    ) -> Result<Result<WorksPage, Unanswered>> {
        if let Some(project) = self.project
            && let Some(until) = project.paused_until(Service::Openalex)?
        {
            return Ok(Err(budget_spent(until)));
        }
        let error = match self.openalex.page(selection, cursor).await {
            Ok(page) => return Ok(Ok(page)),
            Err(error) => error,
        };
        let unanswered = match error {
            OpenAlexError::BudgetSpent { seconds_left } => match self.project {
                Some(project) => budget_spent(project.pause(Service::Openalex, |_| seconds_left)?),
                None => Unanswered::refused(error),
            },
            OpenAlexError::WrongKey(_) => Unanswered::refused(error),
            _ => Unanswered::failed(error),
        };
        Ok(Err(unanswered))
    }
}

fn budget_spent(until: Timestamp) -> Unanswered {
    let until = local_time(until);
    Unanswered::refused(format!("OpenAlex's daily budget is spent until {until}"))
}
