//! Checks the types in a syntax tree, and turns it into a [`Term`].

use super::input::{InputKind, SelectorInput};
use super::term::Term;
use crate::compose::{DEFAULT_BAND, DEFAULT_VIOLATION};
use crate::diagnostic::suggest;
use crate::expression::{Comparison, Expression, Form, Grammar, Span, SyntaxError};

/// The longest selector or test, in bytes.
pub const MAX_TEXT_BYTES: usize = 16 << 10;

const SIGNATURES: [(&str, &str); 7] = [
    ("all", "all(a.p, b.p)"),
    ("any", "any(a.p, b.p)"),
    ("weighted", "weighted([[a.p, 2], [b.p, 1]])"),
    ("uncertain", "uncertain(a.p) or uncertain(a.p, 0.15)"),
    ("violation", "violation([a.p, b.p]) or violation([a.p, b.p], 0.7)"),
    ("p", "topic.p(\"label\")"),
    ("is", "topic.is(\"label\") or topic.is(\"label\", 0.7)"),
];

type Compiled<T = Term> = Result<T, SyntaxError>;

/// What an expression gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    /// A number: it is a selector.
    Number,
    /// True or false: it is a test.
    Boolean,
}

/// Collects the inputs of the texts that it compiles, each with the place where it is first read.
#[derive(Default)]
pub(super) struct Compiler {
    pub inputs: Vec<(SelectorInput, Span)>,
}

/// None for a path, which gives what is asked of it, and for what is neither.
fn gives(expression: &Expression) -> Option<Gives> {
    match &expression.form {
        Form::Number(_) | Form::Negate(_) | Form::Arithmetic(..) => Some(Gives::Number),
        Form::Boolean(_) | Form::Not(_) | Form::Compare(..) | Form::In(..) | Form::And(_) | Form::Or(_) => {
            Some(Gives::Boolean)
        }
        Form::Call(callee, _) => match callee.last()?.as_str() {
            "all" | "any" | "weighted" | "p" => Some(Gives::Number),
            "uncertain" | "violation" | "is" => Some(Gives::Boolean),
            _ => None,
        },
        _ => None,
    }
}

fn fault<T>(at: &Expression, message: &str, help: impl Into<String>) -> Compiled<T> {
    Err(SyntaxError::new(at.span.clone(), message, help))
}

impl Compiler {
    pub fn text(&mut self, text: &str, wanted: Gives) -> Compiled {
        if text.len() > MAX_TEXT_BYTES {
            return Err(SyntaxError::new(
                0..0,
                format!("the text is longer than {MAX_TEXT_BYTES} bytes"),
                "split it into clauses",
            ));
        }
        self.term(&Grammar::Simple.expression(text)?, wanted)
    }

    fn input(&mut self, path: &[String], kind: InputKind, label: &str, at: &Expression) -> usize {
        let input = SelectorInput { path: path.to_vec(), kind, label: label.into() };
        self.inputs.iter().position(|(known, _)| *known == input).unwrap_or_else(|| {
            self.inputs.push((input, at.span.clone()));
            self.inputs.len() - 1
        })
    }

    fn number(&mut self, expression: &Expression) -> Compiled<Box<Term>> {
        self.term(expression, Gives::Number).map(Box::new)
    }

    fn terms(&mut self, expressions: &[Expression], wanted: Gives) -> Compiled<Vec<Term>> {
        expressions.iter().map(|expression| self.term(expression, wanted)).collect()
    }

    fn term(&mut self, at: &Expression, wanted: Gives) -> Compiled {
        match (gives(at), wanted) {
            (Some(Gives::Boolean), Gives::Number) => {
                return fault(
                    at,
                    "this is true or false, where a number is needed",
                    "use it as a test, which takes no thresholds",
                );
            }
            (Some(Gives::Number), Gives::Boolean) => {
                return fault(
                    at,
                    "this is a number, where true or false is needed",
                    "compare it, or select it with thresholds",
                );
            }
            _ => {}
        }
        Ok(match &at.form {
            Form::Number(digits) => Term::Constant(fast_float2::parse(digits).unwrap_or(f64::NAN)),
            Form::Boolean(value) => Term::Constant(f64::from(*value)),
            Form::Path(path) => Term::Input(self.input(
                path,
                if wanted == Gives::Number { InputKind::Number } else { InputKind::Boolean },
                "",
                at,
            )),
            Form::Call(callee, arguments) => self.call(callee, arguments, at)?,
            Form::Negate(inner) => Term::Negate(self.number(inner)?),
            Form::Not(inner) => Term::Not(Box::new(self.term(inner, Gives::Boolean)?)),
            Form::Arithmetic(first, rest) => {
                let first = self.number(first)?;
                Term::Arithmetic(
                    first,
                    rest.iter()
                        .map(|(operator, next)| Ok((*operator, *self.number(next)?)))
                        .collect::<Compiled<_>>()?,
                )
            }
            Form::Compare(left, comparison, right) => self.comparison(left, *comparison, right)?,
            Form::In(left, right) => self.membership(left, right)?,
            Form::And(terms) => Term::And(self.terms(terms, Gives::Boolean)?),
            Form::Or(terms) => Term::Or(self.terms(terms, Gives::Boolean)?),
            Form::Text(_) => {
                return fault(at, "a label cannot stand here", "write topic.is(\"label\") or topic.p(\"label\")");
            }
            Form::Null | Form::List(_) | Form::Range(_) => {
                return fault(at, "this is not a number, true or false", "write one value");
            }
        })
    }

