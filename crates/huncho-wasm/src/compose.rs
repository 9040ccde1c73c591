//! The compose functions. Their arguments arrive in the number slots.

use huncho_core::{Result, compose};
use wasm_bindgen::prelude::*;

use crate::fault::Fallible;
use crate::slots::with_numbers;

/// The function with `number` in compose.ts, as 1 or 0 if it is a test. Only a test has an `option`.
fn apply(number: u32, count: usize, option: Option<f64>) -> Result<f64> {
    with_numbers(count, |slots| {
        let values = slots.iter().copied();
        match number {
            0 => compose::all(values),
            1 => compose::any(values),
            2 => compose::weighted(slots.as_chunks().0.iter().map(|&[p, weight]| (p, weight))),
            3 => {
                let p = slots.first().copied().unwrap_or(f64::NAN);
                compose::uncertain(p, option.unwrap_or(compose::DEFAULT_BAND)).map(f64::from)
            }
            _ => compose::violation(values, option.unwrap_or(compose::DEFAULT_VIOLATION)).map(f64::from),
        }
    })
}

/// A function's value on the first `count` slots, or NaN if it fails. This is much quicker than a call that can throw.
#[wasm_bindgen]
pub fn compose(number: u32, count: usize, has_option: bool, option: f64) -> f64 {
    apply(number, count, has_option.then_some(option)).unwrap_or(f64::NAN)
}

/// As `compose`, but throws if it fails.
#[wasm_bindgen(js_name = composeOrThrow)]
pub fn compose_or_throw(number: u32, count: usize, has_option: bool, option: f64) -> Fallible<f64> {
    Ok(apply(number, count, has_option.then_some(option))?)
}
