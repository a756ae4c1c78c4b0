//! The pages on which a work stands.

use super::numbers::{is_mangled, numbers};
use crate::dedup::agreement::Agreement;

/// First pages closer together than this are in one issue.
const NEAR_PAGES: u32 = 10;

#[derive(Default)]
pub struct Pages {
    pub first: Option<u32>,
    last: Option<u32>,
}

impl Pages {
    /// Reads `127-39` as 127 to 139.
    pub(super) fn new(pages: &str) -> Self {
        if is_mangled(pages) {
            return Self::default();
        }
        let mut parts = numbers(pages);
        let first = parts.next().unwrap_or_default();
        let in_full =
            |last: &str| format!("{}{last}", &first[..first.len().saturating_sub(last.len())]);
        Self {
            first: first.parse().ok(),
            last: parts.next().and_then(|last| in_full(last).parse().ok()),
        }
    }

    /// An online-first or electronic article counts its own pages from 1.
    fn counts_its_own(&self) -> bool {
        self.first == Some(1) && self.last > Some(2)
    }

    pub fn compare(&self, other: &Self) -> Agreement {
        if self.first != other.first && (self.counts_its_own() || other.counts_its_own()) {
            return Agreement::Silent;
        }
        Agreement::of(&self.first, &other.first)
    }

    /// How many pages both cover, if they begin together.
    pub fn shared_run(&self, other: &Self) -> u32 {
        if self.counts_its_own() && self.last != other.last {
            return 0;
        }
        match (self.first, self.last.min(other.last)) {
            (Some(first), Some(last)) if self.first == other.first => {
                last.saturating_sub(first).saturating_add(1)
            }
            _ => 0,
        }
    }

    pub fn end_together(&self, other: &Self) -> bool {
        Agreement::of(&self.last, &other.last).agrees()
    }

    /// Too near to be in two issues.
    pub fn are_near(&self, other: &Self) -> bool {
        self.first
            .zip(other.first)
            .is_some_and(|(a, b)| a.abs_diff(b) < NEAR_PAGES)
    }

    /// Whether one keystroke turns one into the other: 101 for 107, or 101-10 for 201-10.
    pub fn are_a_keystroke_apart(&self, other: &Self) -> bool {
        let Some((mine, theirs)) = self.first.zip(other.first) else {
            return false;
        };
        let last_digits = |pages: &Self| pages.last.map(|last| last % 100);
        strsim::osa_distance(&mine.to_string(), &theirs.to_string()) == 1
            && !Agreement::of(&last_digits(self), &last_digits(other)).differs()
    }
}
