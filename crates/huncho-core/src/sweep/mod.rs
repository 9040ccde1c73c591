//! Tries many thresholds for one clause in one pass. [`Huncho::sweep`](crate::Huncho::sweep) does it all.

mod certainty;
mod goal;
mod lanes;
mod pairs;
mod report;
mod tally;

pub use certainty::{Bounds, Certainty, Gain, ScoreBounds};
pub use goal::{Constraints, Costs, Goal};
use lanes::{FAULT, Hold, OTHER, Row, TILE, Tile};
pub use pairs::{Candidates, MAX_PAIRS, MAX_RANGE_VALUES, Pair};
pub use report::{ExpectedCost, SweepReport, SweepRow};
use serde::Deserialize;
pub use tally::{Counts, KeyGroup, SweepTally};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::labels::Truths;
use crate::policy::{Outline, Signal};
use crate::replay::{Batch, Entry, Outcomes};
use crate::{Error, Result};

/// The most clauses in a policy that is swept, so that an outcome fits in a lane.
pub const MAX_CLAUSES: usize = 250;
/// Labelled keys are split into this many groups, to hold some out and to measure how much they differ.
const GROUPS: usize = 20;

/// Gives a key's text from its number.
pub type KeyText<'a, 'k> = &'a dyn Fn(u32) -> &'k [u8];

/// What to sweep.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct SweepPlan {
    /// The outcome of exactly one clause, which must be numeric.
    pub outcome: String,
    /// The values to try for `enter`.
    pub enter: Candidates,
    /// Those for `exit`. Without them, `exit` equals `enter`.
    #[serde(default)]
    pub exit: Option<Candidates>,
}

/// Takes batches of records, and then replays them for every pair.
#[derive(Debug)]
pub struct Sweeper {
    outcome: String,
    clause: usize,
    pairs: Vec<Pair>,
    current: usize,
    swept: u8,
    rows: Vec<Row>,
    holds: Vec<Hold>,
    /// How many records each key has.
    keys: Vec<u32>,
}

impl Sweeper {
    /// Checks `plan` against the policy.
    pub fn new(outline: &Outline, plan: &SweepPlan) -> Result<Self> {
        let fault = |cause: String, help: &str| Error::config("bad-sweep", format!("sweep: {cause}")).help(help);
        outline.require(&plan.outcome)?;
        let mut named = outline.clauses.iter().enumerate().filter(|(_, clause)| clause.outcome == plan.outcome);
        let only = named.next().filter(|_| named.next().is_none());
        let Some((clause, thresholds)) = only.and_then(|(index, clause)| Some((index, clause.thresholds?))) else {
            let cause = format!("{:?} is not the outcome of exactly one clause with thresholds", plan.outcome);
            return Err(fault(cause, "name an outcome that one numeric clause gives, and no other clause"));
        };
        if outline.clauses.len() > MAX_CLAUSES {
            return Err(fault(
                format!("the policy has more than {MAX_CLAUSES} clauses"),
                "replay it with each pair instead",
            ));
        }
        let (pairs, current) = pairs::pairs(&plan.enter, plan.exit.as_ref(), thresholds)?;
        let swept = Outcomes::new(outline).number(plan.outcome.as_bytes()) as u8;
        Ok(Self {
            outcome: plan.outcome.clone(),
            clause,
            pairs,
            current,
            swept,
            rows: Vec::new(),
            holds: Vec::new(),
            keys: Vec::new(),
        })
    }

