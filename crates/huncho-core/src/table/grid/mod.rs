//! The engine under both kinds of table: computes the inputs, and finds the rules that match them.

mod axis;
mod build;
mod index;
mod sets;

use std::ops::Range;

pub(super) use axis::{Axis, Line, Outcome};
pub(super) use build::GridBuilder;
pub use build::MAX_INPUTS;
use index::{Index, Passing};
use sets::Subtree;
use smallvec::SmallVec;

use super::facts::{Facts, Glance, Paths};
use super::feel::{Fault, Kind, Logic, Scope, Temporal, Term, Test, Unit, Value};
use crate::diagnostic::excerpt;
use crate::words::Words;
use crate::{Error, ErrorKind};

/// Which of the matching rules count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    /// The first, and later rules are not tested.
    First,
    /// The one of the best rank.
    Ranked,
    /// The only one.
    Unique,
    /// All, which must agree.
    Agreeing,
    /// All.
    All,
}

/// What an input's declared type does to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Admission {
    Anything,
    NoBoolean,
    Days,
    /// ISO text becomes this.
    Temporal(Unit),
}

impl Admission {
    pub fn admit<'a>(self, value: Value<'a>) -> Result<Value<'a>, Fault> {
        match (self, &value) {
            (Self::NoBoolean, Value::Boolean(_)) => Err(Fault::Declared("number", Kind::Boolean)),
            (Self::Days, Value::Temporal(Temporal(Unit::Duration, micros))) => Value::in_days(*micros),
            (Self::Days, other) if other.kind() != Kind::Number => Err(Fault::Declared("days", other.kind())),
            (Self::Temporal(unit), _) => Ok(value.clone().read_as(unit).unwrap_or(value)),
            _ => Ok(value),
        }
    }
}

#[derive(Debug)]
pub(super) struct Column {
    pub name: String,
    pub expression: String,
    pub term: Term,
    /// The slots that must resolve before the term is computed, as it may skip them.
    pub required: Vec<usize>,
    pub admission: Admission,
    /// The type and the values that it declares, which only analyses go by.
    pub kind: Option<Kind>,
    pub is_integer: bool,
    pub allowed: Option<Test>,
}

impl Column {
    pub fn value<'a>(&'a self, scope: &Scope<'a>) -> Result<Value<'a>, Fault> {
        for &slot in &self.required {
            scope.facts.require(slot).map_err(|why| Fault::Fact(slot, why))?;
        }
        self.admission.admit(self.term.value(scope)?)
    }

    /// The class of its value, where that can be told without computing the value.
    #[inline]
    fn class_at_a_glance(&self, axis: &Axis, facts: &dyn Facts) -> Option<usize> {
        match self.term {
            Term::Fact(slot) => match (facts.glance(slot), self.admission) {
                (Glance::Float(float), _) => axis.class_of_float(float),
                (Glance::Text(text), Admission::Anything) => axis.class_of_named_text(text),
                (Glance::Named(position), _) => Some(axis.class_of_text_cut(position)),
                (Glance::Flag(flag), Admission::Anything) => Some(axis.class_of_flag(flag)),
                _ => None,
            },
            _ if self.kind == Some(Kind::Number) => axis.class_near(self.term.estimate(facts)?),
            _ => None,
        }
    }

    #[inline(never)]
    fn class(&self, axis: &Axis, scope: &Scope) -> Option<usize> {
        axis.class_of(&self.value(scope).ok()?)
    }
}

/// A test in a column. Rules with the same text there share it.
#[derive(Debug)]
pub(super) struct Cell {
    pub column: usize,
    pub text: String,
    pub test: Test,
}

#[derive(Debug)]
pub(super) struct Rule {
    /// In the order in which they are tested.
    pub cells: Vec<usize>,
    pub annotation: Option<String>,
    /// Where it is written.
    pub span: Range<usize>,
}

/// The numbers, from 0, of the rules that count.
pub(super) type Hits = SmallVec<usize, 2>;

