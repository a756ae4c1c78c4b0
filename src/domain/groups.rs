//! Which records are copies of one another.

use super::ids::RecordId;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// What the rules make of two records. Projects store these names.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, IntoStaticStr, Serialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    SameIdentifier,
    SameAddress,
    SameHeadline,
    SameText,
    SameCitation,
    SimilarAddress,
    SimilarHeadline,
    SimilarText,
    SimilarCitation,
    OtherIdentifier,
    OtherTitle,
    OtherText,
    OtherDate,
    OtherPlace,
    OtherAuthors,
    /// One is an erratum, a comment or the like.
    Notice,
    /// One is the notice that retracts the other.
    Retraction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Links,
    /// The pair waits for a person.
    Suggests,
    /// The pair waits for a person, and no third record links it meanwhile.
    Vetoes,
}

impl Rule {
    pub fn effect(self) -> Effect {
        match self {
            Self::SameIdentifier
            | Self::SameAddress
            | Self::SameHeadline
            | Self::SameText
            | Self::SameCitation => Effect::Links,
            Self::SimilarAddress
            | Self::SimilarHeadline
            | Self::SimilarText
            | Self::SimilarCitation => Effect::Suggests,
            Self::OtherIdentifier
            | Self::OtherTitle
            | Self::OtherText
            | Self::OtherDate
            | Self::OtherPlace
            | Self::OtherAuthors
            | Self::Notice
            | Self::Retraction => Effect::Vetoes,
        }
    }

    pub fn is_certain(self) -> bool {
        self.effect() == Effect::Links
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::SameIdentifier => "same identifier",
            Self::SameAddress => "same address",
            Self::SameHeadline => "same headline and outlet within a day",
            Self::SameText => "same text",
            Self::SameCitation => "same citation",
            Self::SimilarAddress => "one address, but perhaps not one article",
            Self::SimilarHeadline => "same headline",
            Self::SimilarText => "overlapping text",
            Self::SimilarCitation => "similar citation",
            Self::OtherIdentifier => "identifiers differ",
            Self::OtherTitle => "titles differ",
            Self::OtherText => "texts differ",
            Self::OtherDate => "dates differ",
            Self::OtherPlace => "volume, issue or pages differ",
            Self::OtherAuthors => "authors differ",
            Self::Notice => "one is a notice or a comment",
            Self::Retraction => "one retracts the other",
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

/// Each group is known by its kept record, the oldest of its copies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Groups {
    kept: FxHashMap<RecordId, RecordId>,
    copies: FxHashMap<RecordId, Vec<RecordId>>,
    /// By kept record, the notices that retract it; and for a notice, the papers that it retracts.
    retractions: FxHashMap<RecordId, Vec<RecordId>>,
}

/// Groups while they are being joined. Each is known by one member, its leader.
#[derive(Default)]
struct DisjointSets {
    leaders: FxHashMap<RecordId, RecordId>,
    followers: FxHashMap<RecordId, Vec<RecordId>>,
    /// By leader, the leaders of the groups that it must not join.
    barred: FxHashMap<RecordId, FxHashSet<RecordId>>,
}

impl DisjointSets {
    fn new(links: impl IntoIterator<Item = Pair>, apart: impl IntoIterator<Item = Pair>) -> Self {
        let mut sets = Self::default();
        for Pair(a, b) in apart {
            sets.bar(a, b);
        }
        for link in links {
            sets.join(link);
        }
        sets
    }

    fn bar(&mut self, a: RecordId, b: RecordId) {
        self.barred.entry(a).or_default().insert(b);
        self.barred.entry(b).or_default().insert(a);
    }

    fn leaders_of(&self, Pair(a, b): Pair) -> Pair {
        let leader = |record| self.leaders.get(&record).copied().unwrap_or(record);
        Pair::new(leader(a), leader(b))
    }

    fn join(&mut self, link: Pair) {
        let Pair(a, b) = self.leaders_of(link);
        if a == b
            || self
                .barred
                .get(&a)
                .is_some_and(|barred| barred.contains(&b))
        {
            return;
        }
        // The smaller group moves, so that no record moves often.
        let size = |leader| self.followers.get(&leader).map_or(0, Vec::len);
        let mut leader = a;
        let mut joiner = b;
        if size(joiner) > size(leader) {
            std::mem::swap(&mut leader, &mut joiner);
        }
        let mut moving = self.followers.remove(&joiner).unwrap_or_default();
        moving.push(joiner);
        self.leaders
            .extend(moving.iter().map(|&record| (record, leader)));
        self.followers
            .entry(leader)
            .or_default()
            .append(&mut moving);
        for other in self.barred.remove(&joiner).unwrap_or_default() {
            self.barred.entry(other).or_default().remove(&joiner);
            self.bar(leader, other);
        }
    }
}

impl Groups {
    /// Joins `links` in order, passing over any that would put a pair of `apart` in one group.
    pub fn new(links: impl IntoIterator<Item = Pair>, apart: &[Pair]) -> Self {
        let mut groups = Self::default();
        for (leader, mut members) in DisjointSets::new(links, apart.iter().copied()).followers {
            members.push(leader);
            members.sort_unstable();
            let kept = members.remove(0);
            groups.kept.extend(members.iter().map(|&copy| (copy, kept)));
            groups.copies.insert(kept, members);
        }
        groups
    }

