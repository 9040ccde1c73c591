//! Reads a table: first all of its structure, then its expressions and cells.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::facts::Paths;
use super::feel::{Compiler, Kind, Logic, Term};
use super::file::{OutputsFile, RuleFile};
use super::grid::{Admission, Column, GridBuilder, Policy, Rule};
use super::{
    ColumnType, HitPolicy, MAX_INPUTS, Outputs, Table, TableDefinition, TableFile, TableInput, TableRule, Temporal,
    Unit,
};
use crate::diagnostic::{excerpt, suggest};
use crate::document::{self, Document, Located, Node, NodeId};
use crate::expression::{Grammar, SyntaxError};
use crate::{Error, ErrorKind, Location, Result};

type Positions<'a> = HashMap<&'a str, usize>;

/// A rule whose structure is sound, and whose cells are not yet compiled.
struct Row<'d> {
    node: Node<'d>,
    cells: Vec<(usize, Node<'d>)>,
    rank: Vec<usize>,
}

pub(super) fn load(source: &str) -> Result<Table> {
    let structural = |error: Error| error.with_kind(ErrorKind::DecisionTable);
    let document =
        Document::parse(source).map_err(|error| structural(unquoted_range(source, &error).unwrap_or(error)))?;
    let id = document.root().get("id").and_then(Node::as_str);
    let owner = id.map_or_else(|| "table".into(), |id| format!("table '{}'", excerpt(id)));
    let file: TableFile = document.root().read().map_err(|error| structural(error.within(&owner)))?;
    let reader = Reader::new(&document, &file, &owner).map_err(|error| structural(error.within(&owner)))?;
    let rules = file.rules.iter().enumerate().map(|(position, &id)| reader.rule(position, document.node(id)));
    let (rules, rows): (Vec<_>, Vec<_>) = rules.collect::<Result<_>>().map_err(structural)?;
    let default = file.default.as_ref().map(|outputs| reader.outputs(outputs)).transpose();
    let default = default.map_err(|error| structural(error.within(format_args!("{owner} default"))))?;

    let mut paths = Paths::default();
    let mut grid = GridBuilder::default();
    grid.columns = file.inputs.iter().map(|input| reader.column(input, &mut paths)).collect::<Result<_>>()?;
    for (position, (row, rule)) in rows.iter().zip(&rules).enumerate() {
        let cells = row.cells.iter().map(|&(column, cell)| {
            let compile = &mut |text: &str| Compiler::new(Grammar::Simple, &mut |_| Term::Fact(0)).cell(text);
            let compiled = grid.cell(column, cell.text(), compile);
            compiled.map_err(|error| refused(error, cell).within(reader.cell_locator(position, column)))
        });
        let cells = cells.collect::<Result<_>>()?;
        grid.rules.push(Rule { cells, annotation: rule.annotation.clone(), span: row.node.span() });
    }
    let policy = match file.hit_policy {
        HitPolicy::Unique => Policy::Unique,
        HitPolicy::First => Policy::First,
        HitPolicy::Priority => Policy::Ranked,
    };
    let ranks: Vec<_> = rows.into_iter().map(|row| row.rank).collect();
    let definition = TableDefinition {
        id: file.id,
        name: file.name,
        version: file.version,
        hit_policy: file.hit_policy,
        inputs: file.inputs.value.into_iter().map(|input| input.value).collect(),
        outputs: file.outputs.value.into_iter().map(|output| output.value).collect(),
        rules,
        default: default.map(|(outputs, _)| outputs),
        source: file.source,
        provenance: file.provenance.map(|provenance| provenance.value),
        facts: paths.iter().cloned().collect(),
    };
    let grid = grid.finish(owner, Logic::Strict, policy, &ranks);
    Ok(Table { definition, named: grid.named_texts(paths.len()), grid, paths, source: source.to_owned() })
}

fn refused(error: SyntaxError, text: Node) -> Error {
    let location = if error.span.is_empty() { text.location() } else { text.location_of(error.span.clone()) };
    error.into_error(ErrorKind::FeelValidation).at(location)
}

struct Reader<'d> {
    document: &'d Document<'d>,
    file: &'d TableFile,
    owner: &'d str,
    inputs: Positions<'d>,
    outputs: Positions<'d>,
    /// For each output, the position of each of its `values`.
    priorities: Vec<Positions<'d>>,
}

