//! Splits the space, one dimension at a time, until no rule's outcome varies within a region.

use std::mem;
use std::ops::{ControlFlow, Range};

use indexmap::IndexMap;

use super::region::{Region, extend};
use super::space::{Profile, Shape, Space};
use crate::sorting::{sorted, sorted_by};
use crate::table::grid::{Outcome, Policy};

/// How many rules the parts of one split may hold before they are searched. Only those held together are merged.
const BATCH: usize = 1 << 16;
/// How many dimensions may be split in a row, which bounds the stack.
const MAX_DEPTH: usize = 256;
/// The steps that a region costs besides those for its rules.
const REGION_STEPS: usize = 40;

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
    depth: usize,
    budget: u64,
}

/// What one rule becomes on a miss, a match and a fault in the dimension being split, and which of them is current.
struct Fork {
    branches: [Option<Live>; 3],
    current: Option<Live>,
}

type Piece = (Range<usize>, Vec<Live>);
type Parts = IndexMap<Vec<Live>, Vec<Range<usize>>, foldhash::fast::RandomState>;

impl<'s> Search<'s> {
    /// Whether it covered the space within the budget, and without the inquiry stopping it.
    pub fn run(space: &'s Space<'s>, inquiry: &'s mut dyn Inquiry, budget: u64) -> bool {
        let is_split = vec![false; space.dimensions.len()];
        let mut search = Self { space, inquiry, region: space.whole(), is_split, depth: 0, budget };
        let all: Vec<Live> = (0..space.shapes.len()).filter_map(|shape| search.settled(shape, None)).collect();
        let mut live = Vec::new();
        for side in all.chunk_by(|a, b| search.side_of(a) == search.side_of(b)) {
            search.keep_relevant(&mut side.iter().copied(), true, &mut live);
        }
        search.explore(&live).is_continue()
    }