    /// Takes `batch`, whose readings are filled.
    #[inline]
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes, truths: Option<&Truths>) -> Result<()> {
        let lane = |outcome: u32| if (outcome as usize) < outcomes.declared() { outcome as u8 } else { OTHER };
        self.keys.resize(self.keys.len().max(batch.totals.keys), 0);
        for (at, &entry) in batch.entries.iter().enumerate() {
            let Some(count) = self.keys.get_mut(entry.key as usize) else { continue };
            let mut row = Row {
                value: f64::NEG_INFINITY,
                holds: self.holds.len() as u32,
                earlier_holds: 0,
                later_holds: 0,
                key: entry.key,
                otherwise: if outcomes.fallback == Entry::NONE { FAULT } else { lane(outcomes.fallback) },
                afresh: entry.has(Entry::AFRESH).then_some(lane(entry.previous)),
                due: truths.map_or(Ok(None), |truths| truths.is_due(entry.index as usize, &self.outcome))?,
                may_fault: false,
            };
            *count += 1;
            for (index, (&(gate, outcome), reading)) in outcomes.clauses.iter().zip(batch.readings_of(at)).enumerate() {
                if index == self.clause && !reading.is_nan() {
                    row.value = reading;
                    continue;
                }
                let outcome = lane(outcome);
                let result = |signal| if signal == Signal::FAULT { FAULT } else { outcome };
                match (gate.signal(reading, false), gate.signal(reading, true)) {
                    (Signal::MISS, Signal::MISS) => {}
                    (Signal::MISS, held) => {
                        self.holds.push(Hold { held: outcome, outcome: result(held) });
                        *if index < self.clause { &mut row.earlier_holds } else { &mut row.later_holds } += 1;
                        row.may_fault |= held == Signal::FAULT;
                    }
                    (active, _) => {
                        row.otherwise = result(active);
                        break;
                    }
                }
            }
            row.may_fault |= row.otherwise == FAULT;
            self.rows.push(row);
        }
        Ok(())
    }

    /// Replays the records for every pair. With labels, `key_text` gives each key by its number, to group them.
    ///
    /// An error is a pair with which some record cannot be decided. Replaying with that pair says why.
    #[inline]
    pub fn finish(&self, key_text: Option<KeyText<'_, '_>>) -> Result<SweepTally, Pair> {
        // Another seed than that of shards, so that each shard has keys in every group.
        let group_of =
            |key: usize| key_text.map_or(0, |text| (xxh3_64_with_seed(text(key as u32), 1) % GROUPS as u64) as usize);
        let groups_by_key: Vec<usize> = (0..self.keys.len()).map(group_of).collect();
        let mut groups = Vec::new();
        let rows = self.rows_by_key(&groups_by_key);
        let mut rest = rows.as_slice();
        for group in 0..if key_text.is_some() { GROUPS } else { 1 } {
            let rows;
            (rows, rest) =
                rest.split_at(rest.partition_point(|row| groups_by_key.get(row.key as usize) == Some(&group)));
            groups.push(self.replay(rows)?);
        }
        Ok(SweepTally {
            outcome: self.outcome.clone(),
            pairs: self.pairs.clone(),
            current: self.current,
            scored: key_text.is_some(),
            groups,
        })
    }

    /// A counting sort by group and key, which keeps each key's order. One set of lanes then serves every key.
    #[inline]
    fn rows_by_key(&self, groups_by_key: &[usize]) -> Vec<Row> {
        let mut next = vec![0; self.keys.len()];
        let mut start = 0;
        for group in 0..=groups_by_key.iter().copied().max().unwrap_or(0) {
            for ((next, &count), _) in
                next.iter_mut().zip(&self.keys).zip(groups_by_key).filter(|&(_, &of)| of == group)
            {
                (*next, start) = (start, start + count);
            }
        }
        let mut sorted = self.rows.clone();
        for row in &self.rows {
            if let Some(next) = next.get_mut(row.key as usize) {
                sorted.get_mut(*next as usize).into_iter().for_each(|slot| *slot = *row);
                *next += 1;
            }
        }
        sorted
    }

    #[inline]
    fn replay(&self, rows: &[Row]) -> Result<KeyGroup, Pair> {
        let mut counts = vec![Counts::default(); self.pairs.len()];
        for (pairs, counts) in self.pairs.chunks(TILE).zip(counts.chunks_mut(TILE)).filter(|_| !rows.is_empty()) {
            let mut tile = Tile::new(pairs, self.swept);
            let mut key = Entry::NONE;
            for row in rows {
                if let Some(&faulty) =
                    tile.step(row, &self.holds, row.key == key, counts).err().and_then(|place| pairs.get(place))
                {
                    return Err(faulty);
                }
                key = row.key;
            }
            tile.count_into(counts);
        }
        let count = |matches: fn(&&Row) -> bool| rows.iter().filter(matches).count() as u32;
        Ok(KeyGroup {
            n: rows.len() as u32,
            labelled: count(|row| row.due.is_some()),
            due: count(|row| row.due == Some(true)),
            counts,
        })
    }
}
