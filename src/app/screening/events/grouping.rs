//! Keeping the stored grouping by event up to date with the news.

use crate::app::project::config::Config;
use crate::app::project::job::Job;
use crate::app::project::review::Review;
use anyhow::Result;

pub struct EventGrouper;

impl EventGrouper {
    pub fn new(_: &Config) -> Self {
        Self
    }

    pub fn update(&mut self, _: &Review, _: &Job) -> Result<()> {
        Ok(())
    }
}

/// Groups what has arrived, with the vectors and texts that there are. For commands, which have no thread for it.
pub fn bring_up_to_date(review: &mut Review, config: &Config, job: &Job) -> Result<()> {
    review.refresh()?;
    if review.settings.events {
        EventGrouper::new(config).update(review, job)?;
        review.refresh()?;
    }
    Ok(())
}
