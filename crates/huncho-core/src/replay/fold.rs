use std::hint::select_unpredictable;

use super::{Batch, Choices, Entry, Flaps, Outcomes, ReplaySummary};
use crate::policy::{Signal, Via};

/// One replayed record, in a word: the outcome's number, then a bit for `changed`, then two for `via`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step(pub u32);

impl Step {
    /// The replayed outcome, as a number of [`Outcomes`].
    #[inline]
    pub fn outcome(self) -> u32 {
        self.0 >> 3
    }

    #[inline]
    pub(crate) fn is_fault(self) -> bool {
        self.0 & 3 == Signal::FAULT.0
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

/// Replays batches in order, carrying each key's latest outcome from one to the next.
#[derive(Debug, Default)]
pub struct Fold {
    latest: Vec<u32>,
    /// A row for each recorded outcome, and a column for each of the policy's.
    transitions: Vec<u64>,
    choices: Choices,
    flaps: Flaps,
    questions_changed: u64,
    /// The place and the step of each record so far. A stream clears these as it goes.
    pub indexes: Vec<u32>,
    /// See `indexes`.
    pub steps: Vec<u32>,
}

impl Fold {
    /// With room for the rows of `records`.
    pub fn with_capacity(records: usize) -> Self {
        Self { indexes: Vec::with_capacity(records), steps: Vec::with_capacity(records), ..Self::default() }
    }

    /// Replays `batch`, which is settled and whose readings are filled.
    #[inline]
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes) -> Result<(), Undecidable> {
        let columns = outcomes.declared();
        self.latest.resize(self.latest.len().max(batch.totals.keys), Entry::NONE);
        self.transitions.resize(self.transitions.len().max(batch.totals.outcomes * columns), 0);
        self.flaps.recorded += u64::from(batch.totals.flaps);
        self.questions_changed += u64::from(batch.totals.other_questions);
        self.indexes.extend(batch.entries.iter().map(|entry| entry.index));
        self.choices.fill(batch, outcomes, 0..outcomes.clauses.len());
        self.choices.fall_back(outcomes);

        let start = self.steps.len();
        self.steps.resize(start + batch.entries.len(), 0);
        let steps = self.steps.get_mut(start..).unwrap_or_default();
        self.flaps.replayed += u64::from(follow_keys(&batch.entries, &self.choices, &mut self.latest, steps)?);
        // A loop of its own, as one that did both would run out of registers.
        let transitions = &mut *self.transitions;
        for (entry, step) in batch.entries.iter().zip(steps) {
            let replayed = Step(*step).outcome();
            if let Some(count) = transitions.get_mut(entry.outcome as usize * columns + replayed as usize) {
                *count += 1;
            }
            *step |= u32::from(replayed != entry.outcome) << 2;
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

/// Picks each record's step by its key's latest outcome, which it then updates. Gives the number of flaps.
#[inline]
fn follow_keys(
    entries: &[Entry],
    choices: &Choices,
    latest: &mut [u32],
    steps: &mut [u32],
) -> Result<u32, Undecidable> {
    let mut flaps = 0;
    for (at, ((entry, &unheld), step)) in entries.iter().zip(choices.unheld()).zip(steps).enumerate() {
        let Some(latest) = latest.get_mut(entry.key as usize) else { break };
        let previous = select_unpredictable(entry.has(Entry::AFRESH), entry.previous, *latest);
        let held = choices.held(previous, at);
        *step = select_unpredictable(held == Choices::OPEN, unheld, held);
        if Step(*step).is_fault() {
            return Err(Undecidable { at, previous });
        }
        let replayed = Step(*step).outcome();
        flaps += u32::from(entry.has(Entry::FOLLOWS) & (std::mem::replace(latest, replayed) != replayed));
    }
    Ok(flaps)
}
