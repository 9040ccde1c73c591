//! What some clauses make of a batch, whatever each record's previous outcome turns out to be.

use std::ops::Range;

use wide::{f64x4, u32x4};

use super::{Batch, Entry, Outcomes, Step};
use crate::policy::Signal;

/// A [`Step`] for each record of a batch, in columns. Each outcome has one, for when it was the previous
/// outcome, and a last one is for when no clause is held.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    steps: Vec<u32>,
    stride: usize,
    outcomes: usize,
    /// The outcome of each clause that was tried.
    tried: Vec<u32>,
}

impl Choices {
    /// In an outcome's column: none of its own clauses decides. In the last: no clause does.
    pub const OPEN: u32 = 0;

    /// Tries `clauses` in order, four records at a time.
    #[inline]
    pub fn fill(&mut self, batch: &Batch, outcomes: &Outcomes, clauses: Range<usize>) {
        (self.stride, self.outcomes) = (batch.capacity(), outcomes.declared());
        self.tried.clear();
        self.steps.clear();
        self.steps.resize((self.outcomes + 1) * self.stride, Self::OPEN);
        let (held, unheld) = self.steps.split_at_mut(self.outcomes * self.stride);
        let unheld = unheld.as_chunks_mut().0.get_mut(..batch.indexes().len().div_ceil(4)).unwrap_or_default();
        for clause in clauses {
            let Some(&(gate, outcome)) = outcomes.clauses.get(clause) else { break };
            self.tried.push(outcome);
            let held = held.chunks_exact_mut(self.stride).nth(outcome as usize).unwrap_or_default();
            let readings = batch.readings_of(clause).as_chunks().0;
            for ((&readings, held), unheld) in readings.iter().zip(held.as_chunks_mut().0).zip(&mut *unheld) {
                let steps =
                    |is_held| gate.signals(f64x4::from_array(readings), is_held).numbers(Step::new(outcome, 0).0);
                let (if_held, if_not) = (u32x4::from_array(*held), u32x4::from_array(*unheld));
                *held = (if_held | (steps(true) & is_open(if_held | if_not))).to_array();
                *unheld = (if_not | (steps(false) & is_open(if_not))).to_array();
            }
        }
    }

    /// Gives the policy's fallback, or else a fault, to each record that no clause decides.
    #[inline]
    pub fn fall_back(&mut self, outcomes: &Outcomes) {
        let signal = if outcomes.fallback == Entry::NONE { Signal::FAULT } else { Signal::MISS };
        let last_resort = u32x4::splat(Step::new(outcomes.fallback, signal.0).0);
        for unheld in self.steps.get_mut(self.outcomes * self.stride..).unwrap_or_default().as_chunks_mut().0 {
            let steps = u32x4::from_array(*unheld);
            *unheld = (steps | (last_resort & is_open(steps))).to_array();
        }
    }

    /// The last column.
    #[inline]
    pub fn unheld(&self) -> &[u32] {
        self.steps.get(self.outcomes * self.stride..).unwrap_or_default()
    }

    /// What the column of `previous` has for the record at `at`. An outcome that is not the policy's holds nothing.
    #[inline]
    pub fn held(&self, previous: u32, at: usize) -> Option<u32> {
        self.steps.get(self.outcomes.min(previous as usize) * self.stride + at).copied()
    }

    /// The previous outcomes that make a difference to the record at `at`, each with its step. At most one a clause.
    #[inline]
    pub fn holds(&self, at: usize, unheld: u32) -> impl Iterator<Item = (u32, u32)> {
        let steps = self.tried.iter().map(move |&previous| (previous, self.held(previous, at).unwrap_or(Self::OPEN)));
        // One comparison and no `&&`, whose first branch would be a toss-up.
        steps.filter(move |&(_, step)| step.min(step ^ unheld) != Self::OPEN)
    }
}

#[inline(always)]
fn is_open(steps: u32x4) -> u32x4 {
    steps.simd_eq(u32x4::splat(Choices::OPEN))
}
