//! Float arithmetic that bounds the decimal result. Where the bounds settle a question, no decimal is computed.

use super::{Term, Value};
use crate::expression::Operator;
use crate::table::{Facts, Glance};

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
                // Neither division waits for the other.
                let (quotient, scale) = (left / right, 2.0 / right.abs());
                Self::rounded(quotient, scale * (self.error + (quotient.abs() + FLOOR) * other.error))
            }
            Operator::Divide | Operator::Power => None,
        }
    }
}

impl Term {
    /// `None` unless the term is arithmetic on numbers that cannot fail.
    #[inline]
    pub fn estimate(&self, facts: &dyn Facts) -> Option<Estimate> {
        let Self::Arithmetic(first, rest) = self else { return self.estimate_operand(facts) };
        let mut result = first.estimate_operand(facts)?;
        for (operator, term) in rest {
            result = result.apply(*operator, term.estimate_operand(facts)?)?;
        }
        Some(result)
    }

    #[inline(always)]
    fn estimate_operand(&self, facts: &dyn Facts) -> Option<Estimate> {
        match self {
            Self::Fact(slot) => match facts.glance(*slot) {
                Glance::Float(float) => Estimate::rounded(float, 0.0),
                _ => None,
            },
            Self::Constant(Value::Number(number)) => Estimate::rounded(number.to_f64(), 0.0),
            _ => self.estimate_nested(facts),
        }
    }

    /// The recursion is kept here, so that `estimate` can be inlined.
    #[inline(never)]
    fn estimate_nested(&self, facts: &dyn Facts) -> Option<Estimate> {
        match self {
            Self::Negate(inner) => inner.estimate(facts).map(|it| Estimate { value: -it.value, ..it }),
            Self::Arithmetic(..) => self.estimate(facts),
            _ => None,
        }
    }
}
