use crate::expression::{Comparison, Operator};
use crate::{Result, compose};

/// A checked expression. Booleans are 1 and 0, and arithmetic is that of a function written in Rust or JavaScript.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    Constant(f64),
    Input(usize),
    Negate(Box<Term>),
    Not(Box<Term>),
    Arithmetic(Box<Term>, Vec<(Operator, Term)>),
    Compare(Box<Term>, Comparison, Box<Term>),
    OneOf(Box<Term>, Vec<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    Weighted(Vec<(Term, Term)>),
    Uncertain(Box<Term>, Box<Term>),
    Violation(Vec<Term>, Box<Term>),
    /// The inputs that say whether a label was chosen and how likely it is, and the least probability.
    Is(usize, usize, Box<Term>),
}

/// Gives the value of an input.
pub(super) type Inputs<'a> = &'a dyn Fn(usize) -> Result<f64>;

impl Term {
    #[inline]
    pub fn value(&self, inputs: Inputs<'_>) -> Result<f64> {
        let holds = |term: &Term| Ok(term.value(inputs)? != 0.0);
        Ok(match self {
            Self::Constant(value) => *value,
            Self::Input(index) => inputs(*index)?,
            Self::Negate(term) => -term.value(inputs)?,
            Self::Not(term) => f64::from(!holds(term)?),
            Self::Arithmetic(first, rest) => rest.iter().try_fold(first.value(inputs)?, |left, (operator, term)| {
                Ok(apply(*operator, left, term.value(inputs)?))
            })?,
            Self::Compare(left, comparison, right) => {
                let order = left.value(inputs)?.partial_cmp(&right.value(inputs)?);
                f64::from(order.map_or(*comparison == Comparison::NotEqual, |order| comparison.holds(order)))
            }
            Self::OneOf(term, items) => {
                let value = term.value(inputs)?;
                f64::from(over(items.iter(), inputs, |items| {
                    Ok(items.fold(false, |found, item| found | (item == value)))
                })?)
            }
            Self::And(terms) => f64::from(terms.iter().map(holds).find(|held| *held != Ok(true)).unwrap_or(Ok(true))?),
            Self::Or(terms) => f64::from(terms.iter().map(holds).find(|held| *held != Ok(false)).unwrap_or(Ok(false))?),
            Self::All(terms) => over(terms.iter(), inputs, |values| compose::all(values))?,
            Self::Any(terms) => over(terms.iter(), inputs, |values| compose::any(values))?,
            Self::Weighted(parts) => over(parts.iter().flat_map(|(p, weight)| [p, weight]), inputs, |values| {
                compose::weighted(std::iter::from_fn(|| values.next().zip(values.next())))
            })?,
            Self::Uncertain(p, band) => f64::from(compose::uncertain(p.value(inputs)?, band.value(inputs)?)?),
            Self::Violation(checks, threshold) => {
                let threshold = threshold.value(inputs)?;
                f64::from(over(checks.iter(), inputs, |values| compose::violation(values, threshold))?)
            }
            Self::Is(chosen, p, least) => {
                let least = compose::number("is", least.value(inputs)?)?;
                f64::from((inputs(*chosen)? != 0.0) & (inputs(*p)? >= least))
            }
        })
    }
}

#[inline]
fn apply(operator: Operator, left: f64, right: f64) -> f64 {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        // The grammar of selectors has no `**`.
        Operator::Power => f64::NAN,
    }
}

/// Calls `function` on the values of `terms` without collecting them. A term's fault comes before the function's own.
fn over<'t, T>(
    terms: impl Iterator<Item = &'t Term>,
    inputs: Inputs<'_>,
    function: impl FnOnce(&mut dyn Iterator<Item = f64>) -> Result<T>,
) -> Result<T> {
    let mut fault = None;
    let mut values = terms.map(|term| {
        term.value(inputs).unwrap_or_else(|error| {
            fault.get_or_insert(error);
            0.0
        })
    });
    let result = function(&mut values);
    values.for_each(drop);
    fault.map_or(result, Err)
}
