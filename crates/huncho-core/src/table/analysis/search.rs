//! Splits the space, one dimension at a time, until no rule's outcome varies within a region.

use std::mem;
use std::ops::{ControlFlow, Range};

use indexmap::IndexMap;

use super::region::Region;
use super::space::{Profile, Space};
use crate::table::grid::{Outcome, Policy};

/// How many rules the parts of one split may hold before they are searched. Only those held together are merged.
const BATCH: usize = 1 << 16;
/// The steps that a region costs besides those for its rules.
const REGION_STEPS: usize = 24;

/// A rule that may match or fail somewhere in the current region.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Live {
    pub shape: usize,
    /// The earliest of its cells that is known not to match here, and whether by a fault.
    stop: Option<(u16, bool)>,
    /// Whether it does the same on all of the region.
    pub decided: bool,
    pub can_fault: bool,
}

impl Live {
    pub fn can_match(self) -> bool {
        self.stop.is_none()
    }

    pub fn always_matches(self) -> bool {
        self.decided && self.can_match()
    }
}

/// What a search is after.
pub trait Inquiry {
    /// The rule to decide next, or `None` if the region holds nothing of interest. If the rule is already decided,
    /// the first undecided one is taken.
    fn focus(&mut self, live: &[Live]) -> Option<Live>;

    /// Looks at a region in which every rule is decided, and says how many steps that took.
    fn visit(&mut self, region: &Region) -> ControlFlow<(), usize>;
}

pub struct Search<'s> {
    space: &'s Space<'s>,
    inquiry: &'s mut dyn Inquiry,
    region: Region,
    is_split: Vec<bool>,
    budget: u64,
}

/// What one rule becomes on a miss, a match and a fault in the dimension being split, and which of them is current.
struct Fork {
    branches: [Option<Live>; 3],
    current: Option<Live>,
}

type Parts = IndexMap<Vec<Live>, Vec<Range<usize>>, foldhash::fast::RandomState>;

impl<'s> Search<'s> {
    /// Whether it covered the space within the budget, and without the inquiry stopping it.
    pub fn run(space: &'s Space<'s>, inquiry: &'s mut dyn Inquiry, budget: u64) -> bool {
        let is_split = vec![false; space.dimensions.len()];
        let mut search = Self { space, inquiry, region: space.whole(), is_split, budget };
        let live: Vec<Live> = (0..space.shapes.len()).filter_map(|shape| search.settled(shape, None)).collect();
        let can_fault = live.iter().any(|it| it.can_fault);
        let live = search.relevant(&mut live.into_iter(), can_fault).0;
        search.explore(&live).is_continue()
    }

