//! From XML to a [`Model`].

use std::sync::OnceLock;

use foldhash::HashMap;

use super::hits::{DecisionTable, Hit, Output};
use super::types::Types;
use super::xml::{self, Element};
use super::{Body, Model, Node, in_order};
use crate::diagnostic::{excerpt, suggest};
use crate::expression::{Grammar, Names, SyntaxError};
use crate::table::MAX_INPUTS;
use crate::table::facts::Paths;
use crate::table::feel::{Compiler, Kind, Logic, Term, Value};
use crate::table::grid::{Admission, Column, GridBuilder, Rule};
use crate::{Error, Result};

const OTHER_LOGIC: [&str; 10] = [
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
    let document = xml::parse(source)?;
    let root = Element(document.root_element());
    let decisions: Vec<Element> = root.children("decision").collect();
    if root.tag() != "definitions" || decisions.is_empty() {
        return Err(root
            .error("no-decision", "the file has no DMN decision")
            .help("expected <definitions><decision>…"));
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
    let elements = document.descendants().map(Element);
    let named =
        elements.filter(|it| matches!(it.tag(), "decision" | "inputData" | "variable" | "itemComponent" | "output"));
    let names = Names::new(named.filter_map(|it| it.attribute("name")).chain(["date and time"]));
    let inputs =
        root.children("inputData").flat_map(|input| aliases_of(input).map(move |name| (name, input))).collect();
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
    let units = reader.paths.iter().map(|path| {
        let (input, members) = path.split_first()?;
        let kind = reader.types.kind(reader.inputs.get(input.as_str())?.child("variable")?, members)?;
        if let Kind::Temporal(unit) = kind { Some(unit) } else { None }
    });
    Ok(Model { units: units.collect(), nodes, by_name, paths: reader.paths, source: source.to_owned() })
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
    names: &'d Names,
    types: Types<'d>,
    inputs: HashMap<&'d str, Element<'d>>,
    decisions: &'d [Element<'d>],
    by_id: HashMap<&'d str, usize>,
    paths: Paths,
}

