//! The demo with no terminal: it searches, scrapes and ranks, and prints the top of its queue.

use super::print::{Exit, Printer, table};
use super::ranking::top_of_queue;
use crate::app::fulltext::scrape::{self, AfterRefusal, Demand, Reach};
use crate::app::project::config::Config;
use crate::app::project::review::Review;
use crate::app::ranking::Ranking;
use crate::demo::Demo;
use anyhow::Result;

const PAGES_FETCHED: usize = 30;

pub fn run(config: &Config, out: &Printer) -> Result<Exit> {
    let demo = Demo::start(config)?;
    let config = &demo.config;
    let job = &out.job;
    let mut review = Review::open(&demo.project, config, job)?;
    job.note(format!("A fictional scan. {}", demo.searched));
    let ranking = Ranking::current(&review, config)?;
    let demand = Demand {
        reach: Reach::Cards(PAGES_FETCHED),
        ..Demand::default()
    };
    let order = scrape::wanted(&review, &ranking, &demand)?;
    let fetched = scrape::fetch_all(&mut review, config, order, AfterRefusal::Wait, job)?;
    job.note(fetched.to_string());
    let top = top_of_queue(&mut review, config, out)?;
    out.show_named("top", &top, || table(&top, ""))
}
