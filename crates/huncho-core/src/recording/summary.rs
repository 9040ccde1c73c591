use serde::{Deserialize, Serialize};

use crate::Diagnostic;
use crate::replay::ReplaySummary;
use crate::words::Words;

/// How many causes are told apart.
const MOST_OBSTACLES: usize = 50;

/// Why some records gave no result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Obstacle {
    /// For an error, its code. Errors with one code count together, and `reason` is one of their messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The cause.
    pub reason: String,
    /// How many records it stopped.
    pub count: u64,
}

/// The counts of a replay of a table, rules, a net or a supervisor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct RecordingSummary {
    /// As for a huncho.
    #[serde(flatten)]
    pub counts: ReplaySummary,
    /// The rest.
    #[serde(flatten)]
    pub findings: RecordingFindings,
}

/// What a replay of a table, rules, a net or a supervisor finds, beyond the counts that a huncho's has too.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RecordingFindings {
    /// The records that lack something that this version needs. They are in no other count.
    pub not_replayable: u64,
    /// What they lack.
    pub not_replayable_reasons: Vec<Obstacle>,
    /// The records on which this version would throw. They count as changed, to the outcome `(error)`.
    pub failed: u64,
    /// An error with each code.
    pub failed_reasons: Vec<Obstacle>,
    /// The rules and transitions that no replayed record fired.
    pub never_fired: Vec<String>,
    /// The metrics or facts that this version reads, and no record has.
    pub never_appeared: Vec<String>,
}

impl Obstacle {
    fn cause(&self) -> &str {
        self.code.as_ref().unwrap_or(&self.reason)
    }

    /// The causes and the message that are kept are those that sort first, so the order of the records has no say.
    fn add_to(self, list: &mut Vec<Self>) {
        let at = list.iter().take_while(|known| known.cause() < self.cause()).count();
        match list.get_mut(at).filter(|known| known.cause() == self.cause()) {
            Some(known) => {
                known.count = known.count.saturating_add(self.count);
                if self.reason < known.reason {
                    known.reason = self.reason;
                }
            }
            None => list.insert(at, self),
        }
        list.truncate(MOST_OBSTACLES);
    }
}

impl RecordingFindings {
    pub(super) fn count_not_replayable(&mut self, reason: String) {
        self.not_replayable += 1;
        Obstacle { code: None, reason, count: 1 }.add_to(&mut self.not_replayable_reasons);
    }

    pub(super) fn count_failure(&mut self, error: &Diagnostic) {
        self.failed += 1;
        Obstacle { code: Some(error.code.into()), reason: error.message.clone(), count: 1 }
            .add_to(&mut self.failed_reasons);
    }

    /// Adds those of another shard. The shards of a journal add up to exactly its whole replay.
    pub fn merge(&mut self, other: Self) {
        self.not_replayable = self.not_replayable.saturating_add(other.not_replayable);
        self.failed = self.failed.saturating_add(other.failed);
        for (ours, theirs) in [
            (&mut self.not_replayable_reasons, other.not_replayable_reasons),
            (&mut self.failed_reasons, other.failed_reasons),
        ] {
            theirs.into_iter().for_each(|obstacle| obstacle.add_to(ours));
        }
        for (ours, theirs) in
            [(&mut self.never_fired, other.never_fired), (&mut self.never_appeared, other.never_appeared)]
        {
            let mut names = Words::default();
            for name in &theirs {
                names.intern(name.as_bytes());
            }
            ours.retain(|name| names.find(name.as_bytes()).is_some());
        }
    }
}

/// Names, and whether each has come up.
#[derive(Debug, Default)]
pub(super) struct Checklist(Vec<(String, bool)>);

impl Checklist {
    /// A name that repeats, as those of transitions may, gets a number: `trip`, `trip (2)`.
    pub fn of(names: Vec<String>) -> Self {
        let (mut words, mut uses) = (Words::default(), vec![0_usize; names.len()]);
        let numbered = |name: String| match uses.get_mut(words.intern(name.as_bytes()) as usize) {
            Some(uses) => {
                *uses += 1;
                (if *uses == 1 { name } else { format!("{name} ({uses})") }, false)
            }
            None => (name, false),
        };
        Self(names.into_iter().map(numbered).collect())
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
