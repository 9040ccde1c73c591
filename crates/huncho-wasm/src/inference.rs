//! Prompts and hypotheses for a question, and its answer from what a model gives. Questions arrive as JSON text.

use huncho_core::inference::entailment::{self, Head};
use huncho_core::inference::logprobs::{self, Candidate, DEFAULT_MIN_COVERAGE};
use huncho_core::inference::similarity;
use huncho_core::question::{NoulCriteria, Question, RawAnswer};
use huncho_core::{Error, Result};
use serde_json::Value;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::to_js_as_json;
use crate::fault::Fallible;

/// By way of a `Value`, because what serde derives for a tagged enum would be 14 KB of the wasm.
fn read_question(json: &str) -> Result<Question> {
    let malformed = |cause: &str| {
        Error::config("bad-question", format!("it is malformed: {cause}")).help("build it with noul, choice or score")
    };
    let mut question: Value = serde_json::from_str(json).map_err(|error| malformed(&error.to_string()))?;
    let take = |object: &mut Value, name: &str| object.get_mut(name).map(Value::take).unwrap_or_default();
    let instructions = take(&mut question, "instructions");
    Ok(match (take(&mut question, "type").as_str(), take(&mut question, "criteria")) {
        (Some("noul"), mut sides @ (Value::Null | Value::Object(_))) => {
            let criteria = NoulCriteria { yes: Some(take(&mut sides, "true")), no: Some(take(&mut sides, "false")) };
            Question::Noul { instructions, criteria: Some(criteria) }
        }
        (Some("choice"), Value::Object(labels)) => {
            Question::Choice { instructions, criteria: labels.into_iter().collect() }
        }
        (Some("score"), Value::Array(criteria)) => Question::Score { instructions, criteria },
        _ => return Err(malformed("its type is unknown, or its criteria do not fit it")),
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
