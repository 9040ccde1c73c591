use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// How often a key's outcome differed from its preceding one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Flaps {
    /// In the journal.
    pub recorded: u64,
    /// In the replay.
    pub replayed: u64,
}

/// The counts of a replay.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReplaySummary {
    /// The records replayed.
    pub n: u64,
    /// Those whose outcome is not the recorded one.
    pub changed: u64,
    /// How often each outcome occurred in the replay.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, number>"))]
    pub outcomes: IndexMap<String, u64>,
    /// Counts by recorded outcome, then by replayed outcome.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, Record<string, number>>"))]
    pub transitions: IndexMap<String, IndexMap<String, u64>>,
    /// How often a key's outcome differed from its preceding one.
    pub flaps: Flaps,
    /// The records whose model was asked other questions than today's, so that its answers may mean something else.
    pub questions_changed: u64,
}

impl ReplaySummary {
    /// Counts `count` records that were `recorded` and are now `replayed`.
    pub(crate) fn count(&mut self, recorded: &str, replayed: &str, count: u64) {
        let add = |total: &mut u64| *total = total.saturating_add(count);
        add(&mut self.n);
        if recorded != replayed {
            add(&mut self.changed);
        }
        add(self.outcomes.entry(replayed.into()).or_default());
        add(self.transitions.entry(recorded.into()).or_default().entry(replayed.into()).or_default());
    }

    /// Adds the replay of another shard. The shards of a journal add up to exactly its whole replay.
    pub fn merge(&mut self, other: &Self) {
        for (recorded, row) in &other.transitions {
            row.iter().for_each(|(replayed, &count)| self.count(recorded, replayed, count));
        }
        self.flaps.recorded = self.flaps.recorded.saturating_add(other.flaps.recorded);
        self.flaps.replayed = self.flaps.replayed.saturating_add(other.flaps.replayed);
        self.questions_changed = self.questions_changed.saturating_add(other.questions_changed);
    }
}
