//! Whether screening still turns up new technologies.

use crate::app::project::review::Review;
use crate::domain::decision::Origin;
use crate::domain::technology::Scheme;
use crate::domain::text::counted;
use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct TechnologyProgress {
    pub known: usize,
    /// The reports of one event count as one source.
    pub on_one_source: usize,
    pub without_source: usize,
    pub last_new: Option<Timestamp>,
    /// How many cards have been decided, one by one, since the last new one came up.
    pub cards_since_last_new: usize,
}

impl TechnologyProgress {
    pub fn new(review: &Review) -> Result<Self> {
        let table = review.technologies()?;
        let Some(newest) = table.all().max_by_key(|technology| technology.first_action) else {
            return Ok(Self::default());
        };
        let mut progress = Self {
            known: table.all().len(),
            last_new: Some(newest.added),
            ..Self::default()
        };
        for technology in table.all() {
            let mut events = technology
                .records
                .keys()
                .map(|&record| review.events.key(record));
            match events.next() {
                Some(first) => {
                    progress.on_one_source += usize::from(events.all(|other| other == first))
                }
                None => progress.without_source += 1,
            }
        }
        for (record, _) in review.ledger.standings() {
            if let Some(first) = review.ledger.log(record).first()
                && first.action > newest.first_action
                && matches!(first.origin, Origin::Queue | Origin::Picked)
                && !first.with_event
            {
                progress.cards_since_last_new += 1;
            }
        }
        Ok(progress)
    }

    /// Empty while none is known.
    pub fn sentence(&self, scheme: &Scheme) -> String {
        if self.known == 0 {
            return String::new();
        }
        let mut text = format!(
            "{} known, {} on one source",
            scheme.counted(self.known),
            self.on_one_source
        );
        if self.without_source > 0 {
            text += &format!(" and {} on none", self.without_source);
        }
        match self.cards_since_last_new {
            0 => format!("{text}. No card has been decided since the last new one."),
            cards => format!(
                "{text}. The last new one came up {} ago.",
                counted(cards, "card")
            ),
        }
    }
}
