//! From syntax trees to terms and tests. This is the allowlist: what it does not name is refused.

use std::cmp::Ordering;

use super::{Logic, Number, Scope, Temporal, Term, Test, Unit, Value};
use crate::diagnostic::{excerpt, suggest};
use crate::expression::{Comparison, Expression, Form, Grammar, Interval, SyntaxError, TestForm, UnaryTest};
use crate::sorting::sorted_by;

type Compiled<T> = Result<T, SyntaxError>;

pub struct Compiler<'a> {
    grammar: Grammar<'a>,
    /// Gives the term that reads a path.
    bind: &'a mut dyn FnMut(&[String]) -> Term,
    /// Whether only literals and arithmetic on them may stand here, as in a cell of a YAML table.
    literals_only: bool,
}

fn refuse<T>(at: &Expression, message: impl Into<String>, help: impl Into<String>) -> Compiled<T> {
    Err(SyntaxError::new(at.span.clone(), message, help))
}

fn refuse_logic<T>(at: &Expression) -> Compiled<T> {
    refuse(at, "a cell holds one test", "move the logic into an input's expression")
}

impl<'a> Compiler<'a> {
    pub fn new(grammar: Grammar<'a>, bind: &'a mut dyn FnMut(&[String]) -> Term) -> Self {
        Self { grammar, bind, literals_only: false }
    }

    pub fn expression(mut self, text: &str) -> Compiled<Term> {
        self.term(&self.grammar.expression(text)?)
    }

    pub fn cell(mut self, text: &str) -> Compiled<Test> {
        self.literals_only = !self.grammar.is_dmn();
        self.test(&self.grammar.unary_test(text)?, text)
    }

    /// The tests of a list of literals, with or without brackets, in the order written.
    pub fn alternatives(mut self, text: &str) -> Compiled<Vec<Test>> {
        self.literals_only = true;
        let whole = self.grammar.unary_test(text)?;
        if let TestForm::Bare(Expression { form: Form::List(items), .. }) = &whole.form {
            return items.iter().map(|item| self.bare(item)).collect();
        }
        let tests = if let TestForm::AnyOf(tests) = &whole.form { tests } else { std::slice::from_ref(&whole) };
        tests.iter().map(|test| self.test(test, text)).collect()
    }

    fn test(&mut self, test: &UnaryTest, text: &str) -> Compiled<Test> {
        Ok(match &test.form {
            TestForm::Anything => Test::Anything,
            TestForm::Compare(comparison, operand) => comparing(*comparison, self.term(operand)?),
            TestForm::Bare(operand) => {
                if !self.grammar.is_dmn() && is_parenthesised(operand, text) {
                    return refuse(operand, "a cell may not be a value in parentheses", "remove them");
                }
                // Engines differ on whether a condition is the test, or gives a value for the input to equal.
                if matches!(operand.form, Form::Compare(..) | Form::In(..) | Form::And(_) | Form::Or(_)) {
                    return refuse_logic(operand);
                }
                self.bare(operand)?
            }
            TestForm::Not(inner) => Test::Not(Box::new(self.test(inner, text)?)),
            TestForm::AnyOf(tests) => {
                let tests = tests.iter().map(|test| self.test(test, text)).collect::<Compiled<Vec<_>>>()?;
                let equalled = tests.iter().map(|test| match test {
                    Test::Compare(Comparison::Equal, term) => term.constant(),
                    _ => None,
                });
                sorted(equalled.collect()).unwrap_or(Test::AnyOf(tests))
            }
        })
    }

    fn bare(&mut self, operand: &Expression) -> Compiled<Test> {
        Ok(match &operand.form {
            Form::List(items) => {
                let terms = self.terms(items)?;
                sorted(terms.iter().map(Term::constant).collect()).unwrap_or(Test::List(terms))
            }
            Form::Range(interval) => self.range(interval)?,
            _ => match self.term(operand)? {
                term if self.grammar.is_dmn() && term.constant().is_none() => Test::Bare(term),
                term => comparing(Comparison::Equal, term),
            },
        })
    }