    fn spend(&mut self, steps: usize) -> ControlFlow<()> {
        self.budget = self.budget.saturating_sub(steps as u64);
        if self.budget == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The cells that could still decide a rule, with their positions in it.
    fn pending(&self, shape: usize, stop: Option<(u16, bool)>) -> impl Iterator<Item = (u16, &'s Profile)> {
        let cells = (0..stop.map_or(u16::MAX, |stop| stop.0)).zip(self.space.cells(shape));
        cells.filter(|(_, profile)| self.is_split.get(profile.dimension) == Some(&false))
    }

    /// `None` if the rule is sure to miss.
    fn settled(&self, shape: usize, stop: Option<(u16, bool)>) -> Option<Live> {
        let (mut decided, mut can_fault) = (true, stop.is_some_and(|stop| stop.1));
        for (_, profile) in self.pending(shape, stop) {
            decided = false;
            can_fault |= profile.can_fault;
        }
        (stop.is_none() || can_fault).then_some(Live { shape, stop, decided, can_fault })
    }

    /// Leaves out the rules that an earlier one hides, and counts those looked at.
    fn relevant(&self, rules: &mut dyn Iterator<Item = Live>, any_can_fault: bool) -> (Vec<Live>, usize) {
        let (mut kept, mut seen) = (Vec::new(), 0);
        // The side that is hidden from here on, and whether its faults are hidden too.
        let mut hidden = None;
        for live in rules {
            seen += 1;
            let side = self.space.shapes.get(live.shape).map_or(0, |shape| shape.side);
            match hidden {
                Some((it, true)) if it == side && side + 1 == self.space.sides.len() => break,
                Some((it, wholly)) if it == side && (wholly || !live.can_fault) => continue,
                _ => kept.push(live),
            }
            match self.space.sides.get(side).map(|side| side.grid.policy) {
                _ if !live.decided => {}
                _ if live.can_fault => hidden = Some((side, true)),
                Some(Policy::First) => hidden = Some((side, true)),
                Some(Policy::Ranked) => hidden = Some((side, !any_can_fault)),
                _ => {}
            }
        }
        (kept, seen)
    }

    fn explore(&mut self, live: &[Live]) -> ControlFlow<()> {
        let Some(&undecided) = live.iter().find(|it| !it.decided) else {
            let steps = self.inquiry.visit(&self.region)?;
            return self.spend(steps + REGION_STEPS + 4 * self.is_split.len());
        };
        let Some(focus) = self.inquiry.focus(live) else { return ControlFlow::Continue(()) };
        let dimension = self.dimension_for(if focus.decided { undecided } else { focus }, live);
        let whole = self.region.0.get_mut(dimension).map(mem::take).unwrap_or_default();
        self.split(dimension, whole.last().map_or(0, |range| range.end), live)?;
        self.is_split.get_mut(dimension).into_iter().for_each(|split| *split = false);
        self.region.0.get_mut(dimension).into_iter().for_each(|ranges| ranges.clone_from(&whole));
        ControlFlow::Continue(())
    }

    /// Of the dimensions that `focus` waits for, the one that most rules test. Where the order of cells matters, its first.
    fn dimension_for(&self, focus: Live, live: &[Live]) -> usize {
        let mut testers = vec![0; self.is_split.len()];
        for (_, profile) in live.iter().filter(|_| !focus.can_fault).flat_map(|it| self.pending(it.shape, it.stop)) {
            testers.get_mut(profile.dimension).into_iter().for_each(|count| *count -= 1);
        }
        let dimensions = self.pending(focus.shape, focus.stop).map(|(_, profile)| profile.dimension);
        dimensions.min_by_key(|&dimension| testers.get(dimension)).unwrap_or_default()
    }

    /// Sweeps along a dimension of `length` points, and searches each distinct set of live rules that it passes.
    fn split(&mut self, dimension: usize, length: usize, live: &[Live]) -> ControlFlow<()> {
        let tested = |it: &Live| self.pending(it.shape, it.stop).find(|cell| cell.1.dimension == dimension);
        let cells: Vec<_> = live.iter().map(tested).collect();
        self.is_split.get_mut(dimension).into_iter().for_each(|split| *split = true);
        let (mut forks, mut changes, mut steps) = (Vec::new(), Vec::new(), REGION_STEPS);
        for (position, (it, cell)) in live.iter().zip(cells).enumerate() {
            let stopped = |by_fault| cell.and_then(|(at, _)| self.settled(it.shape, Some((at, by_fault))));
            forks.push(Fork {
                branches: [stopped(false), self.settled(it.shape, it.stop), stopped(true)],
                current: None,
            });
            let runs = cell.map_or(&[(0, Outcome::Match)][..], |(_, profile)| &profile.runs);
            changes.extend(runs.iter().map(|&(start, outcome)| (start, position, outcome as usize)));
            steps += 2 * (runs.len() + self.space.shapes.get(it.shape).map_or(0, |shape| shape.profiles.len()));
        }
        self.spend(steps)?;
        changes.sort_unstable();

        let any_can_fault = live.iter().any(|it| it.can_fault);
        let (mut active, mut parts, mut held) = (Vec::new(), Parts::default(), 0);
        let mut groups = changes.chunk_by(|a, b| a.0 == b.0).peekable();
        while let Some(group) = groups.next() {
            for &(_, position, outcome) in group {
                let Some(fork) = forks.get_mut(position) else { continue };
                fork.current = fork.branches.get(outcome).copied().flatten();
                match (active.binary_search(&position), fork.current) {
                    (Ok(at), None) => drop(active.remove(at)),
                    (Err(at), Some(_)) => active.insert(at, position),
                    _ => {}
                }
            }
            let mut rules = active.iter().filter_map(|&position| forks.get(position)?.current);
            let (part, seen) = self.relevant(&mut rules, any_can_fault);
            self.spend(4 + seen + group.len() * (active.len() / 256))?;
            held += part.len() + 1;
            let start_of = |group: &[(usize, usize, usize)]| group.first().map_or(length, |change| change.0);
            let range = start_of(group)..groups.peek().map_or(length, |next| start_of(next));
            let ranges = parts.entry(part).or_default();
            let start = ranges.pop_if(|last| last.end == range.start).map_or(range.start, |last| last.start);
            ranges.push(start..range.end);
            if held > BATCH || groups.peek().is_none() {
                held = 0;
                for (part, ranges) in mem::take(&mut parts) {
                    if let Some(own) = self.region.0.get_mut(dimension) {
                        *own = ranges;
                    }
                    self.explore(&part)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
