use std::hint::select_unpredictable;

use wide::{bytemuck::cast, i32x4, u32x4};

use super::{Batch, Choices, Entry, Flaps, Links, Outcomes, ReplaySummary};
use crate::policy::{Signal, Via};

/// One replayed record, in a word: the outcome's number, then a bit for `changed`, then two for `via`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step(pub u32);

impl Step {
    const OUTCOME_SHIFT: u32 = 3;
    const CHANGED: u32 = 4;

    /// A step that is not marked as changed. `signal` is the number of a [`Signal`].
    #[inline]
    pub(crate) fn new(outcome: u32, signal: u32) -> Self {
        Self(outcome << Self::OUTCOME_SHIFT | signal)
    }

    #[inline]
    pub(crate) fn marked(self, is_changed: bool) -> Self {
        Self(self.0 | if is_changed { Self::CHANGED } else { 0 })
    }

    /// The replayed outcome, as a number of [`Outcomes`].
    #[inline]
    pub fn outcome(self) -> u32 {
        self.0 >> Self::OUTCOME_SHIFT
    }

    #[inline]
    pub(crate) fn is_fault(self) -> bool {
        self.0 & 3 == Signal::FAULT.0
    }

    /// Whether that is not the recorded one.
    pub fn changed(self) -> bool {
        self.0 & Self::CHANGED != 0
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
    /// How many records have each recorded outcome.
    recorded: Vec<u64>,
    /// The records that changed: a row for each recorded outcome, and a column for each of the policy's.
    changes: Vec<u64>,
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
        Self {
            indexes: Vec::with_capacity(records),
            steps: Vec::with_capacity(records + Links::GROUP),
            ..Self::default()
        }
    }

    /// Replays `batch`, which is settled and whose readings are filled.
    #[inline]
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes) -> Result<(), Undecidable> {
        let (links, columns) = (&batch.links, outcomes.declared());
        self.latest.resize(self.latest.len().max(links.key_count), Entry::NONE);
        self.recorded.resize(self.recorded.len().max(links.counts.len()), 0);
        self.changes.resize(self.recorded.len() * columns, 0);
        self.recorded.iter_mut().zip(&links.counts).for_each(|(total, &count)| *total += u64::from(count));
        self.flaps.recorded += u64::from(links.flaps);
        self.questions_changed += u64::from(links.other_questions);
        self.indexes.extend_from_slice(&links.indexes);
        self.choices.fill(batch, outcomes, 0..outcomes.clauses.len());
        self.choices.fall_back(outcomes);

        let start = self.steps.len();
        self.steps.resize(start + links.outcomes.len(), 0);
        let steps = self.steps.get_mut(start..).unwrap_or_default();
        let moves = follow_keys(links, &self.choices, &mut self.latest, steps)?;
        self.flaps.replayed += u64::from(moves.saturating_sub(links.firsts));
        let changes = self.changes.as_mut_slice();
        mark_changes(&links.outcomes, steps, |recorded, replayed| {
            changes.get_mut(recorded as usize * columns + replayed as usize).into_iter().for_each(|count| *count += 1);
        });
        self.steps.truncate(self.indexes.len());
        Ok(())
    }

    /// The counts so far.
    pub fn summary(&self, outcomes: &Outcomes) -> ReplaySummary {
        let mut summary =
            ReplaySummary { flaps: self.flaps, questions_changed: self.questions_changed, ..Default::default() };
        let name = |number| outcomes.name(number).unwrap_or_default();
        for ((row, total), recorded) in self.changes.chunks(outcomes.declared().max(1)).zip(&self.recorded).zip(0..) {
            for (&changed, replayed) in row.iter().zip(0..) {
                let count = if replayed == recorded { total - row.iter().sum::<u64>() } else { changed };
                if count > 0 {
                    summary.count(&name(recorded), &name(replayed), count);
                }
            }
        }
        summary
    }
}

/// Picks each record's step by its key's latest outcome, which it then updates. Gives how often that moved.
#[inline]
fn follow_keys(links: &Links, choices: &Choices, latest: &mut [u32], steps: &mut [u32]) -> Result<u32, Undecidable> {
    let mut moves = 0;
    let records = links.keys.iter().zip(&links.previous).zip(choices.unheld()).zip(steps);
    for (at, (((&key, &given), &unheld), step)) in records.enumerate() {
        let Some(latest) = latest.get_mut(key as usize) else { break };
        let previous = select_unpredictable(given == Links::LATEST, *latest, given);
        let Some(held) = choices.held(previous, at) else { break };
        *step = select_unpredictable(held == Choices::OPEN, unheld, held);
        if Step(*step).is_fault() {
            return Err(Undecidable { at, previous });
        }
        let replayed = Step(*step).outcome();
        moves += u32::from(std::mem::replace(latest, replayed) != replayed);
    }
    Ok(moves)
}

/// Marks each step whose outcome is not the `recorded` one, and gives `count` the two. Few are, so only those are visited.
#[inline]
fn mark_changes(recorded: &[u32], steps: &mut [u32], mut count: impl FnMut(u32, u32)) {
    for (recorded, steps) in
        recorded.as_chunks::<{ Links::GROUP }>().0.iter().zip(steps.as_chunks_mut::<{ Links::GROUP }>().0)
    {
        let mut changed = u32::MAX;
        for ((&recorded, &steps), at) in recorded.as_chunks().0.iter().zip(steps.as_chunks().0).zip((0..).step_by(4)) {
            let same = (u32x4::from_array(steps) >> Step::OUTCOME_SHIFT).simd_eq(u32x4::from_array(recorded));
            changed ^= cast::<_, i32x4>(same).to_bitmask() << at as u32;
        }
        while let Some(at) = changed.lowest_one() {
            if let (Some(&recorded), Some(step)) = (recorded.get(at as usize), steps.get_mut(at as usize)) {
                count(recorded, Step(*step).outcome());
                *step = Step(*step).marked(true).0;
            }
            changed &= changed - 1;
        }
    }
}