/// Why an evaluation has no result. [`Grid::error`] puts it into words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Failure {
    Input { column: usize, fault: Fault },
    Cell { rule: usize, cell: usize, fault: Fault },
    Conflict(Hits),
    NoMatch,
}

#[derive(Debug)]
pub(super) struct Grid {
    /// How messages name it: `table 'fees'`.
    pub owner: String,
    pub logic: Logic,
    pub policy: Policy,
    pub columns: Vec<Column>,
    pub cells: Vec<Cell>,
    pub rules: Vec<Rule>,
    /// The rules' numbers, best first.
    pub ranked: Vec<usize>,
    index: Index,
    /// Whether some cell depends on more than its column, which the index cannot know.
    pub reads_names: bool,
    /// Whether every rule tests its cells in the order of the columns.
    in_column_order: bool,
}

impl Grid {
    #[inline]
    pub fn select(&self, scope: &Scope) -> Result<Hits, Failure> {
        // Read once, so that the compiler can see which `Facts` it is, and inline them.
        let facts = scope.facts;
        let mut sets = SmallVec::<Subtree, 16>::new();
        for (column, index) in self.columns.iter().zip(&self.index.columns) {
            let class = column.class_at_a_glance(&index.axis, facts).or_else(|| column.class(&index.axis, scope));
            match class.and_then(|class| index.passing(class)) {
                Some(Passing { set, is_sure: true }) if !self.reads_names => sets.push(set),
                _ => return self.select_among(&self.inputs(scope)?, scope),
            }
        }
        let mut hits = Hits::new();
        for rule in self.candidates(&sets) {
            hits.push(rule);
            if matches!(self.policy, Policy::First | Policy::Ranked) {
                break;
            }
        }
        self.settle(hits)
    }

    pub fn inputs<'a>(&'a self, scope: &Scope<'a>) -> Result<Vec<Value<'a>>, Failure> {
        let columns = self.columns.iter().enumerate();
        columns.map(|(column, it)| it.value(scope).map_err(|fault| Failure::Input { column, fault })).collect()
    }

    /// [`select`](Self::select), for inputs that are already computed. It tests each rule that the index leaves.
    pub fn select_among(&self, inputs: &[Value], scope: &Scope) -> Result<Hits, Failure> {
        let mut sets = Vec::with_capacity(inputs.len());
        let mut is_sure = true;
        for (index, value) in self.index.columns.iter().zip(inputs) {
            let passing = index.axis.class_of(value).and_then(|class| index.passing(class));
            sets.extend(passing.map(|it| it.set));
            is_sure = passing.is_some_and(|it| it.is_sure);
            if !is_sure {
                // A miss rules out a fault only in the cells that are tested after it.
                sets.truncate(if self.in_column_order { sets.len() } else { 0 });
                break;
            }
        }
        let wants_one = self.policy == Policy::First || self.policy == Policy::Ranked && is_sure;
        let (mut hits, mut failed) = (Hits::new(), None::<(usize, usize, Fault)>);
        for rule in self.candidates(&sets) {
            match self.obstacle(rule, inputs, scope) {
                None => {
                    hits.push(rule);
                    if wants_one {
                        break;
                    }
                }
                Some((cell, Some(fault))) if self.logic.is_fatal(fault) => {
                    if failed.is_none_or(|(earliest, ..)| rule < earliest) {
                        failed = Some((rule, cell, fault));
                    }
                    // Ranked rules do not come in the order of the file, whose first fault is the one to report.
                    if self.policy != Policy::Ranked {
                        break;
                    }
                }
                Some(_) => {}
            }
        }
        if self.policy == Policy::Ranked {
            hits.truncate(1);
        }
        failed.map_or_else(|| self.settle(hits), |(rule, cell, fault)| Err(Failure::Cell { rule, cell, fault }))
    }

