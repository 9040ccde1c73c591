use serde::Serialize;

use crate::replay::ReplaySummary;

/// Why some records gave no result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Obstacle {
    /// The cause.
    pub reason: String,
    /// How many records it stopped.
    pub count: u64,
}

/// The counts of a replay of a table, rules, a net or a supervisor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RecordingSummary {
    /// As for a huncho.
    #[serde(flatten)]
    pub counts: ReplaySummary,
    /// The records that lack something that this version needs. They are in no other count.
    pub not_replayable: u64,
    /// What they lack.
    pub not_replayable_reasons: Vec<Obstacle>,
    /// The records on which this version would throw. They count as changed, to the outcome `(error)`.
    pub failed: u64,
    /// The first error with each code.
    pub failed_reasons: Vec<Obstacle>,
    /// The rules and transitions that no replayed record fired.
    pub never_fired: Vec<String>,
    /// The metrics or facts that this version reads, and no record has.
    pub never_appeared: Vec<String>,
}

/// Counts by cause, of which only so many are told apart.
#[derive(Debug, Default)]
pub(super) struct Obstacles {
    pub count: u64,
    causes: Vec<(String, Obstacle)>,
}

impl Obstacles {
    const MOST: usize = 50;

    pub fn add(&mut self, cause: &str, reason: &str) {
        self.count += 1;
        if let Some((_, known)) = self.causes.iter_mut().find(|(known, _)| known == cause) {
            known.count += 1;
        } else if self.causes.len() < Self::MOST {
            self.causes.push((cause.into(), Obstacle { reason: reason.into(), count: 1 }));
        }
    }

    pub fn list(&self) -> Vec<Obstacle> {
        self.causes.iter().map(|(_, obstacle)| obstacle.clone()).collect()
    }
}

/// Names, and whether each has come up.
#[derive(Debug, Default)]
pub(super) struct Checklist(Vec<(String, bool)>);

impl Checklist {
    pub fn of(names: Vec<String>) -> Self {
        Self(names.into_iter().map(|name| (name, false)).collect())
    }

    pub fn tick(&mut self, position: usize) {
        if let Some((_, seen)) = self.0.get_mut(position) {
            *seen = true;
        }
    }

    pub fn left(&self) -> Vec<String> {
        self.0.iter().filter(|(_, seen)| !seen).map(|(name, _)| name.clone()).collect()
    }
}