    fn spend(&mut self, steps: usize) -> ControlFlow<()> {
        self.budget = self.budget.saturating_sub(steps as u64);
        if self.budget == 0 || self.depth > MAX_DEPTH { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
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

    fn side_of(&self, live: &Live) -> usize {
        self.space.shapes.get(live.shape).map_or(0, |shape| shape.side)
    }

    /// Adds to `kept` the rules of one side that no earlier one hides, and counts those looked at.
    fn keep_relevant(&self, rules: &mut dyn Iterator<Item = Live>, any_can_fault: bool, kept: &mut Vec<Live>) -> usize {
        let mut seen = 0;
        // Once set, all that matters is a fault in a rule that is tested before this one.
        let mut limit = None;
        for live in rules {
            seen += 1;
            let Some(&Shape { side, rule, .. }) = self.space.shapes.get(live.shape) else { continue };
            if limit.is_some_and(|limit| !live.can_fault || rule >= limit) {
                continue;
            }
            kept.push(live);
            match self.space.sides.get(side).map(|side| side.grid.policy) {
                _ if !live.decided => {}
                Some(Policy::Ranked) if live.can_fault => limit = Some(rule),
                Some(Policy::Ranked) if any_can_fault => limit = Some(usize::MAX),
                Some(Policy::Ranked | Policy::First) => break,
                _ if live.can_fault => break,
                _ => {}
            }
        }
        seen
    }

    fn explore(&mut self, live: &[Live]) -> ControlFlow<()> {
        let Some(&undecided) = live.iter().find(|it| !it.decided) else {
            let steps = self.inquiry.visit(&self.region)?;
            return self.spend(steps + REGION_STEPS + 8 * self.is_split.len());
        };
        let Some(focus) = self.inquiry.focus(live) else { return ControlFlow::Continue(()) };
        let focus = if focus.decided { undecided } else { focus };
        let cells = live.iter().flat_map(|it| self.pending(it.shape, it.stop)).map(|cell| cell.1);
        let mut testers = vec![Vec::new(); self.is_split.len()];
        for profile in cells {
            testers.get_mut(profile.dimension).into_iter().for_each(|testers| testers.push(profile));
        }
        self.spend(REGION_STEPS + testers.iter().map(|testers| 1 + testers.len()).sum::<usize>())?;

        let pieces = self.clean_cuts(live, &testers);
        let dimension = pieces.as_ref().map_or_else(|| self.dimension_for(focus, live.len(), &testers), |it| it.0);
        let bounds = self.bounds(dimension);
        self.depth += 1;
        match pieces {
            Some((_, pieces)) => {
                pieces.into_iter().try_for_each(|(range, part)| self.enter(dimension, vec![range], &part))?
            }
            None => self.split(dimension, bounds.clone(), live)?,
        }
        self.depth -= 1;
        self.is_split.get_mut(dimension).into_iter().for_each(|split| *split = false);
        self.region.0.get_mut(dimension).into_iter().for_each(|ranges| *ranges = vec![bounds.clone()]);
        ControlFlow::Continue(())
    }

    fn enter(&mut self, dimension: usize, ranges: Vec<Range<usize>>, live: &[Live]) -> ControlFlow<()> {
        if let Some(own) = self.region.0.get_mut(dimension) {
            *own = ranges;
        }
        self.explore(live)
    }

    /// The one range of a dimension that is not yet split.
    fn bounds(&self, dimension: usize) -> Range<usize> {
        self.region.0.get(dimension).and_then(|ranges| ranges.first()).cloned().unwrap_or_default()
    }

    /// A dimension that can be cut with no rule crossing a cut, and the pieces. A table that was built by dividing
    /// ranges comes apart this way in linear time, where splitting at every bound would multiply its rules.
    fn clean_cuts(&self, live: &[Live], testers: &[Vec<&Profile>]) -> Option<(usize, Vec<Piece>)> {
        let is_worthwhile = live.len() > 2 && testers.iter().filter(|testers| !testers.is_empty()).count() > 2;
        if !is_worthwhile || self.depth > MAX_DEPTH / 2 || live.iter().any(|it| it.can_fault) {
            return None;
        }
        let dimensions = self.space.dimensions.iter().zip(testers).enumerate();
        let mut shared = dimensions.filter(|(_, (it, testers))| !it.is_textual && testers.len() == live.len());
        shared.find_map(|(dimension, (_, testers))| {
            let bounds = self.bounds(dimension);
            let extents: Vec<_> = testers.iter().map(|profile| (profile.extent.start, profile.extent.end)).collect();
            let (mut starts, mut reached) = (vec![bounds.start], None);
            for (start, end) in sorted(&extents) {
                starts.extend(reached.filter(|&reached| reached <= start && reached > bounds.start).map(|_| start));
                reached = reached.max(Some(end.max(start + 1)));
            }
            let ends = starts.iter().skip(1).chain([&bounds.end]);
            let mut pieces: Vec<Piece> =
                starts.iter().zip(ends).map(|(&start, &end)| (start..end, Vec::new())).collect();
            for (it, extent) in live.iter().zip(extents) {
                pieces.get_mut(starts.partition_point(|&start| start <= extent.0).saturating_sub(1))?.1.push(*it);
            }
            (pieces.len() > 1).then_some((dimension, pieces))
        })
    }

    /// Of the dimensions that `focus` waits for, the one whose parts should hold the fewest rules in all. Where the
    /// order of its cells matters, its first.
    fn dimension_for(&self, focus: Live, live: usize, testers: &[Vec<&Profile>]) -> usize {
        let cost = |&dimension: &usize| {
            let (testers, points) =
                (testers.get(dimension)?, self.space.dimensions.get(dimension)?.points.len() as u64);
            let covered =
                testers.iter().map(|it| it.covered as u64).sum::<u64>() + (live - testers.len()) as u64 * points;
            covered.saturating_mul(points.min(2 * live as u64)).checked_div(points).filter(|_| !focus.can_fault)
        };
        self.pending(focus.shape, focus.stop).map(|cell| cell.1.dimension).min_by_key(cost).unwrap_or_default()
    }

    /// Sweeps along a dimension, and searches each distinct set of live rules that it passes.
    fn split(&mut self, dimension: usize, bounds: Range<usize>, live: &[Live]) -> ControlFlow<()> {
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
            let inside = runs.iter().take_while(|run| run.0 < bounds.end);
            changes.extend(inside.map(|&(start, outcome)| (start.max(bounds.start), position, outcome as usize)));
            steps += 2 * (runs.len() + self.space.shapes.get(it.shape).map_or(0, |shape| shape.profiles.len()));
        }
        self.spend(steps)?;
        let changes = sorted_by(&changes, |a, b| a.0.cmp(&b.0));

        let any_can_fault = live.iter().any(|it| it.can_fault);
        let second_side = live.partition_point(|it| self.side_of(it) == 0);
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
            let (mut part, mut seen) = (Vec::new(), 0);
            for side in <[_; 2]>::from(active.split_at(active.partition_point(|&position| position < second_side))) {
                let mut rules = side.iter().filter_map(|&position| forks.get(position)?.current);
                seen += self.keep_relevant(&mut rules, any_can_fault, &mut part);
            }
            self.spend(12 + seen + group.len() * (active.len() / 256))?;
            held += part.len() + 1;
            let start_of = |group: &[(usize, usize, usize)]| group.first().map_or(bounds.end, |change| change.0);
            let range = start_of(group)..groups.peek().map_or(bounds.end, |next| start_of(next));
            extend(parts.entry(part).or_default(), range);
            if held > BATCH || groups.peek().is_none() {
                held = 0;
                mem::take(&mut parts)
                    .into_iter()
                    .try_for_each(|(part, ranges)| self.enter(dimension, ranges, &part))?;
            }
        }
        ControlFlow::Continue(())
    }
}