impl<'d> Reader<'d> {
    /// Checks all but the rules and the default.
    fn new(document: &'d Document<'d>, file: &'d TableFile, owner: &'d str) -> Result<Self> {
        let TableFile { inputs, outputs, rules, .. } = file;
        let lists = [
            ("input", inputs.id, inputs.len()),
            ("output", outputs.id, outputs.len()),
            ("rule", rules.id, rules.len()),
        ];
        if let Some((what, id, _)) = lists.into_iter().find(|list| list.2 == 0) {
            return Err(document.error(id, "empty-list", format!("there is no {what}")).help("add at least one"));
        }
        if inputs.len() > MAX_INPUTS {
            let message = format!("there are more than {MAX_INPUTS} inputs");
            return Err(document.error(inputs.id, "too-large", message).help("split the table"));
        }
        let mut priorities = Vec::new();
        for output in outputs.iter() {
            let fault = |message: &str| {
                let message = format!("the output '{}' {message}", excerpt(&output.name));
                Err(document.error(output.id, "no-values", message).help("list its values, highest priority first"))
            };
            match &output.values {
                Some(values) if values.is_empty() => return fault("has an empty list of values"),
                None if file.hit_policy == HitPolicy::Priority => return fault("has no values for PRIORITY to rank"),
                values => {
                    let values = values.as_deref().unwrap_or_default().iter().enumerate().rev();
                    priorities.push(values.map(|(position, value)| (value.as_str(), position)).collect());
                }
            }
        }
        let reviewed_at = file.provenance.as_ref().and_then(|it| document.node(it.id).get("reviewed_at"));
        if let Some(node) = reviewed_at
            && node.as_str().is_some_and(|text| Temporal::parse(Unit::Instant, text).is_none())
        {
            let message = format!("reviewed_at is {}, which is no date", node.describe());
            return Err(node.error("invalid-value", message).help("write 2031-04-02 or 2031-04-02T09:30:00Z"));
        }
        let inputs = positions(document, "input", &mut inputs.iter().map(|it| (it.name.as_str(), it.id)))?;
        let outputs = positions(document, "output", &mut outputs.iter().map(|it| (it.name.as_str(), it.id)))?;
        Ok(Self { document, file, owner, inputs, outputs, priorities })
    }

    fn cell_locator(&self, position: usize, column: usize) -> String {
        let name = self.file.inputs.get(column).map_or("", |input| &input.name);
        format!("{} rule {} cell '{}'", self.owner, position + 1, excerpt(name))
    }

    fn rule(&self, position: usize, node: Node<'d>) -> Result<(TableRule, Row<'d>)> {
        let in_rule = |error: Error| error.within(format_args!("{} rule {}", self.owner, position + 1));
        let rule: RuleFile = node.read().map_err(in_rule)?;
        let (mut cells, mut texts) = (Vec::new(), serde_json::Map::new());
        for (name, id) in rule.when.0 {
            let Some(&column) = self.inputs.get(name.as_str()) else {
                let error =
                    self.document.error(name.id, "unknown-input", format!("no input is named '{}'", excerpt(&name)));
                return Err(in_rule(error.help(suggest(&name, self.file.inputs.iter().map(|input| &input.name)))));
            };
            let cell = self.document.node(id);
            let text = cell.as_str().ok_or_else(|| unquoted(cell).within(self.cell_locator(position, column)))?;
            if text.is_empty() && cell.span().is_empty() {
                let error = self.document.error(name.id, "unquoted-cell", "YAML reads this cell as an empty block");
                return Err(error.help("quote this cell, as in '>5'").within(self.cell_locator(position, column)));
            }
            texts.insert(name.value, text.into());
            cells.push((column, cell));
        }
        let (outputs, rank) = self.outputs(&rule.then).map_err(in_rule)?;
        Ok((TableRule { cells: texts, outputs, annotation: rule.annotation }, Row { node, cells, rank }))
    }

