//! Where two versions of a table disagree.

use std::ops::ControlFlow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::region::Region;
use super::search::{Inquiry, Live, Search};
use super::space::{Reach, Space};
use super::{ByInput, DEFAULT_BUDGET, MAX_FINDINGS, MIXED_DATES, OUT_OF_BUDGET, TOO_MANY};
use crate::diagnostic::excerpt;
use crate::expression::Grammar;
use crate::sorting::sorted;
use crate::table::feel::{Compiler, Term};
use crate::table::grid::{Failure, Hits, Policy};
use crate::table::{Outputs, Table, TableInput, TableVerdict};
use crate::{Error, ErrorKind, Result};

/// How to compare two tables.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct DiffOptions {
    /// The most steps to take: 40 million unless given.
    pub budget: Option<u64>,
}

/// Where two tables give different outputs, or only one gives any. Rule numbers and annotations do not count.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct TableDiff {
    /// Whether it is proved that they agree on all inputs of the declared types, and of those that cells name.
    pub equivalent: bool,
    /// The differences on those inputs, and those from one verdict to another that were found on any others.
    #[serde(flatten)]
    pub typed: TableDifferences,
    /// Where, on a null or a value of another type, one gives a verdict and the other an error.
    pub mistyped: TableDifferences,
}

/// The differences on one range of inputs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableDifferences {
    /// Whether these are all that there are.
    pub complete: bool,
    /// Why it is not complete.
    pub reason: Option<&'static str>,
    /// Regions that do not overlap.
    pub differences: Vec<TableDifference>,
}

/// A region of inputs on which two tables disagree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct TableDifference {
    /// The region, as a cell for each input.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, string>"))]
    pub region: ByInput,
    /// A value in it for each input.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown>"))]
    pub example: ByInput,
    /// What the old table does there.
    pub old: TableResult,
    /// What the new table does there.
    pub new: TableResult,
}

/// A verdict, or the message of the error in its place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableResult {
    /// The verdict.
    pub verdict: Option<TableVerdict>,
    /// The error.
    pub error: Option<String>,
}

/// One text for equal values, whatever the order of their keys and however their numbers are written.
fn canonical(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Object(members) => canonical_members(members),
        serde_json::Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| (number + 0.0).to_string()),
    }
}

fn canonical_members(members: &Outputs) -> String {
    let members: Vec<_> = members.iter().map(|(key, value)| format!("{key:?}:{}", canonical(value))).collect();
    format!("{{{}}}", sorted(&members).join(","))
}

impl Table {
    /// The regions of input in which `new` decides otherwise than this table. Columns are treated as independent.
    ///
    /// # Errors
    /// The tables cannot be compared unless their inputs have the same names, expressions and types.
    pub fn diff(&self, new: &Self, options: DiffOptions) -> Result<TableDiff> {
        self.require_same_inputs(new)?;
        let mut known = HashMap::default();
        let mut number = |outputs: &Outputs| {
            let next = known.len();
            *known.entry(canonical_members(outputs)).or_insert(next)
        };
        let versions = [self, new].map(|table| Version {
            table,
            outputs: table.definition.rules.iter().map(|rule| number(&rule.outputs)).collect(),
            default: table.definition.default.as_ref().map(&mut number),
        });
        let [mut typed, mut mistyped] = [Reach::Typed, Reach::Everything]
            .map(|reach| differences(&versions, reach, options.budget.unwrap_or(DEFAULT_BUDGET)));
        // No error would tell of a verdict that changes on a null, so it counts as any other change does.
        for difference in std::mem::take(&mut mistyped.differences) {
            let is_silent = difference.old.verdict.is_some() && difference.new.verdict.is_some();
            let has_room = typed.differences.len() < MAX_FINDINGS;
            if is_silent && has_room { &mut typed } else { &mut mistyped }.differences.push(difference);
        }
        Ok(TableDiff { equivalent: typed.complete && typed.differences.is_empty(), typed, mistyped })
    }

    fn require_same_inputs(&self, new: &Self) -> Result<()> {
        let meaning = |input: &TableInput| {
            let mut bind = |path: &[String]| Term::Fact(self.paths.get_index_of(path).unwrap_or(usize::MAX));
            (input.r#type, Compiler::new(Grammar::Simple, &mut bind).expression(&input.expression).ok())
        };
        for (own, other) in [(self, new), (new, self)] {
            for input in &own.definition.inputs {
                let problem = match other.definition.inputs.iter().find(|it| it.name == input.name) {
                    None => "is in only one of them",
                    Some(twin) if meaning(twin) != meaning(input) => "has another expression or type",
                    Some(_) => continue,
                };
                let message = format!("the tables cannot be compared: the input '{}' {problem}", excerpt(&input.name));
                let help = "evaluate both on real facts instead";
                return Err(Error::new(ErrorKind::DecisionTable, "not-comparable", message).help(help));
            }
        }
        Ok(())
    }
}

/// A table, with a number for each distinct set of outputs.
struct Version<'t> {
    table: &'t Table,
    outputs: Vec<usize>,
    default: Option<usize>,
}

