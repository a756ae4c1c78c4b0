//! Commands that get the text of articles.

use super::options::{EveryReport, Pace};
use super::print::{Exit, Printer};
use crate::app::fulltext::page::Extraction;
use crate::app::fulltext::scrape::{self, AfterRefusal, Demand};
use crate::app::project::config::Config;
use crate::app::project::files;
use crate::app::ranking::Ranking;
use crate::app::screening::events::grouping::bring_up_to_date;
use crate::formats::article;
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use std::path::PathBuf;

/// A saved page or a PDF may be larger than a page that is fetched.
const MAX_FILE_BYTES: u64 = 4 * article::MAX_PAGE_BYTES as u64;

#[derive(Args)]
pub struct Scrape {
    project: PathBuf,
    /// Stop after this many records
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Do not wait out the pause after a refusal
    #[arg(long)]
    now: bool,
    /// Try the pages that failed once more
    #[arg(long)]
    retry: bool,
    #[command(flatten)]
    reports: EveryReport,
    #[command(flatten)]
    pace: Pace,
}

impl Scrape {
    pub fn run(self, config: &Config, out: &Printer) -> Result<Exit> {
        let mut review = out.review(&self.project, config)?;
        if !review.settings.full_text {
            anyhow::bail!(
                "full text is switched off for this scan; `lookout settings PROJECT --full-text on` switches it on"
            );
        }
        if self.retry {
            scrape::forget_failures(&review)?;
        }
        bring_up_to_date(&mut review, config, &out.job)?;
        let demand = Demand {
            reports: self.reports.into(),
            ..Demand::default()
        };
        let mut order = scrape::wanted(&review, &Ranking::current(&review, config)?, &demand)?;
        if let Some(limit) = self.limit {
            order.limit(limit);
        }
        let after_refusal = if self.now {
            AfterRefusal::TryNow
        } else {
            AfterRefusal::Wait
        };
        let config = self.pace.config(config);
        let summary = scrape::fetch_all(&mut review, &config, order, after_refusal, &out.job)?;
        let hint = if summary.passed_over > 0 {
            "\n--every-report fetches those passed over too."
        } else {
            ""
        };
        let exit = out.show_as(&summary, || format!("{summary}{hint}"))?;
        Ok(exit.partly_if(summary.stopped.is_some()))
    }
}

#[derive(Args)]
pub struct Extract {
    /// HTML pages or PDFs
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Extract {
    pub fn run(self, out: &Printer) -> Result<Exit> {
        let read_page = |path: &PathBuf| {
            let bytes = files::read(path, MAX_FILE_BYTES)?;
            Ok(article::extract(&bytes, None).into())
        };
        let pages = self
            .files
            .par_iter()
            .map(read_page)
            .collect::<Result<_>>()?;
        let extraction = Extraction { pages };
        out.show_as(&extraction, || self.text(&extraction))
    }

    fn text(&self, extraction: &Extraction) -> String {
        let mut sections = Vec::new();
        for (path, page) in self.files.iter().zip(&extraction.pages) {
            let name = path.display();
            let status = page.status.label();
            sections.push(format!(
                "== {name}: {status} {}\n{}",
                page.detail, page.text
            ));
        }
        sections.join("\n\n")
    }
}
