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
    /// For each record of the batch, the first active clause's place and signal. There is a column for each outcome,
    /// with its own clauses as held, and a last one with every clause as not held. The lesser of the two wins.
    ranks: Vec<u32>,
    flaps: Flaps,
    questions_changed: u64,
    /// The place and the step of each record so far. A stream clears these as it goes.
    pub indexes: Vec<u32>,
    /// See `indexes`.
    pub steps: Vec<u32>,
}

impl Fold {
    /// Replays `batch`, whose readings are filled.
    #[inline]
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes) -> Result<(), Undecidable> {
        let (columns, stride) = (outcomes.declared(), batch.capacity());
        let (keys, rows) =
            batch.entries.iter().fold((0, 0), |(keys, rows), entry| (entry.key.max(keys), entry.outcome.max(rows)));
        let unseen = Latest { recorded: Entry::NONE, replayed: Entry::NONE };
        self.latest.resize(self.latest.len().max(keys as usize + 1), unseen);
        self.transitions.resize(self.transitions.len().max((rows as usize + 1) * columns), 0);
        self.indexes.extend(batch.entries.iter().map(|entry| entry.index));
        self.rank_clauses(batch, outcomes);

        let start = self.steps.len();
        self.steps.extend(batch.entries.iter().map(|_| 0));
        let winners: Vec<u32> =
            outcomes.clauses.iter().map(|&(_, outcome)| outcome).chain([outcomes.fallback]).collect();
        let (latest, transitions, ranks) =
            (self.latest.as_mut_slice(), self.transitions.as_mut_slice(), self.ranks.as_slice());
        let (mut recorded_flaps, mut replayed_flaps) = (0, 0);
        let records = batch
            .entries
            .iter()
            .zip(ranks.get(columns * stride..).unwrap_or_default())
            .zip(self.steps.get_mut(start..).unwrap_or_default());
        for (at, ((entry, &unheld), step)) in records.enumerate() {
            let Some(latest) = latest.get_mut(entry.key as usize) else { continue };
            let previous = select_unpredictable(entry.starts_afresh(latest.recorded), entry.previous, latest.replayed);
            let held = ranks.get(columns.min(previous as usize) * stride + at).copied().unwrap_or(unheld);
            let (winner, signal) = (held.min(unheld) >> 2, held.min(unheld) & 3);
            let Some(&replayed) = winners.get(winner as usize).filter(|_| signal != Signal::FAULT.0) else {
                return Err(Undecidable { at, previous });
            };
            let follows = latest.recorded != Entry::NONE;
            recorded_flaps += u32::from(follows & (latest.recorded != entry.outcome));
            replayed_flaps += u32::from(follows & (latest.replayed != replayed));
            *latest = Latest { recorded: entry.outcome, replayed };
            if let Some(count) = transitions.get_mut(entry.outcome as usize * columns + replayed as usize) {
                *count += 1;
            }
            *step = (replayed << 3) | (u32::from(replayed != entry.outcome) << 2) | signal;
        }
        self.flaps.recorded += u64::from(recorded_flaps);
        self.flaps.replayed += u64::from(replayed_flaps);
        self.questions_changed +=
            batch.entries.iter().filter(|entry| entry.flags & Entry::OTHER_QUESTIONS != 0).count() as u64;
        Ok(())
    }

    /// Does all that does not depend on the record before, a column at a time.
    #[inline]
    fn rank_clauses(&mut self, batch: &Batch, outcomes: &Outcomes) {
        let stride = batch.capacity();
        let last_resort = if outcomes.fallback == Entry::NONE { Signal::FAULT } else { Signal::MISS };
        self.ranks.clear();
        self.ranks.resize((outcomes.declared() + 1) * stride, ((outcomes.clauses.len() as u32) << 2) | last_resort.0);
        let (held, unheld) = self.ranks.split_at_mut(outcomes.declared() * stride);
        for (index, (&(gate, outcome), readings)) in
            outcomes.clauses.iter().zip(batch.readings.chunks_exact(stride)).enumerate().rev()
        {
            let held = held.chunks_exact_mut(stride).nth(outcome as usize).unwrap_or_default();
            let readings = readings.get(..batch.entries.len()).unwrap_or_default();
            // A miss sets every bit, and so ranks after all else.
            let rank = |later: u32, signal: Signal| {
                later.min(((index as u32) << 2) | signal.0 | 0_u32.wrapping_sub((signal == Signal::MISS).into()))
            };
            for ((&reading, held), unheld) in readings.iter().zip(held).zip(&mut *unheld) {
                (*held, *unheld) =
                    (rank(*held, gate.signal(reading, true)), rank(*unheld, gate.signal(reading, false)));
            }
        }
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
