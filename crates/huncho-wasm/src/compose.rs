//! The compose functions. Their lists arrive in the number slots.

use huncho_core::compose;
use wasm_bindgen::prelude::*;

use crate::fault::Fallible;
use crate::slots::with_numbers;

/// The least of the first `count` slots.
#[wasm_bindgen]
pub fn all(count: usize) -> Fallible<f64> {
    Ok(with_numbers(count, |ps| compose::all(ps.iter().copied()))?)
}

/// The greatest of the first `count` slots.
#[wasm_bindgen]
pub fn any(count: usize) -> Fallible<f64> {
    Ok(with_numbers(count, |ps| compose::any(ps.iter().copied()))?)
}

/// The weighted mean of the first `count` slots, which alternate between value and weight.
#[wasm_bindgen]
pub fn weighted(count: usize) -> Fallible<f64> {
    Ok(with_numbers(count, |slots| compose::weighted(slots.as_chunks().0.iter().map(|&[p, weight]| (p, weight))))?)
}

/// Whether `p` is within `band` of 0.5.
#[wasm_bindgen]
pub fn uncertain(p: f64, band: Option<f64>) -> Fallible<bool> {
    Ok(compose::uncertain(p, band.unwrap_or(compose::DEFAULT_BAND))?)
}

/// Whether one of the first `count` slots reaches `threshold`.
#[wasm_bindgen]
pub fn violation(count: usize, threshold: Option<f64>) -> Fallible<bool> {
    let threshold = threshold.unwrap_or(compose::DEFAULT_VIOLATION);
    Ok(with_numbers(count, |checks| compose::violation(checks.iter().copied(), threshold))?)
}
