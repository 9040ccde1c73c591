//! Decimals of 34 digits, rounded half to even, with the range of decimal128.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::Arc;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, Zero};

use super::Fault;
use crate::expression::Operator;

const DIGITS: u64 = 34;
/// What a power keeps between its multiplications, so that their errors stay out of the result.
const WORKING_DIGITS: u64 = 60;
const MAX_EXPONENT: i64 = 6144;
const MAX_SCALE: i64 = 6176;
/// Whole numbers below this are exact as floats, and so is the text of one with its point moved.
const FIXED_LIMIT: f64 = 1e15;
const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// A decimal number.
#[derive(Debug, Clone)]
pub struct Number {
    nearest: f64,
    /// Absent if the number is the shortest text of `nearest`, as nearly all facts and literals are.
    exact: Option<Arc<BigDecimal>>,
}

impl Number {
    pub(crate) const ZERO: Self = Self::short(0.0);

    const fn short(float: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self { nearest: float + 0.0, exact: None }
    }

    /// The number that the shortest text of `float` spells: `0.1` is exactly a tenth. `None` if it is not finite.
    pub fn from_f64(float: f64) -> Option<Self> {
        float.is_finite().then(|| Self::short(float))
    }

    /// Reads digits with an optional `-`, point and exponent. `None` if they are malformed or out of range.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(magnitude) = text.strip_prefix('-') {
            return Self::parse_unsigned(magnitude).map(|number| number.negated());
        }
        Self::parse_unsigned(text)
    }

    fn parse_unsigned(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        if text.len() <= 15 && mantissa.len() == text.len() {
            return fast_float2::parse(text).ok().map(Self::short);
        }
        // Past the digit that rounding looks at, all that matters is whether any is not zero.
        let mut significant = digits().skip_while(|&digit| digit == b'0');
        let mut kept: Vec<u8> = significant.by_ref().take(DIGITS as usize + 1).collect();
        let (dropped, inexact) = significant.fold((0, false), |(count, any), digit| (count + 1, any || digit != b'0'));
        kept.push(b'0' + u8::from(inexact));
        let scale = fraction.len() as i64 + 1 - dropped - i64::from(exponent.parse::<i32>().ok()?);
        Self::rounded(BigDecimal::new(BigInt::parse_bytes(&kept, 10)?, scale)).ok()
    }

    /// The nearest float, which is infinite or zero past the range of floats.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        self.nearest
    }

    /// Whether it is exactly what [`from_f64`](Self::from_f64) gives for its nearest float.
    pub(crate) fn is_float(&self) -> bool {
        self.exact.is_none()
    }

    fn to_big(&self) -> BigDecimal {
        self.exact.as_deref().cloned().unwrap_or_else(|| shortest(self.nearest))
    }

    fn rounded(big: BigDecimal) -> Result<Self, Fault> {
        let big = within_range(big, DIGITS)?.normalized();
        let (digits, scale) = big.as_bigint_and_scale();
        let nearest: f64 = fast_float2::parse(format!("{digits}e{}", -scale)).map_err(|_| Fault::Overflow)?;
        let is_short = big.digits() <= 17 && nearest.is_finite() && shortest(nearest) == big;
        Ok(if is_short { Self::short(nearest) } else { Self { nearest, exact: Some(Arc::new(big)) } })
    }

    pub(crate) fn negated(&self) -> Self {
        Self { nearest: 0.0 - self.nearest, exact: self.exact.as_deref().map(|big| Arc::new(-big)) }
    }

    pub(crate) fn apply(&self, operator: Operator, other: &Self) -> Result<Self, Fault> {
        match self.apply_fixed(operator, other) {
            Some(float) => Ok(Self::short(float)),
            None => self.apply_big(operator, other),
        }
    }

    fn apply_big(&self, operator: Operator, other: &Self) -> Result<Self, Fault> {
        let (left, right) = (self.to_big(), other.to_big());
        Self::rounded(match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => quotient(&left, &right)?,
            Operator::Power if right.is_integer() && other.nearest.abs() <= 1e9 => power(left, other.nearest as i32)?,
            Operator::Power => {
                let float = Self::from_f64(self.nearest.powf(other.nearest)).ok_or(Fault::Overflow)?;
                // Platforms differ in the last bit of `powf`.
                within_range(float.to_big(), 14)?
            }
        })
    }

    /// The number as a whole one of at most 15 digits, over a power of ten.
    fn fixed(&self) -> Option<(f64, f64)> {
        let scaled = POWERS_OF_TEN.iter().map(|&unit| ((self.nearest * unit).round_ties_even(), unit));
        let mut fitting = scaled.take_while(|(whole, _)| self.exact.is_none() && whole.abs() < FIXED_LIMIT);
        fitting.find(|(whole, unit)| whole / unit == self.nearest)
    }

    /// The result, if it and the operands have at most 15 digits, so that floats compute it with no rounding.
    fn apply_fixed(&self, operator: Operator, other: &Self) -> Option<f64> {
        let ((left, left_unit), (right, right_unit)) = (self.fixed()?, other.fixed()?);
        let fitting = |whole: f64| (whole.abs() < FIXED_LIMIT).then_some(whole);
        let unit = left_unit.max(right_unit);
        let aligned = || fitting(left * (unit / left_unit)).zip(fitting(right * (unit / right_unit)));
        match operator {
            Operator::Add => Some(aligned().and_then(|(left, right)| fitting(left + right))? / unit),
            Operator::Subtract => Some(aligned().and_then(|(left, right)| fitting(left - right))? / unit),
            Operator::Multiply => Some(fitting(left * right)? / fitting(left_unit * right_unit)?),
            Operator::Divide => {
                let (left, right) = aligned()?;
                let (whole, unit) = Self::from_f64(left / right)?.fixed()?;
                let wide = |float: f64| i128::from(float as i64);
                (wide(whole) * wide(right) == wide(left) * wide(unit)).then_some(whole / unit)
            }
            Operator::Power => None,
        }
    }

    /// A number strictly between two others, with few digits if there is such a one.
    pub(crate) fn between(low: Option<&Self>, high: Option<&Self>) -> Option<Self> {
        let inside = |it: &Self| low.is_none_or(|low| low < it) && high.is_none_or(|high| it < high);
        let step = |unit: &f64| match (low, high) {
            (Some(low), _) => Self::from_f64(((low.nearest * unit).floor() + 1.0) / unit),
            (_, Some(high)) => Self::from_f64(((high.nearest * unit).ceil() - 1.0) / unit),
            _ => Some(Self::ZERO),
        };
        POWERS_OF_TEN.iter().filter_map(step).find(inside).or_else(|| {
            let far = match (low, high) {
                (Some(low), Some(high)) => (low.to_big() + high.to_big()).half(),
                (Some(low), None) => low.to_big().abs().double(),
                (None, high) => -high?.to_big().abs().double(),
            };
            Self::rounded(far).ok().filter(inside)
        })
    }
}