    /// The rules that are in all of `sets`, best first.
    #[inline]
    fn candidates<'a>(&'a self, sets: &'a [Subtree]) -> impl Iterator<Item = usize> {
        let sets = if sets.is_empty() { std::slice::from_ref(&self.index.all) } else { sets };
        let ranked = if self.policy == Policy::Ranked { self.ranked.as_slice() } else { &[] };
        self.index.sets.intersection(sets).map(|position| ranked.get(position).copied().unwrap_or(position))
    }

    #[inline]
    fn settle(&self, hits: Hits) -> Result<Hits, Failure> {
        if self.policy == Policy::Unique && hits.len() > 1 { Err(Failure::Conflict(hits)) } else { Ok(hits) }
    }

    /// The first cell of `rule` that does not match, with its fault if it has one.
    pub fn obstacle(&self, rule: usize, inputs: &[Value], scope: &Scope) -> Option<(usize, Option<Fault>)> {
        self.rules.get(rule)?.cells.iter().find_map(|&number| {
            let cell = self.cells.get(number)?;
            let holds = cell.test.holds(inputs.get(cell.column)?, scope);
            (holds != Ok(true)).then(|| (number, holds.err()))
        })
    }

    /// For each of `count` slots, the strings whose positions tell their class. Each column numbers its own, so a fact
    /// that is two columns has none.
    pub fn named_texts(&self, count: usize) -> Vec<Words> {
        let mut named = vec![None; count];
        for (column, index) in self.columns.iter().zip(&self.index.columns) {
            let Term::Fact(slot) = column.term else { continue };
            let Some(texts) = named.get_mut(slot) else { continue };
            let is_plain = texts.is_none() && column.admission == Admission::Anything;
            *texts = Some(index.axis.plain_texts().filter(|_| is_plain).cloned().unwrap_or_default());
        }
        named.into_iter().map(Option::unwrap_or_default).collect()
    }

    pub fn column_name(&self, column: usize) -> &str {
        self.columns.get(column).map_or("", |column| &column.name)
    }

    /// `paths` names the facts.
    #[cold]
    pub fn error(&self, failure: &Failure, paths: &Paths) -> Error {
        let owner = &self.owner;
        let error = |code, message: String| Error::new(ErrorKind::TableEval, code, format!("{owner}: {message}"));
        match failure {
            Failure::Input { column, fault } => {
                fault_error(*fault, paths).within(format_args!("{owner} input '{}'", self.column_name(*column)))
            }
            Failure::Cell { rule, cell, fault } => {
                let (name, text) = self.cells.get(*cell).map_or(("", ""), |it| (self.column_name(it.column), &it.text));
                let message = format!("{owner} rule {} cell '{name}': {fault} in `{}`", rule + 1, excerpt(text));
                Error::new(ErrorKind::TableEval, fault.code(), message).help(fault.help())
            }
            Failure::Conflict(hits) => {
                let demand =
                    if self.policy == Policy::Unique { "UNIQUE allows one" } else { "ANY needs them to agree" };
                error("several-matches", format!("{} match, but {demand}", rule_list(hits)))
                    .help("narrow their cells; check() finds every overlap")
            }
            Failure::NoMatch => error("no-match", "no rule matches, and there is no default".into())
                .help("add a rule or a default; explain() shows why each rule missed"),
        }
    }
}

pub(super) fn fault_error(fault: Fault, paths: &Paths) -> Error {
    let message = match fault {
        Fault::Fact(slot, _) => {
            format!("the fact '{}' {fault}", paths.get_index(slot).map_or_else(String::new, |path| path.join(".")))
        }
        _ => fault.to_string(),
    };
    Error::new(ErrorKind::TableEval, fault.code(), message).help(fault.help())
}

/// `rule 2`, or `rules 1, 2 and 5`.
pub(super) fn rule_list(rules: &[usize]) -> String {
    let numbers: Vec<String> = rules.iter().map(|rule| (rule + 1).to_string()).collect();
    match numbers.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("rules {} and {last}", rest.join(", ")),
        _ => format!("rule {}", numbers.concat()),
    }
}
