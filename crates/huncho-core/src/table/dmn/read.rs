//! From XML to a [`Model`]: its decisions, and what each requires.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::logic::LogicReader;
use super::names::{Bindings, Inputs, Required, aliases_of};
use super::types::Types;
use super::xml::{self, Element};
use super::{Model, Node, in_order};
use crate::Result;
use crate::diagnostic::{excerpt, suggest};
use crate::expression::{Grammar, Names};
use crate::table::facts::Paths;

const LOGIC: [&str; 12] = [
    "decisionTable",
    "literalExpression",
    "context",
    "invocation",
    "relation",
    "list",
    "functionDefinition",
    "conditional",
    "filter",
    "for",
    "every",
    "some",
];

pub(super) fn read(source: &str) -> Result<Model> {
    let source = xml::with_declaration_anywhere(source);
    let document = xml::parse(&source)?;
    let root = Element(document.root_element());
    // A diagram may hold decisions that are only drawn.
    let decisions: Vec<Element> = root.children("decision").filter(|&it| logic_of(it).is_some()).collect();
    if root.tag() != "definitions" || decisions.is_empty() {
        return Err(root
            .error("no-decision", "the file has no DMN decision with logic")
            .help("give a <decision> in <definitions> a decision table or a literal expression"));
    }
    let mut by_name = HashMap::default();
    for (position, &decision) in decisions.iter().enumerate() {
        if by_name.insert(name_of(decision).to_owned(), position).is_some() {
            let message = format!("two decisions are named '{}'", excerpt(name_of(decision)));
            return Err(decision.error("duplicate-name", message).help("rename one"));
        }
    }
    let by_id: HashMap<&str, usize> =
        decisions.iter().zip(0..).filter_map(|(it, at)| Some((it.attribute("id")?, at))).collect();
    for (&id, &position) in &by_id {
        by_name.entry(id.to_owned()).or_insert(position);
    }
    let inputs: Inputs =
        root.children("inputData").flat_map(|input| aliases_of(input).map(move |name| (name, input))).collect();
    let names = shared_names(root, &inputs);
    let mut reader = Reader {
        names: &names,
        types: Types::new(root),
        inputs,
        decisions: &decisions,
        by_id,
        paths: Paths::default(),
    };
    let nodes = decisions.iter().map(|&decision| reader.node(decision)).collect::<Result<Vec<_>>>()?;

    if let Err(cycle) = in_order(&nodes, 0..nodes.len()) {
        let members: Vec<Element> = cycle.iter().filter_map(|&position| decisions.get(position).copied()).collect();
        let names = members.iter().map(|&it| format!("'{}'", name_of(it))).collect::<Vec<_>>().join(" requires ");
        let message = format!("the decisions form a cycle: {}", excerpt(&names));
        return Err(members.first().unwrap_or(&root).error("cycle", message).help("remove one of the requirements"));
    }
    Ok(Model { nodes, by_name, paths: reader.paths, source })
}

/// The names that every decision can read.
fn shared_names<'d>(root: Element<'d>, inputs: &Inputs<'d>) -> Names<'d> {
    // With no variable it is Camunda's label for a shape, in which a dot stands for a path.
    let inputs = inputs.iter().filter(|(name, input)| !name.contains('.') || input.child("variable").is_some());
    let members = root.children("itemDefinition").flat_map(|it| it.0.descendants().map(Element));
    let members = members.filter(|it| it.tag() == "itemComponent").filter_map(|it| it.attribute("name"));
    Names::new(inputs.map(|(&name, _)| name).chain(members).chain(["date and time"]))
}

fn logic_of(decision: Element) -> Option<Element> {
    decision.elements().find(|child| LOGIC.contains(&child.tag()))
}

fn name_of(element: Element<'_>) -> &str {
    element.attribute("name").or_else(|| element.attribute("id")).unwrap_or_default()
}

struct Reader<'d> {
    names: &'d Names<'d>,
    types: Types<'d>,
    inputs: Inputs<'d>,
    decisions: &'d [Element<'d>],
    by_id: HashMap<&'d str, usize>,
    paths: Paths,
}

impl<'d> Reader<'d> {
    fn node(&mut self, decision: Element<'d>) -> Result<Node> {
        let owner = format!("decision '{}'", excerpt(name_of(decision)));
        let requires = self.requirements(decision).map_err(|error| error.within(&owner))?;
        let required: Vec<_> =
            requires.iter().filter_map(|&at| Some(Required::new(at, *self.decisions.get(at)?))).collect();
        let (types, paths) = (&self.types, &mut self.paths);
        let bindings = Bindings::new(types, &self.inputs, &required);
        let names = Names::new(bindings.names()).within(self.names);
        let grammar = Grammar::Dmn(&names);
        let mut reader =
            LogicReader { owner: &owner, grammar, bindings, types, paths, reads: Vec::new(), part_of_time: None };
        let body = reader.body(logic_of(decision).unwrap_or(decision))?;
        if let Some(path) = reader.part_of_time {
            let message = format!("{owner}: `{}` reads a part of a date, a time or a duration", excerpt(&path));
            return Err(decision.error("unsupported-logic", message).help("pass that part as a fact of its own"));
        }
        Ok(Node { name: name_of(decision).to_owned(), requires, reads: reader.reads, body, plan: OnceLock::new() })
    }

    fn requirements(&self, decision: Element<'d>) -> Result<Vec<usize>> {
        let required = decision.children("informationRequirement").flat_map(|it| it.children("requiredDecision"));
        let own_namespace = decision.0.parent().and_then(|root| root.attribute("namespace"));
        let found = required.map(|required| {
            let href = required.attribute("href").unwrap_or_default();
            let (namespace, id) = href.rsplit_once('#').unwrap_or(("", href));
            let is_local = namespace.is_empty() || Some(namespace) == own_namespace;
            self.by_id.get(id).copied().filter(|_| is_local).ok_or_else(|| {
                let message = format!("it requires '{}', which is no decision with logic in this file", excerpt(href));
                let ids = self.decisions.iter().filter_map(|it| it.attribute("id"));
                required.error("unknown-decision", message).help(suggest(id, ids))
            })
        });
        found.collect()
    }
}
