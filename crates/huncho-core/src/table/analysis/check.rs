//! Gaps, overlaps, faults, and rules that can never win.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::region::{Region, phrase};
use super::search::{Inquiry, Live, Search};
use super::space::{Reach, Side, Space};
use super::{ByInput, DEFAULT_BUDGET, MAX_FINDINGS, MIXED_DATES, OUT_OF_BUDGET, TOO_MANY};
use crate::sorting::sorted;
use crate::table::Table;
use crate::table::facts::Paths;
use crate::table::grid::{Failure, Grid, Outcome, Policy, rule_list};
use crate::{Diagnostic, Location};

const ASSUMPTION: &str = "Columns are treated as independent, so an example may be one that no facts produce. \
    Each takes any value of its declared type, and null or another type only if one of its cells names that. \
    A time of day is one that its offset leaves on the same day in UTC.";
/// Up to this many rules, it is cheaper to see whether all their overlaps are known than to search on.
const FEW_RULES: usize = 16;

const GAP: &str = "gap";
const OVERLAP: &str = "overlap";
const FAULT: &str = "fault";
const UNREACHABLE: &str = "unreachable";

/// How to check a table.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckOptions {
    /// Report the inputs that fall to the default as gaps.
    pub ignore_default: bool,
    /// The most steps to take: 40 million unless given.
    pub budget: Option<u64>,
}

/// What `check` found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableReport {
    /// Whether it is proved that there is nothing to find.
    pub ok: bool,
    /// Whether the findings are all that there are.
    pub complete: bool,
    /// Why it is not complete.
    pub reason: Option<&'static str>,
    /// What it takes for granted.
    pub assumption: &'static str,
    /// The findings.
    pub findings: Vec<TableFinding>,
}

/// A `gap`, an `overlap`, a `fault` or an `unreachable` rule, as its `code` says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableFinding {
    /// What is wrong, where, and how to fix it.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The rules at fault, from 1. An unreachable rule is followed by those that match its example.
    pub rules: Vec<usize>,
    /// A value for each input that shows it. A rule that matches nothing has none.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown> | null"))]
    pub example: Option<ByInput>,
    /// Inputs that show it, as a cell for each.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, string> | null"))]
    pub region: Option<ByInput>,
}

impl TableReport {
    pub(crate) fn new(findings: Vec<TableFinding>, reason: Option<&'static str>) -> Self {
        let complete = reason.is_none();
        Self { ok: complete && findings.is_empty(), complete, reason, assumption: ASSUMPTION, findings }
    }
}

impl Table {
    /// Finds the inputs that no rule matches, that break UNIQUE or that make a cell fail, and the rules that never win.
    pub fn check(&self, options: CheckOptions) -> TableReport {
        self.grid.check(&self.source, self.definition.default.is_some(), &|_, _| false, options)
    }
}

impl Grid {
    /// `agree` says whether two rules may both match under [`Policy::Agreeing`].
    pub(in crate::table) fn check(
        &self,
        source: &str,
        has_default: bool,
        agree: &dyn Fn(usize, usize) -> bool,
        options: CheckOptions,
    ) -> TableReport {
        if self.reads_names {
            return TableReport::new(Vec::new(), Some("a cell compares with something that is not a constant"));
        }
        let space = Space::new(self, None, Reach::Typed);
        let mut checker = Checker {
            space: &space,
            grid: self,
            source,
            agree,
            seeks_gaps: options.ignore_default || !has_default,
            gaps: Vec::new(),
            winners: vec![false; self.rules.len()],
            faulty: HashSet::default(),
            overlaps: HashSet::default(),
            counts: HashMap::default(),
            findings: Vec::new(),
        };
        let finished = Search::run(&space, &mut checker, options.budget.unwrap_or(DEFAULT_BUDGET));
        checker.report_gaps();
        if finished && space.is_total() {
            checker.report_unreachable();
        }
        let cut_short = checker.counts.keys().any(|code| checker.is_full(code));
        let reasons = [(!finished, OUT_OF_BUDGET), (!space.is_total(), MIXED_DATES), (cut_short, TOO_MANY)];
        TableReport::new(checker.findings, reasons.into_iter().find(|it| it.0).map(|it| it.1))
    }
}

