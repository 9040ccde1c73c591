//! Compiled expressions.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::{Fault, Test, Unit, Value};
use crate::expression::Operator;
use crate::table::Facts;

/// What becomes of an operation that has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Logic {
    /// It is an error, as in YAML tables.
    Strict,
    /// It is null, as in DMN.
    ThreeValued,
}

impl Logic {
    /// Whether `fault` ends the evaluation, and does not become null.
    pub fn is_fatal(self, fault: Fault) -> bool {
        self == Self::Strict || !fault.is_null_in_dmn()
    }
}

/// What an expression can see.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub logic: Logic,
    pub facts: &'a dyn Facts,
    /// What each decision of a DMN model gave.
    pub results: &'a [Value<'static>],
    /// Where to note the faults that became null.
    pub nulls: Option<&'a RefCell<Vec<Fault>>>,
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(logic: Logic, facts: &'a dyn Facts) -> Self {
        Self { logic, facts, results: &[], nulls: None }
    }

    /// A scope for what reads no names.
    pub fn empty(logic: Logic) -> Self {
        const NO_FACTS: &Vec<Value> = &Vec::new();
        Self::new(logic, NO_FACTS)
    }

    /// Null in place of `fault`, if the logic has it so.
    #[cold]
    pub fn absorb(&self, fault: Fault) -> Result<Value<'static>, Fault> {
        if self.logic.is_fatal(fault) {
            return Err(fault);
        }
        if let Some(nulls) = self.nulls {
            nulls.borrow_mut().push(fault);
        }
        Ok(Value::Null)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Term {
    Constant(Value<'static>),
    Fact(usize),
    /// The result of a decision, and the members to follow in it.
    Result(usize, Vec<String>),
    /// ISO text as a date, a time or a duration.
    ReadAs(Unit, Box<Term>),
    Negate(Box<Term>),
    Not(Box<Term>),
    Arithmetic(Box<Term>, Vec<(Operator, Term)>),
    /// A comparison, or `in`.
    Passes(Box<Term>, Box<Test>),
    /// `or` if the value that settles it is true, else `and`.
    Junction(bool, Vec<Term>),
    /// `max` or `min`.
    Extreme(Ordering, Vec<Term>),
    List(Vec<Term>),
}

impl Term {
    #[inline]
    pub fn value<'a>(&'a self, scope: &Scope<'a>) -> Result<Value<'a>, Fault> {
        match self {
            Self::Fact(slot) => scope.facts.value(*slot).map_err(|why| Fault::Fact(*slot, why)),
            _ => self.compute(scope).or_else(|fault| scope.absorb(fault)),
        }
    }

    pub fn constant(&self) -> Option<&Value<'static>> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    fn compute<'a>(&'a self, scope: &Scope<'a>) -> Result<Value<'a>, Fault> {
        match self {
            Self::Constant(value) => Ok(value.borrowed()),
            Self::Fact(_) => self.value(scope),
            Self::Result(decision, members) => {
                let result = scope.results.get(*decision).map_or(Value::Null, Value::borrowed);
                Ok(members.iter().fold(result, |value, name| value.member(name)))
            }
            Self::ReadAs(unit, inner) => inner.value(scope)?.read_as(*unit),
            Self::Negate(inner) => inner.value(scope)?.negated(),
            Self::Not(inner) => match inner.value(scope)? {
                Value::Boolean(flag) => Ok(Value::Boolean(!flag)),
                other => Err(Fault::Operand("not", other.kind())),
            },
            Self::Arithmetic(first, rest) => rest
                .iter()
                .try_fold(first.value(scope)?, |left, (operator, right)| left.apply(*operator, &right.value(scope)?)),
            Self::Passes(subject, test) => match subject.passes_by_estimate(test, scope) {
                Some(passes) => Ok(Value::Boolean(passes)),
                None => test.holds(&subject.value(scope)?, scope).map(Value::Boolean),
            },
            Self::Junction(settling, terms) => junction(*settling, terms, scope),
            Self::Extreme(wanted, terms) => {
                let values = values(terms, scope)?;
                Value::extreme(*wanted, if let [Value::List(items)] = values.as_slice() { items } else { &values })
            }
            Self::List(terms) => Ok(Value::List(values(terms, scope)?.into())),
        }
    }

    fn passes_by_estimate(&self, test: &Test, scope: &Scope) -> Option<bool> {
        let Test::Compare(comparison, other) = test else { return None };
        let (left, right) = (self.estimate(scope.facts)?, other.estimate(scope.facts)?);
        let below = left.high() < right.low();
        (below || left.low() > right.high())
            .then(|| comparison.holds(if below { Ordering::Less } else { Ordering::Greater }))
    }
}

impl Value<'static> {
    /// The greatest or the least of `values`, or null if there is none.
    pub(crate) fn extreme(wanted: Ordering, values: &[Self]) -> Result<Self, Fault> {
        let Some(first) = values.first() else { return Ok(Self::Null) };
        values.iter().try_fold(first, |best, it| Ok(if it.compare(best)? == wanted { it } else { best })).cloned()
    }
}

fn values(terms: &[Term], scope: &Scope) -> Result<Vec<Value<'static>>, Fault> {
    terms.iter().map(|term| term.value(scope).map(Value::into_owned)).collect()
}

fn junction(settling: bool, terms: &[Term], scope: &Scope) -> Result<Value<'static>, Fault> {
    let mut result = Ok(Value::Boolean(!settling));
    for term in terms {
        match term.value(scope)? {
            Value::Boolean(flag) if flag == settling => return Ok(Value::Boolean(settling)),
            Value::Boolean(_) => {}
            other => {
                result = Err(Fault::Operand(if settling { "or" } else { "and" }, other.kind()));
                if scope.logic == Logic::Strict {
                    break;
                }
            }
        }
    }
    result
}
