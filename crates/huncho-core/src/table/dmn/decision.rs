//! Evaluates one decision, after those that it requires.

use std::cell::RefCell;

use serde::Serialize;
use serde_json::Value as Json;

use super::{Body, Model, Node, Plan};
use crate::table::feel::{Fault, Logic, Scope};
use crate::table::grid::fault_error;
use crate::table::{
    CheckOptions, FactPath, Facts, Glance, InputExplanation, TableReport, TableRuleExplanation, Unreadable, Value,
};
use crate::{Diagnostic, Error, Result};

/// How many values, or runs of 16 bytes of text, the results of one evaluation may hold. Each decision can double
/// what the last one gave.
const MAX_RESULT_VALUES: usize = 4_000_000;
const MAX_RESULT_DEPTH: usize = 256;

/// One decision of a [`Model`].
#[derive(Debug, Clone, Copy)]
pub struct Decision<'m> {
    pub(super) model: &'m Model,
    pub(super) position: usize,
    pub(super) node: &'m Node,
    pub(super) plan: &'m Plan,
}

/// The evaluation of a DMN decision, laid open.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct DmnExplanation {
    /// What `evaluate` gives, with dates as ISO text.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub result: Json,
    /// Why `evaluate` fails, if it does.
    pub error: Option<Diagnostic>,
    /// The decisions that ran, each after those that it requires.
    pub decisions: Vec<DecisionExplanation>,
}

/// What one decision did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct DecisionExplanation {
    /// Its name.
    pub name: String,
    /// What it gave.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub result: Json,
    /// The operations in it that gave null, in order.
    pub nulls: Vec<String>,
    /// The inputs of its table.
    pub inputs: Vec<InputExplanation>,
    /// The rules of its table.
    pub rules: Vec<TableRuleExplanation>,
    /// The numbers, from 1, of those that the hit policy took.
    pub taken: Vec<usize>,
}

/// The facts of a JSON context, in which only the root of a path can be missing.
struct Context<'a>(Vec<&'a FactPath>, &'a Json);

impl Facts for Context<'_> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        let (root, members) = self.0.get(slot).and_then(|path| path.split_first()).ok_or(Unreadable::Missing)?;
        let root = Value::from_json(self.1.get(root).ok_or(Unreadable::Missing)?);
        Ok(members.iter().fold(root, |value, name| value.member(name)))
    }
}

/// A decision's facts, by the model's slots.
struct BySlot<'a>(&'a dyn Facts, &'a [usize]);

impl Facts for BySlot<'_> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        self.0.value(*self.1.get(slot).ok_or(Unreadable::Missing)?)
    }

    fn glance(&self, slot: usize) -> Glance<'_> {
        self.1.get(slot).map_or(Glance::Other, |&position| self.0.glance(position))
    }
}

impl<'m> Decision<'m> {
    /// Its position among the model's [`names`](Model::names).
    pub fn position(self) -> usize {
        self.position
    }