    fn equals_label(&mut self, value: &Expression, label: &Expression) -> Option<Term> {
        let (Form::Path(path), Form::Text(label)) = (&value.form, &label.form) else { return None };
        Some(Term::Input(self.input(path, InputKind::Equals, label, value)))
    }

    fn comparison(&mut self, left: &Expression, comparison: Comparison, right: &Expression) -> Compiled {
        let mut operands = Gives::Number;
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            if let Some(equal) = self.equals_label(left, right).or_else(|| self.equals_label(right, left)) {
                return Ok(if comparison == Comparison::Equal { equal } else { Term::Not(Box::new(equal)) });
            }
            let is_yes = |side: &Expression| matches!(&side.form, Form::Path(path) if path.len() > 1 && path.ends_with(&["yes".into()]));
            let known = |side: &Expression| gives(side).or(is_yes(side).then_some(Gives::Boolean));
            operands = known(left).or(known(right)).unwrap_or(Gives::Number);
        }
        Ok(Term::Compare(Box::new(self.term(left, operands)?), comparison, Box::new(self.term(right, operands)?)))
    }

    fn membership(&mut self, left: &Expression, right: &Expression) -> Compiled {
        match &right.form {
            Form::Range(range) => {
                let above = if range.low_closed { Comparison::GreaterOrEqual } else { Comparison::Greater };
                let below = if range.high_closed { Comparison::LessOrEqual } else { Comparison::Less };
                Ok(Term::And(vec![
                    self.comparison(left, above, &range.low)?,
                    self.comparison(left, below, &range.high)?,
                ]))
            }
            Form::List(items) => match items.iter().map(|item| self.equals_label(left, item)).collect() {
                Some(labels) => Ok(Term::Or(labels)),
                None => Ok(Term::OneOf(self.number(left)?, self.terms(items, Gives::Number)?)),
            },
            _ => fault(right, "this is not a list or a range", "write [a, b] or [a..b]"),
        }
    }

    fn call(&mut self, callee: &[String], arguments: &[Expression], at: &Expression) -> Compiled {
        let (name, owner) = callee.split_last().map_or(("", callee), |(name, owner)| (name, owner));
        let Some((_, signature)) = SIGNATURES.iter().find(|(known, _)| *known == name) else {
            return fault(
                at,
                &format!("there is no function {name:?}"),
                suggest(name, SIGNATURES.map(|(known, _)| known)),
            );
        };
        let misused = || {
            SyntaxError::new(at.span.clone(), format!("{name} is not called like this"), format!("write {signature}"))
        };
        let (first, second) = (arguments.first(), arguments.get(1));
        let mut second_or =
            |default| second.map_or(Ok(Box::new(Term::Constant(default))), |second| self.number(second));
        Ok(match (owner.is_empty(), name, first.map(|first| (first, &first.form)), arguments.len()) {
            (true, "all", ..) => Term::All(self.terms(arguments, Gives::Number)?),
            (true, "any", ..) => Term::Any(self.terms(arguments, Gives::Number)?),
            (true, "weighted", Some((_, Form::List(parts))), 1) => {
                let part = |part: &Expression| match &part.form {
                    Form::List(pair) => match pair.as_slice() {
                        [p, weight] => Ok((*self.number(p)?, *self.number(weight)?)),
                        _ => Err(misused()),
                    },
                    _ => Err(misused()),
                };
                Term::Weighted(parts.iter().map(part).collect::<Compiled<_>>()?)
            }
            (true, "uncertain", Some((p, _)), 1 | 2) => {
                let band = second_or(DEFAULT_BAND)?;
                Term::Uncertain(self.number(p)?, band)
            }
            (true, "violation", Some((_, Form::List(checks))), 1 | 2) => {
                let threshold = second_or(DEFAULT_VIOLATION)?;
                Term::Violation(self.terms(checks, Gives::Number)?, threshold)
            }
            (false, "p", Some((_, Form::Text(label))), 1) => {
                Term::Input(self.input(owner, InputKind::Probability, label, at))
            }
            (false, "is", Some((_, Form::Text(label))), 1 | 2) => {
                let least = second_or(0.0)?;
                let p = self.input(owner, InputKind::Probability, label, at);
                Term::Is(self.input(&[owner, &["choice".into()]].concat(), InputKind::Equals, label, at), p, least)
            }
            _ => return Err(misused()),
        })
    }
}