    fn range(&mut self, Interval { low, low_closed, high, high_closed }: &Interval) -> Compiled<Test> {
        let above = if *low_closed { Comparison::GreaterOrEqual } else { Comparison::Greater };
        let below = if *high_closed { Comparison::LessOrEqual } else { Comparison::Less };
        Ok(Test::Range(Box::new([(above, self.endpoint(low)?), (below, self.endpoint(high)?)])))
    }

    fn endpoint(&mut self, end: &Expression) -> Compiled<Term> {
        match &end.form {
            Form::Number(_) | Form::Path(_) | Form::Call(..) => self.term(end),
            Form::Negate(inner) if matches!(inner.form, Form::Number(_)) => self.term(end),
            _ if self.grammar.is_dmn() => self.term(end),
            _ => refuse(end, "a range cannot end in this", "use a number or date(\"YYYY-MM-DD\")"),
        }
    }

    fn terms(&mut self, items: &[Expression]) -> Compiled<Vec<Term>> {
        items.iter().map(|item| self.term(item)).collect()
    }

    fn boxed(&mut self, expression: &Expression) -> Compiled<Box<Term>> {
        self.term(expression).map(Box::new)
    }

    fn term(&mut self, expression: &Expression) -> Compiled<Term> {
        let dmn = self.grammar.is_dmn();
        Ok(match &expression.form {
            Form::Null => Term::Constant(Value::Null),
            Form::Boolean(flag) => Term::Constant(Value::Boolean(*flag)),
            Form::Text(text) => Term::Constant(Value::Text(text.clone().into())),
            Form::Number(digits) => match Number::parse(digits) {
                Some(number) => Term::Constant(Value::Number(number)),
                None => return refuse(expression, "the number is out of range", "keep it below 10 to the 6145th"),
            },
            Form::Path(path) => self.path(path, expression)?,
            Form::Call(callee, arguments) => self.call(&callee.join("."), arguments, expression)?,
            Form::Negate(inner) => folded(Term::Negate(self.boxed(inner)?)),
            Form::Arithmetic(first, rest) => {
                let first = self.boxed(first)?;
                let rest = rest.iter().map(|(operator, operand)| Ok((*operator, self.term(operand)?)));
                folded(Term::Arithmetic(first, rest.collect::<Compiled<_>>()?))
            }
            Form::List(items) if dmn => Term::List(self.terms(items)?),
            Form::List(_) | Form::Range(_) => {
                return refuse(
                    expression,
                    "a list or a range cannot stand here",
                    "put it after `in`, or alone in a cell",
                );
            }
            _ if self.literals_only => return refuse_logic(expression),
            Form::Not(inner) => Term::Not(self.boxed(inner)?),
            Form::And(items) => Term::Junction(false, self.terms(items)?),
            Form::Or(items) => Term::Junction(true, self.terms(items)?),
            Form::Compare(left, Comparison::Equal, right) if left.form == Form::Null => {
                Term::Passes(self.boxed(right)?, Box::new(Test::Null))
            }
            Form::Compare(left, comparison, right) => {
                Term::Passes(self.boxed(left)?, Box::new(comparing(*comparison, self.term(right)?)))
            }
            Form::In(left, right) if dmn || matches!(right.form, Form::List(_) | Form::Range(_)) => {
                Term::Passes(self.boxed(left)?, Box::new(self.bare(right)?))
            }
            Form::In(_, right) => return refuse(right, "`in` needs a list or a range", "write [1, 2] or [1..5]"),
        })
    }

