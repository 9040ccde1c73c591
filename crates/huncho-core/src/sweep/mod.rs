//! Tries many thresholds for one clause in one pass. [`Huncho::sweep`](crate::Huncho::sweep) does it all.

mod certainty;
mod goal;
mod lanes;
mod pairs;
mod report;
mod tally;

use std::hint::select_unpredictable;

pub use certainty::{Bounds, Certainty, Gain, ScoreBounds};
pub use goal::{Constraints, Costs, Goal};
use lanes::{FAULT, Hold, OTHER, Row, TILE, Tile};
pub use pairs::{Candidates, MAX_PAIRS, MAX_RANGE_VALUES, Pair};
pub use report::{ExpectedCost, SweepReport, SweepRow};
use serde::Deserialize;
pub use tally::{Counts, KeyGroup, SweepTally};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::labels::Truths;
use crate::policy::Outline;
use crate::replay::{Batch, Choices, Entry, Links, Outcomes, Step};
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
    /// What the clauses before the swept one make of a batch, and those after it.
    earlier: Choices,
    later: Choices,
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
            earlier: Choices::default(),
            later: Choices::default(),
            rows: Vec::new(),
            holds: Vec::new(),
            keys: Vec::new(),
        })
    }

    /// Makes room for the rows of `records`, if there is that much, so that they are not copied as they grow.
    pub fn reserve(&mut self, records: usize) {
        self.rows.try_reserve_exact(records).ok();
    }

    /// Takes `batch`, whose readings are filled.
    #[inline]
    pub fn push(&mut self, batch: &Batch, outcomes: &Outcomes, truths: Option<&Truths>) -> Result<()> {
        let lane = |outcome: u32| select_unpredictable((outcome as usize) < outcomes.declared(), outcome as u8, OTHER);
        let result = |step: u32| select_unpredictable(Step(step).is_fault(), FAULT, Step(step).outcome() as u8);
        let links = &batch.links;
        self.keys.resize(self.keys.len().max(links.key_count), 0);
        self.earlier.fill(batch, outcomes, 0..self.clause);
        self.later.fill(batch, outcomes, self.clause + 1..outcomes.clauses.len());
        self.later.fall_back(outcomes);
        let unheld = self.earlier.unheld().iter().zip(self.later.unheld());
        let records =
            links.indexes.iter().zip(&links.keys).zip(&links.previous).zip(batch.readings_of(self.clause)).zip(unheld);
        for (at, ((((&index, &key), &given), &reading), (&earlier, &later))) in records.enumerate() {
            let Some(count) = self.keys.get_mut(key as usize) else { break };
            *count += 1;
            let is_reached = earlier == Choices::OPEN;
            let is_passed = is_reached & !reading.is_nan();
            let beyond = select_unpredictable(is_passed, result(later), FAULT);
            let otherwise = select_unpredictable(is_reached, beyond, result(earlier));

            let first_hold = self.holds.len();
            let mut may_fault = otherwise == FAULT;
            let mut add_holds = |choices: &Choices, unheld: u32, can_win: bool| {
                let before = self.holds.len();
                let can_hold = |held: u32| can_win & ((given == Links::LATEST) | (given == held));
                for (held, step) in choices.holds(at, unheld).filter(|&(held, _)| can_hold(held)) {
                    self.holds.push(Hold { held: held as u8, outcome: result(step) });
                    may_fault |= Step(step).is_fault();
                }
                (self.holds.len() - before) as u8
            };
            let earlier_holds = add_holds(&self.earlier, earlier, true);
            let later_holds = add_holds(&self.later, later, is_passed);
            self.rows.push(Row {
                value: select_unpredictable(is_passed, reading, f64::NEG_INFINITY),
                holds: first_hold as u32,
                earlier_holds,
                later_holds,
                key,
                otherwise,
                afresh: select_unpredictable(given == Links::LATEST, None, Some(lane(given))),
                due: truths.map_or(Ok(None), |truths| truths.is_due(index as usize, &self.outcome))?,
                may_fault,
            });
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
