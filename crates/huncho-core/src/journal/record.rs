use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::policy::Via;
use crate::question::{RawAnswer, Usage};

/// Where a decision's previous outcome came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PreviousFrom {
    /// The huncho remembered it.
    Memory,
    /// The caller passed it.
    Caller,
    /// There was none.
    None,
}

/// One decision, as one line of a journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct JournalRecord {
    /// When it was decided, in ISO 8601 UTC.
    pub t: String,
    /// What a label refers to. Records from before huncho 0.4 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "string"))]
    pub id: Option<String>,
    /// The id of the decision that branched to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<String>,
    /// The name of the huncho that decided.
    pub huncho: String,
    /// What the decision is about. Holds are kept by key.
    pub key: String,
    /// The provider of the model that answered.
    pub provider: String,
    /// The model that answered.
    pub model: String,
    /// The hash of what the model was shown.
    pub state_hash: String,
    /// The hash of what it was asked.
    pub questions_hash: String,
    /// What it answered.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, RawAnswer>"))]
    pub answers: IndexMap<String, RawAnswer>,
    /// The huncho's own outcome, never a child's.
    pub outcome: String,
    /// How it was reached. Records from before huncho 0.4 do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// The key's outcome before this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
    /// Where `previous` came from. Records that huncho itself wrote do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_from: Option<PreviousFrom>,
    /// The own outcome, then those of the children that were chosen.
    pub path: Vec<String>,
    /// The tokens that the model call cost.
    pub usage: Usage,
    /// How long the model call took.
    pub ms: f64,
    /// What the model was shown, if the journal asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub state: Option<Value>,
}