    fn path(&mut self, path: &[String], at: &Expression) -> Compiled<Term> {
        if self.literals_only {
            let name = excerpt(&path.join("."));
            if self.grammar.is_dmn() {
                return refuse(at, format!("`{name}` is not a literal"), format!("if it is text, write \"{name}\""));
            }
            let help = format!("if it is text, write '\"{name}\"' with both quotes; if a fact, read it in an input");
            return refuse(at, format!("a cell cannot read the name `{name}`"), help);
        }
        if !self.grammar.is_dmn() && path.first().is_some_and(|root| root == "provenance") {
            return refuse(at, "an expression cannot read `provenance`", "it never affects a verdict; rename the fact");
        }
        Ok((self.bind)(path))
    }

    fn call(&mut self, name: &str, arguments: &[Expression], at: &Expression) -> Compiled<Term> {
        let known: &[&str] = if self.grammar.is_dmn() {
            &["date", "time", "date and time", "duration", "max", "min"]
        } else {
            &["date"]
        };
        let (units, sample): (&[Unit], _) = match known.contains(&name).then_some(name) {
            Some("max") => return Ok(Term::Extreme(Ordering::Greater, self.terms(arguments)?)),
            Some("min") => return Ok(Term::Extreme(Ordering::Less, self.terms(arguments)?)),
            Some("date") => (&[Unit::Date], "2031-04-02"),
            Some("time") => (&[Unit::Time], "09:30:00"),
            Some("duration") => (&[Unit::Duration, Unit::Months], "P2DT12H"),
            Some(_) => (&[Unit::Instant], "2031-04-02T09:30:00Z"),
            None => {
                let help = format!("compute the value beforehand, or {}", suggest(name, known));
                return refuse(at, format!("the function `{}` is not allowed", excerpt(name)), help);
            }
        };
        let help = || format!("write {name}(\"{sample}\")");
        let [argument @ Expression { form: Form::Text(text), .. }] = arguments else {
            return refuse(at, format!("{name}() takes one string literal"), help());
        };
        // Zero is a duration of either kind, and only its letters say which is meant.
        let units =
            units.iter().filter(|&&unit| unit != Unit::Duration || text.to_ascii_uppercase().contains(['W', 'D', 'T']));
        match units.copied().find_map(|unit| Temporal::parse(unit, text)) {
            Some(temporal) => Ok(Term::Constant(Value::Temporal(temporal))),
            None => refuse(argument, format!("{:?} is not a real {name}", excerpt(text)), help()),
        }
    }
}

/// Whether parentheses enclose all of `expression`, which `(1 + 2) * 3` only starts with.
fn is_parenthesised(expression: &Expression, text: &str) -> bool {
    let opens = text.get(expression.span.clone()).is_some_and(|written| written.starts_with('('));
    match &expression.form {
        Form::Range(_) => false,
        Form::Arithmetic(first, _) => first.span.start > expression.span.start,
        _ => opens,
    }
}

fn comparing(comparison: Comparison, term: Term) -> Test {
    match term {
        Term::Constant(Value::Null) if comparison == Comparison::Equal => Test::Null,
        _ => Test::Compare(comparison, term),
    }
}

fn sorted(constants: Option<Vec<&Value<'static>>>) -> Option<Test> {
    let items: Vec<Value> = sorted_by(&constants?, |a, b| a.sort_order(b)).into_iter().cloned().collect();
    let kind = items.first()?.kind();
    items.iter().all(|item| item.kind() == kind).then_some(Test::Sorted(items))
}

/// Computes arithmetic on constants now. If that fails it is left to fail when it is reached.
fn folded(term: Term) -> Term {
    let is_constant = match &term {
        Term::Negate(inner) => inner.constant().is_some(),
        Term::Arithmetic(first, rest) => first.constant().is_some() && rest.iter().all(|it| it.1.constant().is_some()),
        _ => false,
    };
    let value = is_constant.then(|| term.value(&Scope::empty(Logic::Strict)).map(Value::into_owned));
    value.and_then(Result::ok).map_or(term, Term::Constant)
}
