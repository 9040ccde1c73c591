//! Answers from models that do not give them directly: a chat model's [`logprobs`], a classifier's [`entailment`]
//! logits, or the [`similarity`] of embeddings. The wording of a question for such a model is here too.

mod distribution;
pub mod entailment;
pub mod logprobs;
pub mod similarity;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use distribution::margin;
use serde_json::Value;

use crate::{Error, ErrorKind};

/// Instructions or a criterion as text. Anything but a string is written as JSON.
fn text_of(content: &Value) -> Cow<'_, str> {
    match content {
        Value::String(text) => Cow::Borrowed(text),
        other => Cow::Owned(other.to_string()),
    }
}

/// As [`text_of`], or nothing for null and for blank text.
fn wording(content: &Value) -> Option<Cow<'_, str>> {
    Some(text_of(content)).filter(|text| !content.is_null() && !text.trim().is_empty())
}

fn unusable(code: &'static str, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Provider, code, message)
}

fn nothing_to_choose() -> Error {
    Error::config("no-options", "there is nothing to choose from").help("give it labels or levels")
}