    /// The outputs in their declared order, and the positions of their values.
    fn outputs(&self, written: &OutputsFile) -> Result<(Outputs, Vec<usize>)> {
        let declared = &self.file.outputs;
        let mut nodes = vec![None; declared.len()];
        for (name, id) in &written.0 {
            let Some(slot) = self.outputs.get(name.as_str()).and_then(|&position| nodes.get_mut(position)) else {
                let error =
                    self.document.error(name.id, "unknown-output", format!("no output is named '{}'", excerpt(name)));
                return Err(error.help(suggest(name, declared.iter().map(|output| &output.name))));
            };
            *slot = Some(self.document.node(*id));
        }
        let (mut outputs, mut rank) = (Outputs::with_capacity(nodes.len()), Vec::new());
        for ((output, node), priorities) in declared.iter().zip(nodes).zip(&self.priorities) {
            let name = || excerpt(&output.name);
            let Some(node) = node else {
                let error =
                    self.document.error(written.id, "missing-output", format!("the output '{}' is missing", name()));
                return Err(error.help("give every output a value"));
            };
            let value = match node.as_str().filter(|_| output.r#type == ColumnType::Boolean && !node.is_quoted()) {
                Some("yes" | "Yes" | "YES" | "on" | "On" | "ON") => Json::Bool(true),
                Some("no" | "No" | "NO" | "off" | "Off" | "OFF") => Json::Bool(false),
                _ => node.to_json()?,
            };
            if let Some(values) = &output.values {
                rank.push(value.as_str().and_then(|text| priorities.get(text)).copied().ok_or_else(|| {
                    let message = format!("{} is not among the values of the output '{}'", node.describe(), name());
                    let only_unquoted = priorities.contains_key(node.text());
                    let help = if only_unquoted { "quote it".into() } else { suggest(node.text(), values) };
                    node.error("unknown-value", message).help(help)
                })?);
            }
            outputs.insert(output.name.clone(), value);
        }
        Ok((outputs, rank))
    }

    fn column(&self, input: &Located<TableInput>, paths: &mut Paths) -> Result<Column> {
        let mut required = Vec::new();
        let mut bind = |path: &[String]| {
            let (slot, _) = paths.insert_full(path.to_vec());
            required.push(slot);
            Term::Fact(slot)
        };
        let term = Compiler::new(Grammar::Simple, &mut bind).expression(&input.expression).map_err(|error| {
            let node = self.document.node(input.id);
            let locator = format_args!("{} input '{}'", self.owner, excerpt(&input.name));
            refused(error, node.get("expression").unwrap_or(node)).within(locator)
        })?;
        if matches!(term, Term::Fact(_)) {
            required.clear();
        }
        let (admission, kind) = match input.r#type {
            ColumnType::Number => (Admission::NoBoolean, Kind::Number),
            ColumnType::Days => (Admission::Days, Kind::Number),
            ColumnType::String => (Admission::Anything, Kind::Text),
            ColumnType::Boolean => (Admission::Anything, Kind::Boolean),
            ColumnType::Date => (Admission::Anything, Kind::Temporal(Unit::Date)),
        };
        let (name, expression) = (input.name.clone(), input.expression.clone());
        Ok(Column { name, expression, term, required, admission, kind: Some(kind), is_integer: false, allowed: None })
    }
}

fn positions<'a>(
    document: &Document,
    what: &str,
    names: &mut dyn Iterator<Item = (&'a str, NodeId)>,
) -> Result<Positions<'a>> {
    let mut positions = Positions::default();
    for (position, (name, id)) in names.enumerate() {
        if positions.insert(name, position).is_some() {
            let message = format!("two {what}s are named '{}'", excerpt(name));
            return Err(document.error(id, "duplicate-name", message).help("rename one"));
        }
    }
    Ok(positions)
}

/// YAML reads `[1..5)` as the start of a list, and fails only on a later line.
fn unquoted_range(source: &str, error: &Error) -> Option<Error> {
    let failed_at = error.diagnostic().location.as_ref().filter(|_| error.diagnostic().code == "syntax")?.line;
    let (start, cell) = source.match_indices(": [").find_map(|(at, _)| {
        let rest = source.get(at + 2..)?;
        let line = rest.get(..rest.find(['\n', ']', ',', '}', ':', '#']).unwrap_or(rest.len()))?.trim_end();
        (line.contains("..") && line.ends_with(')')).then_some((at + 2, line))
    })?;
    let location = Location::of(source, start..start + cell.len());
    let error = Error::config("unquoted-cell", "a cell must be text, but YAML reads this as the start of a list");
    (location.line..location.line + 4)
        .contains(&failed_at)
        .then(|| error.help(format!("quote this cell: '{}'", location.text)).at(location))
}

fn unquoted(cell: Node) -> Error {
    let error = cell.error("unquoted-cell", format!("a cell must be text, but YAML reads this as {}", cell.describe()));
    match cell.kind() {
        document::Kind::Null if cell.text() != "null" => error.help("quote this cell: '-' for anything, or 'null'"),
        _ => error.help(format!("quote this cell: '{}'", cell.location().text.replace('\'', "''"))),
    }
}