    /// From what the rules found, and from the pairs that people linked and kept apart, which outrank it.
    pub fn of_matches(matches: &[(Pair, Rule)], linked: &[Pair], apart: &[Pair]) -> Self {
        let mut matches = matches.to_vec();
        // Where a veto forces a choice between two links, an identifier wins.
        matches.sort_unstable_by_key(|&(pair, rule)| (rule != Rule::SameIdentifier, pair));
        let pairs_with = |effect| {
            matches
                .iter()
                .filter(move |(_, rule)| rule.effect() == effect)
                .map(|&(pair, _)| pair)
        };
        let mut links: Vec<Pair> = pairs_with(Effect::Links).collect();
        // Vetoes are applied before people's links, so that overruling one loses neither side its copies.
        let automatic = DisjointSets::new(
            links.iter().copied(),
            pairs_with(Effect::Vetoes).chain(apart.iter().copied()),
        );
        let vetoed: FxHashSet<Pair> = pairs_with(Effect::Vetoes)
            .map(|pair| automatic.leaders_of(pair))
            .collect();
        links.retain(|&link| !vetoed.contains(&automatic.leaders_of(link)));

        let mut groups = Self::new(linked.iter().copied().chain(links), apart);
        for &(Pair(a, b), rule) in &matches {
            if rule == Rule::Retraction {
                groups.tie_by_retraction(a, b);
                groups.tie_by_retraction(b, a);
            }
        }
        groups
    }

    fn tie_by_retraction(&mut self, record: RecordId, other: RecordId) {
        let kept = self.kept(record);
        self.retractions.entry(kept).or_default().push(other);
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

    /// The notices that retract this record or, if it is a notice, the papers that it retracts.
    pub fn tied_by_retraction(&self, kept: RecordId) -> &[RecordId] {
        self.retractions.get(&kept).map_or(&[], Vec::as_slice)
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

    fn kept<const N: usize>(groups: &Groups, records: [i64; N]) -> [i64; N] {
        records.map(|id| groups.kept(RecordId(id)).0)
    }

    #[test]
    fn the_oldest_copy_is_kept() {
        let groups = Groups::new([pair(3, 4), pair(2, 4)], &[]);
        assert_eq!(
            groups.members(RecordId(4)).collect::<Vec<_>>(),
            [2, 3, 4].map(RecordId)
        );
    }

    #[test]
    fn a_separation_outranks_an_indirect_link() {
        let groups = Groups::new([pair(1, 2), pair(2, 3)], &[pair(1, 3)]);
        assert_eq!(kept(&groups, [2, 3]), [1, 3]);
    }

    #[test]
    fn no_order_of_links_joins_a_vetoed_pair() {
        use rand::{Rng, SeedableRng};
        let rng = &mut rand::rngs::StdRng::seed_from_u64(1);
        for _ in 0..200 {
            let mut matches = Vec::new();
            for _ in 0..20 {
                let rule = if rng.random_ratio(1, 5) {
                    Rule::OtherText
                } else {
                    Rule::SameText
                };
                matches.push((pair(rng.random_range(1..8), rng.random_range(8..16)), rule));
            }
            let groups = Groups::of_matches(&matches, &[], &[]);
            for (Pair(a, b), rule) in matches {
                assert!(rule.is_certain() || groups.kept(a) != groups.kept(b));
            }
        }
    }

    #[test]
    fn a_veto_stops_an_indirect_link_but_not_a_person() {
        let matches = [
            (pair(1, 2), Rule::SameCitation),
            (pair(2, 3), Rule::SameCitation),
            (pair(3, 4), Rule::SameCitation),
            (pair(1, 3), Rule::OtherTitle),
            (pair(1, 4), Rule::OtherTitle),
        ];
        assert_eq!(
            kept(&Groups::of_matches(&matches, &[], &[]), [2, 3, 4]),
            [1, 3, 3]
        );
        assert_eq!(
            kept(&Groups::of_matches(&matches, &[pair(1, 3)], &[]), [2, 3, 4]),
            [1, 1, 1]
        );
    }
}
