//! From the rules that match to the result, by the standard's hit policies.

use std::cmp::Ordering;

use super::xml::Element;
use crate::Result;
use crate::diagnostic::{excerpt, suggest};
use crate::expression::Operator;
use crate::sorting::sorted_by;
use crate::table::facts::Paths;
use crate::table::feel::{Fault, Kind, Logic, Number, Scope, Term, Test, Value};
use crate::table::grid::{Failure, Grid, Hits, Policy, fault_error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hit {
    Unique,
    First,
    Any,
    Priority,
    RuleOrder,
    OutputOrder,
    Sum,
    Extreme(Ordering),
    Count,
}

const POLICIES: [(&str, Hit); 7] = [
    ("UNIQUE", Hit::Unique),
    ("FIRST", Hit::First),
    ("ANY", Hit::Any),
    ("PRIORITY", Hit::Priority),
    ("RULE ORDER", Hit::RuleOrder),
    ("OUTPUT ORDER", Hit::OutputOrder),
    ("COLLECT", Hit::RuleOrder),
];
const AGGREGATIONS: [(&str, Hit); 4] = [
    ("SUM", Hit::Sum),
    ("MIN", Hit::Extreme(Ordering::Less)),
    ("MAX", Hit::Extreme(Ordering::Greater)),
    ("COUNT", Hit::Count),
];

#[derive(Debug)]
pub struct Output {
    pub name: String,
    /// Highest priority first. Only the policies that rank have them.
    pub values: Vec<Test>,
    pub default: Option<Term>,
}

type Row = Vec<Value<'static>>;

impl Hit {
    /// The policy of `table`, whose outputs must suit it.
    pub fn of(table: Element, outputs: &[Output]) -> Result<Self> {
        let policy = table.attribute("hitPolicy").unwrap_or("UNIQUE");
        let aggregation = table.attribute("aggregation").filter(|_| policy == "COLLECT");
        let (name, known) = aggregation.map_or((policy, &POLICIES[..]), |name| (name, &AGGREGATIONS[..]));
        let Some(&(_, hit)) = known.iter().find(|it| it.0 == name) else {
            let message = format!("unknown hit policy or aggregation {:?}", excerpt(name));
            return Err(table.error("unknown-value", message).help(suggest(name, known.iter().map(|it| it.0))));
        };
        let names: foldhash::HashSet<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
        let (message, help) = match outputs.len() {
            0 => ("the table has no output", "add one"),
            1 => return Ok(hit),
            _ if aggregation.is_some() && hit != Self::Count => ("several outputs cannot be aggregated", "keep one"),
            count if names.len() < count || names.contains("") => ("the outputs lack distinct names", "name each one"),
            _ => return Ok(hit),
        };
        Err(table.error("bad-outputs", message).help(help))
    }

    /// Whether one rule gives the result, so that an input which none matches is a gap.
    pub fn is_single(self) -> bool {
        matches!(self, Self::Unique | Self::First | Self::Any | Self::Priority)
    }

    /// What the grid is to do, and the rank of each rule if the grid can rank them.
    pub fn policy(self, outputs: &[Output], entries: &[Vec<Term>]) -> (Policy, Vec<Vec<usize>>) {
        let constant_rank = |row: &Vec<Term>| {
            Some(rank(outputs, &row.iter().map(|term| term.constant().cloned()).collect::<Option<Row>>()?))
        };
        match self {
            Self::Unique => (Policy::Unique, Vec::new()),
            Self::First => (Policy::First, Vec::new()),
            Self::Any => (Policy::Agreeing, Vec::new()),
            Self::Priority => match entries.iter().map(constant_rank).collect() {
                Some(ranks) => (Policy::Ranked, ranks),
                None => (Policy::All, Vec::new()),
            },
            _ => (Policy::All, Vec::new()),
        }
    }
}

fn rank(outputs: &[Output], row: &[Value]) -> Vec<usize> {
    let scope = Scope::empty(Logic::ThreeValued);
    let position = |(output, value): (&Output, &Value)| {
        output.values.iter().take_while(|test| test.holds(value, &scope) != Ok(true)).count()
    };
    outputs.iter().zip(row).map(position).collect()
}

#[derive(Debug)]
pub struct DecisionTable {
    pub grid: Grid,
    pub hit: Hit,
    pub outputs: Vec<Output>,
    /// The output entries of each rule.
    pub entries: Vec<Vec<Term>>,
}

impl DecisionTable {
    pub fn has_default(&self) -> bool {
        self.outputs.iter().any(|output| output.default.is_some())
    }

    /// Every output entry and default.
    pub fn output_terms(&self) -> impl Iterator<Item = &Term> {
        self.entries.iter().flatten().chain(self.outputs.iter().flat_map(|output| &output.default))
    }

    /// Whether only its inputs read facts, and one rule gives the result.
    pub fn is_lookup(&self) -> bool {
        self.hit.is_single() && !self.grid.reads_names && self.output_terms().all(|term| term.constant().is_some())
    }

    pub fn evaluate(&self, scope: &Scope, paths: &Paths) -> Result<Value<'static>> {
        self.result(self.grid.select(scope).map_err(|failure| self.grid.error(&failure, paths))?, scope, paths)
    }

    /// Those of the grid's `hits` that the hit policy takes. Where outputs are computed, the grid cannot rank them.
    pub fn taken(&self, hits: Hits, scope: &Scope) -> Hits {
        if self.hit != Hit::Priority || hits.len() < 2 {
            return hits;
        }
        let rank_of = |&rule: &usize| {
            let row = self.entries.get(rule).into_iter().flatten().filter_map(|term| term.value(scope).ok());
            rank(&self.outputs, &row.collect::<Vec<_>>())
        };
        hits.into_iter().min_by_key(rank_of).into_iter().collect()
    }

    pub fn result(&self, hits: Hits, scope: &Scope, paths: &Paths) -> Result<Value<'static>> {
        let failed = |fault| fault_error(fault, paths).within(&self.grid.owner);
        let value = |term: &Term| term.value(scope).map(Value::into_owned).map_err(failed);
        if hits.is_empty() && self.has_default() {
            let defaults = self.outputs.iter().map(|output| output.default.as_ref().map_or(Ok(Value::Null), value));
            return Ok(self.shaped(defaults.collect::<Result<_>>()?));
        }
        let rows = hits.iter().filter_map(|&rule| self.entries.get(rule)).map(|row| row.iter().map(value).collect());
        let mut rows: Vec<Row> = rows.collect::<Result<_>>()?;
        match self.hit {
            Hit::Any if rows.iter().any(|row| Some(row) != rows.first()) => {
                return Err(self.grid.error(&Failure::Conflict(hits), paths));
            }
            Hit::Priority | Hit::OutputOrder if rows.len() > 1 => {
                let ranked: Vec<_> = rows.into_iter().map(|row| (rank(&self.outputs, &row), row)).collect();
                rows = sorted_by(&ranked, |a, b| a.0.cmp(&b.0)).into_iter().map(|it| it.1).collect();
            }
            _ => {}
        }
        self.combined(rows).or_else(|fault| scope.absorb(fault)).map_err(failed)
    }

    fn combined(&self, rows: Vec<Row>) -> Result<Value<'static>, Fault> {
        let mut values = rows.into_iter().map(|row| self.shaped(row));
        match self.hit {
            Hit::Unique | Hit::First | Hit::Any | Hit::Priority => Ok(values.next().unwrap_or(Value::Null)),
            Hit::RuleOrder | Hit::OutputOrder => Ok(Value::List(values.collect())),
            Hit::Count => Ok(Value::Number((values.len() as i64).into())),
            Hit::Extreme(wanted) => Value::extreme(wanted, &values.collect::<Row>()),
            Hit::Sum if values.len() == 0 => Ok(Value::Null),
            Hit::Sum => values.try_fold(Value::Number(Number::ZERO), |sum, value| match value.kind() {
                Kind::Number => sum.apply(Operator::Add, &value),
                other => Err(Fault::Operand("SUM", other)),
            }),
        }
    }

    /// One output is a bare value, and several are a record.
    fn shaped(&self, mut row: Row) -> Value<'static> {
        if row.len() == 1 {
            return row.pop().unwrap_or(Value::Null);
        }
        Value::Record(self.outputs.iter().map(|output| output.name.clone()).zip(row).collect())
    }
}