/// For each name that stands for a required decision: its position, and the output meant if it has several.
type Bindings<'d> = HashMap<&'d str, (usize, Option<&'d str>)>;

impl<'d> Reader<'d> {
    fn node(&mut self, decision: Element<'d>) -> Result<Node> {
        let owner = format!("decision '{}'", excerpt(name_of(decision)));
        let requires = self.requirements(decision).map_err(|error| error.within(&owner))?;
        let bindings = self.bindings(&requires);
        let mut logic = LogicReader { reader: self, owner, bindings, reads: Vec::new() };
        let body = match (decision.child("decisionTable"), decision.child("literalExpression")) {
            (Some(table), _) => Body::Table(Box::new(logic.table(table)?)),
            (_, Some(literal)) => Body::Literal(logic.expression(literal).map_err(|error| error.within(&logic.owner))?),
            _ => {
                let other = decision.elements().find(|child| OTHER_LOGIC.contains(&child.tag()));
                let message =
                    other.map_or_else(|| "it has no logic".into(), |it| format!("<{}> is not supported", it.tag()));
                let error = other.unwrap_or(decision).error("unsupported-logic", message).within(&logic.owner);
                return Err(error.help("use a decision table or a literal expression"));
            }
        };
        Ok(Node { name: name_of(decision).to_owned(), requires, reads: logic.reads, body, plan: OnceLock::new() })
    }

    fn requirements(&self, decision: Element<'d>) -> Result<Vec<usize>> {
        let required = decision.children("informationRequirement").flat_map(|it| it.children("requiredDecision"));
        let own_namespace = decision.0.parent().and_then(|root| root.attribute("namespace"));
        let found = required.map(|required| {
            let href = required.attribute("href").unwrap_or_default();
            let (namespace, id) = href.rsplit_once('#').unwrap_or(("", href));
            let is_local = namespace.is_empty() || Some(namespace) == own_namespace;
            self.by_id.get(id).copied().filter(|_| is_local).ok_or_else(|| {
                let message = format!("it requires '{}', which is no decision of this file", excerpt(href));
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

/// Reads the logic of one decision.
struct LogicReader<'r, 'd> {
    reader: &'r mut Reader<'d>,
    owner: String,
    bindings: Bindings<'d>,
    reads: Vec<usize>,
}

impl<'d> LogicReader<'_, 'd> {
    fn compile<T>(&mut self, text: &str, how: fn(Compiler, &str) -> Result<T, SyntaxError>) -> Result<T, SyntaxError> {
        let grammar = Grammar::Dmn(self.reader.names);
        let mut bind = |path: &[String]| match path.first().and_then(|root| self.bindings.get(root.as_str())) {
            Some(&(decision, output)) => Term::Result(
                decision,
                output.map(str::to_owned).into_iter().chain(path.iter().skip(1).cloned()).collect(),
            ),
            None => {
                let (slot, _) = self.reader.paths.insert_full(path.to_vec());
                self.reads.push(slot);
                Term::Fact(slot)
            }
        };
        how(Compiler::new(grammar, &mut bind), text)
    }

    fn expression(&mut self, element: Element) -> Result<Term> {
        self.compile(&element.feel(), |it, text| it.expression(text)).map_err(|error| element.refused(error))
    }

    /// An output entry, which modelers let one leave blank.
    fn entry(&mut self, element: Element) -> Result<Term> {
        if matches!(element.feel().trim(), "" | "-") {
            Ok(Term::Constant(Value::Null))
        } else {
            self.expression(element)
        }
    }

    fn table(&mut self, table: Element<'d>) -> Result<DecisionTable> {
        let owner = self.owner.clone();
        let in_table = |error: Error| error.within(&owner);
        if table.children("input").count() > MAX_INPUTS {
            let error = table.error("too-large", format!("there are more than {MAX_INPUTS} inputs"));
            return Err(in_table(error.help("split the table")));
        }
        let mut grid = GridBuilder::default();
        grid.columns = table.children("input").map(|input| self.column(input)).collect::<Result<_>>()?;
        let outputs = table.children("output").map(|output| self.output(output)).collect::<Result<Vec<_>>>();
        let outputs = outputs.map_err(in_table)?;
        let hit = Hit::of(table, &outputs).map_err(in_table)?;
        let mut entries = Vec::new();
        for (rule, number) in table.children("rule").zip(1..) {
            for (tag, wanted) in [("inputEntry", grid.columns.len()), ("outputEntry", outputs.len())] {
                let found = rule.children(tag).count();
                if found != wanted {
                    let message =
                        format!("{owner} rule {number}: it has {found} <{tag}>, and the table needs {wanted}");
                    return Err(rule.error("wrong-entries", message).help("give it one for each column"));
                }
            }
            let cells = rule.children("inputEntry").enumerate().map(|(column, cell)| {
                let compiled =
                    grid.cell(column, &cell.feel(), &mut |text| self.compile(text, |it, text| it.cell(text)));
                compiled.map_err(|error| {
                    let name = grid.columns.get(column).map_or("", |column| &column.name);
                    cell.refused(error).within(format_args!("{owner} rule {number} cell '{}'", excerpt(name)))
                })
            });
            let cells = cells.collect::<Result<_>>()?;
            let annotation =
                rule.child("description").map(Element::content).or_else(|| Some(rule.child("annotationEntry")?.feel()));
            grid.rules.push(Rule { cells, annotation: annotation.filter(|text| !text.is_empty()), span: rule.span() });
            let row = rule.children("outputEntry").map(|entry| self.entry(entry)).collect::<Result<_>>();
            entries.push(row.map_err(|error| error.within(format_args!("{owner} rule {number}")))?);
        }
        let (policy, ranks) = hit.policy(&outputs, &entries);
        Ok(DecisionTable { grid: grid.finish(owner, Logic::ThreeValued, policy, &ranks), hit, outputs, entries })
    }

    fn column(&mut self, input: Element<'d>) -> Result<Column> {
        let source = input.child("inputExpression").unwrap_or(input);
        let expression = source.feel().trim().to_owned();
        let name = input.attribute("label").unwrap_or(&expression).to_owned();
        let term = self.expression(source);
        let term = term.map_err(|error| error.within(format_args!("{} input '{}'", self.owner, excerpt(&name))))?;
        let kind = self.reader.types.kind(source, &[]);
        let admission =
            if let Some(Kind::Temporal(unit)) = kind { Admission::Temporal(unit) } else { Admission::Anything };
        // They only narrow what `check` considers, so those that cannot be read are passed over.
        let allowed = input.child("inputValues").and_then(|values| {
            Compiler::new(Grammar::Dmn(self.reader.names), &mut |_| Term::Fact(0)).cell(&values.feel()).ok()
        });
        Ok(Column { name, expression, term, required: Vec::new(), admission, kind, allowed })
    }

    fn output(&mut self, output: Element<'d>) -> Result<Output> {
        let values = output.child("outputValues").filter(|it| !it.feel().trim().is_empty()).map(|values| {
            let mut unbound = |_: &[String]| Term::Constant(Value::Null);
            let compiler = Compiler::new(Grammar::Dmn(self.reader.names), &mut unbound);
            compiler.alternatives(&values.feel()).map_err(|error| values.refused(error))
        });
        let default = output.child("defaultOutputEntry").filter(|it| !it.feel().trim().is_empty());
        Ok(Output {
            name: output.attribute("name").or_else(|| output.attribute("label")).unwrap_or_default().to_owned(),
            values: values.transpose()?.unwrap_or_default(),
            default: default.map(|entry| self.entry(entry)).transpose()?,
        })
    }
}