    /// The facts that it reads, itself or through the decisions that it requires.
    pub fn facts(self) -> Vec<&'m FactPath> {
        self.plan.reads.iter().filter_map(|&(slot, _)| self.model.paths.get_index(slot)).collect()
    }

    /// Its result on a context, read as by [`Value::from_json`].
    ///
    /// # Errors
    /// The context lacks an input, or rules conflict under UNIQUE or ANY. Other faults give null.
    pub fn evaluate(self, context: &Json) -> Result<Value<'static>> {
        self.evaluate_facts(&Context(self.facts(), context))
    }

    /// [`evaluate`](Self::evaluate), for values laid out by [`facts`](Self::facts).
    pub fn evaluate_facts(self, facts: &dyn Facts) -> Result<Value<'static>> {
        self.run(facts, &mut |_, _, _| {})
    }

    /// The rule, from 1 or 0 for none, if [`evaluate_facts`](Self::evaluate_facts) gives one result for all facts that
    /// match it alone. A host can keep that result, and need not fetch it again.
    pub fn deciding_rule(self, facts: &dyn Facts) -> Option<usize> {
        let (Body::Table(table), Some(positions)) = (&self.node.body, &self.plan.positions) else { return None };
        (0..self.plan.reads.len()).try_for_each(|slot| facts.require(slot)).ok()?;
        match *table.grid.select(&Scope::new(Logic::ThreeValued, &BySlot(facts, positions))).ok()? {
            [] => Some(0),
            [rule] => Some(rule + 1),
            _ => None,
        }
    }

    /// What each decision on the way computed, and where nulls arose.
    pub fn explain(self, context: &Json) -> DmnExplanation {
        self.explain_facts(&Context(self.facts(), context))
    }

    /// [`explain`](Self::explain), for values laid out by [`facts`](Self::facts).
    pub fn explain_facts(self, facts: &dyn Facts) -> DmnExplanation {
        let mut decisions = Vec::new();
        let result = self.run(facts, &mut |node, scope, result| decisions.push(self.explained(node, scope, result)));
        let error = result.as_ref().err().map(|error| error.diagnostic().clone());
        DmnExplanation { result: result.as_ref().map_or(Json::Null, Value::to_json), error, decisions }
    }

    /// As [`Table::check`](crate::table::Table::check). A literal expression has nothing to find.
    pub fn check(self, options: CheckOptions) -> TableReport {
        let Body::Table(table) = &self.node.body else { return TableReport::new(Vec::new(), None) };
        let agree = |first: usize, second: usize| table.entries.get(first) == table.entries.get(second);
        table.grid.check(&self.model.source, table.has_default() || !table.hit.is_single(), &agree, options)
    }

    pub(super) fn run(
        self,
        given: &dyn Facts,
        observe: &mut dyn FnMut(&Node, &Scope, Option<&Value>),
    ) -> Result<Value<'static>> {
        let Model { nodes, paths, .. } = self.model;
        let mut facts = vec![Value::Null; paths.len()];
        for (at, &(slot, reader)) in self.plan.reads.iter().enumerate() {
            let value = given.value(at).map_err(|why| self.error(nodes.get(reader), Fault::Fact(slot, why)))?;
            if let Some(fact) = facts.get_mut(slot) {
                *fact = value;
            }
        }
        let (mut results, mut room) = (vec![Value::Null; nodes.len()], MAX_RESULT_VALUES);
        for (position, node) in self.plan.order.iter().filter_map(|&position| Some((position, nodes.get(position)?))) {
            let scope = Scope { results: &results, ..Scope::new(Logic::ThreeValued, &facts) };
            let result = self.result_of(node, &scope).and_then(|result| {
                if fits(&result, &mut room, MAX_RESULT_DEPTH) {
                    Ok(result)
                } else {
                    Err(self.error(Some(node), Fault::TooLarge))
                }
            });
            observe(node, &scope, result.as_ref().ok());
            match results.get_mut(position) {
                Some(slot) if position != self.position => *slot = result?,
                _ => return result,
            }
        }
        Ok(Value::Null)
    }

    fn result_of(self, node: &Node, scope: &Scope) -> Result<Value<'static>> {
        match &node.body {
            Body::Literal(term) => term.value(scope).map(Value::into_owned).map_err(|it| self.error(Some(node), it)),
            Body::Table(table) => table.evaluate(scope, &self.model.paths),
        }
    }

    fn error(self, node: Option<&Node>, fault: Fault) -> Error {
        fault_error(fault, &self.model.paths).within(format_args!("decision '{}'", node.unwrap_or(self.node).name))
    }

    fn explained(self, node: &Node, scope: &Scope, result: Option<&Value>) -> DecisionExplanation {
        let noted = RefCell::new(Vec::new());
        let noting = Scope { nulls: Some(&noted), ..*scope };
        let mut nulls = Vec::new();
        let mut note = |place: &str| nulls.extend(noted.take().iter().map(|fault| format!("{place}: {fault}")));
        let (mut inputs, mut rules, mut taken) = Default::default();
        match &node.body {
            Body::Literal(term) => {
                drop(term.value(&noting));
                note("expression");
            }
            Body::Table(table) => {
                for column in &table.grid.columns {
                    drop(column.value(&noting));
                    note(&format!("input '{}'", column.name));
                }
                (inputs, rules) = table.grid.explain(scope, &self.model.paths);
                if let Ok(hits) = table.grid.select(scope) {
                    taken = table.taken(hits.clone(), scope).iter().map(|rule| rule + 1).collect();
                    drop(table.result(hits, &noting, &self.model.paths));
                    note("output");
                }
            }
        }
        DecisionExplanation {
            name: node.name.clone(),
            result: result.map_or(Json::Null, Value::to_json),
            nulls,
            inputs,
            rules,
            taken,
        }
    }
}

/// Takes the size of `value` out of `room`.
fn fits(value: &Value, room: &mut usize, depth: usize) -> bool {
    let size = 1 + if let Value::Text(text) = value { text.len() / 16 } else { 0 };
    let (Some(left), Some(depth)) = (room.checked_sub(size), depth.checked_sub(1)) else { return false };
    *room = left;
    match value {
        Value::List(items) => items.iter().all(|item| fits(item, room, depth)),
        Value::Record(entries) => entries.iter().all(|(_, member)| fits(member, room, depth)),
        _ => true,
    }
}
