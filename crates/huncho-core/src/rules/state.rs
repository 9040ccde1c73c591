//! What a run remembers, in forms that outlive it.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Kind, Regime};
use crate::{Error, Result};

/// A started policy, which can be stopped and taken up again.
pub trait Run {
    /// Its memory by rule and place name, which survives an edit of the file.
    type State: Serialize + DeserializeOwned;

    /// The kind of policy.
    const KIND: Kind;

    /// What it remembers.
    fn state(&self) -> Self::State;

    /// Continues from `state`. A rule that the state does not name has never fired, and the history of a rule that
    /// is gone is dropped.
    ///
    /// # Errors
    /// State that does not fit, such as tokens in a place that is gone. The run is left as it was.
    fn restore(&mut self, state: &Self::State) -> Result<()>;

    /// [`restore`](Self::restore), from the state as JSON.
    #[inline(never)]
    fn restore_json(&mut self, json: &str) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object")]
        struct Tagged {
            kind: Kind,
        }

        expect_kind(serde_json::from_str::<Tagged>(json).map_err(unreadable)?.kind, Self::KIND)?;
        self.restore(&serde_json::from_str(json).map_err(unreadable)?)
    }

    /// Appends its memory as bare numbers, for a host that keeps many runs of one loaded policy in memory of its own.
    fn pack(&self, numbers: &mut Vec<f64>);

    /// Takes back what [`pack`](Self::pack) wrote for a run of the same loaded policy, and gives the numbers left over.
    fn unpack<'n>(&mut self, numbers: &'n [f64]) -> &'n [f64];
}

/// The past of a rule that has fired.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "the history of a rule")]
pub struct RuleHistory {
    /// How often it has fired.
    pub fires: u64,
    /// The `now` of its last firing.
    pub last_fired_at: f64,
}

/// What running rules remember.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null, hashmap_as_object))]
#[serde(deny_unknown_fields)]
pub struct RulesState {
    /// Whose state it is.
    #[cfg_attr(feature = "tsify", tsify(type = "\"rules\""))]
    pub kind: Kind,
    /// The highest `now` so far.
    pub now: Option<f64>,
    /// Each rule that has fired.
    pub rules: BTreeMap<String, RuleHistory>,
}

/// What a running net remembers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(deny_unknown_fields)]
pub struct ProtocolState {
    /// Whose state it is.
    #[cfg_attr(feature = "tsify", tsify(type = "\"protocol\""))]
    pub kind: Kind,
    /// The tokens in every place. Empty ones are listed, to tell them from places added since.
    pub places: BTreeMap<String, u64>,
}

/// What a running supervisor remembers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null, hashmap_as_object))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SupervisorState {
    /// Whose state it is.
    #[cfg_attr(feature = "tsify", tsify(type = "\"supervisor\""))]
    pub kind: Kind,
    /// The regime in force.
    pub regime: Regime,
    /// The steps taken since the regime last changed, if it ever has.
    pub steps_since_change: Option<u64>,
    /// The highest `now` so far.
    pub now: Option<f64>,
    /// Each rule that has fired.
    pub rules: BTreeMap<String, RuleHistory>,
    /// The tokens in every place of the net.
    pub places: BTreeMap<String, u64>,
}

pub(super) fn misfit(cause: impl std::fmt::Display, help: impl Into<String>) -> Error {
    Error::config("bad-state", format!("the state does not fit: {cause}")).help(help)
}

pub(super) fn expect_kind(found: Kind, wanted: Kind) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    Err(misfit(
        format!("it is that of {}, not of {}", found.noun(), wanted.noun()),
        "start the policy that it came from",
    ))
}

fn unreadable(error: serde_json::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
    misfit(crate::diagnostic::excerpt(cause), "pass the object that state() gave, parsed if it was saved as text")
}
