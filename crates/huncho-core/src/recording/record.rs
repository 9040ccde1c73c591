//! A record, as it is written and as replay reads it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::members::{self, Member};
use crate::rules::Regime;
use crate::{Error, ErrorKind, Result};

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
    /// For a run: each metric, or null for one that was missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, number | null | { $number: string }>"))]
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
    /// The options that a supervisor was loaded with, if any.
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

/// The members of an object, each as its source text.
pub(super) struct Fields<'a> {
    members: Vec<Member<'a>>,
    next: usize,
}

pub(super) fn bad_record(name: &str, wanted: &str) -> Error {
    Error::new(ErrorKind::Syntax, "bad-record", format!("bad record: {name:?} is not {wanted}"))
        .help("repair or remove this one")
}

impl<'a> Fields<'a> {
    /// `json` has been checked.
    pub fn of(json: &'a str, name: &str) -> Result<Self> {
        Ok(Self { members: members::split(json).ok_or_else(|| bad_record(name, "an object"))?, next: 0 })
    }

    /// Searches on from the last one found, as members are mostly asked for in the order written.
    pub fn get(&mut self, name: &str) -> Option<&'a str> {
        let all = &self.members;
        let mut places = (self.next..all.len()).chain(0..self.next);
        let at = places.find(|&at| all.get(at).is_some_and(|(key, _)| **key == *name.as_bytes()))?;
        self.next = at + 1;
        all.get(at).map(|&(_, value)| value)
    }

    pub fn text(&mut self, name: &str) -> Result<Cow<'a, [u8]>> {
        self.get(name).and_then(members::text).map(|(text, _)| text).ok_or_else(|| bad_record(name, "a string"))
    }

    pub fn object(&mut self, name: &str) -> Result<Self> {
        Self::of(self.get(name).unwrap_or_default(), name)
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.get(name) == Some("true")
    }
}
