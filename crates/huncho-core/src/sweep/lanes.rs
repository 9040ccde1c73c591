//! Replays one key's records for many pairs at once: each pair is a byte-wide SIMD lane that holds its outcome.

use wide::bytemuck::cast;
use wide::{i8x16, u8x16};

use super::pairs::{Pair, sorted_distinct};
use super::tally::Counts;
use crate::cuts::Cuts;

/// A threshold is compared by its rank among a tile's, which must fit in a lane. A tile has at most four more
/// thresholds than pairs: each `enter` starts again from the lowest `exit`, and only the current pair is off the grid.
pub(super) const TILE: usize = 240;
/// An outcome that no clause has, or none at all.
pub(super) const OTHER: u8 = 254;
/// In place of an outcome, where a record cannot be decided.
pub(super) const FAULT: u8 = 255;

/// What another clause does to the lanes: those whose previous outcome is `held` get `outcome`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hold {
    pub held: u8,
    pub outcome: u8,
}

/// One record, with all that does not depend on the pair worked out.
#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    /// What the swept clause read. Below every threshold if an earlier clause enters.
    pub value: f64,
    /// Where its holds start: those of earlier clauses, which beat the swept one, then those of later ones.
    pub holds: u32,
    pub earlier_holds: u8,
    pub later_holds: u8,
    pub key: u32,
    /// The outcome if nothing holds and the swept clause misses.
    pub otherwise: u8,
    /// The previous outcome of every lane, if the record does not follow on from the one before.
    pub afresh: Option<u8>,
    pub due: Option<bool>,
    pub may_fault: bool,
}

/// Sixteen pairs.
#[derive(Debug, Clone, Copy, Default)]
struct Lanes {
    enter_rank: i8x16,
    exit_rank: i8x16,
    latest: u8x16,
    flaps: u8x16,
    /// How often the outcome was chosen: where it was not due, where it was, and where that is unknown.
    chosen: [u8x16; 3],
}

/// Up to [`TILE`] pairs.
pub(super) struct Tile {
    thresholds: Cuts,
    lanes: Vec<Lanes>,
    pairs: usize,
    swept: u8,
    uncounted_rows: u8,
}

impl Tile {
    pub fn new(pairs: &[Pair], swept: u8) -> Self {
        let thresholds = Cuts::new(sorted_distinct(pairs.iter().flat_map(|pair| [pair.enter, pair.exit]).collect()));
        let lanes = pairs.chunks(16).map(|pairs| {
            // Spare lanes repeat a real pair, so that they fault only where it does.
            let pair = |lane: usize| pairs.get(lane).or(pairs.first());
            let ranks =
                |of: &dyn Fn(&Pair) -> i8| i8x16::from_array(std::array::from_fn(|lane| pair(lane).map_or(0, of)));
            let enter_rank = ranks(&|pair| rank(&thresholds, pair.enter));
            Lanes { enter_rank, exit_rank: ranks(&|pair| rank(&thresholds, pair.exit)), ..Lanes::default() }
        });
        Self { lanes: lanes.collect(), thresholds, pairs: pairs.len(), swept, uncounted_rows: 0 }
    }

    /// Decides `row`, which `follows` another of its key or is its first. An error is the place of a pair that faults.
    #[inline]
    pub fn step(&mut self, row: &Row, holds: &[Hold], follows: bool, counts: &mut [Counts]) -> Result<(), usize> {
        let holds = holds.get(row.holds as usize..).unwrap_or_default();
        let (earlier, later) = holds.split_at_checked(row.earlier_holds.into()).unwrap_or_default();
        let later = later.get(..row.later_holds.into()).unwrap_or_default();
        // The usual cases each get a loop that has only what they need.
        match (row.afresh, follows) {
            (Some(given), false) if earlier.is_empty() && later.is_empty() => {
                self.advance(row, &[], &[], Some(given), false)
            }
            (None, true) if earlier.is_empty() && later.is_empty() => self.advance(row, &[], &[], None, true),
            (None, true)
                if earlier.is_empty()
                    && let [hold] = *later =>
            {
                self.advance(row, &[], &[hold], None, true)
            }
            _ => self.advance(row, earlier, later, row.afresh, follows),
        }

        self.uncounted_rows += 1;
        if self.uncounted_rows == u8::MAX {
            self.count_into(counts);
        }
        if !row.may_fault {
            return Ok(());
        }
        self.lanes
            .iter()
            .flat_map(|lanes| lanes.latest.to_array())
            .take(self.pairs)
            .position(|outcome| outcome == FAULT)
            .map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn advance(&mut self, row: &Row, earlier: &[Hold], later: &[Hold], given: Option<u8>, follows: bool) {
        let (swept, otherwise) = (u8x16::splat(self.swept), u8x16::splat(row.otherwise));
        let value = i8x16::splat(rank(&self.thresholds, row.value));
        let class = row.due.map_or(2, usize::from);

        for lanes in &mut self.lanes {
            let previous = given.map_or(lanes.latest, u8x16::splat);
            let hold = |outcome: u8x16, hold: &Hold| {
                previous.simd_eq(u8x16::splat(hold.held)).bitselect(u8x16::splat(hold.outcome), outcome)
            };
            let misses = |threshold: i8x16| cast::<_, u8x16>(value.simd_lt(threshold));
            let held = previous.simd_eq(swept) & !misses(lanes.exit_rank);
            let inactive = misses(lanes.enter_rank) & !held;
            let outcome = earlier.iter().rfold(inactive.bitselect(later.iter().rfold(otherwise, hold), swept), hold);
            // A true comparison is all ones, which is -1.
            if follows {
                lanes.flaps -= !outcome.simd_eq(lanes.latest);
            }
            if let Some(chosen) = lanes.chosen.get_mut(class) {
                *chosen -= outcome.simd_eq(swept);
            }
            lanes.latest = outcome;
        }
    }

    /// Empties the byte-wide counters into `counts`, one for each pair.
    #[inline]
    pub fn count_into(&mut self, counts: &mut [Counts]) {
        for (lanes, counts) in self.lanes.iter_mut().zip(counts.chunks_mut(16)) {
            let [false_alarms, hits, unscored] = std::mem::take(&mut lanes.chosen).map(u8x16::to_array);
            let by_lane =
                std::mem::take(&mut lanes.flaps).to_array().into_iter().zip(false_alarms).zip(hits).zip(unscored);
            for (counts, (((flaps, false_alarms), hits), unscored)) in counts.iter_mut().zip(by_lane) {
                let [flaps, false_alarms, hits, unscored] = [flaps, false_alarms, hits, unscored].map(u32::from);
                *counts += Counts { chosen: false_alarms + hits + unscored, flaps, hits, false_alarms };
            }
        }
        self.uncounted_rows = 0;
    }
}

/// How many of the `thresholds` are at most `value`, counted from the least `i8`, as SIMD compares only signed bytes.
#[inline(always)]
fn rank(thresholds: &Cuts, value: f64) -> i8 {
    let (below, next) = thresholds.place(value);
    i8::MIN.wrapping_add_unsigned(below as u8 + u8::from(next.unwrap_or(f64::NAN) == value))
}
