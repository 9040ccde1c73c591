//! What a model is asked, and the form in which it answers.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// When a yes-or-no question counts as true and as false.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NoulCriteria {
    /// What a yes looks like.
    #[serde(rename = "true", default, skip_serializing_if = "Option::is_none")]
    pub yes: Option<Value>,
    /// What a no looks like.
    #[serde(rename = "false", default, skip_serializing_if = "Option::is_none")]
    pub no: Option<Value>,
}

/// One question for a model. Instructions and criteria are any JSON, usually text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Question {
    /// Yes or no, answered with the probability of yes.
    Noul {
        /// What is asked.
        #[serde(default)]
        instructions: Value,
        /// What yes and no look like.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        criteria: Option<NoulCriteria>,
    },
    /// One of several labels.
    Choice {
        /// What is asked.
        #[serde(default)]
        instructions: Value,
        /// Each label, with its description or null.
        criteria: IndexMap<String, Value>,
    },
    /// A place on an ordered scale.
    Score {
        /// What is asked.
        #[serde(default)]
        instructions: Value,
        /// The levels, lowest first.
        criteria: Vec<Value>,
    },
}

impl Question {
    /// A yes-or-no question.
    pub fn noul(instructions: impl Into<Value>) -> Self {
        Self::Noul { instructions: instructions.into(), criteria: None }
    }

    /// A choice among `labels`.
    pub fn choice(instructions: impl Into<Value>, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let criteria = labels.into_iter().map(|label| (label.into(), Value::Null)).collect();
        Self::Choice { instructions: instructions.into(), criteria }
    }

    /// A score over `levels`, lowest first.
    pub fn score(instructions: impl Into<Value>, levels: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self::Score { instructions: instructions.into(), criteria: levels.into_iter().map(Into::into).collect() }
    }
}

/// An answer as a model gives it and a journal stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum RawAnswer {
    /// The answer to a yes-or-no question.
    Noul {
        /// The probability of yes.
        noul: f64,
    },
    /// The answer to a choice.
    Choice {
        /// The label chosen.
        choice: String,
        /// The probability of each label.
        #[cfg_attr(feature = "tsify", tsify(type = "Record<string, number>"))]
        probabilities: IndexMap<String, f64>,
        /// How sure the model is, by its own measure.
        confidence: f64,
    },
    /// The answer to a score.
    Score {
        /// The expected level, from 0 to one less than the number of levels.
        score: f64,
        /// The probability of each level, keyed `"0"`, `"1"` and so on.
        #[cfg_attr(feature = "tsify", tsify(type = "Record<string, number>"))]
        probabilities: IndexMap<String, f64>,
        /// How sure the model is, by its own measure.
        confidence: f64,
        /// The text of each level, keyed as `probabilities` is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "tsify", tsify(type = "Record<string, string>"))]
        legend: Option<IndexMap<String, String>>,
    },
}

/// The tokens that a model call cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Tokens sent.
    pub input_tokens: u64,
    /// Tokens received.
    pub output_tokens: u64,
}
