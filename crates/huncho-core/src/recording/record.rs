//! A record, as it is written.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::rules::Regime;

/// What made a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum RecordingKind {
    /// A decision table.
    Table,
    /// A decision of a DMN model.
    Dmn,
    /// Rules.
    Rules,
    /// A protocol net.
    Protocol,
    /// A supervisor.
    Supervisor,
}

impl RecordingKind {
    /// As a record spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Dmn => "dmn",
            Self::Rules => "rules",
            Self::Protocol => "protocol",
            Self::Supervisor => "supervisor",
        }
    }
}

/// One call of a table, or one step of a run, as one line of a journal.
///
/// What JSON lacks is tagged: `{"$date": "2031-04-02T09:30:00.000Z"}`, `{"$number": "NaN"}` (or `Infinity`,
/// `-Infinity` or digits), `{"$missing": true}`, and `{"$object": …}` around data that looks like a tag.
/// `{"$opaque": "object"}` (or `"list"`) is a fact that a table could not look inside, and whose contents were not kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    /// When, in ISO 8601 UTC.
    pub t: String,
    /// Unique to the record.
    pub id: String,
    /// The name of the policy.
    pub huncho: String,
    /// Its kind.
    pub kind: RecordingKind,
    /// What the call is about.
    pub key: String,
    /// The result in one line, which differs whenever the outputs, the regime, the transition or the actions do.
    pub outcome: String,
    /// What the call returned.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub result: Value,
    /// For a table: each fact by its path, with dots between the steps and a backslash before a dot in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown>"))]
    pub facts: Option<Map<String, Value>>,
    /// For a run: each metric, with null for one that was missing and `$opaque` for one that was no number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "tsify",
        tsify(type = "Record<string, number | null | { $number: string } | { $opaque: string }>")
    )]
    pub metrics: Option<Map<String, Value>>,
    /// All facts or metrics were kept, so any other was missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    /// The regime that rules were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regime: Option<Regime>,
    /// The time that the step was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<f64>,
    /// A supervisor was told of a broken bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hard_violation: Option<bool>,
    /// The instance that took the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// This was the first step of a run that was started without a state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fresh: Option<bool>,
    /// The state before the step. A large one is not in every record.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "RulesState | ProtocolState | SupervisorState"))]
    pub start: Option<Value>,
    /// The options that a supervisor was loaded with, if it had any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "SupervisorTuning"))]
    pub options: Option<Value>,
    /// A hash of the state before the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// A hash of the state after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}
