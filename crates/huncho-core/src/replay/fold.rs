use std::hint::select_unpredictable;

use super::{Batch, Entry, Flaps, Outcomes, ReplaySummary};
use crate::policy::{Signal, Via};

/// One replayed record, in a word: the outcome's number, then a bit for `changed`, then two for `via`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step(pub u32);

impl Step {
    /// The replayed outcome, as a number of [`Outcomes`].
    pub fn outcome(self) -> u32 {
        self.0 >> 3
    }

    /// Whether that is not the recorded one.
    pub fn changed(self) -> bool {
        self.0 & 4 != 0
    }

    /// How it was reached.
    pub fn via(self) -> Via {
        [Via::Else, Via::Hold, Via::Enter].get(self.0 as usize & 3).copied().unwrap_or(Via::Else)
    }
}

/// A record that cannot be decided. Deciding it the plain way gives the error.
#[derive(Debug, Clone, Copy)]
pub struct Undecidable {
    /// Its place in the batch.
    pub at: usize,
    /// Its previous outcome in the replay, or [`Entry::NONE`].
    pub previous: u32,
}

#[derive(Debug, Clone, Copy)]
struct Latest {
    recorded: u32,
    replayed: u32,
}

/// Replays batches in order, carrying each key's latest outcome from one to the next.
#[derive(Debug, Default)]
pub struct Fold {
    latest: Vec<Latest>,
    /// A row for each recorded outcome, and a column for each of the policy's.
    transitions: Vec<u64>,
    flaps: Flaps,
    questions_changed: u64,
    /// The place and the step of each record so far. A stream clears these as it goes.
    pub indexes: Vec<u32>,
    /// See `indexes`.
    pub steps: Vec<u32>,
}

impl Fold {
    /// Replays `batch`, whose readings are filled.
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes) -> Result<(), Undecidable> {
        let columns = outcomes.declared();
        let (keys, rows) =
            batch.entries.iter().fold((0, 0), |(keys, rows), entry| (entry.key.max(keys), entry.outcome.max(rows)));
        let unseen = Latest { recorded: Entry::NONE, replayed: Entry::NONE };
        self.latest.resize(self.latest.len().max(keys as usize + 1), unseen);
        self.transitions.resize(self.transitions.len().max((rows as usize + 1) * columns), 0);
        self.indexes.extend(batch.entries.iter().map(|entry| entry.index));

        let pick = |outcome: u32, signal: Signal| (outcome << 3) | signal as u32;
        let undecided = if outcomes.fallback == Entry::NONE {
            pick(0, Signal::Fault)
        } else {
            pick(outcomes.fallback, Signal::Miss)
        };
        for (at, entry) in batch.entries.iter().enumerate() {
            let Some(latest) = self.latest.get_mut(entry.key as usize) else { continue };
            let previous = select_unpredictable(entry.starts_afresh(latest.recorded), entry.previous, latest.replayed);
            // Last to first and without branches, since which clause wins cannot be predicted.
            let clauses = outcomes.clauses.iter().zip(batch.readings_of(at)).rev();
            let winner = clauses.fold(undecided, |later, (&(gate, outcome), reading)| {
                let signal = gate.signal(reading, outcome == previous);
                select_unpredictable(signal == Signal::Miss, later, pick(outcome, signal))
            });
            if winner & 3 == Signal::Fault as u32 {
                return Err(Undecidable { at, previous });
            }
            let replayed = Step(winner).outcome();
            let follows = latest.recorded != Entry::NONE;
            self.flaps.recorded += u64::from(follows & (latest.recorded != entry.outcome));
            self.flaps.replayed += u64::from(follows & (latest.replayed != replayed));
            self.questions_changed += u64::from(entry.flags & Entry::OTHER_QUESTIONS != 0);
            *latest = Latest { recorded: entry.outcome, replayed };
            if let Some(count) = self.transitions.get_mut(entry.outcome as usize * columns + replayed as usize) {
                *count += 1;
            }
            self.steps.push(winner | (u32::from(replayed != entry.outcome) << 2));
        }
        Ok(())
    }

    /// The counts so far.
    pub fn summary(&self, outcomes: &Outcomes) -> ReplaySummary {
        let mut summary =
            ReplaySummary { flaps: self.flaps, questions_changed: self.questions_changed, ..Default::default() };
        let name = |number| outcomes.name(number).unwrap_or_default();
        for (row, recorded) in self.transitions.chunks(outcomes.declared().max(1)).zip(0..) {
            for (&count, replayed) in row.iter().zip(0..).filter(|&(&count, _)| count > 0) {
                summary.count(&name(recorded), &name(replayed), count);
            }
        }
        summary
    }
}
