//! From XML to a [`Model`]: its decisions, and what each requires.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::logic::{Bindings, LogicReader};
use super::types::Types;
use super::xml::{self, Element};
use super::{Model, Node, in_order};
use crate::Result;
use crate::diagnostic::{excerpt, suggest};
use crate::expression::{Grammar, Names};
use crate::table::facts::Paths;
use crate::table::feel::{Kind, Unit};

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
    let inputs: HashMap<&str, Element> =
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
    let units = reader.paths.iter().map(|path| reader.unit(path)).collect();
    Ok(Model { units, nodes, by_name, paths: reader.paths, source })
}

/// The names that every decision can read.
fn shared_names<'d>(root: Element<'d>, inputs: &HashMap<&'d str, Element<'d>>) -> Names<'d> {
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

/// The standard's names for the value of a decision or an input.
fn aliases_of(element: Element<'_>) -> impl Iterator<Item = &str> {
    element
        .child("variable")
        .and_then(|variable| variable.attribute("name"))
        .into_iter()
        .chain(element.attribute("name"))
}

struct Reader<'d> {
    names: &'d Names<'d>,
    types: Types<'d>,
    inputs: HashMap<&'d str, Element<'d>>,
    decisions: &'d [Element<'d>],
    by_id: HashMap<&'d str, usize>,
    paths: Paths,
}

impl<'d> Reader<'d> {
    fn node(&mut self, decision: Element<'d>) -> Result<Node> {
        let owner = format!("decision '{}'", excerpt(name_of(decision)));
        let requires = self.requirements(decision).map_err(|error| error.within(&owner))?;
        let bindings = self.bindings(&requires);
        let names = Names::new(bindings.keys().copied()).within(self.names);
        let (types, paths) = (&self.types, &mut self.paths);
        let mut reader =
            LogicReader { owner: &owner, grammar: Grammar::Dmn(&names), bindings, types, paths, reads: Vec::new() };
        let body = reader.body(logic_of(decision).unwrap_or(decision))?;
        let reads = reader.reads;
        let mut read_paths = reads.iter().filter_map(|&slot| self.paths.get_index(slot));
        if let Some(path) = read_paths.find(|path| path.split_last().is_some_and(|it| self.unit(it.1).is_some())) {
            let message =
                format!("{owner}: `{}` reads a part of a date, a time or a duration", excerpt(&path.join(".")));
            return Err(decision.error("unsupported-logic", message).help("pass that part as a fact of its own"));
        }
        Ok(Node { name: name_of(decision).to_owned(), requires, reads, body, plan: OnceLock::new() })
    }

    /// The temporal type that is declared for a fact.
    fn unit(&self, path: &[String]) -> Option<Unit> {
        let (input, members) = path.split_first()?;
        let kind = self.types.kind(self.inputs.get(input.as_str())?.child("variable")?, members)?;
        if let Kind::Temporal(unit) = kind { Some(unit) } else { None }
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

    fn bindings(&self, requires: &[usize]) -> Bindings<'d> {
        let required = || requires.iter().filter_map(|&position| Some((position, *self.decisions.get(position)?)));
        let mut bindings = Bindings::default();
        // Camunda 8 reads a required decision by its id, and Camunda 7 by the names of its outputs.
        for (position, decision) in required() {
            let outputs: Vec<_> = decision.children("decisionTable").flat_map(|it| it.children("output")).collect();
            let names = outputs.iter().filter_map(|output| output.attribute("name"));
            bindings.extend(names.map(|name| (name, (position, (outputs.len() > 1).then_some(name)))));
            bindings.extend(decision.attribute("id").map(|id| (id, (position, None))));
        }
        bindings.retain(|name, _| !self.inputs.contains_key(name));
        for (position, decision) in required() {
            bindings.extend(aliases_of(decision).map(|name| (name, (position, None))));
        }
        bindings
    }
}
