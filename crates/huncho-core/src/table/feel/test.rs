//! Compiled cells, which are also the right sides of comparisons and of `in`.

use super::{Fault, Logic, Scope, Term, Value};
use crate::expression::Comparison;
use crate::sorting::sorted_by;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Test {
    Anything,
    /// `= null`, which unlike other equalities takes a value of any type.
    Null,
    Compare(Comparison, Term),
    /// The comparisons with the lower and the upper end.
    Range(Box<[(Comparison, Term); 2]>),
    List(Vec<Term>),
    /// Constants of one type, in order, so that a long list is searched and not scanned.
    Sorted(Vec<Value<'static>>),
    /// In DMN, what may turn out to be a list to be in or a value to equal.
    Bare(Term),
    Not(Box<Test>),
    AnyOf(Vec<Test>),
}

impl Test {
    /// Whether `value` passes. Under three-valued logic, a fault stands for null.
    pub fn holds(&self, value: &Value, scope: &Scope) -> Result<bool, Fault> {
        match self {
            Self::Anything => Ok(true),
            Self::Null => Ok(value.is_null()),
            Self::Compare(comparison, term) => compare(value, *comparison, &term.value(scope)?, scope.logic),
            Self::Range(ends) => {
                let [low, high] = ends.each_ref().map(|(side, end)| Ok(side.holds(value.compare(&end.value(scope)?)?)));
                Ok(low? & high?)
            }
            Self::List(terms) => {
                is_among(value, &terms.iter().map(|term| term.value(scope)).collect::<Result<Vec<_>, _>>()?)
            }
            Self::Sorted(items) => match items.first() {
                Some(first) if first.kind() == value.kind() => {
                    Ok(items.binary_search_by(|item| item.sort_order(value)).is_ok())
                }
                _ => is_among(value, items),
            },
            Self::Bare(term) => match term.value(scope)? {
                Value::List(items) => is_among(value, &items),
                other => compare(value, Comparison::Equal, &other, scope.logic),
            },
            Self::Not(inner) => inner.holds(value, scope).map(|holds| !holds),
            Self::AnyOf(tests) => {
                let mut result = Ok(false);
                for test in tests {
                    match test.holds(value, scope) {
                        Ok(true) => return Ok(true),
                        Ok(false) => {}
                        Err(fault) if scope.logic.is_fatal(fault) => return Err(fault),
                        null => result = null,
                    }
                }
                result
            }
        }
    }

    /// The values at which its result can change, or `None` if it depends on more than constants.
    pub fn constants(&self) -> Option<Vec<&Value<'static>>> {
        match self {
            Self::Anything => Some(Vec::new()),
            Self::Null => Some(vec![&Value::Null]),
            Self::Compare(_, term) => Some(vec![term.constant()?]),
            Self::Range(ends) => ends.iter().map(|(_, end)| end.constant()).collect(),
            Self::List(terms) => terms.iter().map(Term::constant).collect(),
            Self::Sorted(items) => Some(items.iter().collect()),
            Self::Bare(_) => None,
            Self::Not(inner) => inner.constants(),
            Self::AnyOf(tests) => Some(tests.iter().map(Self::constants).collect::<Option<Vec<_>>>()?.concat()),
        }
    }
}

fn compare(left: &Value, comparison: Comparison, right: &Value, logic: Logic) -> Result<bool, Fault> {
    let equal = || if logic == Logic::Strict { left.equals(right) } else { equal_in_dmn(left, right) };
    match comparison {
        Comparison::Equal => equal(),
        Comparison::NotEqual if left.is_null() != right.is_null() => Ok(true),
        Comparison::NotEqual => equal().map(|equal| !equal),
        _ => left.compare(right).map(|order| comparison.holds(order)),
    }
}

/// Null may stand beside anything, and lists and objects are equal if their members are.
fn equal_in_dmn(left: &Value, right: &Value) -> Result<bool, Fault> {
    let same = |left: &Value, right: &Value| equal_in_dmn(left, right) == Ok(true);
    match (left, right) {
        (Value::Null, other) | (other, Value::Null) => Ok(other.is_null()),
        (Value::List(left), Value::List(right)) => {
            Ok(left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| same(left, right)))
        }
        (Value::Record(left), Value::Record(right)) => {
            let [left, right] = [left, right].map(|members| sorted_by(members, |a, b| a.0.cmp(&b.0)));
            Ok(left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| a.0 == b.0 && same(&a.1, &b.1)))
        }
        _ => left.equals(right),
    }
}

fn is_among(value: &Value, items: &[Value]) -> Result<bool, Fault> {
    if value.is_null() {
        return Ok(items.iter().any(Value::is_null));
    }
    let (mut comparable, mut mismatch) = (false, None);
    for item in items.iter().filter(|item| !item.is_null()) {
        match value.equals(item) {
            Ok(true) => return Ok(true),
            Ok(false) => comparable = true,
            Err(fault) => mismatch = Some(fault),
        }
    }
    mismatch.filter(|_| !comparable).map_or(Ok(false), Err)
}
