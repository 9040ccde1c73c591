//! Policies as files.

use huncho_core::Diagnostic;
use huncho_core::answers::QuestionOutline;
use huncho_core::policy::{Outline, Thresholds};
use huncho_core::policy_file::{self, PolicyFile};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::answers::layout_of;
use crate::convert::{from_js, to_js, to_js_as_json};
use crate::fault::{Fallible, in_file};

/// Reads and checks a policy file. Errors name `file`.
#[wasm_bindgen(js_name = parsePolicyFile)]
pub fn parse_policy_file(source: &str, file: Option<String>) -> Fallible<Ts<PolicyFile>> {
    Ok(to_js_as_json(&in_file(PolicyFile::parse(source), file)?)?)
}

/// Writes a policy file. `questions` is JSON.
#[wasm_bindgen(js_name = stringifyPolicyFile)]
pub fn stringify_policy_file(outline: Ts<Outline>, questions: &str) -> Fallible<String> {
    Ok(policy_file::stringify(&from_js(&outline, "policy")?, questions)?)
}

/// `source`, with other thresholds for the clause at `index`.
#[wasm_bindgen(js_name = setThresholds)]
pub fn set_thresholds(source: &str, index: usize, thresholds: Ts<Thresholds>) -> Fallible<String> {
    Ok(policy_file::set_thresholds(source, index, from_js(&thresholds, "thresholds")?)?)
}

/// Finds clauses that can never win and a missing `else`.
#[wasm_bindgen(js_name = checkPolicy)]
pub fn check_policy(
    outline: Ts<Outline>,
    questions: Option<Vec<Ts<QuestionOutline>>>,
    functions: &[u32],
    source: Option<String>,
) -> Fallible<Vec<Ts<Diagnostic>>> {
    let layout = questions.as_deref().map(layout_of).transpose()?;
    let findings = policy_file::check(&from_js(&outline, "policy")?, layout.as_ref(), functions, source.as_deref())?;
    Ok(findings.iter().map(to_js).collect::<Result<_, _>>()?)
}