/// The decimal that JavaScript prints for `float`. Rust's own formatting breaks ties differently.
fn shortest(float: f64) -> BigDecimal {
    serde_json::Number::from_f64(float).and_then(|number| number.to_string().parse().ok()).unwrap_or_default()
}

fn within_range(mut big: BigDecimal, digits: u64) -> Result<BigDecimal, Fault> {
    let exponent = |big: &BigDecimal| big.digits() as i64 - 1 - big.fractional_digit_count();
    if big.is_zero() || exponent(&big) < -MAX_SCALE - 1 {
        return Ok(BigDecimal::zero());
    }
    if exponent(&big) - (digits as i64 - 1) < -MAX_SCALE && big.fractional_digit_count() > MAX_SCALE {
        big = big.with_scale_round(MAX_SCALE, RoundingMode::HalfEven);
    } else if let Some(digits) = NonZeroU64::new(digits).filter(|digits| big.digits() > digits.get()) {
        big = big.with_precision_round(digits, RoundingMode::HalfEven);
    }
    if exponent(&big) > MAX_EXPONENT { Err(Fault::Overflow) } else { Ok(big) }
}

/// Enough of the quotient to round it once: more digits than are kept, then one that marks a remainder.
fn quotient(dividend: &BigDecimal, divisor: &BigDecimal) -> Result<BigDecimal, Fault> {
    if divisor.is_zero() {
        return Err(Fault::DivisionByZero);
    }
    let shift = (DIGITS + 2 + divisor.digits()).saturating_sub(dividend.digits());
    let ((top, top_scale), (bottom, bottom_scale)) = (dividend.as_bigint_and_scale(), divisor.as_bigint_and_scale());
    let top = &*top * BigInt::from(10).pow(shift as u32);
    let whole = &top / &*bottom;
    let mark = if &whole * &*bottom == top { BigInt::zero() } else { whole.signum() };
    Ok(BigDecimal::new(whole * 10 + mark, top_scale - bottom_scale + shift as i64 + 1))
}

