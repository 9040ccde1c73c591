use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::Pair;
use crate::{Error, Result};

/// What one pair did on some records.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    /// How often it gave the outcome.
    pub chosen: u32,
    /// How often a key's outcome differed from its preceding one.
    pub flaps: u32,
    /// How often it gave the outcome where that was due.
    pub hits: u32,
    /// How often it gave the outcome where that was not due.
    pub false_alarms: u32,
}

impl AddAssign for Counts {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.chosen = self.chosen.saturating_add(other.chosen);
        self.flaps = self.flaps.saturating_add(other.flaps);
        self.hits = self.hits.saturating_add(other.hits);
        self.false_alarms = self.false_alarms.saturating_add(other.false_alarms);
    }
}

/// The records of some keys. A key's hash decides its group, so groups are the same in every shard.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct KeyGroup {
    /// How many records.
    pub n: u32,
    /// How many of them have a label.
    pub labelled: u32,
    /// For how many the outcome was due.
    pub due: u32,
    /// What each pair did.
    pub counts: Vec<Counts>,
}

/// The counts behind a sweep, as plain data. Those of a journal's shards merge into exactly those of the whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct SweepTally {
    /// The outcome that was swept.
    pub outcome: String,
    /// The pairs that were tried, sorted.
    pub pairs: Vec<Pair>,
    /// The place of the policy's own pair.
    pub current: usize,
    /// Whether there were labels.
    pub scored: bool,
    /// The counts, by group of keys.
    pub groups: Vec<KeyGroup>,
}

impl SweepTally {
    /// Adds the tally of another shard, which must come from the same sweep.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let same = (&self.outcome, &self.pairs, self.current, self.groups.len())
            == (&other.outcome, &other.pairs, other.current, other.groups.len());
        if !same {
            return Err(Error::config("different-sweeps", "the parts come from different sweeps")
                .help("give every shard the same policy, candidates and labels"));
        }
        for (group, other) in self.groups.iter_mut().zip(&other.groups) {
            group.n = group.n.saturating_add(other.n);
            group.labelled = group.labelled.saturating_add(other.labelled);
            group.due = group.due.saturating_add(other.due);
            group.counts.iter_mut().zip(&other.counts).for_each(|(counts, &more)| *counts += more);
        }
        Ok(())
    }
}

/// One pair's record on some groups, in the form that statistics need.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Performance {
    pub n: f64,
    pub labelled: f64,
    pub chosen: f64,
    pub flaps: f64,
    pub hits: f64,
    pub false_alarms: f64,
    pub misses: f64,
}

/// A part of a whole, such as the hits among the outcomes given.
pub(super) type Share = fn(&Performance) -> (f64, f64);

pub(super) const PRECISION: Share = |of| (of.hits, of.hits + of.false_alarms);
pub(super) const RECALL: Share = |of| (of.hits, of.hits + of.misses);

impl Performance {
    pub fn of(group: &KeyGroup, pair: usize) -> Self {
        let Counts { chosen, flaps, hits, false_alarms } = group.counts.get(pair).copied().unwrap_or_default();
        let [n, labelled, due, chosen, flaps, hits, false_alarms] =
            [group.n, group.labelled, group.due, chosen, flaps, hits, false_alarms].map(f64::from);
        Self { n, labelled, chosen, flaps, hits, false_alarms, misses: due - hits }
    }

    /// With `other` added, or taken away if `sign` is -1.
    pub fn plus(self, sign: f64, other: Self) -> Self {
        Self {
            n: self.n + sign * other.n,
            labelled: self.labelled + sign * other.labelled,
            chosen: self.chosen + sign * other.chosen,
            flaps: self.flaps + sign * other.flaps,
            hits: self.hits + sign * other.hits,
            false_alarms: self.false_alarms + sign * other.false_alarms,
            misses: self.misses + sign * other.misses,
        }
    }

    pub fn rate(&self, share: Share) -> f64 {
        let (part, whole) = share(self);
        part / whole
    }

    pub fn f1(&self) -> f64 {
        2.0 * self.hits / (2.0 * self.hits + self.false_alarms + self.misses)
    }
}

impl std::iter::Sum for Performance {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| sum.plus(1.0, part))
    }
}