struct Checker<'s> {
    space: &'s Space<'s>,
    grid: &'s Grid,
    source: &'s str,
    agree: &'s dyn Fn(usize, usize) -> bool,
    seeks_gaps: bool,
    gaps: Vec<((), Region)>,
    winners: Vec<bool>,
    faulty: HashSet<usize>,
    overlaps: HashSet<[usize; 2]>,
    /// How many of each code were met.
    counts: HashMap<&'static str, usize>,
    findings: Vec<TableFinding>,
}

impl Checker<'_> {
    fn is_full(&self, code: &str) -> bool {
        self.counts.get(code).is_some_and(|&count| count > MAX_FINDINGS)
    }

    fn rule_of(&self, live: &Live) -> usize {
        self.space.shapes.get(live.shape).map_or(0, |shape| shape.rule)
    }

    fn is_new_overlap(&self, first: usize, second: usize) -> bool {
        let harmless = self.grid.policy == Policy::Agreeing && (self.agree)(first, second);
        !harmless && !self.overlaps.contains(&[first, second])
    }

    /// `describe` is given the region in words.
    fn report(
        &mut self,
        code: &'static str,
        rules: &[usize],
        region: Option<&Region>,
        describe: &dyn Fn(&str) -> Diagnostic,
    ) {
        *self.counts.entry(code).or_default() += 1;
        if self.is_full(code) {
            return;
        }
        let cells = region.map(|region| self.space.cells_of(region));
        let mut diagnostic = describe(&cells.as_ref().map(phrase).unwrap_or_default());
        let blamed = if code == OVERLAP { rules.last() } else { rules.first() };
        let span = blamed.and_then(|&rule| self.grid.rules.get(rule)).map(|rule| rule.span.clone());
        diagnostic.location = span.map(|span| Location::of(self.source, span));
        self.findings.push(TableFinding {
            diagnostic,
            rules: rules.iter().map(|rule| rule + 1).collect(),
            example: region.and_then(|it| self.space.example(it)).map(|example| self.space.values(&example)),
            region: cells,
        });
    }

    fn report_gaps(&mut self) {
        let owner = &self.grid.owner;
        for ((), region) in std::mem::take(&mut self.gaps) {
            self.report(GAP, &[], Some(&region), &|place| {
                Diagnostic::error(GAP, format!("{owner}: no rule matches {place}")).help("add a rule or a default")
            });
        }
    }

    /// Returns the steps taken.
    fn report_overlaps(&mut self, hits: &[usize], region: &Region) -> usize {
        let (owner, mut steps) = (&self.grid.owner, 0);
        for (at, &first) in hits.iter().enumerate() {
            for &second in hits.iter().skip(at + 1) {
                if self.is_full(OVERLAP) {
                    return steps;
                }
                steps += 1;
                if self.is_new_overlap(first, second) {
                    self.overlaps.insert([first, second]);
                    self.report(OVERLAP, &[first, second], Some(region), &|place| {
                        Diagnostic::error(
                            OVERLAP,
                            format!("{owner}: {} both match {place}", rule_list(&[first, second])),
                        )
                        .help("narrow one of them, or use FIRST or PRIORITY")
                    });
                }
            }
        }
        steps
    }

    fn report_unreachable(&mut self) {
        let (space, owner) = (self.space, &self.grid.owner);
        let losers = space.shapes.iter().enumerate().filter(|(_, shape)| self.winners.get(shape.rule) == Some(&false));
        let losers: Vec<(usize, usize)> = losers.map(|(number, shape)| (shape.rule, number)).collect();
        for (rule, shape) in sorted(&losers).into_iter().take(MAX_FINDINGS + 1) {
            let region = self.matched_by(shape);
            let there = space.example(&region).zip(space.sides.first()).map(|(example, side)| side.select(&example));
            let others: Vec<usize> = match &there {
                Some(Ok(hits) | Err(Failure::Conflict(hits))) => {
                    hits.iter().copied().filter(|&it| it != rule).collect()
                }
                _ => Vec::new(),
            };
            let (why, help) = match &there {
                None => ("no value passes its cells".into(), "look for a reversed range or a cell of the wrong type"),
                Some(_) if others.is_empty() => ("the table fails wherever it matches".into(), "fix the faults first"),
                Some(_) => (
                    format!("wherever it matches, so do others, such as {}", rule_list(&others)),
                    "remove it, put it ahead of them, or narrow them",
                ),
            };
            let rules = [&[rule][..], &others].concat();
            self.report(UNREACHABLE, &rules, there.as_ref().map(|_| &region), &|_| {
                Diagnostic::warning(UNREACHABLE, format!("{owner} rule {} can never win: {why}", rule + 1)).help(help)
            });
        }
    }

    fn matched_by(&self, shape: usize) -> Region {
        let mut region = self.space.whole();
        for profile in self.space.cells(shape) {
            let Some(ranges) = region.0.get_mut(profile.dimension) else { continue };
            let ends = profile.runs.iter().skip(1).map(|run| run.0).chain(ranges.last().map(|whole| whole.end));
            let matching = profile.runs.iter().zip(ends).filter(|(run, _)| run.1 == Outcome::Match);
            *ranges = matching.map(|(run, end)| run.0..end).collect();
        }
        region
    }
}

