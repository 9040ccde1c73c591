use std::hint::select_unpredictable;

use wide::bytemuck::cast;
use wide::{f64x2, u64x2};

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

/// Replays batches in order, carrying each key's latest outcome from one to the next.
#[derive(Debug, Default)]
pub struct Fold {
    latest: Vec<u32>,
    /// A row for each recorded outcome, and a column for each of the policy's.
    transitions: Vec<u64>,
    /// For each record of the batch, the first active clause's place above its [`Step`]. There is a column for each outcome,
    /// with its own clauses as held, and a last one with every clause as not held. The lesser of the two wins.
    ranks: Vec<u64>,
    flaps: Flaps,
    questions_changed: u64,
    /// The place and the step of each record so far. A stream clears these as it goes.
    pub indexes: Vec<u32>,
    /// See `indexes`.
    pub steps: Vec<u32>,
}

impl Fold {
    /// Replays `batch`, which is settled and whose readings are filled.
    #[inline]
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes) -> Result<(), Undecidable> {
        let (columns, stride) = (outcomes.declared(), batch.capacity());
        self.latest.resize(self.latest.len().max(batch.totals.keys), Entry::NONE);
        self.transitions.resize(self.transitions.len().max(batch.totals.outcomes * columns), 0);
        self.flaps.recorded += u64::from(batch.totals.flaps);
        self.questions_changed += u64::from(batch.totals.other_questions);
        self.indexes.extend(batch.entries.iter().map(|entry| entry.index));
        self.rank_clauses(batch, outcomes);

        let start = self.steps.len();
        self.steps.resize(start + batch.entries.len(), 0);
        let steps = self.steps.get_mut(start..).unwrap_or_default();
        self.flaps.replayed += u64::from(follow_keys(&batch.entries, &self.ranks, stride, &mut self.latest, steps)?);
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

    /// Does all that does not depend on the record before, a column at a time.
    #[inline]
    fn rank_clauses(&mut self, batch: &Batch, outcomes: &Outcomes) {
        let stride = batch.capacity();
        let rank = |place: usize, outcome: u32| ((place as u64) << 32) | u64::from(outcome << 3);
        let last_resort = if outcomes.fallback == Entry::NONE { Signal::FAULT } else { Signal::MISS };
        self.ranks.resize((outcomes.declared() + 1) * stride, 0);
        let (held, unheld) = self.ranks.split_at_mut(outcomes.declared() * stride);
        held.fill(u64::MAX);
        unheld.fill(rank(outcomes.clauses.len(), outcomes.fallback) | u64::from(last_resort.0));
        for (place, (&(gate, outcome), readings)) in
            outcomes.clauses.iter().zip(batch.readings.chunks_exact(stride)).enumerate().rev()
        {
            let held = held.chunks_exact_mut(stride).nth(outcome as usize).unwrap_or_default();
            let own = u64x2::splat(rank(place, outcome));
            let columns = readings.as_chunks().0.iter().zip(held.as_chunks_mut().0).zip(unheld.as_chunks_mut().0);
            for ((&readings, held), unheld) in columns.take(batch.entries.len().div_ceil(2)) {
                for (ranks, is_held) in [(held, true), (unheld, false)] {
                    let signals = gate.signals(f64x2::from_array(readings), is_held);
                    *ranks =
                        signals.active().bitselect(own | signals.numbers(), cast::<[u64; 2], _>(*ranks)).to_array();
                }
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

/// Picks each record's rank by its key's latest outcome, which it then updates. Gives the number of flaps.
#[inline]
fn follow_keys(
    entries: &[Entry],
    ranks: &[u64],
    stride: usize,
    latest: &mut [u32],
    steps: &mut [u32],
) -> Result<u32, Undecidable> {
    let last_column = (ranks.len() / stride.max(1)).saturating_sub(1);
    let unheld = ranks.get(last_column * stride..).unwrap_or_default();
    let mut flaps = 0;
    for (at, ((entry, &unheld), step)) in entries.iter().zip(unheld).zip(steps).enumerate() {
        let Some(latest) = latest.get_mut(entry.key as usize) else { continue };
        let previous = select_unpredictable(entry.has(Entry::AFRESH), entry.previous, *latest);
        let held = ranks.get(last_column.min(previous as usize) * stride + at).copied().unwrap_or(unheld);
        *step = held.min(unheld) as u32;
        if *step & 3 == Signal::FAULT.0 {
            return Err(Undecidable { at, previous });
        }
        let replayed = Step(*step).outcome();
        flaps += u32::from(entry.has(Entry::FOLLOWS) & (std::mem::replace(latest, replayed) != replayed));
    }
    Ok(flaps)
}
