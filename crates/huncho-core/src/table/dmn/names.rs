//! What the names in one decision stand for, and which types are declared for them.

use foldhash::HashMap;

use super::types::Types;
use super::xml::Element;
use crate::table::feel::{Kind, Unit};

/// The `inputData` of a model, by each of their names.
pub type Inputs<'d> = HashMap<&'d str, Element<'d>>;

/// The standard's names for the value of a decision or an input.
pub fn aliases_of(element: Element<'_>) -> impl Iterator<Item = &str> {
    let variable = element.child("variable").and_then(|variable| variable.attribute("name"));
    variable.into_iter().chain(element.attribute("name"))
}

/// A decision that another requires.
pub struct Required<'d> {
    /// Its position in the model.
    pub position: usize,
    decision: Element<'d>,
    /// Found once, as that goes through all the rules of its table.
    outputs: Vec<Element<'d>>,
}

impl<'d> Required<'d> {
    pub fn new(position: usize, decision: Element<'d>) -> Self {
        let outputs = decision.children("decisionTable").flat_map(|table| table.children("output")).collect();
        Self { position, decision, outputs }
    }

    /// The output that is the member `name` of its result. A lone output is the result itself.
    fn member_output(&self, name: &str) -> Option<Element<'d>> {
        self.outputs.iter().copied().find(|output| self.outputs.len() > 1 && output.attribute("name") == Some(name))
    }

    /// The output whose values are its result, as they are not under COUNT.
    fn lone_value_output(&self) -> Option<Element<'d>> {
        let [output] = *self.outputs else { return None };
        (self.decision.child("decisionTable")?.attribute("aggregation") != Some("COUNT")).then_some(output)
    }
}

pub struct Bindings<'r, 'd> {
    types: &'r Types<'d>,
    inputs: &'r Inputs<'d>,
    /// With each, whether the name is that of one of its several outputs.
    decisions: HashMap<&'d str, (&'r Required<'d>, bool)>,
}

impl<'r, 'd> Bindings<'r, 'd> {
    pub fn new(types: &'r Types<'d>, inputs: &'r Inputs<'d>, required: &'r [Required<'d>]) -> Self {
        let mut decisions = HashMap::default();
        // Camunda 8 reads a required decision by its id, and Camunda 7 by the names of its outputs.
        for it in required {
            decisions.extend(it.decision.attribute("id").map(|id| (id, (it, false))));
            let names = it.outputs.iter().filter_map(|output| output.attribute("name"));
            decisions.extend(names.map(|name| (name, (it, it.outputs.len() > 1))));
        }
        decisions.retain(|name, _| !inputs.contains_key(name));
        for it in required {
            decisions.extend(aliases_of(it.decision).map(|name| (name, (it, false))));
        }
        Self { types, inputs, decisions }
    }

    /// The names that stand for required decisions.
    pub fn names(&self) -> impl Iterator<Item = &'d str> {
        self.decisions.keys().copied()
    }

    /// The decision that `path` reads, if any, and the members that lead on from its result.
    pub fn result<'p>(&self, path: &'p [String]) -> Option<(&'r Required<'d>, &'p [String])> {
        let (root, rest) = path.split_first()?;
        let &(required, is_output) = self.decisions.get(root.as_str())?;
        // An id may be an output's name too. It means the decision only where an output follows it.
        let is_id = || {
            required.decision.attribute("id") == Some(root)
                && rest.first().is_some_and(|name| required.member_output(name).is_some())
        };
        Some((required, if is_output && !is_id() { path } else { rest }))
    }

    /// The temporal type that is declared for what `path` reads.
    pub fn unit(&self, path: &[String]) -> Option<Unit> {
        let kind = match self.result(path) {
            Some((required, members)) => self.kind_in(required.decision, members).or_else(|| match members {
                [name, rest @ ..] if let Some(output) = required.member_output(name) => self.types.kind(output, rest),
                _ => self.types.kind(required.lone_value_output()?, members),
            }),
            None => self.kind_in(*self.inputs.get(path.first()?.as_str())?, path.get(1..)?),
        };
        if let Some(Kind::Temporal(unit)) = kind { Some(unit) } else { None }
    }

    /// As [`unit`](Self::unit), but not a result's own `date`, by which Camunda 7 means a date and time.
    pub fn conversion(&self, path: &[String]) -> Option<Unit> {
        let is_component = |(required, members): (&Required<'d>, &[String])| {
            !members.is_empty() && self.kind_in(required.decision, members).is_some()
        };
        self.unit(path).filter(|&unit| unit != Unit::Date || self.result(path).is_none_or(is_component))
    }

    fn kind_in(&self, owner: Element<'d>, members: &[String]) -> Option<Kind> {
        self.types.kind(owner.child("variable")?, members)
    }
}