impl Inquiry for Checker<'_> {
    fn focus(&mut self, live: &[Live]) -> Option<Live> {
        let sure = live.iter().filter(|it| it.always_matches()).count();
        let may_newly_win = |it: &&Live| {
            let blocked = self.grid.policy == Policy::Unique && sure > usize::from(it.always_matches());
            it.can_match() && !blocked && self.winners.get(self.rule_of(it)) == Some(&false)
        };
        let may_newly_fail =
            |it: &&Live| it.can_fault && !self.is_full(FAULT) && !self.faulty.contains(&self.rule_of(it));
        let may_newly_overlap = |&(at, first): &(usize, &Live)| {
            let mut later = live.iter().skip(at + 1);
            live.len() > FEW_RULES || later.any(|second| self.is_new_overlap(self.rule_of(first), self.rule_of(second)))
        };
        let seeks_overlaps = matches!(self.grid.policy, Policy::Unique | Policy::Agreeing) && !self.is_full(OVERLAP);
        let seeks_gaps = self.seeks_gaps && sure == 0 && self.gaps.len() <= MAX_FINDINGS;
        (live.iter().find(may_newly_win))
            .or_else(|| live.iter().find(may_newly_fail))
            .or_else(|| live.iter().enumerate().take_while(|_| seeks_overlaps).find(may_newly_overlap).map(|it| it.1))
            .or_else(|| live.first().filter(|_| seeks_gaps))
            .copied()
    }

    fn visit(&mut self, region: &Region) -> ControlFlow<(), usize> {
        let (space, grid) = (self.space, self.grid);
        let selected = space.example(region).zip(space.sides.first()).map(|(it, side)| Side::select(side, &it));
        ControlFlow::Continue(match selected {
            Some(Ok(hits)) if hits.is_empty() && self.seeks_gaps => {
                if self.gaps.len() > MAX_FINDINGS {
                    0
                } else {
                    region.gather((), &mut self.gaps)
                }
            }
            Some(Ok(hits)) => {
                for &rule in &hits {
                    self.winners.get_mut(rule).into_iter().for_each(|won| *won = true);
                }
                if grid.policy == Policy::Agreeing { self.report_overlaps(&hits, region) } else { hits.len() }
            }
            Some(Err(Failure::Conflict(hits))) => hits.len() + self.report_overlaps(&hits, region),
            Some(Err(failure @ Failure::Cell { rule, .. })) => {
                if self.faulty.insert(rule) {
                    self.report(FAULT, &[rule], Some(region), &|place| {
                        let cause = grid.error(&failure, &Paths::default()).diagnostic().clone();
                        Diagnostic { code: FAULT, message: format!("{}, {place}", cause.message), ..cause }
                    });
                }
                rule
            }
            _ => 0,
        })
    }
}
