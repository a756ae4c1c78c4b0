//! The reports to try next, where the one chosen for an event gives no text.

use super::order::{Wanted, WantedPage};
use crate::domain::ids::RecordId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Fallbacks {
    /// By the record whose page is awaited.
    behind: FxHashMap<RecordId, VecDeque<RecordId>>,
    /// How many more may be tried. `None` is no limit.
    left: Option<usize>,
    /// The reports that were not needed, since their event has a text.
    pub passed_over: usize,
}

impl Fallbacks {
    /// Replaces the plan, and returns the records to start with. An event keeps a report that is `under_way`,
    /// even if the order has changed, so that no second link is spent on it.
    pub fn plan(&mut self, wanted: Wanted, under_way: &FxHashSet<RecordId>) -> Vec<RecordId> {
        self.behind.clear();
        self.left = wanted.most_fallbacks;
        self.passed_over = wanted.passed_over;
        let mut records = Vec::new();
        for page in wanted.pages {
            let WantedPage {
                mut record,
                mut fallbacks,
            } = page;
            if let Some(begun) = fallbacks.iter_mut().find(|other| under_way.contains(other)) {
                std::mem::swap(&mut record, begun);
            }
            if !fallbacks.is_empty() {
                self.behind.insert(record, fallbacks);
            }
            records.push(record);
        }
        records
    }

    pub fn note_text_of(&mut self, record: RecordId) {
        if let Some(unneeded) = self.behind.remove(&record) {
            self.passed_over += unneeded.len();
        }
    }

    /// The report to try now that `record` gave no text.
    pub fn next_after(&mut self, record: RecordId) -> Option<RecordId> {
        let mut others = self.behind.remove(&record)?;
        let next = others.pop_front()?;
        if let Some(left) = &mut self.left {
            *left = left.checked_sub(1)?;
        }
        self.behind.insert(next, others);
        Some(next)
    }
}
