//! Which records are copies of one story.

use super::ids::RecordId;
use rustc_hash::FxHashMap;
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr};

/// Why two records were taken, or suspected, to be one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    SameAddress,
    SameHeadline,
    SameText,
    SameCitation,
    SimilarAddress,
    SimilarHeadline,
    SimilarText,
    SimilarCitation,
}

impl Rule {
    /// Certain matches are linked at once; the others wait for a person.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::SameAddress | Self::SameHeadline | Self::SameText | Self::SameCitation)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::SameAddress => "same address",
            Self::SameHeadline => "same headline and outlet within a day",
            Self::SameText => "same text",
            Self::SameCitation => "same citation",
            Self::SimilarAddress => "one address, but perhaps not one article",
            Self::SimilarHeadline => "same headline",
            Self::SimilarText => "overlapping text",
            Self::SimilarCitation => "similar citation",
        }
    }
}

/// Two records, the older first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Pair(pub RecordId, pub RecordId);

impl Pair {
    pub fn new(a: RecordId, b: RecordId) -> Self {
        Self(a.min(b), a.max(b))
    }
}

/// Each story is known by its kept record, the oldest of its copies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    kept: FxHashMap<RecordId, RecordId>,
    copies: FxHashMap<RecordId, Vec<RecordId>>,
}

impl Groups {
    /// Joins `links` in order, passing over any that would put a pair of `apart` in one group.
    pub fn new(links: impl IntoIterator<Item = Pair>, apart: &[Pair]) -> Self {
        let mut enemies: FxHashMap<RecordId, Vec<RecordId>> = FxHashMap::default();
        for &Pair(a, b) in apart {
            enemies.entry(a).or_default().push(b);
            enemies.entry(b).or_default().push(a);
        }
        let mut groups = Self::default();
        for Pair(a, b) in links {
            let Pair(kept, other) = Pair::new(groups.kept(a), groups.kept(b));
            let opposed =
                |member| enemies.get(&member).into_iter().flatten().any(|&x| groups.kept(x) == kept);
            if kept == other || groups.members(other).any(opposed) {
                continue;
            }
            let mut joining = groups.copies.remove(&other).unwrap_or_default();
            joining.push(other);
            groups.kept.extend(joining.iter().map(|&copy| (copy, kept)));
            groups.copies.entry(kept).or_default().append(&mut joining);
        }
        groups.copies.values_mut().for_each(|copies| copies.sort_unstable());
        groups
    }

    pub fn kept(&self, record: RecordId) -> RecordId {
        self.kept.get(&record).copied().unwrap_or(record)
    }

    pub fn is_kept(&self, record: RecordId) -> bool {
        !self.kept.contains_key(&record)
    }

    pub fn copies(&self, kept: RecordId) -> &[RecordId] {
        self.copies.get(&kept).map_or(&[], Vec::as_slice)
    }

    /// The kept record, then its copies.
    pub fn members(&self, record: RecordId) -> impl Iterator<Item = RecordId> + '_ {
        let kept = self.kept(record);
        std::iter::once(kept).chain(self.copies(kept).iter().copied())
    }

    pub fn duplicate_count(&self) -> usize {
        self.kept.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(a: i64, b: i64) -> Pair {
        Pair::new(RecordId(a), RecordId(b))
    }

    #[test]
    fn the_oldest_copy_is_kept() {
        let groups = Groups::new([pair(3, 4), pair(2, 4)], &[]);
        assert_eq!(groups.members(RecordId(4)).collect::<Vec<_>>(), [2, 3, 4].map(RecordId));
    }

    #[test]
    fn a_separation_outranks_an_indirect_link() {
        let groups = Groups::new([pair(1, 2), pair(2, 3)], &[pair(1, 3)]);
        assert_eq!([2, 3].map(|id| groups.kept(RecordId(id))), [1, 3].map(RecordId));
    }
}
