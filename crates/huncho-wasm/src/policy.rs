//! Clause policies. JavaScript owns each one's outline and calls its functions, so a policy holds no wasm memory.

use huncho_core::policy::{Clause, Explanation, Outline, Retune};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js};
use crate::fault::Fallible;

/// Checks a clause of the policy called `policy`.
#[wasm_bindgen(js_name = checkClause)]
pub fn check_clause(policy: &str, clause: Ts<Clause>) -> Fallible<()> {
    Ok(from_js(&clause, "clause")?.check(policy)?)
}

/// `outline`, with the clauses of `outcome` retuned.
#[wasm_bindgen]
pub fn retune(outline: Ts<Outline>, outcome: &str, change: Ts<Retune>) -> Fallible<Ts<Outline>> {
    let mut outline = from_js(&outline, "policy")?;
    outline.retune(outcome, from_js(&change, "thresholds")?)?;
    Ok(to_js(&outline)?)
}

/// What a numeric clause makes of `value`, as the number of a `Signal`.
#[wasm_bindgen]
pub fn signal(value: f64, enter: f64, exit: f64, held: bool) -> u32 {
    huncho_hot::signal(value, enter, exit, held).0
}

/// The error of a decision that got as far as the clause at `index`, or past the last one.
#[wasm_bindgen(js_name = decisionError, unchecked_return_type = "Error")]
pub fn decision_error(outline: Ts<Outline>, index: usize) -> Fallible<JsValue> {
    let outline = from_js(&outline, "policy")?;
    let error = if index < outline.clauses.len() { outline.unreadable(index) } else { outline.undecided() };
    Ok(crate::fault::Fault::from(error).into())
}

/// Explains a decision from each clause's reading.
#[wasm_bindgen(js_name = explainDecision)]
pub fn explain_decision(outline: Ts<Outline>, readings: &[f64], previous: Option<String>) -> Fallible<Ts<Explanation>> {
    Ok(to_js(&from_js(&outline, "policy")?.explain(readings, previous.as_deref())?)?)
}
