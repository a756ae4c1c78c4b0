//! Getting articles' text.

pub mod page;
pub mod scrape;
