//! Prompts and hypotheses for a question, and its answer from what a model gives. Questions arrive as JSON text.

use huncho_core::inference::entailment::{self, Head};
use huncho_core::inference::logprobs::{self, Candidate, DEFAULT_MIN_COVERAGE};
use huncho_core::inference::similarity;
use huncho_core::question::{Question, RawAnswer};
use huncho_core::{Error, Result};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::to_js_as_json;
use crate::fault::Fallible;

fn read_question(json: &str) -> Result<Question> {
    serde_json::from_str(json).map_err(|error| {
        Error::config("bad-question", format!("it is malformed: {error}")).help("build it with noul, choice or score")
    })
}

/// The highest probability less the second highest.
#[wasm_bindgen]
pub fn margin(probabilities: &[f64]) -> f64 {
    huncho_core::inference::margin(probabilities)
}

/// The text that asks a chat model `question`.
#[wasm_bindgen(js_name = logprobsPrompt)]
pub fn logprobs_prompt(question: &str) -> Fallible<String> {
    Ok(logprobs::prompt(&read_question(question)?)?)
}

/// Refuses a least coverage that is not a probability.
#[wasm_bindgen(js_name = checkMinCoverage)]
pub fn check_min_coverage(min_coverage: f64) -> Fallible<()> {
    Ok(logprobs::check_min_coverage(min_coverage)?)
}

/// The answer in a chat model's candidates for its first token.
#[wasm_bindgen(js_name = answerFromLogprobs)]
pub fn answer_from_logprobs(
    question: &str,
    tokens: Vec<String>,
    logprobs: Vec<f64>,
    min_coverage: Option<f64>,
) -> Fallible<Ts<RawAnswer>> {
    let candidates: Vec<_> =
        tokens.into_iter().zip(logprobs).map(|(token, logprob)| Candidate { token, logprob }).collect();
    let answer =
        logprobs::answer(&read_question(question)?, &candidates, min_coverage.unwrap_or(DEFAULT_MIN_COVERAGE))?;
    Ok(to_js_as_json(&answer)?)
}

/// The statements that a classifier weighs for `question`.
#[wasm_bindgen]
pub fn hypotheses(question: &str) -> Fallible<Vec<String>> {
    Ok(entailment::hypotheses(&read_question(question)?)?)
}

/// The answer in a classifier's logits, a row for each hypothesis. `labels` names the logits of a row, in order.
#[wasm_bindgen(js_name = answerFromLogits)]
pub fn answer_from_logits(question: &str, labels: Vec<String>, logits: &[f64]) -> Fallible<Ts<RawAnswer>> {
    let head = Head::find(labels.iter().map(String::as_str).zip(0..))?;
    Ok(to_js_as_json(&entailment::answer(&read_question(question)?, head, logits)?)?)
}

/// The answer in an embedding of the state and then of each hypothesis.
#[wasm_bindgen(js_name = answerFromEmbeddings)]
pub fn answer_from_embeddings(question: &str, embeddings: &[f64]) -> Fallible<Ts<RawAnswer>> {
    Ok(to_js_as_json(&similarity::answer(&read_question(question)?, embeddings)?)?)
}