impl Version<'_> {
    fn outputs_of(&self, selected: &Result<Hits, Failure>) -> Option<usize> {
        selected.as_ref().ok()?.first().map_or(self.default, |&rule| self.outputs.get(rule).copied())
    }

    fn result(&self, selected: Result<Hits, Failure>) -> TableResult {
        let winner = self.table.winner(selected);
        let error = winner.as_ref().err().map(|error| error.diagnostic().message.clone());
        TableResult { verdict: winner.ok().map(|rule| self.table.verdict(rule)), error }
    }
}

fn differences(versions: &[Version; 2], reach: Reach, budget: u64) -> TableDifferences {
    let space = Space::new(&versions[0].table.grid, Some(&versions[1].table.grid), reach);
    let mut known = HashMap::default();
    let signatures = space.shapes.iter().enumerate().map(|(number, shape)| {
        let mut profiles = shape.profiles.clone();
        if !space.cells(number).any(|profile| profile.can_fault) {
            profiles = sorted(&profiles);
        }
        profiles.extend(versions.get(shape.side).and_then(|version| version.outputs.get(shape.rule)));
        let next = known.len();
        *known.entry(profiles).or_insert(next)
    });
    let mut comparer = Comparer { space: &space, versions, reach, signatures: signatures.collect(), found: Vec::new() };
    let finished = Search::run(&space, &mut comparer, budget);
    let reasons =
        [(comparer.found.len() > MAX_FINDINGS, TOO_MANY), (!finished, OUT_OF_BUDGET), (!space.is_total(), MIXED_DATES)];
    let reason = reasons.into_iter().find(|it| it.0).map(|it| it.1);
    let differences = comparer.found.into_iter().take(MAX_FINDINGS).filter_map(|([before, after], region)| {
        let (old, new) = (versions[0].result(before), versions[1].result(after));
        Some(TableDifference {
            example: space.values(&space.example(&region)?),
            region: space.cells_of(&region),
            old,
            new,
        })
    });
    TableDifferences { complete: reason.is_none(), reason, differences: differences.collect() }
}

struct Comparer<'s> {
    space: &'s Space<'s>,
    versions: &'s [Version<'s>; 2],
    reach: Reach,
    /// For each shape, a number that it shares with those that do the same everywhere.
    signatures: Vec<usize>,
    found: Vec<([Result<Hits, Failure>; 2], Region)>,
}

impl Inquiry for Comparer<'_> {
    /// A rule that only one side has here. With none, the region needs no search however its rules cut it up.
    fn focus(&mut self, live: &[Live]) -> Option<Live> {
        let [old, new] = self.versions;
        let policy = old.table.grid.policy;
        if policy != new.table.grid.policy || old.default != new.default && !live.iter().any(|it| it.always_matches()) {
            return live.first().copied();
        }
        let signed = |it: &Live| (self.signatures.get(it.shape).copied().unwrap_or_default(), it.shape);
        let (mut before, mut after): (Vec<_>, Vec<_>) =
            live.iter().map(signed).partition(|it| it.1 < old.outputs.len());
        if policy == Policy::Unique {
            (before, after) = (sorted(&before), sorted(&after));
        }
        while before.last().zip(after.last()).is_some_and(|(before, after)| before.0 == after.0) {
            before.pop();
            after.pop();
        }
        let alike = before.iter().zip(&after).take_while(|(before, after)| before.0 == after.0).count();
        let differing = before.iter().skip(alike).chain(after.iter().skip(alike));
        let differing = differing.filter_map(|it| live.get(live.binary_search_by_key(&it.1, |live| live.shape).ok()?));
        differing.min_by_key(|it| it.decided).copied()
    }

    fn visit(&mut self, region: &Region) -> ControlFlow<(), usize> {
        let (space, [old, new]) = (self.space, self.versions);
        let (Some(example), [old_side, new_side]) = (space.example(region), space.sides.as_slice()) else {
            return ControlFlow::Continue(0);
        };
        let (before, after) = (old_side.select(&example), new_side.select(&example));
        let cost = |selected: &Result<Hits, Failure>| match selected {
            Err(Failure::Cell { rule, .. }) => *rule,
            Err(Failure::Conflict(hits)) => hits.len(),
            _ => 0,
        };
        let mut steps = cost(&before) + cost(&after);
        if old.outputs_of(&before) != new.outputs_of(&after) && (self.reach == Reach::Typed || !space.has_typed(region))
        {
            steps += region.gather([before, after], &mut self.found);
        }
        if self.found.len() > MAX_FINDINGS { ControlFlow::Break(()) } else { ControlFlow::Continue(steps) }
    }
}
