//! Combines probabilities in code, so that the model never has to.
//!
//! ```
//! use huncho_core::compose::{violation, weighted};
//!
//! // A preference: a strong signal may offset a weak one.
//! assert_eq!(weighted([(0.75, 2.0), (0.0, 1.0)])?, 0.5);
//! // Harm: one serious check suffices, and mild ones never add up.
//! assert!(violation([0.1, 0.9], 0.7)?);
//! assert!(!violation([0.6, 0.6, 0.6], 0.7)?);
//! # Ok::<(), huncho_core::Error>(())
//! ```

use crate::{Error, Result};

/// The usual `band` of [`uncertain`].
pub const DEFAULT_BAND: f64 = 0.15;
/// The usual `threshold` of [`violation`].
pub const DEFAULT_VIOLATION: f64 = 0.7;
/// `0.7 - 0.5` is a little under `0.2` in binary, and must still count as the edge.
const EDGE: f64 = 1e-12;

/// The least of `ps`, or 0 if there is none. NaN is an error.
pub fn all(ps: impl IntoIterator<Item = f64>) -> Result<f64> {
    extreme("all", ps, f64::min)
}

/// The greatest of `ps`, or 0 if there is none. NaN is an error.
pub fn any(ps: impl IntoIterator<Item = f64>) -> Result<f64> {
    extreme("any", ps, f64::max)
}

/// The weighted mean of `(p, weight)` parts, or 0 if the weights sum to 0.
/// Each `p` must be finite, and each weight finite and at least 0.
pub fn weighted(parts: impl IntoIterator<Item = (f64, f64)>) -> Result<f64> {
    let (mut sum, mut total) = (0.0, 0.0);
    for (index, (p, weight)) in parts.into_iter().enumerate() {
        if !(p.is_finite() && weight.is_finite() && weight >= 0.0) {
            return Err(Error::config("bad-weight", format!("weighted: part {} is [{p}, {weight}]", index + 1))
                .help("give a finite value and a finite weight of 0 or more"));
        }
        sum += p * weight;
        total += weight;
    }
    number("weighted", if total == 0.0 { 0.0 } else { sum / total })
}

/// Whether `p` is less than `band` from 0.5, which means that the model cannot tell. The edge is outside.
pub fn uncertain(p: f64, band: f64) -> Result<bool> {
    Ok((number("uncertain", p)? - 0.5).abs() < number("uncertain", band)? - EDGE)
}

/// Whether some check reaches `threshold`. NaN is an error, wherever it stands.
pub fn violation(checks: impl IntoIterator<Item = f64>, threshold: f64) -> Result<bool> {
    let threshold = number("violation", threshold)?;
    checks.into_iter().try_fold(false, |found, check| Ok(found | (number("violation", check)? >= threshold)))
}

fn extreme(function: &str, ps: impl IntoIterator<Item = f64>, pick: impl Fn(f64, f64) -> f64) -> Result<f64> {
    let mut ps = ps.into_iter().map(|p| number(function, p));
    let first = ps.next().unwrap_or(Ok(0.0))?;
    ps.try_fold(first, |best, p| Ok(pick(best, p?)))
}

/// NaN compares as false, which would let a blocking clause pass in silence.
#[inline]
pub(crate) fn number(function: &str, value: f64) -> Result<f64> {
    if value.is_nan() {
        return Err(Error::answer("not-a-number", format!("{function}: a value is not a number"))
            .help("pass numbers, such as an answer's p"));
    }
    Ok(value)
}
