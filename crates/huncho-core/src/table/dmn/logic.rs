//! Reads the table or the expression of one decision.

use super::Body;
use super::hits::{DecisionTable, Hit, Output};
use super::names::Bindings;
use super::types::Types;
use super::xml::Element;
use crate::diagnostic::excerpt;
use crate::expression::Grammar;
use crate::table::MAX_INPUTS;
use crate::table::facts::Paths;
use crate::table::feel::{Compiler, Kind, Logic, Term, Test, Unit, Value};
use crate::table::grid::{Admission, Column, GridBuilder, Rule};
use crate::{Error, Result};

const INSTANT: Kind = Kind::Temporal(Unit::Instant);

pub struct LogicReader<'r, 'd> {
    /// How messages name the decision.
    pub owner: &'r str,
    pub grammar: Grammar<'r>,
    pub bindings: Bindings<'r, 'd>,
    pub types: &'r Types<'d>,
    /// The facts of the whole model.
    pub paths: &'r mut Paths,
    /// The slots of those that this decision reads.
    pub reads: Vec<usize>,
    /// The first path that reads into a date, a time or a duration, as `due.year` does.
    pub part_of_time: Option<String>,
}

impl<'d> LogicReader<'_, 'd> {
    pub fn body(&mut self, logic: Element<'d>) -> Result<Body> {
        let owner = self.owner;
        match logic.tag() {
            "decisionTable" => self.table(logic).map(|table| Body::Table(Box::new(table))),
            "literalExpression" => {
                self.expression(logic, &logic.feel()).map(Body::Literal).map_err(|it| it.within(owner))
            }
            other => Err(logic
                .error("unsupported-logic", format!("{owner}: <{other}> is not supported"))
                .help("use a decision table or a literal expression")),
        }
    }

    /// The term that reads a required decision's result, or else a fact, as its declared type.
    fn bind(&mut self, path: &[String]) -> Term {
        if path.split_last().is_some_and(|(_, holder)| self.bindings.unit(holder).is_some()) {
            self.part_of_time.get_or_insert_with(|| path.join("."));
        }
        let term = match self.bindings.result(path) {
            Some((required, members)) => Term::Result(required.position, members.to_vec()),
            None => {
                let (slot, _) = self.paths.insert_full(path.to_vec());
                self.reads.push(slot);
                Term::Fact(slot)
            }
        };
        self.bindings.conversion(path).into_iter().fold(term, |term, unit| Term::ReadAs(unit, Box::new(term)))
    }

    fn expression(&mut self, element: Element, text: &str) -> Result<Term> {
        let compiled = Compiler::new(self.grammar, &mut |path| self.bind(path)).expression(text);
        // A literal or a name means the same in the scripting languages that Camunda offers.
        if !matches!(compiled, Ok(Term::Constant(_) | Term::Fact(_) | Term::Result(..) | Term::ReadAs(..))) {
            require_feel(element)?;
        }
        compiled.map_err(|error| element.refused(error))
    }

    /// An output entry, which modelers let one leave blank.
    fn entry(&mut self, element: Element) -> Result<Term> {
        if element.is_blank() { Ok(Term::Constant(Value::Null)) } else { self.expression(element, &element.feel()) }
    }

    fn table(&mut self, table: Element<'d>) -> Result<DecisionTable> {
        let owner = self.owner;
        let in_table = |error: Error| error.within(owner);
        if table.children("input").count() > MAX_INPUTS {
            let error = table.error("too-large", format!("there are more than {MAX_INPUTS} inputs"));
            return Err(in_table(error.help("split the table")));
        }
        let mut grid = GridBuilder::default();
        for input in table.children("input") {
            let column = self.column(input, &grid.columns)?;
            grid.columns.push(column);
        }
        let ranks = matches!(table.attribute("hitPolicy"), Some("PRIORITY" | "OUTPUT ORDER"));
        let outputs = table.children("output").map(|output| self.output(output, ranks)).collect::<Result<Vec<_>>>();
        let outputs = outputs.map_err(in_table)?;
        let hit = Hit::of(table, &outputs).map_err(in_table)?;
        let mut entries = Vec::new();
        for rule in table.children("rule") {
            entries.push(self.rule(rule, &mut grid, outputs.len())?);
        }
        let (policy, ranks) = hit.policy(&outputs, &entries);
        Ok(DecisionTable { grid: grid.finish(owner.into(), Logic::ThreeValued, policy, &ranks), hit, outputs, entries })
    }

    /// Adds a rule to `grid`, and returns its output entries.
    fn rule(&mut self, rule: Element<'d>, grid: &mut GridBuilder, outputs: usize) -> Result<Vec<Term>> {
        let (owner, number) = (self.owner, grid.rules.len() + 1);
        let in_rule = |error: Error| error.within(format_args!("{owner} rule {number}"));
        for (tag, wanted) in [("inputEntry", grid.columns.len()), ("outputEntry", outputs)] {
            let found = rule.children(tag).count();
            if found != wanted {
                let error =
                    rule.error("wrong-entries", format!("it has {found} <{tag}>, and the table needs {wanted}"));
                return Err(in_rule(error.help("give it one for each column")));
            }
        }
        let mut cells = Vec::new();
        for (column, cell) in rule.children("inputEntry").enumerate() {
            cells.push(self.cell(cell, grid, column).map_err(|error| {
                let name = grid.columns.get(column).map_or("", |column| &column.name);
                error.within(format_args!("{owner} rule {number} cell '{}'", excerpt(name)))
            })?);
        }
        let annotation =
            rule.child("description").map(Element::content).or_else(|| Some(rule.child("annotationEntry")?.feel()));
        grid.rules.push(Rule { cells, annotation: annotation.filter(|text| !text.is_empty()), span: rule.span() });
        rule.children("outputEntry").map(|entry| self.entry(entry).map_err(in_rule)).collect()
    }

    fn cell(&mut self, cell: Element, grid: &mut GridBuilder, position: usize) -> Result<usize> {
        let admission = grid.columns.get(position).map(|column| column.admission);
        let mut names_instant = false;
        let compiled = grid.cell(position, &cell.feel(), &mut |text| {
            // What a cell compares with has the type of its column, which may be the only place that declares one.
            let test = Compiler::new(self.grammar, &mut |path| match admission {
                Some(Admission::Temporal(Unit::Date)) => Term::ReadAs(Unit::Instant, Box::new(self.bind(path))),
                Some(Admission::Temporal(unit)) => Term::ReadAs(unit, Box::new(self.bind(path))),
                _ => self.bind(path),
            })
            .cell(text)?;
            names_instant = test.constants().is_some_and(|all| all.iter().any(|it| it.kind() == INSTANT));
            Ok(test)
        });
        if let Some(column) = grid.columns.get_mut(position).filter(|_| !cell.is_blank()) {
            require_feel(cell)?;
            if column.expression.is_empty() {
                return Err(cell.error("no-expression", "its input has no expression").help("say what it tests"));
            }
            // Camunda 7 has only the type `date`, and means a date and time by it.
            if names_instant && column.admission == Admission::Temporal(Unit::Date) {
                (column.admission, column.kind) = (Admission::Temporal(Unit::Instant), Some(INSTANT));
                if let Term::ReadAs(unit @ Unit::Date, _) = &mut column.term {
                    *unit = Unit::Instant;
                }
            }
        }
        compiled.map_err(|error| cell.refused(error))
    }

    fn column(&mut self, input: Element<'d>, earlier: &[Column]) -> Result<Column> {
        let source = input.child("inputExpression").unwrap_or(input);
        let mut text = source.feel();
        if text.trim().is_empty() {
            // Camunda 7 then reads the fact that the input variable names.
            text = input.attribute("inputVariable").unwrap_or_default().to_owned();
        }
        let expression = text.trim().to_owned();
        let mut name = input.attribute("label").unwrap_or(&expression).to_owned();
        // Findings give their examples by name.
        if name.is_empty() || earlier.iter().any(|column| column.name == name) {
            name = format!("{name} (column {})", earlier.len() + 1).trim_start().to_owned();
        }
        let term = if expression.is_empty() { Ok(Term::Constant(Value::Null)) } else { self.expression(source, &text) };
        let term = term.map_err(|error| error.within(format_args!("{} input '{}'", self.owner, excerpt(&name))))?;
        let (kind, is_integer) = (self.types.kind(source, &[]), self.types.is_integer(source));
        let admission =
            if let Some(Kind::Temporal(unit)) = kind { Admission::Temporal(unit) } else { Admission::Anything };
        // They only narrow what `check` considers, so those that cannot be read are passed over.
        let allowed = input.filled("inputValues").or_else(|| self.types.allowed_values(source));
        let allowed = allowed.and_then(|values| self.literals(values).ok()).map(Test::AnyOf);
        Ok(Column { name, expression, term, required: Vec::new(), admission, kind, is_integer, allowed })
    }

    fn output(&mut self, output: Element<'d>, ranks: bool) -> Result<Output> {
        let values = output.filled("outputValues").filter(|_| ranks).map(|values| self.literals(values));
        Ok(Output {
            name: output.attribute("name").or_else(|| output.attribute("label")).unwrap_or_default().to_owned(),
            values: values.transpose()?.unwrap_or_default(),
            default: output.filled("defaultOutputEntry").map(|entry| self.entry(entry)).transpose()?,
        })
    }

    fn literals(&mut self, values: Element) -> Result<Vec<Test>> {
        Compiler::new(self.grammar, &mut |path| self.bind(path))
            .alternatives(&values.feel())
            .map_err(|error| values.refused(error))
    }
}

/// Text in another language may parse as FEEL, and mean something else.
fn require_feel(element: Element) -> Result<()> {
    let is_feel = |language: &&str| language.to_ascii_lowercase().contains("feel");
    let Some(language) = element.attribute("expressionLanguage").filter(|it| !is_feel(it)) else { return Ok(()) };
    let message = format!("the expression language {:?} is not supported", excerpt(language));
    Err(element.error("unsupported-logic", message).help("write it in FEEL"))
}