fn power(base: BigDecimal, exponent: i32) -> Result<BigDecimal, Fault> {
    let mut result = BigDecimal::from(1);
    for bit in (0..u32::BITS - exponent.unsigned_abs().leading_zeros()).rev() {
        result = result.square();
        if exponent.unsigned_abs() >> bit & 1 == 1 {
            result *= &base;
        }
        result = within_range(result, WORKING_DIGITS)?;
    }
    if exponent < 0 { quotient(&BigDecimal::from(1), &result) } else { Ok(result) }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        if (whole as f64).abs() < FIXED_LIMIT {
            return Self::short(whole as f64);
        }
        Self::rounded(whole.into()).unwrap_or(Self::ZERO)
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Rounding never reverses an order, so the digits matter only where the floats are equal.
        match self.nearest.partial_cmp(&other.nearest) {
            Some(order) if order.is_ne() || (self.exact.is_none() && other.exact.is_none()) => order,
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_big().normalized().write_plain_string(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Operator::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn rounds_once_to_34_digits_half_even() {
        let zeros = "0".repeat(32);
        for (left, operator, right, expected) in [
            ("2", Divide, "3", "0.6666666666666666666666666666666667"),
            ("-1", Divide, "3", "-0.3333333333333333333333333333333333"),
            ("1e33", Add, "0.5", "1e33"),
            ("1e33", Add, "1.5", &format!("1{zeros}2")),
            ("1e33", Add, "0.500000000000000000000000000001", &format!("1{zeros}1")),
            ("9e34", Multiply, "1e-300", "9e-266"),
            ("1e-6000", Multiply, "1e-6000", "0"),
            ("1.1", Power, "2", "1.21"),
            ("10", Power, "-5", "0.00001"),
            ("4", Power, "0.5", "2"),
        ] {
            assert_eq!(number(left).apply(operator, &number(right)), Ok(number(expected)), "{left} {right}");
        }
        assert_eq!(number("1e6000").apply(Multiply, &number("1e6000")), Err(Fault::Overflow));
        assert_eq!(number("9").apply(Power, &number("999999999")), Err(Fault::Overflow));
        assert_eq!(number("0").apply(Divide, &number("-0")), Err(Fault::DivisionByZero));
    }

    #[test]
    fn a_far_digit_of_a_literal_still_breaks_a_tie() {
        let tie = format!("1.{}5{}", "0".repeat(33), "0".repeat(1_000_000));
        assert_eq!(number(&tie), number("1"));
        assert_eq!(number(&format!("{tie}1")).to_string(), format!("1.{}1", "0".repeat(32)));
        assert_eq!(Number::parse(&"9".repeat(1_000_000)), None);
    }

    #[test]
    fn a_float_is_the_text_that_javascript_prints() {
        assert_eq!(Number::from_f64(0.5f64.powi(25)).unwrap().to_string(), "0.000000029802322387695312");
        assert_eq!(Number::from_f64(-0.0).unwrap().to_string(), "0");
    }

    #[test]
    fn fixed_width_arithmetic_agrees_with_the_library() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut any = || {
            let limit = 10i64.pow(random.u32(1..17));
            number(&format!("{}e-{}", random.i64(-limit..limit), random.u32(0..12)))
        };
        let mut taken = 0;
        for _ in 0..3000 {
            let (left, right) = (any(), any());
            for operator in [Add, Subtract, Multiply, Divide] {
                taken += usize::from(left.apply_fixed(operator, &right).is_some());
                assert_eq!(left.apply(operator, &right), left.apply_big(operator, &right), "{left} {right}");
            }
        }
        assert!(taken > 2000);
    }
}
