//! Float arithmetic that bounds the decimal result. Where the bounds settle a question, no decimal is computed.

use super::{Scope, Term, Value};
use crate::expression::Operator;

/// Far more than one rounding of a float or of a decimal, and than the rounding of the bound itself.
const SLACK: f64 = 1e-14;
/// Covers results too small for a float, and keeps the bounds clear of subnormals, which are slow.
const FLOOR: f64 = 1e-150;

/// The decimal result exists, and is within `error` of `value`.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    value: f64,
    error: f64,
}

impl Estimate {
    /// A float that was rounded once more, after `carried` errors. NaN and the infinities give `None`.
    #[inline]
    fn rounded(value: f64, carried: f64) -> Option<Self> {
        let error = carried * (1.0 + SLACK) + (value.abs() * SLACK + FLOOR);
        error.is_finite().then_some(Self { value, error })
    }

    #[inline]
    pub fn low(self) -> f64 {
        self.value - self.error
    }

    #[inline]
    pub fn high(self) -> f64 {
        self.value + self.error
    }

    #[inline]
    fn apply(self, operator: Operator, other: Self) -> Option<Self> {
        let (left, right) = (self.value, other.value);
        match operator {
            Operator::Add => Self::rounded(left + right, self.error + other.error),
            Operator::Subtract => Self::rounded(left - right, self.error + other.error),
            Operator::Multiply => {
                Self::rounded(left * right, (left.abs() + self.error) * other.error + right.abs() * self.error)
            }
            Operator::Divide if other.error * 2.0 < right.abs() => {
                let quotient = left / right;
                Self::rounded(quotient, 2.0 * (self.error + (quotient.abs() + FLOOR) * other.error) / right.abs())
            }
            Operator::Divide | Operator::Power => None,
        }
    }
}

impl Term {
    /// `None` unless the term is arithmetic on numbers that cannot fail.
    #[inline(always)]
    pub fn estimate(&self, scope: &Scope) -> Option<Estimate> {
        match self {
            Self::Fact(slot) => Estimate::rounded(scope.facts.float(*slot), 0.0),
            Self::Constant(Value::Number(number)) => Estimate::rounded(number.to_f64(), 0.0),
            _ => self.estimate_operation(scope),
        }
    }

    #[inline]
    fn estimate_operation(&self, scope: &Scope) -> Option<Estimate> {
        match self {
            Self::Negate(inner) => inner.estimate(scope).map(|it| Estimate { value: -it.value, ..it }),
            Self::Arithmetic(first, rest) => {
                let mut result = first.estimate(scope)?;
                for (operator, term) in rest {
                    result = result.apply(*operator, term.estimate(scope)?)?;
                }
                Some(result)
            }
            _ => None,
        }
    }
}
